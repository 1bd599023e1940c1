"""The regulators of subtypes and groups, and the clusters that tell them apart."""

from functools import partial
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from regugraph.views.figures.colours import DIRECTIONS, DIVERGING, legend
from regugraph.views.figures.drawing import (
    INK,
    MUTED,
    WIDE,
    Drawing,
    Hint,
    fitted,
    label,
    label_rows,
)
from regugraph_messages import listing

PANELS_A_ROW = 4
MOST_PANELS = 16
MOST_CLUSTERS, MOST_PAIRS = 20, 28
FLAT_PAIRS = 6  # any more, and their names must stand upright


def leading_regulators(drivers: pd.DataFrame) -> Drawing:
    """A panel of signed scores for each `name`, all on one scale."""
    panels = list(drivers.groupby("name", sort=False))[:MOST_PANELS]
    rows = ceil(len(panels) / PANELS_A_ROW)
    columns, bars = ceil(len(panels) / rows), max(len(table) for _, table in panels)
    figure = Drawing(min(WIDE, 0.6 + 3 * columns), rows * (0.75 + 0.145 * bars))
    reach = 1.05 * drivers["score"].abs().max() or 1
    for place, (name, table) in enumerate(panels, start=1):
        table = table.sort_values("score", ascending=False)
        axes = figure.add_subplot(rows, columns, place, xlim=(-reach, reach))
        fills = np.where(table["score"] > 0, DIRECTIONS["up"], DIRECTIONS["down"])
        drawn = axes.barh(range(len(table)), table["score"], 0.72, color=fills)
        for y, (bar, row) in enumerate(zip(drawn, table.itertuples(), strict=True)):
            through = listing(row.driving_targets)
            figure.hint(bar, [Hint(f"{row.regulator}: score {row.score:.2f}\nthrough {through}")])
            # The name stands across the axis from its bar, where there is always room.
            away, align = (-1, "right") if row.score > 0 else (1, "left")
            text = label(row.regulator, 14)
            axes.text(0.04 * reach * away, y, text, ha=align, va="center_baseline", size=8)
        axes.axvline(0, color=MUTED, linewidth=0.6)
        axes.set(yticks=[], ylim=(bars - 0.3, -0.7), xlabel="Signed score")
        axes.set_title(fitted(name, 2.05, 9.5))
        axes.spines["left"].set_visible(False)
    return figure


def discriminating_clusters(tests: pd.DataFrame, clusters: pd.DataFrame) -> Drawing:
    """The AUC of the best clusters for each pair of classes; blank where a test was not passed."""
    pairs, cells = _best_cells(tests)
    rows = pd.Index(cells["cluster"].unique())
    flat = len(pairs) <= FLAT_PAIRS
    joint, room, size = ("\nvs\n", 1.05, 8.5) if flat else ("\nvs ", 1.7, 7)
    names = [joint.join(fitted(name, room, size) for name in pair) for pair in pairs]
    rise = 0.45 if flat else 0.055 * max(len(line) for name in names for line in name.split("\n"))
    width = min(WIDE, 2.4 + (1.15 if flat else 0.45) * len(pairs))
    figure = Drawing(width, 0.6 + rise + 0.21 * len(rows))
    axes = figure.add_subplot()
    leaning = np.full((len(rows), len(pairs)), np.nan)
    write = partial(axes.text, ha="center", va="center_baseline", in_layout=False)
    for cell in cells.itertuples():
        x, y = pairs.get_loc((cell.first, cell.second)), rows.get_loc(cell.cluster)
        leaning[y, x] = cell.auc if cell.higher == cell.first else 1 - cell.auc
        ink = "white" if cell.auc > 0.9 else INK
        text = write(x, y, f"{cell.auc:.2f}", color=ink, size=8 if len(pairs) < 16 else 6.5)
        about = f"higher in {cell.higher}; Fisher's criterion {cell.fisher:.2f}"
        figure.hint(text, [Hint(f"{cell.cluster}: {about}")])
    shades = DIVERGING.with_extremes(bad="#f1f3f5")
    edges = np.arange(len(pairs) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    axes.pcolormesh(*edges, leaning, cmap=shades, vmin=-0.2, vmax=1.2, edgecolors="white")
    label_rows(figure, axes, rows, members(clusters), inches=2.2, side="left")
    axes.xaxis.tick_top()
    turn, align = (0, "center") if flat else (90, "left")
    axes.set_xticks(range(len(pairs)), names, size=size, rotation=turn, multialignment=align)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    sides = {"higher in the first": to_hex(shades(0.86)), "in the second": to_hex(shades(0.14))}
    legend(figure, sides, loc="outside lower right", ncols=2)
    return figure


def members(clusters: pd.DataFrame) -> pd.Series:
    """Each cluster's regulators, as a line of hover text."""
    return clusters.groupby("cluster")["regulator"].agg(lambda names: listing(names, 30))


def _best_cells(tests: pd.DataFrame) -> tuple[pd.MultiIndex, pd.DataFrame]:
    """The pairs and the tests that fit a page: each pair's best cluster before any second best."""
    tests = tests.set_index(["first", "second"], drop=False).rename_axis([None, None])
    cells = tests[tests["significant"].fillna(True)]
    passed = cells.index.value_counts().reindex(tests.index.unique(), fill_value=0)
    pairs = passed.nlargest(MOST_PAIRS).index.sort_values()
    cells = cells[cells.index.isin(pairs)]
    cells = cells.assign(place=cells.groupby(["first", "second"]).cumcount())
    cells = cells.sort_values(["place", "fisher"], ascending=[True, False])
    return pairs, cells[cells["cluster"].isin(cells["cluster"].unique()[:MOST_CLUSTERS])]
