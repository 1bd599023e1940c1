"""The words that networks use for the sign and the kind of an edge, and the kind of a node."""

import re

import numpy as np
import pandas as pd

from regugraph_loaders.knowledge.networks.edges import EXPRESSION, PROMOTER_BINDING
from regugraph_loaders.tables import MISSING, fold
from regugraph_messages import counted, listing, note

_SIGNS = (
    (re.compile(r"(activat|up-?regulat|stimulat|induc|positive).*|up|\+|->"), 1.0),
    (re.compile(r"(repress|down-?regulat|inhibit|suppress|negative).*|down|-|-\|"), -1.0),
    (re.compile(r"unknown|unsigned|unspecified|ambiguous|dual|both|\+/?-|regulates"), np.nan),
)
_RELATIONS = {
    "expression": EXPRESSION,
    "controlsexpressionof": EXPRESSION,
    "regulates": EXPRESSION,
    "transcriptional": EXPRESSION,
    "transcriptionalregulation": EXPRESSION,
    "transcriptionalactivation": EXPRESSION,
    "transcriptionalrepression": EXPRESSION,
    "posttranscriptional": EXPRESSION,
    "posttranscriptionalregulation": EXPRESSION,
    "promoterbinding": PROMOTER_BINDING,
    "pd": PROMOTER_BINDING,  # Cytoscape's "protein to DNA"
}
_KINDS = {
    "complex": "Complex",
    "fusionprotein": "Complex",
    "family": "Family",
    "proteinfamily": "Family",
    "functionalclass": "Family",
    "chemical": "Chemical",
    "smallmol": "Chemical",
    "smallmolecule": "Chemical",
    "drug": "Chemical",
    "antibody": "Chemical",
}
_GENE_KINDS = {"", "gene", "protein", "rna", "mirna", "ncrna", "lncrna"}


def sign_of(word: str) -> float | None:
    """+1, -1, NaN where the word says that the sign is not known, None if it is no such word."""
    word = word.casefold()
    for pattern, sign in _SIGNS:
        if pattern.fullmatch(word):
            return sign
    return np.nan if word in MISSING else None


def relation_of(word: str) -> str | None:
    """The edge type, or None for what is not regulation of expression, such as binding."""
    return _RELATIONS.get(fold(word))


def kind_of(word: str) -> str | None:
    """The label of a node, or None for what is not a molecule, such as a disease."""
    return "Gene" if fold(word) in _GENE_KINDS else _KINDS.get(fold(word))


def note_left_out(source: str, words: pd.Series, reason: str) -> None:
    """Account for rows that were left out, by the word that each had."""
    if len(words):
        counts = (f"{word or 'blank'} ({n:,})" for word, n in words.value_counts().items())
        note(f"{source}: left out {counted(len(words), 'row')} {reason}: {listing(counts, 4)}.")
