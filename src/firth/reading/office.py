"""Word documents and PDF."""

import io
import re
from collections import deque
from collections.abc import Iterator
from functools import partial

from firth.errors import InputError
from firth.reading.archives import DAMAGE, open_zip
from firth.reading.decoding import NoTextError
from firth.reading.markup import TextCollector, parse_xml
from firth.reading.passages import BLOCK_CHARACTERS, Passage, Reading
from firth.reading.plain import read_extracted

_WORD_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_WORD_CHARACTERS = {"tab": " ", "nobreakhyphen": "-"}
# A text box is written twice, and a tracked move leaves a copy where the text was.
_WORD_COPIES = ("fallback", "movefrom")


def read_word(reading: Reading) -> Iterator[Passage]:
    """Read the body, then the notes, with tracked changes accepted."""
    with reading.binary() as data:
        archive = open_zip(io.BytesIO(data.read()), str(reading.source))
    if _WORD_PARTS[0] not in archive.namelist():
        raise InputError(f"{reading.source} is not a Word document. Open it, and save it as .docx.")
    body = _WordBody()
    try:
        for part in (part for part in _WORD_PARTS if part in archive.namelist()):
            blocks = iter(partial(archive.open(part).read, BLOCK_CHARACTERS), b"")
            deque(parse_xml(blocks, body, f"{reading.source}/{part}"), 0)
    except DAMAGE as error:
        raise InputError(f"{reading.source} is damaged ({error}).") from error
    return read_extracted(body.collector.text(), reading, {})


class _WordBody:
    def __init__(self) -> None:
        self.collector = TextCollector()
        self._in_text, self._in_copy = False, 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._in_text = tag == "t"
        self._in_copy += tag in _WORD_COPIES
        if tag in _WORD_CHARACTERS and not self._in_copy:
            self.collector.add(_WORD_CHARACTERS[tag])
        elif tag in ("br", "cr"):
            self.collector.line()

    def end(self, tag: str) -> None:
        self._in_text = False
        self._in_copy -= tag in _WORD_COPIES
        if tag == "p" and not self._in_copy:
            self.collector.paragraph()

    def data(self, text: str) -> None:
        if self._in_text and not self._in_copy:
            self.collector.add(text)


def read_pdf(reading: Reading) -> Iterator[Passage]:
    import pypdfium2

    with reading.binary() as stream:
        data = stream.read()
    try:
        with pypdfium2.PdfDocument(data) as document:
            pages = [page.get_textpage().get_text_range().strip() for page in document]
    except pypdfium2.PdfiumError as error:
        problem = "has a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise InputError(f"{reading.source} {problem}.") from error
    if not any(pages):
        remedy = "It is probably scanned: run text recognition (OCR) on it first."
        raise NoTextError(reading.source, "a PDF with no text", remedy)
    if blank := pages.count(""):
        reading.remarks["{} of the pages have no text; they may be scanned"] = blank
    text = "\n".join(filter(None, pages)).replace("\r\n", "\n")
    # PDFium puts a mark in place of a hyphen and its line end; the tokeniser decides on those.
    return read_extracted(re.sub("[\x02\ufffe]\n?", "-\n", text), reading, {})
