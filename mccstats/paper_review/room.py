"""How many lines of the overview and how many questions fit on page one. The sizes follow `report.css`, generously."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

_HEIGHT = 450  # points that the title, the headline and the key leave
_FOR_QUESTIONS = 150  # of those, however many the tables are


class _Setting(NamedTuple):
    letters: int  # on a line
    line: float
    gap: float

    def height(self, text: str) -> float:
        """A capital is wider than most letters."""
        return self.gap + self.line * math.ceil((len(text) + sum(map(str.isupper, text)) / 2) / self.letters)


_VERDICT, _FAULTS, _QUESTION = _Setting(64, 11.3, 3), _Setting(28, 11.3, 3), _Setting(96, 13.8, 5)


class Room(NamedTuple):
    tables: int
    questions: int


def room_for(verdicts: Sequence[str], faults: Sequence[str], questions: Sequence[str]) -> Room:
    rows = list(map(max, map(_VERDICT.height, verdicts), map(_FAULTS.height, faults)))
    asked = list(map(_QUESTION.height, questions))
    n_rows = max(_fitting(rows, _HEIGHT - min(sum(asked), _FOR_QUESTIONS)), 1)
    return Room(n_rows, _fitting(asked, _HEIGHT - sum(rows[:n_rows])))


def _fitting(heights: Sequence[float], room: float) -> int:
    return sum(total <= room for total in accumulate(heights))
