"""A prepared study into the graph: as a new study, as a second assay, or in place of the old."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from regugraph_cypher import models, runs, studies
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.publishing import publishing
from regugraph_cypher.studies import Assay, Cohort, Study
from regugraph_loaders.studies.cohorts import PreparedStudy
from regugraph_loaders.studies.names import match_names
from regugraph_loaders.studies.preparation import Preparation
from regugraph_loaders.studies.sheets import find_group, respell
from regugraph_messages import RegugraphError, counted, listing, note, warn

Properties = Mapping[str, Any]


def store_study(
    graph: Graph, name: str, new: PreparedStudy, flags: Properties, origin: Properties, force: bool
) -> bool:
    """Whether the graph changed. `flags` go on the Study, and `origin` on the Assay.

    With `force`, whatever is in the way is replaced.
    """
    names = new.cohort.samples.index
    profiles = pd.Series(
        [studies.checksum(new.cohort.profile(n)) for n in range(len(names))], names
    )
    _warn_of_copies(profiles)
    origin = {**origin, "checksum": _fingerprint(new, profiles)}
    old = studies.existing_study(graph, name)
    assays = studies.read_assays(graph, old) if old else {}
    assay = assays.pop(new.cohort.assay, None)
    if old and assay and assay.properties.get("checksum") == origin["checksum"]:
        as_loaded = _profiles(graph, old)["assay"].eq(assay.name).sum() == len(new.cohort.samples)
        if as_loaded or not force:
            note(f'"{name}" was loaded from the same data before; nothing was changed.')
            if not as_loaded:
                note("Samples were added or removed since; --replace goes back to this file's.")
            return False
    other_kind = old and any(old.properties.get(flag) != value for flag, value in flags.items())
    if old and (assay or other_kind) and not force:
        raise RegugraphError(
            f'There is a study "{name}" already, with other values, samples or settings. Choose '
            f"another name, or pass --replace, which removes {_contents(graph, old, assay)}."
        )
    with publishing(graph) as change:
        if old and assays and not other_kind:
            study, cohort = old, _join(change, old, assay, new, force)
        else:
            if old:
                warn(f'Replacing "{name}" removes {_contents(graph, old, None)}.')
                studies.retire_study(change, old)
            study, cohort = _stage_study(change, name, new, flags), new.cohort
        staged = studies.stage_assay(change, study, cohort.assay, cohort.genes, **origin)
        studies.stage_cohort(change, study, staged, cohort)
        if new.preparation:
            node = {**models.encode(new.preparation), "key": f"{staged.key}/preparation"}
            change.edges("OWNS", [staged.key], change.nodes("Preparation", [node]))
    return True


def read_preparation(graph: Graph, study: Study, assay: Assay) -> Preparation:
    for row in graph.rows("studies/preparation", assay=assay.key):
        return models.decode(Preparation, row["preparation"])
    raise RegugraphError(f'"{study.name}" is a ready contrast, so it takes no further samples.')


def _stage_study(change: Change, name: str, new: PreparedStudy, flags: Properties) -> Study:
    groups = new.cohort.samples["group"]
    control = new.control and find_group(f'"{name}"', groups, new.control)
    return studies.stage_study(
        change, name, control, groups=sorted(groups.dropna().unique()), **flags
    )


def _warn_of_copies(profiles: pd.Series) -> None:
    copied = profiles[profiles.duplicated(keep=False)]
    if sets := [" = ".join(same.index) for _, same in copied.groupby(copied, sort=False)]:
        warn(
            f"Some samples have the very same values: {listing(sets, 3)}. Copies flatter p-values "
            "and accuracy: remove them, or give them one `patient` in the sheet."
        )


def _fingerprint(new: PreparedStudy, profiles: pd.Series) -> str:
    """The same for the same data, in whatever format and order of rows and columns."""
    cohort = new.cohort
    sheet = cohort.samples.sort_index(axis="columns").to_csv()
    return studies.checksum(str(new.control), sheet, *chain(cohort.genes, profiles))


def _profiles(graph: Graph, study: Study) -> pd.DataFrame:
    return graph.table("studies/measured", study=study.key)


def _runs_on(graph: Graph, study: Study, assay: Assay | None) -> list[runs.Run]:
    every = runs.read_runs(graph, study)
    return [run for run in every if assay is None or assay.name in run.input_checksums("assay")]


def _contents(graph: Graph, study: Study, assay: Assay | None) -> str:
    """What goes with an assay, or with the whole study."""
    profiles = _profiles(graph, study)
    profiles = profiles if assay is None else profiles[profiles["assay"] == assay.name]
    lost = _runs_on(graph, study, assay)
    analyses = f" ({listing(dict.fromkeys(run.analysis for run in lost))})" if lost else ""
    return (
        f"the {' and '.join(sorted(set(profiles['assay']))) or 'values'} of "
        f"{counted(profiles['sample'].nunique(), 'sample')}, added ones too, and "
        f"{counted(len(lost), 'run')}{analyses}"
    )


def _join(
    change: Change, study: Study, old: Assay | None, new: PreparedStudy, force: bool
) -> Cohort:
    """Put an assay beside another. Its samples that the study has already keep their nodes."""
    known = studies.read_samples(change.graph, study)
    if old:
        known = known.drop(index=_retire_assay(change, study, old, known))
    samples = new.cohort.samples.rename(index=match_names(new.cohort.samples.index, known.index))
    samples["group"] = respell(samples["group"], known["group"].dropna().unique())
    shared = samples.index.intersection(known.index)
    (note if len(shared) else warn)(
        f'{len(shared):,} of the {counted(len(samples), "sample")} are in "{study.name}" already.'
    )
    groups = samples["group"].combine_first(known["group"])
    control = find_group(f'"{study.name}"', groups, new.control) if new.control else study.control
    both = pd.DataFrame({"old": known["group"], "new": samples["group"]}).dropna()
    moved = [f"{n} is {r.new}, not {r.old}" for n, r in both.iterrows() if r.old != r.new]
    if study.control not in (None, control):
        moved.append(f"the control is {control}, not {study.control}")
    if moved and not force:
        raise RegugraphError(
            f'The groups differ from those in "{study.name}": {listing(moved, 3)}. Correct the '
            "sheet, or pass --replace to take the new groups and remove the study's runs."
        )
    if moved:
        warn(f'The groups of "{study.name}" change, which removes all of its runs.')
        for run in _runs_on(change.graph, study, None):
            runs.retire_run(change, run)
    for name in shared:
        given = samples.loc[name].dropna()
        news = given if force else given.drop(known.loc[name].dropna().index, errors="ignore")
        if len(news):
            change.update(known.loc[name, "key"], **news.to_dict())
    change.update(study.key, control=control, groups=sorted(groups.dropna().unique()))
    return replace(new.cohort, samples=samples.assign(key=known["key"]))


def _retire_assay(change: Change, study: Study, assay: Assay, samples: pd.DataFrame) -> pd.Index:
    """Retire an assay and its runs. Returns the samples that go too, having no other assay."""
    warn(f'Replacing it in "{study.name}" removes {_contents(change.graph, study, assay)}.')
    profiles = _profiles(change.graph, study)
    own = profiles["assay"] == assay.name
    gone = samples.index.difference(profiles.loc[~own, "sample"])
    change.retire([assay.key, f"{assay.key}/preparation", *profiles.loc[own, "key"]])
    change.retire(samples.loc[gone, "key"])
    for run in _runs_on(change.graph, study, assay):
        runs.retire_run(change, run)
    return gone
