"""One model's cloud, with the cluster dashboard merged in."""

import re

import numpy as np
import polars as pl
import pytest
from browsing import NARROW, running
from made_up import bank_documents
from playwright.sync_api import expect

import firth

WEIGHTED = "bound5-5lex.PPMIweight.LENGTHFOC.SOCPOSall"


def having(cloud, word):
    return cloud.weights.to_frame().filter(pl.col("column") == word)["row"].to_list()


def test_clicking_tokens_clusters_and_names(app, study):
    cloud, plot = study.cloud(), app.open().plot()
    places = plot.places(cloud.tokens["x"], cloud.tokens["y"])
    plot.click(places[-1])
    app.expect_selected(9)  # the repeated sentence is one mark
    plot.click((3, 3))
    app.expect_selected(0)
    x, y = next(place for text, place in plot.texts().items() if text.startswith("1. "))
    plot.click((x + 10, y))
    app.expect_selected(cloud.clusters["size"][0])
    app.page.locator(".cluster-name").nth(1).click()
    assert {row["cluster"] for row in app.table()} == {"2"}


def test_denser_tokens_are_more_solid_and_the_tooltip_bolds_relevant_words(app, study):
    cloud, plot = study.cloud(), app.open().plot()
    places = plot.places(cloud.tokens["x"], cloud.tokens["y"])
    dots = np.array([[float(dot[name]) for name in ("cx", "cy", "opacity")] for dot in plot.dots()])
    opacity = dots[np.linalg.norm(places[:, None] - dots[:, :2], axis=2).argmin(axis=1), 2]
    assert np.corrcoef(opacity, cloud.tokens["eps"])[0, 1] < -0.9
    plot.move(places[0])
    own = set(cloud.weights.to_frame().filter(pl.col("row") == cloud.tokens["id"][0])["column"])
    expect(app.tooltip.locator(".context-words b").first).to_be_visible()
    assert set(app.tooltip.locator(".context-words bdi").all_inner_texts()) == own
    bold = set(app.tooltip.locator(".context-words b").all_inner_texts())
    assert bold == own & set(cloud.relevant_words()["word"])


def test_lines_are_raw_or_tailored_to_the_model(app, study):
    line, cloud = app.open(model=WEIGHTED).lines.first, study.cloud(WEIGHTED)
    weights = cloud.weights.to_frame().filter(pl.col("row") == study.tokens["id"][0])
    marked = zip(
        line.locator("b").all_inner_texts(), line.locator("sup").all_inner_texts(), strict=True
    )
    assert {word.lower(): float(score) for word, score in marked} == pytest.approx(
        dict(weights.select("column", "value").rows()), abs=0.006
    )
    app.field("mark context words").uncheck()
    expect(line.locator("b")).to_have_count(0)
    expect(line).to_contain_text(" ".join(study.tokens.select("left", "target", "right").row(0)))


def test_size_by_number_of_context_words(app, study):
    dots = app.open(model=WEIGHTED, size="context words").plot().dots()
    assert (
        len({dot["r"] for dot in dots}) >= study.cloud(WEIGHTED).tokens["context_words"].n_unique()
    )


def test_the_concordance_pages_filters_sorts_and_searches(app, study):
    cloud = study.cloud(NARROW)
    app.open(model=NARROW).tab("Lines")
    expect(app.lines).to_have_count(50)
    app.button("Next page").click()
    expect(app.page.get_by_text("51–100 of 251")).to_be_visible()
    app.field("Search the context words").fill("^ott.r$")
    expect(app.lines).to_have_count(len(having(cloud, "otter")))
    app.button("Select these").click()
    assert [row["id"] for row in app.table()] == having(cloud, "otter")
    app.field("Search the context words").fill("")
    app.button("Clear").click()
    app.field("Search the text").fill(r"OUR \w+ online")
    expect(app.lines).to_have_count(9)
    app.field("Search the text").fill("")
    app.field("Column").select_option("topic")
    app.field("Filter by the column").fill("riv")
    app.field("Order").select_option("right context")
    expect(app.page.get_by_text("80 lines")).to_be_visible()
    rights = [row["right"].split()[0].strip(".") for row in app.table()]
    assert rights == sorted(rights)
    app.field("Filter by the column").fill("")
    app.field("Filter by cluster").select_option("lost")
    expect(app.lines).to_have_count(2)


def test_a_runaway_pattern_is_stopped(app):
    search = app.open().tab("Lines").field("Search the text")
    search.fill(r"^(\w+\s?)+(\w*)*(.*)*!$")
    expect(app.page.get_by_role("alert")).to_contain_text("takes too long")
    search.fill("(")
    expect(app.page.get_by_role("alert")).to_contain_text("not yet a whole")
    search.fill("online")
    expect(app.lines).to_have_count(9)


def test_a_line_opens_its_place_in_the_document(app, corpus):
    app.open().lines.nth(7).get_by_role("button").click()
    document = app.page.get_by_role("dialog").locator(".document")
    expect(document).to_have_text(corpus.text("d1"))
    start = corpus.tokens("d1").filter(pl.col("lemma") == "bank")["start"][3]
    assert document.evaluate("text => text.firstChild.length") == start
    expect(document.locator("mark")).to_be_in_viewport()
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def test_tokens_by_id_and_their_explanation(app, study):
    ids, cloud = study.tokens["id"], study.cloud(NARROW)
    box = app.open(model=NARROW).tab("Explain").field("Add a token by its id")
    box.fill("d17#")
    expect(app.page.locator("datalist option")).to_have_count(4)
    for token, other in ((ids[3], None), (ids[12], ids[3])):
        box.fill(token)
        box.press("Enter")
        expected = cloud.explain(token) if other is None else cloud.explain(other, token)
        expect(app.page.get_by_role("heading", name="Similarity")).to_contain_text(
            f"{expected['contribution'].sum():.2f}"
        )
        assert [row["word"] for row in app.table()] == expected["word"].to_list()
    for token in (ids[3], ids[12]):
        app.button(f"Remove {token}").click()
    box.fill(cloud.lost["id"][0])
    expect(app.page.get_by_role("tabpanel")).to_contain_text(cloud.lost["reason"][0])


def test_the_words_of_a_selection_come_with_their_pmi(app, corpus):
    app.open(model=NARROW, colour="topic").button("river").click()
    rows = {row["word"]: row for row in app.tab("Words").table()}
    assert "loan" not in rows
    assert int(rows["otter"]["tokens"]) == len(
        having(firth.study(corpus, "bank").cloud(NARROW), "otter")
    )
    for window in (4, 10):
        counts = firth.cooccurrences(corpus, window=window)
        assert int(rows["otter"][f"count_{window}"]) == counts["bank", "otter"]
        pmi = firth.associations(counts, "pmi")["bank", "otter"]
        assert float(rows["otter"][f"pmi_{window}"]) == pytest.approx(pmi, abs=1e-3)


def test_the_word_map_is_linked_both_ways(app, study):
    cloud = study.cloud()
    plot = app.open().tab("Word map").plot("context words")
    relevant, texts = set(cloud.relevant_words()["word"]), plot.texts()
    word = next(word for word in texts if word in relevant and len(word) > 4)
    place = (texts[word][0] + 8, texts[word][1])
    plot.move(place)
    expect(app.tooltip).to_contain_text(
        re.compile(rf"{word}: {len(having(cloud, word))} tokens.*recall.*precision")
    )
    assert app.tooltip.inner_text().partition("Nearest")[2].count("(") == 5
    colours = {text["text"]: text["fill"] for text in plot.drawn("text")}
    assert (
        colours[word]
        == {1: "#0072B2", 2: "#E69F00", 3: "#009E73", 4: "#CC79A7"}[
            cloud.relevant_words().filter(pl.col("word") == word)["cluster"].item()
        ]
    )
    plot.click(place)
    app.expect_selected(len(having(cloud, word)))
    app.tab("Clusters").page.locator(".patterns button", has_text="boilerplate").click()
    lit = {
        t["text"]
        for t in app.tab("Word map").plot("context words").drawn("text")
        if t["opacity"] == "1"
    }
    assert set() < lit <= {"visit", "our", "online", "today"}


def test_lost_words_lie_aside_and_too_few_words_are_said(app):
    app.open(grid='{"lengths": 1}', model="bound5-5all.PPMIno.LENGTH1.SOCPOSall").tab("Word map")
    assert any(text.endswith(" lost") for text in app.plot("context words").texts())
    app.open("online", model=NARROW, panel="Word map")
    expect(app.page.get_by_text("too few for a map")).to_be_visible()


def test_relevance_controls(app, study):
    cloud = study.cloud()

    def shown():
        return [(row["word"], int(row["cluster"])) for row in app.settle().table()]

    app.open().tab("Relevance").button("Table").click()
    expect(app.field("ignore noise")).to_be_checked()
    assert shown() == cloud.relevant_words().select("word", "cluster").rows()
    contested = cloud.relevant_words().filter(pl.col("also").list.len() > 0)
    app.button(f"Messages ({len(contested)})").click()
    expect(app.page.locator(".messages b")).to_have_text(contested["word"].to_list())
    app.button("Table").click()
    app.field("Or, or and").select_option("and")
    for label, value in (("Tokens", "9"), ("Recall", "0.8"), ("Precision", "0.6")):
        app.field(label).fill(value)
    strict = cloud.relevant_words(more_tokens_than=9, recall=0.8, precision=0.6, both=True)
    assert shown() == strict.select("word", "cluster").rows() != []
    app.button("Distances").click()
    heatmap = app.plot("Distances between relevant words")
    expect(heatmap.surface).to_have_attribute("data-regions", str(len(strict) ** 2))
    assert list(heatmap.texts())[-len(strict) :] == strict["word"].to_list()


def test_all_noise_prompts(app):
    app.open(min_points=130)
    expect(app.page.get_by_text("no group stands apart")).to_be_visible()
    assert {dot["fill"] for dot in app.plot().dots()} == {"#a9afb7"}
    app.tab("Relevance").button("Show the words of the noise").click()
    expect(app.field("ignore noise")).not_to_be_checked()
    assert app.settle().plot("recall and precision").dots()


def test_recall_by_precision(app, study):
    cloud, plot = study.cloud(), app.open().tab("Relevance").plot("recall and precision")
    assert sum(line["stroke-dasharray"] != "none" for line in plot.drawn("polyline")) == 2
    assert len({dot["r"] for dot in plot.dots()}) > 5
    word, (x, y) = next(
        item for item in plot.texts().items() if item[0] in cloud.relevant_words()["word"]
    )
    plot.click((x + 4, y))
    app.expect_selected(len(having(cloud, word)))
    assert [row["id"] for row in app.table()] == having(cloud, word)
    plot.click((60, 5), click_count=2)
    app.expect_selected(0)


def test_density(app, study):
    cloud = study.cloud(NARROW)
    noise, words = (cloud.tokens["cluster"] == 0).sum(), len(cloud.weights.columns)
    app.open(model=NARROW).tab("Density")
    expect(
        app.page.get_by_text(f"249 modelled tokens, {noise} of them noise, and {words} context")
    ).to_be_visible()
    expect(app.plot("eps by cluster").surface).to_have_attribute(
        "data-regions", str(len(cloud.clusters))
    )
    app.field("Eps by").select_option("topic")
    assert {"river", "money", "flight"} < set(app.plot("eps by topic").texts())
    shares = {f"{(other.tokens['cluster'] == 0).mean():.0%}" for other in study.clouds()}
    assert shares < set(app.plot("Noise in each medoid").texts())


def test_metadata_charts_filter_the_plot(app):
    app.open().tab("Metadata")
    topics, years = app.plot("Tokens by topic"), app.plot("Tokens by year")
    for chart, label, count in (
        (topics, "river", 80),
        (topics, "money", 160),
        (years, "1900–1909", 28),
    ):
        chart.click(chart.texts()[label])
        app.expect_selected(count)
    assert "28 of 40" in years.texts()


def test_next_goes_through_the_medoids_into_the_next_study(visit, corpus_of):
    corpus = corpus_of("\n".join(d["text"] for d in bank_documents(12)), split="lines")
    studies = [firth.study(corpus, word, medoids=2) for word in ("bank", "cash")]
    with running("explore", corpus.path) as (_, url):
        app = visit(url).open(medoids=2)
        expect(app.button("Previous model")).to_be_disabled()
        for name in studies[0].medoids["name"]:
            app.button("Next model").click()
            expect(app.field("Model")).to_have_value(name.removeprefix("bank."))
        app.button("Next model").click()
        expect(app.page.get_by_role("heading", level=1)).to_have_text("cash")
        app.settle()
