"""Files on the user's disk: their names, and writing them whole or not at all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

LONGEST_NAME = 60  # letters, of up to four bytes each


def file_name(*parts: str | None) -> str:
    """Names joined into one that is safe on any system, and stays in its folder."""
    words = re.sub(r"[^\w+.-]+", "_", "-".join(filter(None, parts)))
    return words[:LONGEST_NAME].strip("._-") or "unnamed"


def unused(name: str, taken: set[str]) -> str:
    """`name`, numbered if it is taken in any letter case. It is then taken too."""
    fresh, number = name, 1
    while fresh.casefold() in taken:
        fresh = f"{name}-{(number := number + 1)}"
    taken.add(fresh.casefold())
    return fresh


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A place on the same disk as `folder`, from which finished files can be moved in at once."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".regugraph-") as scratch:
        yield Path(scratch)
