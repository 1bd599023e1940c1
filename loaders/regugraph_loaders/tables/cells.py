"""What the text in a cell means: a name in another spelling, a missing value, a number."""

import re
from collections.abc import Iterable

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from regugraph_messages import RegugraphError

# In lower case. Only cells that should hold a value are looked up here: `NA` is also a gene.
MISSING = frozenset({
    "", "-", "--", ".", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "#n/a", "#num!",
    "#div/0!", "#value!", "[not available]", "[not applicable]", "[unknown]",
})  # fmt: skip

_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_GROUPED = r"^[+-]?[1-9]\d{0,2}(%s\d{3})+(%s\d*)?$"
_ONLY_DECIMAL_COMMA = r",(\d{1,2}|\d{4,})(e[+-]?\d+)?$|^[+-]?(0|\d{4,})?,\d|\.\d{3},\d"
_ONLY_DECIMAL_POINT = r"\.(\d{1,2}|\d{4,})(e[+-]?\d+)?$|^[+-]?(0|\d{4,})?\.\d|,\d{3}[.,]\d"


class NotANumberError(RegugraphError):
    """Says which cell it was, for a reader that can name its row and column."""

    def __init__(self, where: str, text: str, position: int, cause: str) -> None:
        super().__init__(f'{where} has "{text[:40]}", which {cause}.')
        self.text, self.position, self.cause = text, position, cause


def fold(name: object) -> str:
    """A header without case, spaces and punctuation: `Gene.Symbol` is `genesymbol`."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def to_numbers(cells: Iterable[str], where: str) -> npt.NDArray[np.float64]:
    """Cells as numbers, NaN where missing. Commas are read as all the cells together show."""
    texts = cells if isinstance(cells, pa.Array) else pa.array(list(cells), pa.string())
    try:
        return _cast(texts)
    except pa.ArrowInvalid:
        return _typed_numbers(texts, where)


def _cast(texts: pa.Array) -> npt.NDArray[np.float64]:
    return np.asarray(pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False, writable=True))


def _typed_numbers(original: pa.Array, where: str) -> npt.NDArray[np.float64]:
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(original))
    texts = pc.if_else(pc.is_in(texts, pa.array(MISSING)), None, texts)
    try:
        return _cast(texts)
    except pa.ArrowInvalid:
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "\N{MINUS SIGN}", "-")
    texts = _ungrouped(texts, "[ ']", "[.,]")
    if _first(texts, ",") >= 0:
        texts = _without_commas(texts, where)
    position = pc.index(pc.match_substring_regex(texts, _NUMBER), False).as_py()
    if position >= 0:
        raise NotANumberError(where, original[position].as_py(), position, "is not a number")
    return _cast(texts)


def _without_commas(texts: pa.Array, where: str) -> pa.Array:
    comma, point = _first(texts, _ONLY_DECIMAL_COMMA), _first(texts, _ONLY_DECIMAL_POINT)
    if comma < 0 and point < 0:
        position = _first(texts, r"^[+-]?\d+,\d+$")
        if position < 0:
            return texts
        cause = "may have a decimal or a thousands comma: save the numbers with decimal points"
        raise NotANumberError(where, texts[position].as_py(), position, cause)
    if comma >= 0 and point >= 0:
        cause = f'has a decimal comma, while "{texts[point].as_py()}" has a decimal point'
        raise NotANumberError(where, texts[comma].as_py(), comma, cause)
    thousands, decimal = (".", ",") if comma >= 0 else (",", ".")
    return pc.replace_substring(_ungrouped(texts, f"[{thousands}]", f"[{decimal}]"), decimal, ".")


def _ungrouped(texts: pa.Array, thousands: str, decimal: str) -> pa.Array:
    grouped = pc.match_substring_regex(texts, _GROUPED % (thousands, decimal))
    return pc.if_else(grouped, pc.replace_substring_regex(texts, thousands, ""), texts)


def _first(texts: pa.Array, pattern: str) -> int:
    return int(pc.index(pc.match_substring_regex(texts, pattern), True).as_py())
