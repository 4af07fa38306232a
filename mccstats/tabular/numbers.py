"""Numbers as people type them: 0,68 and 68% and −0.1 and 0.68 ± 0.07 and 68.4(7.1)."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

MISSING = ["", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "None", "none", "?", "-", "--", "---"]
MISSING += ["–", "—", "−", ".", "#N/A", "#NUM!", "#DIV/0!", "#VALUE!", "<NA>", "missing", "n.a.", "-nan", "\\N"]
MISSING += ["nil", "<null>", "(null)", "(blank)", "#NV", "undefined"]
GAPS = list(MISSING)  # the spellings that give no reason
MISSING += ["OOM", "OOT", "DNF", "T.O.", "timeout"]
_MISSING = {spelling.casefold() for spelling in MISSING}

_DIGITS = r"(?:[0-9][0-9.,]*+(?:[ '’][0-9]{3}(?![0-9])[0-9.,]*+)*+|[.,][0-9]++)(?:[eE][+-]?[0-9]++)?"
_SPREAD = rf"(?P<sd>{_DIGITS}|(?i:nan?))"
_CELL = re.compile(
    rf"(?P<mean>[+-]? ?{_DIGITS}) ?(?P<percent>%)? ?"
    rf"(?:(?P<open>[(\[] ?(?:± ?)?|± ?){_SPREAD} ?%? ?[)\]]?)? ?(?P<last>%)?"
    r"(?: ?[(\[][0-9]{1,3}(?:[.,][05]0?)?[)\]])?"  # a rank, after the SD
)
_MARKS = re.compile(r"</?(?:b|strong|u|i|em|sub|small)>|[*†‡•◦∘▲▼△▽↑↓]|^['_]+|_+$")
_PLUS_MINUS = re.compile(r"\+/?-|\\pm")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:([.,])[0-9]{3})(?:\1[0-9]{3})*")
_LONGEST = 100


class Cell(NamedTuple):
    """A number, the SD typed beside it, and whether it carries a percent sign."""

    mean: float
    sd: float = math.nan
    percent: bool = False


class AmbiguousNumberError(ValueError):
    """'1,234', in a file that does not show which mark is the decimal one."""


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    plain = _MARKS.sub("", text.replace("−", "-").replace("–", "-")).strip()
    return _CELL.fullmatch(_PLUS_MINUS.sub("±", plain))


def looks_numeric(text: str) -> bool:
    return _match(text) is not None


def has_spread(text: str) -> bool:
    match = _match(text)
    return match is not None and match["sd"] is not None


@lru_cache(maxsize=2**15)  # a wide table's cells are read to find the layout, and then for their values
def parse_cell(text: str, decimal: str) -> Cell:
    """Read one cleaned cell. Raises ValueError for text that is no number."""
    if is_missing(text) or all(is_missing(half.strip()) for half in text.split("±")):
        return Cell(math.nan)
    match = _match(text)
    if match is None:
        raise ValueError(text)
    sd = math.nan if is_missing(match["sd"] or "") else _number(match["sd"], decimal)
    return Cell(_number(match["mean"], decimal), sd, bool(match["percent"] or match["last"]))


def _number(text: str, decimal: str) -> float:
    text = re.sub("[ '’]", "", text)
    if grouped := _GROUPED.fullmatch(text):
        mark = grouped[1]
        if text.count(mark) == 1 and mark == "," and not decimal:
            raise AmbiguousNumberError(text)
        if text.count(mark) > 1 or mark != (decimal or "."):
            return float(text.replace(mark, ""))
    elif "," in text and "." in text:
        whole, mark, fraction = text.rpartition(max(",.", key=text.rfind))
        if not _GROUPED.fullmatch(whole) or mark in whole:
            raise ValueError(text)
        return float(f"{re.sub('[.,]', '', whole)}.{fraction}")
    return float(text.replace(",", "."))


def decimal_mark(texts: Iterable[str]) -> str:
    """The decimal mark that most cells show beyond doubt; empty where none does."""
    votes = {".": 0, ",": 0}
    for text in texts:
        if (match := _match(text)) and not _GROUPED.fullmatch(number := match["mean"]):
            mark = max(".,", key=number.rfind)
            votes[mark] += mark in number
    return max(votes, key=lambda mark: votes[mark]) if any(votes.values()) else ""
