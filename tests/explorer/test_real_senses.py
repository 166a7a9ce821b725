"""The English sense model itself, which these tests fetch."""

import os
import socket

import polars as pl
import pytest
from browsing import running
from playwright.sync_api import expect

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


def test_one_click_fetches_the_model_and_a_slider_moves_through_senses(
    fetched, demo, visit, tmp_path
):
    environment = os.environ | {"FIRTH_DOWNLOADS": str(tmp_path)}
    with running("explore", demo.path, env=environment) as (_, url):
        app = visit(url).open("duty", tokens=60)
        names = app.page.locator(".cluster-name")
        expect(app.page.get_by_text("These are patterns of phrasing")).to_be_visible()
        assert not list(tmp_path.iterdir())

        app.page.get_by_role("button", name="Fetch the sense model (134 MB)").click()
        slider = app.page.get_by_role("slider", name="Number of senses")
        expect(slider).to_be_visible()
        expected = firth.study(demo, "duty", tokens=60).cloud().clusters
        expect(names).to_have_text(
            [f"{n}. {name}" for n, name in expected.select("cluster", "name").rows()]
        )

        slider.press("Home")
        expect(app.page.get_by_role("heading", name="1 sense")).to_be_visible()
        slider.press("ArrowRight")
        expect(app.page.get_by_role("heading", name="2 senses")).to_be_visible()
        app.settle().tab("Trust")
        expect(app.page.get_by_text("2 senses")).to_be_visible()
