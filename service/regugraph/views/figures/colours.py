"""Colours that stay apart under the common kinds of colour blindness, and their legends."""

from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from regugraph.views.figures.drawing import label

UP, DOWN, NEUTRAL = "#c5392f", "#2b6cb0", "#b8c0c8"
DIRECTIONS = {"up": UP, "down": DOWN}
DIVERGING = colormaps["RdBu_r"].with_extremes(bad=NEUTRAL)

# Okabe and Ito's palette; and Paul Tol's muted one, followed by his light one.
BRIGHT = ("#e69f00", "#009e73", "#56b4e9", "#cc79a7", "#0072b2", "#d55e00", "#f0e442", "#000000")
SOFT = (
    *("#332288", "#ddcc77", "#882255", "#44aa99", "#999933", "#cc6677", "#88ccee", "#117733"),
    *("#aa4499", "#ee8866", "#77aadd", "#ffaabb", "#bbcc33", "#99ddff"),
)

LEGEND_NAME = 40  # letters

Colours = Mapping[str, str]


def assign(names: Iterable[str], palette: Iterable[str]) -> dict[str, str]:
    """A colour for each name. Names past the palette's end are grey: no colour means two things."""
    return dict(zip(names, chain(palette, repeat(NEUTRAL)), strict=False))


def legend(on: Axes | Figure, colours: Colours, **options: Any) -> None:
    # Labels are passed on their own, since matplotlib hides those that start with an underscore.
    patches = [Patch(color=colour, linewidth=0) for colour in colours.values()]
    on.legend(patches, [label(name, LEGEND_NAME) for name in colours], handlelength=1, **options)
