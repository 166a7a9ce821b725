"""Senses in the page, from a made-up sense model."""

import os

from browsing import running
from playwright.sync_api import expect

import firth
from firth.clouds.study.history import past_studies


def test_one_click_fetches_the_model_and_a_slider_moves_through_senses(own_banks, encoder, visit):
    with running("explore", own_banks.path, env=os.environ | {"MADE_UP_SENSES": "1"}) as (_, url):
        app = visit(url).open(tokens=60)
        expect(app.page.get_by_text("These are patterns of phrasing")).to_be_visible()

        app.page.get_by_role("button", name="Fetch the sense model (134 MB)").click()
        slider = app.page.get_by_role("slider", name="Number of senses")
        expect(slider).to_be_visible()
        expected = firth.study(own_banks, "bank", tokens=60).cloud().clusters
        names = [f"{number}. {name}" for number, name in expected.select("cluster", "name").rows()]
        expect(app.page.locator(".cluster-name")).to_have_text(names)

        slider.press("Home")
        expect(app.page.get_by_role("heading", name="1 sense")).to_be_visible()
        slider.press("ArrowRight")
        expect(app.page.get_by_role("heading", name="2 senses")).to_be_visible()
        app.settle()
        assert [study["options"] for study in past_studies(own_banks)] == [
            {"words": ["bank"], "tokens": 60}
        ]

        app.page.get_by_role("combobox").first.fill("otter")
        app.page.keyboard.press("Enter")
        expect(app.page.get_by_role("heading", name="1 sense")).to_be_visible()
        app.settle()
