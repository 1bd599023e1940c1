import itertools
import os
import threading
from pathlib import Path

import pytest

import regugraph
from regugraph.server import health, store
from regugraph.workflows.connection import connect
from regugraph_cypher.locks import study_lock


def test_backup_and_restore(local, diary, cli, tmp_path):
    diary("then")
    file = Path(cli("db", "backup", tmp_path).stdout.strip())
    assert list(tmp_path.iterdir()) == [file]
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600
    assert "--replace" in cli("db", "backup", file).stderr
    diary("now")

    damaged, flipped = tmp_path / "damaged.dump", bytearray(file.read_bytes())
    flipped[len(flipped) // 2] ^= 1
    pid = local.status().pid
    for content in (file.read_bytes()[:-3], flipped):
        damaged.write_bytes(content)
        refusal = cli("db", "restore", damaged)
        assert (refusal.exit_code, "cut short, damaged" in refusal.stderr) == (1, True)
        assert (diary(), local.status().pid) == ("now", pid)

    assert cli("db", "restore", file).exit_code == 0
    assert diary() == "then"
    [replaced] = (local.home / "backups").iterdir()
    regugraph.restore(replaced, discard=True)
    assert diary() == "now"
    assert list((local.home / "backups").iterdir()) == [replaced]


def test_a_backup_waits_for_a_command_that_is_writing(local):
    waiter = threading.Thread(target=health.wait_for_writers, args=[local.ensure_running()])
    with study_lock(connect(), "colon"):
        waiter.start()
        waiter.join(timeout=1)
        assert waiter.is_alive()
    waiter.join()


def fill(data, text):
    for part in store.parts(data):
        part.mkdir(parents=True)
        for name in ("shared", text):
            (part / name).write_text(text)


def fail_at(step, patch):
    """Make the given change to the file system, counted from 0, the last thing that is tried."""
    changes = itertools.count()
    for name in ("mkdir", "rename", "rmdir", "unlink"):

        def change(*arguments, original=getattr(os, name), **options):  # noqa: B008
            if next(changes) >= step:
                raise KeyboardInterrupt
            return original(*arguments, **options)

        patch.setattr(os, name, change)


def test_a_swap_that_is_cut_short_at_any_step_is_finished_by_the_next_start(tmp_path):
    for step in itertools.count():
        folder = tmp_path / str(step)
        fill(folder / "data", "old")
        fill(folder / store.RESTORED, "new")
        with pytest.MonkeyPatch.context() as patch:
            fail_at(step, patch)
            try:
                store.settle(folder)
                break
            except KeyboardInterrupt:
                pass
        with store.starting(folder):
            files = [file for part in store.parts(folder / "data") for file in part.iterdir()]
            assert [file.read_text() for file in files] == ["new"] * 4
    assert step > 8


@pytest.mark.parametrize("first_start", [True, False])
def test_a_failed_start_discards_only_a_store_that_never_served(tmp_path, first_start):
    if not first_start:
        fill(tmp_path / "data", "graph")
    with pytest.raises(KeyboardInterrupt), store.starting(tmp_path):
        if first_start:
            fill(tmp_path / "data", "half")
        raise KeyboardInterrupt
    with store.starting(tmp_path):
        assert (tmp_path / "data").exists() != first_start
