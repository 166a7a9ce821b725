import random

import numpy as np
import polars as pl
import pytest
from made_up import TOPICS, bank_documents, sentence
from scipy.spatial.distance import jensenshannon
from scipy.stats import binomtest, false_discovery_control

import firth
from firth.clouds.change.drift import Drift
from firth.corpus.metadata.groups import groups_of, two_groups
from firth.errors import SettingError, TooFewTokensError
from firth.numeric.intervals import share_intervals
from firth.numeric.resampling import false_discovery_rates


def build(rows, folder):
    return firth.build(pl.DataFrame(rows), folder / "c.firth", lang="en")


@pytest.fixture(scope="module")
def salad(tmp_path_factory):
    """Words drawn at random, so that no use differs from another."""
    chance, words = random.Random(0), " ".join(TOPICS.values()).split()
    rows = [{"year": n, "text": " ".join(chance.choices(words, k=200))} for n in range(80)]
    return build(rows, tmp_path_factory.mktemp("salad"))


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    """In 1950 "bank" moves from the river to money, and "coast" replaces "strand"."""
    chance, rows = random.Random(2), []
    for year in range(1900, 2000):
        own = ["river", "money"][chance.random() < (0.85 if year >= 1950 else 0.15)]
        uses = [
            (own, "bank"),
            (chance.choice(["river", "flight"]), "seal"),
            ("river", "coast" if year >= 1950 else "strand"),
        ]
        rows += [
            {"year": year, "text": " ".join(sentence(chance, topic, w) for w in (word, None, word))}
            for topic, word in uses
        ]
    return build(rows, tmp_path_factory.mktemp("changing"))


def test_planted_uses_are_clear_and_stable(banks):
    study = firth.study(banks, "bank")
    clusters, tokens = study.cloud().stability()
    assert study.structure.clear and study.structure.uses == 3
    assert clusters["verdict"].to_list() == ["stable"] * 3
    assert clusters["across_models"].min() > 0.9 and tokens["across_resamples"].mean() > 0.95
    assert tokens["id"].equals(study.cloud().tokens["id"])


def test_random_text_has_no_clear_groups_and_unstable_ones(salad, run):
    ranking = firth.rank_words(salad, TOPICS["river"].split())
    assert (ranking["p"] > 0.05).sum() >= 10 and ranking["uses"].max() == 1
    word = ranking["word"][-1]
    assert "stable" not in firth.study(salad, word).cloud().stability().clusters["verdict"]
    assert "No clear groups" in run("study", salad.path, word, "--model", "recommended")[1]


def test_a_cluster_from_one_document_or_from_boilerplate_is_flagged(tmp_path):
    chance = random.Random(0)
    rows = [{"text": d["text"]} for d in bank_documents() if d["topic"] != "flight"]
    rows.append({"text": " ".join(sentence(chance, "flight", "bank") for _ in range(40))})
    rows += [{"text": "Visit our bank online today."}] * 40
    clusters = firth.study(build(rows, tmp_path), "bank", clusters=4).cloud().clusters
    assert clusters.select("size", "documents", "flag").sort("size", "documents").rows() == [
        (40, 1, "one document"), (40, 40, "boilerplate"), (80, 20, None), (80, 20, None),
    ]  # fmt: skip


def test_shares_and_scores_equal_their_definitions(changing):
    cloud = firth.study(changing, "bank", clusters=2).cloud()
    late, clusters = (cloud.tokens["year"] >= 1950).to_numpy(), cloud.tokens["nearest"].to_numpy()
    counts = [np.bincount(clusters[side])[1:] for side in (~late, late)]
    shares = cloud.shares("year", step=50)
    assert shares["group"].to_list() == ["1900–1949"] * 2 + ["1950–1999"] * 2
    assert shares["tokens"].to_list() == np.ravel(counts).tolist()
    assert (
        shares.select((pl.col("low") < pl.col("share")) & (pl.col("share") < pl.col("high")))
        .to_series()
        .all()
    )
    change = cloud.change(["year < 1950", "year >= 1950"])
    assert change[:2] == ("year < 1950", "year >= 1950")
    assert change.divergence == pytest.approx(jensenshannon(*counts, base=2) ** 2)
    assert change.p < 0.01 and change.score == change.excess - change.drift


def test_intervals_allow_for_documents():
    alike, apart = np.full((20, 2), 5.0), np.repeat([[10.0, 0], [0, 10]], 10, axis=0)
    wilson = binomtest(100, 200).proportion_ci(method="wilson")
    group = np.zeros(20, np.int64)
    assert [bound[0, 0] for bound in share_intervals(alike, group)] == pytest.approx(list(wilson))
    bounds = [bound[0, 0] for bound in share_intervals(apart, group)]
    assert bounds == pytest.approx([0.3, 0.7], abs=0.05)
    assert np.isnan(share_intervals(alike[:1], group[:1])).all()


def test_copies_of_a_text_count_once_in_shares_and_change(tmp_path):
    cloud = firth.study(
        build(pl.DataFrame(bank_documents(12) * 3).drop("id"), tmp_path), "bank"
    ).cloud()
    change = cloud.change("year < 1906")
    assert (change.first_documents, change.second_documents) == (6, 6)
    assert set(cloud.shares("year < 1906")["documents"]) == {6}


def test_the_changed_word_ranks_first(changing):
    ranking = firth.rank_words(changing, ["seal", "bank", "willow", "nonesuch"], by="year")
    assert ranking["word"][0] == "bank" and ranking["q"][0] < 0.01
    assert ranking.filter(word="seal")["p"][0] > 0.05
    assert "does not occur" in ranking["note"][-1]
    p = np.random.default_rng(0).random(50) ** 3
    assert false_discovery_rates(p) == pytest.approx(false_discovery_control(p))


def test_tokens_of_one_document_do_not_count_as_separate_evidence(tmp_path, monkeypatch):
    """Each document has one topic. Shuffling tokens would find a change in most random splits."""
    monkeypatch.setattr("firth.clouds.change.comparing.drift_between", lambda *_: Drift())
    chance = random.Random(1)
    rows = [
        {"text": d["text"], **{f"s{k}": chance.random() for k in range(100)}}
        for d in bank_documents()
    ]
    cloud = firth.study(build(rows, tmp_path), "bank").cloud()
    p = np.array([cloud.change(f"s{k} < 0.5").p for k in range(100)])
    assert (p < 0.05).mean() <= 0.1 and 0.4 < p.mean() < 0.6


def test_each_group_has_its_preferred_word(changing, banks):
    table = (
        firth.study(changing, ["coast", "strand"])
        .cloud()
        .preferences(["year < 1950", "year >= 1950"])
    )
    assert set(table.filter("preferred").select("group", "word", "share").rows()) == {
        ("year < 1950", "strand", 1), ("year >= 1950", "coast", 1),
    }  # fmt: skip
    with pytest.raises(SettingError, match="several as one concept"):
        firth.study(banks, "bank").cloud().preferences()


def test_groups_of_documents():
    table = pl.DataFrame({"year": [1899, 1900, 1925, None], "kind": ["b", "a", "it's", None]})
    assert groups_of(table, "Kind")[0] == ["a", "b", "it's"]
    assert groups_of(table, "year", 10).names == [
        "1899",
        "1900–1909",
        "1910–1919",
        "1920–1925",
    ]
    assert groups_of(table, "year", 10).codes.tolist() == [0, 1, 3, -1]
    assert groups_of(table, "year < 1900").codes.tolist() == [0, 1, 1, -1]
    assert two_groups(table[1:], "kind").conditions == ["\"kind\" = 'a'", "\"kind\" = 'it''s'"]
    for by, message in (
        ("genre", "columns are: year, kind"),
        (["year < 1901", "year > 1899"], "overlap"),
        ("kind", "two groups"),
    ):
        with pytest.raises(SettingError, match=message):
            two_groups(table, by)


def test_a_group_that_the_sample_lacks_is_named(banks):
    with pytest.raises(TooFewTokensError, match="stratify"):
        firth.study(banks, "bank", tokens=20).cloud().change("year = 1903")


def test_the_commands(changing, run, tmp_path):
    status, out, err = run(
        "change", changing.path, "bank", "--by", "year", "--step", 50, "--format", "csv"
    )
    assert status == 0 and "1950–1999" in out and "p = 0.001" in err
    assert run("change", changing.path, "bank", "--by", "year", "-o", "a.svg")[0] == 0
    assert "n=" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "1980–1999" in run("change", changing.path, "bank")[1]
    assert "firth rank" in run("change", changing.path)[2]
    assert "First: year < 1950" in run("vectors", "shift", changing.path)[2]
    assert (
        run("rank", changing.path, "seal", "bank", "--by", "year", "--format", "csv")[1]
        .split("\n")[1]
        .startswith("bank,")
    )
    assert "stable" in run("study", changing.path, "bank", "--trust", "--model", "recommended")[1]
