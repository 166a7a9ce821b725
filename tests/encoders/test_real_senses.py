"""The English sense model itself, which these tests fetch."""

import os
import socket

import polars as pl
import pytest

import firth
from firth.errors import DownloadError


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return firth.demo_corpus(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRTH_DOWNLOADS", str(tmp_path_factory.mktemp("real")))
        patch.delenv("FIRTH_OFFLINE")
        try:
            firth.download("senses")
        except DownloadError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        yield


def test_a_word_has_as_many_senses_as_it_has(fetched, demo, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the network was used"))
    monkeypatch.setattr("firth.clouds.models.sense_model._MOST_SYNONYMS", 500)  # to save time
    assert len(firth.study(demo, "wheat", tokens=60).cloud().clusters) == 1
    cloud = firth.study(demo, "duty", tokens=150).cloud()
    line = pl.concat_str("left", "target", "right", separator=" ")
    tariff = cloud.tokens.filter(
        line.str.contains(r"duties (on|upon) (import|the import)|import duties|free of duty")
    )
    obligation = cloud.tokens.filter(line.str.contains("my duty to"))
    assert len(tariff) >= 3 and len(obligation) >= 3
    assert set(tariff["cluster"]).isdisjoint(obligation["cluster"])
    synonyms = cloud.clusters.filter(cluster=tariff["cluster"].mode()[0])["synonyms"][0]
    assert {"tariff", "tax", "taxation"} & set(synonyms)
