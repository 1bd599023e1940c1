"""Runs: each time that an analysis of a study was fitted, with all that it produced."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, TypeVar

from regugraph_cypher import models
from regugraph_cypher.change import Change, Rows
from regugraph_cypher.graph import Graph
from regugraph_cypher.studies import Study
from regugraph_messages import NotFoundError, RegugraphError, choose

T = TypeVar("T")

COMMANDS = {
    "subtypes": "regugraph subtype {}",
    "pathways": "regugraph pathways {} --case GROUP --control GROUP",
}


@dataclass(frozen=True)
class Run:
    """`settings` are the keyword arguments that repeat it; `inputs`, checksums of what it read.

    An input is named by its kind: `assay:expression`, `network:collectri`, `genesets:reactome`.
    """

    key: str
    id: str
    study: Study
    analysis: str
    kind: str
    method: str
    settings: Mapping[str, Any]
    inputs: Mapping[str, str]
    current: bool
    properties: Mapping[str, Any]

    def input_checksums(self, kind: str) -> dict[str, str]:
        """The checksum of each `assay`, `network` or `genesets` that it read, by name."""
        named = ((*name.split(":", 1), checksum) for name, checksum in self.inputs.items())
        return {name: checksum for of, name, checksum in named if of == kind}

    @classmethod
    def from_node(cls, study: Study, node: Mapping[str, Any], current: bool) -> "Run":
        named = {name: node[name] for name in ("key", "id", "analysis", "kind", "method")}
        packed = {name: json.loads(node[name]) for name in ("settings", "inputs")}
        return cls(study=study, current=current, properties=node, **named, **packed)


def now() -> str:
    """The time as text that sorts."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def read_runs(graph: Graph, study: Study) -> list[Run]:
    """The study's history, oldest first."""
    rows = graph.rows("runs/of_study", study=study.key)
    return [Run.from_node(study, row["run"], row["current"]) for row in rows]


def current_runs(graph: Graph, study: Study, kind: str | None = None) -> list[Run]:
    """The current run of each analysis, oldest first."""
    return [run for run in read_runs(graph, study) if run.current and kind in (None, run.kind)]


def current_run(graph: Graph, study: Study, analysis: str) -> Run | None:
    """The run that a new one of this analysis would follow."""
    return next((run for run in current_runs(graph, study) if run.analysis == analysis), None)


def find_run(
    graph: Graph,
    study: Study,
    kind: str | None = None,
    *,
    analysis: str | None = None,
    run: str | None = None,
) -> Run:
    """The run with this id, else the current one of this analysis, else the latest of its kind."""
    runs = [found for found in read_runs(graph, study) if kind in (None, found.kind)]
    what, where = f"{kind} " if kind else "", f'The study "{study.name}"'
    if not runs:
        command = COMMANDS[kind or "subtypes"].format(study.name)
        raise NotFoundError(f"{where} has no {what}analysis yet. Run `{command}`.")
    if analysis is not None:
        analysis = choose(analysis, (found.analysis for found in runs), f"{what}analysis", where)
        runs = [found for found in runs if found.analysis == analysis]
    if run is not None:
        by_id = {found.id: found for found in runs}
        return by_id[choose(run, by_id, f"{what}run", where)]
    return [found for found in runs if found.current][-1]


def chosen_runs(graph: Graph, study: Study, analysis: str | None) -> list[Run]:
    """The current run of one analysis, or else of all. With none, an error that says so."""
    latest = find_run(graph, study, analysis=analysis)
    return current_runs(graph, study) if analysis is None else [latest]


def stage_run(
    change: Change,
    study: Study,
    *,
    analysis: str,
    kind: str,
    method: str,
    settings: Mapping[str, Any],
    inputs: Mapping[str, str],
    **findings: Any,
) -> Run:
    """Stage a run that becomes its analysis's current one. `findings` are further properties."""
    earlier = current_run(change.graph, study, analysis)
    if earlier and earlier.kind != kind:
        raise RegugraphError(f'"{analysis}" names a {earlier.kind} analysis. Pass another --name.')
    node = {
        # Each setting is also a property of its own, for those who write Cypher.
        **{name: value for name, value in settings.items() if not isinstance(value, Mapping)},
        **findings,
        "key": f"{change.id}/run/{analysis}",
        # It starts with a letter, so that no spreadsheet takes it for a number.
        "id": f"r{change.id[:7]}",
        "analysis": analysis,
        "kind": kind,
        "method": method,
        "settings": json.dumps(settings),
        "inputs": json.dumps(inputs),
        "version": version("regugraph"),
        "created": now(),
    }
    [key] = change.nodes("Run", [node])
    change.edges("HAS_RUN", [study.key], [key])
    change.finally_run("runs/make_current", run=key)
    return Run.from_node(study, node, current=True)


def produce(change: Change, run: Run, labels: str, rows: Rows) -> list[str]:
    """Stage result nodes that belong to a run, and return their keys."""
    keys = change.nodes(labels, rows)
    change.edges("PRODUCED", [run.key] * len(keys), keys)
    return keys


def stage_model(change: Change, run: Run, model: object) -> None:
    """Stage the run's model. It has a key of its own, so reading it never walks the results."""
    produce(change, run, "Model", [{**models.encode(model), "key": f"{run.key}/model"}])


def read_model(graph: Graph, run: Run, kind: type[T]) -> T:
    [row] = graph.rows("runs/model", key=f"{run.key}/model")
    return models.decode(kind, row["model"])


def retire_run(change: Change, run: Run) -> None:
    """Retire a run with all that it produced."""
    change.retire([run.key, *change.graph.table("runs/products", run=run.key)["key"]])
