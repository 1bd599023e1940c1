"""What every layer says to the user: errors, notes and progress.

Notes and progress are records of the `regugraph` logger, so the code that makes them knows no
terminal. The CLI draws them on stderr, and the web service keeps them with the job.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")

logger = logging.getLogger("regugraph")
_quiet = ContextVar("quiet", default=False)
logger.addFilter(lambda record: not _quiet.get())


class RegugraphError(Exception):
    """A problem that the user can mend. The message names the cause and the way out."""


class NotFoundError(RegugraphError):
    """A name that the graph does not hold."""


class UnavailableError(RegugraphError):
    """The database could not be reached, started or written, whatever was asked of it."""


def note(message: str) -> None:
    """Say what was done or assumed."""
    logger.info(message)


def warn(message: str) -> None:
    """Say something that should change how a result is read."""
    logger.warning(message)


@contextmanager
def quietly() -> Iterator[None]:
    """Say nothing within the block, in this thread alone."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def progress(task: str, done: int, total: int) -> None:
    """Say how far a long task has come. It ends when `done` reaches `total`."""
    logger.debug("%s: %d of %d", task, done, total, extra={"progress": (task, done, total)})


def track(items: Iterable[T], task: str, total: int) -> Iterator[T]:
    """Yield `items`, reporting progress after each."""
    progress(task, 0, total)
    for done, item in enumerate(items, start=1):
        yield item
        progress(task, done, total)


def counted(number: int, noun: str) -> str:
    """`1 sample`, `2,400 samples`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[object], most: int = 8) -> str:
    """`a, b, c and 12 more`."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def choose(name: str, known: Iterable[str], what: str, where: str = "The graph") -> str:
    """The one of `known` that `name` means, in any letter case; else an error with suggestions."""
    names = sorted(set(known))
    if name in names:
        return name
    folded = name.strip().casefold()
    same = [other for other in names if other.casefold() == folded]
    if len(same) == 1:
        return same[0]
    missing = f'{where} has no {what} "{name}".'
    if not names:
        raise NotFoundError(f"{missing} It has none yet.")
    spellings = {other.casefold(): other for other in names}
    close = same or [spellings[match] for match in get_close_matches(folded, spellings, n=5)]
    if close and len(names) > 12:
        raise NotFoundError(f"{missing} Did you mean {listing(close)}?")
    raise NotFoundError(f"{missing} It has: {listing(names, 12)}.")


def printable(text: str) -> str:
    """`text` with its control characters spelled out, so that a name cannot drive a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
