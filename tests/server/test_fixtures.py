"""The guards that keep the tests away from data that is not theirs."""

import pytest

from tests.server_fixtures import MARK_CONSTRAINT, claim_database, claim_home


def test_a_home_that_tests_did_not_make_is_refused(tmp_path):
    (tmp_path / "users" / "server").mkdir(parents=True)
    with pytest.raises(pytest.UsageError, match="did not make it"):
        claim_home(tmp_path / "users")
    claim_home(tmp_path / "ours")
    (tmp_path / "ours" / "server").mkdir()
    claim_home(tmp_path / "ours")


def test_a_database_with_data_is_refused_unless_tests_found_it_empty(graph, server):
    with graph.session("WRITE") as session:
        session.run(f"DROP CONSTRAINT {MARK_CONSTRAINT} IF EXISTS").consume()
        session.run("CREATE (:Patient)").consume()
        with pytest.raises(pytest.UsageError, match="holds data"):
            claim_database(server, graph.database)
        session.run("MATCH (node) DELETE node").consume()
        claim_database(server, graph.database)
        session.run("CREATE (:Patient)").consume()
        claim_database(server, graph.database)
