"""The errors that mccstats raises on purpose."""

from collections.abc import Sequence
from typing import Any


class InputError(ValueError):
    """The input or an option was refused. The message gives the place and the mend.

    Where the input can be read in several ways, `readings` has the keywords of `compare` for each, the best first,
    and `offers` says what each would compare.
    """

    readings: Sequence[dict[str, Any]] = ()
    offers: Sequence[str] = ()

    def __init__(self, problem: str, mend: str = "", place: Sequence[str] = ()) -> None:
        """`place` names the file or table, and then any row and column in it."""
        self.problem, self.place = problem, tuple(place)
        super().__init__(f"{located(problem, place)} {mend}".rstrip())


def located(problem: str, place: Sequence[str]) -> str:
    return f"{', '.join(place)}: {problem}" if place else problem


class OutputError(RuntimeError):
    """An output could not be made. The message gives the cause and the mend."""
