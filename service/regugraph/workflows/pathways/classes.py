"""Which samples are the case and which the control: groups, discovered subtypes, or the rest."""

from dataclasses import dataclass

import pandas as pd

from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, current_runs, find_run
from regugraph_cypher.studies import Study
from regugraph_messages import RegugraphError, choose, counted, listing, note

REST = "rest"


@dataclass(frozen=True)
class Classes:
    """`is_case` is indexed by the compared samples. `subtypes` is the run that defined a class."""

    case: str
    control: str
    is_case: pd.Series
    subtypes: Run | None

    @property
    def descriptive(self) -> bool:
        """Subtypes were found in these very values, so a test between them would be circular."""
        return self.subtypes is not None


def find_classes(
    graph: Graph, study: Study, groups: pd.Series, case: str, control: str, subtypes: str | None
) -> Classes:
    """`groups` is each sample's group. A name is a group's first, unless `subtypes` is given."""
    known = set(groups.dropna())
    folded = {name.casefold() for name in known}
    only_groups = case.strip().casefold() in folded and control.strip().casefold() in folded | {
        REST
    }
    run = None if only_groups and not subtypes else _subtypes_run(graph, study, subtypes)
    found = _subtypes(graph, run)
    labels = dict.fromkeys(known, groups)
    for name in set(found) - (set() if subtypes else known):
        labels[name] = found

    def members(name: str) -> pd.Index:
        return labels[name].index[labels[name] == name]

    what, where = "group or subtype" if len(found) else "group", f'The study "{study.name}"'
    case = choose(case, labels, what, where)
    if control.strip().casefold() == REST and REST not in folded:
        control, controls = REST, _rest(labels[case], case, study.control)
        used = [labels[case]]
    else:
        control = choose(control, labels, what, where)
        controls, used = members(control), [labels[case], labels[control]]
    if len(shared := members(case).intersection(controls)):
        raise RegugraphError(
            f'"{case}" and "{control}" share {counted(len(shared), "sample")}. Compare classes '
            "that do not overlap, or pass --control rest."
        )
    compared = members(case).union(controls)
    is_case = pd.Series(compared.isin(members(case)), index=compared)
    return Classes(case, control, is_case, run if any(one is found for one in used) else None)


def _subtypes_run(graph: Graph, study: Study, analysis: str | None) -> Run | None:
    if analysis:
        return find_run(graph, study, "subtypes", analysis=analysis)
    runs = [run for run in current_runs(graph, study, "subtypes") if not run.settings["by_group"]]
    return runs[-1] if runs else None


def _subtypes(graph: Graph, run: Run | None) -> pd.Series:
    rows = graph.rows("pathways/subtype_members", run=run.key) if run else []
    return pd.Series({row["sample"]: row["subtype"] for row in rows}, dtype=object)


def _rest(labels: pd.Series, case: str, control_group: str | None) -> pd.Index:
    """The other patients; with none, the study's controls."""
    others = labels[labels.notna() & (labels != case)]
    if (others != control_group).any():
        others = others[others != control_group]
    if others.empty:
        raise RegugraphError(f'Every labelled sample is "{case}", so there is no rest.')
    note(f"The rest is {listing(sorted(set(others)))}.")
    return others.index
