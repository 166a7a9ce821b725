"""Token clouds for print."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from firth.plots.figures import drawing
from firth.plots.palette import cluster_style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_METHODS = {"tsne": "t-SNE", "nmds": "NMDS", "umap": "UMAP"}
_INK = "#333333"
_FEWEST_STACKED = 3


class Panel(NamedTuple):
    title: str
    tokens: pl.DataFrame
    clusters: pl.DataFrame
    lost: int
    settings: dict[str, Any]


def draw_clouds(
    panels: Sequence[Panel], word: str, path: str | os.PathLike[str] | None = None
) -> "Figure":
    """Draw one cloud with its key beside it, or several in rows of three with keys below."""
    keys = [_key(panel, *((18, 44) if len(panels) == 1 else (6, 38))) for panel in panels]
    texts = [word, *(panel.title for panel in panels), *(text for key in keys for _, text in key)]
    with drawing(7.6, 4.9, texts, path) as figure:
        if len(panels) == 1:
            _one(figure, panels[0], keys[0], word)
        else:
            _several(figure, panels, keys, word)
    return figure


def _one(figure: "Figure", panel: Panel, key: list[tuple[int, str]], word: str) -> None:
    axes = figure.add_axes((0.02, 0.06, 0.535, 0.83))
    _scatter(axes, panel, 22, 8)
    _legend(axes, key, 8, loc="upper left", bbox_to_anchor=(1.02, 1), labelspacing=0.7)
    figure.text(0.02, 0.95, word, fontsize=13, fontweight="bold")
    figure.text(0.02, 0.91, panel.title, fontsize=8, color=_INK)
    figure.text(0.02, 0.02, f"{_counts(panel)}. {_method([panel])}", fontsize=7, color=_INK)


def _several(
    figure: "Figure", panels: Sequence[Panel], keys: list[list[tuple[int, str]]], word: str
) -> None:
    columns = min(3, len(panels))
    rows = -(-len(panels) // columns)
    side, gap, cell = 2.3, 0.15, 2.3 + 0.5 + 0.125 * max(map(len, keys))
    width, height = columns * (side + gap) + gap, rows * cell + 0.65
    figure.set_size_inches(width, height)
    for number, (panel, key) in enumerate(zip(panels, keys, strict=True)):
        row, column = divmod(number, columns)
        left, top = gap + column * (side + gap), height - 0.75 - row * cell
        axes = figure.add_axes((left / width, (top - side) / height, side / width, side / height))
        _scatter(axes, panel, 8, 6)
        title = panel.title.replace(".LENGTH", "\nLENGTH")
        axes.set_title(title, loc="left", fontsize=6.5, color=_INK, pad=3)
        if panel.lost:
            axes.set_title(f"{panel.lost:,} lost", loc="right", fontsize=6.5, color=_INK, pad=3)
        _legend(axes, key, 6, loc="upper left", bbox_to_anchor=(0, -0.015), labelspacing=0.3)
    figure.text(gap / width, 1 - 0.3 / height, word, fontsize=13, fontweight="bold")
    sampled = len(panels[0].tokens) + panels[0].lost
    figure.text(
        gap / width,
        0.1 / height,
        f"{sampled:,} tokens. {_method(panels)}",
        fontsize=7,
        color=_INK,
    )


def _scatter(axes: "Axes", panel: Panel, size: float, font_size: float) -> None:
    from matplotlib.patheffects import withStroke

    size *= min(1, (400 / len(panel.tokens)) ** 0.6)
    marks = panel.tokens.select("cluster", "x", "y", "copies").unique(
        ["x", "y"], keep="first", maintain_order=True
    )
    reach = max(float(np.ptp(marks.select("x", "y").to_numpy(), axis=0).max()), 1e-9) * 0.55
    halo = [withStroke(linewidth=2.2, foreground="white")]
    for (cluster,), part in sorted(marks.partition_by("cluster", as_dict=True).items()):
        colour, marker = cluster_style(cluster)
        x, y, copies = (part[name].to_numpy() for name in ("x", "y", "copies"))
        axes.scatter(
            x,
            y,
            size * np.sqrt(copies),
            colour,
            marker=marker,
            alpha=0.85,
            linewidths=0,
            rasterized=len(marks) > 5000,
        )
        for at in np.flatnonzero(
            copies >= max(_FEWEST_STACKED if font_size > 6 else 8, len(panel.tokens) // 100)
        ):
            axes.annotate(
                f"×{copies[at]}",
                (x[at], y[at]),
                (4, -6),
                textcoords="offset points",
                fontsize=font_size - 1.5,
                color=_INK,
            )
        if cluster:
            middle = np.argmin((x - np.median(x)) ** 2 + (y - np.median(y)) ** 2)
            axes.annotate(
                str(cluster),
                (x[middle], y[middle]),
                (0, 4),
                textcoords="offset points",
                ha="center",
                fontsize=font_size + 2,
                fontweight="bold",
                path_effects=halo,
            )
    for name, set_limits in (("x", axes.set_xlim), ("y", axes.set_ylim)):
        centre = (marks[name].to_numpy().min() + marks[name].to_numpy().max()) / 2
        set_limits(centre - reach, centre + reach)
    axes.set(xticks=[], yticks=[], aspect="equal")
    axes.spines[:].set(color="#CCCCCC", linewidth=0.6)


def _key(panel: Panel, most: int, width: int) -> list[tuple[int, str]]:
    """Return a line for each of the largest clusters, and one for the noise."""
    named = panel.clusters.filter(pl.col("cluster") > 0)
    key = []
    for cluster in named.head(most if len(named) <= most else most - 1).iter_rows(named=True):
        name = _shortened(cluster["name"], width - 8)
        key.append((cluster["cluster"], f"{cluster['cluster']}  {name} ({cluster['size']:,})"))
    if len(key) < len(named):
        key.append((-1, f"and {len(named) - len(key)} smaller clusters"))
    noise = panel.clusters.filter(pl.col("cluster") == 0)["size"]
    return key + [(0, f"in no cluster ({size:,})") for size in noise]


def _shortened(name: str, width: int) -> str:
    parts = name.split(", ")
    while len(parts) > 1 and _columns(", ".join(parts)) > width:
        parts.pop()
    name = ", ".join(parts)
    return name if len(name) <= width else f"{name[: width - 1]}…"


def _columns(text: str) -> int:
    return sum(2 if ord(character) >= 0x2E80 else 1 for character in text)


def _legend(axes: "Axes", key: list[tuple[int, str]], font_size: float, **placing: Any) -> None:
    from matplotlib.lines import Line2D

    styles = [cluster_style(cluster) if cluster >= 0 else ("none", "o") for cluster, _ in key]
    handles = [
        Line2D([], [], color=c, marker=m, linestyle="", markersize=font_size * 0.7)
        for c, m in styles
    ]
    axes.legend(
        handles,
        [text for _, text in key],
        fontsize=font_size,
        frameon=False,
        handletextpad=0.3,
        handlelength=1,
        borderaxespad=0,
        borderpad=0,
        **placing,
    )


def _counts(panel: Panel) -> str:
    return f"{len(panel.tokens):,} tokens" + (
        f", and {panel.lost:,} with no vector" if panel.lost else ""
    )


def _method(panels: Sequence[Panel]) -> str:
    settings = panels[0].settings
    plot = _METHODS[settings["projection"]]
    if settings["perplexity"]:
        plot += f" (perplexity {settings['perplexity']:.3g})"
    elif settings["stress"] is not None:
        plot += f" (stress {settings['stress']:.2f})"
    dense = f"HDBSCAN (minPts {settings['min_points']})"
    methods = (
        "tree of senses"
        if p.settings.get("levels")
        else dense
        if p.settings["clusters"] == "hdbscan"
        else "spectral groups"
        for p in panels
    )
    clusters = " or ".join(dict.fromkeys(methods))
    stacked = any((panel.tokens["copies"] >= _FEWEST_STACKED).any() for panel in panels)
    note = " ×n: n tokens on one spot." * stacked
    return f"Plot: {plot}. Clusters: {clusters}. Seed {settings['seed']}.{note}"
