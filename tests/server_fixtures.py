"""One real Neo4j for the whole test run, and no way for a test to reach the user's own."""

import os
from pathlib import Path

import neo4j
import pytest

from regugraph.server.address import Address
from regugraph.server.local import LocalServer

MARK = "made-by-tests"
MARK_CONSTRAINT = "made_by_tests"
SELECTION = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption(
        "--keep-server",
        metavar="DIR",
        type=Path,
        help="use DIR as REGUGRAPH_HOME and leave its server running, for a quick next run",
    )
    parser.addoption(
        "--use-neo4j-uri",
        action="store_true",
        help="run the database tests against NEO4J_URI, which must be empty, and wipe it",
    )


def pytest_configure(config):
    names = [name for name in os.environ if name.startswith("NEO4J_")]
    selection = {name: os.environ.pop(name) for name in names}
    if config.getoption("use_neo4j_uri") and "NEO4J_URI" not in selection:
        raise pytest.UsageError("--use-neo4j-uri needs NEO4J_URI.")
    config.stash[SELECTION] = selection if config.getoption("use_neo4j_uri") else {}
    if home := config.getoption("keep_server"):
        claim_home(home)


def pytest_collection_modifyitems(config, items):
    if config.getoption("use_neo4j_uri"):
        items[:] = [item for item in items if "server" in item.fixturenames]


def claim_home(home):
    """Mark a new or empty folder as the tests' own. Refuse one that holds anything else."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(home.iterdir()) and not (home / MARK).exists():
        raise pytest.UsageError(f"The tests wipe the database in {home}, and did not make it.")
    (home / MARK).touch()


def claim_database(address, database=None):
    """Mark an empty database as the tests' own, with a constraint, which outlasts its nodes."""
    with (
        neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as link,
        link.session(database=database) as session,
    ):
        marked = MARK_CONSTRAINT in session.run("SHOW CONSTRAINTS").value("name")
        if not marked and session.run("MATCH (node) RETURN 1 LIMIT 1").value():
            raise pytest.UsageError(f"The tests wipe the database at {address.uri}; it holds data.")
        session.run(
            f"CREATE CONSTRAINT {MARK_CONSTRAINT} IF NOT EXISTS "
            "FOR (node:MadeByTests) REQUIRE node.key IS UNIQUE"
        ).consume()


@pytest.fixture(scope="session", autouse=True)
def home(request, tmp_path_factory):
    """The run's REGUGRAPH_HOME. Its server is stopped at the end, whichever test started it."""
    kept = request.config.getoption("keep_server")
    folder = kept.resolve() if kept else tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGUGRAPH_HOME", str(folder))
        yield folder
    if not kept:
        LocalServer(folder).stop()


@pytest.fixture(scope="session")
def server(request, home):
    """The address of the run's server, which the environment selects."""
    selection = request.config.stash[SELECTION]
    if not selection:
        yield LocalServer(home).ensure_running()
        return
    username = selection.get("NEO4J_USERNAME", "neo4j")
    address = Address(selection["NEO4J_URI"], username, selection.get("NEO4J_PASSWORD", ""), "")
    claim_database(address, selection.get("NEO4J_DATABASE"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in selection.items():
            patch.setenv(name, value)
        yield address
