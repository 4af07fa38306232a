"""A choice that the input leaves open, and the options that would settle it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mccstats.errors import InputError


@dataclass(frozen=True)
class Way:
    """Keywords of `read_results` that settle one choice. `points` weigh it against the other ways."""

    options: Mapping[str, object]
    points: float = 0


class UnclearError(InputError):
    """The input can be understood in several ways. `advice` is for when none of them turns out to work."""

    def __init__(self, problem: str, ways: Iterable[Way] = (), advice: str = "", place: Sequence[str] = ()) -> None:
        super().__init__(problem, advice, place)
        self.ways = sorted(ways, key=lambda way: -way.points)
