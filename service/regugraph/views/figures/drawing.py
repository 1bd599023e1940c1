"""A matplotlib figure in the house style, whose marks can carry hover text and links."""

import threading
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any, Literal

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.textpath import text_to_path

from regugraph_messages import printable

INK, MUTED, FAINT = "#1f2933", "#66727f", "#d5dae0"
WIDE, NARROW = 9.6, 6.4  # inches

STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    # The first three have the same widths, and the last is wider: whichever of them a reader's
    # browser has, a label fits the room that was left for it.
    "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "text.parse_math": False,  # a `$` in a name is a dollar sign
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "grid.color": "#e9ecef",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.4,
    "image.interpolation": "none",
    "image.aspect": "auto",
    "savefig.dpi": 300,
    # Text stays text, to be searched and edited; and the same figure gives the same bytes.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "regugraph",
}

_drawing = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the house style, one thread at a time: matplotlib's settings and fonts are global."""
    with _drawing, matplotlib.rc_context(), warnings.catch_warnings():
        # An SVG leaves letters to the reader's fonts; in a PNG, a missing one shows as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        yield


@dataclass(frozen=True)
class Hint:
    """What a page shows when the pointer rests on a mark, and where a click on it leads."""

    text: str
    link: str | None = None


class Drawing(Figure):
    """A figure that is saved in the style that it was drawn in, and shows itself in a notebook."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(
            figsize=(width, height), layout=ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.07)
        )
        self.hints: dict[str, tuple[list[Hint], str]] = {}

    def hint(self, artist: Artist, hints: Iterable[Hint], css_class: str = "") -> None:
        """Give a hint to a label, or one to each mark of a collection."""
        artist.set_gid(group := f"marks-{len(self.hints)}")
        self.hints[group] = list(hints), css_class

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with styled():
            super().savefig(*args, **kwargs)

    def as_bytes(self, format: str, **options: Any) -> bytes:
        """The figure as an SVG, PDF or PNG file with no date in it."""
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
        self.savefig(file := BytesIO(), format=format, metadata=undated, **options)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.as_bytes("png", dpi=110)


def label(name: object, most: int = 64) -> str:
    """A name on one line, cut in the middle: long names often differ only at their ends."""
    text = printable(str(name))
    if len(text) <= most:
        return text
    tail = most // 3
    return f"{text[: most - tail - 1]}…{text[-tail:]}"


def fitted(name: str, inches: float, size: float) -> str:
    """As much of a name as fits so many inches, in a font of this size."""
    font, most = FontProperties(size=size), 200
    while len(text := label(name, most)) * size > 72 * inches:  # no letter is wider than it is high
        width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72
        if width <= inches:
            break
        most = int(len(text) * inches / width)
    return text


def row_height(rows: int) -> float:
    """Inches for each of so many labelled rows."""
    return 0.19 if rows <= 20 else 0.135


def label_rows(
    figure: Drawing,
    axes: Axes,
    names: Collection[str],
    about: Mapping[str, str] | None = None,
    *,
    inches: float = 3.8,
    side: Literal["left", "right"] = "right",
) -> None:
    """Name rows 0, 1, 2... from the top. A hint has the whole name, and what is `about` it."""
    axes.yaxis.set_ticks_position(side)
    size = 8.5 if len(names) <= 20 else 7.5
    axes.set_yticks(range(len(names)), [fitted(name, inches, size) for name in names], size=size)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params("y", length=0)
    for text, name in zip(axes.get_yticklabels(), names, strict=True):
        figure.hint(text, [Hint(name if about is None else f"{name}\n{about[name]}")])
