"""Any order of loads, additions, refits and removals keeps the graph sound."""

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import regugraph
from tests import portable, small_study
from tests.small_study import FIRST, LATER, NAME, TRUTH

STRANGER = """
CREATE (:Gene:Entity {name: 'SIM-R01', key: 'entity/SIM-R01'})-[:EXPRESSION {sign: 1}]->
       (:Study {name: 'small'})-[:HAS_SAMPLE]->(:Sample:Unpublished {name: 'T27'}),
       (:Network {name: 'net'}), (:GeneSet {name: 'SIM-PATHWAY-01'})
"""
STRANGERS_GRAPH = """
MATCH (n:!Regugraph)
RETURN labels(n) AS labels, n, [(n)-[e]-() | e] AS edges ORDER BY elementId(n)
"""
FAULTS = {
    "left over": "MATCH (n:Regugraph:Unpublished)",
    "a node with no key or label": "MATCH (n:Regugraph) WHERE n.key IS NULL OR size(labels(n)) < 2",
    "a sample with no profile": "MATCH (n:Regugraph:Sample) WHERE NOT (n)-[:HAS_PROFILE]->()",
    "a result of no sample": "MATCH (n:SampleResult) WHERE NOT (n)-[:OF]->(:Sample)",
    "a pathway with no set": "MATCH (n:PathwayResult) WHERE NOT (n)-[:OF]->(:GeneSet)",
    "a node with no owner": """
        MATCH (n:Regugraph&!(Format|Study|Entity|GeneSet|Network|Collection))
        WHERE NOT ()-[:HAS_SAMPLE|HAS_PROFILE|HAS_ASSAY|HAS_RUN|PRODUCED|OWNS]->(n)""",
    "an edge of no network": """
        MATCH (:Regugraph)-[n:EXPRESSION]->() WHERE NOT EXISTS { (:Network {key: n.load}) }""",
    "not one current run": """
        MATCH (s:Study)-[:HAS_RUN]->(n:Run)
        WHERE COUNT { (s)-[:CURRENT]->(:Run {analysis: n.analysis}) } <> 1""",
    "not one result in a current run": """
        MATCH (run:Run)<-[:CURRENT]-(:Study)-[:HAS_SAMPLE]->(n:Sample)
        WHERE COUNT { (n)<-[:OF]-(:SampleResult)<-[:PRODUCED]-(run) } <> 1""",
}


class Laboratory(RuleBasedStateMachine):
    def __init__(self, graph, content):
        super().__init__()
        portable.restore(graph, content)
        regugraph.query(STRANGER, write=True)
        self.strangers = regugraph.query(STRANGERS_GRAPH).to_dict()
        self.samples, self.runs = set(FIRST), 2

    @rule()
    def load_again(self):
        if self.samples:
            regugraph.remove("study", NAME)
        small_study.load()
        regugraph.subtype(NAME, k=3)
        self.samples, self.runs = set(FIRST), 1

    @rule(dropped=st.integers(0, 40))
    def replace_knowledge(self, dropped):
        regugraph.load_network(TRUTH.network.iloc[dropped:], name="net", replace=True)
        regugraph.load_genesets(TRUTH.genesets.iloc[dropped:], name="sets", replace=True)

    @rule(names=st.lists(st.sampled_from(LATER), min_size=1, max_size=3, unique=True))
    def add(self, names):
        small_study.add(names)
        self.samples |= set(names)

    @rule(position=st.integers(0, 99))
    def replace_sample(self, position):
        name = sorted(self.samples)[position % len(self.samples)]
        regugraph.add(NAME, TRUTH.expression[[name]] + position / 1000, replace=True)
        regugraph.add(NAME, TRUTH.expression[[name]], replace=True)

    @rule(position=st.integers(0, 99))
    def remove_sample(self, position):
        name = sorted(self.samples)[position % len(self.samples)]
        regugraph.remove("sample", name)
        self.samples.remove(name)

    @precondition(lambda self: self.runs)
    @rule()
    def refit(self):
        self.runs += len(regugraph.refit(NAME))

    @precondition(lambda self: self.runs)
    @rule(position=st.integers(0, 9), remove=st.booleans())
    def go_back(self, position, remove):
        run = regugraph.runs(NAME)["run"].iloc[position % self.runs]
        regugraph.remove("run", run) if remove else regugraph.make_current(NAME, run)
        self.runs -= remove

    @invariant()
    def sound(self):
        for fault, match in FAULTS.items():
            assert regugraph.query(f"{match} RETURN n LIMIT 1").empty, fault
        assert set(regugraph.show("samples", NAME)["sample"]) == self.samples
        assert len(regugraph.runs(NAME)) == self.runs
        assert regugraph.query(STRANGERS_GRAPH).to_dict() == self.strangers


def test_the_graph_stays_sound_and_a_stranger_s_nodes_untouched(small, small_export):
    quick = settings(
        max_examples=4,
        stateful_step_count=10,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Laboratory(small, small_export), settings=quick)
