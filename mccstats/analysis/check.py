"""What every check reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, Literal

Severity = Literal["fault", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("fault", "warning", "note")


@dataclass(frozen=True)
class Check:
    """A fault means that the input is wrong, a warning limits the findings, and a note is for the record.

    Each subclass holds the facts of one kind of thing that can be found. `level` names the level of a second factor,
    where it was found in that level's scores.
    """

    kind: ClassVar[str]
    severity: Severity = field(default="warning", kw_only=True)
    level: str = field(default="", kw_only=True)


def fault_if(sure: bool) -> Severity:
    """What could have an innocent cause, such as our reading, is only a warning."""
    return "fault" if sure else "warning"


def by_severity(checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(sorted(checks, key=lambda check: SEVERITIES.index(check.severity)))
