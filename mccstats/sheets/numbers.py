"""The one grammar of numbers, as people type them: 0,68 and 68% and −0.1 and 0.68 ± 0.07† and 8.1×10^{-2}.

A cell is first respelled in plain notation, and then matched as a score, a spread and remarks, in that order.
"""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

MISSING = ["", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "None", "none", "?", "-", "--", "---"]
MISSING += ["–", "—", "−", ".", "#N/A", "#NUM!", "#DIV/0!", "#VALUE!", "<NA>", "missing", "n.a.", "-nan", "\\N"]
MISSING += ["nil", "<null>", "(null)", "(blank)", "#NV", "undefined"]
GAPS = list(MISSING)  # the spellings that give no reason
MISSING += ["OOM", "OOT", "DNF", "T.O.", "timeout"]
_MISSING = {spelling.casefold() for spelling in MISSING}

_THOUSANDS = r"[0-9]{1,3}(?>(?:[ '’][0-9]{3})+)(?![0-9])[0-9.,]*+"
_MANTISSA = r"(?:[0-9][0-9.,]*+|[.,][0-9]++)"
_EXPONENT = r"[eE][-−+]?[0-9]++"
_DIGITS = rf"(?:{_THOUSANDS}|{_MANTISSA})(?:{_EXPONENT})?"
_SPREAD = rf"{_DIGITS}|(?i:nan?)"
MARKS = "*∗⋆★†‡§•◦∘●○▲▼△▽↑↓"  # of significance or direction, which may stand on either side of a number
# After a number, nearly any sign is a mark. An arrow before digits starts a gain instead.
_SIGNS = r"(?>(?:(?![↑↓▲▼△▽] ?[+-]?[0-9])[^\w(\[\])±%.,/:<>~]|_|[¹²³⁰-₎]|(?<= )v\b)*)"
_CELL = re.compile(
    rf"[ _'~∼≈{MARKS}]*+(?P<mean>[+-]? ?{_DIGITS}) ?(?P<percent>%)?{_SIGNS}"
    rf"(?:(?:[(\[] ?)?± ?(?P<sd>{_SPREAD}) ?%? ?[)\]]?|[(\[] ?(?P<bracketed>{_SPREAD}) ?%? ?[)\]])? ?(?P<last>%)?"
    rf"(?:(?:{_SIGNS}[(\[][^()\[\]]*+[)\]]){{1,2}}| ?[↑↓▲▼△▽] ?[+-]?{_DIGITS}%?)?{_SIGNS}"  # a rank, a gain or a time
)
_USUAL_CELL = re.compile(r"(-?[0-9]++\.[0-9]++)(?: ?± ?([0-9]++\.[0-9]++))?")  # needs no respelling
_OPENING_NUMBER = re.compile(rf"[^\w(\[]{{0,3}}{_MANTISSA}(?:{_EXPONENT}|[kKMBGsx]|ms)?(?![-+]?[^\W_])")
_WORD = re.compile(r"[^\W\d_]{3}")

_TEX_SIGNS = {"pm": "±", "times": "×", "cdot": "·", "%": "%", "dagger": "†", "dag": "†", "ddagger": "‡", "ast": "*"}
_TEX_SIGNS |= {"bullet": "•", "circ": "◦", "star": "*", "uparrow": "↑", "downarrow": "↓"}
_TEX_STYLE = re.compile(
    r"\\(?:text|cell)?color(?:\[\w+\])?\{[^{}]*+\}|\\[,;! ]|\$"
    r"|\\(?:(?:text|math)(?:bf|it|rm|sf|tt)?|bf|bfseries|bm|boldsymbol|underline|ul|emph|tiny|small|scriptsize)\b"
)
_TEX_GROUP = re.compile(r"(?<![_^])\{([^{}]*+)\}")
_TAGS = re.compile(r"</?(?:b|strong|u|i|em|small)>|(?<![0-9*])\*\*|\*\*(?![0-9*])")
_HTML_SCRIPT = re.compile(r"<su([bp])>([^<]*+)</su[bp]>")
_RAISED_DIGITS = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_POWER = r"\^\{? ?([+-]?) ?([0-9]{1,3})(?![0-9.]) ?\}?"
_TIMES_TEN = re.compile(rf"(?<=[0-9)]) ?(?:[×x·⋅*] ?10|[eE]){_POWER}")
_SPACED_EXPONENT = re.compile(r"(?<=[0-9)]) ?[eE] ?([+-]) ?([0-9])")
_BARE_POWER = re.compile(rf"(?<![\w.,])(10|2){_POWER}")
_SHARED_EXPONENT = re.compile(rf"\( ?([+-]?{_MANTISSA}) ?± ?({_MANTISSA}) ?\) ?({_EXPONENT})")
_CONCISE_SPREAD = re.compile(rf"(?<![0-9.])([0-9]*+\.([0-9]++)|[0-9]++) ?\(([0-9.]{{1,9}})\)({_EXPONENT})?")
_SUPERSCRIPT = re.compile(r"\^\{(?! ?±)[^{}]*+\}")
_SUBSCRIPT = re.compile(r"[_^]\{ ?\(?([^{}()]*+)\)? ?\}")
_REMARKED = re.compile(r"[^\d.,eE%()\[\] '’±+−–-]|[+−–-]$")
_SPACED_POINT = re.compile(r"^([0-9]+\.) (?=[0-9])")  # as Chinese keyboards type it
_PLUS_MINUS = re.compile(r"\+/?-")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:([.,])[0-9]{3})(?:\1[0-9]{3})*")
_LONGEST = 100  # characters
_REMEMBERED = 2**15  # cells, since a table's are read to find its layout and again for their values


class ParsedNumber(NamedTuple):
    """A number, the SD typed beside it, and whether it carries a percent sign. An SD in mere brackets may be none."""

    mean: float
    sd: float = math.nan
    percent: bool = False
    bracketed: bool = False


class AmbiguousNumberError(ValueError):
    """'1,234', in a file that does not show which mark is the decimal one."""


@lru_cache(maxsize=_REMEMBERED)
def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


@lru_cache(maxsize=_REMEMBERED)
def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    if _USUAL_CELL.fullmatch(text):
        return _CELL.fullmatch(text)
    plain = _with_plain_exponents(_without_markup(text))
    return _CELL.fullmatch(_SUBSCRIPT.sub(r"(\1)", _SUPERSCRIPT.sub("*", plain)).strip())


def _without_markup(text: str) -> str:
    """Drop the styles of LaTeX, HTML and Markdown, and write every script as _{…} or ^{…}."""
    if "\\" in text or text.count("$") > 1:
        # A space takes the place of each style, so that no two numbers are glued.
        text = re.sub(r"\\([a-z]+|%)", lambda name: _TEX_SIGNS.get(name[1], name[0]), _TEX_STYLE.sub(" ", text))
        text = re.sub(rf"\^([{MARKS}])", r"\1", text.replace("{,}", ","))
        while _TEX_GROUP.search(text):
            text = _TEX_GROUP.sub(r" \1 ", text)
        text = re.sub(r" (?=[_^}])|(?<=\{) ", "", " ".join(text.split()))
    text = _HTML_SCRIPT.sub(lambda script: f"{'_' if script[1] == 'b' else '^'}{{{script[2]}}}", _TAGS.sub("", text))
    text = _RAISED_DIGITS.sub(lambda digits: f"^{{{digits[0].translate(_LOWERED)}}}", text)
    text = _SPACED_POINT.sub(r"\1", text)
    return _PLUS_MINUS.sub("±", text.replace("−", "-").replace("–", "-"))


def _with_plain_exponents(text: str) -> str:
    """Write 8.1×10^{-2} as 8.1e-2, and give an exponent that a score shares with its spread to each of them.

    A raised number is a power of 10 or of 2 only. On any other number it is a footnote or a rank.
    """
    text = _SPACED_EXPONENT.sub(r"e\1\2", _TIMES_TEN.sub(r"e\1\2", text))
    text = _BARE_POWER.sub(lambda power: f"{Decimal(power[1]) ** int(power[2] + power[3]):g}", text)
    text = _CONCISE_SPREAD.sub(lambda number: _spelled_out(number) if number[4] else number[0], text)
    return _SHARED_EXPONENT.sub(r"\1\3 ± \2\3", text)


def _spelled_out(concise: re.Match[str]) -> str:
    score, decimals, spread, exponent = concise.groups("")
    if spread.isdigit():
        spread = f"{Decimal(spread).scaleb(-len(decimals)):f}"
    return f"{score}{exponent} ± {spread}{exponent}"


def with_concise_spreads(text: str) -> str:
    """Spell out a spread that is known to be given in units of the score's last digit.

    >>> with_concise_spreads("84.1(12)")
    '84.1 ± 1.2'
    """
    return _CONCISE_SPREAD.sub(_spelled_out, text)


@lru_cache(maxsize=_REMEMBERED)
def looks_numeric(text: str) -> bool:
    """Tell whether the whole text is one number, with any spread, marks and remarks in brackets."""
    return bool(_USUAL_CELL.fullmatch(text) or _match(text))


@lru_cache(maxsize=_REMEMBERED)
def starts_with_number(text: str) -> bool:
    """Tell whether a piece of a cell opens with a number that is no part of a name, as '81.2±' does and '3D' not."""
    return _OPENING_NUMBER.match(text) is not None


def is_figures(text: str) -> bool:
    """Tell whether a cell has figures and no words, though it may be more than one number: '81.2/77.0' or '25M'."""
    return looks_numeric(text) or (starts_with_number(text) and not _WORD.search(text))


@lru_cache(maxsize=_REMEMBERED)
def is_bare_number(text: str) -> bool:
    """Tell whether a number has no remark or sign, which in a dataset make '1 (low)' and '3+' categories."""
    return looks_numeric(text) and not _REMARKED.search(text)


def has_spread(text: str) -> bool:
    match = _match(text)
    return match is not None and bool(match["sd"] or match["bracketed"])


@lru_cache(maxsize=_REMEMBERED)
def looks_like_a_score(text: str) -> bool:
    """Tell whether it is a number with decimals, a spread or a percent sign, and so no count or label."""
    match = _match(text)
    if match is None:
        return False
    return bool(match["sd"] or match["percent"] or re.search("[.,]", match["mean"].removesuffix(".0")))


@lru_cache(maxsize=_REMEMBERED)
def parse_cell(text: str, decimal: str) -> ParsedNumber:
    """Read one cleaned cell. Raises ValueError for text that is no number."""
    if decimal == "." and (usual := _USUAL_CELL.fullmatch(text)):
        return ParsedNumber(float(usual[1]), float(usual[2] or "nan"))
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
    """Give the decimal mark that most cells show beyond doubt, or '' where none does."""
    votes = {".": 0, ",": 0}
    for text in texts:
        if (match := _match(text)) and not _GROUPED.fullmatch(number := match["mean"]):
            mark = max(".,", key=number.rfind)
            votes[mark] += mark in number
    return max(votes, key=lambda mark: votes[mark]) if any(votes.values()) else ""
