"""The manual's tutorials, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

import firth

TUTORIALS = Path(__file__).parents[1] / "docs" / "tutorials"


@pytest.fixture
def follow(run):
    """Run a page's blocks in order, and return the Python names and what the commands printed."""

    def follow_page(name):
        names, printed = {}, ""
        page = (TUTORIALS / f"{name}.md").read_text(encoding="utf-8")
        for language, code in re.findall(r"(?s)```(\w+)\n(.*?)```", page):
            if language == "python":
                exec(code, names)
            for line in code.splitlines() if language == "sh" else []:
                program, *arguments = shlex.split(line, comments=True)
                status, out, err = run(*arguments)
                assert (program, status) == ("firth", 0), err
                printed += out
        return names, printed

    return follow_page


@pytest.fixture(scope="module")
def built_demo(tmp_path_factory):
    return firth.demo_corpus(tmp_path_factory.mktemp("demo")).path


@pytest.fixture
def demo(built_demo, tmp_path):
    shutil.copytree(built_demo, tmp_path / built_demo.name)


def test_a_model_of_your_own(follow, demo):
    tokens = follow("own-model")[0]["cloud"].tokens
    of_rates = tokens.filter(pl.col("right").str.contains(r"^rates\b"))
    assert len(of_rates) > 3 and of_rates["cluster"].n_unique() == 1


def test_the_uses_of_a_word(follow, demo):
    names, printed = follow("occurrences")
    assert (
        "“the Soviet Union”" in printed
        and "labor" in printed
        and re.search("score +q +kind", printed)
    )
    shares = names["senses"].shares().filter(sense="USSR")
    assert shares.sort("share")["group"][-1] == "1950–1999"
    assert all(Path(name).stat().st_size for name in ("union.pdf", "change.pdf", "senses.xlsx"))


def test_words_and_their_company(follow, demo):
    names, printed = follow("words")
    assert "war on poverty" in printed and re.search(r"(?m)^cold ", printed)
    assert "army" in names["vectors"].similar("navy")["word"]
    assert names["vectors"].odd_one_out(["army", "navy", "troops", "wheat"])["word"][0] == "wheat"


def test_comparing_documents(follow, demo):
    names, printed = follow("documents")
    assert names["found"]["president"][0] == "Abraham Lincoln"
    accuracy, *_, baseline, _, _ = map(float, printed.split("other texts")[-1].split()[:7])
    assert accuracy > baseline + 0.15


def test_a_chinese_novel(follow, shared):
    shutil.copytree(shared / "data/texts/zh", "novels")
    names, _ = follow("chinese")
    assert "寶玉" in names["words"]["word"].head(10)
    assert {"寶釵", "寶玉", "林黛玉"} & set(names["vectors"].similar("黛玉")["word"])
    books = names["space"].documents.group_by("parent").agg(pl.median("dimension_2"))
    assert books["dimension_2"].product() < 0
    assert names["cloud"].tokens["cluster"].max() > 1


def test_the_federalist(follow, shared):
    shutil.copy(shared / "data/texts/en/federalist-papers-pg1404.txt", "federalist.txt")
    names, _ = follow("federalist")
    result, disputed = names["result"], names["disputed"]
    assert (len(names["rows"]), result.summary["documents"][0], len(disputed)) == (85, 70, 12)
    assert result.summary["accuracy"][0] > result.summary["baseline"][0] + 0.15
    assert (disputed["prediction"] == "Madison").sum() >= 11
    assert result.features.row(0)[:2] == ("Hamilton", "upon")


def test_the_poets(follow, shared):
    Path("poets").mkdir()
    for path in (shared / "data/texts/es").iterdir():
        shutil.copy(path, f"poets/{path.name.partition('-')[0]}.txt")
    names, _ = follow("poets")
    old, new = (
        set(names[name].features.filter(label="becquer")["word"]) for name in ("old", "new")
    )
    assert {"á", "ó"} <= old - new
    by_blocks = names["table"].filter(tested_on="other blocks")
    accuracy = {(layer, words): value for layer, words, _, value, *_ in by_blocks.rows()}
    assert accuracy["norm", "all"] > 0.9
    assert (
        accuracy["norm", "only function words"] > accuracy["modern", "only function words"] + 0.02
    )
    assert accuracy["norm", "no function words"] == pytest.approx(
        accuracy["modern", "no function words"], abs=0.02
    )
