"""Columns that several tables share."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import pandas as pd

from mccstats.analysis.comparison import Comparison
from mccstats.analysis.overview import pair_columns
from mccstats.display.numbers import ABSENT, fixed, interval, p_cell
from mccstats.display.table import Column

T = TypeVar("T")


def blocks(items: Sequence[T], most: int) -> Iterator[tuple[Sequence[T], str]]:
    """Even blocks of at most `most` items, each with the words that tell it from the others."""
    n = math.ceil(len(items) / most)
    for i in range(n):
        start, end = math.ceil(i * len(items) / n), math.ceil((i + 1) * len(items) / n)
        yield items[start:end], f", part {i + 1} of {n}" if n > 1 else ""


def numbers(heading: str, values: Any, decimals: int, *, sign: bool = False, **more: Any) -> Column:
    return Column(heading, [fixed(value, decimals, sign=sign) for value in values], **more)


def p_values(c: Comparison, heading: str, values: Any, **more: Any) -> Column:
    return Column(heading, [p_cell(p, c.alpha) for p in values], **more)


def intervals(c: Comparison, rows: pd.DataFrame, decimals: int, sign: bool = True, **more: Any) -> Column:
    ends = zip(rows["conf_low"], rows["conf_high"], strict=True)
    return Column(f"{c.level} interval", [interval(low, high, decimals, sign=sign) for low, high in ends], **more)


def paired(first: Sequence[str], second: Sequence[str], form: str) -> list[str]:
    """Two numbers in one cell, the second padded with figure spaces so that both line up."""
    width = max(map(len, second))
    return [a if a == ABSENT else form.format(a, b.rjust(width, "\u2007")) for a, b in zip(first, second, strict=True)]


def test_columns(c: Comparison, rows: pd.DataFrame, estimate: str, statistic: str) -> list[Column]:
    return [
        *pair_columns(c, rows),
        numbers("n", rows["n"], 0),
        numbers(estimate, rows["estimate"], c.decimals, sign=True),
        intervals(c, rows, c.decimals),
        numbers(statistic, rows["statistic"], {"V": 1, "S": 0}.get(statistic, 2)),
        numbers("Effect", rows["effect_size"], 2, sign=True),
        p_values(c, "p", rows["p_value"]),
        p_values(c, "Holm p", rows["p_adjusted"]),
    ]
