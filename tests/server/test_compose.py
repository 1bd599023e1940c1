from pathlib import Path

import yaml

from regugraph.server.settings import server_settings

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())[
    "services"
]


def test_every_port_is_published_on_loopback():
    ports = [port for service in SERVICES.values() for port in service["ports"]]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_the_container_has_the_settings_of_the_local_server():
    """Neo4j refuses to start on a misspelt setting, and the local server proves its spellings."""
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in SERVICES["neo4j"]["environment"].items()
    }
    others = settings.items() - server_settings(7687, 7474).items()
    assert {name for name, _ in others} == {"AUTH", "server.memory.heap.max_size"}
