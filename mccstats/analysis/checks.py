"""What a check reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

Severity = Literal["fault", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("fault", "warning", "note")
FAULT = "Fault in the input: "  # opens a fault among the limits


@dataclass(frozen=True)
class Check:
    """A fault means that the input is wrong, a warning limits the findings, and a note is for the record.

    `message` sums it up for page one. `places` has a (dataset, method, message) for each cell concerned.
    """

    severity: Severity
    kind: str
    message: str
    places: Sequence[tuple[str | None, str | None, str]] = ()


def by_severity(checks: Iterable[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: SEVERITIES.index(check.severity))


def checks_table(checks: Iterable[Check]) -> pd.DataFrame:
    rows = [
        (check.severity, check.kind, *place)
        for check in checks
        for place in check.places or [(None, None, check.message)]
    ]
    return pd.DataFrame(rows, columns=["severity", "kind", "dataset", "method", "message"])
