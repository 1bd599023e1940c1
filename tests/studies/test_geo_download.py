import gzip

from regugraph_cypher.studies import find_study, read_cohort
from tests.knowledge.test_downloads import mirror, whole  # noqa: F401
from tests.studies import files


def test_a_series_is_fetched_with_its_platform(graph, cli, mirror):  # noqa: F811
    genes = {str(number): gene for number, gene in enumerate(files.GENES[:8], start=1)}
    series = files.series_matrix(files.log_matrix(list(genes)), files.GROUPS)
    texts = (series, files.platform_annotation(genes))
    mirror.replies = [whole(gzip.compress(text.encode())) for text in texts]
    assert cli("load", "study", "GSE4183", "--control", "normal").exit_code == 0
    assert cli("load", "study", "colon", "GSE4183", "--group-column", "state").exit_code == 0
    fetched = [path.rpartition("/")[2] for path in mirror.paths]
    assert fetched == ["GSE4183_series_matrix.txt.gz", "GPL1.annot.gz"]
    for name in ("GSE4183", "colon"):
        cohort = read_cohort(graph, find_study(graph, name))
        assert list(cohort.genes) == files.GENES[:8]
        assert cohort.samples["group"].tolist() == files.GROUPS
