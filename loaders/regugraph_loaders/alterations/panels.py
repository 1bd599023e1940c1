"""Which samples were sequenced, and on which gene panel."""

import re
from dataclasses import dataclass, field
from itertools import islice

from regugraph_cypher.alterations import COPY_NUMBER, MUTATIONS
from regugraph_loaders.alterations.calls import BARCODE, EXOME_WIDE, SAMPLE
from regugraph_loaders.tables import (
    MISSING,
    File,
    Source,
    find_column,
    fold,
    read_lines,
    read_table,
)
from regugraph_loaders.tables.files import is_workbook

EXOME = "whole exome"

PANEL = ("gene panel", "seq assay id", "panel")
PANEL_OF_KIND = {MUTATIONS: ("mutations",), COPY_NUMBER: ("cna", "gistic")}
_FIELD = re.compile(r"#?(stable_id|gene_list|case_list_ids|sequenced_samples):(.*)")
_IMPACT = {"IM3": "IMPACT341", "IM5": "IMPACT410", "IM6": "IMPACT468", "IM7": "IMPACT505"}


@dataclass
class Panels:
    """What the files of one cohort say, gathered as they are read."""

    genes: dict[str, list[str]] = field(default_factory=dict)
    sequenced: set[str] = field(default_factory=set)
    of_sample: dict[tuple[str, str], str] = field(default_factory=dict)

    def panel_of(self, sample: str, kind: str) -> str | None:
        """MSK's sample names end in the version of their panel."""
        return self.of_sample.get((sample, kind)) or _IMPACT.get(sample.rpartition("-")[2])

    def read_fields(self, path: File) -> bool:
        """Take in a panel's genes, a case list or a MAF's `#sequenced_samples`, if it is one."""
        lines = () if is_workbook(path) else islice(read_lines(path), 20)
        matches = (_FIELD.match(line.strip().strip('"')) for line in lines)
        fields = {match[1]: re.findall(r'[^\s,;"]+', match[2]) for match in matches if match}
        name = " ".join(fields.get("stable_id", ()))
        if "gene_list" in fields:
            self.genes[fold(name)] = fields["gene_list"]
        if name.endswith("_sequenced"):
            self.sequenced.update(fields.get("case_list_ids", ()))
        self.sequenced.update(fields.get("sequenced_samples", ()))
        return "gene_list" in fields or "case_list_ids" in fields

    def read_sheet(self, source: Source) -> None:
        """Take in a gene panel matrix, or a sample sheet that has a column of panels."""
        names = (*SAMPLE, *BARCODE, *PANEL, *(n for ns in PANEL_OF_KIND.values() for n in ns))
        table = read_table(source, expect=names)
        samples = find_column(table, *SAMPLE, *BARCODE)
        for kind, own_names in PANEL_OF_KIND.items():
            column = find_column(table, *own_names, *PANEL)
            if not (samples and column):
                continue
            for sample, panel in zip(table[samples], table[column], strict=True):
                if panel.lower() not in MISSING:
                    self.of_sample[sample, kind] = EXOME if fold(panel) in EXOME_WIDE else panel
                    self.sequenced.update([sample] if kind == MUTATIONS else ())
