"""Label permutations that respect patients and batches."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import comb, prod

import numpy as np

from regugraph.analytics.arrays import Indices, Mask


@dataclass(frozen=True)
class Design:
    """Each sample's class, and the codes of its patient and its block.

    With `unpaired`, a patient's two classes are permuted as if they came from two patients.
    """

    is_case: Mask
    patients: Indices
    blocks: Indices
    unpaired: bool = False

    @property
    def pairs(self) -> int:
        """The number of patients within whom labels are swapped."""
        return len(np.intersect1d(self.owners[self.is_case], self.owners[~self.is_case]))

    @property
    def owners(self) -> Indices:
        """Each sample's patient, as the permutations see it."""
        return 2 * self.patients + self.is_case if self.unpaired else self.patients

    def subset(self, samples: Mask) -> "Design":
        return Design(
            self.is_case[samples], self.patients[samples], self.blocks[samples], self.unpaired
        )


@dataclass(frozen=True)
class Exchanges:
    """Which labels may change places.

    A *unit* is what carries one label: a sample of a patient who has both classes, or else a
    whole patient. Labels move only among the units of one *stratum*: the samples of that patient
    in one block, or the whole patients of one block.
    """

    unit_of: Indices
    is_case: Mask
    strata: tuple[Indices, ...]

    @property
    def truth(self) -> Mask:
        """The true labelling of the samples."""
        return self.is_case[self.unit_of]

    @cached_property
    def count(self) -> int:
        """The number of distinct labellings, the true one included."""
        return prod(comb(len(units), int(self.is_case[units].sum())) for units in self.strata)

    @property
    def smallest_p(self) -> float:
        """The least two-sided p-value: a labelling ties with its mirror image, if it has one."""
        mirrored = all(2 * self.is_case[units].sum() == len(units) for units in self.strata)
        return (2 if mirrored else 1) / self.count

    def draw(self, count: int, rng: np.random.Generator) -> Mask:
        """`count` random labellings x samples; or every false one, where there are no more."""
        if self.count - 1 <= count:
            return self._all_false()[:, self.unit_of]
        labels = np.tile(self.is_case, (count, 1))
        for units in self.strata:
            labels[:, units] = rng.permuted(labels[:, units], axis=1)
        return labels[:, self.unit_of]

    def _all_false(self) -> Mask:
        choices = [combinations(units, self.is_case[units].sum()) for units in self.strata]
        labels = np.zeros((self.count, len(self.is_case)), dtype=bool)
        for row, cases in zip(labels, product(*choices), strict=True):
            row[[unit for stratum in cases for unit in stratum]] = True
        false: Mask = labels[(labels != self.is_case).any(axis=1)]
        return false


def exchanges(design: Design) -> Exchanges:
    """Swap within a patient who has both classes, move the others whole, and stay in a block."""
    samples_of = defaultdict(list)
    for sample, patient in enumerate(design.owners.tolist()):
        samples_of[patient].append(sample)

    unit_of = np.empty(len(design.is_case), dtype=np.intp)
    is_case: list[bool] = []
    strata = defaultdict(list)
    for patient, samples in samples_of.items():
        paired = len(set(design.is_case[samples].tolist())) == 2
        for unit in [[sample] for sample in samples] if paired else [samples]:
            blocks = frozenset(design.blocks[unit].tolist())
            strata[patient if paired else None, blocks].append(len(is_case))
            unit_of[unit] = len(is_case)
            is_case.append(design.is_case[unit[0]])
    return Exchanges(unit_of, np.array(is_case), tuple(map(np.array, strata.values())))
