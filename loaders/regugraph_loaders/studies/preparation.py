"""From a file's values to one log value for each gene, in a way that one sample can follow alone.

    x = rows of one name merged;  size = median(x / level) over the anchor rows
    value = log2(max(x, 0) / size + floor);  a gene is the mean of the rows kept for it

Log values and betas skip the size and the logarithm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_loaders.studies.matrix import Scale, Values
from regugraph_loaders.studies.scales import Extent
from regugraph_messages import RegugraphError, counted, note

Collapse = Literal["max", "mean"]
Indices = NDArray[np.intp]

FEWEST_READS = 10
EXPRESSING_SHARE = 0.05
ANCHOR_SHARE = 0.25
FLOOR_QUANTILE = 0.25


@dataclass(frozen=True)
class Settings:
    scale: Scale
    collapse: Collapse
    methylation: bool
    of_probes: bool
    extent: Extent

    @property
    def is_linear(self) -> bool:
        return self.scale in ("counts", "linear")


@dataclass(frozen=True)
class Preparation:
    """What was learned from a study's file. `rows[i]` is measured for `genes[targets[i]]`.

    `levels` is the cohort's mean of each row that anchors a sample's size, and NaN for the others.
    """

    settings: Settings
    genes: tuple[str, ...]
    rows: tuple[str, ...]
    targets: Indices
    levels: Values
    floor: float


@dataclass(frozen=True)
class Selection:
    """Where a file has each wanted row: `lines[starts[i]:starts[i + 1]]` for `found[i]`."""

    size: int
    found: Indices
    lines: Indices
    starts: Indices

    @classmethod
    def of(
        cls, wanted: Sequence[str], names: Sequence[str], lines: Sequence[int] = ()
    ) -> "Selection":
        """`names[i]` is a name of the file's line `lines[i]`, by default i. Both may repeat."""
        ours = pd.DataFrame({"name": pd.array(wanted, str), "position": range(len(wanted))})
        theirs = pd.DataFrame({"name": pd.array(names, str), "line": lines or range(len(names))})
        pairs = ours.merge(theirs, on="name").sort_values("position")
        found, starts = np.unique(pairs["position"].to_numpy(), return_index=True)
        return cls(len(wanted), found, pairs["line"].to_numpy(), starts)

    def take(self, sample: Values, collapse: Collapse) -> Values:
        """Lines of one name cannot be told apart in a later file, so they merge in each sample."""
        values = sample[self.lines]
        if len(self.starts) < len(self.lines):
            highest = collapse == "max"
            values = (
                np.fmax.reduceat(values, self.starts) if highest else _mean(values, self.starts)
            )
        taken = np.full(self.size, np.nan, np.float32)
        taken[self.found] = values
        return taken


def fit(
    values: Values,
    names: Sequence[str],
    links: pd.DataFrame,
    order: Indices,
    settings: Settings,
) -> Preparation:
    """Learn the rows, their levels and the floor. `order` is the samples' order by name."""
    links = links.sort_values(["gene", "row"], ignore_index=True)
    selection = Selection.of(links["row"], names)

    def samples() -> Iterator[Values]:
        return (selection.take(values[:, n], settings.collapse) for n in order)

    if settings.is_linear:
        means = _row_means(np.maximum(sample, 0) for sample in samples())
        links = links.assign(level=_anchors(means), mean=means, kept=means > 0)
        levels = links["level"].to_numpy()
        if settings.scale == "counts":
            reading = sum(sample >= FEWEST_READS * _size(sample, levels) for sample in samples())
            links["kept"] = reading >= max(1, round(EXPRESSING_SHARE * len(order)))
    else:
        means = _row_means(samples())
        links = links.assign(level=np.float32("nan"), mean=means, kept=~np.isnan(means))
    return _with_rows(settings, links)


def prepare(
    preparation: Preparation, selection: Selection, values: Values, order: Indices
) -> Values:
    """Genes x the samples at `order`. Each column depends on that sample's values alone."""
    prepared = np.empty((len(preparation.genes), len(order)), np.float32, order="F")
    settings = preparation.settings
    starts = np.flatnonzero(np.diff(preparation.targets, prepend=-1))
    for position, column in enumerate(order):
        sample = selection.take(values[:, column], settings.collapse)
        if settings.is_linear:
            sample = np.divide(np.maximum(sample, 0), _size(sample, preparation.levels))
            sample = np.log2(sample + np.float32(preparation.floor))
        elif settings.methylation and settings.scale == "log":
            sample = np.reciprocal(np.exp2(-sample.clip(-100, 100)) + np.float32(1))
        prepared[:, position] = sample if len(starts) == len(sample) else _mean(sample, starts)
    return prepared


def sizes(preparation: Preparation, selection: Selection, values: Values) -> Values:
    """Each sample's depth or brightness against the study's."""
    samples = (selection.take(sample, preparation.settings.collapse) for sample in values.T)
    return np.array([_size(sample, preparation.levels) for sample in samples])


def _with_rows(settings: Settings, links: pd.DataFrame) -> Preparation:
    kept = links[links["kept"]]
    if settings.collapse == "max":
        kept = kept.loc[kept.groupby("gene", sort=False)["mean"].idxmax()]
    if kept.empty:
        raise RegugraphError("No gene is left: none has values, or enough reads in any sample.")
    targets, genes = pd.factorize(kept["gene"])
    if lost := links["gene"].nunique() - len(genes):
        why = {
            "counts": f"under {FEWEST_READS} reads in nearly all samples",
            "linear": "no value above zero",
        }
        note(f"Dropped {counted(lost, 'gene')} with {why.get(settings.scale, 'no values')}.")
    return Preparation(
        settings,
        genes=tuple(genes),
        rows=tuple(kept["row"]),
        targets=targets,
        levels=kept["level"].to_numpy(np.float32),
        floor=_floor(settings.scale, kept["mean"].to_numpy(float)),
    )


def _floor(scale: Scale, means: NDArray[np.float64]) -> float:
    """The level below which a ratio is noise. Linear values have no unit, so it is relative."""
    if scale == "linear":
        # The quantile is an array's background; one in a million is 1 TPM.
        return float(max(np.quantile(means, FLOOR_QUANTILE), means.sum() / 1e6))
    return FEWEST_READS if scale == "counts" else 0


def _anchors(means: Values) -> Values:
    """The levels of the brightest rows, which neither background nor a shallow library hides."""
    expressed = means[means > 0]
    lowest = np.quantile(expressed, 1 - ANCHOR_SHARE) if len(expressed) > 400 else 0
    return np.where((means >= lowest) & (means > 0), means, np.float32("nan"))


def _size(sample: Values, levels: Values) -> np.float32:
    """Depth or brightness against the cohort: the median of ratios (Anders and Huber 2010)."""
    ratios = sample / levels
    ratios = ratios[ratios > 0]
    return np.float32(np.median(ratios) if len(ratios) else 1)


def _row_means(samples: Iterator[Values]) -> Values:
    total, number = np.zeros(1), np.zeros(1)
    for sample in samples:
        present = sample == sample
        total, number = total + np.where(present, sample, 0), number + present
    return _ratio(total, number)


def _mean(values: Values, starts: Indices) -> Values:
    present = values == values
    total = np.add.reduceat(np.where(present, values, 0), starts, dtype=np.float64)
    return _ratio(total, np.add.reduceat(present, starts, dtype=np.float64))


def _ratio(total: NDArray[np.float64], number: NDArray[np.float64]) -> Values:
    return (total / np.where(number > 0, number, np.nan)).astype(np.float32)
