"""Heatmaps with a column for each sample: of regulator clusters, and of pathways."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage

from regugraph.views.figures.colours import DIVERGING, LEGEND_NAME, NEUTRAL, Colours, legend
from regugraph.views.figures.dendrograms import draw_tree, read_tree
from regugraph.views.figures.drawing import WIDE, Drawing, Hint, label, label_rows, row_height
from regugraph.views.figures.regulators import members
from regugraph.views.links import sample_link

SATURATION = 2.5  # in SDs
BAR, LEGEND_LINE = 0.15, 0.19  # inches
NOTHING = 0.001  # a panel cannot have no size at all
LEGEND_LETTERS = 92


def cluster_activities(
    activities: pd.DataFrame,
    patients: pd.DataFrame,
    nodes: pd.DataFrame,
    clusters: pd.DataFrame,
    colours: Mapping[str, Colours],
) -> Drawing:
    """Clusters by patients, with a block and a tree for each subtype, and bars of `colours`."""
    fitted = patients[patients["fitted"]]
    matrix = activities.pivot(index="cluster", columns="sample", values="activity")
    rows = read_tree(nodes[nodes["tree"] == "clusters"], matrix.index)
    matrix = _standardised(matrix.loc[rows.leaves], fitted["sample"])
    places = {name: place for place, name in enumerate(colours.get("subtype", []))}
    trees, order = [], list[str]()
    for _, block in fitted["sample"].groupby(fitted["subtype"].map(places), dropna=False):
        trees.append(read_tree(nodes[nodes["tree"] == "samples"], block, len(order)))
        order += trees[-1].leaves
    later = patients[~patients["fitted"]].sort_values("subtype", kind="stable")["sample"].tolist()
    samples = patients.set_index("sample").loc[order + later]
    blocks = [len(tree.leaves) for tree in trees] + [len(later)] * bool(later)

    figure, panels = _heatmap(matrix, samples, blocks, colours, trees=True)
    top, side, cells = panels["top"], panels["side"], panels["cells"]
    for tree in trees:
        draw_tree(top, tree, width=0.6 if len(order) < 300 else 0.3)
    top.set(xlim=cells.get_xlim(), ylim=(0, 1.02 * max(tree.height for tree in trees)))
    if later:
        top.text(len(order) - 0.5, 0, " added\n later", va="bottom", size=7.5)
    draw_tree(side, rows, sideways=True)
    side.set(xlim=(1.02 * rows.height, 0), ylim=cells.get_ylim())
    label_rows(figure, cells, matrix.index, members(clusters), inches=2.2)
    return figure


def pathway_activities(
    activities: pd.DataFrame, pathways: Sequence[str], classes: Colours
) -> Drawing:
    """Pathways by samples: the case, the control, then the samples that were not compared."""
    samples = activities.drop_duplicates("sample").set_index("sample")
    samples = samples[["group", "compared_as"]].rename(columns={"compared_as": "class"})
    matrix = activities.pivot(index="pathway", columns="sample", values="activity").loc[pathways]
    matrix = _standardised(matrix, samples.index[samples["class"].notna()])
    case = samples.index[samples["class"] == next(iter(classes))]
    leaning = matrix.mul(np.sign(matrix[case].mean(axis=1)), axis=0).mean()
    block = samples["class"].map({name: n for n, name in enumerate(classes)}).fillna(len(classes))
    order = pd.DataFrame({"block": block, "away": -leaning}).sort_values(["block", "away"])
    sizes = order.groupby("block").size().tolist()
    figure, panels = _heatmap(matrix, samples.loc[order.index], sizes, {"class": classes})
    label_rows(figure, panels["cells"], matrix.index)
    return figure


def _standardised(matrix: pd.DataFrame, fitted: pd.Index) -> pd.DataFrame:
    mean, spread = matrix[fitted].mean(axis=1), matrix[fitted].std(axis=1)
    return matrix.sub(mean, axis=0).div(spread.where(spread > 0, 1), axis=0)


def _heatmap(
    matrix: pd.DataFrame,
    samples: pd.DataFrame,
    blocks: list[int],
    bars: Mapping[str, Colours],
    *,
    trees: bool = False,
) -> tuple[Drawing, dict[str, Axes]]:
    """The figure and its panels, with the cells drawn. Columns follow `samples`."""
    heights = [
        0.7 if trees else NOTHING,
        BAR * len(bars) or NOTHING,
        max(row_height(len(matrix)) * len(matrix), 0.8),
        0.15 + max(0.4, LEGEND_LINE * sum(_legend_shape(key)[0] + 0.3 for key in bars.values())),
    ]
    figure = Drawing(WIDE, sum(heights) + 0.25)
    figure.set_layout_engine("constrained", h_pad=0.02, w_pad=0.05, hspace=0, wspace=0)
    panels = figure.subplot_mosaic(
        [[".", "top"], [".", "bars"], ["side", "cells"], [".", "foot"]],
        height_ratios=heights,
        width_ratios=[0.09 if trees else NOTHING, 1],
    )
    cells = panels["cells"]
    image = cells.imshow(matrix[samples.index], DIVERGING, vmin=-SATURATION, vmax=SATURATION)
    _bars(panels["bars"], samples, bars)
    for name, axes in panels.items():
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
        if name not in ("cells", "bars"):
            axes.set_axis_off()
            continue
        for edge in np.cumsum(blocks)[:-1]:
            axes.axvline(edge - 0.5, color="white", linewidth=2.5)
    _link_columns(figure, cells, samples[list(dict.fromkeys([*bars, "group"]))])
    _legends(figure, panels["foot"], heights[-1], image, bars)
    return figure, panels


def _legend_shape(key: Colours) -> tuple[int, int]:
    """Lines and columns."""
    columns = max(1, LEGEND_LETTERS // (5 + max(len(label(name, LEGEND_NAME)) for name in key)))
    return ceil(len(key) / columns), columns


def _legends(
    figure: Drawing, axes: Axes, height: float, image: AxesImage, bars: Mapping[str, Colours]
) -> None:
    """The colour scale and, beside it, a key for each bar. Heights are in inches from the top."""
    axes.set_ylim(height, 0)
    scale = axes.inset_axes((0.01, 0.12, 0.16, 0.08), transform=axes.transData, in_layout=False)
    figure.colorbar(image, scale, orientation="horizontal", ticks=[-2, 0, 2])
    scale.spines[:].set_visible(False)
    scale.set_xlabel("Activity (SD)", labelpad=1)
    level = 0.1
    for name, key in bars.items():
        lines, columns = _legend_shape(key)
        axes.text(
            0.3,
            level,
            label(name.title(), 14),
            ha="right",
            va="top",
            weight="bold",
            in_layout=False,
        )
        corner = {"bbox_to_anchor": (0.31, level), "bbox_transform": axes.transData}
        legend(figure, key, loc="upper left", ncols=columns, borderaxespad=0, borderpad=0, **corner)
        level += LEGEND_LINE * (lines + 0.3)


def _bars(axes: Axes, samples: pd.DataFrame, bars: Mapping[str, Colours]) -> None:
    if bars:
        fills = [[key.get(value, NEUTRAL) for value in samples[name]] for name, key in bars.items()]
        axes.imshow(np.stack([to_rgba_array(row) for row in fills]))
    for edge in range(1, len(bars)):
        axes.axhline(edge - 0.5, color="white", linewidth=1.5)
    axes.yaxis.tick_right()
    axes.set_yticks(range(len(bars)), [label(name.title(), 14) for name in bars], weight="bold")
    axes.tick_params(length=0)


def _link_columns(figure: Drawing, axes: Axes, samples: pd.DataFrame) -> None:
    """An unseen box on each column, which names its sample and leads to that sample's page."""
    low, high = axes.get_ylim()
    edges = np.arange(len(samples)) - 0.5
    boxes = [[(x, low), (x + 1, low), (x + 1, high), (x, high)] for x in edges]
    columns = PolyCollection(boxes, facecolors=(1, 1, 1, 0), linewidths=0, clip_on=False)
    axes.add_collection(columns, autolim=False)
    hints = (
        Hint(
            " · ".join(map(label, dict.fromkeys([name, *filter(pd.notna, about)]))),
            sample_link(name),
        )
        for name, *about in samples.itertuples()
    )
    figure.hint(columns, hints, "columns-of-samples")
