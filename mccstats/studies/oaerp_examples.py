"""The OAERP study's two worked examples, and how finely each metric tells confusion matrices apart."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from mccstats.compose import Column, Table, numbers, text_column
from mccstats.metrics import from_counts
from mccstats.studies.common import Claim, holds_if

_METRICS = {"accuracy": "Accuracy", "oaerp": "OAERP", "oarp": "OARP", "mcc": "MCC"}
_SOLUTIONS = "ABCDEF"
_INTUITION = "F > E > D > C > B > A"
_DECIMALS = 11  # values that agree so far are one


def example(positives: int, right: int, tp: Any) -> dict[str, Any]:
    """The counts of solutions for 100 rows, each with `right` rows right."""
    tp = np.array(tp)
    return {"tp": tp, "fp": 100 - positives - (right - tp), "fn": positives - tp, "tn": right - tp}


BALANCED, IMBALANCED = example(50, 90, range(50, 44, -1)), example(5, 95, range(6))


def order(metric: str, counts: dict[str, Any]) -> str:
    values = dict(zip(_SOLUTIONS, -from_counts(metric, **counts).round(_DECIMALS), strict=True))
    return " > ".join(
        " = ".join(tied) for _, tied in groupby(sorted(values, key=values.__getitem__), values.__getitem__)
    )


def n_distinct(metric: str, size: int, positives: Any) -> tuple[int, int]:
    """Over all confusion matrices of this many rows with any of these numbers of positives; and how many those are."""
    p, tp, tn = np.meshgrid(positives, np.arange(size + 1), np.arange(size + 1))
    p, tp, tn = (count[(tp <= p) & (tn <= size - p)] for count in (p, tp, tn))
    values = from_counts(metric, tp=tp, fp=size - p - tn, fn=p - tp, tn=tn)
    return np.unique(values.round(_DECIMALS)).size, values.size


def example_tables() -> Iterator[Table]:
    for title, counts in (
        ("Example 1: 50 positives in 100 rows, 90 right", BALANCED),
        ("Example 2: 5 positives in 100 rows, 95 right", IMBALANCED),
    ):
        columns = [
            text_column("Solution", _SOLUTIONS),
            *(numbers(name.upper(), values, 0) for name, values in counts.items()),
        ]
        columns += [numbers(label, from_counts(metric, **counts), 6) for metric, label in _METRICS.items()]
        orders = " ".join(f"{label}: {order(metric, counts)}." for metric, label in list(_METRICS.items())[1:])
        yield Table(title, columns, f"The paper's intuition is {_INTUITION}. {orders}")
    kinds = {
        "100 rows, 50 positive": (100, [50]),
        "100 rows, 5 positive": (100, [5]),
        "20 rows, any classes": (20, range(1, 20)),
        "100 rows, any classes": (100, range(1, 100)),
    }
    found = {label: [n_distinct(metric, *kind) for kind in kinds.values()] for metric, label in _METRICS.items()}
    columns = [text_column("Confusion matrices of", kinds), Column("Matrices", [f"{n:,}" for _, n in found["MCC"]])]
    columns += [Column(label, [f"{n:,}" for n, _ in own], group="Distinct values") for label, own in found.items()]
    yield Table(
        "How many values each metric takes", columns, "Over every confusion matrix in which both classes occur."
    )


def example_claims() -> Iterator[Claim]:
    (coarse, _), (fine, n) = (n_distinct(metric, 100, [50]) for metric in ("accuracy", "oaerp"))
    apart = all("=" not in order("oaerp", counts) for counts in (BALANCED, IMBALANCED))
    yield Claim(
        "OAERP tells apart solutions that accuracy ties",
        "both examples",
        f"{'both' if apart else 'not both'}; {fine:,} values against {coarse} over {n:,} matrices",
        holds_if(apart and fine > coarse),
        "All six solutions of each example differ, and OAERP takes more values than accuracy.",
    )
    first = order("oaerp", BALANCED)
    yield Claim(
        "With balanced classes it ranks as intuition does",
        _INTUITION,
        first,
        holds_if(first == _INTUITION),
        "The order is the published one.",
    )
    second, published = order("oaerp", IMBALANCED), "A > D > C > E > F > B"
    yield Claim(
        "With imbalanced classes it does not",
        published,
        second,
        holds_if(second == published, "partly" if second[0] == "A" else "differs"),
        "The order is the published one; in part, where the solution that finds no positive still ranks first.",
    )
    crossed = order("oarp", IMBALANCED)
    yield Claim(
        "Setting each precision against the other class's recall (OARP) may mend that",
        "a conjecture",
        crossed,
        holds_if(crossed == _INTUITION, "partly" if crossed[0] == "F" and crossed[-1] == "A" else "differs"),
        "OARP gives the intuitive order; in part, where it puts the same solutions first and last.",
    )
