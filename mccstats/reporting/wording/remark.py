"""A check in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import NamedTuple

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, Severity
from mccstats.analysis.checks.registry import found_in


class Place(NamedTuple):
    """What a check says of one dataset, method or cell."""

    dataset: str | None
    method: str | None
    message: str


@dataclass(frozen=True)
class Remark:
    """What one check found. Its first sentence gives the gist, so page one may leave out the later ones."""

    severity: Severity
    kind: str
    sentences: Sequence[str]
    places: Sequence[Place] = ()

    @property
    def message(self) -> str:
        return " ".join(self.sentences)

    @property
    def as_limit(self) -> str:
        return f"Fault in the input: {self.message}" if self.severity == "fault" else self.message


@singledispatch
def say(check: Check, a: Analysis) -> str | tuple[str, ...]:
    """Word a check, as one text or as its gist and what follows. Each kind of check registers its own words."""
    raise NotImplementedError(type(check).__name__)


@singledispatch
def places(check: Check, a: Analysis) -> list[Place]:
    """List what a check says of each cell that it concerns. A kind of check that registers nothing here has none."""
    return []


def remark_on(check: Check, a: Analysis) -> Remark:
    own, where = found_in(check, a), f"At the level '{check.level}': " if check.level else ""
    said = say(check, own)
    gist, *rest = [said] if isinstance(said, str) else [sentence for sentence in said if sentence]
    cells = [place._replace(message=where + place.message) for place in places(check, own)]
    return Remark(check.severity, check.kind, [where + gist, *rest], cells)
