"""Uploaded files, in private folders that last no longer than their job."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from starlette.datastructures import UploadFile

from regugraph_messages import RegugraphError

LONGEST_NAME_BYTES = 200


@contextmanager
def private_folder(parent: Path) -> Iterator[Path]:
    """A folder for one service's uploads. Those that a killed service left are removed first."""
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for lock in parent.glob("uploads-*/lock"):
        with suppress(Timeout), FileLock(lock, blocking=False):
            shutil.rmtree(lock.parent, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix="uploads-", dir=parent) as folder,
        FileLock(Path(folder) / "lock"),
    ):
        yield Path(folder)


def save(uploads: Sequence[UploadFile], folder: Path) -> Path:
    """The path of the one file, or else the folder of them all.

    A file keeps its name, which messages cite and which names a network or a sample.
    """
    folder.mkdir()
    for upload in uploads:
        path = folder / plain_name(upload.filename or "")
        if path.exists():
            raise RegugraphError(f"Two of the files are named {path.name}. Rename one.")
        with path.open("xb") as file:
            shutil.copyfileobj(upload.file, file)
    return path if len(uploads) == 1 else folder


def plain_name(name: str) -> str:
    """The last part of a file's name, without anything that a file system would act on."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1])
    name = name.encode(errors="replace")[-LONGEST_NAME_BYTES:].decode(errors="ignore")
    return name.strip(". ") or "upload"
