import shutil

import numpy as np
import polars as pl
import pytest
from made_up import bank_documents, write_jsonl
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

import firth
from firth.clouds.cloud import geometry
from firth.clouds.context.background import frequency_floor
from firth.clouds.describe.typology import Shape, cloud_type, model_label
from firth.clouds.models import model, model_set
from firth.errors import SettingError, TooFewTokensError, UnknownWordError

PLAIN = "bound5-5lex.PPMIno.LENGTHFOC.SOCPOSall"


def copy_of(corpus, tmp_path):
    return firth.load(
        shutil.copytree(corpus.path, tmp_path / "copy", ignore=shutil.ignore_patterns("derived"))
    )


def agreement(cloud):
    return adjusted_rand_score(cloud.tokens["topic"], cloud.tokens["cluster"])


def test_planted_uses_come_out_as_named_clusters(banks):
    study = firth.study(banks, "bank")
    cloud = study.cloud()
    assert study.forms.rows() == [("bank", 180), ("banks", 60)]
    assert cloud.tokens.columns[:5] == ["id", "cluster", "probability", "x", "y"]
    assert cloud.tokens["id"].to_list() == firth.concordance(banks, "bank")["id"].to_list()
    assert agreement(cloud) > 0.9
    for cluster, words in (
        cloud.clusters.filter(pl.col("cluster") > 0).select("cluster", "words").rows()
    ):
        topic = cloud.examples(1).filter(pl.col("cluster") == cluster)["topic"].item()
        text = " ".join(d["text"] for d in bank_documents() if d["topic"] == topic)
        assert len(words) == 5
        assert all(word in text for word in words)
    assert "not a function word" in study.notes[0]


def test_separation_by_any_column(banks):
    table = firth.study(banks, "bank").cloud().separation("topic")
    assert table["class"].to_list() == ["flight", "money", "river", None, None]
    assert table["knn"].min() > 0.95
    assert firth.study(banks, "bank").cloud().separation("target", on="plot")["knn"][-2] < 0.6


def test_samples_are_seeded_spread_and_nested(banks):
    def sample(size, **options):
        return firth.study(banks, "bank", tokens=size, **options).tokens

    assert sample(60)["document"].n_unique() == 60
    assert set(sample(100)["document"].value_counts()["count"]) == {1, 2}
    assert set(sample(40)["id"]) < set(sample(100)["id"])
    assert len(set(sample(40)["id"]) & set(sample(40, seed=1)["id"])) < 20
    assert len(sample(None)) == 240


def test_a_sample_changes_little_when_documents_are_added(banks, tmp_path):
    extra = [{**document, "id": f"new{n}"} for n, document in enumerate(bank_documents(6, seed=2))]
    grown = firth.build(
        write_jsonl(tmp_path / "a.jsonl", extra + bank_documents()), tmp_path / "c", lang="en"
    )
    before, after = (
        set(firth.study(corpus, "bank", tokens=40).tokens["id"]) for corpus in (banks, grown)
    )
    assert all(token.startswith("new") for token in after - before)


@pytest.mark.parametrize(
    "where", ["year >= 1930 and topic = 'river'", 'topic == "river" AND year > 1929']
)
def test_a_subcorpus(banks, where):
    study = firth.study(banks, "bank", where=where)
    assert (study.occurrences, set(study.tokens["topic"]), study.tokens["year"].min()) == (
        40,
        {"river"},
        1930,
    )


@pytest.mark.parametrize(
    "where",
    ["topic = lake", "year >", "year", "year > 3000", "id in (select * from read_csv('x'))"],
)
def test_a_bad_condition_is_explained(banks, where):
    with pytest.raises(SettingError, match="condition"):
        firth.study(banks, "bank", where=where)


def test_a_concept_weights_each_token_by_its_own_type(banks):
    model = "bound5-5lex.PPMIweight.LENGTHFOC.SOCPOSall"
    pooled = firth.study(banks, ["loan", "otter"], tokens=None)
    alone = [
        firth.study(banks, word, tokens=None).cloud(model).weights.to_frame()
        for word in ("loan", "otter")
    ]
    assert pooled.name == "loan+otter"
    assert sorted(pooled.cloud(model).weights.to_frame().rows()) == sorted(pl.concat(alone).rows())


def test_a_function_word_can_be_the_target(banks):
    assert len(firth.study(banks, "the", tokens=50).cloud(PLAIN).tokens) == 50


def test_a_stored_study_reopens_without_computing(banks, monkeypatch):
    first = firth.study(banks, "bank", tokens=90)
    clouds = first.clouds()
    monkeypatch.delattr(model, "Background")
    again = firth.study(firth.load(banks.path), "bank", tokens=90)
    assert again.models.equals(first.models)
    assert all(a.tokens.equals(b.tokens) for a, b in zip(again.clouds(), clouds, strict=True))


def test_results_can_be_deleted_or_damaged_and_come_back_the_same(banks, tmp_path):
    corpus = copy_of(banks, tmp_path)
    first = firth.study(corpus, "bank").cloud().tokens
    assert first.equals(firth.study(banks, "bank").cloud().tokens)
    for file in (corpus.path / "derived").rglob("*.parquet"):
        file.write_bytes(b"damaged")
    assert first.equals(firth.study(corpus, "bank").cloud().tokens)


def test_a_study_works_where_nothing_can_be_stored(banks, tmp_path):
    corpus = copy_of(banks, tmp_path)
    (corpus.path / "derived").touch()
    assert agreement(firth.study(corpus, "bank").cloud()) > 0.9


def test_settings_are_recorded_and_take_effect(banks):
    cloud = firth.study(banks, "bank", min_points=130, perplexity=10, seed=3).cloud()
    assert cloud.clusters["cluster"].to_list() == [0]
    assert {
        "min_points": 130,
        "perplexity": 10,
        "seed": 3,
        "min_count": 2,
    }.items() <= cloud.settings.items()
    assert firth.study(banks, "bank", medoids=3).models["is_medoid"].sum() == 3


@pytest.mark.parametrize(
    "options",
    [
        {"projection": "nmds"},
        {"projection": "umap"},
        {"project_on": "S"},
    ],
)
def test_other_projections_of_tokens_and_words(banks, options, monkeypatch):
    with monkeypatch.context() as patch:  # UMAP takes minutes to compile, and these are few points
        patch.setattr("numba.config.DISABLE_JIT", True)
        import umap  # noqa: F401
    usual, cloud = (firth.study(banks, "bank", tokens=90, **o).cloud(PLAIN) for o in ({}, options))
    assert cloud.tokens["cluster"].equals(usual.tokens["cluster"])
    assert not cloud.tokens["x"].equals(usual.tokens["x"])
    assert cloud.separation("topic", on="plot")["knn"][-1] > 0.9
    words = cloud.word_map()
    places = {word: np.array([x, y]) for word, x, y in words.select("word", "x", "y").rows()}
    assert np.linalg.norm(places["loan"] - places["cash"]) < np.linalg.norm(
        places["loan"] - places["otter"]
    )


def test_few_tokens_lower_the_perplexity_and_very_few_get_mds(banks):
    ten, three = (
        firth.study(banks, "bank", tokens=size, transformer=None).cloud() for size in (10, 3)
    )
    assert ten.settings["perplexity"] == 3
    assert "perplexity was lowered from 30 to 3" in ten.notes[0]
    assert "MDS" in three.notes[0]
    assert three.tokens.select("x", "y").n_unique() == 3
    assert len(firth.study(banks, "bank", tokens=3).clouds()) > 1


@pytest.mark.parametrize(("copies", "hail"), [(8, False), (9, True)])
def test_identical_lines_are_one_mark_and_flagged(corpus_of, copies, hail):
    lines = [d["text"] for d in bank_documents(12)] + ["Visit our bank online today."] * copies
    cloud = firth.study(corpus_of("\n".join(lines), split="lines"), "bank").cloud()
    same = cloud.tokens.filter(pl.col("left") == "Visit our")
    assert same.select("x", "y", "copies").unique()["copies"].to_list() == [copies]
    assert (cloud.clusters["repeated"].sum(), cloud.clusters["hail"].any()) == (copies, hail)
    assert f"×{copies}" in [text.get_text() for text in cloud.plot().axes[0].texts]


def test_nothing_but_identical_lines(corpus_of):
    study = firth.study(corpus_of("Visit our bank online today.\n" * 20, split="lines"), "bank")
    assert all(cloud.tokens["copies"].to_list() == [20] * 20 for cloud in study.clouds())
    assert study.model_map.models["x"].is_finite().all()


def test_lost_tokens_say_why(corpus_of):
    lines = [d["text"] for d in bank_documents(12)] + [
        "Bank",
        "Xyzzy bank",
        "The bank of a",
        "Rare bank",
        "rare qq",
    ]
    study = firth.study(
        corpus_of("\n".join(lines), split="lines"), "bank", grid=firth.Grid(lengths=[4])
    )
    cloud = study.cloud("bound5-5lex.PPMIno.LENGTH4.SOCPOSall")
    reasons = cloud.lost["reason"].to_list()[-4:]
    assert cloud.lost["left"].to_list()[-4:] == ["", "Xyzzy", "The", "Rare"]
    for reason, part in zip(
        reasons, ["alone", "2 times or more", "class lex", "dimensions"], strict=True
    ):
        assert part in reason
    assert len(cloud.tokens) == len(cloud.distances) == 52 - len(cloud.lost)


def test_unknown_and_rare_words(banks, corpus_of):
    with pytest.raises(UnknownWordError, match="Did you mean mortgage"):
        firth.study(banks, "morgage")
    with pytest.raises(UnknownWordError, match=r"has no tags\. Did you mean bank"):
        firth.study(banks, "bank/NOUN")
    with pytest.raises(UnknownWordError, match="Did you mean canción"):
        firth.study(corpus_of("la canción y las canciones", lang="es"), "cancion")
    with pytest.raises(TooFewTokensError, match="only twice"):
        firth.study(corpus_of("cat dog cat"), "cat")


@pytest.mark.parametrize(
    "options",
    [
        {"tokens": 2},
        {"tokens": 3.5},
        {"seed": -1},
        {"projection": "pca"},
        {"perplexity": float("nan")},
        {"grid": 5},
    ],
)
def test_bad_options_are_refused(banks, options):
    with pytest.raises(SettingError, match=next(iter(options))):
        firth.study(banks, "bank", **options)


def test_many_tokens_need_no_square_matrix(banks, tmp_path, monkeypatch):
    exact = firth.study(banks, "bank")
    monkeypatch.setattr(geometry, "MOST_EXACT", 100)
    monkeypatch.setattr(geometry, "LANDMARKS", 100)
    monkeypatch.setitem(model_set.MOST_COMPARED, "euclidean", 120)
    study = firth.study(copy_of(banks, tmp_path), "bank")
    monkeypatch.delattr(geometry, "SquareGeometry")
    cloud = study.cloud()
    assert agreement(cloud) > 0.9
    assert cloud.separation("topic", on="plot")["knn"][-1] > 0.95
    members = (cloud.tokens["cluster"] == 1).to_numpy()
    inner = cloud.distances[members][:, members]
    assert_allclose(
        cloud.clusters["distance"][0], inner.sum() / (inner.size - len(inner)), atol=1e-6
    )
    assert study.models["tokens"].to_list() == [*exact.models["tokens"][:-1], 120]  # the consensus
    assert np.corrcoef(study.model_distances.ravel(), exact.model_distances.ravel())[0, 1] > 0.95


@pytest.mark.parametrize(("words", "floor"), [(20_000, 2), (2_000_000, 5), (454_000_000, 227)])
def test_the_frequency_floor_follows_the_corpus(words, floor):
    assert frequency_floor(words) == floor


@pytest.mark.parametrize(
    ("cluster", "shape", "noise", "expected"),
    [
        (0, (0.6, 1, 1, 0, 1), 0.6, "Cirrostratus"),
        (1, (0.5, 1, 1, 0, 1), 0.2, "Cumulonimbus"),
        (1, (0.05, 0.75, 0.5, 0.5, 0.9), 0.8, "Cumulus"),
        (1, (0.2, 0.75, 0.5, 0.5, 0.1), 0.1, "Cumulus"),
        (1, (0.09, 0.72, 0.6, 0.1, 1), 0.75, "Cirrus"),
        (1, (0.09, 0.69, 0.6, 0.1, 1), 0.3, "Cirrus"),
        (1, (0.1, 0.69, 0.4, 0.2, 0.6), 0.8, "Stratocumulus"),
        (1, (0.2, 0.9, 0.9, 0.1, 0.5), 0.3, "Cirrus"),
    ],
)
def test_cloud_types(cluster, shape, noise, expected):
    assert cloud_type(cluster, Shape(*shape), noise) == expected


def test_a_models_label():
    assert (
        model_label(["Cumulus", "Cirrus", "Cumulus"], [True, True, False]) == "Cirrus-Cumulus-Hail"
    )
    assert model_label(["Cumulus"], [True]) == "Cumulus"


@pytest.mark.parametrize(
    ("suffix", "mark"), [("png", b"\x89PNG"), ("svg", b"$x$</text>"), ("pdf", b"%PDF")]
)
def test_figures_show_words_as_they_are(banks, tmp_path, suffix, mark):
    lines = firth.concordance(banks, "bank").with_columns(target=pl.lit("$x$"))
    firth.study(banks, concordance=lines).cloud().plot(tmp_path / f"a.{suffix}")
    assert mark in (tmp_path / f"a.{suffix}").read_bytes()
