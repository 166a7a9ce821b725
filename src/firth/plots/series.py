"""Lines with their intervals: shares and frequencies over periods or other groups."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from firth.plots.figures import drawing, plain_axes
from firth.plots.palette import cluster_style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_TICKS = 24


def plot_shares(
    shares: pl.DataFrame, path: str | os.PathLike[str] | None = None, *, title: str = ""
) -> "Figure":
    """Draw the result of `shares`, and save it if a .png, .svg or .pdf `path` is given."""
    name = pl.col("sense") if "sense" in shares else pl.format("{}  {}", "cluster", "name")
    table = shares.select("group", pl.col("share", "low", "high") * 100, series=name)
    return draw_series(table.rename({"share": "value"}), title, "% of the group's tokens", path)


def draw_series(
    table: pl.DataFrame, title: str, unit: str, path: str | os.PathLike[str] | None
) -> "Figure":
    """`table` has series, group, value, low and high. Groups that begin with numbers are joined."""
    groups = table["group"].unique(maintain_order=True)
    periods = groups.str.contains(r"^-?\d").all()
    series = table.partition_by("series", as_dict=True)
    with drawing(7.6, 4.2, [title, *groups, *table["series"].unique()], path) as figure:
        axes = plain_axes(figure, title, "", unit)
        for number, ((name,), own) in enumerate(series.items()):
            colour, marker = cluster_style(number + 1)
            x = own["group"].cast(pl.Enum(groups)).to_physical().to_numpy().astype(float)
            value, low, high = (own[column].to_numpy() for column in ("value", "low", "high"))
            if periods:
                axes.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
            else:
                x += (number - (len(series) - 1) / 2) * min(0.1, 0.7 / len(series))
                axes.vlines(x, low, high, color=colour, linewidth=1)
            label = name if len(name) <= 40 else f"{name[:39]}…"
            style: Any = {"linestyle": "-" if periods else "", "markersize": 4 * (len(x) <= 40)}
            axes.plot(x, value, color=colour, marker=marker, label=f" {label}", **style)
        ticks = np.arange(0, len(groups), -(-len(groups) // _MOST_TICKS))
        slanted = groups.gather(ticks).str.len_chars().sum() > 55
        axes.set_xticks(
            ticks, groups.gather(ticks), rotation=40 * slanted, ha="right" if slanted else "center"
        )
        axes.set_ylim(bottom=0)
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize=8)
    return figure
