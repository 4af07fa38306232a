"""The caption. It says what each mark of this very table means, and what it does not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.scores.design import Kind
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import UNTESTED
from mccstats.arrays import Bools
from mccstats.display.numbers import ABSENT
from mccstats.display.words import capital, count, listing
from mccstats.reporting.paper_table.content import MARKS, NARROWER, NOT_TESTED
from mccstats.reporting.wording.design import describe_design, direction
from mccstats.reporting.wording.terms import terms


def counted(a: Analysis) -> pd.DataFrame:
    """The focus's wins, ties and losses: by the corrected test where there is one, else by the means."""
    rows = a.win_tie_loss
    return rows[(rows["test"] == next(iter(a.paired.within.batches))) & (rows["method_a"] == a.focus)]


def not_tested(a: Analysis) -> Bools:
    """Mark where both methods have a score but there is no corrected test, as datasets × the focus's pairs."""
    outcomes = {test: codes[:, a.paired.pairs.of_focus] for test, codes in a.paired.within.outcomes.items()}
    return np.asarray((outcomes["corrected"] == UNTESTED) & (outcomes["means"] != UNTESTED))


def procedures_used(a: Analysis) -> list[Procedure]:
    """List the procedures behind the focus's verdicts, the one with the widest scope first."""
    used = {a.claims.procedure_of(pair) for pair in a.focus_verdicts.index}
    return [procedure for procedure in a.claims.procedures if procedure in used]


def of_datasets(a: Analysis, *, with_sd: bool) -> str:
    scores = a.paired.scores
    subject = f"{capital(a.metric.label)} ({direction(a.metric)}) on {count(len(a.datasets), 'dataset')}"
    sentences = [f"{subject}{_spread(a, [scores], with_sd)}.", *_levels(a), *_bold(a, [scores])]
    if a.procedure:
        sentences += [*_tests(a), *_failures(a)]
    return " ".join([*sentences, *_gaps(a, [scores])])


def of_one_dataset(a: Analysis, shown: list[Scores], *, with_sd: bool) -> str:
    subject = f"{capital(a.metric.label)} ({direction(a.metric)})" if len(shown) == 1 else "Scores"
    if a.design.of_test_rows:
        sentences = [f"{subject}: the {describe_design(a.design)}."]
    else:
        sentences = [f"{subject}{_spread(a, shown, with_sd)}."]
    sentences += [*_directions(shown), *_levels(a), *_bold(a, shown)]
    if a.procedure:
        on, only = (f" on {a.metric.label}", " The other metrics are not tested.") if len(shown) > 1 else ("", "")
        sentences += [f"p-value: the two-sided {a.procedure.test.name} against {a.focus}.", *_adjusted(a)]
        sentences += [f"{_marks(a)}{on} (α = {a.alpha:g}).{only}", *_failures(a)]
    return " ".join([*sentences, *_gaps(a, shown)])


def _spread(a: Analysis, shown: list[Scores], with_sd: bool) -> str:
    what = "mean ± SD" if with_sd and not all(np.isnan(scores.sd).all() for scores in shown) else "mean"
    if a.resampled:
        return f": {what} over {describe_design(replace(a.design, summarised=False), with_basis=False)}"
    seeds = f" over {a.design.n_runs} seeds" if a.design.n_runs > 1 else ""
    return f": {what}{seeds}" if seeds or what != "mean" else ""


def _directions(shown: list[Scores]) -> list[str]:
    """Say whether higher or lower is better for each metric, where the table shows several."""
    labels: dict[str, list[str]] = {}
    for scores in shown if len(shown) > 1 else ():
        labels.setdefault(capital(direction(scores.metric)), []).append(scores.metric.label)
    if len(labels) == 1:
        return [f"{way}." for way in labels]
    return [f"{way} for {listing(names, len(names))}." for way, names in labels.items()]


def _levels(a: Analysis) -> list[str]:
    if not a.results.levels:
        return []
    return [f"Each score is the mean over {count(len(a.results.levels), 'level')} of “{a.results.options['within']}”."]


def _bold(a: Analysis, shown: list[Scores]) -> list[str]:
    words = dict.fromkeys(terms(scores.metric).best for scores in shown)
    return [f"Bold: the {' or '.join(words)} before rounding, significant or not."] if a.rivals else []


def _marks(a: Analysis) -> str:
    t = terms(a.metric)
    return f"{MARKS['win']}/{MARKS['loss']}: {a.focus} is significantly {t.better}/{t.worse} than the marked method"


def _tests(a: Analysis) -> list[str]:
    t, marks = terms(a.metric), f"{_marks(a)} (two-sided, α = {a.alpha:g})."
    if "corrected" not in a.paired.within.outcomes:
        counts = f"{a.focus} has the {t.better}, the same or the {t.worse} score"
        return [f"Win/tie/loss: the datasets on which {counts}, with no test.", *_overall_p(a), marks]
    return [
        marks,
        f"On each dataset the test is {_test_on_a_dataset(a)}, with no adjustment for multiple tests.",
        f"Win/tie/loss counts {MARKS['win']}, no mark and {MARKS['loss']}; a tie does not show equality.",
        *([f"{NOT_TESTED}: could not be tested, and is not counted."] if not_tested(a).any() else []),
        *_overall_p(a),
    ]


def _test_on_a_dataset(a: Analysis) -> str:
    if a.design.of_test_rows:
        return f"the {a.design.test_within}"
    fixed_split = a.design.kind is Kind.FIXED_SPLIT
    if a.design.summarised:
        return ("Welch's" if fixed_split else "a corrected") + " t-test from the means and SDs"
    if not fixed_split:
        return "the corrected resampled t-test"
    unshared = a.paired.scores.partial(a.paired.grid).any()
    return "the paired t-test (Welch's where the runs differ)" if unshared else "the paired t-test"


def _adjusted(a: Analysis) -> list[str]:
    if a.focus_beats_all:
        return [f"As {a.focus} beats every method, no p need exceed the largest unadjusted one."]
    return [f"Each p is adjusted for {count(a.family_size, 'pair')} by Holm's method."] if a.family_size > 1 else []


def _overall_p(a: Analysis) -> list[str]:
    def named(procedure: Procedure) -> str:
        here = procedure.scope is not Scope.GENERAL
        return f"the {procedure.test.name}" + (", which speaks of the mean over these datasets alone" if here else "")

    usual, *others = procedures_used(a)
    ratios = ", on the logs of the ratios" if a.paired.scores.ratio_scale else ""
    return [
        f"p-value: each method against {a.focus} over the datasets{ratios}, by {named(usual)}.",
        *(f"{NARROWER}: that test gives no verdict, and p is from {named(other)}." for other in others),
        *_adjusted(a),
    ]


def _failures(a: Analysis) -> list[str]:
    rules = {"failed runs as losses": a.paired.failures, "missing resamples as bad as its worst": a.paired.omissions}
    applied = [rule for rule, found in rules.items() if found]
    return [f"For p, a lead must also hold with the leader's {listing(applied)}."] if applied else []


def _gaps(a: Analysis, shown: list[Scores]) -> list[str]:
    scores, sentences = a.paired.scores, []
    if any((one.n == 0).any() or len(one.methods) < len(a.methods) for one in shown):
        sentences.append(f"{ABSENT}: no score.")
    if 0 < a.n_ranked < len(a.datasets):
        sentences.append(f"Averages and ranks use the {count(a.n_ranked, 'dataset')} that every method has.")
    if not a.n_ranked:
        sentences.append("No dataset has every method, so there are no averages or ranks.")
    if scores.resampled and scores.partial(a.paired.grid).any() and not a.design.one_split:
        sentences.append(
            "Where resamples are missing, means use those that all methods have, and tests those that both have."
        )
    return sentences
