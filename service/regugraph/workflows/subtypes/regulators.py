"""The tables of regulators: in one sample or all, and in a subtype, a group or a cluster.

Whatever is said of a subtype, group or cluster comes from the signed score of a contrast between
fitted samples, in both methods. Cluster activities are fitted, and so are no evidence.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Matrix, Vector
from regugraph.analytics.regulators.calls import BEST, RegulatorModel, call_regulators
from regugraph.analytics.regulators.contrasts import rank_contrast, supporting_genes
from regugraph.analytics.regulators.profiles import gene_means
from regugraph.analytics.subtypes.clusters import slopes
from regugraph.analytics.subtypes.model import SubtypeModel
from regugraph.workflows.subtypes.stored import (
    CONTROL,
    PATIENT,
    fitted_patients,
    read_activities,
    read_analysis,
    read_model,
    read_samples,
    read_scores,
)
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import read_pmids, read_tf
from regugraph_cypher.runs import Run
from regugraph_cypher.studies import read_cohort
from regugraph_messages import RegugraphError, choose, listing, note

DRIVERS = 10
REST = "rest"


@dataclass(frozen=True)
class Comparison:
    """Two sets of fitted samples, by name."""

    inside: pd.Index
    outside: pd.Index
    against: str


def regulators(
    graph: Graph,
    run: Run,
    *,
    sample: str | None = None,
    group: str | None = None,
    subtype: str | None = None,
    cluster: str | None = None,
    against: str | None = None,
    regulator: str | None = None,
    top: int | None = None,
) -> pd.DataFrame:
    """Each patient's best regulators; or those of one sample, group, subtype or cluster."""
    subjects = {"sample": sample, "group": group, "subtype": subtype, "cluster": cluster}
    asked = {kind: name for kind, name in subjects.items() if name is not None}
    if len(asked) > 1:
        raise RegugraphError(f"Pass only one of {listing(f'--{kind}' for kind in asked)}.")
    if against is not None and group is None and subtype is None:
        raise RegugraphError("--against goes with --group or --subtype.")
    model = read_analysis(graph, run).regulators
    if regulator is not None:
        regulator = choose(regulator, model.regulons.names, "scored regulator", _where(run))
    if not asked or sample is not None:
        return _of_samples(graph, run, model, sample, regulator, top)

    [(kind, name)] = asked.items()
    if kind == "cluster":
        contrast, table = _of_cluster(graph, run, name)
    else:
        contrast = _contrast_of(graph, run, model, kind, name, against)
        table = rank_contrast(model.regulons, contrast)
    table = table[table["regulator"] == regulator] if regulator else table.iloc[:top]
    return _with_pmids(
        graph, run, supporting_genes(model.regulons, contrast, described(graph, table))
    )


def drivers(graph: Graph, run: Run, *, top: int | None = None) -> pd.DataFrame:
    """The ten regulators most up and the ten most down in each subtype and each group."""
    model, samples = read_analysis(graph, run).regulators, _fitted(graph, run)
    patients = fitted_patients(samples)
    log_ratios = _log_ratios(graph, run, model, samples.index)
    tables = []
    for kind in ("subtype", "group"):
        for name in sorted(set(patients[kind].dropna())):
            if (sides := _compare(run, samples, kind, name, None)).outside.empty:
                continue
            contrast = _difference(log_ratios, samples.index, sides)
            ranked = rank_contrast(model.regulons, contrast)
            up, down = ranked[ranked["score"] > 0], ranked[ranked["score"] < 0]
            ends = described(graph, pd.concat([up.head(top or DRIVERS), down.tail(top or DRIVERS)]))
            subject = pd.DataFrame({"of": kind, "name": name, "against": sides.against}, ends.index)
            tables.append(subject.join(supporting_genes(model.regulons, contrast, ends)))
    if not tables:
        return pd.DataFrame(columns=["of", "name", "against", "regulator", "rank", "score"])
    return _with_pmids(graph, run, pd.concat(tables, ignore_index=True))


def described(graph: Graph, table: pd.DataFrame) -> pd.DataFrame:
    """`table` (regulator, score), with each direction and whether it is a transcription factor."""
    names = table["regulator"].astype(str)
    direction = np.sign(table["score"]).map({1: "up", -1: "down"})
    factors = names.map(read_tf(graph, names.unique())).astype("boolean")
    return table.assign(regulator=names, direction=direction, tf=factors).reset_index(drop=True)


def _of_samples(
    graph: Graph,
    run: Run,
    model: RegulatorModel,
    sample: str | None,
    regulator: str | None,
    top: int | None,
) -> pd.DataFrame:
    samples = read_samples(graph, run)
    if sample is None:
        samples = samples[samples["role"] == PATIENT]
    else:
        samples = samples.loc[[choose(sample, samples.index, "sample", _where(run))]]
    scores = read_scores(graph, run, None if sample is None else samples.index).loc[samples.index]
    held_out = (samples["fitted"] & (samples["role"] == CONTROL)).to_numpy()
    calls = call_regulators(
        model, scores.to_numpy().T, held_out, None if regulator else top or BEST
    )
    table = calls.best[calls.best["regulator"] == regulator] if regulator else calls.best
    table.insert(0, "sample", samples.index[table.pop("column")])
    table = described(graph, table)
    if sample is None:
        return table
    [log_ratios] = _log_ratios(graph, run, model, samples.index).T
    signed = model.method == "robust"
    return _with_pmids(
        graph, run, supporting_genes(model.regulons, log_ratios, table, signed=signed)
    )


def _of_cluster(graph: Graph, run: Run, name: str) -> tuple[Vector, pd.DataFrame]:
    """Each gene's change for one SD of the cluster's activity, and the members' scores in that."""
    model, patients = read_model(graph, run), fitted_patients(read_samples(graph, run)).index
    name = find_cluster(run, model, name)
    activity = read_activities(graph, run).loc[patients, [name]].to_numpy().T
    [contrast] = slopes(_log_ratios(graph, run, model.regulators, patients), activity).T
    table = rank_contrast(model.regulators.regulons, contrast)
    table = table[table["regulator"].isin(model.members()[name])]
    note(f"Scores are for one SD of the activity of {name} among the patients.")
    return contrast, table.assign(rank=range(1, len(table) + 1))


def find_cluster(run: Run, model: SubtypeModel, name: str) -> str:
    """The cluster of this name, or else the one that holds the regulator of this name."""
    homes = {member: home for home, members in model.members().items() for member in members}
    homes |= {home: home for home in model.clusters.names}
    return homes[choose(name, homes, "cluster or clustered regulator", _where(run))]


def _contrast_of(
    graph: Graph, run: Run, model: RegulatorModel, kind: str, name: str, against: str | None
) -> Vector:
    samples = _fitted(graph, run)
    name = choose(name, samples[kind].dropna(), f"fitted {kind}", _where(run))
    sides = _compare(run, samples, kind, name, against)
    if sides.outside.empty:
        raise RegugraphError(
            f'There is nothing to set the {kind} "{name}" against: the fit has no other sample '
            f"among {sides.against}. See each sample's regulators with --sample."
        )
    note(f"{name} ({len(sides.inside):,}) against {sides.against} ({len(sides.outside):,}).")
    both = sides.inside.union(sides.outside)
    return _difference(_log_ratios(graph, run, model, both), both, sides)


def _compare(
    run: Run, samples: pd.DataFrame, kind: str, name: str, against: str | None
) -> Comparison:
    """By default against the other patients; where there are none, against the controls."""
    inside = samples[kind] == name
    others = samples[~inside]
    sides = {
        REST: (others["role"] == PATIENT, "the other patients"),
        CONTROL: (others["role"] == CONTROL, "the controls"),
    }
    if against is None:
        against = REST if sides[REST][0].any() else CONTROL
    for column in ("subtype", "group"):
        for value in samples[column].dropna().unique():
            sides.setdefault(value, (others[column] == value, f"the {column} {value}"))
    outside, label = sides[choose(against, sides, "choice for --against", _where(run))]
    return Comparison(samples.index[inside], others.index[outside], label)


def _difference(log_ratios: Matrix, names: pd.Index, sides: Comparison) -> Vector:
    inside, outside = (names.get_indexer(side) for side in (sides.inside, sides.outside))
    return gene_means(log_ratios[:, inside]) - gene_means(log_ratios[:, outside])


def _fitted(graph: Graph, run: Run) -> pd.DataFrame:
    samples = read_samples(graph, run)
    return samples[samples["fitted"]]


def _log_ratios(graph: Graph, run: Run, model: RegulatorModel, names: pd.Index) -> Matrix:
    cohort = read_cohort(graph, run.study, names=names)
    return model.log_ratios(cohort.values, cohort.samples.index.get_indexer(names))


def _with_pmids(graph: Graph, run: Run, table: pd.DataFrame) -> pd.DataFrame:
    """With the papers behind each row's driving targets, the strongest target's first."""
    pairs = table[["regulator"]].assign(target=table["driving_targets"]).explode("target").dropna()
    cited: dict[int, dict[str, None]] = {row: {} for row in table.index}
    for row, pmids in read_pmids(graph, run.settings["networks"], pairs).items():
        cited[row].update(dict.fromkeys(pmids))
    return table.assign(pmids=pd.Series(map(list, cited.values()), table.index, object))


def _where(run: Run) -> str:
    return f'The analysis "{run.analysis}"'
