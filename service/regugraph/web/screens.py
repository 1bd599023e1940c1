"""The pages that read the graph, as a worker process draws them."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import regugraph
from regugraph.views.text import as_records
from regugraph.web.notes import collected
from regugraph.web.rendering import render, url
from regugraph_messages import NotFoundError, choose

Link = Callable[[str], str]


def home() -> str:
    return render("home.html", status=as_records(regugraph.status()))


def study(name: str) -> str:
    with collected() as notes:
        status = regugraph.status(name)
    runs = regugraph.runs(name)
    return render(
        "study.html",
        study=as_records(status)[0],
        notes=notes,
        groups=regugraph.show("samples", name)["group"].value_counts().sort_index(),
        analyses=as_records(runs[runs["current"].astype(bool)]),
        runs=runs[["run", "analysis", "current", "created", "method", "seed"]].iloc[::-1],
        tables=as_records(regugraph.tables()),
    )


def table(what: str, options: dict[str, Any]) -> str:
    tables = regugraph.tables().set_index("table", drop=False)
    about = tables.loc[choose(what, tables.index, "table", "The service")].to_dict()
    with collected() as notes:
        rows = regugraph.show(about["table"], **options)
    linked = links(options["study"], options.get("analysis"))
    return render("table.html", about=about, options=options, rows=rows, notes=notes, links=linked)


def explain(study: str, name: str, analysis: str | None) -> str:
    with collected() as notes:
        steps = regugraph.explain(study, name, analysis=analysis)
    steps = steps.dropna(axis="columns", how="all")
    return render("explain.html", study=study, name=name, steps=steps, notes=notes)


def neighbours(name: str, study: str | None) -> str:
    from regugraph.views.figures.neighbourhood import neighbourhood  # matplotlib is slow to import
    from regugraph.views.svg import inline

    runs = regugraph.runs()
    scored = runs.loc[runs["kind"] == "subtypes", "study"].unique().tolist()
    study = study if study in scored else None
    page = {"name": name, "study": study, "studies": scored}
    if not name:
        return render("neighbours.html", **page)
    try:
        with collected() as notes:
            edges = regugraph.neighbours(name, study=study)
    except NotFoundError as error:
        return render("neighbours.html", **page, problem=str(error))
    link = links(study)["regulator"]
    figure = inline(neighbourhood(edges, link), description=f"The neighbours of {name}")
    sides = {way: _side(edges, way) for way in ("up", "down")}
    return render("neighbours.html", **page, edges=sides, figure=figure, notes=notes, link=link)


def links(study: str | None, analysis: str | None = None) -> dict[str, Link]:
    """Where a click on a table's cell leads, by column."""

    def neighbours(name: str) -> str:
        return url("/neighbours", name=name, study=study)

    def explanation(name: str) -> str:
        return url("/explain", study=study, name=name, analysis=analysis)

    explained = ("sample", "pathway", "rule") if study else ()
    return dict.fromkeys(("regulator", "gene"), neighbours) | dict.fromkeys(explained, explanation)


def _side(edges: pd.DataFrame, way: str) -> pd.DataFrame:
    """The edges on one side, without the columns that say the same in every row."""
    side = edges[edges["direction"] == way].drop(columns=["direction", "depth"])
    if way == "up":
        return side.drop(columns="target")
    return side.drop(columns=["regulator", *side.filter(like="activity")])
