"""Plain text."""

import io
from collections.abc import Iterator

from firth.reading.decoding import TextFile
from firth.reading.gutenberg import without_gutenberg
from firth.reading.passages import Metadata, Passage, Reading, read_blocks
from firth.reading.splitting import cuts_for, documents_of


def read_plain(reading: Reading) -> Iterator[Passage]:
    with reading.text() as file:
        yield from _book(file, reading, {})


def read_extracted(text: str, reading: Reading, metadata: Metadata) -> Iterator[Passage]:
    """Treat the text of a whole file, taken out of its format, like a plain file."""
    return _book(TextFile(io.StringIO(text)), reading, metadata)


def _book(file: TextFile, reading: Reading, metadata: Metadata) -> Iterator[Passage]:
    blocks, facts = without_gutenberg(read_blocks(file, cuts_for(reading), reading.source), reading)
    return documents_of(blocks, reading.name, reading, {**metadata, **facts})
