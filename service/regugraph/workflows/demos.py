"""`demo`: the whole pipeline on a simulated study, or on the first paper's colon biopsies.

What a demo loads is flagged, so no analysis of the user's own studies ever picks it up.
"""

from itertools import count

import pandas as pd

from regugraph.analytics import simulation
from regugraph.workflows.connection import connect
from regugraph.workflows.history.removal import remove
from regugraph.workflows.history.runs import chosen_studies
from regugraph.workflows.knowledge import load_genesets, load_network
from regugraph.workflows.pathways.fitting import pathways
from regugraph.workflows.results import show
from regugraph.workflows.studies import load_study
from regugraph.workflows.subtypes.fitting import subtype
from regugraph_cypher.knowledge import COLLECTION, NETWORK, read_loads
from regugraph_loaders.downloads import locate
from regugraph_loaders.studies.formats import read_matrix
from regugraph_messages import RegugraphError, note, quietly

LEADING = 5  # a planted regulator is found if it ranks this high in its subtype

COLON_SERIES = "GSE4183"
DIAGNOSES = {
    "normal": "normal|healthy|control",
    "adenoma": "adenoma",
    "CRC": "crc|carcinoma|cancer",
    "IBD": "ibd|inflammatory",
}


def demo() -> pd.DataFrame:
    """Analyse a simulated study, and say how much of what was planted in it came back."""
    truth = simulation.simulate()
    study, network, genesets = map(_free_name, ["demo", "demo-network", "demo-pathways"])
    note(f'Simulating "{study}": tumours of three planted subtypes, and healthy controls.')
    with quietly():
        load_network(truth.network, name=network, tf=True, demo=True, replace=True)
        load_genesets(truth.genesets, name=genesets, demo=True, replace=True)
        sheet, control = truth.sheet, simulation.CONTROL
        load_study(study, truth.expression, samples=sheet, control=control, demo=True, replace=True)
    subtypes = subtype(study, k="auto", networks=[network])
    pathways(study, case=simulation.CASE, control=control, genesets=[genesets])
    with quietly():
        recovered = _recovered(study, truth, subtypes)
    _suggest(study, regulator=truth.drivers[simulation.SUBTYPES[0]][0])
    return recovered


def demo_colon() -> pd.DataFrame:
    """Download GSE4183, CollecTRI and Reactome, run both analyses, and count the subtypes."""
    study, network, genesets = map(_free_name, ["demo-colon", "demo-collectri", "demo-reactome"])
    load_network("collectri", name=network, demo=True, replace=True)
    load_genesets("reactome", name=genesets, demo=True, replace=True)
    sheet = _colon_sheet()
    load_study(study, COLON_SERIES, samples=sheet, control="normal", demo=True, replace=True)
    diagnoses = sheet["group"].nunique() - 1
    subtype(study, k=diagnoses if diagnoses > 1 else "auto", networks=[network])
    pathways(study, case="CRC", control="normal", genesets=[genesets])
    _suggest(study, regulator="NFATC2")
    return show("groups", study)


def remove_demos() -> pd.DataFrame:
    """Remove all that the demos loaded, and nothing else."""
    removed = [remove(what, name) for what, name, demo in _names_in_use() if demo]
    return pd.concat(removed or [pd.DataFrame(columns=["what", "name", "effect"])])


def _names_in_use() -> list[tuple[str, str, bool]]:
    graph = connect()
    names = [("study", study.name, study.demo) for study in chosen_studies(graph, None)]
    for what, label in (("network", NETWORK), ("genesets", COLLECTION)):
        names += [(what, load.name, load.demo) for load in read_loads(graph, label).values()]
    return names


def _free_name(name: str) -> str:
    """`name`, with a number after it if something of the user's has that name."""
    taken = {used.casefold() for _, used, demo in _names_in_use() if not demo}
    candidates = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def _recovered(study: str, truth: simulation.Simulation, subtypes: pd.DataFrame) -> pd.DataFrame:
    planted = subtypes["sample"].map(truth.sheet.set_index("sample")["planted"])
    overlap = pd.crosstab(planted, subtypes["subtype"])
    # Each planted subtype is matched with the one that holds most of it, and none is used twice.
    matches = overlap.idxmax(axis="columns").drop_duplicates() if overlap.size else {}
    patients = regulators = 0
    for kind, name in matches.items():
        patients += overlap.loc[kind, name]
        leading = show("regulators", study, subtype=name, top=LEADING)["regulator"]
        regulators += leading.isin(truth.drivers[kind]).sum()
    kept = show("pathways", study)["pathway"]
    rows = [
        ("subtypes", len(truth.drivers), len(matches)),
        ("patients in their subtype", len(planted), patients),
        ("active regulators", sum(map(len, truth.drivers.values())), regulators),
        ("pathways", len(truth.pathways), kept.isin(truth.pathways).sum()),
    ]
    return pd.DataFrame(rows, columns=["what", "planted", "recovered"])


def _colon_sheet() -> pd.DataFrame:
    """The diagnoses, from whichever of GEO's descriptions names exactly one for every sample."""
    series = read_matrix(locate(COLON_SERIES, "study"), None)
    for _, described in series.sheet.astype(str).items():
        named = pd.DataFrame(
            {d: described.str.contains(w, case=False) for d, w in DIAGNOSES.items()}
        )
        if named.sum(axis="columns").eq(1).all() and named[["normal", "CRC"]].any().all():
            return pd.DataFrame({"sample": series.samples, "group": named.idxmax(axis=1).tolist()})
    raise RegugraphError(
        f"GEO no longer gives the diagnoses of {COLON_SERIES} as the demo expects. Load it with "
        f"`regugraph load study colon {COLON_SERIES} --group-column COLUMN --control GROUP`."
    )


def _suggest(study: str, regulator: str) -> None:
    commands = [
        f"show subtypes {study}",
        f"show drivers {study}",
        f"neighbours {regulator} --study {study}",
        f"report {study}",
        f"browse {study}",
        "demo --remove",
    ]
    note("Try next:" + "".join(f"\n  regugraph {command}" for command in commands))
