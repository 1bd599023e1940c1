"""Matching samples by name, where R or a spreadsheet may have rewritten the names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable


def _as_r_would(name: str) -> str:
    """R's make.names turns `1-A` into `X1.A`. Letter case is let go too."""
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"\W", ".", name.casefold()))


def _as_a_spreadsheet_would(name: str) -> str:
    """A spreadsheet turns `007` into 7, and pandas turns 7 into 7.0."""
    plain = _as_r_would(name)
    return re.sub(r"^0*(\d+?)(\.0+)?$", r"\1", plain)


def _as_a_tcga_sample(name: str) -> str:
    """The DNA and the RNA of one TCGA sample have barcodes that agree in their first four parts."""
    plain = _as_r_would(name)
    return match[0] if (match := re.match(r"tcga.\w\w.\w{4}.\d\d", plain)) else plain


def match_names(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """The one of `known` that each of `names` means, for those where there is no doubt."""
    left, right = set(names), set(known)
    matched = {name: name for name in left & right}
    for key in (_as_r_would, _as_a_spreadsheet_would, _as_a_tcga_sample):
        ours, theirs = _by(key, left - set(matched)), _by(key, right - set(matched.values()))
        for form in ours.keys() & theirs.keys():
            if len(ours[form]) == len(theirs[form]) == 1:
                matched[ours[form][0]] = theirs[form][0]
    return matched


def other_spellings(name: str) -> set[str]:
    """What a name may have been before R rewrote it, or after: few enough to look up by index."""
    dotted = re.sub(r"\W", ".", name)
    bare = re.sub(r"^X(?=\d)", "", name)
    forms = {name, dotted, f"X{dotted}", *(bare.replace(".", mark) for mark in ".- ")}
    return {case(form) for form in forms for case in (str, str.upper, str.lower)}


def _by(key: Callable[[str], str], names: set[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for name in names:
        grouped[key(name)].append(name)
    return grouped
