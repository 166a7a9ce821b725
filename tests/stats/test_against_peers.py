"""Values from R's quanteda, zipfR, MASS and stats, and from lexicalrichness: see fixtures/."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import firth

FIXTURES = Path(__file__).with_name("fixtures")
R = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return firth.build(FIXTURES / "texts.tsv", tmp_path_factory.mktemp("r") / "c", lang="en")


def by_word(table, column):
    return dict(table.select("word", column).rows())


def test_frequencies_and_lines(corpus):
    assert by_word(firth.frequencies(corpus, dispersion=True), "documents") == R["documents"]
    assert by_word(firth.frequencies(corpus, n=2), "count").items() >= R["bigrams"].items()
    lines = firth.concordance(corpus, "the r*", width=3).select("left", "target", "right")
    assert lines.head(5).rows() == [
        (line["pre"], line["keyword"], line["post"]) for line in R["lines"]
    ]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tfidf", {"base": 10}),
        ("tfidf_relative", {"tf": "relative", "base": 10}),
        ("tfidf_log", {"tf": "log"}),
    ],
)
def test_textbook_weights(corpus, name, options):
    matrix = firth.document_matrix(corpus, weighting="tfidf-textbook", **options)
    assert {word: matrix["t00", word] for word in matrix.columns} == approx(R[name], abs=1e-7)


def test_keyness(corpus):
    table = firth.keywords(corpus, "author", min_count=1)
    assert by_word(table, "chisq") == approx(R["chisq"], abs=1e-6)
    assert by_word(table, "g2_four_cell") == approx(R["g2"], abs=1e-5)


def test_variety(corpus):
    each = [
        firth.richness(corpus, where=f"id = '{name}'", window=20) for name in corpus.documents["id"]
    ]
    expected = json.loads((FIXTURES / "variety.json").read_bytes())
    assert_allclose(pl.concat(each).select("ttr", "yule_k", "mattr", "mtld"), expected, atol=1e-6)


def test_spectrum_and_growth(corpus):
    assert firth.spectrum(corpus).rows() == list(map(tuple, R["spectrum"]))
    growth = firth.growth(corpus, steps=10_000).filter(
        pl.col("tokens").is_in([n for n, *_ in R["growth"]])
    )
    assert growth.drop("expected_types").rows() == list(map(tuple, R["growth"]))
    assert_allclose(growth["expected_types"], R["expected_types"], atol=1e-5)


def test_cosines_and_delta(corpus):
    similar = firth.document_matrix(corpus).similar("t00", 0).sort("id")
    assert_allclose(similar["similarity"], R["cosines"][1:], atol=1e-7)
    assert_allclose(firth.delta(corpus, commonest=12).distances[0], R["delta"], atol=1e-7)


def test_factors(corpus):
    result = firth.factor_analysis(corpus, 2, commonest=12)
    assert_allclose(result.loadings[:, 1:3], R["loadings"], atol=2e-3)
    assert_allclose(1 - result.loadings["communality"], R["uniqueness"], atol=1e-3)
    assert_allclose(result.documents[:3, 1:3], R["scores"], atol=5e-3)


def test_correspondence(corpus):
    result = firth.correspondence_analysis(corpus, commonest=12)
    signs = np.sign(result.words[0, 1:3].to_numpy() * R["columns"][0])
    assert_allclose(result.dimensions["inertia"], R["inertia"], atol=1e-7)
    assert_allclose(result.words[:, 1:3].to_numpy() * signs, R["columns"], atol=1e-6)
    assert_allclose(result.documents[:3, 1:3].to_numpy() * signs, R["rows"], atol=1e-6)
