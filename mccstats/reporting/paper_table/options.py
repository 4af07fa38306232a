"""What an author may choose about the table, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.results.options import Names, split_names

MOST_DECIMALS = 12
ROWS = ("datasets", "methods")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    order: Names | None = None
    dataset_order: Names | None = None
    decimals: int | None = None
    sd: bool = True
    rows: str | None = None
    beside: Names | None = None

    def __post_init__(self) -> None:
        if self.decimals is not None and not (isinstance(self.decimals, int) and 0 <= self.decimals <= MOST_DECIMALS):
            raise InputError(f"--decimals takes a whole number from 0 to {MOST_DECIMALS}; got {self.decimals}.")
        if self.rows not in (None, *ROWS):
            raise InputError(f"--rows takes {' or '.join(ROWS)}; got '{self.rows}'.")


def in_order(wanted: Names | None, usual: Sequence[str], rules: Mapping[str, Sequence[str]], flag: str) -> list[str]:
    """By one of the `rules`, or with the names that are given first and the rest in their usual order."""
    first: list[str] = []
    for word in split_names(wanted or (), usual):
        if word not in usual and word not in rules:
            raise InputError(f"{flag}: '{word}' is no name or rule. {choices(word, [*rules, *usual])}")
        first += [word] if word in usual else rules[word]
    shown = set(usual)
    return [name for name in dict.fromkeys([*first, *usual]) if name in shown]
