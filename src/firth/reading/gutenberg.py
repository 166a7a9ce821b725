"""Leaving out Project Gutenberg's header, credits and licence."""

import re
from collections.abc import Iterator
from itertools import chain

from firth.reading.passages import Reading

_START = re.compile(
    r"^[ \t]*(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END\*? ?THE SMALL "
    r"PRINT!.*)",
    re.MULTILINE | re.IGNORECASE,
)
_END = re.compile(
    r"^[ \t*]*End of (?:the |this )?Project Gutenberg(?:'s| E-?(?:book|text))",
    re.MULTILINE | re.IGNORECASE,
)
_PARAGRAPH = re.compile(r"\s*\S.*?(?:\n[ \t]*\n|$)", re.DOTALL)
_CREDIT = re.compile(
    r"\A\s*(?:Produced by|(?:This )?E-?text (?:was )?(?:prepared|produced)|Transcribed (?:from|by))"
    r"|Gutenberg|Distributed Proofread|https?://",
    re.IGNORECASE,
)
_FACT = re.compile(r"^(Title|Author): *(.+)", re.MULTILINE)


def without_gutenberg(
    blocks: Iterator[str], reading: Reading
) -> tuple[Iterator[str], dict[str, object]]:
    """Return the text between the marks, and the title and author that the header gives."""
    first = next(blocks, "")
    start = _find(_START, first)
    header = first[: start.start()] if start else ""
    if start and "gutenberg" not in header[:2000].lower() and len(header.split()) > 50:
        start, header = None, ""  # the user's own text, with a book further down
    facts: dict[str, object] = {
        name.lower(): value.strip() for name, value in _FACT.findall(header)
    }
    return _between_marks(chain([first], blocks), reading, inside=start is None), facts


def _find(mark: re.Pattern[str], text: str, start: int = 0) -> re.Match[str] | None:
    """Look near the telling words only: the patterns are slow on a whole corpus."""
    found = []
    for words in ("Project Gutenberg", "PROJECT GUTENBERG", "THE SMALL PRINT"):
        place = text.find(words, start)
        while place >= 0:
            if hit := mark.match(
                text, max(start, text.rfind("\n", max(0, place - 80), place) + 1, place - 80)
            ):
                found.append(hit)
                break
            place = text.find(words, place + 1)
    return min(found, key=lambda hit: hit.start(), default=None)


def _between_marks(blocks: Iterator[str], reading: Reading, *, inside: bool) -> Iterator[str]:
    """Several books may stand in one file."""
    for block in blocks:
        place = 0
        while mark := _find(_END if inside else _START, block, place):
            reading.remarks["Project Gutenberg's header or licence is left out"] = 1
            if inside:
                yield block[place : mark.start()]
            place, inside = mark.end(), not inside
            while inside and (credit := _PARAGRAPH.match(block, place)) and _is_credit(credit[0]):
                place = credit.end()
        if inside:
            yield block[place:]


def _is_credit(paragraph: str) -> bool:
    return len(paragraph) < 1000 and bool(_CREDIT.search(paragraph)) and not _END.search(paragraph)
