"""The headings over a table's columns, level by level."""

from collections.abc import Container
from dataclasses import dataclass


@dataclass(frozen=True)
class Headings:
    """Each column's headings, from the top down. All have as many."""

    of: dict[str, tuple[str, ...]]

    @property
    def depth(self) -> int:
        return len(next(iter(self.of.values()), ()))

    def at(self, level: int) -> dict[str, str]:
        """The heading in one level, for each column that has one there and another besides."""
        return {column: own[level] for column, own in self.of.items() if own[level] and len(set(own) - {""}) > 1}

    def labels(self, level: int) -> list[str]:
        return list(dict.fromkeys(self.at(level).values()))

    def lowest(self, column: str) -> str:
        return next(filter(None, reversed(self.of[column])), "")

    def only(self, columns: Container[str]) -> "Headings":
        return Headings({column: own for column, own in self.of.items() if column in columns})

    def without(self, level: int) -> "Headings":
        """A column with no other heading keeps this one, as its lowest."""
        rest = {column: own[:level] + own[level + 1 :] for column, own in self.of.items()}
        return Headings({c: own if any(own) or not own else (*own[:-1], self.of[c][level]) for c, own in rest.items()})
