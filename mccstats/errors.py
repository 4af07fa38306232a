"""The errors that mccstats raises on purpose."""

from collections.abc import Sequence
from typing import Any


class InputError(ValueError):
    """The input or an option was refused. The message gives the place, the problem and the mend.

    Parameters
    ----------
    problem : str
        What is wrong.
    mend : str, optional
        What the user can do about it.
    place : sequence of str, optional
        The file or table, and then any row and column in it.

    Attributes
    ----------
    readings : sequence of dict
        Where the input can be read in several ways, the keywords of `compare` for each, the best first.
    offers : sequence of str
        What each of those readings would compare.

    Examples
    --------
    >>> import mccstats as ms
    >>> try:
    ...     ms.compare({"A": [0.81, 0.84], "B": [0.70, 0.71]}, metric="f1", layout="tall")
    ... except ms.InputError as error:
    ...     print(error)
    --layout is 'long' or 'wide'; got 'tall'.
    """

    readings: Sequence[dict[str, Any]] = ()
    offers: Sequence[str] = ()

    def __init__(self, problem: str, mend: str = "", place: Sequence[str] = ()) -> None:
        self.problem, self.place = problem, tuple(place)
        super().__init__(f"{located(problem, place)} {mend}".rstrip())


class OffersError(InputError):
    """The user must choose. The message has the `question`, and then each way's label with its command."""

    def __init__(self, question: str, labels: Sequence[str], commands: Sequence[str]) -> None:
        self.question, self._labels = question, labels
        super().__init__(self.with_commands(commands))

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, (str(self),), {"readings": self.readings, "offers": self.offers}

    def with_commands(self, commands: Sequence[str]) -> str:
        """Give the message, with these commands for the ways."""
        numbered = enumerate(zip(self._labels, commands, strict=True), start=1)
        return "\n".join([self.question, *(f"  {i}. {label}\n     {command}" for i, (label, command) in numbered)])


def located(problem: str, place: Sequence[str]) -> str:
    return f"{', '.join(place)}: {problem}" if place else problem


class OutputError(RuntimeError):
    """An output could not be made. The message gives the cause and the mend.

    Examples
    --------
    >>> from pathlib import Path
    >>> import mccstats as ms
    >>> c = ms.compare({"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}, metric="f1", design="cv")
    >>> Path("notes").touch()  # a file, where a folder is needed
    >>> try:
    ...     ms.write_report(c, "notes/report.json")
    ... except ms.OutputError as error:
    ...     print(error)  # doctest: +ELLIPSIS
    Cannot write ...report.json: ... Choose another place with -o.
    """
