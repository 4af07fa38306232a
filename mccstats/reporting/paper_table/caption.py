"""The caption. It says what each mark of this very table means, and what it does not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.analysis.conclusions import Analysis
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


def counted(c: Analysis) -> pd.DataFrame:
    """The focus's wins, ties and losses: by the corrected test where there is one, else by the means."""
    rows = c.win_tie_loss
    return rows[(rows["test"] == next(iter(c.contest.within.batches))) & (rows["method_a"] == c.focus)]


def not_tested(c: Analysis) -> Bools:
    """As datasets × the focus's pairs: where both have a score, but there is no corrected test."""
    outcomes = {test: codes[:, c.contest.pairs.of_focus] for test, codes in c.contest.within.outcomes.items()}
    return np.asarray((outcomes["corrected"] == UNTESTED) & (outcomes["means"] != UNTESTED))


def procedures_used(c: Analysis) -> list[Procedure]:
    """Those behind the focus's verdicts, the widest first."""
    used = {c.judgement.procedure_of(pair) for pair in c.focus_verdicts.index}
    return [procedure for procedure in c.judgement.procedures if procedure in used]


def of_datasets(c: Analysis, *, with_sd: bool) -> str:
    scores = c.contest.scores
    subject = f"{capital(c.metric.label)} ({direction(c.metric)}) on {count(len(c.datasets), 'dataset')}"
    sentences = [f"{subject}{_spread(c, [scores], with_sd)}.", *_levels(c), *_bold(c, [scores])]
    if c.procedure:
        sentences += [*_tests(c), *_failures(c)]
    return " ".join([*sentences, *_gaps(c, [scores])])


def of_one_dataset(c: Analysis, shown: list[Scores], *, with_sd: bool) -> str:
    subject = f"{capital(c.metric.label)} ({direction(c.metric)})" if len(shown) == 1 else "Scores"
    if c.design.kind is Kind.TEST_SET:
        sentences = [f"{subject} of the {describe_design(c.design)}."]
    else:
        sentences = [f"{subject}{_spread(c, shown, with_sd)}."]
    sentences += [*_directions(shown), *_levels(c), *_bold(c, shown)]
    if c.procedure:
        on, only = (f" on {c.metric.label}", " The other metrics are not tested.") if len(shown) > 1 else ("", "")
        sentences += [f"p-value: the two-sided {c.procedure.test.name} against {c.focus}.", *_adjusted(c)]
        sentences += [f"{_marks(c)}{on} (α = {c.alpha:g}).{only}", *_failures(c)]
    return " ".join([*sentences, *_gaps(c, shown)])


def _spread(c: Analysis, shown: list[Scores], with_sd: bool) -> str:
    what = "mean ± SD" if with_sd and not all(np.isnan(scores.sd).all() for scores in shown) else "mean"
    if c.resampled:
        return f": {what} over {describe_design(replace(c.design, summarised=False), with_basis=False)}"
    return "" if what == "mean" else f": {what}"


def _directions(shown: list[Scores]) -> list[str]:
    """For a table of several metrics."""
    labels: dict[str, list[str]] = {}
    for scores in shown if len(shown) > 1 else ():
        labels.setdefault(capital(direction(scores.metric)), []).append(scores.metric.label)
    if len(labels) == 1:
        return [f"{way}." for way in labels]
    return [f"{way} for {listing(names, len(names))}." for way, names in labels.items()]


def _levels(c: Analysis) -> list[str]:
    if not c.levels:
        return []
    return [f"Each score is the mean over {count(len(c.results.levels), 'level')} of “{c.results.options['within']}”."]


def _bold(c: Analysis, shown: list[Scores]) -> list[str]:
    words = dict.fromkeys(terms(scores.metric).best for scores in shown)
    return [f"Bold: the {' or '.join(words)} before rounding, significant or not."] if c.rivals else []


def _marks(c: Analysis) -> str:
    t = terms(c.metric)
    return f"{MARKS['win']}/{MARKS['loss']}: {c.focus} is significantly {t.better}/{t.worse} than the marked method"


def _tests(c: Analysis) -> list[str]:
    t, marks = terms(c.metric), f"{_marks(c)} (two-sided, α = {c.alpha:g})."
    if "corrected" not in c.contest.within.outcomes:
        counts = f"{c.focus} has the {t.better}, the same or the {t.worse} score"
        return [f"Win/tie/loss: the datasets on which {counts}, with no test.", *_overall_p(c), marks]
    return [
        marks,
        f"On each dataset the test is {_test_on_a_dataset(c)}, with no adjustment for multiple tests.",
        f"Win/tie/loss counts {MARKS['win']}, no mark and {MARKS['loss']}; a tie does not show equality.",
        *([f"{NOT_TESTED}: could not be tested, and is not counted."] if not_tested(c).any() else []),
        *_overall_p(c),
    ]


def _test_on_a_dataset(c: Analysis) -> str:
    fixed_split = c.design.kind is Kind.FIXED_SPLIT
    if c.design.summarised:
        return ("Welch's" if fixed_split else "a corrected") + " t-test from the means and SDs"
    if not fixed_split:
        return "the corrected resampled t-test"
    unshared = c.contest.scores.partial(c.contest.grid).any()
    return "the paired t-test (Welch's where the runs differ)" if unshared else "the paired t-test"


def _adjusted(c: Analysis) -> list[str]:
    return [f"Each p is adjusted for {count(c.family_size, 'pair')} by Holm's method."] if c.family_size > 1 else []


def _overall_p(c: Analysis) -> list[str]:
    def named(procedure: Procedure) -> str:
        here = procedure.scope is Scope.THESE_DATASETS
        return f"the {procedure.test.name}" + (", which speaks of the mean over these datasets alone" if here else "")

    usual, *others = procedures_used(c)
    ratios = ", on the logs of the ratios" if c.contest.scores.ratio_scale else ""
    return [
        f"p-value: each method against {c.focus} over the datasets{ratios}, by {named(usual)}.",
        *(f"{NARROWER}: that test gives no verdict, and p is from {named(other)}." for other in others),
        *_adjusted(c),
    ]


def _failures(c: Analysis) -> list[str]:
    rules = {"failed runs as losses": c.contest.failures, "missing resamples as bad as its worst": c.contest.omissions}
    applied = [rule for rule, found in rules.items() if found]
    return [f"For p, a lead must also hold with the leader's {listing(applied)}."] if applied else []


def _gaps(c: Analysis, shown: list[Scores]) -> list[str]:
    scores, sentences = c.contest.scores, []
    if any((one.n == 0).any() or len(one.methods) < len(c.methods) for one in shown):
        sentences.append(f"{ABSENT}: no score.")
    if 0 < c.n_ranked < len(c.datasets):
        sentences.append(f"Averages and ranks use the {count(c.n_ranked, 'dataset')} that every method has.")
    if not c.n_ranked:
        sentences.append("No dataset has every method, so there are no averages or ranks.")
    if scores.resampled and scores.partial(c.contest.grid).any() and c.design.kind is not Kind.FIXED_SPLIT:
        sentences.append(
            "Where resamples are missing, means use those that all methods have, and tests those that both have."
        )
    return sentences
