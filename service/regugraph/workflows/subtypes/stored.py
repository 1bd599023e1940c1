"""A subtypes run, read back from the graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regugraph.analytics.regulators.calls import RegulatorModel
from regugraph.analytics.subtypes.model import SubtypeModel
from regugraph_cypher import runs
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run
from regugraph_messages import RegugraphError

KIND = "subtypes"
PATIENT, CONTROL = "patient", "control"
UNASSIGNED = "unassigned"
ARRAY_TYPE = np.dtype("<f8")


@dataclass(frozen=True)
class Analysis:
    """What a run stores as its model: the whole of it, or the regulators' part alone."""

    model: SubtypeModel | RegulatorModel

    @property
    def regulators(self) -> RegulatorModel:
        return self.model.regulators if isinstance(self.model, SubtypeModel) else self.model


def read_analysis(graph: Graph, run: Run) -> Analysis:
    return runs.read_model(graph, run, Analysis)


def read_model(graph: Graph, run: Run) -> SubtypeModel:
    """The model of a run that clustered."""
    model = read_analysis(graph, run).model
    if not isinstance(model, SubtypeModel):
        raise RegugraphError(
            f'The analysis "{run.analysis}" only called regulators, so it has no clusters or '
            f"subtypes. See `regugraph show regulators {run.study.name}`."
        )
    return model


def read_samples(graph: Graph, run: Run) -> pd.DataFrame:
    """Group, subtype, margin, role and fitted, indexed by the name of each scored sample."""
    samples = graph.table("subtypes/samples", run=run.key)
    return samples.astype({"margin": float, "fitted": bool}).set_index("sample").sort_index()


def fitted_patients(samples: pd.DataFrame) -> pd.DataFrame:
    """Those that were clustered. Summaries rest on them alone, so that `add` moves none."""
    return samples[samples["fitted"] & (samples["role"] == PATIENT)]


def read_scores(graph: Graph, run: Run, samples: Sequence[str] | None = None) -> pd.DataFrame:
    """Samples x regulators: every score of all the scored samples, or of those named."""
    regulators = read_analysis(graph, run).regulators.regulons.names
    return _read_arrays(graph, run, "scores", regulators, samples)


def read_activities(graph: Graph, run: Run) -> pd.DataFrame:
    """Samples x regulator clusters."""
    return _read_arrays(graph, run, "activities", read_model(graph, run).clusters.names, None)


def _read_arrays(
    graph: Graph, run: Run, array: str, columns: Sequence[str], samples: Sequence[str] | None
) -> pd.DataFrame:
    names = None if samples is None else list(samples)
    rows = graph.table("subtypes/arrays", run=run.key, array=array, samples=names)
    values = np.frombuffer(b"".join(rows["values"]), ARRAY_TYPE).reshape(len(rows), len(columns))
    return pd.DataFrame(values, pd.Index(rows["sample"]), list(columns)).sort_index()
