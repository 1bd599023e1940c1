"""What a subtypes analysis was asked for, and which samples that takes in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal

import pandas as pd

from regugraph.analytics.subtypes.model import CLUSTERINGS
from regugraph.workflows.subtypes.stored import KIND
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, current_run
from regugraph_cypher.studies import Study
from regugraph_messages import RegugraphError, choose, listing, note

AUTO: Literal["auto"] = "auto"


@dataclass(frozen=True)
class Settings:
    """The keyword arguments of `subtype`. No groups means all; no networks, the only one."""

    k: int | Literal["auto"] = AUTO
    groups: Sequence[str] = ()
    networks: Sequence[str] = ()
    method: str = "robust"
    by_group: bool = False
    regulators_only: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if self.k != AUTO and not isinstance(self.k, Integral):
            raise RegugraphError(f'k must be a whole number or "{AUTO}", not {self.k!r}.')
        if self.regulators_only and (self.k != AUTO or self.by_group):
            raise RegugraphError(
                "A ready contrast, or --regulators-only, gets regulators and no subtypes. "
                "Leave out --k and --by-group."
            )

    @property
    def default_name(self) -> str:
        kind = "regulators" if self.regulators_only else "groups" if self.by_group else KIND
        return kind if self.method == "robust" else f"{kind}-{self.method}"

    @property
    def options(self) -> str:
        """As they would be typed."""
        words = ["--regulators-only"] if self.regulators_only else [f"--k {self.k}"]
        words += [f"--group {group}" for group in self.groups]
        words += [f"--network {network}" for network in self.networks]
        words += ["--by-group"] * self.by_group
        return " ".join([*words, f"--method {self.method}", f"--seed {self.seed}"])


def settle(
    graph: Graph, study: Study, name: str | None, **given: object
) -> tuple[str, Settings, Run | None]:
    """The analysis's name, its settings, and the run that the new one follows.

    The method and the mode only say which analysis is meant. If nothing else is `given`, the
    analysis is repeated as it was last run.
    """
    if given.get("method") is not None:
        given["method"] = choose(str(given["method"]), CLUSTERINGS, "method", "regugraph")
    asked = {key: value for key, value in given.items() if value is not None and value is not False}
    if study.properties.get("contrast"):
        asked["regulators_only"] = True
    settings = Settings(**asked)  # type: ignore[arg-type]
    analysis = (name or "").strip() or settings.default_name
    earlier = current_run(graph, study, analysis)
    if earlier is None or earlier.kind != KIND:
        return analysis, settings, None
    if asked.keys() <= {"method", "by_group", "regulators_only"}:
        settings = Settings(**{**earlier.settings, **asked})
        back = " Pass --k auto to let it choose the number." if settings.k != AUTO else ""
        note(f'Repeating "{analysis}" with its stored settings: {settings.options}.{back}')
    return analysis, settings, earlier


def with_known_groups(settings: Settings, study: Study, groups: pd.Series) -> Settings:
    """The settings, with each group spelt as the study spells it."""
    where = f'The study "{study.name}"'
    chosen = sorted({choose(group, groups.dropna(), "group", where) for group in settings.groups})
    if study.control in chosen:
        others = sorted(set(groups.dropna()) - {study.control})
        raise RegugraphError(
            f'"{study.control}" is the control group, which is not clustered. '
            f"Choose among: {listing(others, 12) or 'no other group'}."
        )
    return replace(settings, groups=chosen)
