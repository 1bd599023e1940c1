import numpy as np
import pandas as pd
import pytest

from regugraph_cypher.models import decode, encode
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies import prepare_samples, prepare_study
from regugraph_loaders.studies.preparation import Preparation
from regugraph_messages import RegugraphError
from tests.studies.files import as_frame, count_matrix, log_matrix

COUNTS = count_matrix()
LINEAR = COUNTS * 0.37
LOG = np.log2(COUNTS + 1)
CENTRED = LOG.sub(LOG.mean(axis=1), axis=0).sub(LOG.mean() - LOG.mean().mean())
SCALES = {"counts": COUNTS, "linear": LINEAR, "log": LOG}


@pytest.mark.parametrize(
    ("matrix", "scale"),
    [
        (COUNTS, "counts"),
        (COUNTS + 1, "linear"),
        (COUNTS - 40, "linear"),
        (LINEAR, "linear"),
        (LOG, "log"),
        (CENTRED.mask(CENTRED.eq(CENTRED.max().max()), 250.5), "log"),
    ],
)
def test_the_scale_is_told_from_the_values(matrix, scale):
    assert prepare_study(matrix).preparation.settings.scale == scale


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (LOG * 3, "could be log or linear"),
        (LINEAR / LINEAR.max() * 20, "could be log or linear"),
        (LOG.round(), "rounded logs"),
        (LINEAR.assign(S03=LOG["S03"]), "not alike in S03"),
        (COUNTS.join((COUNTS * 0.3701).add_suffix("_fpkm")), "has counts .* beside other values"),
        (LOG / 20, "--assay methylation"),
        (np.sign(CENTRED), "calls, not expression"),
    ],
)
def test_a_doubtful_scale_is_asked_for(matrix, cause):
    with pytest.raises(RegugraphError, match=cause):
        prepare_study(matrix)
    assert prepare_study(matrix, scale="linear").preparation.settings.scale == "linear"


@pytest.mark.parametrize(
    "heading", ["start_position", "Length (bp)", "transcript_length", "GC content", "Unnamed: 0"]
)
def test_measures_of_genes_are_not_samples(heading):
    cohort = prepare_study(COUNTS.assign(**{heading: COUNTS["S00"] + 500})).cohort
    assert cohort.samples.index.tolist() == list(COUNTS)


def test_row_numbers_are_not_a_sample_even_when_sorted_and_filtered():
    resaved = COUNTS.assign(X=range(1, len(COUNTS) + 1)).sample(frac=0.7, random_state=0)
    assert prepare_study(resaved).cohort.samples.index.tolist() == list(COUNTS)


@pytest.mark.parametrize("in_rows", [False, True])
def test_the_sheet_says_which_headings_are_samples(in_rows):
    matrix = LOG.rename(columns={"S00": "SD", "S01": "Donor", "S02": "End"})
    sheet = pd.DataFrame({"sample": matrix.columns, "group": ["Length", "b"] * 6})
    given = matrix.T if in_rows else matrix.assign(Length=7)
    loaded = as_frame(prepare_study(given, samples=sheet).cohort)
    assert list(loaded) == sorted(matrix)
    np.testing.assert_allclose(loaded[matrix.columns], matrix, rtol=1e-6)


def test_counts_are_filtered_and_freed_of_their_depth():
    base = pd.Series([0, 2, 30, 100, 1000, 5000], list("ABCDEF"))
    counts = pd.DataFrame({"shallow": base // 2, "usual": base, "deep": base * 3 // 2})
    prepared = as_frame(prepare_study(counts).cohort)
    for sample in counts:
        np.testing.assert_allclose(prepared[sample], np.log2(base["C":] + 10), rtol=1e-6)


def test_the_unit_of_linear_values_only_shifts_the_result():
    small, large = (prepare_study(LINEAR * unit).cohort.values for unit in (1, 8))
    np.testing.assert_allclose(large - small, 3, atol=1e-5)


def test_probes_are_chosen_by_their_mean_or_averaged():
    matrix = pd.DataFrame({"A": [5.5, 6.5, 9.5], "B": [8.5, 6.5, 9.5]}, ["p1", "p2", "p3"])
    probes = pd.DataFrame({"probe": matrix.index, "symbol": ["MYC", "MYC", "JUN /// FOS"]})
    assert prepare_study(matrix, probes=probes).cohort.values.tolist() == [[5.5, 8.5]]
    assert prepare_study(matrix, probes=probes, collapse="mean").cohort.values.tolist() == [
        [6, 7.5]
    ]


def test_a_placeholder_for_gaps_is_not_a_log_value():
    marked = LOG.mask(LOG == 0, -999)
    with pytest.raises(RegugraphError, match="-999"):
        prepare_study(marked)
    with pytest.raises(RegugraphError, match="-999"):
        prepare_samples(prepare_study(LOG).preparation, marked)


def test_a_numeric_group_column_among_the_genes():
    cohort = prepare_study(LOG.T.assign(Response=[0, 1] * 6), group_column="response").cohort
    assert cohort.samples["group"].tolist() == ["0", "1"] * 6
    assert cohort.genes.tolist() == LOG.index.tolist()


def test_tcga_barcodes_match_by_their_sample():
    matrix = LOG.iloc[:, :2].set_axis(["TCGA-AA-0001-01A-11R", "TCGA.AA.0001.11A.01R"], axis=1)
    sheet = pd.DataFrame({"sample": ["TCGA-AA-0001-11", "TCGA-AA-0001-01"], "group": ["n", "t"]})
    assert prepare_study(matrix, samples=sheet).cohort.samples["group"].tolist() == ["t", "n"]


def test_gaps_and_infinities_stay_missing(said):
    matrix = LINEAR.copy()
    matrix.loc["G0000", ["S00", "S01"]] = np.nan, np.inf
    assert np.argwhere(np.isnan(prepare_study(matrix).cohort.values)).tolist() == [[0, 0], [0, 1]]
    assert "1 infinite value" in said()


def test_m_values_become_betas():
    betas = LOG.add(1) / 20
    cohort = prepare_study(np.log2(betas / (1 - betas)), assay="methylation", scale="log").cohort
    np.testing.assert_allclose(cohort.values, betas, rtol=1e-5)
    with pytest.raises(RegugraphError, match="from 0 to 1"):
        prepare_study(betas * 100, assay="methylation")


@pytest.mark.parametrize("collapse", ["max", "mean"])
@pytest.mark.parametrize("scale", SCALES)
def test_a_sample_alone_and_in_any_order_gets_the_same_bits(scale, collapse):
    matrix = SCALES[scale].set_axis([f"p{n % 1900}" for n in range(2000)])
    probes = pd.DataFrame({"probe": matrix.index, "symbol": [f"G{n % 950}" for n in range(2000)]})
    study = prepare_study(matrix, probes=probes, collapse=collapse)
    shuffled = matrix.sample(frac=1, random_state=0).iloc[:, ::-1]
    again = prepare_study(shuffled, probes=probes, collapse=collapse)
    assert again.cohort.values.tobytes() == study.cohort.values.tobytes()

    stored = decode(Preparation, encode(study.preparation))
    with_extra = pd.concat([shuffled, shuffled[:9].rename(index=str.upper)])
    for position, sample in enumerate(matrix):
        alone = prepare_samples(stored, with_extra[[sample]])
        assert alone.profile(0) == study.cohort.profile(position)


@pytest.mark.parametrize("scale", ["counts", "linear"])
def test_a_brighter_sample_with_fewer_genes_arrives_on_the_studys_level(scale):
    study = prepare_study(SCALES[scale])
    new = as_frame(prepare_samples(study.preparation, SCALES[scale][100:] * 7))
    assert new[:"G0099"].isna().all(axis=None)
    np.testing.assert_allclose(new["G0100":], as_frame(study.cohort)["G0100":], atol=0.005)


def test_new_samples_may_name_their_genes_in_another_way():
    by_probe = LOG.rename(index=lambda gene: f"{gene}_at")
    probes = pd.DataFrame({"probe": by_probe.index, "symbol": LOG.index})
    by_gene = prepare_study(LOG)
    for new in (
        prepare_samples(prepare_study(by_probe, probes=probes).preparation, LOG),
        prepare_samples(by_gene.preparation, by_probe, probes=probes),
    ):
        np.testing.assert_array_equal(new.values, by_gene.cohort.values)


def test_a_lacking_probe_is_not_stood_in_for_but_an_old_symbol_is():
    probes = pd.DataFrame({"probe": LOG.index, "symbol": [f"S{n // 2}" for n in range(2000)]})
    by_probe = prepare_study(LOG, probes=probes).preparation
    new = prepare_samples(by_probe, LOG.drop(by_probe.rows[0]), probes=probes)
    assert np.isnan(new.values).all(axis=1).sum() == 1

    by_gene, renamed = prepare_study(LOG), LOG.rename(index={"G0000": "OLD"})
    new = prepare_samples(by_gene.preparation, renamed, resolver=lambda: Resolver({"OLD": "G0000"}))
    np.testing.assert_array_equal(new.values, by_gene.cohort.values)


@pytest.mark.parametrize(
    ("study", "new", "cause"),
    [
        (LOG, LINEAR, "seems to have linear values"),
        (LOG, CENTRED, "z-scores"),
        (LOG, LOG / 20, "betas"),
        (CENTRED, LOG, "not log-ratios"),
        (LINEAR, LOG, "seems to have log values"),
        (LINEAR, COUNTS, "seems to have counts"),
        (LINEAR * 50.3, LINEAR, "another unit"),
        (LINEAR, LINEAR * 50.3, "another unit"),
        (COUNTS, LINEAR, "such as TPM"),
        (LOG, LOG[:1000], "1,000 of the study's 2,000 genes"),
        (LOG, log_matrix(), "0 of the study's"),
        (LOG, LOG.assign(S01=LOG["S01"][:500]), "have a value for S01"),
    ],
)
def test_new_samples_of_another_kind_are_refused(study, new, cause):
    with pytest.raises(RegugraphError, match=cause):
        prepare_samples(prepare_study(study).preparation, new)
