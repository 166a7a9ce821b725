"""One panel of small multiples: a use's share in each group, as wide as the group's period."""

from typing import TYPE_CHECKING

import numpy as np

from firth.plots.charts import Panels
from firth.plots.palette import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FEW_TOKENS = 10
_MOST_WITH_N = 14  # groups whose n has room in a panel


def draw_panel(axes: "Axes", chart: Panels) -> None:
    table, places = chart.table, np.arange(len(chart.table))
    starts, ends = places - 0.4, places + 0.4
    if "start" in table:
        starts, ends = table["start"].to_numpy(), table["end"].to_numpy()
        axes.locator_params(axis="x", nbins=6)
        axes.ticklabel_format(axis="x", useOffset=False)
    else:
        names = [name if len(name) <= 20 else f"{name[:19]}…" for name in table["group"]]
        slanted = sum(map(len, names)) > 36
        axes.set_xticks(places, names, rotation=40 * slanted, ha="right" if slanted else "center")
    middles = (starts + ends) / 2
    sizes = table["sampled"].to_numpy() if "sampled" in table else np.zeros(0)
    bars = axes.bar(middles, table["value"], ends - starts, color=COLOURS[0], edgecolor="white")
    for bar, size in zip(bars, sizes, strict=False):
        bar.set_alpha(0.3 if size < _FEW_TOKENS else 0.8)
    low, high = table["low"].to_numpy(), table["high"].to_numpy()
    axes.vlines(middles, low, high, color="#333333", linewidth=0.8)
    axes.set(ylim=(0, 116), yticks=[0, 25, 50, 75, 100])
    axes.yaxis.label.set_fontsize(7.5)
    is_crowded = len(table) > _MOST_WITH_N
    for number, (middle, size) in enumerate(zip(middles, sizes, strict=False)):
        label = f"{'n=' * (number == 0)}{size:,}"
        axes.text(middle, 103, label, ha="center", fontsize=6, rotation=90 * is_crowded)
