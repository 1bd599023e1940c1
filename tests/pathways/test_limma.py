from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from regugraph.analytics.pathways.limma import moderated_p, moderated_t
from regugraph.analytics.pathways.moments import class_moments

OUTPUTS = Path(__file__).parent / "limma"


@pytest.mark.parametrize("matrix", ["unequal", "equal"])
def test_moderated_t_equals_limma(matrix):
    expected = pd.read_csv(OUTPUTS / "expected.tsv", sep="\t", comment="#")
    rows = expected["matrix"] == matrix
    moments = class_moments(np.loadtxt(OUTPUTS / "values.tsv")[rows], np.arange(12) < 5)

    assert np.isinf(expected["prior_df"][rows]).all() == (matrix == "equal")
    np.testing.assert_allclose(moderated_t(moments), expected["t"][rows], rtol=1e-8)
    np.testing.assert_allclose(moderated_p(moments), expected["p"][rows], rtol=1e-7)
