"""What every analysis says of each sample."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from regugraph.views.snapshots import Analysis, Snapshot
from regugraph.views.text import as_records

REGULATORS, RULES = 10, 3

Row = dict[str, Any]


@dataclass(frozen=True)
class SamplePage:
    """Of the sheet it holds the group alone: a report is passed on, and a sheet may say much."""

    name: str
    group: str | None
    subtypes: list[Row] = field(default_factory=list)
    predictions: list[Row] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return self.group or "No group"


def sample_pages(snapshot: Snapshot) -> list[SamplePage]:
    sheet = as_records(snapshot.sheet[["sample", "group"]])
    pages = {row["sample"]: SamplePage(row["sample"], row["group"]) for row in sheet}
    for analysis in snapshot.of_kind("subtypes"):
        for row in _subtypes(analysis):
            pages[row["sample"]].subtypes.append(row)
    for analysis in snapshot.of_kind("pathways"):
        for row in as_records(analysis.table("predictions")):
            about = {"analysis": analysis, "rules": row["rules"][:RULES]}
            pages[row["sample"]].predictions.append(row | about)
    return list(pages.values())


def _subtypes(analysis: Analysis) -> list[Row]:
    calls = defaultdict(list)
    for call in as_records(analysis.table("regulators", top=REGULATORS)):
        calls[call["sample"]].append(call)
    stability = analysis.table("sample-stability").set_index("sample")["stability"]
    patients = analysis.table("subtypes").join(stability, on="sample")
    return [
        row | {"analysis": analysis, "regulators": calls[row["sample"]]}
        for row in as_records(patients)
    ]
