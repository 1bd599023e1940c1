"""What a workflow says while it works, kept for whoever asked."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from regugraph_messages import logger


@dataclass(frozen=True)
class Note:
    """What was done or assumed. A warning should change how the result is read."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Progress:
    task: str
    done: int
    total: int


Listener = Callable[[Note | Progress], None]


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Pass on all that this process says within the block."""
    handler = _Relay(listener)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def collected() -> Iterator[list[Note]]:
    """The notes of the block, each once."""
    notes: list[Note] = []

    def keep(said: Note | Progress) -> None:
        if isinstance(said, Note) and said not in notes:
            notes.append(said)

    with listening(keep):
        yield notes


class _Relay(logging.Handler):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener

    def emit(self, record: logging.LogRecord) -> None:
        if step := getattr(record, "progress", None):
            self._listener(Progress(*step))
        else:
            self._listener(Note(record.getMessage(), record.levelno >= logging.WARNING))
