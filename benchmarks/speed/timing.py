"""What a piece of work costs, and how that reads in a table."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

Row = dict[str, object]

# A child's peak memory starts from its parent's, so a small process stands between the two.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Cost:
    """Wall time, and the peak resident memory of the largest Python process, where it is known."""

    seconds: float
    mib: float = 0

    def __str__(self) -> str:
        duration = (
            f"{1000 * self.seconds:.3g} ms" if self.seconds < 0.1 else f"{self.seconds:.2f} s"
        )
        return f"{duration}, {self.mib:,.0f} MiB" if self.mib else duration


def python(*arguments: object) -> Cost:
    """A whole Python process."""
    command = [sys.executable, *map(str, arguments)]
    ended = subprocess.run(
        [sys.executable, "-S", "-c", STOPWATCH, *command], capture_output=True, text=True
    )
    if ended.returncode:
        raise RuntimeError(f"{' '.join(command)}\n{ended.stderr}")
    seconds, kib = map(float, ended.stdout.split())
    return Cost(seconds, kib / 1024)


def cli(*arguments: object) -> Cost:
    return python("-m", "regugraph", *arguments)


def call(work: Callable[[], object], processes: Sequence[int] = ()) -> Cost:
    """A call, with the peak that any of the running `processes` reaches during it."""
    folders = [Path("/proc", str(process)) for process in processes]
    for folder in folders:
        (folder / "clear_refs").write_text("5")  # forget the peak so far
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    peaks = [(folder / "status").read_text().split("VmHWM:")[1].split()[0] for folder in folders]
    return Cost(seconds, max(map(int, peaks), default=0) / 1024)


def in_turn(*measures: Callable[[], Cost], runs: int = 3, warm_up: int = 1) -> list[Cost]:
    """Each one's median time and highest peak. They take turns, so a slow spell hits all."""
    rounds = [[measure() for measure in measures] for _ in range(warm_up + runs)]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.mib for cost in costs))
        for costs in zip(*rounds[warm_up:], strict=True)
    ]


def faster(work: str, ours: Cost, peer: str, theirs: Cost, *, target: float) -> Row:
    """The row of a job that should be `target` times as fast as its peer."""
    ratio = theirs.seconds / ours.seconds
    return _compared(work, ours, peer, theirs) | {
        "times as fast": f"{ratio:,.1f}",
        "target": _verdict(f"{target:,}", ratio >= target),
    }


def within(work: str, ours: Cost, peer: str, theirs: Cost, *, target: float) -> Row:
    """The row of a job that may take `target` times as long as another."""
    ratio = ours.seconds / theirs.seconds
    return _compared(work, ours, peer, theirs) | {
        "times as long": f"{ratio:.2f}",
        "target": _verdict(f"{target}", ratio <= target),
    }


def under(work: str, cost: Cost, *, seconds: float) -> Row:
    """The row of a job that should take no more than `seconds`."""
    verdict = _verdict(f"{seconds} s", cost.seconds <= seconds)
    return {"work": work, "regugraph": cost, "target": verdict}


def _compared(work: str, ours: Cost, peer: str, theirs: Cost) -> Row:
    return {"work": work, "regugraph": ours, "against": peer, "which takes": theirs}


def _verdict(target: str, met: bool) -> str:
    return target if met else f"{target}: **missed**"
