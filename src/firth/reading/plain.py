"""Plain text: a file is a document, unless it is split into lines or paragraphs."""

from collections.abc import Iterable, Iterator, Mapping

from firth.reading.decoding import TextFile
from firth.reading.passages import (
    CUTS,
    Passage,
    ReadOptions,
    read_blocks,
    split_units,
    unit_continues,
)
from firth.reading.sources import Source


def read_plain(file: TextFile, source: Source, options: ReadOptions) -> Iterator[Passage]:
    blocks = read_blocks(file, ("\n", *CUTS) if options.split == "lines" else CUTS)
    return documents_of(blocks, source.name, source.name, options.split)


def documents_of(
    blocks: Iterable[str],
    name: str,
    source: str,
    split: str | None,
    metadata: Mapping[str, object] | None = None,
) -> Iterator[Passage]:
    """Yield one text as the document `name`, or as its non-blank units `name:1`, `name:2`..."""
    count, previous = 0, ""
    for block in blocks:
        if split is None:
            if count or block.strip():
                yield Passage([block], [] if count else [name], source, metadata)
                count = 1
        elif units := [unit for unit in split_units(block, split) if unit and not unit.isspace()]:
            if count and unit_continues(previous, block, split):
                gap = previous[len(previous.rstrip()) :]
                yield Passage([gap + units.pop(0).rstrip()], [], source)
            if units:
                ids = [f"{name}:{number}" for number in range(count + 1, count + len(units) + 1)]
                yield Passage([unit.strip() for unit in units], ids, source, metadata)
                count += len(units)
        previous = block if block.strip() else previous + block
