"""From identifiers as a file has them to the names that the graph uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from regugraph_loaders.identifiers import spelling
from regugraph_loaders.identifiers.dates import symbols_of_date, symbols_of_serial
from regugraph_loaders.identifiers.spelling import Species
from regugraph_messages import counted, listing, note, warn

AMBIGUOUS = ""


class Outcome(Enum):
    """What became of one identifier. The values are the words of the account."""

    SAME = "matched as written"
    ACCESSION = "mapped from ids"
    SYNONYM = "mapped from old symbols or aliases"
    SPELLING = "mapped from another letter case or punctuation"
    DATE = "repaired from spreadsheet dates"
    UNKNOWN = "not in the gene table and kept as written"
    UNMAPPED = "ids kept as written, for want of a gene table"
    SHARED_ALIAS = "shared by several genes and kept as written"
    BLANK = "dropped for naming no gene"
    SEVERAL = "dropped for naming several genes"
    AMBIGUOUS_DATE = "dropped as dates that fit two genes"


_NEEDS_NO_EXAMPLE = (Outcome.SAME, Outcome.ACCESSION, Outcome.BLANK)
Match = tuple[str | None, Outcome]


@dataclass(frozen=True)
class Resolution:
    """`names[i]` is the gene of the i-th identifier, or None where that one is to be dropped."""

    names: list[str | None]
    outcomes: Mapping[Outcome, list[str]]
    other_species: Species | None = None

    def report(self, source: str) -> None:
        """Tell the user what was mapped, merged and dropped."""
        kept = [name for name in self.names if name is not None]
        parts = [
            f"{len(texts):,} {outcome.value}"
            + ("" if outcome in _NEEDS_NO_EXAMPLE else f" ({listing(texts, 3)})")
            for outcome in Outcome
            if (texts := self.outcomes.get(outcome))
        ]
        if merged := len(kept) - len(set(kept)):
            parts.append(f"{merged:,} merged with another of the same gene")
        note(
            f"{source}: {counted(len(self.names), 'identifier')} gave "
            f"{counted(len(set(kept)), 'gene')}: {'; '.join(parts)}."
        )
        if self.other_species:
            warn(
                f"{source} has symbols in the style of {self.other_species} genes, and the gene "
                "table is of another species, so it was not used."
            )
        if 2 * len(self.outcomes.get(Outcome.UNKNOWN, ())) > len(self.names):
            warn(f"{source}: most identifiers are not in the gene table. Are they its genes?")
        if dates := self.outcomes.get(Outcome.AMBIGUOUS_DATE):
            choices = [f"{text} ({' or '.join(_dated(text))})" for text in sorted(set(dates))]
            warn(
                f"A spreadsheet turned gene symbols of {source} into dates that fit two genes: "
                f"{listing(choices)}. They were left out; restore the symbols to keep them."
            )


@dataclass(frozen=True)
class Resolver:
    """Maps identifiers to gene names. With no gene table, names match as written.

    `lookup` takes an upper-cased identifier to a name, or to AMBIGUOUS where genes share it.
    """

    lookup: Mapping[str, str] = field(default_factory=dict, repr=False)
    species: Species | None = None

    def resolve(self, identifiers: Iterable[object]) -> Resolution:
        """Resolve the identifiers of one file. Pass them together: their style is evidence."""
        texts = ["" if each is None else spelling.one_line(str(each)) for each in identifiers]
        counts = Counter(texts)
        species = spelling.species_of(counts)
        # Upper-casing is no orthology: Trp53 is TP53, and many mouse genes have no human one.
        foreign = bool(species and self.species and species != self.species)
        resolver = Resolver() if foreign else self
        among_symbols = 2 * sum(spelling.plain(text).isdigit() for text in counts) < len(counts)
        matches = {text: resolver._match(text, species, among_symbols) for text in counts}
        if counts["NA"] > 1:  # once, it may be a gene; often, it is R's missing value
            matches["NA"] = None, Outcome.BLANK
        outcomes = defaultdict(list)
        for text in texts:
            outcomes[matches[text][1]].append(text)
        names = [matches[text][0] for text in texts]
        return Resolution(names, dict(outcomes), species if foreign else None)

    def name_of(self, identifier: str) -> str:
        """The graph's name for one identifier that a user typed; itself if there is none."""
        return self._match_labels(identifier.strip())[0] or identifier

    def _match(self, text: str, species: Species | None, among_symbols: bool) -> Match:
        if self.lookup.get(text) == text:
            return text, Outcome.SAME
        if text.upper() in spelling.BLANKS:
            return None, Outcome.BLANK
        if "///" in text:
            return self._match_probe(text)
        symbols = _dated(text) if among_symbols else symbols_of_date(text)
        if len(symbols) > 1:
            return None, Outcome.AMBIGUOUS_DATE
        if symbols:
            symbol = symbols[0].capitalize() if species == "mouse" else symbols[0]
            return self.name_of(symbol), Outcome.DATE
        return self._match_labels(text)

    def _match_probe(self, text: str) -> Match:
        """`A /// B` measures one gene only if both are that gene, or just one is a known gene."""
        parts = [part.strip() for part in text.split("///")]
        matches = [self._match_labels(part) for part in parts if part not in spelling.BLANKS]
        known = [match for match in matches if match[1] is not Outcome.UNKNOWN] or matches
        if len({name for name, _ in known}) == 1:
            return known[0]
        return None, Outcome.SEVERAL if known else Outcome.BLANK

    def _match_labels(self, text: str) -> Match:
        labels = spelling.labels(text)
        if not self.lookup:
            return labels[0], Outcome.UNMAPPED if spelling.is_accession(labels[0]) else Outcome.SAME
        # An id outlives a symbol, so where a row has both, the id decides.
        for label in reversed(labels):
            if name := self.lookup.get(label.upper()):
                return name, _how(labels[0] if labels[0] == name else label, name)
        # R writes HLA-A as HLA.A, and SIGNOR as HLA_A.
        hyphenated = re.sub("[._]", "-", labels[0])
        if self.lookup.get(hyphenated) == hyphenated:
            return hyphenated, Outcome.SPELLING
        shared = labels[0].upper() in self.lookup
        return labels[0], Outcome.SHARED_ALIAS if shared else Outcome.UNKNOWN


def _how(label: str, name: str) -> Outcome:
    if label == name:
        return Outcome.SAME
    if label.upper() == name.upper():
        return Outcome.SPELLING
    return Outcome.ACCESSION if spelling.is_accession(label) else Outcome.SYNONYM


def _dated(text: str) -> list[str]:
    return sorted(symbols_of_date(text) or symbols_of_serial(spelling.plain(text)))
