"""What a second factor adds to the findings."""

from collections.abc import Iterator

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.display.numbers import p_text
from mccstats.display.words import listing
from mccstats.reporting.wording.terms import reach, terms

_MOST_NAMED = 4


def level_sentences(a: Analysis) -> Iterator[str]:
    factor, rival = a.results.options["within"], a.rivals[0]
    own = a.by_level[(a.by_level["method_a"] == a.focus) & (a.by_level["method_b"] == rival)]
    parts = []
    for (outcome, scope), rows in own[is_decided(own)].groupby(["outcome", "scope"], sort=False):
        parts.append(f"{terms(a.metric).of(str(outcome))}{reach(a, str(scope), rows['n'])} with {_levels(rows)}")
    shown = f"{a.focus} is {' and '.join(parts)}" if parts else ""
    rest = own[~is_decided(own)]
    unshown = f"no difference is shown with {_levels(rest, 'or')}" if len(rest) else ""
    told = "; ".join(filter(None, [shown, unshown]))
    yield f"These findings average over '{factor}'. Taken one at a time against {rival}, {told}."
    if len(tested := a.interaction[a.interaction["outcome"] != "untested"]):
        yield _interaction(a, tested, str(factor))


def _levels(rows: pd.DataFrame, last: str = "and") -> str:
    return listing(list(rows["level"]), _MOST_NAMED, last)


def _interaction(a: Analysis, tested: pd.DataFrame, factor: str) -> str:
    decided = tested[tested["outcome"] != "tie"].sort_values(["scope", "p_value"])
    if not len(decided):
        smallest = p_text(tested["p_adjusted"].min(), a.alpha)
        return f"No difference between methods is shown to depend on '{factor}' (smallest {smallest})."
    row = decided.iloc[0]
    more, less = (row["level_a"], row["level_b"])[:: 1 if row["outcome"] == "win" else -1]
    where = reach(a, row["scope"], row["n"])
    return (
        f"The difference depends on '{factor}'{where}: against {row['method_b']}, {row['method_a']} "
        f"comes out {terms(a.metric).better} with {more} than with {less} ({p_text(row['p_adjusted'], a.alpha)})."
    )
