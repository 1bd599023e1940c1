"""What each analysis found, in plain words, with whatever should make a reader careful."""

from collections.abc import Iterator

from regugraph.views.findings.finding import Finding, command
from regugraph.views.findings.pathways import of_pathways
from regugraph.views.findings.subtypes import of_subtypes
from regugraph.views.snapshots import Analysis, Snapshot


def findings(snapshot: Snapshot, analysis: Analysis) -> Iterator[Finding]:
    if analysis.refit:
        why = f"{'; '.join(analysis.refit)}."
        yield Finding("A refit is due:", why, caution=True, command=command("refit", analysis))
    if analysis.run.kind == "pathways":
        yield from of_pathways(snapshot, analysis)
    else:
        yield from of_subtypes(analysis)
