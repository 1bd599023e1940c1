"""The settings of a pathway analysis, and their limits."""

from dataclasses import dataclass

from regugraph_messages import RegugraphError

METHODS = ("robust", "published")
USUAL_PATHWAYS = 40
MOST_RULES = 10_000
MOST_PERMUTATIONS = 100_000


@dataclass(frozen=True)
class Thresholds:
    """What a rule must reach, and how many of the best are kept for each class."""

    support: float = 0.25
    confidence: float = 0.8
    lift: float = 1.0
    top: int = 250


@dataclass(frozen=True)
class Settings(Thresholds):
    """With no `max_pathways`, robust keeps 40 and published all that pass."""

    method: str = "robust"
    fdr: float = 0.05
    permutations: int = 1000
    min_size: int = 15
    max_size: int = 500
    max_pathways: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        share = "above 0 and at most 1"
        limits = {
            "method": (self.method in METHODS, " or ".join(METHODS)),
            "support": (0 < self.support <= 1, share),
            "confidence": (0 < self.confidence <= 1, share),
            "lift": (self.lift >= 1, "1 or more"),
            "top": (1 <= self.top <= MOST_RULES, f"from 1 to {MOST_RULES:,}"),
            "fdr": (0 < self.fdr <= 1, share),
            "permutations": (
                100 <= self.permutations <= MOST_PERMUTATIONS,
                f"from 100 to {MOST_PERMUTATIONS:,}",
            ),
            "min_size": (self.min_size >= 2, "2 or more"),
            "max_size": (self.max_size >= self.min_size, f"at least --min-size ({self.min_size})"),
            "max_pathways": (self.max_pathways is None or self.max_pathways >= 2, "2 or more"),
            "seed": (self.seed >= 0, "0 or more"),
        }
        for name, (met, limit) in limits.items():
            if not met:
                option = name.replace("_", "-")
                raise RegugraphError(f"--{option} must be {limit}, not {getattr(self, name)}.")

    @property
    def robust(self) -> bool:
        return self.method == "robust"
