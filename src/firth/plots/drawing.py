"""Charts for print."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from firth.errors import SettingError
from firth.plots.charts import Bars, Chart, Lines, Points, Tree, chart_of
from firth.plots.figures import drawing
from firth.plots.palette import COLOURS, cluster_style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_TICKS, _MOST_LABELS, _MOST_KINDS = 24, 150, 20
_INK, _RULE = "#333333", "#999999"
_KEY: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "frameon": False}


def plot(
    result: pl.DataFrame | Chart, path: str | os.PathLike[str] | None = None, *, title: str = ""
) -> "Figure":
    """Draw one of Firth's tables, such as a trend, and save it if given a .png, .svg or .pdf."""
    if not isinstance(result, pl.DataFrame | Chart):
        name = type(result).__name__
        remedy = "Call its own .plot()." if hasattr(result, "plot") else "Give one of its tables."
        raise SettingError(f"firth.plot draws tables, and this is a {name}. {remedy}")
    chart = chart_of(result) if isinstance(result, pl.DataFrame) else result
    columns = chart.table.drop("id", strict=False).select(pl.col(pl.String)).get_columns()
    texts = [
        title or chart.title,
        chart.across,
        *(t for c in columns for t in c.drop_nulls().unique()),
    ]
    rows = 1 + 0.15 * len(chart.table) if isinstance(chart, Bars | Tree) else 4.8
    with drawing(7.6, min(max(rows, 2.5), 60), texts, path) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot(xlabel=chart.across, ylabel=getattr(chart, "up", ""))
        axes.set_title(title or chart.title, loc="left", fontsize=13, fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set(color=_RULE, linewidth=0.6)
        draw: Any = {Lines: _lines, Points: _points, Bars: _bars, Tree: _tree}[type(chart)]
        draw(axes, chart)
    return figure


def _lines(axes: "Axes", chart: Lines) -> None:
    table = chart.table
    if "group" in table:
        groups = table["group"].unique(maintain_order=True)
        table = table.with_columns(x=pl.col("group").cast(pl.Enum(groups)).to_physical())
        ticks = np.arange(0, len(groups), -(-len(groups) // _MOST_TICKS) or 1)
        names = [_short(name) for name in groups.gather(ticks)]
        slanted = sum(map(len, names)) > 55
        axes.set_xticks(ticks, names, rotation=40 * slanted, ha="right" if slanted else "center")
    series = table.partition_by("series", as_dict=True)
    for number, ((name,), own) in enumerate(series.items()):
        colour, marker = cluster_style(number + 1)
        x = own["x"].to_numpy().astype(float)
        x += chart.apart * (number - (len(series) - 1) / 2) * min(0.1, 0.7 / len(series))
        if "low" in own and chart.apart:
            axes.vlines(x, own["low"].to_numpy(), own["high"].to_numpy(), color=colour, linewidth=1)
        elif "low" in own:
            axes.fill_between(
                x,
                own["low"].to_numpy(),
                own["high"].to_numpy(),
                color=colour,
                alpha=0.12,
                linewidth=0,
            )
        size, line = 4 * (len(x) <= 40 or chart.apart), "" if chart.apart else "-"
        # Matplotlib leaves a label that begins with _ out of the key.
        axes.plot(
            x,
            own["value"].to_numpy(),
            color=colour,
            marker=marker,
            markersize=size,
            linestyle=line,
            label=f" {_short(name)}",
        )
    axes.set(**({"xscale": "log", "yscale": "log"} if chart.logarithmic else {"ylim": (0, None)}))
    if chart.logarithmic:  # its own labels are formulas, and all text here is taken literally
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:,.0f}")
            axis.set_minor_formatter("")
    if 1 < len(series) <= _MOST_KINDS:
        axes.legend(**_KEY)


def _points(axes: "Axes", chart: Points) -> None:
    from matplotlib.transforms import Bbox

    kinds = chart.table["kind"].fill_null("").unique(maintain_order=True).to_list()
    table = chart.table.with_columns(pl.col("kind").fill_null(""))
    for number, kind in enumerate(kinds):
        own, (colour, marker) = table.filter(kind=kind), cluster_style(number + 1)
        size = 14 * min(1, (500 / len(table)) ** 0.5)
        axes.scatter(
            own["x"],
            own["y"],
            size,
            colour,
            marker=marker,
            linewidths=0,
            label=f" {_short(kind)}",
            rasterized=len(own) > 5000,
        )
    axes.set(aspect="equal", adjustable="datalim")
    axes.margins(0.08)
    if chart.across:
        axes.axhline(0, color="#DDDDDD", linewidth=0.6, zorder=0)
        axes.axvline(0, color="#DDDDDD", linewidth=0.6, zorder=0)
    else:
        axes.set_axis_off()
    if 1 < len(kinds) <= _MOST_KINDS:
        axes.legend(**_KEY)
    axes.get_figure(root=True).draw_without_rendering()  # type: ignore[union-attr]
    # Labels keep clear of each other, and of the labelled points.
    named = table.drop_nulls("label").head(_MOST_LABELS)
    spots = axes.transData.transform(named.select("x", "y").to_numpy())
    taken = [Bbox([spot - 2, spot + 2]) for spot in spots]
    for label, x, y in named.select("label", "x", "y").rows():
        for dx, dy, side in ((4, 0, "left"), (-4, 0, "right"), (0, 7, "center"), (0, -7, "center")):
            text = axes.annotate(
                _short(label),
                (x, y),
                (dx, dy),
                textcoords="offset points",
                ha=side,
                va="center",
                color=_INK,
                fontsize=7,
                in_layout=False,
            )
            if not (box := text.get_window_extent()).count_overlaps(taken):
                taken.append(box)
                break
            text.remove()


def _bars(axes: "Axes", chart: Bars) -> None:
    values = chart.table["value"].to_numpy()
    axes.barh(np.arange(len(values)), values, color=np.where(values < 0, COLOURS[1], COLOURS[0]))
    _name_rows(axes, chart.table["label"])


def _tree(axes: "Axes", chart: Tree) -> None:
    from matplotlib.collections import LineCollection

    axes.add_collection(LineCollection(chart.branches, colors=_INK, linewidths=0.7))
    axes.autoscale()
    axes.set_xlim(left=0)
    _name_rows(axes, chart.table["label"])
    kinds = chart.table["kind"].rank("dense").fill_null(0)
    for text, kind in zip(axes.get_yticklabels(), kinds, strict=True):
        text.set_color(cluster_style(kind)[0] if kind else _INK)


def _name_rows(axes: "Axes", labels: pl.Series) -> None:
    axes.set_yticks(np.arange(len(labels)), list(map(_short, labels)), fontsize=7.5)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _short(text: str) -> str:
    while len(text) > 40 and ", " in text:  # a cluster's name loses whole words
        text = text.rpartition(", ")[0]
    return text if len(text) <= 40 else f"{text[:39]}…"
