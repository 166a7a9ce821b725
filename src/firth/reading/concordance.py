"""A user's own concordance: a table with the columns left, target and right."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from firth.errors import InputError
from firth.reading.metadata import with_whole_numbers
from firth.reading.tables import read_table

_NAMES = {
    "left": ("left", "leftcontext", "pre"),
    "target": ("target", "hit", "kwic", "node", "keyword", "match"),
    "right": ("right", "rightcontext", "post"),
}
_WANTED = "the columns left, target and right"


def read_concordance(source: str | os.PathLike[str] | pl.DataFrame) -> pl.DataFrame:
    """Return id, left, target, right and the other columns.

    The ids are the table's own if it has distinct ones, and row numbers otherwise.
    """
    if isinstance(source, pl.DataFrame):
        table, name = source, "The concordance"
        if not _find_columns(table.columns):
            raise InputError(f"A concordance needs {_WANTED}; this has {', '.join(table.columns)}.")
    else:
        name = str(source)
        table = read_table(Path(source), lambda header: bool(_find_columns(header)), _WANTED)
    table = table.rename(_find_columns(table.columns))
    table = table.with_columns(pl.col(*_NAMES).cast(pl.String).fill_null("").str.strip_chars())
    lacking = (~table["target"].str.contains(r"[^\s\p{C}]")).arg_true()
    if len(lacking):
        raise InputError(
            f"{name}: row {lacking[0] + 1} has no target. Fill it in or remove the row."
        )

    ids = pl.int_range(1, len(table) + 1, eager=True)
    own = next((column for column in table.get_columns() if column.name.lower() == "id"), None)
    if own is not None and own.cast(pl.String).replace("", None).drop_nulls().n_unique() == len(
        own
    ):
        ids = table.drop_in_place(own.name)
    others = [column for column in table.get_columns() if column.name not in _NAMES]
    extra = pl.DataFrame([c.replace("", None) if c.dtype == pl.String else c for c in others])
    if not isinstance(source, pl.DataFrame):
        extra = with_whole_numbers(extra, [name for name in extra.columns if name.isprintable()])
    extra = extra.rename({"id": "meta_id"}, strict=False)
    return pl.DataFrame(
        [
            ids.cast(pl.String).alias("id"),
            *table.select(*_NAMES).get_columns(),
            *extra.get_columns(),
        ]
    )


def _find_columns(header: Sequence[str]) -> dict[str, str]:
    """Map the table's names to ours; empty unless all three are there."""
    simple = {re.sub(r"[\W_]", "", name.lower()): name for name in header}
    found = {
        next((simple[name] for name in names if name in simple), ""): ours
        for ours, names in _NAMES.items()
    }
    return {} if "" in found else found
