"""The public names follow one grammar, and forgive a newcomer."""

import inspect

import polars as pl
import pytest

import firth
from firth.origins.records import TOOLS

FUNCTIONS = {name: f for name in firth.__all__ if inspect.isfunction(f := getattr(firth, name))}
OF_A_CORPUS = [
    name
    for name, function in FUNCTIONS.items()
    if next(iter(inspect.signature(function).parameters)) in ("corpus", "source")
    and name != "read_vectors"
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_described_and_takes_its_options_by_keyword(name):
    kinds = [each.kind for each in inspect.signature(FUNCTIONS[name]).parameters.values()]
    assert sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds) <= 2
    assert inspect.getdoc(FUNCTIONS[name])


def test_shared_options_have_the_defaults_that_the_manual_gives():
    def defaults(option):
        tools = {name: TOOLS[name].documented for name in FUNCTIONS if name in TOOLS}
        return {name: of[option].default for name, of in tools.items() if option in of}

    seeds = defaults("seed")
    assert seeds.pop("train_vectors") is None and set(seeds.values()) == {8541}
    assert set(defaults("where").values()) == {None}
    layers = {name: layer for name, layer in defaults("layer").items() if layer}
    assert set(layers.values()) == {"type", "norm"}
    for name, layer in layers.items():
        assert layer == "type" or "word" not in TOOLS[name].options, name


@pytest.mark.parametrize("name", OF_A_CORPUS)
def test_a_path_stands_for_its_corpus(name, tmp_path):
    with pytest.raises(firth.FirthError, match=r"The corpus .*nowhere does not exist"):
        FUNCTIONS[name](tmp_path / "nowhere", *["x"] * (name == "add"))


def test_a_path_gives_what_the_corpus_gives(banks):
    table = firth.frequencies(corpus=str(banks.path))
    assert table.equals(firth.frequencies(banks))
    assert firth.provenance(table).corpus["fingerprint"] == banks.manifest.fingerprint
    with pytest.raises(firth.FirthError, match=r"was given a list.*firth\.build"):
        firth.frequencies(["some text"])


def test_a_corpus_is_named_after_its_source_and_replaces_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "letters").mkdir()
    (tmp_path / "letters" / "a.txt").write_text("One two. Three four.\nFive.", encoding="utf-8")
    (tmp_path / "letters" / "scan.png").write_bytes(b"\x89PNG\0\0")
    built = [firth.build("letters", lang="en", split=split) for split in (None, "lines", None)]
    assert [corpus.name for corpus in built] == ["letters", "letters-2", "letters"]
    assert "Left out scan.png" in repr(built[0])
    with pytest.raises(firth.FirthError, match=r"Did you mean letters\.firth\?"):
        firth.load("letters")


def test_stop_words_mean_the_same_everywhere(banks):
    halves = ["year < 1950"]
    for call in (
        lambda **options: firth.frequencies(banks, **options)["word"],
        lambda **options: firth.collocations(banks, "bank", **options)["word"],
        lambda **options: firth.keywords(banks, halves, **options)["word"],
        lambda **options: firth.cooccurrences(banks, **options).rows,
        lambda **options: firth.document_matrix(banks, **options).columns,
    ):
        every = set(call())
        assert every - set(call(stop_words=["The", "river"])) == {"the", "river"}
        assert "the" not in (content := set(call(stop_words=True))) and "river" in content


def test_tags_tell_the_function_words(corpus_of):
    corpus = corpus_of("나는 학교에서 책을 읽었다.", lang="ko")
    assert set(firth.frequencies(corpus, stop_words=True)["word"]) == {"학교", "책", "읽"}


def test_a_word_in_the_other_chinese_script_is_suggested(corpus_of):
    with pytest.raises(firth.FirthError, match="Did you mean 語言"):
        firth.concordance(corpus_of("我們 學習 語言", lang="zh"), "语言")


def test_examples_do_not_read_alike():
    from firth.clouds.describe.examples import unlike_lines

    census = "The 2010 United States Census reported that {} had a population of"
    lines = pl.Series([census.format("Davis"), census.format("Napa"), "She left for the States"])
    assert unlike_lines(lines, 2) == [0, 2]
    assert unlike_lines(lines, 3) == [0, 2, 1]
