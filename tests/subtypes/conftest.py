from types import SimpleNamespace

import numpy as np
import pytest

from regugraph.analytics.regulators.regulons import build_regulons
from regugraph.analytics.simulation import simulate


@pytest.fixture(scope="session")
def simulation():
    return simulate()


@pytest.fixture(scope="session")
def planted(simulation):
    """The simulation as arrays. `study` are the arguments that `fit` needs besides the values."""
    edges = simulation.network[["source", "target", "weight"]]
    edges = edges.set_axis(["regulator", "target", "sign"], axis=1)
    truth = simulation.sheet["planted"]
    study = {
        "regulons": build_regulons(edges, simulation.expression.index),
        "patients": np.flatnonzero(truth.notna()),
        "controls": np.flatnonzero(truth.isna()),
    }
    values = np.asfortranarray(simulation.expression.to_numpy(np.float32))
    return SimpleNamespace(values=values, truth=truth.dropna().to_numpy(), study=study, **study)
