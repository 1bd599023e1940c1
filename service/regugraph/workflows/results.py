"""`show`: any table of a run."""

from inspect import getdoc, signature
from typing import Any

import pandas as pd

from regugraph.workflows import analyses
from regugraph.workflows.alterations import annotate
from regugraph.workflows.connection import read_graph
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, find_run
from regugraph_cypher.studies import find_study, read_samples
from regugraph_messages import RegugraphError, choose, listing, note

SHEET = "samples"


def show(
    what: str, study: str, *, analysis: str | None = None, run: str | None = None, **filters: Any
) -> pd.DataFrame:
    """One table of a study's latest analysis, or of the `analysis` or `run` named.

    `tables()` lists each `what` with its filters. The result's `attrs` name the run.
    """
    given = {name: value for name, value in filters.items() if value is not None}
    if what.casefold() == SHEET:
        _check_filters(SHEET, given, [])
        sheet = read_graph(lambda graph: read_samples(graph, find_study(graph, study)))
        return sheet.drop(columns="key").reset_index()
    kind, table = _find_table(what)
    _check_filters(what, given, _filters(table))

    def read(graph: Graph) -> tuple[Run, pd.DataFrame]:
        found = find_run(graph, find_study(graph, study), kind, analysis=analysis, run=run)
        return found, annotate(graph, found.study, table(graph, found, **given))

    found, result = read_graph(read)
    note(f'Analysis "{found.analysis}", {"run" if found.current else "earlier run"} {found.id}.')
    result.attrs.update(analysis=found.analysis, run=found.id)
    return result


def tables() -> pd.DataFrame:
    """Every table that `show` has, with its filters."""
    rows = [
        (name, kind, _filters(table), (getdoc(table) or "").partition("\n")[0])
        for kind, named in analyses.tables()
        for name, table in named.items()
    ]
    columns = ["table", "kind", "filters", "shows"]
    return pd.DataFrame([(SHEET, None, [], "The sample sheet."), *rows], columns=columns)


def read_table(graph: Graph, run: Run, what: str) -> pd.DataFrame:
    """A table of a run that is at hand."""
    return _find_table(what)[1](graph, run)


def _find_table(what: str) -> tuple[str, analyses.Table]:
    for kind, named in analyses.tables():
        if what in named:
            return kind, named[what]
    return _find_table(choose(what, tables()["table"], "table", "`show`"))


def _filters(table: analyses.Table) -> list[str]:
    parameters = signature(table).parameters.values()
    return [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]


def _check_filters(what: str, given: dict[str, Any], known: list[str]) -> None:
    if unknown := sorted(given.keys() - set(known)):
        takes = f"only {listing(f'--{name}' for name in known)}" if known else "no filter"
        raise RegugraphError(f"`show {what}` takes {takes}. Leave out --{unknown[0]}.")
