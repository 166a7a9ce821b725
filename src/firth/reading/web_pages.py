"""HTML: the text that a browser would show."""

from collections.abc import Iterator

from firth.errors import InputError
from firth.reading.markup import DEEPEST, TextCollector
from firth.reading.passages import BLOCK_CHARACTERS, Passage, Reading
from firth.reading.plain import read_extracted

_UNSEEN = {"script", "style", "template", "noscript", "svg", "select", "iframe", "rt", "rp"}
_BLOCKS = {
    "p", "div", "section", "article", "main", "header", "footer", "nav", "aside", "blockquote",
    "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "figure",
    "figcaption", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "form", "address", "details", "summary",
    "center", "button",
}  # fmt: skip


def read_html(reading: Reading) -> Iterator[Passage]:
    from lxml import etree

    page = _Page(reading)
    parser = etree.HTMLParser(target=page, huge_tree=True, no_network=True, encoding="utf-8")
    with reading.text() as file:
        parser.feed(b" ")
        while block := file.read(BLOCK_CHARACTERS):
            parser.feed(block.encode())
    parser.close()
    title = page.title.text()
    return read_extracted(
        page.body.text(), reading, {**({"title": title} if title else {}), **page.metadata}
    )


class _Page:
    def __init__(self, reading: Reading) -> None:
        self.body, self.title = TextCollector(), TextCollector()
        self.metadata: dict[str, object] = {}
        self._reading, self._path = reading, list[str]()
        self._unseen = self._preformatted = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag)
        if len(self._path) > DEEPEST:
            raise InputError(
                f"{self._reading.source}: elements are nested over {DEEPEST:,} deep, which real "
                "texts are not."
            )
        self._unseen += tag in _UNSEEN
        self._preformatted += tag == "pre"
        if tag in _BLOCKS:
            self.body.paragraph()
        elif tag == "br":
            self.body.line()
        elif tag == "meta" and (name := attributes.get("name", "").lower()) in ("author", "date"):
            self.metadata[name] = attributes.get("content")

    def end(self, tag: str) -> None:
        self._path.pop()
        self._unseen -= tag in _UNSEEN
        self._preformatted -= tag == "pre"
        if tag in _BLOCKS:
            self.body.paragraph()

    def data(self, text: str) -> None:
        if self._unseen:
            return
        if self._path[-1:] == ["title"]:
            self.title.add(text)
            return
        for number, line in enumerate(text.split("\n") if self._preformatted else [text]):
            if number:
                self.body.line()
            self.body.add(line)

    def close(self) -> None:
        pass
