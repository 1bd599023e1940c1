"""Telling counts, linear values, log values and betas apart, by the values themselves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regugraph_loaders.studies.matrix import Matrix, Scale, Values
from regugraph_messages import RegugraphError, listing, note, warn

HIGHEST_LOG = 32
LOWEST_LINEAR_PEAK = 100
# Arrays that were rounded to whole numbers have next to no zeros; libraries always have some.
FEWEST_ZEROS = 0.005
CENTRED_SHARE = 0.3
LONG_TAIL = 6
OTHER_UNIT = 10
_PLACEHOLDERS = (-99, -999, -9999)
_SAMPLES_A_STEP = 16
_ASK = "If all the samples are on one scale, say which with --scale counts, linear or log."

WORDS: dict[Scale, str] = {
    "counts": "counts",
    "linear": "linear values",
    "log": "log values",
    "beta": "methylation betas",
}


@dataclass(frozen=True)
class Traits:
    """For each sample: its lowest and highest value, and the shares of four kinds of value."""

    lowest: Values
    peak: Values
    measured: NDArray[np.float64]
    zeros: NDArray[np.float64]
    negative: NDArray[np.float64]
    fractional: NDArray[np.float64]

    @classmethod
    def of(cls, values: Values) -> "Traits":
        steps = range(0, values.shape[1], _SAMPLES_A_STEP)
        parts = [_traits(values[:, start : start + _SAMPLES_A_STEP]) for start in steps]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def like_counts(self) -> NDArray[np.bool_]:
        whole: NDArray[np.bool_] = (self.fractional == 0) & (self.lowest >= 0)
        return whole & (self.zeros >= FEWEST_ZEROS)


@dataclass(frozen=True)
class Extent:
    """The range of a study's samples in their traits, against which a new sample is checked."""

    peak: tuple[float, float]
    negative: tuple[float, float]
    fractional: tuple[float, float]
    measured: float

    @classmethod
    def of(cls, traits: Traits) -> "Extent":
        chosen = (traits.peak, traits.negative, traits.fractional)
        peak, negative, fractional = ((float(t.min()), float(t.max())) for t in chosen)
        return cls(peak, negative, fractional, float(traits.measured.min()))


def choose_scale(matrix: Matrix, traits: Traits, asked: Scale | None, methylation: bool) -> Scale:
    """The scale that was asked for, that the format states, or that the values show."""
    low, high = traits.lowest.min(), traits.peak.max()
    values = f"The values of {matrix.source} run from {low:.4g} to {high:.4g}"
    if methylation:
        return _of_methylation(values, asked, low >= 0 and high <= 1)
    scale = asked or matrix.scale or _detect(matrix, traits, values)
    _refuse_placeholders(matrix, traits, scale)
    if scale == "counts" and low < 0:
        raise RegugraphError(f"{values}, and counts are never negative. Is --scale right?")
    if asked == "log" and traits.peak.min() > 10 * LOWEST_LINEAR_PEAK:
        warn(f"{values}, which is very high for --scale log.")
    note(f"{values}: taken as {WORDS[scale]}{'' if asked else '; --scale overrides that'}.")
    return scale


def check_scale(matrix: Matrix, asked: Scale | None, scale: Scale, extent: Extent) -> None:
    """Refuse new samples that are not on the study's `scale`. Each is judged by itself."""
    traits, stated = Traits.of(matrix.values), asked or matrix.scale
    if stated not in (None, scale) and (stated, scale) != ("linear", "beta"):
        _refuse(f"{matrix.source} has {WORDS[stated or scale]}", scale)
    _refuse_placeholders(matrix, traits, scale)
    for kind, unlike in _other_scales(traits, scale, extent, bool(stated)).items():
        if unlike.any():
            low, high = traits.lowest[unlike].min(), traits.peak[unlike].max()
            names = listing(np.array(matrix.samples)[unlike], 3)
            _refuse(
                f"{matrix.source} seems to have {kind} ({names}: {low:.4g} to {high:.4g})", scale
            )


def check_unit(matrix: Matrix, sizes: Values, extent: Extent) -> None:
    """Estimated counts and TPM are both linear values, but only the counts grow with length."""
    peak = Traits.of(matrix.values).peak
    brighter = (sizes > OTHER_UNIT) & (peak > extent.peak[1])
    dimmer = (sizes < 1 / OTHER_UNIT) & (peak < extent.peak[0])
    if (unlike := brighter | dimmer).any():
        raise RegugraphError(
            f"In {matrix.source}, the values of {listing(np.array(matrix.samples)[unlike], 3)} are "
            f"{np.median(sizes[unlike]):.2g} times the study's, so they seem to have another unit, "
            "as counts and TPM have. If they were processed as its samples were, pass "
            "--scale linear."
        )


def _traits(values: Values) -> tuple[NDArray[np.floating], ...]:
    present = np.count_nonzero(values == values, axis=0)
    zeros = np.count_nonzero(values == 0, axis=0)
    return (
        np.fmin.reduce(values),
        np.fmax.reduce(values),
        present / len(values),
        zeros / present,
        np.count_nonzero(values < 0, axis=0) / present,
        np.count_nonzero(values > np.floor(values), axis=0) / (present - zeros),
    )


def _detect(matrix: Matrix, traits: Traits, values: str) -> Scale:
    high = traits.peak.max()
    if not traits.fractional.any():
        if high <= 2 and traits.lowest.min() >= -2:
            raise RegugraphError(f"{values}, in whole numbers: these are calls, not expression.")
        if high <= HIGHEST_LOG and len(matrix.identifiers) > 1_000:
            raise RegugraphError(
                f"{values}, in whole numbers: rounded logs, or very few reads? {_ASK}"
            )
        sparse = traits.zeros.mean() >= FEWEST_ZEROS and traits.lowest.min() >= 0
        return "counts" if sparse else "linear"
    if traits.lowest.min() >= 0 and high <= 1:
        raise RegugraphError(
            f"{values}. For betas pass --assay methylation; otherwise say what they are with "
            "--scale linear or --scale log."
        )
    # Z-scores and log-ratios lie around zero, and may have a few outliers far above any log.
    centred = traits.negative.mean() > CENTRED_SHARE and np.median(traits.lowest) > -HIGHEST_LOG
    if centred or (high <= HIGHEST_LOG and not _has_long_tail(matrix.values)):
        return "log"
    logged = (traits.peak <= HIGHEST_LOG) & (traits.fractional > 0)
    if high >= LOWEST_LINEAR_PEAK and not logged.any():
        _refuse_counts_among_others(matrix, traits)
        return "linear"
    odd = logged if 2 * logged.sum() < len(logged) else ~logged
    apart = f", but not alike in {listing(np.array(matrix.samples)[odd], 3)}" if odd.any() else ""
    raise RegugraphError(f"{values}{apart}, so they could be log or linear. {_ASK}")


def _refuse_placeholders(matrix: Matrix, traits: Traits, scale: Scale) -> None:
    if scale == "log" and (lowest := traits.lowest.min()) in _PLACEHOLDERS:
        raise RegugraphError(
            f"{matrix.source} has {lowest:g} among log values. If it marks a missing value, write "
            "NA or leave the cell empty."
        )


def _refuse_counts_among_others(matrix: Matrix, traits: Traits) -> None:
    """Sequencing centres send each sample's counts and its FPKM in one table."""
    names, others = np.array(matrix.samples), traits.fractional > 0.9
    if traits.like_counts.any() and others.any():
        raise RegugraphError(
            f"{matrix.source} has counts ({listing(names[traits.like_counts], 3)}) beside other "
            f"values ({listing(names[others], 3)}). Keep the columns of one kind. {_ASK}"
        )


def _has_long_tail(values: Values) -> bool:
    """Linear values can be as small as logs, but their highest lie far above the rest."""
    some = values[:, :: 1 + values.shape[1] // _SAMPLES_A_STEP]
    positive = some[some > 0]
    return not (some < 0).any() and bool(positive.max() > LONG_TAIL * np.quantile(positive, 0.9))


def _of_methylation(values: str, asked: Scale | None, within_one: bool) -> Scale:
    if asked == "log":
        note(f"{values}: taken as M-values, and turned into betas.")
        return "log"
    if not within_one or asked == "counts":
        raise RegugraphError(
            f"{values}; methylation is read as betas, from 0 to 1. For M-values pass --scale log."
        )
    note(f"{values}: taken as {WORDS['beta']}.")
    return "beta"


def _other_scales(
    traits: Traits, scale: Scale, extent: Extent, stated: bool
) -> dict[str, NDArray[np.bool_]]:
    """The samples that show each sign of another scale. No sample of the study itself does."""
    if scale == "beta":
        return {"values outside 0 to 1": (traits.lowest < 0) | (traits.peak > 1)}
    if scale == "log":
        return {
            "linear values": traits.peak > max(1.5 * HIGHEST_LOG, 2 * extent.peak[1]),
            "betas": (traits.lowest >= 0) & (traits.peak <= 1) & (extent.peak[0] > 2),
            "log-ratios or z-scores": traits.negative > extent.negative[1] + CENTRED_SHARE,
            "levels, not log-ratios": traits.negative < extent.negative[0] - CENTRED_SHARE,
        }
    dim = (traits.peak <= HIGHEST_LOG) & (traits.peak < extent.peak[0] / 2)
    signs = {"log values": dim & (traits.fractional > 0)}
    if scale == "counts" and not stated:
        signs["linear values, such as TPM"] = traits.fractional > extent.fractional[1] + 0.5
    if scale == "linear" and not stated:
        signs["counts"] = traits.like_counts & (extent.fractional[0] > 0.5)
    return signs


def _refuse(finding: str, scale: Scale) -> None:
    raise RegugraphError(
        f"{finding}, and the study was loaded from {WORDS[scale]}. New samples must be on the "
        "study's scale, and processed as its samples were."
    )
