"""Small pieces of English, and users' names inside it."""

import difflib
import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def count(n: int, noun: str, plural: str | None = None) -> str:
    """'1 dataset', '1,200 datasets'."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more' where there are over `most`."""
    words = [str(item) for item in items]
    if len(words) > most:
        shown = max(most - 1, 1)
        words = [*words[:shown], f"{len(words) - shown:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def choices(wanted: str, names: Iterable[str], most: int = 12) -> str:
    """The sentence that follows 'there is no such name'."""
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
