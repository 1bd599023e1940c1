"""`report`: a study's findings, figures and tables in one HTML file that needs nothing else."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

import jinja2
from markupsafe import Markup

from regugraph.views import pages
from regugraph.views.figures.catalogue import draw
from regugraph.views.figures.pathways import MOST_PATHWAYS
from regugraph.views.figures.regulators import MOST_PAIRS, MOST_PANELS
from regugraph.views.files import file_name, scratch_in
from regugraph.views.findings import findings
from regugraph.views.links import anchor
from regugraph.views.sample_pages import sample_pages
from regugraph.views.snapshots import Analysis, Snapshot, with_snapshot
from regugraph.views.svg import inline
from regugraph_messages import RegugraphError, note

MARK = '<meta name="generator" content="regugraph report">'
LIBRARIES = ("regugraph", "numpy", "scipy", "scikit-learn", "networkx", "matplotlib")


def report(study: str, output: str | Path | None = None, *, replace: bool = False) -> Path:
    """Write the report of every current analysis, by default to `STUDY-report.html`.

    An earlier report is overwritten; any other file only with `replace`.
    """
    path = Path(output or ".").expanduser()
    if path.is_dir() or str(output).endswith("/"):
        path /= f"{file_name(study)}-report.html"
    _check_target(path, replace)
    page, target = render_report(study), path.resolve()
    with scratch_in(target.parent) as scratch:
        (draft := scratch / "report").write_text(page, encoding="utf-8")
        draft.replace(target)
    note("The report names each sample and its results: send it only to those who may see them.")
    return path


def render_report(study: str, links: Sequence[tuple[str, str]] = ()) -> str:
    """The report as text. `links` are the words and addresses of more items for its top bar."""

    def render(snapshot: Snapshot) -> str:
        return _template().render(
            snapshot=snapshot,
            study=snapshot.study,
            links=links,
            findings=findings,
            figure=_figure,
            most={"pathways": MOST_PATHWAYS, "panels": MOST_PANELS, "pairs": MOST_PAIRS},
            samples=sample_pages(snapshot),
            mark=Markup(MARK),
            policy=pages.CONTENT_SECURITY_POLICY,
            today=datetime.now(UTC).date(),
            versions={name: version(name) for name in LIBRARIES},
        )

    return with_snapshot(study, render)


@cache
def _template() -> jinja2.Template:
    return pages.environment().get_template("report/page.html")


def _figure(name: str, analysis: Analysis, assay: str | None = None) -> Markup | None:
    if drawing := draw(name, analysis, assay):
        unique = anchor("f", (name, analysis.name, assay))
        return inline(drawing, unique, f"{name} of {analysis.name}")
    return None


def _check_target(path: Path, replace: bool) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise RegugraphError(f"{path} is not an ordinary file. Pass another --output.")
    with path.open("rb") as file:
        start = file.read(200)
    if start and MARK.encode() not in start and not replace:
        raise RegugraphError(
            f"{path} is there already, and is no regugraph report. Pass another --output, or "
            "--replace to overwrite it."
        )
