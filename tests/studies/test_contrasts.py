import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies.contrasts import read_contrast
from regugraph_messages import RegugraphError
from tests.studies.files import deseq2, tsv

D = deseq2()
CHANGE, STAT, P = D["log2FoldChange"], D["stat"], D["pvalue"]
WRITERS = {
    "DESeq2": lambda d: d.to_csv(),
    "DESeq2, shrunk": lambda d: d.drop(columns="stat").to_csv(sep=";", decimal=","),
    "DESeq2, LRT": lambda d: d.assign(stat=d["stat"] ** 2).to_csv(),
    "limma": lambda d: tsv(d.set_axis(["B", "logFC", "t", "P.Value"], axis=1), index_label=False),
    "edgeR": lambda d: (
        (d ** [1, 1, 2, 1]).set_axis(["logCPM", "logFC", "F", "PValue"], axis=1).to_csv()
    ),
    "Seurat": lambda d: d.iloc[:, [3, 1]].set_axis(["p_val", "avg_log2FC"], axis=1).to_csv(),
    "an unrelated score": lambda d: (
        d.drop(columns="stat").assign(score=np.roll(d["stat"], 1)).to_csv()
    ),
    "numbered rows": lambda d: d.assign(Symbol=d.index).reset_index(drop=True).to_csv(),
    "RNK": lambda d: "# ranked\n" + tsv(d["stat"], header=False),
    "RNK with a header": lambda d: "feat\tmetric\n" + tsv(d["stat"], header=False),
}


def read(source):
    return read_contrast(source, None, Resolver())


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=5)
@given(seed=st.integers(0, 99))
def test_each_tool_gives_the_signed_statistic(tmp_path_factory, form, seed):
    table, path = deseq2(seed=seed), tmp_path_factory.getbasetemp() / "contrast.txt"
    path.write_text(WRITERS[form](table.sample(frac=1, random_state=seed)))
    pd.testing.assert_series_equal(read(path), table["stat"], check_names=False, atol=1e-5)


def test_repeats_are_averaged_gaps_dropped_and_infinities_capped():
    statistic = read(
        pd.concat([STAT, pd.Series([1, 2, np.nan, np.inf], list("AABC"))]).to_frame("t")
    )
    assert (statistic["A"], statistic["C"]) == pytest.approx((1.5, STAT.abs().max()))
    assert "B" not in statistic


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (D[P < 0.05], "highest p-value"),
        (D[CHANGE.abs() > 0.5].assign(pvalue=0.9, stat=STAT), "no statistic lies between"),
        (STAT[STAT.abs() > 1.5].to_frame(), "cut down"),
        (STAT.abs().to_frame(), "both signs"),
        (pd.DataFrame({"logFC": CHANGE, "FDR": P / 21}), "highest p-value"),
        (pd.concat([D, D], axis=1), "several columns"),
        (D[:20], "too few"),
        (D[["baseMean", "pvalue"]], "no test statistic"),
    ],
)
def test_a_table_with_no_background_or_direction_is_refused(table, cause):
    with pytest.raises(RegugraphError, match=cause):
        read(table)
