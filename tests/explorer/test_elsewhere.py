"""The saved page, the notebook, building in the browser, and other scripts."""

import json
import re

import polars as pl
import pytest
from browsing import NARROW, running
from made_up import bank_documents
from playwright.sync_api import expect

import firth


def test_a_saved_page_works_offline_and_says_what_it_lacks(app, visit, study, tmp_path):
    saved = tmp_path / "bank.html"
    saved.write_bytes(app.open(model=NARROW).download(app.button("Save as web page")).read_bytes())
    page = visit(saved.as_uri(), offline=True).open(None)
    tokens = study.cloud().tokens
    page.plot().lasso(page.plot().places(tokens["x"], tokens["y"])[:8])
    assert set(tokens["id"][:8]) <= {row["id"] for row in page.table()} < set(tokens["id"])
    for tab in ("Words", "Word map", "Relevance", "Density", "Metadata", "Lines"):
        expect(page.tab(tab).page.locator(".notice")).to_have_count(0)
    page.button("Clear").click()
    page.field("Search the text").fill("onl.ne")
    expect(page.lines).to_have_count(9)
    page.lines.first.get_by_role("button").click()
    expect(page.page.get_by_role("dialog")).to_contain_text("This saved page does not hold that")
    page.page.keyboard.press("Escape")
    page.field("Model").select_option(NARROW)
    assert "2 lost" in page.settle().plot().texts()
    page.button("Compare models").click()
    assert len(page.settle().plots()) == 9
    x, y = next(place for text, place in page.plots()[0].texts().items() if text.startswith("1"))
    page.plots()[0].click((x + 3, y))
    assert page.settle().table()[0]["total"] != "0"
    page.button("Map of models").click()
    assert len(page.settle().plot().dots()) == 146


def test_a_saved_page_holds_the_sampled_lines_only(corpus_of, tmp_path):
    secret = " and" * 21 + " zebra quagga" * 5
    documents = [{"text": d["text"] + secret, "owner": "ann"} for d in bank_documents(6)]
    documents.append({"text": "okapi " * 9, "owner": "bob-only"})
    corpus = corpus_of({"a.jsonl": "\n".join(map(json.dumps, documents))})
    firth.study(corpus, "okapi")
    firth.study(corpus, "bank").save_html(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert '"ann"' in page
    assert not [
        word
        for word in ("zebra", "quagga", "okapi", "bob-only", corpus.path.parent.name)
        if word in page
    ]


# Stands in for Jupyter's front end: it loads the widget's script and carries its messages.
HOST = """async ([code, start]) => {
  const module = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  const [state, listeners] = [{ start, selection: [] }, {}];
  window.emit = (event, message) => [...(listeners[event] ?? [])].forEach((f) => f(message));
  window.setSelection = (ids) => ((state.selection = ids), emit("change:selection"));
  const model = {
    get: (name) => state[name],
    set: (name, value) => (state[name] = value),
    save_changes: () => saveState({ selection: state.selection, shown: state.shown ?? {} }),
    on: (event, f) => (listeners[event] ??= new Set()).add(f),
    off: (event, f) => listeners[event].delete(f),
    send: async (sent) => (await toKernel(sent)).forEach((reply) => emit("msg:custom", reply)),
  };
  module.default.render({ model, el: document.body });
}"""


def test_a_cloud_shows_in_a_notebook_and_shares_its_selection(visit, study, tmp_path, monkeypatch):
    cloud = study.cloud(NARROW)
    assert "application/vnd.jupyter.widget-view+json" in cloud._repr_mimebundle_()[0]
    assert "application/vnd.jupyter.widget-view+json" in study._repr_mimebundle_()[0]
    widget, replies = cloud.widget, []
    monkeypatch.setattr(widget, "send", replies.append)

    def to_kernel(message):
        replies.clear()
        widget._handle_custom_msg(message, [])
        return replies

    (tmp_path / "notebook.html").write_text("<!doctype html><body>", encoding="utf-8")
    app = visit((tmp_path / "notebook.html").as_uri())
    app.page.goto(app.url)
    app.page.expose_function("toKernel", to_kernel)
    app.page.expose_function("saveState", widget.set_state)
    app.page.evaluate(HOST, [widget._esm, widget.start])
    expect(app.settle().field("Model")).to_have_value(NARROW)
    app.page.locator(".cluster-name").first.click()
    app.settle().expect_selected(cloud.clusters["size"][0])
    assert cloud.selection.equals(cloud.tokens.filter(pl.col("cluster") == 1))
    app.page.evaluate("ids => setSelection(ids)", study.tokens["id"][:2].to_list())
    app.expect_selected(2)
    expect(app.tab("Explain").page.get_by_role("heading", name="Similarity")).to_be_visible()
    app.field("Model").select_option("recommended")
    app.settle().tab("Clusters").page.locator(".cluster-name").nth(1).click()
    app.settle()
    assert cloud.selection.equals(study.cloud().tokens.filter(pl.col("cluster") == 2))


def text_files():
    return {f"{d['id']}.txt": d["text"] for d in bank_documents(9)}


def test_with_no_corpus_files_are_chosen_and_built(visit, tmp_path):
    def choose(files):
        chosen = [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in files.items()
        ]
        app.field("Choose files").set_input_files(chosen)
        app.field("Name").fill("my texts")
        app.button("Build the corpus").click()

    with running("explore", cwd=tmp_path) as (_, url):
        app = visit(url).open(None)
        choose({"bad.jsonl": "{"})
        expect(app.page.get_by_role("alert")).to_have_text(
            re.compile(r"^bad\.jsonl, line 1: not valid")
        )
        choose(text_files())
        expect(app.page.get_by_text("9 documents")).to_be_visible()
        expect(app.open().lines).to_have_count(36)
    assert firth.load(tmp_path / "my texts.firth").documents["id"][0] == "d0.txt"
    with running("explore", cwd=tmp_path) as (_, url):
        app = visit(url).open(None)
        app.button("my texts.firth").click()
        expect(app.button("bank").last).to_be_visible()


def test_files_can_be_dropped(visit, tmp_path):
    with running("explore", cwd=tmp_path) as (_, url):
        app = visit(url).open(None)
        dropped = app.page.evaluate_handle(
            """(files) => {
              const transfer = new DataTransfer();
              for (const [name, text] of Object.entries(files))
                transfer.items.add(new File([text], name));
              return transfer;
            }""",
            text_files(),
        )
        app.page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
        app.button("Build the corpus").click()
        expect(app.page.get_by_text("9 documents")).to_be_visible()


@pytest.mark.parametrize(
    ("lang", "line", "word", "mirrored"),
    [
        ("he", "הילד קרא ספר טוב בבית", "ספר", True),
        ("ar", "قرأ الولد كتاب جميل في البيت", "كتاب", True),
        ("zh", "我們 在 臺灣 學習 語言學", "臺灣", False),
        ("ko", "나는 어제 학교 앞에서 놀았다", "학교", False),
    ],
)
def test_other_scripts_run_in_their_own_direction(visit, tmp_path, lang, line, word, mirrored):
    (tmp_path / "a.txt").write_text(
        "\n".join(f"{line} {n % 3}" for n in range(12)), encoding="utf-8"
    )
    with running("explore", "a.txt", "--lang", lang, "--split", "lines", cwd=tmp_path) as (_, url):
        shown = visit(url).open(word).lines.first.locator(".line")
        expect(shown).to_have_text(f"{line} 0")
        expect(shown).to_have_attribute("lang", lang)
        before, after = (shown.locator(side).bounding_box()["x"] for side in (".before", ".after"))
        assert (before > after) == mirrored
