"""One statement about an analysis."""

from dataclasses import dataclass
from shlex import quote

from regugraph.views.pages import readable
from regugraph.views.snapshots import Analysis

NAMED = 3  # regulators or pathways in a sentence


@dataclass(frozen=True)
class Finding:
    """A headline and its detail read as one paragraph. A `caution` qualifies the other findings."""

    headline: str
    detail: str = ""
    caution: bool = False
    command: str | None = None
    points: tuple[str, ...] = ()


def chance(name: str, value: float) -> str:
    """`q = 0.03`. A zero is a probability too small for a computer to hold."""
    return f"{name} = {readable(value)}" if value else f"{name} < 1e-300"


def command(name: str, analysis: Analysis) -> str:
    return f"regugraph {name} {quote(analysis.run.study.name)}"
