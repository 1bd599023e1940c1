import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

import regugraph
from benchmarks.serving import serving
from regugraph.analytics import simulation


@pytest.fixture(scope="session")
def truth():
    return simulation.simulate(patients_each=10, controls=10)


@pytest.fixture(scope="session")
def files(truth, tmp_path_factory):
    """The simulated study as a user's files. One patient is held back, to be added later."""
    folder = tmp_path_factory.mktemp("files")
    late = truth.sheet.loc[truth.sheet["group"] == simulation.CASE, "sample"].iloc[-1]
    tables = {
        "network": truth.network,
        "pathways": truth.genesets,
        "matrix": truth.expression.drop(columns=late).reset_index(),
        "sheet": truth.sheet[truth.sheet["sample"] != late],
        "newcomer": truth.expression[[late]].reset_index(),
    }
    paths = {name: folder / f"{name}.csv" for name in tables}
    for name, table in tables.items():
        table.to_csv(paths[name], index=False)
    return SimpleNamespace(late=late, **paths)


@pytest.fixture(scope="module")
def study(module_graph, files):
    regugraph.load_network(files.network)
    regugraph.load_genesets(files.pathways)
    regugraph.load_study("trial", files.matrix, samples=files.sheet, control=simulation.CONTROL)
    regugraph.subtype("trial", k=3)
    return "trial"


@pytest.fixture(scope="session")
def mirror(tmp_path_factory):
    """Where every download goes: a folder on a port of this machine. It records who asks."""
    folder, asked = tmp_path_factory.mktemp("mirror"), []

    class Recording(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Recording, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(
            url=f"http://127.0.0.1:{server.server_port}", folder=folder, asked=asked
        )
        server.shutdown()


@pytest.fixture(scope="session")
def start(server, mirror, tmp_path_factory):
    """Starts a service on the tests' database."""
    downloads = str(tmp_path_factory.mktemp("downloads"))
    return partial(serving, REGUGRAPH_MIRROR=mirror.url, REGUGRAPH_DOWNLOADS=downloads)


@pytest.fixture(scope="session")
def service(start):
    with start("--max-upload", 4, "--max-rows", 5000, "--query-timeout", 300) as running:
        yield running
        assert "Traceback" not in running.log.read_text()
        assert running.token not in running.log.read_text()


@pytest.fixture
def uploads(home):
    """The names of the files that services hold for their jobs just now."""

    def held():
        return [path.name for path in home.glob("service/uploads-*/*/*/*")]

    return held
