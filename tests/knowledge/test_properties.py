"""Each parser gives back what was written, and meets anything else with a result or a message."""

from contextlib import suppress
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regugraph_loaders.alterations.screens import build_screens
from regugraph_loaders.alterations.sources import read_findings
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.identifiers.gene_table import read_gene_table, table_resolver
from regugraph_loaders.knowledge.genesets import read_gene_lists
from regugraph_loaders.knowledge.networks import read_network_source
from regugraph_loaders.knowledge.store_genesets import resolve_genesets
from regugraph_loaders.knowledge.store_network import resolve_network
from regugraph_messages import RegugraphError

NAMES = st.from_regex(r"[A-Z]{2}[0-9][A-Z0-9'`=&-]{0,4}", fullmatch=True)
LISTS = st.dictionaries(NAMES, st.lists(NAMES, min_size=1, max_size=4, unique=True), min_size=1)
quick = settings(max_examples=20)


def tabbed(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def pairs(lists):
    return [(name, gene) for name, genes in lists.items() for gene in genes]


def rnef(lists):
    nodes = "".join(
        f'<node local_id={quoteattr(name)}><attr name="Name" value={quoteattr(name)}/></node>'
        for pair in pairs(lists)
        for name in pair
    )
    controls = "".join(
        f'<control><link type="in" ref={quoteattr(a)}/><link type="out" ref={quoteattr(b)}/>'
        '<attr name="ControlType" value="Expression"/></control>'
        for a, b in pairs(lists)
    )
    return f"<batch><resnet><nodes>{nodes}</nodes><controls>{controls}</controls></resnet></batch>"


def gmx(lists):
    columns = [[name, "na", *genes, "", "", ""][:6] for name, genes in lists.items()]
    return tabbed(zip(*columns, strict=True))


NETWORKS = {
    "header.tsv": lambda lists: tabbed([("source", "target"), *pairs(lists)]),
    "bare.tsv": lambda lists: tabbed((a, b, "Unknown", "1") for a, b in pairs(lists)),
    "a.sif": lambda lists: tabbed([name, "pd", *genes] for name, genes in lists.items()),
    "a.adj": lambda lists: tabbed([a, *(f"{b}\t0.5" for b in bs)] for a, bs in lists.items()),
    "a.gmt": lambda lists: tabbed([name, "na", *genes] for name, genes in lists.items()),
    "a.rnef": rnef,
}
GENE_SETS = {
    "a.gmt": NETWORKS["a.gmt"],
    "a.gmx": gmx,
    "a.tsv": lambda lists: tabbed([("set", "gene"), *pairs(lists)]),
}


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")

    def save(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    return save


@pytest.mark.parametrize("name", NETWORKS)
@quick
@given(lists=LISTS)
def test_a_network_comes_back(save, name, lists):
    edges = read_network_source(save(name, NETWORKS[name](lists))).edges
    assert list(zip(edges["regulator"], edges["target"], strict=True)) == pairs(lists)


@pytest.mark.parametrize("name", GENE_SETS)
@quick
@given(lists=LISTS)
def test_gene_sets_come_back(save, name, lists):
    read = read_gene_lists(save(name, GENE_SETS[name](lists)))
    assert {each.name: each.genes for each in read} == lists


@quick
@given(lists=LISTS)
def test_families_come_back(save, lists):
    rows = (("HGNC", gene, "isa", "FPLX", family) for family, gene in pairs(lists))
    members = read_network_source(save("relations.tsv", tabbed(rows))).members
    assert members == {family: sorted(genes) for family, genes in lists.items()}


@quick
@given(lists=LISTS)
def test_a_gene_table_comes_back(save, lists):
    rows = [("symbol", "alias_symbol"), *((name, "|".join(more)) for name, more in lists.items())]
    genes = read_gene_table(save("genes.tsv", tabbed(rows)))
    assert {g.symbol: g.identifiers["aliases"] for g in genes} == {
        name: set(aliases) for name, aliases in lists.items()
    }


@quick
@given(lists=LISTS)
def test_alterations_come_back(save, lists):
    genes = sorted({gene for _, gene in pairs(lists)})
    maf = tabbed([("Tumor_Sample_Barcode", "Hugo_Symbol"), *pairs(lists)])
    calls = ([gene, *("2" if gene in hit else "0" for hit in lists.values())] for gene in genes)
    cna = tabbed([("Hugo_Symbol", *lists), *calls])
    screens = build_screens(read_findings([save("a.maf", maf), save("cna.txt", cna)]), Resolver())
    events = [screen.events[["sample", "gene"]].itertuples(False, None) for screen in screens]
    assert list(map(list, events)) == [sorted(pairs(lists))] * 2


WORDS = [
    *("source", "target", "weight", "set", "gene", "symbol", "entrez_id", "Hugo_Symbol", "Value"),
    *("Tumor_Sample_Barcode", "Sample_Id", "mechanism", "isa", "FPLX", "HGNC", "pd", "TP53", "MYC"),
    *("", "NA", "1", "-2", "0.5", "1-Mar", "<a>", '"', "#", ">", "A /// B"),
]
READERS = [
    lambda path: len(resolve_network(read_network_source(path), Resolver(), "a").edges.columns),
    lambda path: len(resolve_genesets(read_gene_lists(path), Resolver(), "a")),
    lambda path: len(table_resolver(read_gene_table(path)).lookup),
    lambda path: len(build_screens(read_findings([path]), Resolver())),
]


@settings(max_examples=150)
@given(
    rows=st.lists(st.lists(st.sampled_from(WORDS), max_size=5), max_size=5),
    name=st.sampled_from(["a.tsv", "a.gmt", "a.gmx", "a.sif", "a.adj"]),
)
def test_any_file_gives_something_or_a_message(save, rows, name):
    for read in READERS:
        with suppress(RegugraphError):
            assert read(save(name, tabbed(rows))) > 0
