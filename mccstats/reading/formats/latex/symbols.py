"""The characters that LaTeX's commands name, from pylatexenc's tables."""

from functools import cache, lru_cache
from typing import Any

from mccstats.reading.formats.latex.commands import SYMBOLS

_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303", "=": "\u0304", ".": "\u0307"}
_ACCENTS |= {"c": "\u0327", "v": "\u030c", "H": "\u030b", "k": "\u0328", "u": "\u0306", "r": "\u030a"}
_ACCENTS |= {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "vec": "\u20d7"}
_DINGBAT_CODES, _FIRST_DINGBAT = range(33, 127), 0x2701
_CIRCLED_CODES, _FIRST_CIRCLED = range(172, 182), 0x2460


@cache
def _table() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()


@lru_cache(maxsize=2**10)
def symbol(name: str) -> str:
    """The text of a command such as \\pm or \\alpha, and '' for any other."""
    if name in SYMBOLS:
        return SYMBOLS[name]
    text = getattr(_table().get_macro_spec(name), "simplify_repl", None)
    return text if isinstance(text, str) and "%" not in text else ""


def accent(name: str) -> str:
    """The combining mark of a command such as \\', and '' for any other."""
    return _ACCENTS.get(name, "")


def dingbat(code: int) -> str:
    """The sign that pifont's \\ding prints."""
    for codes, first in ((_DINGBAT_CODES, _FIRST_DINGBAT), (_CIRCLED_CODES, _FIRST_CIRCLED)):
        if code in codes:
            return chr(first + code - codes.start)
    return "•"
