"""Choosing documents by their metadata."""

import re

import polars as pl

from firth.corpus.conditions import QUOTED, to_sql
from firth.corpus.corpus import Corpus
from firth.errors import SettingError
from firth.numeric.arrays import Bools
from firth.reading.dates import require_no_day_numbers, years_of

_LISTED_VALUES = 8


def matching_documents(corpus: Corpus, where: str | None) -> Bools | None:
    return None if where is None else matching_rows(corpus.documents, where)


def matching_rows(documents: pl.DataFrame, where: str, *, negated: bool = False) -> Bools:
    """Evaluate an SQL condition, such as `year >= 1900 and party = Whig`, on each document."""
    documents = with_year(documents) if "year" in where.lower() else documents
    condition = to_sql(where, documents)
    try:
        # A subquery could read files.
        if re.search(r"\bselect\b", QUOTED.sub("", condition), re.IGNORECASE):
            raise pl.exceptions.SQLSyntaxError("a condition cannot hold a query")
        chosen = documents.select(pl.sql_expr(condition)).to_series()
        if chosen.dtype != pl.Boolean or len(chosen) != len(documents):
            raise pl.exceptions.SQLSyntaxError("it is not true or false of each document")
    except pl.exceptions.PolarsError as error:
        reason = re.split(r"[;\n]", str(error))[0]
        raise SettingError(
            f"Cannot use the condition {where!r}: {reason}. Write it like year >= 1900 and "
            f"party = 'Whig'. The columns are: {', '.join(documents.columns)}."
        ) from error
    chosen = ~chosen if negated else chosen
    if not chosen.any():
        raise SettingError(
            f"{'Every' if negated else 'No'} document meets the condition {where!r}. "
            + " ".join(_values(own) for own in documents if f'"{own.name}"' in condition)
        )
    return chosen.fill_null(False).to_numpy()


def date_column(table: pl.DataFrame) -> str | None:
    """Return the column that says when a document was written, if there is one."""
    names = sorted(table.columns, key=lambda name: (name != "year", name != "date"))
    for column in (table[name] for name in names if name not in ("id", "source", "parent")):
        is_number = column.dtype.is_numeric() and column.name in ("year", "date")
        if is_number or years_of(column) is not None:
            return column.name
    return "decade" if "decade" in table else None


def with_year(table: pl.DataFrame) -> pl.DataFrame:
    """Where documents have only a date, or a year in words, `year` is a number all the same."""
    name = "year" if "year" in table else date_column(table)
    if name is None:
        return table
    require_no_day_numbers(table[name])
    years = years_of(table[name])
    return table if years is None else table.with_columns(year=years)


def _values(column: pl.Series) -> str:
    values = column.drop_nulls().unique().sort().cast(pl.String)
    if len(values) and (column.dtype.is_numeric() or column.dtype.is_temporal()):
        return f"The column {column.name} runs from {values[0]} to {values[-1]}."
    listed = ", ".join(values.head(_LISTED_VALUES).str.slice(0, 40)) or "nothing"
    return (
        f"The column {column.name} has: {listed}{', ...' if len(values) > _LISTED_VALUES else '.'}"
    )
