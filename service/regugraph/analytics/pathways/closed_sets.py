"""The compiled kernels of the rule search. A set of samples is a row of 64-bit words."""

import math
from typing import Any, NamedTuple

import numba
from numba.extending import intrinsic

from regugraph.analytics.arrays import Indices, Mask, Vector


class Stack(NamedTuple):
    """The path of a depth-first search, one row a level.

    A level is a closed itemset: its `members`, and the samples that hold them all, in the class
    (`inside`) and out of it (`outside`). Its `candidates`, the items that may extend it, come in
    descending order of the `supports` that they would leave. Branch k adds candidate k and may go
    on to add the earlier ones, so at least `floors[k]` outside samples stay whatever it does.
    """

    members: Mask
    inside: Indices
    outside: Indices
    candidates: Indices
    supports: Indices
    floors: Indices
    branches: Indices
    taken: Indices


@intrinsic
def _popcount(context: Any, word: Any) -> Any:
    """The processor's own count of set bits, which numba does not expose."""
    return numba.int64(word), lambda _context, builder, _types, words: builder.ctpop(*words)


@numba.njit(cache=True, error_model="numpy")
def fisher_logs(inside: Indices, outside: Indices, own: int, other: int, logs: Vector) -> None:
    """Fill `logs` with the log of Fisher's one-sided p, for rules with a lift above 1.

    Each rule holds for `inside` of its class's `own` samples and `outside` of the `other` ones.
    """
    margins = math.lgamma(own + 1) + math.lgamma(other + 1) - math.lgamma(own + other + 1)
    for rule in range(inside.shape[0]):
        a, b = inside[rule], outside[rule]
        c, d = own - a, other - b
        cells = math.lgamma(a + 1) + math.lgamma(b + 1) + math.lgamma(c + 1) + math.lgamma(d + 1)
        term = tail = 1.0
        step = 0
        while term > 1e-17:
            term *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
            tail += term
            step += 1
        totals = math.lgamma(a + b + 1) + math.lgamma(c + d + 1)
        logs[rule] = margins + totals - cells + math.log(tail)


@numba.njit(cache=True)
def search(
    inside: Indices,
    outside: Indices,
    allowed: Indices,
    stack: Stack,
    level: int,
    found: Mask,
    counts: Indices,
    budget: int,
) -> tuple[int, int, int]:
    """Go on with the search until it ends (level -1), `found` is full or `budget` is spent.

    `inside` and `outside` are each item's samples. An itemset held by `a` samples of the class
    is wanted if at most `allowed[a]` others hold it: its members go to `found` and these two
    numbers to `counts`. Returns the level reached, the itemsets found and the work done.
    """
    filled = work = 0
    while level >= 0 and filled < found.shape[0] and work < budget:
        branch = stack.taken[level]
        if branch == stack.branches[level]:
            level -= 1
            continue
        stack.taken[level] += 1
        support = stack.supports[level, branch]
        if stack.floors[level, branch] > allowed[support]:
            continue
        work += inside.shape[0] + branch * (inside.shape[1] + outside.shape[1])
        if not _descend(inside, outside, allowed, stack, level, branch):
            continue
        level += 1
        _bound(outside, stack, level)
        size = 0
        for item in range(found.shape[1]):
            found[filled, item] = stack.members[level, item]
            size += stack.members[level, item]
        others = _shared(stack.outside[level], stack.outside[level])
        counts[filled, 0], counts[filled, 1] = support, others
        filled += size > 1 and others <= allowed[support]
    return level, filled, work


@numba.njit()
def _descend(
    inside: Indices, outside: Indices, allowed: Indices, stack: Stack, level: int, branch: int
) -> bool:
    """Fill the next level with the branch's closure; false if that belongs to another branch."""
    child, added = level + 1, stack.candidates[level, branch]
    holders, members = stack.inside[child], stack.members[child]
    _intersect(stack.inside[level], inside[added], holders)
    _intersect(stack.outside[level], outside[added], stack.outside[child])
    for item in range(members.shape[0]):
        members[item] = stack.members[level, item] or item == added

    candidates, supports, count = stack.candidates[child], stack.supports[child], 0
    for earlier in range(branch):
        item = stack.candidates[level, earlier]
        support = _shared(holders, inside[item])
        if support == stack.supports[level, branch]:
            members[item] = True
            _intersect(stack.outside[child], outside[item], stack.outside[child])
        elif allowed[support] >= 0:
            place = count
            while place > 0 and supports[place - 1] < support:
                candidates[place], supports[place] = candidates[place - 1], supports[place - 1]
                place -= 1
            candidates[place], supports[place] = item, support
            count += 1
    stack.branches[child], stack.taken[child] = count, 0
    return _is_closed(inside, holders, members)


@numba.njit()
def _is_closed(inside: Indices, holders: Indices, members: Mask) -> bool:
    for item in range(members.shape[0]):
        if not members[item]:
            word = 0
            while word < holders.shape[0] and holders[word] & inside[item, word] == holders[word]:
                word += 1
            if word == holders.shape[0]:
                return False
    return True


@numba.njit()
def _bound(outside: Indices, stack: Stack, level: int) -> None:
    """Fill the level's floors. The next level's row is free to serve as scratch space."""
    staying = stack.outside[level + 1]
    _intersect(stack.outside[level], stack.outside[level], staying)
    for branch in range(stack.branches[level]):
        _intersect(staying, outside[stack.candidates[level, branch]], staying)
        stack.floors[level, branch] = _shared(staying, staying)


@numba.njit()
def _intersect(first: Indices, second: Indices, both: Indices) -> None:
    for word in range(both.shape[0]):
        both[word] = first[word] & second[word]


@numba.njit()
def _shared(first: Indices, second: Indices) -> int:
    count = 0
    for word in range(first.shape[0]):
        count += _popcount(first[word] & second[word])  # type: ignore[call-arg]
    return count
