"""A small simulated study with both analyses, and a few samples kept back to add."""

import regugraph
from regugraph.analytics.simulation import CASE, CONTROL, simulate

NAME = "small"
TRUTH = simulate(patients_each=10, controls=11, seed=1)
LATER = ["H11", "T27", "T28", "T29", "T30"]
FIRST = [name for name in TRUTH.expression if name not in LATER]


def sheet(samples):
    return TRUTH.sheet[TRUTH.sheet["sample"].isin(samples)]


def load_knowledge():
    regugraph.load_network(TRUTH.network, name="net", tf=True)
    regugraph.load_genesets(TRUTH.genesets, name="sets")


def load(name=NAME, **options):
    matrix = TRUTH.expression[FIRST]
    return regugraph.load_study(name, matrix, samples=sheet(FIRST), control=CONTROL, **options)


def analyse(name=NAME):
    regugraph.subtype(name, k=3)
    regugraph.pathways(name, case=CASE, control=CONTROL, top=20)


def build():
    load_knowledge()
    load()
    analyse()


def add(samples, name=NAME, **options):
    return regugraph.add(name, TRUTH.expression[samples], samples=sheet(samples), **options)


def every_table(name=NAME):
    """Each table of `show` that the study has, as sorted rows of text."""
    from regugraph.views.text import as_records
    from regugraph_messages import RegugraphError

    asked = [(what, {}) for what in regugraph.tables()["table"]]
    asked += [("regulators", {"subtype": "S1"}), ("regulators", {"group": CASE})]
    tables = {}
    for what, filters in asked:
        try:
            rows = as_records(regugraph.show(what, name, **filters))
        except RegugraphError:
            continue
        tables[" ".join([what, *filters])] = sorted(map(str, rows))
    return tables
