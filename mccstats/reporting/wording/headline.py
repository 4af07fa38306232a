"""The answer, in short sentences. It says what was shown, and never takes no shown difference for none."""

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import MOST_NAMED, Analysis
from mccstats.analysis.gate import Gate, Requirement, Shortfall
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.pairs import LOSS, WIN
from mccstats.display.words import count, listing
from mccstats.once import once
from mccstats.reporting.wording.firmness import rounded
from mccstats.reporting.wording.terms import (
    as_good_as,
    metric_name,
    reach,
    size_given,
    terms,
    unit_name,
)
from mccstats.stats.signrank import fewest_pairs

_OTHER_WAY = {WIN: LOSS, LOSS: WIN}
_MOST_CLAUSES, _MOST_WORDS = 2, 24  # in one sentence
_NAME_ROOM = 90  # characters of names in one list; beyond it they are counted


@once
def headline_of(a: Analysis) -> str:
    own = a.focus_verdicts
    scopes = set(own["scope"][is_decided(own) | own["equivalent"]])
    return " ".join(filter(None, [_answer(a), _what_it_is_about(a, scopes)]))


def _what_it_is_about(a: Analysis, scopes: set[str]) -> str:
    """Give the sentence that says how far a claim on one split or one test set reaches, as part of the headline."""
    if Scope.THIS_SPLIT in scopes:
        return "That is more than seed noise, but other test rows could give another result."
    if Scope.TEST_SET in scopes and (a.design.n_runs > 1 or a.design.summarised):
        return "That holds for new test rows like these, and for new seeds."
    if Scope.TEST_SET in scopes:
        return "That holds for new test rows like these, with the models as trained."
    return ""


def _answer(a: Analysis) -> str:
    metric, t = metric_name(a), terms(a.metric)
    if len(a.methods) == 1:
        return f"There is only one method, {a.focus}, so there is nothing to test."
    if a.procedure is None:
        return "There is one value for each method, so no difference can be tested."
    own = a.focus_verdicts
    shown, undecided = _shown(a), list(own["method_b"][~is_decided(own) & ~own["equivalent"]])
    if not shown:
        if a.procedure.too_few_datasets and len(a.paired.unit_names) < fewest_pairs(a.alpha):
            return f"There are too few {unit_name(a)}s to show that any method is {t.better} in general on {metric}."
        if (a.verdicts["outcome"] == "untested").all():
            return f"No difference on {metric} can be tested with this input. The limits below say why."
        if not a.reference and not is_decided(a.verdicts).any():
            return f"No method is shown to be {t.better} than another on {metric}{_rests_on(a)}."
    among_equals = bool(shown) and not is_decided(own).any()  # where a rank says nothing
    by_rank = bool(a.n_ranked and not (a.reference or among_equals or a.focus_failed))
    if by_rank and len(ahead := own[own["outcome"] == "loss"]):
        return (
            f"There is no clear winner on {metric}. {a.focus} ranks {t.first}, but head to head "
            f"it is {' and '.join(_claims(a, ahead, 'loss'))}{_rests_on(a)}."
        )
    claims, verb = [f"is {claim}" for claim in shown], f"to be {t.better} than" if by_rank else "to differ from"
    rest = "the remaining {}" if shown else ""
    unshown = [f"is not shown {verb} {_names(a, undecided, any_of=True, counted_as=rest)}"] if undecided else []
    is_long = len(claims) > 1 and len(" ".join(claims).split()) > _MOST_WORDS
    if is_long or len(claims) + len(unshown) > _MOST_CLAUSES:
        told = ". It ".join([*claims, *unshown])
    else:
        told = ", but ".join(filter(None, [listing(claims), *unshown]))
    link = ". It" if shown else " but"
    opening = f"{_first_place(a)}{link}" if by_rank else f"On {metric}, {a.focus}"
    return f"{opening} {told}{_rests_on(a)}."


def _shown(a: Analysis) -> list[str]:
    own = a.focus_verdicts
    shown = [c for outcome in ("win", "loss") for c in _claims(a, own[own["outcome"] == outcome], outcome)]
    for _, rows in own[own["equivalent"] & ~is_decided(own)].groupby("scope", sort=False):
        shown.append(as_good_as(a, _names(a, list(rows["method_b"])), rows.index[0]))
    return shown


def _claims(a: Analysis, rows: pd.DataFrame, outcome: str) -> list[str]:
    """Make one claim for each scope, which says how far it reaches."""
    word, opposed, claims = terms(a.metric).of(outcome), a.opposed_by_mean[rows.index], list[str]()
    decided = a.focus_verdicts[is_decided(a.focus_verdicts)]
    said_with_losses = outcome == "win" and (decided["outcome"] == "loss").any() and decided["scope"].nunique() == 1
    for scope in Scope:
        if len(own := rows[(rows["scope"] == scope) & ~opposed]):
            in_general = "" if said_with_losses else " on datasets like these"
            where = in_general if scope is Scope.GENERAL else _narrowly(a, own, scope)
            names = _names(a, list(own["method_b"]), counted_as="{} more" if claims else "")
            claims.append(f"{word} than {names}{where}")
    if opposed.any():
        opposite = terms(a.metric).of("loss" if outcome == "win" else "win")
        names = _names(a, list(rows["method_b"][opposed]))
        claims.append(f"{word} than {names} on most datasets where they differ, but {opposite} on average")
    return claims


def _narrowly(a: Analysis, rows: pd.DataFrame, scope: Scope) -> str:
    """Say where a claim holds that is not general.

    It is about the datasets' mean, so it says 'on average' where some of them go the other way.
    """
    if not (where := reach(a, scope, rows["n"])):
        return " on this dataset" if scope is Scope.THESE_DATASETS else ""
    by_means, way = a.paired.within.outcomes["means"][:, rows.index], WIN if rows["outcome"].iloc[0] == "win" else LOSS
    along, against = (by_means == way).sum(axis=0), (by_means == _OTHER_WAY[way]).sum(axis=0)
    if (against > along).any():
        return f" on average{where} (though not on most of them)"
    return f" on average{where}" if against.any() else where


def _rests_on(a: Analysis) -> str:
    """Add to the headline that it rests on fewer than all datasets, or that the winner lacks resamples, if so."""
    shared = np.count_nonzero(~np.isnan(np.subtract(*a.paired.means)[a.paired.pairs.of_focus]), axis=1)
    if shared.min() == len(a.datasets):
        patchy = a.paired.scores.partial(a.paired.grid)[:, a.methods.index(a.focus)].sum()
        claims = (a.focus_verdicts["outcome"] == "win").any() and not a.design.one_split
        return f". It lacks some resamples on {count(int(patchy), 'dataset')}" if patchy and claims else ""
    subject = "some of these comparisons use" if np.ptp(shared) else "this rests on"
    return f". For lack of scores, {subject} only {shared.min()} of the {count(len(a.datasets), 'dataset')}"


def _first_place(a: Analysis) -> str:
    shared = (a.ranking["mean_rank"] == a.ranking["mean_rank"].min()).sum() > 1
    return f"{a.focus} ranks {'joint ' * int(shared)}{terms(a.metric).first} on {metric_name(a)}"


def _names(a: Analysis, names: list[str], *, any_of: bool = False, counted_as: str = "") -> str:
    """List the names or, if they are many, count them. `counted_as` is the form of that count after other claims."""
    others = len(a.methods) - 1
    if len(names) == 1 or (len(names) <= MOST_NAMED and sum(map(len, names)) <= _NAME_ROOM):
        return listing(names, last="or" if any_of else "and")
    if len(names) == others:
        return f"{'any of the' if any_of else 'all'} {others} other methods"
    return counted_as.format(len(names)) if counted_as else f"{len(names)} of the {others} other methods"


def gate_sentence(a: Analysis, gate: Gate) -> str:
    if gate.n_faults:
        return f"Failed: the input has {count(gate.n_faults, 'fault')}, listed above. Mend the input first."
    if gate.has_gaps:
        return f"Failed: {a.focus} has no score for some runs or datasets on which another method has one."
    names = list(gate.shown) if gate.passed else [name for name, scope in gate.shown.items() if not scope]
    rivals = listing(names, 4, "and" if gate.passed else "or")
    claim = f"better than {rivals}"
    if gate.requirement is Requirement.AS_GOOD:
        claim = f"at most {size_given(a, a.rope)} worse than {rivals}"
    if not gate.passed and (
        opposed := list(a.verdicts["method_b"][a.opposed_by_mean & (a.verdicts["outcome"] == "win")])
    ):
        return f"Failed: {a.focus} is worse than {listing(opposed, 4)} on average."
    if not gate.passed:
        return f"Failed: {a.focus} is not shown to be {claim}.{_more_needed(gate.shortfall)}"
    narrowest = max(filter(None, gate.shown.values()), key=list(Scope).index)
    where = reach(a, narrowest, a.verdicts["n"])
    if gate.requirement is Requirement.AS_GOOD and len(a.datasets) > 1:
        where = f" on average{where}" if where else " on a typical dataset"
    return f"Passed: {a.focus} is shown to be {claim}{where}."


def _more_needed(shortfall: Shortfall | None) -> str:
    if shortfall is None:
        return ""
    amount = f"{rounded(10 * shortfall.times) / 10:g} times as many {shortfall.unit}s"
    if not np.isnan(shortfall.n):
        amount = f"{count(rounded(shortfall.times * shortfall.n), shortfall.unit)} in place of {shortfall.n:,.0f}"
    return f" If the difference is what it seems, showing it takes about {amount}."
