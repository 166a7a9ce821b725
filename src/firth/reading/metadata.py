"""Giving columns of metadata their types and their names."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime

import polars as pl

from firth.reading.dates import date_readings

# "007" would not survive as a number, so it stays text.
_WHOLE = r"^(?:0|-?[1-9][0-9]{0,17})$"
_DECIMAL = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+][0-9]{1,2})?)?$"
_LONGEST_VALUE = 40
_MISSING = ["", "NA", "N/A", "n/a", "NaN", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"]


def metadata_table(records: Sequence[Mapping[str, object] | None]) -> pl.DataFrame:
    """Return a column for each key. One of mixed or nested values holds them as text."""
    keys = dict.fromkeys(key for record in records if record for key in record)
    return pl.DataFrame(
        [_column(key, [record.get(key) if record else None for record in records]) for key in keys]
    )


def _column(name: str, values: list[object]) -> pl.Series:
    kinds = {type(value) for value in values} - {type(None)}
    oversized = int in kinds and any(isinstance(v, int) and abs(v) >= 2**63 for v in values)
    if len(kinds) < 2 and kinds <= {str, bool, int, float} and not oversized:
        return pl.Series(name, values)
    if kinds == {int, float} and not oversized:
        return pl.Series(name, values, dtype=pl.Float64)
    return pl.Series(name, list(map(_as_text, values)), dtype=pl.String)


def _as_text(value: object) -> str | None:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return (
        None
        if value is None
        else str(value).removesuffix(" 00:00:00" * isinstance(value, datetime))
    )


def with_types(column: pl.Series) -> pl.Series:
    """Make numbers, dates or truth values of a text column that plainly holds nothing else."""
    if column.dtype != pl.String:
        return column
    values = column.str.strip_chars().replace(_MISSING, None)
    if not values.count() or (values.str.len_chars() > _LONGEST_VALUE).any():
        return column.replace("", None)
    values = values.str.replace_many(list("０１２３４５６７８９．"), list("0123456789."))
    if values.str.contains(_WHOLE).all():
        return values.cast(pl.Int64)
    if values.str.contains(_DECIMAL).all():
        return values.cast(pl.Float64)
    if values.str.to_lowercase().is_in(["true", "false"]).all():
        return values.str.to_lowercase() == "true"
    readings = date_readings(values)
    return readings[0] if len(readings) == 1 else column.replace("", None)


def free_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """Map a user's column names to names that are not taken: `cluster` to `meta_cluster`."""
    names = list(names)
    renamed: dict[str, str] = {}
    for name in names:
        # Polars reads "*" and "^...$" as patterns, not as names.
        new = name
        while (
            new in taken
            or new == "*"
            or new[:1] + new[-1:] in ("^$", "")
            or (new != name and new in names)
        ):
            new = f"meta_{new}"
        renamed[name] = new
    return renamed
