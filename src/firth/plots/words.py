"""Words and documents as labelled points."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from firth.numeric.arrays import Floats
from firth.plots.figures import drawing, plain_axes
from firth.plots.palette import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

_MOST_LABELS = 200


def plot_neighbours(table: pl.DataFrame, path: str | os.PathLike[str] | None = None) -> "Figure":
    """Draw the result of `WordVectors.map`."""
    centres = table["of"].explode().drop_nulls().unique(maintain_order=True).to_list()
    with drawing(7, 5.2, table["word"], path) as figure:
        axes = plain_axes(figure, ", ".join(centres[:6]), "", "")
        axes.set(xticks=[], yticks=[], aspect="equal", adjustable="datalim")
        axes.spines[:].set_visible(False)
        owners = [
            centres.index(word if word in centres else of[0])
            for word, of in table.select("word", "of").rows()
        ]
        colours = [COLOURS[owner % len(COLOURS)] for owner in owners]
        points = table.select("x", "y").to_numpy()
        axes.scatter(
            points[:, 0],
            points[:, 1],
            np.where(table["word"].is_in(centres), 60, 12),
            colours,
            linewidths=0,
        )
        label_points(axes, points, table["word"].to_list(), ["#222222"] * len(table))
    return figure


def label_points(
    axes: "Axes", points: Floats, labels: Sequence[str], colours: Sequence[str]
) -> None:
    """Write each label beside its point, the first ones first, leaving out those with no room."""
    axes.margins(0.08)
    axes.get_figure(root=True).draw_without_rendering()  # type: ignore[union-attr]
    taken: list[Bbox] = []
    for point, label, colour in zip(points[:_MOST_LABELS], labels, colours, strict=False):
        for dx, dy in ((4, 0), (-4, 0), (0, 7), (0, -7)):
            side = "left" if dx > 0 else "right" if dx else "center"
            text = axes.annotate(
                label[:30],
                tuple(point),
                (dx, dy),
                textcoords="offset points",
                ha=side,
                va="center",
                color=colour,
                fontsize=7.5,
            )
            text.set_in_layout(False)
            if not (box := text.get_window_extent()).count_overlaps(taken):
                taken.append(box)
                break
            text.remove()
