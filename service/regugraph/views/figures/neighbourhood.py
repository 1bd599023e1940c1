"""One entity between the regulators above it and the targets below it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from regugraph.views.figures.colours import DIVERGING, DOWN, NEUTRAL, UP
from regugraph.views.figures.drawing import INK, MUTED, WIDE, Drawing, Hint, label, styled
from regugraph_messages import counted

MOST_A_SIDE = 24
SIGNS = {1: ("activates", UP), -1: ("represses", DOWN), 0: ("sign unknown", NEUTRAL)}
# For each direction: the column of the neighbour, that of the centre, and the neighbours' side.
SIDES = {"up": ("regulator", "target", -1), "down": ("target", "regulator", 1)}

Link = Callable[[str], str | None]


@styled()
def neighbourhood(edges: pd.DataFrame, link: Link = lambda name: None) -> Drawing:
    """The best-supported direct neighbours in a table from `neighbours`, each with its `link`."""
    direct = edges[edges["depth"] == 1]
    sides = {way: _neighbours(rows, SIDES[way][0]) for way, rows in direct.groupby("direction")}
    rows = min(max([4, *map(len, sides.values())]), MOST_A_SIDE)
    figure = Drawing(WIDE, 1.1 + 0.22 * rows)
    axes = figure.add_subplot(xlim=(-1.6, 1.6), ylim=(rows / 2 + 0.2, -rows / 2 - 1.4))
    axes.set_axis_off()
    if direct.empty:
        axes.text(0, 0, "No edge in the loaded networks.", ha="center", color=MUTED)
        return figure

    scored = edges.reindex(columns=["regulator", "activity"]).dropna()
    activities = scored.groupby("regulator")["activity"].first()
    shades = ScalarMappable(CenteredNorm(0, max([1, *activities.abs()])), DIVERGING)
    for way, found in sides.items():
        neighbour, _, side = SIDES[way]
        cut = f", the {MOST_A_SIDE} with most papers" if len(found) > MOST_A_SIDE else ""
        title = counted(len(found), neighbour) + cut
        axes.text(side, -rows / 2 - 0.6, title, ha="center", weight="bold", size=9.5)
        shown = found.head(MOST_A_SIDE).assign(activity=activities)
        _side(figure, axes, shown, side, shades, link)
    centre = direct.iloc[0][SIDES[direct.iloc[0]["direction"]][1]]
    _centre(axes, centre, activities.get(centre))
    lines = [Line2D([], [], color=colour, linewidth=2) for _, colour in SIGNS.values()]
    figure.legend(lines, [verb for verb, _ in SIGNS.values()], loc="outside lower center", ncols=3)
    if len(activities):
        figure.colorbar(
            shades, cax=axes.inset_axes((0.44, 0.9, 0.12, 0.02)), location="top"
        ).set_label("activity in the study")
    return figure


def _neighbours(edges: pd.DataFrame, column: str) -> pd.DataFrame:
    """A row for each neighbour, over all networks. Where they disagree, the sign is unknown."""
    by_name = edges.groupby(column)
    table = pd.DataFrame(
        {
            "papers": by_name["pmids"].agg(lambda lists: len(set().union(*lists))),
            "sign": by_name["sign"].first().where(by_name["sign"].nunique() == 1).fillna(0),
        }
    )
    return table.sort_values("papers", ascending=False, kind="stable")


def _side(
    figure: Drawing, axes: Axes, shown: pd.DataFrame, side: int, shades: ScalarMappable, link: Link
) -> None:
    heights = np.arange(len(shown)) - (len(shown) - 1) / 2
    curve = [Path.MOVETO, *[Path.CURVE4] * 3]
    hints = []
    for y, (name, papers, sign, activity) in zip(heights, shown.itertuples(), strict=True):
        verb, colour = SIGNS[sign]
        path = Path([(0, 0), (0.55 * side, 0), (0.45 * side, y), (side, y)], curve)
        width = 0.6 + 0.45 * np.log1p(papers)
        axes.add_artist(PathPatch(path, fill=False, color=colour, linewidth=width, alpha=0.7))
        active = "" if pd.isna(activity) else f"; activity {activity:.2f}"
        hints.append(Hint(f"{name}: {verb}; {counted(papers, 'paper')}{active}", link(name)))
        align = "left" if side > 0 else "right"
        text = axes.text(1.05 * side, y, label(name, 24), ha=align, va="center", size=9)
        figure.hint(text, hints[-1:])
    fills = shades.to_rgba(shown["activity"].to_numpy(float))
    fills[shown["activity"].isna()] = 1
    places = np.full(len(shown), side), heights
    figure.hint(axes.scatter(*places, 90, fills, edgecolors=MUTED, lw=0.7, zorder=3), hints)


def _centre(axes: Axes, name: str, activity: float | None) -> None:
    text = label(name, 24) + ("" if activity is None else f"\nactivity {activity:.2f}")
    box = {"boxstyle": "round,pad=0.6", "facecolor": "white", "edgecolor": INK}
    axes.text(0, 0, text, ha="center", va="center", weight="bold", size=11, bbox=box, zorder=4)
