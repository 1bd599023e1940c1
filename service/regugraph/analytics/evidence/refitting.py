"""A run's whole fit once more, on some of its patients, beside the rival methods."""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Indices, Matrix
from regugraph.analytics.evidence.baselines import complete_profiles, gsva_labels, pam_labels
from regugraph.analytics.evidence.stability import Refit
from regugraph.analytics.regulators.regulons import Regulons
from regugraph.analytics.subtypes.groups import fit_groups
from regugraph.analytics.subtypes.model import cut, fit


@dataclass(frozen=True)
class Recipe:
    """What a run was fitted on, and how. `patients` and `controls` are columns of `values`.

    `k` is None where the fit chose it. `solutions` are the numbers of subtypes to judge.
    """

    values: Matrix
    regulons: Regulons
    patients: Indices
    controls: Indices
    origins: Indices
    method: str
    k: int | None
    seed: int
    solutions: tuple[int, ...]

    @property
    def memory(self) -> int:
        """Roughly the bytes that one refit needs: copies of the values, and PAM's distances."""
        return 3 * self.values.nbytes + 12 * len(self.patients) ** 2


def refit_patients(recipe: Recipe, rivals_k: int | None, drawn: Indices) -> Refit:
    """Learn everything anew from the patients at `drawn`; with `rivals_k`, by PAM and GSVA too.

    The number is chosen even where the run was given one, since a cut through a continuum comes
    back as stably as true subtypes do, and only the test tells them apart.
    """
    patients = recipe.patients[drawn]
    found = fit(
        recipe.values,
        recipe.regulons,
        patients=patients,
        controls=recipe.controls,
        method=recipe.method,
        seed=recipe.seed,
        origins=recipe.origins[drawn],
    )
    cuts = {k: cut(found, k).labels for k in recipe.solutions}
    labels = cut(found, recipe.k).labels if recipe.k else found.labels
    rivals = {}
    if rivals_k:
        profiles = complete_profiles(recipe.values, patients)
        rivals["PAM"] = pam_labels(profiles, rivals_k)
        rivals["GSVA"] = gsva_labels(profiles, recipe.regulons.members, rivals_k)
    return Refit(drawn, labels, cuts, rivals, chosen=max(found.model.k, 1))


def refit_groups(recipe: Recipe, diagnoses: Indices, drawn: Indices) -> Refit:
    """The same in group mode: average the diagnoses anew, and cluster them."""

    def labels(k: int | None) -> Indices:
        present, numbered = np.unique(diagnoses[drawn], return_inverse=True)
        return fit_groups(
            recipe.values,
            recipe.regulons,
            patients=recipe.patients[drawn],
            controls=recipe.controls,
            diagnoses=numbered,
            method=recipe.method,
            k=k and min(k, len(present)),
        ).labels

    own, cuts = labels(None), {k: labels(k) for k in recipe.solutions}
    return Refit(drawn, cuts[recipe.k] if recipe.k else own, cuts, {}, chosen=int(own.max()) + 1)
