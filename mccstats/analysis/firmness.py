"""How firm the findings are, in plain sentences."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import told_pairs, winner_first
from mccstats.analysis.robustness import KEY, Robustness
from mccstats.display.numbers import probability, visible
from mccstats.display.words import count, listing

_MOST_NAMED = 3


def alternatives_of(alternatives: pd.DataFrame, row: dict[Any, Any]) -> pd.DataFrame:
    key = [name for name in KEY if pd.notna(row[name])]
    return alternatives.loc[np.all([alternatives[name] == row[name] for name in key], axis=0)]


def firmness(e: Evidence, r: Robustness, rank_intervals: pd.DataFrame) -> Iterator[str]:
    """A sentence for each finding that page one puts into words."""
    rows = {(row["finding"], row["method_a"], row["method_b"]): row for row in r.findings.to_dict("records")}
    told = [rows["difference", a, b] for a, b in told_pairs(e)[["method_a", "method_b"]].itertuples(index=False)]
    for row in [*told, *(row for row in rows.values() if row["finding"] == "trend")]:
        if row["outcome"] != "tie" and (sentence := _found(e, row, alternatives_of(r.alternatives, row))):
            yield sentence
    for row in [row for row in told if row["outcome"] == "tie"][:1]:
        missed = [_missed(e, row)] if math.isfinite(row["detectable"]) else []
        if sentences := [*missed, *_elsewhere(e, row, alternatives_of(r.alternatives, row))]:
            yield " ".join(sentences)
    if len(rank_intervals) and not e.reference:
        often = probability(rank_intervals["share_first"][0]).replace(">", "over ").replace("<", "under ")
        yield f"When the datasets are resampled, {e.focus} ranks first {often} of the time."


def _found(e: Evidence, row: dict[Any, Any], others: pd.DataFrame) -> str | None:
    a, b = winner_first(row)
    clauses = []
    if dropped := row["datasets_to_drop"]:
        named = f" ({listing(dropped)})" if len(dropped) <= _MOST_NAMED else ""
        clauses.append(f"would no longer be shown without {len(dropped)} of the {row['n']} datasets{named}")
    verdicts = [_tally(e, varied, others[others["varied"] == varied]) for varied in ("test", "metric")]
    clauses += filter(None, [" and ".join(filter(None, verdicts)).replace("tests and holds under", "tests and")])
    for group in others[others["varied"] == "groups"].to_dict("records"):
        verb = "holds" if group["holds"] else "is no longer shown" if group["outcome"] == "tie" else "is reversed"
        clauses.append(f"{verb} when related datasets count as one ({group['name']})")
    subject = f"The lead of {a} over {b}" if row["finding"] == "difference" else "The trend with imbalance"
    return f"{subject} {'; it '.join(clauses)}." if clauses else None


def _tally(e: Evidence, varied: str, others: pd.DataFrame) -> str:
    if not len(others):
        return ""
    names = [f"on {e.label_of(n)}" if varied == "metric" else f"under the {TEST_NAMES[n]}" for n in others["name"]]
    turned = others["name"][~others["holds"] & (others["outcome"] != "tie")]
    if len(others) == 1:
        return f"{'holds' if others['holds'].all() else 'is reversed' if len(turned) else 'is not shown'} {names[0]}"
    reversal = (
        f" (it is reversed on {listing(map(e.label_of, turned), 3)})" if len(turned) and varied == "metric" else ""
    )
    return f"holds under {others['holds'].sum() or 'none'} of {count(len(others), 'other ' + varied)}{reversal}"


def _elsewhere(e: Evidence, row: dict[Any, Any], others: pd.DataFrame) -> Iterator[str]:
    for outcome, (a, b) in (("win", KEY[1:]), ("loss", KEY[:0:-1])):
        if len(metrics := others["name"][(others["varied"] == "metric") & (others["outcome"] == outcome)]):
            yield f"On {listing(map(e.label_of, metrics), 3)}, the same test finds {row[a]} better than {row[b]}."


def _missed(e: Evidence, row: dict[Any, Any]) -> str:
    needed = row["datasets_needed"]
    more = f"; finding one of {e.detect:g} takes about {count(rounded(needed), 'dataset')}" if needed > row["n"] else ""
    return (
        f"Between {row['method_a']} and {row['method_b']}, this experiment could well have missed a difference "
        f"under about {visible(row['detectable'], e.decimals)}{more}."
    )


def rounded(needed: float) -> int:
    """Up, to two significant digits."""
    step = 10 ** max(len(str(int(needed))) - 2, 0)
    return int(math.ceil(needed / step) * step)
