"""Choosing documents by their metadata."""

import re

import polars as pl

from firth.corpus.conditions import QUOTED, to_sql
from firth.corpus.corpus import Corpus
from firth.errors import SettingError
from firth.numeric.arrays import Bools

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


def with_year(table: pl.DataFrame) -> pl.DataFrame:
    """Where documents have a date and no year, `year` is the year of that date."""
    dates = [name for name, kind in table.schema.items() if kind in (pl.Date, pl.Datetime)]
    if "year" in table or not dates:
        return table
    return table.with_columns(year=pl.col("date" if "date" in dates else dates[0]).dt.year())


def _values(column: pl.Series) -> str:
    values = column.drop_nulls().unique().sort().cast(pl.String)
    if len(values) and (column.dtype.is_numeric() or column.dtype.is_temporal()):
        return f"The column {column.name} runs from {values[0]} to {values[-1]}."
    listed = ", ".join(values.head(_LISTED_VALUES).str.slice(0, 40)) or "nothing"
    return (
        f"The column {column.name} has: {listed}{', ...' if len(values) > _LISTED_VALUES else '.'}"
    )
