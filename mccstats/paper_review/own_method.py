"""Which method of a table is the paper's own."""

import re
from collections.abc import Iterable, Sequence

from mccstats.analysis.checks.variants import OWN_MARK, is_marked_own

_CITATION = re.compile(r"\[[^\]]*\]")
_INTRODUCTION = r"\b(?:our|proposed) (?:(?:method|model|approach|algorithm|classifier|framework) )?\(?"


def bare(name: str) -> str:
    """'Fern-L (ours)' → 'fern l'."""
    return " ".join(re.findall(r"[^\W_]+|[+*†‡]", OWN_MARK.sub(" ", _CITATION.sub(" ", name)).casefold()))


def marked(methods: Sequence[str], caption: str) -> list[str]:
    """Those that their name calls the paper's own, or else the caption, as in 'the proposed Fern'."""
    by_name = list(filter(is_marked_own, methods))
    return by_name or [m for m in methods if re.search(rf"(?i:{_INTRODUCTION}){re.escape(m)}(?![\w+-])", caption)]


def plainest(variants: Sequence[str]) -> str | None:
    """The one whose name the others extend, as 'Ours' is of 'Ours w/o attention'. Scores play no part."""
    stems = [name for name in variants if all(bare(other).startswith(bare(name)) for other in variants)]
    return stems[0] if len(stems) == 1 else None


def named(methods: Sequence[str], names: Iterable[str]) -> str | None:
    """The method with the first of these names that the table has, whatever its case, citation or mark."""
    for name in names:
        exact = [method for method in methods if method.casefold() == name.casefold()]
        if len(alike := exact or [method for method in methods if bare(method) == bare(name) != ""]) == 1:
            return alike[0]
    return None
