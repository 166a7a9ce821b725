"""Delimited tables, as people save them."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from firth.errors import InputError
from firth.reading.decoding import open_text

# What makes a spreadsheet run a cell. Exports put an apostrophe in front, and reading takes it off.
FORMULA_START = r"(?:[=\t\r]|[-+@][\s\S])"

_DELIMITERS = "\t,;|"
_LINES_ABOVE_HEADER = 20
_QUOTED = re.compile(r'"(?:[^"]|"")*"')

csv.field_size_limit(2**31 - 1)


def read_table(path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str) -> pl.DataFrame:
    """Return a table of strings. Its header is the first line that `is_header` accepts.

    That line also shows the delimiter. Lines above it and empty rows are passed over.
    """
    with open_text(path) as file:
        lines = file.read().split("\n")
    for skipped, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            header = [name.strip() for name in next(csv.reader([line], delimiter=delimiter), [])]
            if is_header(header):
                rows = _rows(lines[skipped + 1 :], delimiter, len(header), path, skipped + 1)
                return _table(header, rows, path)
    first = next((line for line in lines if line.strip()), None)
    found = "The file is empty" if first is None else f"It begins with {first[:80]!r}"
    raise InputError(f"{path} has no header line with {wanted}. {found}.")


def _rows(
    lines: list[str], delimiter: str, width: int, path: Path, above: int
) -> list[tuple[int, list[str]]]:
    """Return rows with their line numbers.

    Spreadsheets quote cells; corpus tools write tab-separated files in which a quotation mark
    is a character like any other.
    """
    plain = [(number, line.split("\t")) for number, line in enumerate(lines, above + 1)]
    if delimiter == "\t" and _has_literal_quotes([row for _, row in plain if row != [""]], width):
        return plain
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, strict=True)
    try:
        return [(above + reader.line_num, row) for row in reader]
    except csv.Error as error:
        if delimiter == "\t":
            return plain
        raise InputError(
            f"{path}, line {above + reader.line_num}: a quotation mark is not closed or not "
            "doubled. Save the table again from a spreadsheet, or with tabs between the columns."
        ) from error


def _has_literal_quotes(rows: list[list[str]], width: int) -> bool:
    """Tell whether each line is a whole row, and some cell is not quoted as a writer would."""
    cells = (cell for row in rows for cell in row if '"' in cell)
    return all(len(row) == width for row in rows) and not all(map(_QUOTED.fullmatch, cells))


def _table(header: list[str], rows: list[tuple[int, list[str]]], path: Path) -> pl.DataFrame:
    filled = []
    for number, row in rows:
        if not "".join(row).strip():
            continue
        if "".join(row[len(header) :]).strip():
            raise InputError(
                f"{path}, line {number}: {len(row)} cells under a header of {len(header)}. "
                "A cell that holds the delimiter needs quotation marks around it."
            )
        filled.append(row + [""] * (len(header) - len(row)))
    columns: dict[str, list[str]] = {}
    for place, name in enumerate(header):
        cells = [row[place].strip() for row in filled]
        if name in columns:
            raise InputError(f'{path} has two columns called "{name}". Rename one of them.')
        if name or any(cells):
            columns[name or f"column_{place + 1}"] = cells
    table = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    return table.select(pl.all().str.replace(f"^'('*{FORMULA_START})", "$1"))
