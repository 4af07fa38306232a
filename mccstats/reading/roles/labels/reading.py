"""`Reading`, and the points in which the evidence for one is counted.

A point is about a factor of e in the odds. No single weak sign reaches `CLEAR`.
"""

from dataclasses import dataclass

CLEAR = 2.5  # points ahead of the next reading

METHOD, DATASET, REPEAT = "method", "dataset", "repeat"
CHOICE = "choice"  # one of the column's values is kept
FACTOR = "factor"  # as with --within
METRIC = "metric"  # a wide table's headings are metrics after all


@dataclass(frozen=True)
class Evidence:
    """A column's points for each role, and the roles that it may take without a question."""

    labels: list[str]
    points: dict[str, float]
    sure: frozenset[str]
    is_setting: bool = False


@dataclass(frozen=True)
class Reading:
    """One way to understand a table: a role for each column that has none yet, and the evidence for it.

    It is `sure` unless it leaves rows out, or counts as datasets or resamples what may be settings.
    """

    roles: dict[str, str]
    points: float
    sure: bool

    def columns(self, role: str) -> list[str]:
        return [column for column, own in self.roles.items() if own == role]
