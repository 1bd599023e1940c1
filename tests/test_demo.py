import json

import regugraph
from tests import portable, small_study


def test_the_demo_recovers_what_it_planted_beside_a_user_s_data(graph, cli):
    small_study.load_knowledge()
    small_study.load("demo")
    before = portable.census(graph)

    result = cli("demo", "--format", "json")
    assert all(row["recovered"] == row["planted"] for row in json.loads(result.stdout))
    assert "regugraph show subtypes demo-2" in result.stderr

    assert len(regugraph.subtype("demo", k=3)) == 26  # "the only network" is still the user's
    regugraph.remove("run", regugraph.runs("demo")["run"].item())
    assert cli("demo", "--remove").exit_code == 0
    assert portable.census(graph) == before
