"""Whether subtypes hold up: their stability, their agreement with known groups, and survival."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from regugraph.views.figures.colours import DOWN, NEUTRAL, Colours, legend
from regugraph.views.figures.drawing import INK, MUTED, NARROW, Drawing, Hint, label
from regugraph.views.pages import readable
from regugraph.workflows.evidence.tables import STABLE
from regugraph_messages import counted


def stability(table: pd.DataFrame, colours: Colours) -> Drawing:
    """A dot and an interval for each subtype of each solution; the current one is in colour."""
    table = table.dropna(subset="stability")
    figure = Drawing(NARROW + 1, 2.8)
    axes = figure.add_subplot(ylim=(0, 1.05), xlabel="Number of subtypes")
    axes.set_ylabel("Stability (Jaccard index)")
    solutions = table.groupby("k")
    offsets = solutions.cumcount() - (solutions["k"].transform("size") - 1) / 2
    x = solutions.ngroup() + offsets * min(0.13, 0.75 / table["k"].max())
    fills = [colours.get(name, NEUTRAL) for name in table["subtype"]]
    axes.vlines(x, table["low"], table["high"], fills, linewidth=1.2)
    hints = (
        Hint(f"{row.subtype}, {counted(row.samples, 'patient')}: {row.stability:.2f}")
        for row in table.itertuples()
    )
    figure.hint(axes.scatter(x, table["stability"], 34, fills, ec=INK, lw=0.5, zorder=3), hints)
    axes.axhline(STABLE, color=MUTED, linewidth=0.7, linestyle=(0, (4, 3)))
    shares = solutions["chosen"].first()
    names = [f"{k}\nchosen in {share:.0%}" if share > 0 else str(k) for k, share in shares.items()]
    axes.set_xticks(range(len(names)), names)
    axes.set_xlim(-0.5, len(names) - 0.5)
    for place in np.flatnonzero(solutions["current"].first()):
        axes.axvspan(place - 0.5, place + 0.5, color="#f1f3f5", zorder=0, linewidth=0)
    if colours:
        legend(figure, colours, loc="outside right upper", title="Subtype")
    return figure


def agreement(table: pd.DataFrame) -> Drawing:
    """Each method's adjusted Rand index, ours first."""
    figure = Drawing(NARROW, 0.75 + 0.3 * len(table))
    axes = figure.add_subplot(xlabel="Adjusted Rand index with the known groups")
    rows = range(len(table))
    axes.barh(rows, table["ari"], 0.6, color=[DOWN, *[NEUTRAL] * (len(table) - 1)])
    axes.hlines(rows, table["low"], table["high"], INK, linewidth=1.1)
    for y, row in enumerate(table.itertuples()):
        text = f"{row.ari:.2f}  ({row.low:.2f} to {row.high:.2f})"
        axes.text(1.02, y, text, va="center", transform=axes.get_yaxis_transform())
    names = [f"regugraph, {table['method'].iloc[0]}", *table["method"].iloc[1:]]
    axes.set_yticks(rows, names)
    axes.tick_params("y", length=0)
    axes.set(xlim=(min(0, 1.1 * table["low"].min()), 1), ylim=(len(table) - 0.4, -0.6))
    axes.grid(axis="x")
    return figure


def survival(curves: pd.DataFrame, summary: pd.DataFrame, colours: Colours) -> Drawing:
    """Kaplan-Meier curves with their 95% bands and censoring marks, over the numbers at risk."""
    heights = [2.9, 0.2 * len(summary)]
    figure = Drawing(NARROW, sum(heights) + 0.9)
    axes, at_risk = figure.subplots(2, height_ratios=heights)
    end = 1.02 * curves["time"].max() or 1
    ticks = [t for t in MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, end) if 0 <= t <= end]
    for row in summary.itertuples():
        curve, colour = curves[curves["subtype"] == row.subtype], colours[row.subtype]
        time = curve["time"]
        axes.fill_between(time, curve["low"], curve["high"], step="post", fc=colour, alpha=0.11)
        [line] = axes.step(time, curve["survival"], where="post", color=colour, linewidth=1.7)
        about = f"{counted(row.events, 'event')} in {row.patients}; median {readable(row.median)}"
        figure.hint(line, [Hint(f"{row.subtype}: {about}")])
        censored = curve[curve["censored"] > 0]
        axes.plot(censored["time"], censored["survival"], "|", color=colour, markersize=6)
    if pd.notna(p := summary["p"].iloc[0]):
        axes.set_title(f"Log-rank p = {readable(p)}", loc="left", weight="normal")
    axes.set(xticks=ticks, xlim=(-0.03 * end, end), ylim=(0, 1.02), ylabel="Survival probability")
    axes.set_xlabel("Time, in the sheet's unit")
    legend(
        figure,
        {name: colours[name] for name in summary["subtype"]},
        loc="outside right upper",
        title="Subtype",
    )
    _numbers_at_risk(at_risk, curves, ticks)
    at_risk.set_xlim(axes.get_xlim())
    return figure


def _numbers_at_risk(axes: Axes, curves: pd.DataFrame, times: list[float]) -> None:
    subtypes = curves.groupby("subtype", sort=False)
    for y, (_, curve) in enumerate(subtypes):
        for time in times:
            left = max(curve["at_risk"][curve["time"] >= time], default=0)
            axes.text(time, y, f"{left:,}", ha="center", va="center")
    axes.set_yticks(range(subtypes.ngroups), [label(name) for name, _ in subtypes])
    axes.set(xticks=[], ylim=(subtypes.ngroups - 0.5, -0.5))
    axes.set_title("Patients at risk", loc="left", size=8.5)
    axes.tick_params(length=0, pad=7)
    axes.spines[:].set_visible(False)
