import pytest

from regugraph_loaders.knowledge.genesets import read_gene_lists
from regugraph_messages import RegugraphError

SETS = {"cell cycle": {"TP53", "MYC", "SET"}, "death": {"BAX", "TP53"}}


def sets_of(source):
    return {each.name: set(each.genes) for each in read_gene_lists(source)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gmt", "cell cycle\thttp://a\tTP53\tMYC\tSET\ndeath\thttp://b\tBAX\tTP53\t\t\n"),
        ("a.gmt", "My sets\n\ncell cycle\t\tTP53,1.0\tMYC,1.0\tSET\r\ndeath\t\tBAX\tTP53\n"),
        ("a.gmt", "cell cycle\tKEGG\tTP53\tMYC\tSET\ndeath\tKEGG\tBAX\tTP53\n"),
        ("a.gmt", "cell cycle\tTP53\tMYC\tSET\ndeath\tBAX\tTP53\n"),
        ("a.csv", "cell cycle,na,TP53,MYC,SET\ndeath,na,BAX,TP53,\n"),
        ("a.gmx", "cell cycle\tdeath\nna\tna\nTP53\tBAX\nMYC\tTP53\nSET\t\n"),
        ("a.gmx", "My sets\ndeath\tcell cycle\n\t\nBAX\tTP53\nTP53\tMYC\n\tSET\n"),
        ("a.csv", "cell cycle,TP53\ncell cycle,MYC\ncell cycle,SET\ndeath,BAX\ndeath,TP53\n"),
        ("a.csv", "TP53,cell cycle\nMYC,cell cycle\nSET,cell cycle\nBAX,death\nTP53,death\n"),
        ("a.csv", 'Genes,Pathway\n"TP53, MYC, SET",cell cycle\nBAX,death\nTP53,death\n'),
    ],
)
def test_layouts(write, name, text):
    assert sets_of(write(name, text)) == SETS


def test_sets_of_one_name_are_told_apart_by_their_ids(write):
    path = write("a.gmt", "A\tR-HSA-1001\tMYC\nA\tR-HSA-1002\tJUN\nB\tx\tFOS\nB\tx\tFOS\n")
    assert sets_of(path) == {"A (R-HSA-1001)": {"MYC"}, "A (R-HSA-1002)": {"JUN"}, "B": {"FOS"}}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.gmt", "", "no gene set"),
        ("a.gmt", "A\tna\tMYC\nA\tna\tJUN\n", "different sets under one name: A"),
        ("a.csv", "set,gene\nA,MYC\n,JUN\n", "no set beside them"),
        ("a.csv", "id,s1,s2\nMYC,1.5,2.5\nJUN,0.5,0.1\n", "does not look like gene sets"),
        ("a.txt", "MYC\nJUN\n", "does not look like gene sets"),
    ],
)
def test_refusals_name_the_cause(write, name, text, cause):
    with pytest.raises(RegugraphError, match=cause):
        sets_of(write(name, text))
