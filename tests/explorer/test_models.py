"""The map of models, and several clouds side by side."""

import numpy as np
import polars as pl
import pytest
from browsing import NARROW
from playwright.sync_api import expect


def lonely(places):
    """Return the point that is furthest from any other."""
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    return int(np.sort(gaps, axis=1)[:, 1].argmax())


def test_hovering_names_a_model_and_clicking_toggles_it(app, study):
    models, stress = study.model_map
    plot = app.open(page="models").plot("map of models")
    places = plot.places(models["x"], models["y"])
    place, model = places[lonely(places)], models.row(lonely(places), named=True)
    expect(app.page.get_by_text(f"Stress {stress:.2f}")).to_be_visible()
    plot.move(place)
    expect(app.tooltip).to_contain_text(study.model_set[model["name"]].description)
    for count in (1, 0):
        plot.click(place)
        app.expect_selected(count, "model")


def test_an_address_may_name_a_model_as_python_does(app, study):
    app.open(model=study.cloud(NARROW).name)
    expect(app.field("Model")).to_have_value(NARROW)


def test_parameter_buttons_are_or_within_and_and_between(app):
    app.open(page="models")
    for parameter, value, count in [
        ("window", "3-3", 48),
        ("window", "5-5", 96),
        ("ppmi", "weight", 32),
        ("window", "3-3", 16),
    ]:
        app.page.get_by_role("group", name=parameter, exact=True).get_by_role(
            "button", name=value
        ).click()
        app.expect_selected(count, "model")
    app.button("Compare the first 9").click()
    expect(app.page.locator(".tile-title", has_text="5-5")).to_have_count(9)


def test_medoids_open_side_by_side_and_back(app, study):
    app.open(page="models").tab("Groups")
    assert [f"bank.{row['medoid']}" for row in app.table()] == study.medoids["name"].to_list()
    assert len(app.tab("All models").table()) == 146
    app.button("Select medoids").click()
    app.button("Compare 8 models").click()
    expect(app.page.locator(".badge")).to_have_text([str(n + 1) for n in range(8)])
    app.button("Choose others").click()
    app.expect_selected(8, "model")


def test_the_share_of_each_parameter(app, study):
    chart = app.open(page="models").plot("Variation by parameter")
    texts, (parameter, share) = chart.texts(), study.parameter_effects.row(0)
    assert texts[parameter.replace("_", " ")][1] == texts[f"{share:.0%}"][1]
    chart.click((200, 12))
    expect(app.page.get_by_role("group", name="Legend")).to_contain_text(
        parameter.replace("_", " ")
    )


def test_nine_plots_in_three_columns_with_badges(app):
    boxes = [plot.surface.bounding_box() for plot in app.open(page="compare", badge="ppmi").plots()]
    assert (len(boxes), len({box["x"] for box in boxes})) == (9, 3)
    colours = app.page.locator(".badge").evaluate_all(
        "all => all.map(badge => badge.style.borderColor)"
    )
    titles = app.page.locator(".tile-title").all_inner_texts()
    pairs = {
        (colour, title.split("PPMI ")[1].split()[0])
        for colour, title in zip(colours[1:], titles[1:], strict=True)
    }
    assert len(pairs) == len(dict(pairs)) == len({value for _, value in pairs}) > 1


@pytest.mark.parametrize("tool", ["Lasso", "Box"])
def test_hover_and_selection_reach_every_plot(app, study, tool):
    tokens, plots = study.cloud().tokens, app.open(page="compare").plots()
    places = plots[0].places(tokens["x"], tokens["y"])
    row = lonely(places)
    plots[0].move(places[row])
    expect(app.tooltip).to_contain_text(tokens["id"][row])
    expect(app.tooltip).to_contain_text(tokens["right"][row])
    expect(app.page.locator(f'[data-hovered="{row}"]')).to_have_count(9)
    river = places[(tokens["topic"] == "river").fill_null(False)]
    app.button(tool).click()
    if tool == "Box":
        plots[0].drag(river.min(axis=0) - 2, river.max(axis=0) + 2)
    else:
        plots[0].lasso(river)
    inside = ((places > river.min(axis=0) - 2) & (places < river.max(axis=0) + 2)).all(axis=1)
    expect(app.page.locator(f'[data-selected="{inside.sum()}"]')).to_have_count(9)
    assert [row["id"] for row in app.tab("Lines").table()] == tokens["id"].filter(inside).to_list()


def test_lost_tokens_lie_in_a_margin_and_can_be_selected(app, study):
    plot = app.open(page="compare", models=f'["{NARROW}"]').plots()[0]
    lost = study.cloud(NARROW).lost
    level = plot.texts()[f"{len(lost)} lost"][1]
    margin = [dot for dot in plot.dots() if abs(float(dot["cy"]) - level) < 4]
    assert len(margin) == len(lost) == 2
    plot.click((float(margin[0]["cx"]), float(margin[0]["cy"])))
    assert [row["id"] for row in app.tab("Lines").table()] == [lost["id"][0]]


def test_another_solution_is_reached_gradually(app):
    before = app.open(page="compare", models=f'["{NARROW}"]').plots()[0].dots()
    app.field("Projection").select_option("NMDS")
    app.page.wait_for_function("() => document.querySelector('[data-moving=true]')")
    assert app.settle().plots()[0].dots() != before


def test_heatmap_of_the_chosen_models(app, study):
    chart = app.open(page="compare").tab("Model distances").plot("Distances between models")
    first, second = (study.models["name"].index_of(name) for name in study.medoids["name"][:2])
    expect(chart.surface).to_have_attribute("data-regions", "64")
    assert f"{study.model_distances[first, second]:.2f}" in chart.texts()


def test_distinctive_words_in_every_view(app, study):
    app.open(page="compare", colour="topic").button("money").click()
    ids = study.tokens.filter(pl.col("topic") == "money")["id"]
    names = ["recommended", *(name.removeprefix("bank.") for name in study.medoids["name"])]
    for measure in ("selected", "cue_validity", "delta_p", "odds_ratio", "fisher", "counts"):
        app.field("Measure").select_option(measure)
        row = app.table()[0]
        for column, models in (("total", names), (names[3], names[3])):
            expected = study.distinctive_words(ids, models).row(
                by_predicate=pl.col("word") == row["word"], named=True
            )
            assert float(row[column]) == pytest.approx(
                expected.get(measure, expected["selected"]), abs=1e-3
            )
    assert row["total (others)"] == "0"
    app.page.get_by_label("Search bank distinctive words").fill("c")
    app.button("word").click()
    assert [row["word"] for row in app.table()] == ["cash", "cheque", "coin", "credit"]


def test_a_title_opens_its_model(app, study):
    app.open(page="compare").page.locator(".tile-title").nth(2).click()
    expect(app.field("Model")).to_have_value(study.medoids["name"][1].removeprefix("bank."))
    app.button("Compare models").click()
    expect(app.page.locator(".tile")).to_have_count(9)
