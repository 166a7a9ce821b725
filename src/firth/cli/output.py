"""Printing: results to standard output or a file, everything else to standard error."""

import re
import sys
from pathlib import Path

import polars as pl
from rich.console import Console
from rich.table import Table
from rich.text import Text

from firth.errors import SettingError, require_choice
from firth.exchange.tables import FILE_FORMATS, TEXT_FORMATS, table_text, write_table
from firth.files import require_writable, saving

# A corpus must not be able to send commands to the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_WIDTH_IN_FILES = 140


def plain(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub(" ", str(value)), style)


def tell(message: str) -> None:
    print(plain(message).plain, file=sys.stderr, flush=True)


def console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _WIDTH_IN_FILES)


class Output:
    """Where a result goes. Made before the work starts, so that a mistake costs no waiting."""

    def __init__(
        self, file_format: str | None, path: Path | None, also: tuple[str, ...] = ()
    ) -> None:
        suffix = path.suffix.lower().lstrip(".") if path else ""
        if file_format is not None:
            require_choice("--format", file_format, ("table", *TEXT_FORMATS))
        if path:
            require_writable(path)
        known = (*FILE_FORMATS, *also)
        if suffix in known and file_format not in (None, suffix):
            raise SettingError(
                f"--format {file_format} does not fit the name {path}. Leave it out."
            )
        if path and suffix not in (*known, "txt") and file_format is None:
            endings = ", ".join(f".{name}" for name in known)
            raise SettingError(
                f"Cannot tell how to save {path}. End the name in one of: {endings}."
            )
        self.format = suffix if suffix in known else file_format or "table"
        self.path = path

    def table(self, table: pl.DataFrame, top: int = 0) -> None:
        shown = table.head(top) if top else table
        if self.format == "table":
            self.text(readable(shown))
        elif self.path:
            write_table(shown, self.path, self.format)
            self.saved()
        else:
            sys.stdout.buffer.write(table_text(shown, self.format).encode())
        if len(shown) < len(table):
            tell(f"{len(shown):,} of {len(table):,} rows; --top 0 gives all.")

    def text(self, *parts: Table | Text) -> None:
        if self.path is None:
            for part in parts:
                console().print(part)
            return
        with saving(self.path) as temporary, temporary.open("w", encoding="utf-8") as file:
            for part in parts:
                Console(file=file, width=_WIDTH_IN_FILES).print(part)
        self.saved()

    def saved(self) -> None:
        tell(f"Saved {self.path}")


def readable(table: pl.DataFrame) -> Table:
    shown = Table(box=None, pad_edge=False, header_style="bold")
    for name, kind in table.schema.items():
        shown.add_column(
            plain(name), justify="right" if kind.is_numeric() else "left", overflow="fold"
        )
    for row in table.iter_rows():
        shown.add_row(*(plain(cell_text(value)) for value in row))
    return shown


def cell_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else str(value)
