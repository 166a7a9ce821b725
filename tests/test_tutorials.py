"""The manual's tutorials, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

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
    accuracy = {(layer, words): value for layer, words, value, *_ in names["table"].rows()}
    assert accuracy["norm", "all"] > 0.9
    assert (
        accuracy["norm", "only function words"] > accuracy["modern", "only function words"] + 0.02
    )
    assert accuracy["norm", "no function words"] == pytest.approx(
        accuracy["modern", "no function words"], abs=0.02
    )
