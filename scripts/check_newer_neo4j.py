"""Run the database tests against a newer Neo4j, started on loopback and reached through NEO4J_URI.

    python -m scripts.check_newer_neo4j [PYTEST ARGUMENTS]

Needs Maven, to resolve that version's jars.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from regugraph.server import jars
from regugraph.server.java import Neo4j
from regugraph.server.launch import free_ports
from regugraph.server.processes import shut_down
from regugraph.server.settings import server_settings, write_settings
from regugraph.server.store import ensure_password
from scripts.lock_neo4j import lock

VERSION = "2026.08.1"
MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
SETTINGS = {
    # By default, this version announces itself on the local network.
    "server.fleet_discovery.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
    # The newer language, which the local server's own tests never meet.
    "db.query.default_language": "CYPHER_25",
}


def run_tests(folder: Path, arguments: list[str]) -> int:
    neo4j = Neo4j(jars.installed(lock(VERSION)), folder, MAIN_CLASS)
    bolt, http = free_ports(0, 0)
    write_settings(folder, server_settings(bolt, http) | SETTINGS)
    ensure_password(neo4j, folder / "password")
    try:
        neo4j.start(bolt, http)
        selection = {
            "NEO4J_URI": f"neo4j://127.0.0.1:{bolt}",
            "NEO4J_USERNAME": "neo4j",
            "NEO4J_PASSWORD": (folder / "password").read_text(),
            "NEO4J_DATABASE": "neo4j",
        }
        pytest = [sys.executable, "-m", "pytest", "--use-neo4j-uri", *arguments]
        return subprocess.run(pytest, env=os.environ | selection, check=False).returncode
    finally:
        shut_down(folder)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(run_tests(Path(scratch).resolve(), sys.argv[1:]))
