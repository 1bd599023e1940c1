"""The exact best n of BiMax's biclusters, as rules {pathway-set} => class.

A bicluster is a closed itemset of one class's samples. There can be billions, so they are not
listed: the n-th best so far sets how many other samples a rule of each support may match, and
that limit prunes the search.
"""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Indices, Mask, Vector
from regugraph.analytics.pathways.closed_sets import Stack, fisher_logs, search
from regugraph.analytics.pathways.settings import Thresholds
from regugraph_messages import RegugraphError

WORK_LIMIT = 10_000_000_000  # operations on words of 64 samples, for one class
WORK_AT_ONCE = 50_000_000  # between looks at Ctrl-C
FOUND_AT_ONCE = 512
ROUNDING = 1e-9


@dataclass(frozen=True)
class Rules:
    """Rules x items, best first, and how many samples in and out of the class hold each rule."""

    items: Mask
    inside: Indices
    outside: Indices
    log_p: Vector


def mine_rules(
    items: Mask, in_class: Mask, thresholds: Thresholds, *, work_limit: int = WORK_LIMIT
) -> Rules:
    """The class's best rules in `items` (items x samples): by Fisher's p, fewest items, then order.

    Raises `RegugraphError` rather than return rules that may not be the best.
    """
    sizes = int(in_class.sum()), int((~in_class).sum())
    allowed = _allowed_by(thresholds, *sizes)
    usable = np.flatnonzero(allowed[items[:, in_class].sum(axis=1)] >= 0)
    # The root of the search is one more item, which every sample has.
    rows = np.vstack([items[usable], np.ones(len(in_class), dtype=bool)])
    inside, outside = _bitsets(rows[:, in_class]), _bitsets(rows[:, ~in_class])
    stack = _root(inside, outside, sizes[0])
    found = np.empty((max(FOUND_AT_ONCE, thresholds.top), len(usable)), dtype=bool)
    counts = np.empty((len(found), 2), dtype=np.int64)

    best = Rules(found[:0], counts[:0, 0], counts[:0, 1], np.empty(0))
    level = work = 0
    while level >= 0:
        if work > work_limit:
            raise _too_much_work(thresholds)
        level, filled, done = search(
            inside, outside, allowed, stack, level, found, counts, WORK_AT_ONCE
        )
        work += done
        best = _best(best, found[:filled], counts[:filled], sizes, thresholds.top)
        if len(best.log_p) == thresholds.top:
            allowed = _tightened(allowed, best.log_p[-1], sizes)

    chosen = np.zeros((len(best.log_p), len(items)), dtype=bool)
    chosen[:, usable] = best.items
    return Rules(chosen, best.inside, best.outside, best.log_p)


def _allowed_by(thresholds: Thresholds, own: int, other: int) -> Indices:
    """For each count of the class's samples, the most others that a rule may match; -1: no rule."""
    inside = np.arange(own + 1)
    confident = np.floor(inside / thresholds.confidence - inside + ROUNDING)
    lifted = np.ceil(inside * (own + other) / (own * thresholds.lift) - inside - ROUNDING) - 1
    supported = inside >= thresholds.support * own - ROUNDING
    return np.where(supported, np.minimum(confident, lifted).clip(-1), -1).astype(np.int64)


def _tightened(allowed: Indices, log_p: float, sizes: tuple[int, int]) -> Indices:
    """Lower each limit, by bisection, to the last count at which a rule still reaches `log_p`."""
    good, bad = np.full(len(allowed), -1), allowed + 1
    while len(unknown := np.flatnonzero(bad - good > 1)):
        middle = (good[unknown] + bad[unknown]) // 2
        reaches = _log_p(unknown, middle, sizes) <= log_p
        good[unknown[reaches]], bad[unknown[~reaches]] = middle[reaches], middle[~reaches]
    return good


def _log_p(inside: Indices, outside: Indices, sizes: tuple[int, int]) -> Vector:
    """Rounded, so that two tables with the same p-value tie."""
    logs = np.empty(len(inside))
    fisher_logs(inside.copy(), outside.copy(), *sizes, logs)
    return logs.round(7)


def _best(old: Rules, found: Mask, counts: Indices, sizes: tuple[int, int], top: int) -> Rules:
    items = np.vstack([old.items, found])
    inside, outside = np.append(old.inside, counts[:, 0]), np.append(old.outside, counts[:, 1])
    log_p = np.append(old.log_p, _log_p(counts[:, 0], counts[:, 1], sizes))
    alphabetical = np.packbits(~items, axis=1).T[::-1]
    order = np.lexsort((*alphabetical, items.sum(axis=1), log_p))[:top]
    return Rules(items[order], inside[order], outside[order], log_p[order])


def _bitsets(rows: Mask) -> Indices:
    padded = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)


def _root(inside: Indices, outside: Indices, own: int) -> Stack:
    """A level whose one open branch adds the last item, with all the others as candidates."""
    count = len(inside)
    levels = min(count, own) + 3
    return Stack(
        np.zeros((levels, count), dtype=bool),
        np.tile(inside[-1], (levels, 1)),
        np.tile(outside[-1], (levels, 1)),
        candidates=np.tile(np.arange(count), (levels, 1)),
        supports=np.full((levels, count), own),
        floors=np.zeros((levels, count), dtype=np.int64),
        branches=np.full(levels, count),
        taken=np.full(levels, count - 1),
    )


def _too_much_work(thresholds: Thresholds) -> RegugraphError:
    return RegugraphError(
        f"The search for the best {thresholds.top:,} rules of a class passed its limit of work, "
        "and rules from half a search may not be the best. Lower --max-pathways, which helps most, "
        f"or raise --support (now {thresholds.support:g}) or --confidence "
        f"(now {thresholds.confidence:g})."
    )
