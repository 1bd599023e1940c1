"""A run's dendrograms. Those of samples are worked out when asked for, and never stored."""

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.regulators.profiles import standardise
from regugraph.analytics.subtypes.dendrograms import tree_nodes
from regugraph.analytics.subtypes.groups import group_means
from regugraph.analytics.subtypes.model import SubtypeModel, space_of
from regugraph.analytics.subtypes.ward import correlation_coordinates, ward_tree
from regugraph.workflows.subtypes.stored import (
    fitted_patients,
    read_activities,
    read_model,
    read_samples,
)
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run
from regugraph_cypher.studies import Cohort, read_cohort

Tree = tuple[Matrix, list[str]]


def dendrograms(graph: Graph, run: Run) -> pd.DataFrame:
    """Each node of the Ward trees of patients, clusters, regulators and, in group mode, groups."""
    model, patients = read_model(graph, run), fitted_patients(read_samples(graph, run))
    activities = read_activities(graph, run).loc[patients.index].to_numpy().T
    clustered = np.array(model.regulators.regulons.names)[model.clusters.membership >= 0]
    trees: dict[str, Tree] = {"regulators": (model.clusters.tree, clustered.tolist())}
    if len(patients) > 1:
        points = space_of(model, activities).points(activities)
        trees["samples"] = ward_tree(points), patients.index.tolist()
        trees["clusters"] = _by_correlation(activities.T), list(model.clusters.names)
    if run.settings["by_group"]:
        cohort = read_cohort(graph, run.study, names=patients.index)
        trees |= group_trees(model, cohort, patients["group"])
    nodes = {name: tree_nodes(*tree) for name, tree in trees.items()}
    return pd.concat(nodes, names=["tree"]).reset_index("tree").reset_index(drop=True)


def group_trees(model: SubtypeModel, cohort: Cohort, groups: pd.Series) -> dict[str, Tree]:
    """The average patient of each of `groups` (by sample), clustered in two ways."""
    diagnoses, names = pd.factorize(groups, sort=True)
    if model.subtyping is None or len(names) < 2:
        return {}
    columns = cohort.samples.index.get_indexer(groups.index)
    expression = group_means(standardise(cohort.values, columns), diagnoses)
    log_ratios = group_means(model.regulators.log_ratios(cohort.values, columns), diagnoses)
    points = model.subtyping.partition.space.points(model.activities(log_ratios))
    return {
        "groups by activity": (ward_tree(points), names.tolist()),
        "groups by expression": (_by_correlation(expression), names.tolist()),
    }


def _by_correlation(columns: Matrix) -> Matrix:
    return ward_tree(correlation_coordinates(columns))
