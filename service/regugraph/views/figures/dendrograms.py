"""Trees from the `dendrograms` table, and the two trees of the groups side by side."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from regugraph.views.figures.colours import NEUTRAL, Colours, legend
from regugraph.views.figures.drawing import INK, WIDE, Drawing, Hint, fitted

Point = tuple[float, float]  # position, height

GROUP_TREES = {
    "groups by activity": "By regulator activity",
    "groups by expression": "By gene expression",
}


@dataclass(frozen=True)
class Tree:
    """Leaves in order, and the four corners of each join."""

    leaves: list[str]
    joins: list[list[Point]]

    @property
    def height(self) -> float:
        return max((join[1][1] for join in self.joins), default=0) or 1


def read_tree(nodes: pd.DataFrame, kept: Collection[str], start: float = 0) -> Tree:
    """The part of one tree that joins the `kept` leaves, which stand at `start`, `start` + 1..."""
    leaves = nodes[nodes["name"].isin(kept)].sort_values("position")["name"].tolist()
    positions = {name: start + offset for offset, name in enumerate(leaves)}
    below: dict[int, list[Point]] = {}
    joins = []
    # A node comes after its children.
    for node, parent, name, height in nodes[["node", "parent", "name", "height"]].to_numpy():
        tops = [(positions[name], 0.0)] if name in positions else below.pop(node, [])
        if len(tops) == 2:
            left, right = tops
            joins.append([left, (left[0], height), (right[0], height), right])
            tops = [((left[0] + right[0]) / 2, height)]
        below.setdefault(parent, []).extend(tops)
    return Tree(leaves, joins)


def draw_tree(axes: Axes, tree: Tree, *, sideways: bool = False, width: float = 0.6) -> None:
    if tree.joins:
        corners = [point[::-1] if sideways else point for join in tree.joins for point in join]
        steps = [Path.MOVETO, *[Path.LINETO] * 3] * len(tree.joins)
        axes.add_artist(PathPatch(Path(corners, steps), fill=False, color=INK, linewidth=width))


def group_dendrograms(nodes: pd.DataFrame, groups: pd.DataFrame, colours: Colours) -> Drawing:
    """The groups clustered in two ways, each marked with the colour of its subtype."""
    subtypes = groups.sort_values("patients").groupby("group")["subtype"].last()
    figure = Drawing(WIDE, 1.2 + 0.26 * len(subtypes))
    for axes, (name, title) in zip(figure.subplots(1, 2), GROUP_TREES.items(), strict=True):
        tree = read_tree(nodes[nodes["tree"] == name], subtypes.index)
        rows, own = range(len(tree.leaves)), subtypes[tree.leaves]
        draw_tree(axes, tree, sideways=True, width=1.1)
        fills = [colours.get(subtype, NEUTRAL) for subtype in own]
        dots = axes.scatter([0] * len(rows), rows, 60, fills, lw=0, zorder=3, clip_on=False)
        figure.hint(dots, (Hint(f"{group}: {subtype}") for group, subtype in own.items()))
        axes.set(xlim=(1.04 * tree.height, 0), ylim=(len(rows) - 0.5, -0.5), title=title)
        axes.set_xlabel("Ward distance")
        axes.yaxis.tick_right()
        axes.set_yticks(rows, [fitted(group, 2.6, 9.5) for group in tree.leaves], size=9.5)
        axes.tick_params("y", length=0, pad=8)
        axes.spines["left"].set_visible(False)
    legend(figure, colours, loc="outside right upper", title="Subtype")
    return figure
