"""Giving columns of metadata their types and their names."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

import polars as pl

# "007" and "1.50" would not survive as numbers, so they stay text.
_WHOLE = r"^(?:0|-?[1-9][0-9]{0,17})$"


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
    texts = [v if isinstance(v, str | None) else json.dumps(v, ensure_ascii=False) for v in values]
    return pl.Series(name, texts, dtype=pl.String)


def with_whole_numbers(table: pl.DataFrame, columns: Iterable[str]) -> pl.DataFrame:
    """Make numbers of the text columns that hold nothing but plainly written whole numbers."""
    return table.with_columns(
        table[name].cast(pl.Int64)
        for name in columns
        if table[name].dtype == pl.String
        and table[name].count()
        and table[name].str.contains(_WHOLE).all()
    )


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
