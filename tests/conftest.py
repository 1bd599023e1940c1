import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

pytest_plugins = ["tests.server_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption("--faults", type=int, default=1, help="faults of each kind for each command")
    parser.addoption("--no-skips", action="store_true", help="fail the run if a test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data in ../shared/data")
    return SHARED


def empty(graph):
    """Delete every node of the tests' own database."""
    with graph.session("WRITE") as session:
        session.run(
            "MATCH ()-[e]->() CALL (e) { DELETE e } IN TRANSACTIONS OF 100000 ROWS"
        ).consume()
        session.run("MATCH (n) DELETE n").consume()


def empty_graph():
    from regugraph.workflows.connection import open_graph

    graph = open_graph()
    empty(graph)
    return graph


@pytest.fixture
def graph(server):
    """An empty database."""
    return empty_graph()


@pytest.fixture(scope="module")
def module_graph(server):
    """An empty database that a module fills once. Its tests must not also use `graph`."""
    return empty_graph()


@pytest.fixture(scope="session")
def cli():
    """Runs a command in this process. A traceback fails the test."""
    from regugraph.cli.app import app

    def run(*arguments, **options):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)

    return run


@pytest.fixture(scope="session")
def small_export(server):
    from tests import portable, small_study

    graph = empty_graph()
    small_study.build()
    return portable.export(graph)


@pytest.fixture
def small(small_export, graph):
    """A database that holds the study of `small_study`, with both analyses."""
    from tests import portable

    portable.restore(graph, small_export)
    return graph


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
