from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph.analytics.simulation import CASE, simulate


@dataclass(frozen=True)
class Names:
    """Names as awkward as a user's files may have them."""

    study: str = "R&D <b>1</b> $x$"
    case: str = "_tumour $a^$"
    control: str = "=SUM(A1)"
    sample: str = '<img src="https://example.org/x" id="planted">'
    formula: str = "{=1+1} \x07 腫瘍"
    pathway: str = "</text><script>alert(1)</script> $\\frac$ " + "W" * 90
    analysis: str = "../contrast"


@pytest.fixture(scope="session")
def names():
    return Names()


@pytest.fixture(scope="module")
def study(module_graph, names):
    """Two assays, survival and a batch that follows the planted subtypes; both analyses run."""
    truth = simulate(patients_each=10, controls=12)
    sheet = truth.sheet.replace({"T01": names.sample, "T02": names.formula})
    planted, tumour = sheet.pop("planted"), sheet["group"] == CASE
    sheet["group"] = np.where(tumour, names.case, names.control)
    sheet["batch"] = planted.fillna(pd.Series(list("ABC") * 14))
    sheet["time"] = planted.map({"A": 5, "B": 40, "C": 90}) + sheet.index
    sheet["event"] = (sheet.index % 4 > 0).astype(int)
    sheet["surname"] = [f"Private{number}" for number in sheet.index]
    expression = truth.expression.set_axis(sheet["sample"], axis=1)
    methylation = 1 / (1 + np.exp(expression.sub(expression.mean(axis=1), axis=0)))

    regugraph.load_network(truth.network, name="network")
    regugraph.load_genesets(truth.genesets.replace(truth.pathways[0], names.pathway), name="sets")
    regugraph.load_study(names.study, expression, samples=sheet, control=names.control)
    regugraph.load_study(names.study, methylation, assay="methylation")
    regugraph.subtype(names.study, k=3)
    contrast = {"case": names.case, "control": names.control, "name": names.analysis}
    regugraph.pathways(names.study, **contrast, permutations=200, top=20)
    return names.study
