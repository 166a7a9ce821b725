"""Position-aware vectors, dense second orders, the consensus, transformers and groups."""

import numpy as np
import polars as pl
import pytest
from made_up import TOPICS, bank_documents
from numpy.testing import assert_allclose
from scipy.stats import rankdata
from sklearn.metrics import adjusted_mutual_info_score

import firth
from firth.encoders import hugging_face as transformer
from firth.errors import SettingError

SMALL = {"windows": [3], "bounds": [True], "ppmi": ["no"], "pools": ["all"]}


def agreement(cloud, column="topic"):
    return adjusted_mutual_info_score(cloud.tokens[column], cloud.tokens["nearest"])


def test_the_default_grid_is_the_thesis_grid_and_two_more(banks):
    thesis = firth.study(banks, "bank", grid=firth.Grid.thesis()).models["name"].to_list()
    usual = firth.study(banks, "bank").models["name"].to_list()
    assert len(thesis) == 144
    assert usual == [*thesis, "bank.positional.LENGTHSVD", "bank.consensus"]


@pytest.mark.parametrize(
    "name", ["positional.LENGTHword2vec", "consensus", "bound3-3lex.PPMIno.LENGTHSVD.SOCPOSall"]
)
def test_each_new_model_is_compared_mapped_and_finds_the_topics(banks, name):
    grid = firth.Grid(**SMALL, lengths=["SVD", "FOC"], positional=["SVD", "word2vec"])
    study = firth.study(banks, "bank", grid=grid, clusters=3)
    row = study.model_map.models.filter(name=f"bank.{name}").row(0, named=True)
    assert row["x"] is not None and row["tokens"] == len(study.cloud(name).tokens)
    assert agreement(study.cloud(name)) > 0.9


def test_the_consensus_is_the_mean_log_rank_over_the_models_that_hold_a_pair(treebank):
    study = firth.study(treebank, "good", tokens=60, grid=firth.Grid(**SMALL, positional=[]))
    sums, counts = np.zeros((2, 60, 60))
    for name in study.models["name"][:-1]:
        cloud = study.cloud(name)
        cells = np.ix_(*[study.sample.rows_of(cloud.tokens["id"])] * 2)
        sums[cells] += np.log1p(np.log(rankdata(cloud.distances, axis=1)))
        counts[cells] += 1
    assert len(np.unique(counts)) > 2
    cloud = study.cloud("consensus")
    cells = np.ix_(*[study.sample.rows_of(cloud.tokens["id"])] * 2)
    known = (counts[cells] > 0) & (cloud.distances > 0)
    assert known.mean() > 0.9
    assert_allclose(
        cloud.distances[known],
        ((sums + sums.T)[cells] / 2)[known] / counts[cells][known],
        atol=1e-8,
    )
    with pytest.raises(SettingError, match="no vectors"):
        cloud.explain(cloud.tokens["id"][0])


def test_the_side_on_which_a_word_stands_matters(corpus_of):
    fill = iter(np.random.default_rng(0).choice(TOPICS["river"].split(), 1000).tolist())
    lines = [
        f"{next(fill)} {next(fill)} {pair} {next(fill)} {next(fill)}"
        for pair in ["dog bites man", "man bites dog"] * 30
    ]
    corpus = corpus_of("\n".join([*lines, *["the dog barks", "a man talks"] * 30]), split="lines")
    study = firth.study(corpus, "bites")
    alike = np.equal.outer(*[np.arange(60) % 2] * 2) & ~np.eye(60, dtype=bool)

    def gap(name):
        distances = study.cloud(name).distances
        return distances[~alike & ~np.eye(60, dtype=bool)].mean() / distances[alike].mean()

    assert gap("recommended") > 1.05 > gap("bound3-3all.PPMIno.LENGTHFOC.SOCPOSall")


def test_own_vectors_decide_the_recommended_cloud(banks, tmp_path):
    """These vectors know nothing that tells the river from money."""
    words = [word for topic in TOPICS.values() for word in topic.split()]
    random = np.random.default_rng(0)
    array = np.repeat([[1, 0, 0], [1, 0, 0], [0, 1, 0]], 12, axis=0) + np.tile(
        random.normal(0, 0.2, (12, 3)), (3, 1)
    )
    firth.WordVectors(words, array).save(tmp_path / "own.vec")
    study = firth.study(
        banks,
        "bank",
        vectors=tmp_path / "own.vec",
        clusters=2,
        grid=firth.Grid(**SMALL, lengths="own"),
    )
    tokens = study.cloud().tokens
    assert adjusted_mutual_info_score(tokens["topic"] == "flight", tokens["cluster"]) > 0.9
    assert study.cloud().separation("topic").filter(pl.col("class") == "river")["knn"][0] < 0.85
    assert "bank.positional.LENGTHown" in study.models["name"]
    with pytest.raises(SettingError, match="no word of banks"):
        firth.study(banks, "bank", vectors=firth.WordVectors(["gato", "perro"], np.eye(2)))
    with pytest.raises(SettingError, match="Give them with"):
        firth.study(banks, "bank", grid=firth.Grid(lengths="own"))


def test_groups_hdbscan_or_a_number_and_noise_has_a_nearest_cluster(treebank):
    for clusters in ("groups", "hdbscan", 5):
        cloud = firth.study(treebank, "the", clusters=clusters).cloud()
        tokens = cloud.tokens
        assert cloud.settings["clusters"] == clusters
        assert tokens["nearest"].is_between(1, tokens["cluster"].max()).all()
        assert tokens.filter(
            pl.col("cluster") > 0, pl.col("cluster") != pl.col("nearest")
        ).is_empty()
        inside = tokens.filter(pl.col("pattern") > 0).group_by("pattern", "cluster").len("size")
        assert (
            inside.sort("pattern").rows()
            == cloud.patterns.select("pattern", "cluster", "size").rows()
        )
        assert bool(len(inside)) == (clusters != "hdbscan")
    assert sorted(tokens["cluster"].unique()) == [1, 2, 3, 4, 5]


def test_a_stratified_sample_draws_equally_until_a_group_runs_out(banks):
    def sizes(tokens):
        study = firth.study(banks, "bank", tokens=tokens, stratify=["year < 1905", "year >= 1920"])
        return [(study.tokens["year"] < 1905).sum(), (study.tokens["year"] >= 1920).sum()]

    assert sizes(30) == [15, 15]
    assert sizes(100) == [20, 80]


def test_labelled_senses_are_found_better_than_by_any_model_of_the_thesis(shared, tmp_path):
    corpus = firth.build(
        shared / "data/demo/state-of-the-union.jsonl.gz", tmp_path / "c", lang="en"
    )
    study = firth.study(
        corpus, concordance=shared / "data/senses/senseval-interest.tsv", grid=firth.Grid.thesis()
    )
    study.senses().import_labels(study.tokens.select("id", "sense"))
    ranking = study.senses().rank_models()
    assert ranking["name"][0] == "recommended"
    commonest = study.tokens["sense"].value_counts()["count"].max() / 300
    assert ranking.filter(name="most frequent sense")["accuracy"][0] == pytest.approx(commonest)
    assert agreement(study.cloud(), "sense") > 0.3


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A tiny BERT with random weights, which cuts "banks" in two."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    words = sorted(
        {w for d in bank_documents() for w in d["text"].lower().replace(".", "").split()}
        - {"banks"}
    )
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "##s", *words]
    BertTokenizerFast(vocab={word: k for k, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 32}
    config = BertConfig(
        vocab_size=len(vocabulary), num_hidden_layers=4, num_attention_heads=2, **sizes
    )
    BertModel(config).save_pretrained(folder)
    return folder


def test_subwords_are_pooled_and_long_lines_are_cut_around_the_target(encoder):
    import torch
    from transformers import AutoModel, AutoTokenizer

    def by_hand(text, places):
        inputs = AutoTokenizer.from_pretrained(encoder)(text, return_tensors="pt")
        states = AutoModel.from_pretrained(encoder)(
            **inputs, output_hidden_states=True
        ).hidden_states
        return torch.stack(states[-3:])[:, 0, places].mean(dim=(0, 1)).detach().numpy()

    lines = [("river ", "banks", " flood"), ("mud " * 500, "bank", " loan" * 500), ("", "bank", "")]
    expected = [
        by_hand("river banks flood", [2, 3]),
        by_hand("mud " * 14 + "bank" + " loan" * 13, [15]),
        by_hand("bank", [1]),
    ]
    assert_allclose(transformer.read_targets(str(encoder), lines), expected, atol=1e-5)


def test_a_transformer_gives_the_recommended_cloud_and_is_read_once(
    own_banks, encoder, monkeypatch
):
    options = {"tokens": 60, "grid": firth.Grid(**SMALL), "transformer": encoder}
    study = firth.study(own_banks, "bank", **options)
    cloud, alone = study.cloud(), study.cloud("transformer")
    assert cloud.levels and alone.levels is None
    # It is the centred one that is compared with the grid.
    assert alone.distances.max() > 1 > cloud.distances.max()
    first, second = cloud.tokens["id"][:2]
    parts = cloud.explain(first, second)
    assert "(the transformer)" in alone.explain(first, second)["word"]
    assert parts["contribution"].sum() == pytest.approx(1 - cloud.distances[0, 1], abs=1e-4)
    senses = study.senses()
    senses.import_labels(study.tokens.select("id", label="topic"))
    assert senses.extend()["suggestion"].count() == 180

    monkeypatch.setattr(transformer, "_load", None)
    again = firth.study(firth.load(own_banks.path), "bank", **options, perplexity=5)
    assert_allclose(again.cloud().distances, cloud.distances)


def test_a_folder_that_is_no_model_is_named(banks, tmp_path):
    with pytest.raises(SettingError, match="Cannot load the transformer"):
        firth.study(banks, "bank", transformer=tmp_path).cloud()
