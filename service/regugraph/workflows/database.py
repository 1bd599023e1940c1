"""Start, stop, inspect, back up and restore the local server."""

import os
from datetime import datetime
from pathlib import Path

import pandas as pd

from regugraph.server import dumps, health, store
from regugraph.server.address import Address
from regugraph.server.local import LocalServer, default_home
from regugraph.workflows.connection import connect
from regugraph_messages import RegugraphError, note


def start_database() -> pd.DataFrame:
    """Start the local server, unless it runs already. Returns its status."""
    _selected_server("start")
    connect()
    return database_status()


def stop_database() -> None:
    """Stop the local server. A command that is writing fails, and publishes nothing."""
    stopped = LocalServer(default_home()).stop()
    note("Stopped the local Neo4j server." if stopped else "The local Neo4j server is not running.")
    if os.environ.get("NEO4J_URI"):
        note("The server at NEO4J_URI was left alone.")


def database_status() -> pd.DataFrame:
    """One row on the server that commands use. It starts nothing, and holds no password."""
    if os.environ.get("NEO4J_URI"):
        graph = connect()
        row = {"server": "NEO4J_URI", "state": "running", "uri": graph.uri}
        return pd.DataFrame([{**row, "username": graph.username}])
    server = LocalServer(default_home())
    address = server.address()
    local = {
        "server": "local",
        "state": _state(server, address),
        "uri": address and address.uri,
        "username": address and address.username,
        "password_file": address and str(server.password_file),
        "browser": address and address.browser_url,
        "pid": server.status().pid,
        "home": str(server.home),
    }
    return pd.DataFrame([local])


def backup(file: str | Path | None = None, *, replace: bool = False) -> Path:
    """Save the local graph to one file, by default under the home's `backups`. Returns its path.

    The server is stopped meanwhile; other commands wait for it.
    """
    server = _selected_server("backup")
    if not store.holds_graph(server.folder):
        raise RegugraphError(f"There is no graph to back up in {server.home}. See REGUGRAPH_HOME.")
    target = _backup_file(server, file)
    if target.exists() and not replace:
        raise RegugraphError(f"{target} exists already. Pass another name, or --replace.")
    with server.locked():
        was_running = server.status().running
        try:
            _dump(server, target)
        finally:
            if was_running:
                server.ensure_running()
    note(f"Saved the graph to {target}.")
    return target


def restore(file: str | Path, *, discard: bool = False) -> None:
    """Replace the local graph with a backup, once that has proved whole.

    The present graph is first saved under the home's `backups`, unless `discard` is set.
    """
    server, source = _selected_server("restore"), Path(file).expanduser()
    if not source.is_file():
        raise RegugraphError(f"{source} is not a file. Pass one that `regugraph db backup` wrote.")
    with server.locked(), dumps.restoring(server.folder, source):
        if store.holds_graph(server.folder) and not discard:
            _save_present(server)
        _stop_when_idle(server)
    note(f"Restored the graph from {source}.")
    connect()


def _selected_server(command: str) -> LocalServer:
    if os.environ.get("NEO4J_URI"):
        raise RegugraphError(
            f"`db {command}` works on the local server, but NEO4J_URI selects another. Use that "
            "server's own tools, or unset NEO4J_URI."
        )
    return LocalServer(default_home())


def _state(server: LocalServer, address: Address | None) -> str:
    if address is None:
        return "password lost" if server.status().running else "stopped"
    if health.refuses_password(address):
        return "password refused"
    return "broken down" if health.breakdown(address) else "running"


def _backup_file(server: LocalServer, file: str | Path | None, name: str = "regugraph") -> Path:
    """`file`, or a dated name if it is a folder or is not given."""
    if file is None:
        file = server.home / "backups"
        file.mkdir(mode=0o700, exist_ok=True)
    path = Path(file).expanduser().resolve()
    if not path.parent.is_dir():
        raise RegugraphError(f"There is no folder {path.parent}. Make it, or pass another path.")
    return path / f"{name}-{datetime.now():%Y%m%d-%H%M%S}.dump" if path.is_dir() else path


def _dump(server: LocalServer, file: Path) -> None:
    # Only a store that was closed properly can be dumped, and a start mends one that was not.
    server.recover()
    _stop_when_idle(server)
    dumps.write_dump(server.folder, file)


def _save_present(server: LocalServer) -> None:
    file = _backup_file(server, None, "before-restore")
    try:
        _dump(server, file)
    except RegugraphError as error:
        raise RegugraphError(
            f"Nothing was restored, since the present graph could not be saved first. {error} "
            "To restore without saving it, pass --discard."
        ) from error
    note(f"Saved the present graph to {file}. Restore that file to go back.")


def _stop_when_idle(server: LocalServer) -> None:
    if address := server.address():
        health.wait_for_writers(address)
    server.stop()
