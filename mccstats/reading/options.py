"""What a user can say about how to read a file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias, TypedDict

from mccstats.errors import InputError
from mccstats.metrics.risks import Threshold
from mccstats.reading.formats.sources import Source

Names: TypeAlias = str | Iterable[str]
Assignments: TypeAlias = Names | Mapping[str, object]

FEWEST_RUNS = 2
SPREADS = ("sd", "se", "ci95")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The keywords of `read_results`. Each has a flag of the same name."""

    metric: str | None = None
    datasets: Source | None = None
    method_col: Names = ()
    dataset_col: Names = ()
    repeat_col: Names = ()
    fold_col: Names = ()
    ir_col: str | None = None
    truth_col: str | None = None
    item_col: str | None = None
    cluster_col: str | None = None
    within: str | None = None
    runs: int | None = None
    spread: str | None = None
    positive: object = None
    threshold: float | str | None = None
    sheet: str | None = None
    table: int | str | None = None
    layout: str | None = None
    transpose: bool = False
    where: Assignments = ()
    include: Names = ()
    exclude: Names = ()
    exclude_datasets: Names = ()
    rename: Assignments = ()

    def __post_init__(self) -> None:
        if self.layout not in (None, "long", "wide"):
            raise InputError(f"--layout is 'long' or 'wide'; got '{self.layout}'.")
        if self.runs is not None and not (isinstance(self.runs, Integral) and self.runs >= FEWEST_RUNS):
            raise InputError(
                f"--runs takes the number of runs behind each ±, {FEWEST_RUNS} or more; got {self.runs!r}."
            )
        if self.spread not in (None, *SPREADS):
            raise InputError(f"--spread is 'sd', 'se' or 'ci95'; got '{self.spread}'.")
        if self.threshold is not None:
            Threshold.parse(self.threshold)

    @property
    def spread_flag(self) -> str | None:
        """A flag that was given and speaks of a ±."""
        if self.runs:
            return "--runs"
        return "--spread" if self.spread else None

    @property
    def named_columns(self) -> dict[str, list[str]]:
        """Role → the columns that the user named for it."""
        named = {
            "method": self.method_col,
            "dataset": self.dataset_col,
            "repeat": self.repeat_col,
            "fold": self.fold_col,
            "imbalance_ratio": self.ir_col or (),
            "condition": self.within or (),
        }
        return {role: as_list(names) for role, names in named.items() if as_list(names)}


class LayoutKeywords(TypedDict, total=False):
    """The same keywords for a type checker, but for `metric`, which `compare` has too."""

    datasets: Source | None
    method_col: Names
    dataset_col: Names
    repeat_col: Names
    fold_col: Names
    ir_col: str | None
    truth_col: str | None
    item_col: str | None
    cluster_col: str | None
    within: str | None
    runs: int | None
    spread: str | None
    positive: object
    threshold: float | str | None
    sheet: str | None
    table: int | str | None
    layout: str | None
    transpose: bool
    where: Assignments
    include: Names
    exclude: Names
    exclude_datasets: Names
    rename: Assignments


class ReadKeywords(LayoutKeywords, total=False):
    metric: str | None


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def split_names(given: Names, known: Iterable[str]) -> list[str]:
    """Names given one by one or with commas between them. A known name may hold commas itself."""
    whole = set(known)
    return [name.strip() for item in as_list(given) for name in ([item] if item in whole else item.split(","))]


def as_assignments(
    given: Assignments, flag: str, form: str, cut: Callable[[str, str], tuple[str, str, str]] = str.rpartition
) -> list[tuple[str, str]]:
    """Pairs from a mapping or from 'left=right' strings, which `cut` splits at the last '=' or the first."""
    if isinstance(given, Mapping):
        return [
            (str(left), str(value))
            for left, right in given.items()
            for value in (right if isinstance(right, list | tuple | set) else [right])
        ]
    pairs = [cut(item, "=") for item in as_list(given)]
    for left, equals, right in pairs:
        if not (left and equals):
            raise InputError(f"{flag} takes {form}; got '{left}{equals}{right}'.")
    return [(left.strip(), right.strip()) for left, _, right in pairs]
