"""Regulons as GMT: a line for each experiment, named after its regulator, as in ChEA3."""

import re
from statistics import median

from regugraph_loaders.knowledge.gmt import read_gmt
from regugraph_loaders.knowledge.networks.edges import (
    EXPRESSION,
    PROMOTER_BINDING,
    Network,
    edge_table,
)
from regugraph_loaders.tables import File, label
from regugraph_messages import RegugraphError, listing

_CHIP = re.compile(r"chip[-_ ]?(seq|chip|pet|exo)", re.IGNORECASE)
_LONGEST_SYMBOL = 15
_MOST_EXPERIMENTS = 20  # for the average regulator; ENCODE's library has five


def read_regulons(path: File) -> Network:
    """Experiments on one regulator are pooled. ChIP experiments give PromoterBinding edges."""
    lists = read_gmt(path)
    names = [each.name for each in lists]
    regulators = [re.split(r"[_ (]", name, maxsplit=1)[0] for name in names]
    chip = any(map(_CHIP.search, [label(path), *names]))
    if names and not chip and _are_pathways(names, regulators):
        raise RegugraphError(
            f"The lines of {label(path)} are not named after regulators ({listing(names, 2)}). "
            "If they are pathways, use `regugraph load genesets`. A regulon's name starts with "
            "its regulator, followed by nothing, an underscore or a space."
        )
    pairs = (
        (regulator, gene)
        for regulator, each in zip(regulators, lists, strict=True)
        for gene in each.genes
    )
    return Network(edge_table(pairs, relation=PROMOTER_BINDING if chip else EXPRESSION), tf=chip)


def _are_pathways(names: list[str], first_words: list[str]) -> bool:
    distinct = len(set(first_words))
    return (
        (distinct == 1 and len(set(names)) > 1)
        or len(names) > _MOST_EXPERIMENTS * distinct
        or median(map(len, first_words)) > _LONGEST_SYMBOL
        or 3 * sum(bool(re.fullmatch(r"[A-Za-z][a-z]{6,}", w)) for w in first_words) > len(names)
    )
