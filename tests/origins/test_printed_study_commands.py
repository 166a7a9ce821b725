"""A study's printed commands give its results again, and its paragraphs tell what ran."""

import random
import re
import shlex

import numpy as np
import pytest
from drawing_options import draw_options
from printed_commands import assert_prints_table

import firth
from firth.origins.tables import meaning_of

GRID = firth.Grid(windows=3, bounds=True, word_classes="lex", pools="all", lengths="FOC")
HALVES = ["year < 1930", "year >= 1930"]
TEXTS = {
    "tokens": [24, 40],
    "stratify": ["topic", HALVES],
    "by": ["year", HALVES],
    "grid": [GRID, "windows = [2]\nppmi = ['no']"],
    "clusters": ["groups", "hdbscan", "coarse", 3],
    "perplexity": [5, 7.5],
    **{name: [None] for name in ("concordance", "vectors", "models", "dictionary")},
    "transformer": [None, "auto"],
    "model": ["recommended", "consensus"],
}


def drawn(function, chance):
    """The samples and grids stay small, and UMAP is an extra."""
    options = {"tokens": 30} | draw_options(function, chance, TEXTS)
    if options.get("projection") == "umap":
        del options["projection"]
    return options if function == "rank_words" else {"grid": GRID} | options


def require_same(run, result, table, *more):
    origin = firth.provenance(result)
    assert_prints_table(run, origin, table, *more)
    assert not re.search(r"None|True|[(\[]['\"]|[{}_]", origin.methods), origin.methods


def require_described_table(run, result, table):
    require_same(run, result, table)
    assert all(map(meaning_of(table).table.column, table.columns))


@pytest.mark.parametrize("seed", range(4))
def test_clouds_and_their_change(banks, run, encoder, seed):
    chance = random.Random(seed)
    study = firth.study(banks, **drawn("study", chance) | {"word": ["bank", "loan"]})
    require_same(run, study, study.medoids, "--table", "medoids")
    cloud = study.cloud(chance.choice(["recommended", *study.models["name"]]))
    require_same(run, cloud, cloud.tokens, "--table", "tokens")
    by = chance.choice([None, "year", HALVES])
    for table in (cloud.shares(by, step=20 if by == "year" else None), cloud.preferences(by)):
        require_described_table(run, table, table)
    change = cloud.change(by)
    require_described_table(run, change, change.to_frame())


@pytest.mark.parametrize("function", ["study_words", "rank_words"])
@pytest.mark.parametrize("seed", range(3))
def test_many_words(banks, run, function, seed):
    options = drawn(function, random.Random(seed)) | {"words": ["bank", "nowhere"]}
    table = getattr(firth, function)(banks, **options)
    require_described_table(run, table, table)


def test_the_smallest_cluster_reaches_the_command_of_a_change(banks, run):
    options = {"tokens": 60, "clusters": "hdbscan"}
    change = firth.study(banks, "bank", min_points=2, **options).cloud().change()
    assert change.divergence != firth.study(banks, "bank", **options).cloud().change().divergence
    require_same(run, change, change.to_frame())


def test_senses(own_banks, run):
    study = firth.study(own_banks, "bank", tokens=30, seed=3, projection="nmds", clusters=2)
    senses = study.senses("mine")
    senses.label(dict(study.tokens.select("id", "topic").head(7).rows()))
    require_same(run, senses, senses.inventory())
    shares = senses.shares("year")
    require_same(run, shares, shares)
    text = firth.provenance(shares).methods
    assert "We labelled 7 tokens" in text and "the other 23" in text
    assert "spectral" not in text and "plotted" not in text


def test_the_tables_of_models_and_vectors_that_were_trained_in_python(own_banks, run):
    vectors = firth.train_vectors(own_banks, method="svd", dimensions=6)
    grid = firth.Grid(windows=3, bounds=True, lengths="own")
    study = firth.study(own_banks, "bank", tokens=30, grid=grid, vectors=vectors, medoids=2)
    require_same(run, study.models, study.model_map.models)
    require_same(run, study.medoids, study.medoids)


def test_a_model_of_ones_own_is_taken_from_the_corpus(own_banks, run):
    class Mine(firth.OwnModel):
        name = "mine"

        def vectors(self, lines):
            return np.random.default_rng().random((len(lines), 5))

    cloud = firth.study(own_banks, "bank", tokens=30, models=[Mine()]).cloud("mine")
    require_same(run, cloud, cloud.tokens, "--table", "tokens")
    table = firth.study_words(own_banks, ["bank"], model="mine", tokens=30, models=[Mine()])
    status, _, errors = run(*shlex.split(firth.provenance(table).command)[1:])
    assert status and "needs Python" in errors


@pytest.mark.parametrize(
    ("options", "told", "untold"),
    [
        ({}, ["the word “bank”", "balanced by document", "simplemma", "t-SNE"], ["stratified"]),
        ({"word": ["bank", "loan"]}, ["pooled “bank” and “loan”"], []),
        ({"stratify": "topic"}, ["stratified by topic: the groups flight, money and river"], []),
        ({"stratify": "topic", "where": "topic != 'money'"}, ["groups flight and river gave"], []),
        ({"clusters": 3}, ["into 3 groups"], ["modularity"]),
        ({"clusters": "hdbscan", "min_points": 4}, ["HDBSCAN", "of 4 tokens"], ["spectral"]),
        ({"projection": "nmds"}, ["multidimensional scaling"], ["t-SNE"]),
        ({"tokens": 6}, ["multidimensional scaling"], ["t-SNE"]),
        ({"word": "otter", "tokens": None}, ["all of them"], ["balanced"]),
        ({"layer": "norm"}, ["in lower case"], ["as lemmas"]),
    ],
)
def test_a_clouds_paragraph_follows_its_options(banks, options, told, untold):
    text = firth.study(banks, **{"word": "bank", "tokens": 30} | options).cloud().origin.methods
    assert [part for part in (*told, *untold) if part in text] == told


def test_a_changes_paragraph_gives_the_cut_and_the_test(banks):
    text = repr(firth.provenance(firth.study(banks, "bank", tokens=30).cloud().change()))
    for part in ("year < 19", "cuts, that which parted", "999 permutations", "numpy"):
        assert part in text
    assert banks.manifest.fingerprint in text
