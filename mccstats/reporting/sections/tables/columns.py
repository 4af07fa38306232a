"""Columns that several tables share."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import agreeing, too_narrow
from mccstats.analysis.scores.design import Kind
from mccstats.analysis.scores.pairs import DECIDED
from mccstats.display.numbers import ABSENT, fixed, interval, p_cell
from mccstats.display.table import Column, text_column
from mccstats.reporting.wording.terms import (
    in_units,
    interval_cell,
    narrower_claims,
    reach,
    size_cell,
    terms,
)

T = TypeVar("T")
MARKS = {"win": "▲", "loss": "▼"}
_LONGEST_PAIRED_NAME = 32


def blocks(items: Sequence[T], most: int) -> Iterator[tuple[Sequence[T], str]]:
    """Split items into even blocks of at most `most`, each with words for its title, such as ', part 1 of 2'."""
    n = math.ceil(len(items) / most)
    for i in range(n):
        start, end = math.ceil(i * len(items) / n), math.ceil((i + 1) * len(items) / n)
        yield items[start:end], f", part {i + 1} of {n}" if n > 1 else ""


def numbers(
    heading: str,
    values: Any,
    decimals: int,
    *,
    sign: bool = False,
    group: str = "",
    marks: Sequence[str] = (),
    bold: Sequence[bool] = (),
) -> Column:
    """Make a `Column` of numbers, which shows them rounded and sorts by them unrounded.

    Parameters
    ----------
    heading : str
        The text above the column.
    values : array_like
        A number for each row. NaN is shown as a dash.
    decimals : int
        How many decimals to show.
    sign : bool, default False
        Whether to show plus signs too.
    group, marks, bold : optional
        As for `Column`.

    Examples
    --------
    >>> from mccstats.compose import numbers
    >>> numbers("Gain", [0.031, -0.018], 2, sign=True).cells
    ['+0.03', '−0.02']
    """
    values = np.asarray(values, dtype=float).tolist()
    cells = [fixed(value, decimals, sign=sign) for value in values]
    return Column(heading, cells, group=group, marks=marks, bold=bold, values=values)


def p_values(a: Analysis, heading: str, values: Any, **more: Any) -> Column:
    values = np.asarray(values, dtype=float).tolist()
    return Column(heading, [p_cell(p, a.alpha) for p in values], values=values, **more)


def intervals(a: Analysis, rows: pd.DataFrame, decimals: int, sign: bool = True, **more: Any) -> Column:
    lows, highs = rows["conf_low"].tolist(), rows["conf_high"].tolist()
    cells = [interval(low, high, decimals, sign=sign) for low, high in zip(lows, highs, strict=True)]
    return Column(f"{a.level} interval", cells, values=lows, **more)


def two_in_a_cell(first: Sequence[str], second: Sequence[str], form: str) -> list[str]:
    """Two numbers in one cell, the second padded with figure spaces so that both line up."""
    width = max(map(len, second))
    return [a if a == ABSENT else form.format(a, b.rjust(width, "\u2007")) for a, b in zip(first, second, strict=True)]


def gap_columns(a: Analysis, rows: pd.DataFrame, heading: str) -> list[Column]:
    """Make a column of the pairs' differences, and one of their intervals."""
    gaps, lows, highs = (
        [in_units(a, x) for x in rows[name].tolist()] for name in ("estimate", "conf_low", "conf_high")
    )
    return [
        Column(heading, [size_cell(a, gap) for gap in gaps], values=gaps),
        Column(f"{a.level} interval", [interval_cell(a, *ends) for ends in zip(lows, highs, strict=True)], values=lows),
    ]


def verdict_cell(a: Analysis, word: str, outcome: str, scope: str) -> str:
    return f"{word} here" if outcome in DECIDED and reach(a, scope) else word


def verdict_column(a: Analysis, rows: pd.DataFrame) -> Column:
    t, both = terms(a.metric), zip(rows["outcome"], rows["scope"], strict=True)
    return text_column("Verdict", (verdict_cell(a, t.of(outcome), outcome, scope) for outcome, scope in both))


def here_note(a: Analysis, rows: pd.DataFrame) -> str:
    """Explain the word 'here' that `verdict_cell` adds to a narrow claim, if any of these rows has it."""
    if not narrower_claims(a, rows):
        return ""
    if a.design.of_test_rows:
        return " “Here”: on average over these test sets, not in general."
    if a.design.kind is Kind.FIXED_SPLIT:
        return " “Here”: beyond seed noise on these very test rows, not in general."
    return " “Here”: on average over these datasets, not in general."


def widened_note(rows: pd.DataFrame) -> str:
    """Say that an interval was widened, if any is. `rows` must have the intervals from before the widening."""
    return (
        " Intervals are adjusted for the number of pairs only where the pair is undecided."
        if too_narrow(rows).any()
        else ""
    )


def test_columns(a: Analysis, rows: pd.DataFrame, estimate: str, test: NamedTest) -> list[Column]:
    """Make the columns of one test's table of pairs.

    The statistic and the effect size are there only if the test has them.
    """
    return [
        *pair_columns(a, rows),
        numbers("n", rows["n"], 0),
        *gap_columns(a, agreeing(rows), estimate),
        *([numbers(test.statistic, rows["statistic"], test.statistic_decimals)] if test.statistic else []),
        *([numbers("Effect", rows["effect_size"], 2, sign=True)] if test.effect else []),
        p_values(a, "p", rows["p_value"]),
        p_values(a, "Adjusted p", rows["p_adjusted"]),
    ]


def pair_columns(a: Analysis, pairs: pd.DataFrame) -> list[Column]:
    """The two methods of each pair. Names too long to stand side by side give way to their place in the ranking."""
    if max(map(len, a.methods)) <= _LONGEST_PAIRED_NAME or not a.n_ranked:
        return [text_column("Method", pairs["method_a"]), text_column("Against", pairs["method_b"])]
    place = {method: f"#{i + 1}" for i, method in enumerate(a.methods)}
    sides = (("Method", "method_a"), ("Against", "method_b"))
    return [
        Column(heading, list(pairs[side].map(place)), text=True, group="# in the ranking") for heading, side in sides
    ]
