"""How firm the findings are, in plain sentences."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import told_pairs
from mccstats.analysis.robustness import KEY, Robustness
from mccstats.display.numbers import visible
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
    if undecided := [row for row in told if row["outcome"] == "tie" and math.isfinite(row["detectable"])]:
        yield _missed(e, undecided[0])
    if len(rank_intervals) and not e.reference:
        share = rank_intervals["share_first"][0]
        often = "over 99%" if share > 0.99 else f"{share:.0%}"
        yield f"When the datasets are resampled, {e.focus} ranks first {often} of the time."


def _found(e: Evidence, row: dict[Any, Any], others: pd.DataFrame) -> str | None:
    a, b = (row["method_a"], row["method_b"])[:: 1 if row["outcome"] == "win" else -1]
    clauses = []
    if dropped := row["datasets_to_drop"]:
        named = f" ({listing(dropped)})" if len(dropped) <= _MOST_NAMED else ""
        clauses.append(f"would fall without {len(dropped)} of the {row['n']} datasets{named}")
    tallies = []
    for varied in ("test", "metric"):
        if len(holds := others["holds"][others["varied"] == varied]):
            tallies.append(f"{holds.sum() or 'none'} of {count(len(holds), 'other ' + varied)}")
    if tallies:
        turned = others["name"][(others["varied"] == "metric") & ~others["holds"] & (others["outcome"] != "tie")]
        reversal = f" (it is reversed on {listing(map(e.label_of, turned), 3)})" if len(turned) else ""
        clauses.append(f"holds under {listing(tallies)}{reversal}")
    for group in others[others["varied"] == "groups"].to_dict("records"):
        verb = "holds" if group["holds"] else "is no longer shown" if group["outcome"] == "tie" else "is reversed"
        clauses.append(f"{verb} when related datasets count as one ({group['name']})")
    subject = f"The lead of {a} over {b}" if row["finding"] == "difference" else "The trend with imbalance"
    return f"{subject} {'; it '.join(clauses)}." if clauses else None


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
