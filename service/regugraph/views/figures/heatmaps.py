"""Heatmaps with a column for each sample: of regulator clusters, and of pathways."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

from regugraph.views.figures.colours import DIVERGING, NEUTRAL, Colours, legend
from regugraph.views.figures.dendrograms import Tree, draw_tree, read_tree
from regugraph.views.figures.drawing import WIDE, Drawing, Hint, label, label_rows, row_height
from regugraph.views.links import sample_link
from regugraph_messages import listing

SATURATION = 2.5  # in SDs
BAR, LEGEND_LINE = 0.15, 0.19  # inches
MOST_IN_LEGEND = 14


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
    trees, start = {}, 0
    blocks = dict.fromkeys([*colours.get("subtype", []), ""])
    for name in blocks:
        if len(members := fitted["sample"][fitted["subtype"].fillna("") == name]):
            trees[name] = read_tree(nodes[nodes["tree"] == "samples"], members, start)
            start += len(members)
    later = patients[~patients["fitted"]].sort_values("subtype")["sample"].tolist()
    columns = [*(tree.leaves for tree in trees.values()), *[later] * bool(later)]
    samples = patients.set_index("sample").loc[[name for block in columns for name in block]]

    figure, top, side, body = _heatmap(matrix, samples, list(map(len, columns)), colours, trees=True)
    _column_trees(top, list(trees.values()))
    if later:
        top.text(len(samples) - 0.5, 0, "added\nlater", ha="right", va="bottom", size=7.5)
    draw_tree(side, rows, sideways=True)
    side.set(xlim=(1.02 * rows.height, 0), ylim=body.get_ylim())
    members = clusters.groupby("cluster")["regulator"].agg(lambda names: listing(names, 30))
    label_rows(figure, body, matrix.index, members, most=34)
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
    figure, _, _, body = _heatmap(matrix, samples.loc[order.index], sizes, {"class": classes})
    label_rows(figure, body, matrix.index)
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
) -> tuple[Drawing, Axes, Axes, Axes]:
    """The figure, and its axes above, beside and of the cells. Columns follow `samples`."""
    per_line = 8 if max(map(len, (name for key in bars.values() for name in key)), default=0) < 12 else 3
    lines = [-(-min(len(key), MOST_IN_LEGEND) // per_line) for key in bars.values()]
    heights = [
        0.7 if trees else 0.001,
        max(BAR * len(bars), 0.001),
        max(row_height(len(matrix)) * len(matrix), 0.8),
        0.5 + LEGEND_LINE * sum(lines),
    ]
    figure = Drawing(WIDE, sum(heights) + 0.25)
    figure.set_layout_engine("constrained", h_pad=0.02, w_pad=0.02, hspace=0, wspace=0)
    grid = figure.add_gridspec(4, 2, height_ratios=heights, width_ratios=[0.09 if trees else 0.001, 1])
    top, strip, body, foot = (figure.add_subplot(grid[row, 1]) for row in range(4))
    side = figure.add_subplot(grid[2, 0])
    image = body.imshow(matrix[samples.index], DIVERGING, vmin=-SATURATION, vmax=SATURATION)
    _bars(strip, samples, bars)
    for axes in (body, strip):
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
        for edge in np.cumsum(blocks)[:-1]:
            axes.axvline(edge - 0.5, color="white", linewidth=2.5)
    for axes in (top, side, foot):
        axes.set_axis_off()
    top.set_xlim(body.get_xlim())
    _link_columns(figure, body, samples.reindex(columns=list(dict.fromkeys([*bars, "group"]))))
    scale = foot.inset_axes((0, 1 - 0.17 / heights[3], 0.16, 0.08 / heights[3]))
    scale.set_in_layout(False)
    figure.colorbar(image, scale, orientation="horizontal").outline.set_visible(False)
    scale.set_xlabel("Activity (SD)", labelpad=1)
    for line, (name, key) in zip(np.cumsum([0, *lines]), bars.items(), strict=False):
        level = 1 - (0.08 + 1.15 * line * LEGEND_LINE) / heights[3]
        foot.text(0.29, level - 0.09 / heights[3], name.title(), ha="right", va="center", weight="bold")
        shown = dict(list(key.items())[:MOST_IN_LEGEND])
        options = {"bbox_to_anchor": (0.3, level), "bbox_transform": foot.transAxes}
        legend(figure, shown, loc="upper left", ncols=per_line, borderaxespad=0, borderpad=0.3, **options)
    return figure, top, side, body


def _bars(axes: Axes, samples: pd.DataFrame, bars: Mapping[str, Colours]) -> None:
    if bars:
        fills = [[key.get(value, NEUTRAL) for value in samples[name]] for name, key in bars.items()]
        axes.imshow(np.stack([to_rgba_array(row) for row in fills]))
    for edge in range(1, len(bars)):
        axes.axhline(edge - 0.5, color="white", linewidth=1.5)
    axes.yaxis.tick_right()
    axes.set_yticks(range(len(bars)), [name.title() for name in bars], weight="bold")
    axes.tick_params(length=0)


def _column_trees(axes: Axes, trees: list[Tree]) -> None:
    leaves = sum(len(tree.leaves) for tree in trees)
    for tree in trees:
        draw_tree(axes, tree, width=0.6 if leaves < 300 else 0.3)
    axes.set_ylim(0, 1.02 * max(tree.height for tree in trees))


def _link_columns(figure: Drawing, axes: Axes, samples: pd.DataFrame) -> None:
    """An unseen box on each column, which names its sample and leads to that sample's page."""
    low, high = axes.get_ylim()
    edges = np.arange(len(samples)) - 0.5
    boxes = [[(x, low), (x + 1, low), (x + 1, high), (x, high)] for x in edges]
    columns = PolyCollection(boxes, facecolors=(1, 1, 1, 0), linewidths=0, clip_on=False)
    axes.add_collection(columns, autolim=False)
    hints = (
        Hint(" · ".join(map(label, dict.fromkeys([name, *filter(pd.notna, about)]))), sample_link(name))
        for name, *about in samples.itertuples()
    )
    figure.hint(columns, hints, "columns-of-samples")
