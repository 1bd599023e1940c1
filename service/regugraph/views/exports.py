"""`export`: a study's tables, networks and figures as files for other programs."""

import filecmp
import json
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from regugraph.views.files import file_name, scratch_in, unused
from regugraph.views.snapshots import Analysis, Snapshot, with_snapshot
from regugraph.views.text import as_tsv
from regugraph.workflows import results
from regugraph.workflows.history.runs import runs
from regugraph_messages import RegugraphError, choose, counted, listing, note, warn

TABLES, NETWORKS, FIGURES = ("tsv", "xlsx"), ("graphml", "cytoscape"), ("svg", "pdf", "png")
USUAL = (*TABLES, *NETWORKS, "svg")

Files = Iterator[tuple[str, bytes]]


def export(
    study: str,
    output: str | Path | None = None,
    *,
    formats: str | Sequence[str] | None = None,
    analysis: str | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Write every current analysis, or one, to a folder: by default `STUDY-export`.

    `formats` are among tsv, xlsx, graphml, cytoscape, svg, pdf and png; by default, all but the
    last two. A file with other contents is overwritten only with `replace`. Returns the files.
    """
    asked = [formats] if isinstance(formats, str) else formats or USUAL
    chosen = {choose(name, TABLES + NETWORKS + FIGURES, "format", "`export`") for name in asked}
    folder = Path(output or f"{file_name(study)}-export").expanduser()
    if folder.exists() and not folder.is_dir():
        raise RegugraphError(f"{folder} is a file. --output names the folder to write into.")

    with TemporaryDirectory() as scratch:
        drafts = with_snapshot(study, partial(_draft, Path(scratch), chosen), analysis)
        files = {folder / name: draft for name, draft in drafts.items()}
        if not replace:
            _check_nothing_is_lost(files)
        for path, draft in files.items():
            with scratch_in(path.parent) as beside:
                Path(shutil.move(draft, beside)).replace(path)
    _warn_of_leftovers(folder, files.keys())
    note(f"Wrote {counted(len(files), 'file')} to {folder}.")
    return pd.DataFrame({"file": [str(path) for path in files]})


def _draft(scratch: Path, formats: set[str], snapshot: Snapshot) -> dict[str, Path]:
    """Each file's place in the export, and where it waits until all are made."""
    drafts = {}
    for number, (name, contents) in enumerate(_files(snapshot, formats)):
        drafts[name] = scratch / str(number)
        drafts[name].write_bytes(contents)
    return drafts


def _files(snapshot: Snapshot, formats: set[str]) -> Files:
    history = runs(snapshot.study.name)
    current = history[history["current"].astype(bool)]
    yield from _tables({"samples": snapshot.sheet, "runs": current}, "study", formats)
    taken = {"samples.tsv", "runs.tsv", "study.xlsx"}
    for analysis in snapshot.analyses:
        folder = unused(file_name(analysis.name), taken)
        for kinds, write in ((TABLES, _results), (NETWORKS, _networks), (FIGURES, _figures)):
            if wanted := [kind for kind in kinds if kind in formats]:
                yield from ((f"{folder}/{name}", data) for name, data in write(analysis, wanted))


def _results(analysis: Analysis, formats: Collection[str]) -> Files:
    listed, tables = results.tables(), {}
    for what in listed["table"][listed["kind"] == analysis.run.kind]:
        if not (refusal := analysis.refusal(what)):
            tables[what] = analysis.table(what)
        elif analysis.clustered:
            warn(f'"{analysis.name}" has no table "{what}". {refusal}')
    return _tables(tables, "tables", formats)


def _tables(tables: Mapping[str, pd.DataFrame], workbook: str, formats: Collection[str]) -> Files:
    if "tsv" in formats:
        yield from ((f"{name}.tsv", as_tsv(table).encode()) for name, table in tables.items())
    if "xlsx" in formats:
        from regugraph.views.workbooks import MOST_ROWS, as_workbook

        if long := [name for name, table in tables.items() if len(table) > MOST_ROWS]:
            warn(f"Too long for the workbook, and so only for TSV: {listing(long)}.")
        yield f"{workbook}.xlsx", as_workbook({n: t for n, t in tables.items() if n not in long})


def _networks(analysis: Analysis, formats: Collection[str]) -> Files:
    import networkx as nx  # slow to import, like matplotlib below, and tables need neither

    from regugraph.views.networks import cluster_graph, pan_graph

    graphs, taken = {}, set[str]()
    if analysis.clustered:
        graphs["clusters"] = cluster_graph(analysis)
    elif analysis.run.kind == "pathways":
        for assay, name in product(analysis.assays, analysis.classes):
            graphs[unused(file_name("pan", assay, name), taken)] = pan_graph(analysis, name, assay)
    for name, graph in graphs.items():
        if "graphml" in formats:
            nx.write_graphml_xml(graph, file := BytesIO(), named_key_ids=True)
            yield f"{name}.graphml", file.getvalue()
        if "cytoscape" in formats:
            # networkx gives the graph's attributes as pairs, and Cytoscape expects an object.
            elements = nx.cytoscape_data(graph) | {"data": graph.graph}
            yield f"{name}.cyjs", json.dumps(elements).encode()


def _figures(analysis: Analysis, formats: Collection[str]) -> Files:
    from regugraph.views.figures.catalogue import figures

    for name, assay, drawing in figures(analysis):
        for format in formats:
            yield f"{file_name(name, assay)}.{format}", drawing.as_bytes(format)


def _check_nothing_is_lost(files: Mapping[Path, Path]) -> None:
    there = (path for path in files if path.exists())
    if others := [path for path in there if not filecmp.cmp(path, files[path], shallow=False)]:
        raise RegugraphError(
            f"The export would overwrite {counted(len(others), 'file')} with other contents: "
            f"{listing(others, 3)}. Pass another --output, or --replace."
        )


def _warn_of_leftovers(folder: Path, written: Collection[Path]) -> None:
    """A figure of an earlier run could pass for one of this run."""
    suffixes, parents = {path.suffix for path in written}, {path.parent for path in written}
    beside = (path for parent in sorted(parents - {folder}) for path in sorted(parent.iterdir()))
    if left := [path for path in beside if path.suffix in suffixes and path not in written]:
        warn(f"Not part of this export, and left as they were: {listing(left, 3)}.")
