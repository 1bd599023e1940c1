"""`browse`: links that open Neo4j Browser on a picture of the graph."""

import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from regugraph.server.local import LocalServer, default_home
from regugraph.server.style import GRASS
from regugraph.workflows.connection import connect
from regugraph.workflows.neighbourhoods import neighbours
from regugraph_cypher.graph import QUERIES, Graph, cypher
from regugraph_cypher.runs import find_run
from regugraph_cypher.studies import EXPRESSION, Study, find_study
from regugraph_messages import NotFoundError, RegugraphError, choose, note


def browse(
    study: str | None = None,
    *,
    analysis: str | None = None,
    class_: str | None = None,
    assay: str | None = None,
    clusters: bool = False,
    regulator: str | None = None,
) -> str:
    """The link to a study's PAN, to its regulator `clusters`, or to a `regulator`'s neighbourhood.

    The PAN is that of the case, unless `class_` names the other. The link holds no password.
    """
    if sum(map(bool, [class_ or assay, clusters, regulator])) > 1:
        raise RegugraphError(
            "Choose one picture: a PAN (--class, --assay), --clusters or --regulator."
        )
    graph = connect()
    found = find_study(graph, study) if study else None
    if regulator:
        query = _neighbourhood(regulator)
    elif found is None:
        raise RegugraphError("Name a study, or pass --regulator.")
    elif clusters:
        query = _clusters(graph, found, analysis)
    else:
        query = _pan(graph, found, analysis, class_, assay)
    server = urlsplit(graph.uri)
    dbms = f"{server.scheme}://{graph.username}@{server.netloc}"
    arguments = {"dbms": dbms, "cmd": "edit", "arg": query}
    return f"{_login_page(graph)}?{urlencode(arguments, quote_via=quote)}"


def export_browser_files(folder: str | Path) -> list[Path]:
    """Write the style sheet and the saved queries, for a Browser that regugraph did not set up."""
    target = Path(folder).expanduser()
    shipped = [GRASS, *sorted((QUERIES / "browser").glob("*.cypher"))]
    for file in shipped:
        copy = target / file.name
        if copy.exists() and copy.read_bytes() != file.read_bytes():
            raise RegugraphError(f"{copy} exists, with other contents. Pass another folder.")
    target.mkdir(parents=True, exist_ok=True)
    note(f"Drop {GRASS.name} on Browser's window to apply it, and each query to save it.")
    return [Path(shutil.copyfile(file, target / file.name)) for file in shipped]


def _pan(
    graph: Graph, study: Study, analysis: str | None, class_: str | None, assay: str | None
) -> str:
    run = find_run(graph, study, "pathways", analysis=analysis)
    nodes, where = graph.table("pathways/pan_nodes", run=run.key), f'The analysis "{run.analysis}"'
    if nodes.empty:
        raise NotFoundError(f"{where} kept no pathway, so it has no PAN to draw.")
    assays = set(nodes["assay"])
    assay = choose(
        assay or (EXPRESSION if EXPRESSION in assays else min(assays)), assays, "assay", where
    )
    class_ = choose(class_ or run.settings["case"], nodes["class"], "class", where)
    note(f'The PAN of {class_} in "{run.analysis}" ({assay}).')
    values = {"study": study.name, "analysis": run.analysis, "class": class_, "assay": assay}
    return _filled("pan", values)


def _clusters(graph: Graph, study: Study, analysis: str | None) -> str:
    run = find_run(graph, study, "subtypes", analysis=analysis)
    values = {"study": study.name, "analysis": run.analysis}
    if not graph.rows("browser/clusters", **values):
        raise NotFoundError(f'The analysis "{run.analysis}" has no regulator clusters to draw.')
    note(f'The regulator clusters of "{run.analysis}".')
    return _filled("clusters", values)


def _neighbourhood(regulator: str) -> str:
    edges = neighbours(regulator)
    if edges.empty:
        raise NotFoundError(f'"{regulator}" has no edge in any network.')
    # The graph's own spelling of the name, which the user may have given as an alias or an id.
    end = "regulator" if edges["direction"].iloc[0] == "down" else "target"
    return _filled("neighbourhood", {"regulator": edges[end].iloc[0]})


def _filled(query: str, values: dict[str, str]) -> str:
    """A saved query with its values written in: a link can carry a query, but no parameters."""
    return re.sub(r"\$(\w+)", lambda name: _literal(values[name[1]]), cypher(f"browser/{query}"))


def _literal(text: str) -> str:
    """A Cypher string. Browser decodes a link before it splits it, so `&` and `#` are escaped."""
    return json.dumps(text, ensure_ascii=False).replace("&", r"\u0026").replace("#", r"\u0023")


def _login_page(graph: Graph) -> str:
    """Browser's address, after saying how to log in there."""
    then = "then press the run button beside the query."
    if os.environ.get("NEO4J_URI"):
        note(f'Log in as "{graph.username}" with your password, {then}')
        note("The link supposes that Browser is on its usual port. For the colours, see --export.")
        server = urlsplit(graph.uri)
        host = re.sub(r":\d+$", "", server.netloc)
        encrypted = "+" in server.scheme
        return f"https://{host}:7473/browser/" if encrypted else f"http://{host}:7474/browser/"
    local = LocalServer(default_home())
    note(f'Log in as "{graph.username}" with the password in {local.password_file}, {then}')
    return local.ensure_running().browser_url
