import logging

import pytest

from regugraph_loaders.identifiers.gene_table import read_gene_table, table_resolver

GENES = """\
symbol\tname\tprev_symbol\talias_symbol\tentrez_id\tensembl_gene_id
TP53\ttumour protein\t\tp53|LFS1\t7157\tENSG00000141510
MYC\t\t\tc-Myc|SHARED\t4609\tENSG00000136997
BMAL1\t\tARNTL\tMOP3|SHARED\t406\tENSG00000133794
MDM2\t\t\tMYC\t4193\t
CDKN1A\t\t\tARNTL\t1026\t
SEPTIN2\t\tSEPT2\t\t4735\t
MARCHF1\t\tMARCH1\t\t55016\t
MTARC1\t\tMARC1\t\t64757\t
MARCHF3\t\tMARCH3\t\t115123\t
XK\t\tNA\t\t7504\t
HLA-A\t\t\t\t3105\t
"""


@pytest.fixture
def write(tmp_path):
    """Writes a text file and returns its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def gene_table(write):
    return write("genes.tsv", GENES)


@pytest.fixture
def resolver(gene_table):
    return table_resolver(read_gene_table(gene_table))


@pytest.fixture
def said(caplog):
    """The notes and warnings so far."""
    caplog.set_level(logging.INFO, "regugraph")
    return lambda: "\n".join(caplog.messages)
