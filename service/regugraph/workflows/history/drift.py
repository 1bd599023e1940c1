"""When a run no longer stands for its study, so that a refit is due."""

from collections.abc import Iterator

import pandas as pd

from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import COLLECTION, NETWORK, NOUNS, read_loads
from regugraph_cypher.runs import Run
from regugraph_messages import counted, warn

GROWTH = 0.2  # added samples, as a share of those that were there at the fit
UNASSIGNED = 3


def reasons_to_refit(graph: Graph, run: Run) -> list[str]:
    return [*_changed_samples(graph, run), *_changed_knowledge(graph, run)]


def warn_of_drift(graph: Graph, runs: list[Run]) -> None:
    for run in runs:
        if reasons := reasons_to_refit(graph, run):
            warn(
                f'A refit of "{run.analysis}" is due: {"; ".join(reasons)}. '
                f"Run `regugraph refit {run.study.name}`."
            )


def later_samples(graph: Graph, run: Run) -> pd.DataFrame:
    """The samples added since the run was fitted, a row for each assay."""
    return graph.table("history/later_samples", run=run.key)


def _changed_samples(graph: Graph, run: Run) -> Iterator[str]:
    later = later_samples(graph, run)
    later = later[later["assay"].isin(run.input_checksums("assay"))].drop_duplicates("sample")
    [study] = graph.rows("history/study_size", study=run.study.key)
    if len(later) and len(later) >= GROWTH * (study["samples"] - len(later)):
        yield f"{counted(len(later), 'sample')} added since the fit"
    if (unassigned := later["unassigned"].sum()) >= UNASSIGNED:
        yield f"{counted(unassigned, 'sample')} unassigned"
    control = run.settings.get("control", run.study.control)
    if controls := later["group"].dropna().eq(control).sum():
        yield counted(controls, "new control")
    if withdrawn := run.properties.get("withdrawn"):
        yield f"fitted on {counted(withdrawn, 'sample')} since removed or replaced"


def _changed_knowledge(graph: Graph, run: Run) -> Iterator[str]:
    for kind, label in (("network", NETWORK), ("genesets", COLLECTION)):
        used = run.input_checksums(kind)
        loads = read_loads(graph, label) if used else {}
        for name, checksum in used.items():
            if name not in loads:
                yield f'the {NOUNS[label]} "{name}" was removed'
            elif loads[name].checksum != checksum:
                yield f'the {NOUNS[label]} "{name}" was replaced'
