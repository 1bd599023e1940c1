"""What a service is started with: its token, the names that it answers to, and its limits."""

import os
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from regugraph_messages import RegugraphError, note

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Limits:
    upload_mib: int = 2048
    rows: int = 100_000
    query_seconds: float = 30
    report_seconds: float = 600
    waiting_jobs: int = 8
    ended_jobs: int = 50


@dataclass(frozen=True)
class Settings:
    """`folder` is the service's own, for uploads. `hosts` are the Host headers that it accepts."""

    token: str = field(repr=False)
    folder: Path
    hosts: frozenset[str] = LOOPBACK
    limits: Limits = Limits()


def find_token(file: Path) -> str:
    """REGUGRAPH_TOKEN, or else the one in `file`, which is made the first time."""
    if token := os.environ.get("REGUGRAPH_TOKEN", "").strip():
        source = "REGUGRAPH_TOKEN"
    else:
        if not file.exists():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(32) + "\n")
        token, source = file.read_text().strip(), str(file)
    if len(token) < SHORTEST_TOKEN or not re.fullmatch(r"[!-~]+", token):
        raise RegugraphError(
            f"The token in {source} must be {SHORTEST_TOKEN} or more ASCII characters, with no "
            "space. Mend it, or remove it and one is made for you."
        )
    note(f"Sign in with the token in {source}.")
    return token
