import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import pdist, squareform

import firth
from firth.clouds.study.history import past_studies
from firth.errors import SettingError
from firth.explorer.questions.studies import OpenStudies

SMALL = {"tokens": 60, "grid": firth.Grid(windows=3, bounds=True, ppmi="no", lengths="FOC")}


def model(name="mine", **methods):
    return type("Mine", (firth.OwnModel,), {"name": name, **methods})()


def by_topic(_, lines):
    noise = np.random.default_rng(0).random((len(lines), 3))
    return lines["topic"].to_dummies().to_numpy() + 0.2 * noise


def test_vectors_and_their_distances_give_one_cloud_and_join_the_comparison(own_banks):
    def distances(self, lines):
        return squareform(pdist(by_topic(self, lines), "cosine"))

    models = [model("a", vectors=by_topic), model("b", distances=distances)]
    study = firth.study(own_banks, "bank", models=models, **SMALL)
    assert study.models["name"][-2:].to_list() == ["bank.a", "bank.b"]
    assert study.model_distances[-1, -2] == pytest.approx(0, abs=1e-3)
    assert study.model_distances[-1, 0] > 1
    for name in "ab":
        cloud = study.cloud(name)
        assert len(cloud.clusters) == cloud.tokens.select("cluster", "topic").n_unique() == 3
        assert cloud.change("topic = 'river'").p < 0.05


def test_a_study_reopens_without_the_code_and_a_changed_model_is_run_anew(own_banks):
    first = firth.study(own_banks, "bank", models=[model(vectors=by_topic)], **SMALL).cloud("mine")
    corpus = firth.load(own_banks.path)
    firth.study(corpus, "bank", **SMALL)
    plain, past = sorted(past_studies(corpus), key=lambda study: study["models"])
    assert (plain["models"], past["models"]) == ([], ["mine"])
    assert OpenStudies(corpus).of(past["options"]).cloud("mine").tokens.equals(first.tokens)
    larger = OpenStudies(corpus).of({**past["options"], "tokens": 70}).cloud("mine")
    assert set(larger.tokens["id"]) == set(first.tokens["id"]) and len(larger.lost) == 10

    def without_rivers(self, lines):
        return by_topic(self, lines) * lines.select(pl.col("topic") != "river").to_numpy()

    changed = firth.study(corpus, "bank", models=[model(vectors=without_rivers)], **SMALL)
    lost = changed.cloud("mine").lost
    assert set(lost.select("topic", "reason").rows()) == {("river", "your model gave it no vector")}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (len, "is no model"),
        (model("a/b", vectors=by_topic), "is no model"),
        (model("consensus", vectors=by_topic), "Two models are called"),
        (model(), "must return a row of numbers"),
        (model(vectors=lambda _, lines: np.ones((3, 2))), "for each of the 60 lines"),
        (model(vectors=lambda _, lines: lines), "array of numbers"),
        (model(distances=lambda _, lines: np.tri(len(lines))), "symmetric square"),
    ],
)
def test_a_faulty_model_is_named(banks, given, message):
    with pytest.raises(SettingError, match=message):
        firth.study(banks, "bank", models=[given], **SMALL)
