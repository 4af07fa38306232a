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

_THOUSANDS = r"[0-9]{1,3}(?>(?:[ '’][0-9]{3})+)(?![0-9])[0-9.,]*+"
_DIGITS = rf"(?:{_THOUSANDS}|[0-9][0-9.,]*+|[.,][0-9]++)(?:[eE][+-]?[0-9]++)?"
_SPREAD = rf"{_DIGITS}|(?i:nan?)"
# Signs that are no part of a number, such as a dagger or a bullet for significance.
_SIGNS = r"(?>(?:(?![↑↓▲▼△▽] ?[+-]?[0-9])[^\w(\[\])±%.,/:<>~]|_|[¹²³⁰-₎]|(?<= )v\b)*)"
_CELL = re.compile(
    rf"[ *_'†‡•◦∘▲▼△▽↑↓]*+(?P<mean>[+-]? ?{_DIGITS}) ?(?P<percent>%)?{_SIGNS}"
    rf"(?:(?:[(\[] ?)?± ?(?P<sd>{_SPREAD}) ?%? ?[)\]]?|[(\[] ?(?P<bracketed>{_SPREAD}) ?%? ?[)\]])? ?(?P<last>%)?"
    rf"(?:(?:{_SIGNS}[(\[][^()\[\]]*+[)\]]){{1,2}}| ?[↑↓▲▼△▽] ?[+-]?{_DIGITS}%?)?{_SIGNS}"  # a rank, a gain or a time
)
_TAGS = re.compile(r"</?(?:b|strong|u|i|em|small)>|(?<![0-9*])\*\*|\*\*(?![0-9*])")
_STYLED = re.compile(r"\\(?:textbf|mathbf|bm|underline|textit|emph)\{([^{}]*+)\}")  # left in a CSV file for LaTeX
_SUPERSCRIPT = re.compile(r"\^\{(?! ?±)[^{}]*+\}|<sup>(?! ?±)[^<]*+</sup>")
_SUBSCRIPT = re.compile(r"[_^]\{\(?([^{}()]*+)\)?\}|<su[bp]>\(?([^<()]*+)\)?</su[bp]>")
_REMARKED = re.compile(r"[^\d.,eE%()\[\] '’±+−–-]|[+−–-]$")
_PLUS_MINUS = re.compile(r"\+/?-|\\pm")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:([.,])[0-9]{3})(?:\1[0-9]{3})*")
_LONGEST = 100


class ParsedNumber(NamedTuple):
    """A number, the SD typed beside it, and whether it carries a percent sign. An SD in mere brackets may be none."""

    mean: float
    sd: float = math.nan
    percent: bool = False
    bracketed: bool = False


class AmbiguousNumberError(ValueError):
    """'1,234', in a file that does not show which mark is the decimal one."""


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


@lru_cache(maxsize=2**15)
def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    plain = text.replace("−", "-").replace("–", "-")
    plain = _STYLED.sub(r"\1", plain.replace("$", "")) if "\\" in plain else plain
    plain = _PLUS_MINUS.sub("±", _TAGS.sub("", plain))
    return _CELL.fullmatch(_SUBSCRIPT.sub(r"(\1\2)", _SUPERSCRIPT.sub("*", plain)).strip())


def looks_numeric(text: str) -> bool:
    return _match(text) is not None


def is_bare_number(text: str) -> bool:
    """Whether it has no remark or sign, which in a dataset make '1 (low)' and '3+' categories."""
    return looks_numeric(text) and not _REMARKED.search(text)


def has_spread(text: str) -> bool:
    match = _match(text)
    return match is not None and bool(match["sd"] or match["bracketed"])


def looks_like_a_score(text: str) -> bool:
    """Whether it is a number with decimals, a spread or a percent sign, and so no count or label."""
    match = _match(text)
    if match is None:
        return False
    return bool(match["sd"] or match["percent"] or re.search("[.,]", match["mean"].removesuffix(".0")))


@lru_cache(maxsize=2**15)  # a wide table's cells are read to find the layout, and then for their values
def parse_cell(text: str, decimal: str) -> ParsedNumber:
    """Read one cleaned cell. Raises ValueError for text that is no number."""
    if is_missing(text) or all(is_missing(half.strip()) for half in text.split("±")):
        return ParsedNumber(math.nan)
    match = _match(text)
    if match is None:
        raise ValueError(text)
    spread = match["sd"] or match["bracketed"] or ""
    sd = math.nan if is_missing(spread) else _number(spread, decimal)
    return ParsedNumber(
        _number(match["mean"], decimal), sd, bool(match["percent"] or match["last"]), bool(match["bracketed"])
    )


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
