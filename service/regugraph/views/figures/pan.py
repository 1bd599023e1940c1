"""The pathway activity networks of the case and the control, side by side on one ring.

These networks are dense, so a spring layout would pile their hubs up. On a ring no node hides
another, and the same pathway is at the same place in both.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path

from regugraph.views.figures.colours import DIRECTIONS
from regugraph.views.figures.drawing import INK, MUTED, WIDE, Drawing, Hint, fitted, label
from regugraph.views.figures.pathways import MOST_PATHWAYS
from regugraph.views.pages import readable

SHARED, EXCLUSIVE = "#6f7c89", "#d97d00"
RING, KEY_LINE, LEGEND = 4.6, 0.155, 0.5  # inches
WIDEST_EDGE, WIDEST_NODE = 4.5, 24  # points
CIRCUMFERENCE = 800  # points
ALL_EDGES = 260  # points: one PAN's edges side by side. Any more would ink the ring in.
HINTED_EDGES = 200


def pans(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    classes: Sequence[str],
    *,
    size: str,
    class_only: bool = False,
) -> Drawing:
    """A node's area and an edge's width are in proportion to their values, alike in both PANs."""
    ring = _ring(nodes, classes[0])
    edges = edges[edges["source"].isin(ring.index) & edges["target"].isin(ring.index)]
    area = min(WIDEST_NODE, CIRCUMFERENCE / len(ring)) ** 2 / ring["size"].max()
    heaviest, total = edges["weight"].max(), edges.groupby("class")["weight"].sum().max()
    width = min(WIDEST_EDGE / heaviest, ALL_EDGES / total)
    heights = [RING, LEGEND, KEY_LINE * ceil(len(ring) / 2)]
    figure = Drawing(WIDE, sum(heights) + 0.45)
    panels = figure.subplot_mosaic("AB;LL;KK", height_ratios=heights)
    for axes in panels.values():
        axes.set_axis_off()
    for axes, name in zip((panels["A"], panels["B"]), classes, strict=True):
        axes.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect="equal")
        axes.set_title(label(name, 44), size=11)
        own = edges[edges["class"] == name].sort_values("weight", kind="stable")
        for exclusive in [True] if class_only else [False, True]:
            alike = own[own["exclusive"] == exclusive]
            for part, hinted in (
                (alike.iloc[:-HINTED_EDGES], False),
                (alike.tail(HINTED_EDGES), True),
            ):
                if len(part):
                    chords = axes.add_collection(_chords(ring, part, width), autolim=False)
                    css_class = "edges" if exclusive else "edges shared"
                    figure.hint(chords, _about_edges(part) if hinted else [], css_class)
        _nodes(figure, axes, ring, nodes[nodes["class"] == name], area)
    _legend(panels["L"], size, (ring["size"].max(), area), (heaviest, width))
    _key(figure, panels["K"], ring)
    return figure


def _ring(nodes: pd.DataFrame, case: str) -> pd.DataFrame:
    """The best-connected pathways clockwise from the top: up in the case, then down."""
    ring = nodes[nodes["class"] == case].set_index("pathway")
    ring["strength"] = nodes.groupby("pathway")["strength"].sum()
    ring = ring.nlargest(MOST_PATHWAYS, "strength")
    ring = ring.sort_values(["direction", "community", "strength"], ascending=[False, True, False])
    angles = 2 * np.pi * (np.arange(len(ring)) + 0.5) / len(ring)
    return ring.assign(number=range(1, len(ring) + 1), x=np.sin(angles), y=np.cos(angles))


def _chords(ring: pd.DataFrame, edges: pd.DataFrame, width: float) -> PathCollection:
    """Edges of one kind. Those between neighbours keep close to the rim."""
    starts, ends = (ring.loc[edges[end], ["x", "y"]].to_numpy() for end in ("source", "target"))
    middles = (starts + ends) / 2
    bends = 0.8 * middles * np.linalg.norm(middles, axis=1, keepdims=True) ** 2
    steps = [Path.MOVETO, Path.CURVE3, Path.CURVE3]
    exclusive = edges["exclusive"].iloc[0]
    widths = width * edges["weight"].to_numpy()
    return PathCollection(
        [Path(points, steps) for points in zip(starts, bends, ends, strict=True)],
        facecolors="none",
        edgecolors=EXCLUSIVE if exclusive else SHARED,
        linewidths=widths,
        alpha=0.85 if exclusive else 0.6,
        clip_on=False,
    )


def _about_edges(edges: pd.DataFrame) -> Iterator[Hint]:
    return (
        Hint(
            f"{edge.source}\n{edge.target}\n"
            f"together in {edge.weight:.1%} of the rules; gene overlap {edge.overlap:.2f}"
        )
        for edge in edges.itertuples()
    )


def _nodes(figure: Drawing, axes: Axes, ring: pd.DataFrame, own: pd.DataFrame, area: float) -> None:
    own = own.set_index("pathway").loc[ring.index]
    fills = own["direction"].map(DIRECTIONS)
    dots = axes.scatter(ring["x"], ring["y"], area * own["size"], fills, ec="w", lw=0.6, zorder=3)
    hints = (
        Hint(f"{row.Index}\n{row.direction}; size {row.size:.1f}; q = {readable(row.q)}")
        for row in own.itertuples()
    )
    figure.hint(dots, hints)
    for row in ring.itertuples():
        place = 1.14 * row.x, 1.14 * row.y
        axes.text(*place, row.number, ha="center", va="center_baseline", size=8, in_layout=False)


def _legend(axes: Axes, size: str, nodes: tuple[float, float], edges: tuple[float, float]) -> None:
    """`nodes` and `edges` are each a largest value, and the points drawn for a unit of it."""

    def dot(colour: str, diameter: float) -> Line2D:
        return Line2D([], [], marker="o", ms=diameter, color=colour, linestyle="", mew=0)

    def line(colour: str, width: float) -> Line2D:
        return Line2D([], [], color=colour, linewidth=width, solid_capstyle="butt")

    usual_size, usual_weight = float(f"{nodes[0] / 2:.1g}"), float(f"{edges[0]:.1g}")
    keys = {
        "up in the class": dot(DIRECTIONS["up"], 8),
        "down": dot(DIRECTIONS["down"], 8),
        f"{size} = {usual_size:g}": dot(MUTED, np.sqrt(usual_size * nodes[1])),
        "in this class only": line(EXCLUSIVE, 2),
        "in both": line(SHARED, 2),
        f"in {100 * usual_weight:g}% of the rules": line(INK, usual_weight * edges[1]),
    }
    axes.legend(keys.values(), keys, loc="center", ncols=len(keys))


def _key(figure: Drawing, axes: Axes, ring: pd.DataFrame) -> None:
    lines = ceil(len(ring) / 2)
    axes.set(xlim=(0, 2), ylim=(lines - 0.5, -0.5))
    write = partial(axes.text, va="center_baseline", size=7.5, in_layout=False)
    for place, name in enumerate(ring.index):
        x, y = divmod(place, lines)
        write(x + 0.04, y, str(place + 1), ha="right", weight="bold")
        text = fitted(name, 0.45 * WIDE, 7.5)
        figure.hint(write(x + 0.06, y, text), [Hint(name)])
