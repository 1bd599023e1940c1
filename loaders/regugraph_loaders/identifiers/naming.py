"""The name that each gene of a new table has in a graph that already holds data."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from regugraph_loaders.identifiers.resolver import Resolver
from regugraph_loaders.identifiers.spelling import is_accession


@dataclass(frozen=True)
class Naming:
    """`kept` takes a symbol to the name that the graph keeps for it, where that is another.

    `synonyms` takes each further name in use for a gene to the one that analyses now go by.
    """

    kept: dict[str, str]
    synonyms: dict[str, str]


def name_genes(
    table: Resolver, studies: Iterable[Collection[str]], knowledge: Iterable[Collection[str]]
) -> Naming:
    """Choose among the names that the studies, and the networks and sets, have for each gene.

    A study's names come first, since networks and sets can be translated as they are read.
    An Entrez or Ensembl id is kept as a name only where it joins a study to knowledge.
    """
    measured, known = _spellings(table, studies), _spellings(table, knowledge)
    kept, synonyms = {}, {}
    for symbol in measured.keys() | known.keys():
        joining = measured[symbol] & known[symbol]
        choices = joining or _symbols(measured[symbol]) or _symbols(known[symbol]) or {symbol}
        name = symbol if symbol in choices else min(choices)
        if name != symbol:
            kept[symbol] = name
        synonyms.update(dict.fromkeys((measured[symbol] | known[symbol]) - {name}, name))
    return Naming(kept, synonyms)


def _spellings(table: Resolver, loads: Iterable[Collection[str]]) -> dict[str, set[str]]:
    spellings = defaultdict(set)
    for names in loads:
        resolution = table.resolve(names)
        if resolution.other_species:
            continue
        for written, symbol in zip(names, resolution.names, strict=True):
            if symbol and table.lookup.get(symbol.upper()) == symbol:
                spellings[symbol].add(written)
    return spellings


def _symbols(names: set[str]) -> set[str]:
    return {name for name in names if not is_accession(name)}
