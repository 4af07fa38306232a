"""From `cv` and `holdout` to a `Scheme`."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from mccstats.errors import InputError
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.splits.at_random import RandomSplits
from mccstats.experiment.splits.by_time import ForwardSplits
from mccstats.experiment.splits.external import ExternalTest
from mccstats.experiment.splits.given import GivenSplits
from mccstats.experiment.splits.scheme import MAX_SPLITS, Scheme

_DEFAULT = "10x0.3"
_DEFAULT_PERIODS = 5


def parse_scheme(cv: Any, holdout: str | float | None, seed: int, datasets: Sequence[Dataset]) -> Scheme:
    """From '10x10' (repeats × folds), '5x2' or '10'; from '10x0.3' (repeats × test share); or from a user's splits."""
    if cv is not None and holdout is not None:
        raise InputError("Give either --cv or --holdout, not both.")
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32:
        raise InputError(f"--seed must be a whole number from 0 to {2**32 - 1}; got {seed}.")
    by_time = _all_or_none(datasets, "time", [dataset.timeline is not None for dataset in datasets])
    if _all_or_none(datasets, "test set", [dataset.n_test > 0 for dataset in datasets]):
        if cv is not None or holdout is not None:
            raise InputError("With --test there is one split, which is given. Leave out --cv and --holdout.")
        return ExternalTest(int(seed))
    if not isinstance(cv, str) and hasattr(cv, "split"):
        return GivenSplits(int(seed), cv)
    if not isinstance(cv, str) and isinstance(cv, Iterable):
        return GivenSplits(int(seed), list(islice(cv, MAX_SPLITS + 1)))
    if cv is None and holdout is None:
        cv, holdout = (_DEFAULT_PERIODS, None) if by_time else (None, _DEFAULT)
    given = str(holdout if cv is None else cv).strip()
    match = re.fullmatch(r"(?:([1-9][0-9]{0,8}) ?[x×X*] ?)?([0-9]{1,9}|0?\.[0-9]+)", given)
    repeats, size = (int(match[1] or 1), float(match[2])) if match else (1, 0.0)
    if cv is not None and size < 2:
        raise InputError(f"--cv takes repeats x folds, such as 10x10 or 5x2; got '{given}'.")
    if cv is None and not 0 < size < 1:
        raise InputError(f"--holdout takes repeats x test share, such as 10x0.3; got '{given}'.")
    folds, share = (1, size) if cv is None else (int(size), None)
    if repeats * folds > MAX_SPLITS:
        raise InputError(f"'{given}' gives more than the limit of {MAX_SPLITS:,} splits. Use fewer repeats.")
    if by_time and repeats > 1:
        raise InputError(
            f"Splits by time are not random, so '{given}' would repeat the same ones. "
            "Give the number of periods to test, as in --cv 5, or the last share, as in --holdout 0.3."
        )
    return ForwardSplits(int(seed), folds, share) if by_time else RandomSplits(int(seed), repeats, folds, share)


def _all_or_none(datasets: Sequence[Dataset], what: str, has_it: list[bool]) -> bool:
    if any(has_it) and not all(has_it):
        lacking = datasets[has_it.index(False)].name
        raise InputError(f"{lacking} has no {what}, but other datasets have one. Run the two kinds apart.")
    return all(has_it)
