"""The local server's neo4j.conf: loopback only, a password, and no call to any other host."""

import json
from collections.abc import Mapping
from pathlib import Path

from regugraph.server.address import HOST
from regugraph.server.style import style_rules


def server_settings(bolt_port: int, http_port: int) -> dict[str, str]:
    bolt, http = f"{HOST}:{bolt_port}", f"{HOST}:{http_port}"
    return {
        "server.default_listen_address": HOST,
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.https.enabled": "false",
        "dbms.security.auth_enabled": "true",
        "server.memory.pagecache.size": "1g",
        # Old transaction logs would take gigabytes, and keep the values of removed samples.
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "32M",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # LOAD CSV counts as a read, yet it can open any file and call any address.
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
        "dbms.security.http_static_content_security_policy_header": _content_policy(bolt),
        "browser.post_connect_cmd": _browser_setup(),
    }


def write_settings(folder: Path, settings: Mapping[str, str]) -> None:
    """Write the configuration of the server in `folder`."""
    (folder / "conf").mkdir(exist_ok=True)
    lines = ["# Written anew at each start.", *(f"{k}={v}" for k, v in settings.items())]
    (folder / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n")


def _browser_setup() -> str:
    """Left on, `autoComplete` draws every edge between a result's nodes, asked for or not."""
    return f"config autoComplete: false; style {json.dumps(style_rules())}"


def _content_policy(bolt: str) -> str:
    """Browser calls outside hosts even with telemetry off, unless the page forbids it."""
    return "; ".join(
        [
            "default-src 'self'",
            "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data:",
            "font-src 'self' data:",
            "worker-src 'self' blob:",
            f"connect-src 'self' ws://{bolt}",
            "frame-ancestors 'none'",
        ]
    )
