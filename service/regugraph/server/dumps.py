"""Backups of a stopped server, in the format of `neo4j-admin database dump`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regugraph.server import jars, store
from regugraph.server.address import DATABASE
from regugraph.server.java import Neo4j, Neo4jFailedError
from regugraph.server.processes import shut_down
from regugraph.server.settings import write_settings
from regugraph_messages import RegugraphError

# Opening the store is the test. Its graph is not judged: a flawed backup may be the only one.
OPEN_ONLY = ("--check-graph=false", "--check-indexes=false", "--check-counts=false")


def write_dump(folder: Path, file: Path) -> None:
    """Dump the graph in `folder`. `file` appears whole or not at all, for its owner's eyes only."""
    scratch = file.with_name(f".{file.name}.partial")
    draft = scratch / f"{DATABASE}.dump"
    try:
        store.remove(scratch)
        scratch.mkdir(mode=0o700)
        Neo4j(jars.installed(), folder).admin("database", "dump", DATABASE, f"--to-path={scratch}")
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(file)
    except (Neo4jFailedError, OSError) as error:
        raise RegugraphError(
            f"Could not write the backup {file}: {error}. The graph is unchanged."
        ) from error
    finally:
        store.remove(scratch)


@contextmanager
def restoring(folder: Path, file: Path) -> Iterator[None]:
    """Prove that `file` is whole, run the block, which must stop the server, and swap it in."""
    trial = Neo4j(jars.installed(), folder / "restoring")
    shut_down(trial.folder)
    store.remove(trial.folder)
    try:
        _unpack(trial, file)
        yield
        store.settle(folder)
        # The point of no return: from here on, the next start finishes the swap.
        (trial.folder / "data").rename(folder / store.RESTORED)
        store.settle(folder)
    finally:
        store.remove(trial.folder)


def _unpack(trial: Neo4j, file: Path) -> None:
    trial.folder.mkdir()
    write_settings(trial.folder, {"db.tx_log.preallocate": "false"})
    try:
        with file.open("rb") as dump:  # Loading it verifies the archive's checksum.
            trial.admin("database", "load", DATABASE, "--from-stdin", stdin=dump)
        trial.admin("database", "check", DATABASE, *OPEN_ONLY)
    except Neo4jFailedError as error:
        raise RegugraphError(
            f"{file} did not unpack into a whole graph ({error}). It is cut short, damaged or not "
            "from `regugraph db backup`, or else the disk is full. The graph is unchanged."
        ) from error
