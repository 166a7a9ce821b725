"""What a chart shows, apart from how it is drawn: Matplotlib and the explorer both start here."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from firth.errors import SettingError

_CURVE_POINTS = 400
_MOST_BARS = 30
_MOST_KINDS = 10
_MOST_NAMED = 60


class Lines(NamedTuple):
    """`table` has series, value, either x or group, and perhaps low and high."""

    title: str
    table: pl.DataFrame
    up: str
    across: str = ""
    logarithmic: bool = False

    @property
    def apart(self) -> bool:
        """Whether the groups do not follow each other, as periods do."""
        return "group" in self.table and not self.table["group"].str.contains(r"^-?\d").all()


class Points(NamedTuple):
    """`table` has label, kind, x and y, the most important first, and for documents their id.

    Unnamed axes mean nothing.
    """

    title: str
    table: pl.DataFrame
    across: str = ""
    up: str = ""


class Bars(NamedTuple):
    """`table` has label and value."""

    title: str
    table: pl.DataFrame
    across: str


class Tree(NamedTuple):
    """`table` has label and kind for each leaf; a branch is four corners of distance and place."""

    title: str
    table: pl.DataFrame
    branches: list[list[tuple[float, float]]]
    across: str


Chart = Lines | Points | Bars | Tree


def chart_of(table: pl.DataFrame) -> Chart:
    """Return the chart of one of Firth's tables, which its columns identify."""
    for columns, make in _CHARTS.items():
        if set(columns) <= set(table.columns) and len(table):
            return make(table)
    raise SettingError(
        "There is no figure for this table. Firth draws frequencies, collocations, keywords, "
        "trends, shares, Zipf's curve, the spectrum, growth, richness, and maps of words and "
        "documents, if they have any rows."
    )


def kinds_of(documents: pl.DataFrame) -> pl.Series:
    """Return the first metadata with a few values, such as an author, to colour documents by."""
    for column in sorted(documents.drop("id"), key=lambda own: own.dtype != pl.String):
        if 1 < column.n_unique() <= min(_MOST_KINDS, len(column) - 1):
            return column.cast(pl.String).alias("kind")
    return pl.repeat("documents", len(documents), eager=True).alias("kind")


def ids_if_few(documents: pl.DataFrame) -> pl.Expr:
    return pl.col("id") if len(documents) <= _MOST_NAMED else pl.lit(None, pl.String)


def _series(table: pl.DataFrame) -> pl.Expr:
    return pl.col("group") if "group" in table else pl.lit("all")


def _shares(table: pl.DataFrame) -> Chart:
    name = pl.col("sense") if "sense" in table else pl.format("{}. {}", "cluster", "name")
    shown = table.select(
        "group", pl.col("low", "high") * 100, value=pl.col("share") * 100, series=name
    )
    return Lines("Shares of the uses", shown, "% of the group's tokens")


def _trend(table: pl.DataFrame) -> Chart:
    shown = table.select("group", "low", "high", value="per_million", series="word")
    return Lines(
        ", ".join(table["word"].unique(maintain_order=True)[:6]), shown, "per million words"
    )


def _zipf(table: pl.DataFrame) -> Chart:
    ranks = np.unique(np.geomspace(1, table["rank"].to_numpy().max(), _CURVE_POINTS).round())
    kept = table.filter(pl.col("rank").is_in(ranks.astype(int).tolist()))
    shown = kept.select(series=_series(table), x="rank", value="count")
    return Lines("Zipf's curve", shown, "frequency", "rank", logarithmic=True)


def _spectrum(table: pl.DataFrame) -> Chart:
    shown = table.filter(pl.col("frequency") <= 50).select(
        series=_series(table), x="frequency", value="types"
    )
    return Lines(
        "Frequency spectrum", shown, "words with that frequency", "frequency", logarithmic=True
    )


def _growth(table: pl.DataFrame) -> Chart:
    names = {"types": "types", "hapaxes": "hapaxes", "expected_types": "types if shuffled"}
    parts = (
        table.select(series=pl.lit(name), x="tokens", value=pl.col(column).cast(float))
        for column, name in names.items()
    )
    shown = (
        table.select(series="group", x="tokens", value="types")
        if "group" in table
        else pl.concat(parts)
    )
    return Lines("Vocabulary growth", shown, "different words", "words read")


def _richness(table: pl.DataFrame) -> Chart:
    shown = table.select(group=_series(table), value="mattr", series=pl.lit("MATTR"))
    return Lines("Lexical variety", shown.drop_nulls(), "moving-average type-token ratio")


def _neighbours(table: pl.DataFrame) -> Chart:
    centres = table["of"].explode().drop_nulls().unique(maintain_order=True)
    kind = (
        pl.when(pl.col("word").is_in(centres.implode()))
        .then("word")
        .otherwise(pl.col("of").list.first())
    )
    if len(centres) == 1:
        kind = pl.when(pl.col("word") == centres[0]).then("word").otherwise(pl.lit("neighbours"))
    return Points(", ".join(centres[:6]), table.select("x", "y", label="word", kind=kind))


def _documents(table: pl.DataFrame) -> Chart:
    kind = kinds_of(table.drop("^dimension_[0-9]+$"))
    shown = table.select("id", label=ids_if_few(table), kind=kind, x="dimension_1", y="dimension_2")
    return Points("Documents", shown, "dimension 1", "dimension 2")


def _words(table: pl.DataFrame) -> Chart:
    shown = table.select(label="word", kind=pl.lit("words"), x="dimension_1", y="dimension_2")
    furthest = shown.top_k(_MOST_NAMED, by=pl.col("x") ** 2 + pl.col("y") ** 2)
    return Points("The words furthest out", furthest, "dimension 1", "dimension 2")


def _keywords(table: pl.DataFrame) -> Chart:
    sides = (
        table.filter(side).head(_MOST_BARS // 2)
        for side in (pl.col("log2_ratio") > 0, pl.col("log2_ratio") < 0)
    )
    shown = pl.concat(sides).select(label="word", value="log2_ratio").sort("value", descending=True)
    return Bars("Keywords", shown, "log₂ ratio: above 0 in the first group, below 0 in the second")


def _bars(title: str, column: str) -> Callable[[pl.DataFrame], Chart]:
    return lambda table: Bars(
        title, table.head(_MOST_BARS).select(label="word", value=column).drop_nulls(), column
    )


_CHARTS: dict[tuple[str, ...], Callable[[pl.DataFrame], Chart]] = {
    ("group", "share", "low", "cluster", "name"): _shares,
    ("group", "share", "low", "sense"): _shares,
    ("group", "word", "per_million", "low"): _trend,
    ("rank", "count"): _zipf,
    ("frequency", "types"): _spectrum,
    ("tokens", "expected_types"): _growth,
    ("mattr",): _richness,
    ("word", "x", "y", "of"): _neighbours,
    ("id", "dimension_1", "dimension_2"): _documents,
    ("word", "dimension_1", "dimension_2"): _words,
    ("word", "weight"): _bars("The weightiest words", "weight"),
    ("word", "similarity"): _bars("Neighbours", "similarity"),
    ("word", "excess"): _bars("The words that changed most", "excess"),
    ("word", "log2_ratio"): _keywords,
    ("word", "logdice"): _bars("Collocates", "logdice"),
    ("word", "count"): _bars("Frequencies", "count"),
}
