"""Notes and progress bars, on stderr."""

import logging
import sys
import time
from typing import TYPE_CHECKING

from regugraph_messages import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

SECONDS_BETWEEN_LINES = 5


class Terminal(logging.Handler):
    """Draws the `regugraph` logger's records: a bar on a terminal, and now and then a line."""

    def __init__(self) -> None:
        super().__init__()
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._last_line = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        if step := getattr(record, "progress", None):
            (self._draw if sys.stderr.isatty() else self._mention)(*step)
        else:
            prefix = "Warning: " if record.levelno >= logging.WARNING else ""
            say(prefix + record.getMessage())

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None
        super().close()

    def _mention(self, task: str, done: int, total: int) -> None:
        if time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{task}: {done / max(total, 1):.0%}")

    def _draw(self, task: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        if self._bars is None:
            self._bars = Progress(console=Console(stderr=True), transient=True)
            self._bars.start()
        if task not in self._tasks:
            self._tasks[task] = self._bars.add_task(escape(printable(task)), total=total)
        self._bars.update(self._tasks[task], completed=done)
        if done >= total:
            self._bars.remove_task(self._tasks.pop(task))
        if not self._tasks:
            self._bars.stop()
            self._bars = None


def say(message: str) -> None:
    print("\n".join(map(printable, message.splitlines())), file=sys.stderr)
