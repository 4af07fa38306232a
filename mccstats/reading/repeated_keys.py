"""Where a file has the same key twice."""

from collections.abc import Sequence
from dataclasses import dataclass

from mccstats.display.words import listing
from mccstats.reading.roles.sheet_results import Part
from mccstats.results import describe_key, repeated_keys


@dataclass(frozen=True)
class Repeats:
    """Rows with the same key. They are `copies` where all their cells are the same."""

    problem: str
    place: tuple[str, ...]
    copies: bool

    @property
    def advice(self) -> str:
        if self.copies:
            return "They are copies: delete all but one."
        return "Add a 'fold' or 'repeat' column, so that scores can be paired, or delete the wrong row."


def describe_repeats(parts: Sequence[Part]) -> Repeats | None:
    for part in parts:
        if (same := repeated_keys(part.frame)) is not None:
            sheet, rows = part.sheet, part.frame.index[same].unique()
            problem, place = f"all have {describe_key(part.frame, same)}.", (sheet.name, f"rows {listing(rows[:1000])}")
            return Repeats(problem, place, len(sheet.cells[same].head(1000).astype(str).drop_duplicates()) == 1)
    return None
