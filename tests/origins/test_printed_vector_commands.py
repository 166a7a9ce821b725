"""The printed commands of co-occurrences, word vectors and other tools' files."""

import io
import random
import re

import numpy as np
import polars as pl
import pytest
from drawing_options import draw_options
from polars.testing import assert_frame_equal
from printed_commands import assert_prints_table, run_printed

import firth
from firth.origins.records import tool_named
from firth.words.training import stored_vectors

RESULTS, MOST_DRAWS = 4, 200
WORDS = {
    **dict.fromkeys(["a", "b", "c", "word", "other"], ("loan", "cash", "otter", "river")),
    "words": [["loan", "cash", "otter"], ["river", "fish", "bank", "debt"]],
}
NUMBERS = {
    "subsample": [0, 0.01],
    "rate": [0.02],
    "smoothing": [0.5, 1],
    "shift": [1.1],
    "exponent": [-0.5, 1],
}


def drawn(function, call, texts=None):
    """Some options do not go together, and are refused."""
    chance, found = random.Random(function), []
    for _ in range(MOST_DRAWS):
        try:
            found.append(call(**draw_options(function, chance, texts)))
        except firth.FirthError:
            continue
        if len(found) == RESULTS:
            return found
    pytest.fail(f"only {len(found)} of {MOST_DRAWS} draws gave a result")


@pytest.fixture
def again(run):
    def rerun(result, *more):
        origin = firth.provenance(result)
        assert not re.search(r"None|\(['\"]|[{}]", origin.methods), origin.methods
        return run_printed(run, origin, *more)

    return rerun


@pytest.fixture
def same_table(again):
    def check(table, *only_printed):
        out = again(table, "--format", "json")
        made = pl.read_json(io.StringIO(out)).drop(only_printed)
        assert_frame_equal(made, table, check_dtypes=False)
        declared = tool_named(table.origin.function).tables[""]
        assert all(map(declared.column, table.columns))

    return check


@pytest.fixture(scope="module")
def saved(banks, tmp_path_factory):
    """Two sets of vectors, each read from its file."""
    folder = tmp_path_factory.mktemp("saved")
    for name, where in {"early": "year < 1930", "late": "year >= 1930"}.items():
        vectors = firth.train_vectors(banks, method="svd", dimensions=6, where=where)
        vectors.save(folder / f"{name} one.npz")
    return [firth.read_vectors(path) for path in sorted(folder.glob("*.npz"))]


def dense(vectors):
    return vectors.rows(slice(None))


def test_counts_and_their_weights(banks, again):
    counted = drawn("cooccurrences", lambda **options: firth.cooccurrences(banks, **options))
    counts = iter(counted)
    weighted = drawn("associations", lambda **options: firth.associations(next(counts), **options))
    assert any(matrix.settings["stop_words"] for matrix in counted)
    for matrix in (*counted, *weighted):
        again(matrix)
        made = firth.read_pac("counts.pac" if matrix.weighting == "count" else "weights.pac")
        assert_frame_equal(made.to_frame(), matrix.to_frame())


@pytest.mark.parametrize("method", ["skipgram", "cbow", "svd", "ppmi"])
def test_training(banks, again, method):
    others = ["contexts", "decay", "smoothing", "shift", "exponent"]
    if method in ("svd", "ppmi"):
        others = ["epochs", "negatives", "subsample", "rate"]

    def train(**options):
        suited = {name: value for name, value in options.items() if name not in others}
        # Without a seed, word2vec does not repeat itself.
        fixed = {"seed": 1, "epochs": 2} if "shift" in others else {}
        return firth.train_vectors(banks, **fixed | suited | {"method": method})

    for vectors in drawn("train_vectors", train, NUMBERS):
        again(vectors)
        made = firth.read_vectors("vectors.npz")
        assert made.words == vectors.words and np.array_equal(dense(made), dense(vectors))


@pytest.mark.parametrize(
    "question", ["similar", "compare", "analogy", "odd_one_out", "shared_contexts"]
)
def test_a_question(banks, saved, same_table, question):
    stored = stored_vectors(banks, method="ppmi", layer="lemma")
    for vectors in [stored] if question == "shared_contexts" else [stored, saved[0]]:
        for table in drawn(f"WordVectors.{question}", getattr(vectors, question), WORDS):
            same_table(table)


def test_vectors_that_were_trained_in_python_are_trained_again(banks, run, same_table):
    early, late = (
        firth.train_vectors(banks, method="svd", dimensions=6, where=where)
        for where in ("year < 1930", "year >= 1930")
    )
    same_table(early.similar("loan"))
    same_table(firth.align_vectors(early, late).similar("loan"))
    same_table(firth.train_vectors(banks, method="ppmi").shared_contexts("loan", "cash"))
    shifts = firth.vector_shifts(early, late, min_count=5)
    assert_prints_table(run, shifts.origin, shifts.drop("first", "second"))
    classified = firth.classify(banks, "topic", vectors=early)
    assert_prints_table(run, classified.origin, classified.summary)
    assert "FILE" in firth.WordVectors(early.words, early.array).similar("loan").origin.command


def test_a_map(saved, again, tmp_path):
    table = saved[0].map(["loan", "otter"], 3)
    again(table)
    firth.plot(table, "mine.svg")
    labels = [
        re.findall(r"<text[^>]*>[^<]*", (tmp_path / name).read_text(encoding="utf-8"))
        for name in ("map.svg", "mine.svg")
    ]
    assert labels[0] == labels[1] and "loan" in str(labels[0])


def test_shifts(banks, saved, same_table):
    tables = drawn("word_shifts", lambda **options: firth.word_shifts(banks, **options))
    tables += drawn("vector_shifts", lambda **options: firth.vector_shifts(*saved, **options))
    for table in tables:
        same_table(table)


def test_scores(saved, same_table, tmp_path):
    pairs, analogies = tmp_path / "pairs.txt", tmp_path / "analogies.txt"
    pairs.write_text("the bank 3\nbank a 2\nthe a 9\nloan cásh 8\nloan otter 1\n", encoding="utf-8")
    analogies.write_text("loan cash otter fish\notter fish loan debt\n", encoding="utf-8")
    named = {vectors.origin.settings["source"]: vectors for vectors in saved}

    def score(limit=0, **options):
        return firth.evaluate_vectors(named, limit=100 - 20 * limit, **options)

    for table in drawn("evaluate_vectors", score, {"sets": [pairs, [pairs, analogies]]}):
        same_table(table)
    same_table(firth.evaluate_vectors(saved[0], pairs), "model")


def test_reading_and_aligning(saved, again):
    for vectors, name in ((saved[0], "vectors.npz"), (firth.align_vectors(*saved), "aligned.npz")):
        again(vectors)
        assert np.array_equal(firth.read_vectors(name).array, vectors.array)


def test_nephosems_files(banks, again, same_table):
    firth.write_vocabulary(firth.frequencies(banks), "words.nodefreq")
    same_table(firth.read_vocabulary("words.nodefreq"))
    firth.write_pac(firth.cooccurrences(banks), "counts.pac")
    matrix = firth.read_pac("counts.pac")
    assert pl.read_csv(again(matrix, "--format", "csv").encode()).equals(matrix.to_frame())


def test_the_methods_give_every_setting(banks):
    numbers = {"dimensions": 17, "window": 13, "min_count": 11, "seed": 77}
    network = {"epochs": 2, "negatives": 9, "subsample": 0.031, "rate": 0.042}
    counted = {"smoothing": 0.61, "shift": 1.03, "exponent": 0.37}
    for method, name, options in (("cbow", "bag-of-words", network), ("svd", "SVD", counted)):
        text = firth.train_vectors(banks, method=method, **numbers | options).origin.methods
        assert {*map(str, (numbers | options).values())} <= set(re.findall(r"\d+(?:\.\d+)?", text))
        assert name in text and ("Mikolov" in text) == (method == "cbow")
    text = firth.associations(firth.cooccurrences(banks, window=(2, 7)), "pmi").origin.methods
    assert "2 to its left and 7 to its right" in text and "so their figures differ" in text
