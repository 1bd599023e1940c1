"""Loading the mutations and copy numbers of a study, or of a cohort like it."""

import pandas as pd

from regugraph.workflows.connection import connect
from regugraph_cypher.alterations import Screen, retire_screen, stage_screen
from regugraph_cypher.change import Change
from regugraph_cypher.locks import study_lock
from regugraph_cypher.publishing import publishing
from regugraph_cypher.studies import Study, find_study, read_samples
from regugraph_loaders.alterations.screens import build_screens, of_samples
from regugraph_loaders.alterations.sources import read_findings
from regugraph_loaders.identifiers import stored_resolver
from regugraph_loaders.tables import Source
from regugraph_messages import RegugraphError, counted, listing, note


def load_alterations(
    study: str,
    *sources: Source,
    reference: bool = False,
    whole_exome: bool = False,
    replace: bool = False,
) -> pd.DataFrame:
    """Load mutations and copy numbers of the study's samples, or of a `reference` cohort.

    `sources` are cBioPortal's files, such tables as DataFrames, or a study's folder.
    `whole_exome` says that samples for which no gene panel is named had every gene sequenced.
    """
    findings, graph = read_findings(sources), connect()
    with study_lock(graph, study), publishing(graph) as change:
        found = find_study(graph, study)
        screens = build_screens(findings, stored_resolver(graph), exome=whole_exome)
        keys = None if reference else read_samples(graph, found)["key"].to_dict()
        if keys is not None:
            screens = [_of_study(screen, found, list(keys)) for screen in screens]
        summary = []
        for screen in screens:
            if changed := _make_way(change, found, screen, reference=reference, replace=replace):
                stage_screen(change, found, screen, keys)
            summary.append(
                {
                    "kind": screen.kind,
                    "cohort": "reference" if reference else found.name,
                    "samples": len(screen.samples),
                    "alterations": len(screen.events),
                    "altered_genes": screen.events["gene"].nunique(),
                    "changed": changed,
                }
            )
    return pd.DataFrame(summary)


def _of_study(screen: Screen, study: Study, samples: list[str]) -> Screen:
    own = of_samples(screen, samples)
    if own.samples.empty:
        raise RegugraphError(
            f"No sample of the {screen.kind} ({listing(screen.samples, 3)}) is in the study "
            f'"{study.name}" ({listing(samples, 3)}). For another cohort, pass --reference.'
        )
    note(
        f"{screen.kind.capitalize()}: {len(own.samples):,} of the study's "
        f"{counted(len(samples), 'sample')} profiled; "
        f"{len(screen.samples) - len(own.samples):,} in the files are not the study's."
    )
    return own


def _make_way(
    change: Change, study: Study, screen: Screen, *, reference: bool, replace: bool
) -> bool:
    """Retire the screen of this kind and cohort. False if it is the same, and so stays."""
    what = f"{'reference ' if reference else ''}{screen.kind} data"
    for old in change.graph.rows("alterations/screens", study=study.key):
        if (old["kind"], old["reference"]) != (screen.kind, reference):
            continue
        if old["checksum"] == screen.checksum():
            note(f"These {what} are loaded already; nothing changed.")
            return False
        if not replace:
            raise RegugraphError(
                f'"{study.name}" has other {what}. Pass --replace to replace them.'
            )
        retire_screen(change, old["key"])
    return True
