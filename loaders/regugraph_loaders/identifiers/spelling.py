"""What the spelling of an identifier says, without a gene table."""

import re
from collections.abc import Iterable
from typing import Literal

Species = Literal["human", "mouse"]

BLANKS = frozenset(
    {"", "-", "--", "---", ".", "?", "#N/A", "N/A", "<NA>", "NAN", "NULL", "#NAME?", "#REF!"}
)

_ENSEMBL = re.compile(r"(ENS[A-Z]*G\d{11})(?:\.\d+)?(?:_PAR_Y)?", re.IGNORECASE)
_ENTREZ = re.compile(r"(\d+)(?:[.,]0+)?")
_TWO_LABELS = re.compile(r"([^|\s]+)\|([^|\s]+)|(\S+) \((\d+|ENS\S+)\)")
_HUMAN = re.compile(r"[A-Z]{2}[A-Z\d-]+")
_MOUSE = re.compile(r"[A-Z][a-z][a-z\d-]+")


def one_line(text: str) -> str:
    """Without the line breaks, padding and odd spaces that pasting leaves in a name."""
    return " ".join(text.replace("\0", " ").split())


def plain(text: str) -> str:
    """An Ensembl id without its version, an Entrez id without the `.0` of a spreadsheet."""
    if match := _ENSEMBL.fullmatch(text) or _ENTREZ.fullmatch(text):
        return match[1].upper()
    return text


def is_accession(text: str) -> bool:
    """Whether `text` is an Entrez, Ensembl, HGNC or MGI id rather than a symbol."""
    return text.isdigit() or text.startswith(("HGNC:", "MGI:")) or bool(_ENSEMBL.fullmatch(text))


def labels(text: str) -> list[str]:
    """The labels of one gene in `TP53|7157` or `TP53 (7157)`, the symbol first."""
    match = _TWO_LABELS.fullmatch(text)
    if not match:
        return [plain(text)]
    parts = [plain(part) for part in match.groups() if part and part not in BLANKS]
    if sum(not is_accession(part) for part in parts) > 1:
        return [text]
    return sorted(parts, key=is_accession) or [text]


def species_of(names: Iterable[str]) -> Species | None:
    """Whose convention most of the symbols follow: `MYC` is human, `Myc` is mouse (or rat)."""
    symbols = [symbol for name in names if not is_accession(symbol := labels(name)[0])]
    human = sum(1 for symbol in symbols if _HUMAN.fullmatch(symbol))
    mouse = sum(1 for symbol in symbols if _MOUSE.fullmatch(symbol))
    if human == mouse or 3 * max(human, mouse) < len(symbols):
        return None
    return "human" if human > mouse else "mouse"
