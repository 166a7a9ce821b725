"""JSON Lines: one document a line, with its other fields as metadata."""

import json
import re
from collections.abc import Iterator
from typing import Any

from firth.errors import InputError
from firth.reading.decoding import TextFile
from firth.reading.passages import Passage, ReadOptions, read_blocks
from firth.reading.plain import documents_of
from firth.reading.sources import Source

TEXT_NAMES = ("text", "content", "body")

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_decode = json.JSONDecoder(strict=False).decode


def read_jsonl(file: TextFile, source: Source, options: ReadOptions) -> Iterator[Passage]:
    lines = (
        line for block in read_blocks(file, ["\n"]) for line in block.removesuffix("\n").split("\n")
    )
    text_field, count = None, 0
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        place = f"{source.path}, line {number}"
        record = _parse(line, place)
        text_field = text_field or _find_text_field(record, options.text_column, place)
        if not isinstance(record.get(text_field, 0), str | None):
            raise InputError(
                f'{place}: the field "{text_field}" is missing or is not a string. '
                "Every line needs the text of one document."
            )
        text = (record.pop(text_field) or "").replace("\r\n", "\n").replace("\r", "\n")
        own_id = record.pop(next((key for key in record if key.lower() == "id"), "id"), None)
        count += 1
        name = f"{source.name}:{count}" if own_id in (None, "") else str(own_id)
        if options.split and text.strip():
            yield from documents_of([text], name, source.name, options.split, record)
        else:
            yield Passage([text], [name], source.name, record)


def _parse(line: str, place: str) -> dict[str, Any]:
    try:
        # Files joined with `cat` keep their byte-order marks.
        record = _decode(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        problem = getattr(error, "msg", "nested too deeply or too long a number")
        raise InputError(
            f"{place}: not valid JSON ({problem}). "
            'Each line must hold one whole object, such as {"text": "..."}.'
        ) from error
    if not isinstance(record, dict):
        raise InputError(f'{place}: expected an object, such as {{"text": "..."}}.')
    if _ESCAPED_SURROGATE.search(line):
        # Half an emoji, as in cut-off posts, is valid JSON but cannot be stored as UTF-8.
        record = _decode(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
    return record


def _find_text_field(record: dict[str, Any], wanted: str | None, place: str) -> str:
    if wanted in record:
        return str(wanted)
    fields = {key.strip().lower(): key for key in record}
    for name in [wanted.lower()] if wanted else TEXT_NAMES:
        if name in fields:
            return fields[name]
    strings = [
        key for key, value in record.items() if isinstance(value, str) and key.lower() != "id"
    ]
    if not wanted and len(strings) == 1:
        return strings[0]
    raise InputError(
        f'{place}: no field is called "{wanted or "text"}". '
        f"Name the one that holds the text with --text-column: {', '.join(record) or 'none found'}."
    )
