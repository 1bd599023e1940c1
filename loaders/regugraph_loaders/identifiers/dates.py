"""Gene symbols that a spreadsheet turned into dates (Ziemann et al. 2016)."""

import re
from datetime import date, timedelta

# The symbols that Excel reads as a day of each month, as they were spelt before HGNC renamed them.
_SYMBOLS = {
    (3, 1): ("MARCH1", "MARC1"),
    (3, 2): ("MARCH2", "MARC2"),
    **{(3, day): (f"MARCH{day}",) for day in range(3, 12)},
    **{(9, day): (f"SEPT{day}",) for day in range(1, 15)},
    (9, 15): ("SEP15",),
    (10, 4): ("OCT4",),
    (12, 1): ("DEC1",),
}
_MONTHS = {"mar": 3, "mrz": 3, "mär": 3, "sep": 9, "oct": 10, "okt": 10, "dec": 12, "dez": 12}

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?:[-/ ,]+\d{2,4})?"
_TIME = r"(?:[ T]0?0:00(?::00)?)?"
_NAMED = (
    re.compile(rf"(?P<day>\d\d?)[-/. ]+{_MONTH}{_YEAR}", re.IGNORECASE),
    re.compile(rf"{_MONTH}[-/ ](?P<day>\d\d?){_YEAR}", re.IGNORECASE),
)
_ISO = re.compile(rf"(\d{{4}})[-/](\d\d?)[-/](\d\d?){_TIME}")
_EITHER_ORDER = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d|\d{{4}}){_TIME}")

_EXCEL_EPOCH = date(1899, 12, 30)
_SERIALS = range(36_526, 51_136)  # the years 2000 to 2039


def symbols_of_date(text: str) -> list[str]:
    """The symbols that could have become `text`; none if it is not such a date."""
    return [symbol for day in _days(text) for symbol in _SYMBOLS.get(day, ())]


def symbols_of_serial(text: str) -> list[str]:
    """The same for a date that was then shown as Excel's number of the day, such as 44621."""
    if not (len(text) == 5 and text.isdecimal() and int(text) in _SERIALS):
        return []
    return symbols_of_date((_EXCEL_EPOCH + timedelta(days=int(text))).isoformat())


def _days(text: str) -> set[tuple[int, int]]:
    """Each (month, day) that `text` can be read as."""
    for pattern in _NAMED:
        if match := pattern.fullmatch(text):
            return {(_MONTHS.get(match["month"].lower(), 0), int(match["day"]))}
    if match := _ISO.fullmatch(text):
        year, month, day = map(int, match.groups())
        # In some locales, Excel reads SEPT2 as the first of September 2002.
        return {(month, day), (month, year - 2000)} if day == 1 and year < 2016 else {(month, day)}
    if match := _EITHER_ORDER.fullmatch(text):
        first, second = map(int, match.groups())
        return {(first, second), (second, first)}
    return set()
