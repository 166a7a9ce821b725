"""The explorer in Chromium: from Enter to a drawn cloud, and from a gesture to its picture."""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import build_demo, build_large, heading, row, seconds, whole_study
from playwright.sync_api import sync_playwright

import firth

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import Explorer, chromium, running_unchecked

WORDS = ("power", "right", "union", "capital", "party", "free", "order")

# Times run from the event's own time stamp to the task after the next frame is painted.
CLOCK = """() => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.times = { pointermove: [], pointerup: [] };
  for (const kind in times) {
    addEventListener(kind, async (event) => {
      await painted();
      times[kind].push(performance.now() - event.timeStamp);
    });
  }
  addEventListener("keydown", (event) => (window.entered = event.timeStamp));
  window.sinceEnter = async (selector, count) => {
    do await painted();
    while (document.querySelectorAll(selector).length < count);
    return (performance.now() - entered) / 1000;
  };
}"""


def new_word(app: Explorer, word: str) -> tuple[float, float]:
    app.field("Word").fill(word)
    app.field("Word").press("Enter")
    cloud = app.page.evaluate(f"() => sinceEnter('[aria-label^=\"{word}:\"][data-points]', 1)")
    app.button("Compare models").click()
    return cloud, app.page.evaluate("() => sinceEnter('.tile [data-points]', 9)")


def gestures(app: Explorer, label: str) -> None:
    app.page.evaluate(CLOCK)
    plot, random = app.plot(), np.random.default_rng(0)
    box = plot.surface.bounding_box()
    size = np.array([box["width"], box["height"]])
    for place in random.uniform(0.25, 0.75, (40, 2)):
        plot.move(place * size)
        app.page.wait_for_timeout(60)
    hover = app.page.evaluate("() => times.pointermove.slice()")
    circle = np.column_stack([f(np.linspace(0, 6.2, 24)) for f in (np.cos, np.sin)])
    for centre in random.uniform(0.35, 0.65, (12, 2)):
        plot.drag(*((centre + 0.2 * circle) * size))
        app.settle()
    for name, times in (("hover", hover), ("lasso", app.page.evaluate("() => times.pointerup"))):
        row(
            f"{name}, {label}",
            f"{statistics.median(times):.0f} ms",
            f"slowest {max(times):.0f} ms; required 50 ms",
        )


def statistics_pages(app: Explorer) -> None:
    def timed(label: str, field: str, text: str) -> None:
        app.field(field).fill(text)
        taken = seconds(lambda: (app.field(field).press("Enter"), app.settle()))
        assert app.page.locator("tbody tr").count()
        row(f"{label}, large corpus", f"{taken:.2f} s", "required 1 s")

    app.open(None).page.wait_for_timeout(2000)  # the time to read the start page
    taken = seconds(lambda: (app.page.goto(f"{app.url}#page=words"), app.settle()))
    assert app.page.locator("tbody tr").count()
    row("frequencies, large corpus", f"{taken:.2f} s", "required 1 s")
    app.tab("Collocates")
    for word in ("bank", "time"):
        timed(f"collocates of {word}", "Word or phrase", word)
    app.open(None, page="contrast").field("Groups").select_option("(conditions)")
    timed("keywords", "Conditions", "tokens > 100")


def main(folder: Path) -> None:
    demo, large = build_demo(folder), build_large(folder)
    whole_study(demo, "time")
    firth.study(large, "state", tokens=20_000, transformer=None).cloud()
    heading("The explorer at 1280 x 720, medians")
    with sync_playwright() as playwright:
        page = chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        with running_unchecked("explore", demo.path) as (_, url):
            app = Explorer(page, url).open(None)
            page.evaluate(CLOCK)
            page.wait_for_timeout(2000)  # the time to read the start page and type
            first, *rest = (new_word(app, word) for word in WORDS)
            cloud, models = np.median(rest, axis=0)
            row(
                "Enter to the drawn cloud",
                f"{cloud:.2f} s",
                f"first word {first[0]:.2f} s; required 1 s",
            )
            row(
                "Enter to nine drawn clouds",
                f"{models:.2f} s",
                f"first word {first[1]:.2f} s; required 3 s",
            )
            gestures(app.open("power", page="compare"), "nine plots of 300 tokens")
        with running_unchecked("explore", large.path) as (_, url):
            gestures(
                Explorer(page, url).open("state", tokens=20_000, transformer="none"),
                "one plot of 20,000 tokens",
            )
            statistics_pages(Explorer(page, url))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
