"""Small pieces of English, and users' names inside it."""

import difflib
import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def count(n: int, noun: str, plural: str | None = None) -> str:
    """Write a number with its noun, in the singular or the plural.

    Parameters
    ----------
    n : int
        The number.
    noun : str
        The singular.
    plural : str, optional
        The plural, where it is not the singular with an "s".

    Examples
    --------
    >>> from mccstats.compose import count
    >>> count(1, "dataset"), count(1200, "dataset"), count(2, "class", "classes")
    ('1 dataset', '1,200 datasets', '2 classes')
    """
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    """Join items as a sentence would list them.

    Parameters
    ----------
    items : iterable
        The things to list.
    most : int, default 6
        With more items than this, the last ones are only counted.
    last : str, default "and"
        The word before the last item.

    Examples
    --------
    >>> from mccstats.compose import listing
    >>> listing(["svm", "knn", "tree"], last="or")
    'svm, knn or tree'
    >>> listing(range(1, 10), most=3)
    '1, 2 and 7 more'
    """
    words = [str(item) for item in items]
    if len(words) > most:
        shown = max(most - 1, 1)
        words = [*words[:shown], f"{len(words) - shown:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def choices(wanted: str, names: Iterable[str], most: int = 12) -> str:
    """Say which names there are and which is nearest to `wanted`, for an error about an unknown name."""
    by_case = {name.casefold(): name for name in names}
    near = difflib.get_close_matches(wanted.casefold(), by_case, n=1)
    hint = f"Did you mean '{by_case[near[0]]}'? " if near else ""
    return f"{hint}Choose from {listing(by_case.values(), most, 'or')}."


def capital(text: str) -> str:
    """Upper-case the first letter and leave the rest as it is."""
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Spell out the control characters, which could steer a terminal or break XML."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def natural_order(text: str) -> tuple[list[str | int], str]:
    """A sort key that puts 'fold2' before 'fold10'."""
    pieces = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], text
