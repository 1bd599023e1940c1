import pytest

from regugraph.server.local import LocalServer


@pytest.fixture(scope="session")
def spare_server(tmp_path_factory):
    """A second server, for tests that stop and break it. Its path is an awkward one."""
    server = LocalServer(tmp_path_factory.mktemp("spare") / "Zoë's data")
    yield server
    server.stop()


@pytest.fixture
def local(spare_server, monkeypatch):
    """The spare server, running or not, as the one that commands use."""
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("REGUGRAPH_HOME", str(spare_server.home))
    return spare_server


@pytest.fixture
def diary(local):
    """One value in the local graph: `diary("text")` writes it, and `diary()` reads it."""
    from regugraph.workflows.connection import connect

    def access(text=None):
        with connect().session("WRITE") as session:
            query = "MERGE (d:Diary) SET d.text = coalesce($text, d.text) RETURN d.text"
            return session.run(query, text=text).single().value()

    return access
