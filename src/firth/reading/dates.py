"""Dates as people write them in a column of metadata."""

import re

import polars as pl

from firth.errors import SettingError

_SHAPE = r"^(?:[0-9]{4} \w{1,2} \w{1,2}|\w{1,9} \w{1,9} [0-9]{4})$"
_CLEAR_ORDERS = ("%Y %m %d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y")
_NUMERIC_ORDERS = ("%d %m %Y", "%m %d %Y")
_YEAR = r"(?:^|[^0-9])([12][0-9]{3})(?:[^0-9]|$)"
_LONGEST = 40
_NAMES_A_DATE = re.compile(
    r"(?:^|[\W_])(?:date|datetime|year|time|timestamp|created|published|written"
    r"|fecha|año|datum|jahr|jaar|année|anno|ano|data)(?:$|[\W_])|日期|年|날짜|연도"
)


def date_readings(values: pl.Series) -> list[pl.Series]:
    """Return the different ways in which all of a text column can be read as dates.

    Its spellings may be mixed: a spreadsheet keeps dates before 1900 as they were typed.
    """
    values = (
        values.str.replace(r"(?i)([0-9])(?:st|nd|rd|th)\b", "$1")
        .str.replace(r"(?i)\bsept\b", "Sep")
        .str.replace_all(r"[-/., ]+", " ")
    )
    if not values.count() or not values.str.contains(_SHAPE).all():
        return []
    clear = [values.str.to_date(order, strict=False) for order in _CLEAR_ORDERS]
    readings: list[pl.Series] = []
    for order in _NUMERIC_ORDERS:
        dates = pl.select(pl.coalesce(*clear, values.str.to_date(order, strict=False))).to_series()
        if dates.count() == values.count() and not any(map(dates.equals, readings)):
            readings.append(dates)
    return readings


def years_of(column: pl.Series) -> pl.Series | None:
    """Return the years of a column of dates, even if they are partial, unclear or not English."""
    if column.dtype in (pl.Date, pl.Datetime):
        return column.dt.year()
    if column.dtype != pl.String:
        return None
    if not (_NAMES_A_DATE.search(column.name) or date_readings(column.drop_nulls().head(100))):
        return None
    years = column.str.head(_LONGEST).str.extract(_YEAR).cast(pl.Int32)
    return years if 2 * years.count() > column.count() else None


def require_ordered(column: pl.Series) -> None:
    """Dates that were left as text would be ordered by their first characters."""
    if column.dtype != pl.String or years_of(column) is None:
        return
    if len(odd := column.filter(~column.str.contains(r"^[0-9]{4}(?:-[0-9]{2}|$)"))):
        raise SettingError(
            f"The column {column.name} has dates such as {odd[0]}, which Firth cannot order with "
            "certainty. Compare year instead, or write them like 1901-03-14 and build again."
        )


def require_no_day_numbers(column: pl.Series) -> None:
    """Spreadsheets count days from 1900, and other programs from 1960 or 1970."""
    if not re.search(r"(?:^|[\W_])date(?:$|[\W_])", column.name) or column.dtype.is_temporal():
        return
    if len(odd := column.filter(column.cast(pl.String).str.contains(r"^[0-9]{5}(?:\.[0-9]+)?$"))):
        raise SettingError(
            f"The column {column.name} has numbers such as {odd[0]}, which seem to count days. "
            "Format them as dates in your spreadsheet, save it, and build again."
        )
