"""The whole fit: screen each assay, unite their pathways, and mine each assay for rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix
from regugraph.analytics.pathways.corg import activity, responsive_members
from regugraph.analytics.pathways.limma import moderated_t
from regugraph.analytics.pathways.linear import fit_linear
from regugraph.analytics.pathways.model import (
    AssayModel,
    Pathways,
    PathwaySets,
    item_scores,
    item_states,
)
from regugraph.analytics.pathways.rules import Rules, mine_rules
from regugraph.analytics.pathways.screening import Candidates, Contrast, find_candidates, screen
from regugraph.analytics.pathways.settings import Settings


@dataclass(frozen=True)
class AssayFit:
    """A model with what led to it.

    `tests` has a row for each candidate, and `chosen` says which are the model's pathways.
    `activities` are those of the fitted samples; `rules` are the case's and the control's.
    """

    model: AssayModel
    candidates: Candidates
    tests: pd.DataFrame
    chosen: Indices
    activities: Matrix
    rules: tuple[Rules, Rules]


def fit(
    contrasts: Mapping[str, Contrast],
    genesets: Mapping[str, Sequence[str]],
    settings: Settings,
    *,
    descriptive: bool = False,
) -> dict[str, AssayFit]:
    """Fit each assay's model. A pathway that one assay keeps is mined in all that measure it."""
    candidates = {name: find_candidates(one, genesets, settings) for name, one in contrasts.items()}
    tests = {name: screen(c, settings, descriptive=descriptive) for name, c in candidates.items()}
    union = [kept for name, c in candidates.items() for kept in c.names[tests[name]["rank"] > 0]]
    return {name: _fit_assay(c, tests[name], union, settings) for name, c in candidates.items()}


def _fit_assay(
    candidates: Candidates, tests: pd.DataFrame, union: list[str], settings: Settings
) -> AssayFit:
    chosen = np.flatnonzero(candidates.names.isin(union))
    responsive = candidates.responsive(chosen)
    genes = np.unique(responsive.indices)
    pathways = Pathways(
        tuple(candidates.names[chosen]),
        candidates.scaling.subset(genes),
        responsive[:, genes],
    )
    activities, is_case = activity(candidates.scores, responsive), candidates.design.is_case
    states = item_states(activities)
    rules = mine_rules(states, is_case, settings), mine_rules(states, ~is_case, settings)
    sets = _fit_sets(activities, is_case, rules, robust=settings.robust)
    model = AssayModel(pathways, sets, fit_linear(sets.activities(activities), is_case))
    return AssayFit(model, candidates, tests, chosen, activities, rules)


def _fit_sets(
    activities: Matrix, is_case: Mask, rules: tuple[Rules, Rules], *, robust: bool
) -> PathwaySets:
    """A rule's pathways, signed by its directions: all of them, or those that CORG picks.

    Their genes were chosen on these samples already, and a second greedy choice overfits.
    """
    items = csr_array(np.vstack([of_class.items for of_class in rules]).astype(np.float64))
    spread = np.nanstd(activities, axis=1)
    scores = item_scores(activities, spread)
    responsive = items if robust else responsive_members(scores, items, is_case, moderated_t)
    for_case = np.arange(items.shape[0]) < len(rules[0].items)
    return PathwaySets(for_case, items, responsive, spread)
