import hashlib
import subprocess
import sys
from collections import Counter

import numpy as np
import polars as pl
import pytest
from made_up import TOPICS, bank_documents, conllu
from numpy.testing import assert_allclose

import firth
from firth.errors import SettingError, TooFewTokensError, UnknownWordError


@pytest.mark.parametrize("method", ["skipgram", "cbow", "svd", "ppmi"])
def test_neighbours_share_a_topic(banks, method):
    vectors = firth.train_vectors(
        banks, method=method, **({"dimensions": 5} if method == "svd" else {})
    )
    for topic in TOPICS.values():
        assert set(vectors.similar(topic.split()[0], 6)["word"]) <= set(topic.split())
    assert vectors.odd_one_out(["loan", "otter", "cash", "debt"])["word"][0] == "otter"
    if losses := vectors.settings.get("loss"):
        assert losses[-1] < 0.9 * losses[0]


@pytest.mark.parametrize(
    "options",
    [{"dimensions": 7, "negatives": 1}, {"dimensions": 50, "negatives": 14, "window": 30}],
)
@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_any_size_trains(banks, method, options):
    vectors = firth.train_vectors(banks, method=method, seed=1, **options)
    assert vectors.array.shape[1] == options["dimensions"]
    assert vectors.similarity("loan", "cash") > vectors.similarity("loan", "otter") + 0.2


def test_ppmi_equals_a_count_by_hand(corpus_of):
    words = (
        np.random.default_rng(0)
        .choice(list("abcdef"), 300, p=[0.4, 0.2, 0.2, 0.1, 0.05, 0.05])
        .tolist()
    )
    counts = Counter()
    for i, word in enumerate(words):
        for j in range(max(i - 3, 0), min(i + 4, len(words))):
            counts[word, words[j]] += 1 / abs(i - j) if i != j else 0
    options = {"window": 3, "decay": "harmonic", "smoothing": 0.5, "shift": 1.1}
    vectors = firth.train_vectors(corpus_of(" ".join(words)), method="ppmi", **options)
    table = np.array([[counts[w, c] for c in vectors.contexts] for w in vectors.words])
    shares = np.array([sum(counts[w, c] for w in "abcdef") for c in vectors.contexts]) ** 0.5
    with np.errstate(divide="ignore"):
        expected = np.log(
            table / table.sum(axis=1, keepdims=True) / (shares / shares.sum()) / 1.1
        ).clip(0)
    assert_allclose(vectors.array.toarray(), expected, atol=1e-5)
    assert vectors.formula(vectors.words[0], "a").endswith(
        f"^0.5)) − ln 1.1) = {expected[0, 0]:.2f}"
    )
    shared = vectors.shared_contexts("b", "c")
    assert shared["contribution"].sum() == pytest.approx(vectors.similarity("b", "c"), abs=1e-6)


@pytest.mark.parametrize("exponent", [0, 0.5, 1])
def test_svd_equals_numpy(banks, exponent):
    left, values, _ = np.linalg.svd(firth.train_vectors(banks, method="ppmi").array.toarray())
    reduced = firth.train_vectors(banks, method="svd", dimensions=3, exponent=exponent).array
    assert_allclose(np.abs(reduced), np.abs(left[:, :3] * values[:3] ** exponent), atol=2e-3)


def test_dependency_contexts_are_readable(corpus_of, banks):
    pairs = [("drink", "tea"), ("drink", "milk"), ("read", "book")] * 3
    text = conllu(
        *(f"1 {verb} {verb} VERB 0 root | 2 {noun} {noun} NOUN 1 obj" for verb, noun in pairs)
    )
    vectors = firth.train_vectors(
        corpus_of({"a.conllu": text}), method="ppmi", contexts="dependencies"
    )
    assert vectors.shared_contexts("tea", "milk")["context"].to_list() == ["<obj drink"]
    assert vectors.similar("tea", 1).row(0) == ("milk", pytest.approx(1), True)
    with pytest.raises(SettingError, match="parsed corpus"):
        firth.train_vectors(banks, method="svd", contexts="dependencies")


def test_a_layer_and_a_subcorpus(banks):
    vectors = firth.train_vectors(banks, layer="lemma", where="topic = 'river'", epochs=1)
    assert "otter" in vectors and "loan" not in vectors and "banks" not in vectors


def test_no_long_line_is_cut(corpus_of):
    fillers = " ".join(f"w{n % 50}" for n in range(10_000))
    vectors = firth.train_vectors(corpus_of(f"{fillers} {'gato maúlla ' * 200}", lang="es"), seed=0)
    assert vectors.similar("gato", 1)["word"][0] == "maúlla"
    assert min(np.linalg.norm(vectors[word]) for word in ("gato", "maúlla")) > 1


def test_one_seed_gives_the_same_vectors_in_two_processes(banks):
    train = f"firth.train_vectors(firth.load({str(banks.path)!r}), seed=3)"
    code = f"import firth, hashlib; print(hashlib.sha256({train}.array).hexdigest())"
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    digests = [
        hashlib.sha256(firth.train_vectors(banks, seed=seed).array).hexdigest() for seed in (3, 4)
    ]
    assert other.stdout.strip() == digests[0] != digests[1]


def test_mistakes_are_explained(banks, corpus_of):
    with pytest.raises(SettingError, match="epochs is an option of skipgram and cbow"):
        firth.train_vectors(banks, method="svd", epochs=3)
    with pytest.raises(TooFewTokensError, match="Lower `min_count`"):
        firth.train_vectors(corpus_of("one two three"))
    with pytest.raises(UnknownWordError, match="Did you mean mortgage"):
        firth.train_vectors(banks, method="svd")["morgage"]
    with pytest.raises(UnknownWordError, match="all zeros"):
        firth.WordVectors(["a", "b"], np.array([[0.0, 0], [1, 0]])).similarity("a", "b")


@pytest.mark.parametrize("method", ["skipgram", "svd", "ppmi"])
def test_a_word_that_changes_its_topic_shifts_most(tmp_path, run, method):
    documents = pl.DataFrame(bank_documents(120))
    swapped = (
        pl.col("text").str.replace_all("(?i)otter", "fish").str.replace_all("(?i)coin", "otter")
    )
    documents = documents.with_columns(
        text=pl.when(pl.col("year") >= 1960).then(swapped).otherwise("text")
    )
    firth.build(documents, tmp_path / "c", lang="en")
    status, out, _ = run(
        "vectors", "shift", "c", "--by", "year", "--method", method, "--format", "csv"
    )
    top = pl.read_csv(out.encode()).row(0, named=True)
    assert (status, top["word"]) == (0, "otter")
    assert top["second_neighbours"].split("; ")[0] in TOPICS["money"]


def test_alignment_undoes_a_rotation():
    random = np.random.default_rng(0)
    array, words = random.normal(size=(50, 6)), [f"w{n}" for n in range(50)]
    turned = firth.WordVectors(
        words[::-1], array[::-1] @ np.linalg.qr(random.normal(size=(6, 6)))[0]
    )
    assert_allclose(
        firth.align_vectors(turned, firth.WordVectors(words, array)).array, array[::-1], atol=1e-5
    )


def test_the_commands(banks, run, tmp_path):
    assert "epochs 2" in run("vectors", "train", banks.path, "-o", "v.bin.gz", "--epochs", 2)[2]
    assert (
        "End the name in .npz"
        in run("vectors", "train", banks.path, "-o", "v.vec", "--method", "ppmi")[2]
    )
    for arguments, expected in (
        (["similar", banks.path, "loan"], "cash"),
        (["compare", "v.bin.gz", "loan", "cash"], "euclidean"),
        (["odd", banks.path, "loan", "cash", "otter"], "otter"),
        (["analogy", banks.path, "loan", "otter", "cash"], "fish"),
        (["contexts", banks.path, "loan", "cash"], "debt"),
    ):
        status, out, _ = run("vectors", *arguments)
        assert status == 0 and expected in out
    assert run("vectors", "similar", banks.path, "loan", "-o", "map.svg")[0] == 0
    assert "cash" in (tmp_path / "map.svg").read_text(encoding="utf-8")
    assert "one of your input files" in run("vectors", "convert", "v.bin.gz", "-o", "v.bin.gz")[2]
