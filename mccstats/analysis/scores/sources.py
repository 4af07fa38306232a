"""Which datasets come from the same source."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mccstats.arrays import Ints

_STEM = re.compile(r"([^\W\d_]{3,}(?:-[^\W\d_]{3,})*)[-_]?c?\d")
_SPLIT_OF = re.compile(r"([^\W\d_]+)[-_].+_vs_")  # some classes against others, named in words
_MARKED = 0.75  # groups for each dataset, at or under which the relatedness is marked
FEWEST_DATASETS = 5


@dataclass(frozen=True)
class Sources:
    """Each dataset's place among `names`. `guessed` where there is no group column."""

    codes: Ints
    names: pd.Index
    guessed: bool


def _stem(name: str) -> str:
    found = _STEM.match(name) or _SPLIT_OF.match(name)
    return found[1].casefold() if found else name


def find_sources(names: pd.Index, groups: "pd.Series[Any]") -> Sources | None:
    """From the group column, else from the letters that names such as 'ecoli-0_vs_1' start with. None if unrelated."""
    guessed = bool(groups.isna().all())
    if guessed:
        sources = pd.Series([_stem(name) for name in names])
    else:
        sources = groups.astype(object).fillna(pd.Series(names)).astype(str)
    codes, found = pd.factorize(sources, sort=True)
    # 'data1', 'data2', … are only numbered
    related = 2 < len(found) <= _MARKED * len(names) if guessed else len(found) < len(names)
    return Sources(codes, pd.Index(found), guessed) if related else None
