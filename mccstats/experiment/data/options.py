"""What a user can say about the columns of a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from mccstats.results.options import split_names
from mccstats.tabular.headings import squash

NO_GROUPS = "none"
_FEWEST_ROWS = 4  # two classes, each learnt and tested; a shorter list holds names


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    """The keywords of `load_datasets`. `groups` and `time` are names of columns, or a value for each row."""

    target: str | None = None
    positive: Any = None
    drop: Any = ()
    keep: Any = ()
    groups: Any = None
    time: Any = None
    sheet: str | None = None
    test: Any = None

    @property
    def plain(self) -> bool:
        """Whether the rows are to be split one by one, whatever they share."""
        return isinstance(self.groups, str) and self.groups.casefold() == NO_GROUPS

    def names(self, option: str, columns: Sequence[str] = ()) -> list[str]:
        """The names that an option gives; none if it gives values."""
        given = getattr(self, option)
        if given is None or (option == "groups" and self.plain) or self.values(option) is not None:
            return []
        return split_names(given, columns)

    def values(self, option: str) -> np.ndarray | None:
        """A value for each row, if `groups` or `time` gives that."""
        given = getattr(self, option)
        if option not in ("groups", "time") or given is None or isinstance(given, str | PathLike):
            return None
        names = isinstance(given, list | tuple) and len(given) < _FEWEST_ROWS and all(isinstance(n, str) for n in given)
        return None if names else np.asarray(given)

    def columns(self, option: str, columns: Sequence[str]) -> list[str]:
        """Those of the columns that an option names, in any letter case. Another file may have the rest."""
        wanted = {squash(name) for name in self.names(option, columns)}
        return [column for column in columns if squash(column) in wanted]
