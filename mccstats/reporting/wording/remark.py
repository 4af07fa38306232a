"""A check in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import NamedTuple

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, Severity


class Place(NamedTuple):
    """What a check says of one dataset, method or cell."""

    dataset: str | None
    method: str | None
    message: str


@dataclass(frozen=True)
class Remark:
    """`message` sums it up for page one."""

    severity: Severity
    kind: str
    message: str
    places: Sequence[Place] = ()

    @property
    def as_limit(self) -> str:
        return f"Fault in the input: {self.message}" if self.severity == "fault" else self.message


@singledispatch
def say(check: Check, a: Analysis) -> str:
    """The message. Each kind of check registers its own."""
    raise NotImplementedError(type(check).__name__)


@singledispatch
def places(check: Check, a: Analysis) -> list[Place]:
    """For a check that concerns particular cells."""
    return []
