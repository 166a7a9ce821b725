"""Parsing XML within limits, and collecting running text from markup."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html.entities import html5
from typing import Protocol
from xml.parsers import expat

from firth.errors import InputError

DEEPEST = 1000
LONGEST_ENTITY = 10_000

_REFERENCE = re.compile(r"&([^\s&;#]+);")


class Handler(Protocol):
    def start(self, tag: str, attributes: dict[str, str]) -> None: ...
    def end(self, tag: str) -> None: ...
    def data(self, text: str) -> None: ...


class TextCollector:
    """White space in markup is layout; only the breaks that are asked for count."""

    def __init__(self) -> None:
        self._pieces: list[str] = []

    def add(self, text: str) -> None:
        self._pieces.append(text)

    def line(self) -> None:
        self._pieces.append("\x01")

    def paragraph(self) -> None:
        self._pieces.append("\x01\x01")

    def join_words(self) -> None:
        self._pieces.append("\x02")

    def text(self) -> str:
        text = "".join(self._pieces).replace("\n", " ").replace("\t", " ").replace("\r", " ")
        text = (
            re.sub(r"-? *\x02 *", "", re.sub("  +", " ", text))
            if "\x02" in text
            else re.sub("  +", " ", text)
        )
        text = text.replace(" \x01", "\x01").replace("\x01 ", "\x01")
        return re.sub("\x01\x01\x01+", "\x01\x01", text).replace("\x01", "\n").strip()


def parse_xml(blocks: Iterable[str | bytes], handler: Handler, name: object) -> Iterator[None]:
    """Call the handler, with tags in lower case and without their prefix; pause after each block.

    Nothing outside the file is ever loaded.
    """
    parser = expat.ParserCreate()
    parser.buffer_text = True
    entities: dict[str, str] = {}
    depth = 0

    def refuse(problem: str) -> InputError:
        return InputError(f"{name}, line {parser.CurrentLineNumber}: {problem}.")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST:
            raise refuse(f"elements are nested over {DEEPEST:,} deep, which real texts are not")
        handler.start(_local(tag), attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        handler.end(_local(tag))

    def declare(entity: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if not is_parameter:
            entities.setdefault(entity, value or "")

    def check_entities() -> None:
        sizes = {entity: len(value) for entity, value in entities.items()}
        uses = {
            entity: [used for used in _REFERENCE.findall(value) if used in entities]
            for entity, value in entities.items()
        }
        for _ in range(20):
            sizes = {
                e: min(len(entities[e]) + sum(map(sizes.__getitem__, uses[e])), 10**9)
                for e in entities
            }
        for entity in (entity for entity, size in sizes.items() if size > LONGEST_ENTITY):
            raise refuse(f"the entity &{entity}; expands to over {LONGEST_ENTITY:,} characters")

    def undeclared(entity: str, is_parameter: bool) -> None:
        # Older editions take names such as &eacute; from a DTD that is not at hand.
        if not is_parameter:
            if f"{entity};" not in html5:
                raise refuse(
                    f"the entity &{entity}; is not defined in this file. Write its text in its "
                    "place"
                )
            handler.data(html5[f"{entity};"])

    def external(_: str | None, __: str | None, address: str | None, ___: str | None) -> int:
        raise refuse(
            f"it includes {address}, and Firth loads no other file. Put that text into this one"
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = handler.data
    parser.EntityDeclHandler, parser.EndDoctypeDeclHandler = declare, check_entities
    parser.SkippedEntityHandler, parser.ExternalEntityRefHandler = undeclared, external
    try:
        for block in blocks:
            parser.Parse(block, False)
            yield
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise InputError(
            f"{name}, line {error.lineno}: not valid XML ({expat.ErrorString(error.code)})."
        ) from error
    yield


@cache
def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()
