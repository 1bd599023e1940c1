"""The regulators of subtypes and groups, and the clusters that tell them apart."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib import colormaps

from regugraph.views.figures.colours import DIRECTIONS
from regugraph.views.figures.drawing import (
    INK,
    MUTED,
    WIDE,
    Drawing,
    Hint,
    label,
    label_rows,
)
from regugraph_messages import listing

PANELS_A_ROW = 4
MOST_PANELS = 16
MOST_CLUSTERS, MOST_PAIRS = 20, 28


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
        axes.set(yticks=[], ylim=(bars - 0.3, -0.7), title=label(name, 28), xlabel="Signed score")
        axes.spines["left"].set_visible(False)
    return figure


def discriminating_clusters(tests: pd.DataFrame, clusters: pd.DataFrame) -> Drawing:
    """The AUC of the best clusters for each pair of classes; blank where a test was not passed."""
    shown = tests[tests["significant"].fillna(True)]
    # Every pair's best cluster comes before any pair's second best.
    shown = shown.assign(place=shown.groupby(["first", "second"]).cumcount())
    best = shown.sort_values(["place", "fisher"], ascending=[True, False])["cluster"].unique()
    shown = shown[shown["cluster"].isin(best[:MOST_CLUSTERS])]
    pairs = pd.MultiIndex.from_frame(tests[["first", "second"]].drop_duplicates())
    table = shown.pivot(index="cluster", columns=["first", "second"], values="auc")
    if len(pairs) > MOST_PAIRS:
        pairs = table.count().nlargest(MOST_PAIRS).index.sort_values()
    table = table.reindex(index=best[:MOST_CLUSTERS], columns=pairs)

    names = [f"{label(first, 20)} vs {label(second, 20)}" for first, second in pairs]
    rise = 0.042 * max(map(len, names))
    figure = Drawing(min(WIDE, 3.6 + rise + 0.5 * len(pairs)), 0.5 + rise + 0.21 * len(table))
    axes = figure.add_subplot()
    shades = colormaps["YlGnBu"].with_extremes(bad="#f1f3f5")
    axes.pcolormesh(
        range(len(pairs)), range(len(table)), table, cmap=shades, vmin=0.5, vmax=1.12, ec="white"
    )
    cells = shown[pd.MultiIndex.from_frame(shown[["first", "second"]]).isin(pairs)]
    for row in cells.itertuples():
        place = pairs.get_loc((row.first, row.second)), table.index.get_loc(row.cluster)
        ink = "white" if row.auc > 0.84 else INK
        size = 8 if len(pairs) < 16 else 6.5
        text = axes.text(*place, f"{row.auc:.2f}", ha="center", va="center", color=ink, size=size)
        text.set_in_layout(False)
        figure.hint(text, [Hint(f"{row.cluster}: higher in {row.higher}; Fisher {row.fisher:.2f}")])
    members = clusters.groupby("cluster")["regulator"].agg(lambda names: listing(names, 30))
    label_rows(figure, axes, table.index, members, most=34, side="left")
    axes.xaxis.tick_top()
    axes.set_xticks(range(len(pairs)), names, rotation=40, ha="left", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure
