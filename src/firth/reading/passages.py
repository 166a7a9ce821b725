"""What readers produce: stretches of text small enough to hold, each part of one document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from firth.reading.decoding import TextFile

SPLITS = ("lines", "paragraphs")
BLOCK_CHARACTERS = 1 << 20

_UNIT_BREAK = {"lines": re.compile(r"\n"), "paragraphs": re.compile(r"\n\s*\n")}
# Where to cut a long document, best first: the cut will count as a sentence boundary.
CUTS = ("\n\n", ".\n", ". ", "\n", " ", "。")


@dataclass(frozen=True)
class ReadOptions:
    split: str | None = None
    encoding: str | None = None
    text_column: str | None = None


class Passage(NamedTuple):
    """Some documents of one source. Without `ids`, its one text continues the last document."""

    texts: Sequence[str]
    ids: Sequence[str]
    source: str
    metadata: Mapping[str, object] | None = None
    first_line: int = 1


def read_blocks(file: TextFile, cuts: Sequence[str]) -> Iterator[str]:
    """Yield all of a file's text, in blocks that end at the best of `cuts` on offer."""
    held: list[str] = []
    block = file.read(BLOCK_CHARACTERS)
    while following := file.read(BLOCK_CHARACTERS):
        end = next((block.rfind(cut) + len(cut) for cut in cuts if cut in block), 0)
        if end:
            yield "".join([*held, block[:end]])
            held.clear()
        held.append(block[end:])
        block = following
    if rest := "".join([*held, block]):
        yield rest


def split_units(text: str, split: str) -> list[str]:
    return text.split("\n") if split == "lines" else _UNIT_BREAK[split].split(text)


def unit_continues(before: str, after: str, split: str) -> bool:
    """Tell whether a line or paragraph runs on from one block into the next."""
    gap = before[len(before.rstrip()) :] + after[: len(after) - len(after.lstrip())]
    return not _UNIT_BREAK[split].search(gap)
