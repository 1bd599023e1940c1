"""A contrast's pathways: their effects, the sets that they form, and how well those classify."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from regugraph.views.figures.colours import BRIGHT, DIRECTIONS, DOWN, NEUTRAL, UP, legend
from regugraph.views.figures.drawing import (
    INK,
    MUTED,
    WIDE,
    Drawing,
    Hint,
    fitted,
    label,
    label_rows,
    row_height,
)
from regugraph.views.pages import readable
from regugraph_messages import listing

MOST_PATHWAYS = 60
GENES = 4
ASSAYS = {"expression": (BRIGHT[0], "o"), "methylation": (BRIGHT[4], "D")}
MARKERS = {
    "genes": (MUTED, "s"),
    "pathways": (BRIGHT[0], "o"),
    "pathway-sets": (BRIGHT[4], "D"),
}


def by_effect(pathways: pd.DataFrame) -> pd.DataFrame:
    """The best-ranked pathways that fit a page, from the most up to the most down."""
    return pathways.head(MOST_PATHWAYS).sort_values("effect", ascending=False, kind="stable")


def effects(pathways: pd.DataFrame, classes: Sequence[str]) -> Drawing:
    """A bar for each kept pathway, with its q and its most responsive genes."""
    table = by_effect(pathways)
    figure = Drawing(WIDE, 0.85 + row_height(len(table)) * len(table))
    axes, notes = figure.subplots(1, 2, width_ratios=[2.7, 3])
    fills = table["direction"].map(DIRECTIONS)
    bars = axes.barh(range(len(table)), table["effect"], 0.72, color=fills)
    label_rows(figure, axes, table["pathway"], inches=3.6, side="left")
    _effect_axis(axes, classes)
    notes.set(xlim=(0, 1), ylim=axes.get_ylim())
    notes.set_axis_off()
    tested = table["q"].notna().any()
    indent = 0.2 if tested else 0
    write = partial(notes.text, va="center_baseline", size=7.5, in_layout=False)
    notes.set_title("q" if tested else "", loc="left", size=8.5)
    notes.set_title("Responsive genes", x=indent, ha="left", size=8.5)
    for y, (bar, row) in enumerate(zip(bars, table.itertuples(), strict=True)):
        about = f"d = {row.effect:.2f}, NES = {readable(row.nes)}"
        figure.hint(bar, [Hint(f"{row.pathway}\n{about}\n{listing(row.genes, 30)}")])
        write(0, y, f"{row.q:.2g}" if tested else "")
        more = f" +{len(row.genes) - GENES}" if len(row.genes) > GENES else ""
        genes = fitted(", ".join(row.genes[:GENES]) + more, 2.3, 7.5)
        write(indent, y, genes, color=MUTED)
    return figure


def _effect_axis(axes: Axes, classes: Sequence[str]) -> None:
    case, control = (label(name, 20) for name in classes)
    axes.set_xlabel(f"Activity in {case} minus {control}\n(Cohen's d, in-sample)")
    axes.axvline(0, color=MUTED, linewidth=0.6)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def pathway_sets(rules: pd.DataFrame, pathways: pd.DataFrame, classes: Sequence[str]) -> Drawing:
    """Pathways by rules, a panel for each class: red where a rule needs one up, blue for down."""
    items = rules.explode(["pathways", "directions"])
    used = by_effect(pathways[pathways["pathway"].isin(items["pathways"])])["pathway"]
    items = items.assign(sign=np.where(items["directions"] == "up", 1, -1))
    signs = items.pivot(index="pathways", columns="rule", values="sign").reindex(used).fillna(0)
    figure = Drawing(WIDE, 1.15 + row_height(len(used)) * len(used))
    shades = ListedColormap([DOWN, "#f1f3f5", UP])
    panels = figure.subplots(1, 2)
    for axes, name in zip(panels, classes, strict=True):
        own = rules["rule"][rules["class"] == name]
        axes.set(title=label(name, 30), yticks=[], xlabel="Pathway-sets, best first")
        axes.spines[:].set_visible(False)
        if own.empty:
            axes.text(0.5, 0.5, "No rule", ha="center", color=MUTED, transform=axes.transAxes)
            axes.set_xticks([])
            continue
        box = (0.5, len(own) + 0.5, len(used) - 0.5, -0.5)
        axes.imshow(signs[own], shades, vmin=-1, vmax=1, extent=box)
        axes.hlines(np.arange(len(used) - 1) + 0.5, *box[:2], "white", linewidth=0.8)
        axes.xaxis.set_major_locator(
            MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
        )
    label_rows(figure, panels[1], used)
    legend(figure, DIRECTIONS, loc="outside lower left", ncols=2)
    return figure


def both_assays(pathways: pd.DataFrame, opposite: pd.DataFrame, classes: Sequence[str]) -> Drawing:
    """Each pathway's effect in expression and in methylation; those that move apart come first."""
    table = pathways.pivot(index="pathway", columns="assay", values="effect").dropna()
    table["apart"] = table.index.isin(opposite["pathway"])
    table = table.loc[table[list(ASSAYS)].abs().min(axis=1).nlargest(MOST_PATHWAYS).index]
    table = table.sort_values(["apart", "expression"], ascending=False)
    figure = Drawing(WIDE, 1.15 + row_height(len(table)) * len(table))
    axes = figure.add_subplot()
    rows = range(len(table))
    shades = [INK if apart else NEUTRAL for apart in table["apart"]]
    axes.hlines(rows, table["expression"], table["methylation"], shades, linewidth=1)
    keys = {}
    for assay, (colour, shape) in ASSAYS.items():
        keys[assay] = axes.scatter(table[assay], rows, 26, colour, marker=shape, lw=0, zorder=3)
        hints = (Hint(f"{name}\n{assay}: d = {d:.2f}") for name, d in table[assay].items())
        figure.hint(keys[assay], hints)
    lines = [Line2D([], [], color=colour, linewidth=1) for colour in (INK, NEUTRAL)]
    names = [*keys, "opposite directions", "the same direction"]
    figure.legend([*keys.values(), *lines], names, loc="outside upper right", ncols=4)
    label_rows(figure, axes, table.index, inches=5, side="left")
    _effect_axis(axes, classes)
    return figure


def accuracy(table: pd.DataFrame) -> Drawing:
    """Held-out accuracy, sensitivity and specificity of each classifier and kind of marker."""
    measures, classifiers = ["accuracy", "sensitivity", "specificity"], table["classifier"].unique()
    figure = Drawing(WIDE, 1 + 0.4 * len(classifiers))
    lowest = min(0.5, table[measures].min(axis=None)) - 0.03
    panels, keys = figure.subplots(1, 3, sharey=True), {}
    for axes, measure in zip(panels, measures, strict=True):
        for place, (markers, (colour, shape)) in enumerate(MARKERS.items()):
            values = table[table["markers"] == markers].set_index("classifier")[measure]
            y = np.arange(len(classifiers)) + 0.22 * (place - 1)
            keys[markers] = axes.scatter(
                values[classifiers], y, 30, colour, marker=shape, lw=0, zorder=3
            )
            hints = (Hint(f"{name} on {markers}: {values[name]:.3f}") for name in classifiers)
            figure.hint(keys[markers], hints)
        for row in range(0, len(classifiers), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f5f7f9", zorder=0, linewidth=0)
        axes.set(title=measure.title(), xlim=(lowest, 1.02), ylim=(len(classifiers) - 0.5, -0.5))
        axes.set_yticks(range(len(classifiers)), classifiers)
        axes.tick_params("y", length=0)
        axes.grid(axis="x")
    figure.legend(keys.values(), keys, loc="outside right center", title="Markers")
    return figure
