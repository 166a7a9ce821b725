import json
import math
import re

import pytest
from made_up import TOPICS
from playwright.sync_api import expect

from firth.words.training import stored_vectors


@pytest.fixture
def page(app):
    return app.open(None, page="word", form=json.dumps({"word": "loan"}))


def enter(app, label, text):
    app.field(label).fill(text)
    app.field(label).press("Enter")
    return app.settle()


def test_the_list_the_map_and_the_links(page, corpus):
    assert [row["word"] for row in page.table()] == stored_vectors(corpus).similar("loan", 0)[
        "word"
    ].to_list()
    plot = page.plot("map of")
    word, (x, y) = next(item for item in plot.texts().items() if item[0] != "loan")
    plot.click((x + 5, y))
    expect(page.field("Like the word")).to_have_value(word)
    enter(page, "Like the word", "morgage").button("mortgage").first.click()
    page.settle().button("Its lines").click()
    expect(page.lines.first.locator("mark")).to_have_text(re.compile("[Mm]ortgage"))
    page.page.go_back()
    page.settle().button("Its clouds").click()
    expect(page.page.get_by_role("heading", name="mortgage")).to_be_visible()


def test_errors_name_the_pages_controls(page, corpus):
    enter(page, "Least frequency", "100000")
    expect(page.page.get_by_role("alert").first).to_contain_text("Lower “Least frequency”, or add")
    enter(page, "Least frequency", "many")
    expect(page.page.get_by_role("alert").first).to_contain_text("“Least frequency” must be")
    enter(page, "Least frequency", "40")
    assert len(page.table()) == len(stored_vectors(corpus, min_count=40)) - 1
    page.open(None, page="word", form=json.dumps({"word": "loan", "method": "glove"}))
    expect(page.page.get_by_role("alert").first).to_contain_text("“Vectors” cannot be")


def test_the_network_grows_on_click(page):
    plot = page.tab("Network").plot("network")
    assert len(plot.drawn("polyline")) == 8
    x, y = next(place for text, place in plot.texts().items() if text != "loan")
    plot.click((x + 5, y))
    assert len(page.settle().plot("network").drawn("polyline")) == 16


def test_analogy_and_heat_map(page):
    page.tab("Analogy")
    for label, word in (("As", "loan"), ("is to", "otter"), ("so", "cash")):
        enter(page, label, word)
    assert page.table()[0]["word"] in TOPICS["river"]
    enter(page.tab("Heat map"), "Words", "loan, cash, otter")
    expect(page.page.get_by_text("The odd one out is “otter”")).to_be_visible()
    expect(page.plot("Distances").surface).to_have_attribute("data-regions", "9")


def test_every_pmi_shows_its_formula(page):
    def numbers():
        page.page.locator("td .term").first.hover()
        text = page.tooltip.inner_text().replace(",", "")
        return [float(number) for number in re.findall(r"-?\d+\.?\d*", text.removeprefix("max(0"))]

    page.tab("Shared contexts")
    a, n, r, k, power, value = numbers()
    assert math.log(a * n / (r * k**power)) == pytest.approx(value, abs=0.01)
    page.open().tab("Words")
    a, n, r, k, value = numbers()
    assert math.log(a * n / (r * k)) == pytest.approx(value, abs=0.01)
