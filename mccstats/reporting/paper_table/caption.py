"""The caption. It says what each mark of this very table means, and what it does not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import UNTESTED
from mccstats.arrays import Bools
from mccstats.display.numbers import ABSENT
from mccstats.display.words import capital, count, listing
from mccstats.reporting.paper_table.content import MARKS, NARROWER, NOT_TESTED
from mccstats.reporting.wording.design import describe_design, direction, test_on_a_dataset
from mccstats.reporting.wording.terms import metric_name, terms, threshold_name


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


def of_datasets(a: Analysis, *, with_sd: bool) -> list[str]:
    scores = a.paired.scores
    subject = f"{_subject(a)} on {count(len(a.datasets), 'dataset')}"
    sentences = [f"{subject}{_spread(a, [scores], with_sd)}.", *_levels(a), *_bold(a, [scores])]
    if a.procedure:
        sentences += [*_tests(a), *_failures(a)]
    return [*sentences, *_gaps(a, [scores])]


def of_one_dataset(a: Analysis, shown: list[Scores], *, with_sd: bool) -> list[str]:
    subject = _subject(a) if len(shown) == 1 else "Scores"
    if len(shown) > 1 and a.results.thresholds:
        subject += f" at {threshold_name(a.results.thresholds)}"
    if a.design.of_test_rows:
        sentences = [f"{subject}, from {describe_design(a.design)}."]
    else:
        sentences = [f"{subject}{_spread(a, shown, with_sd)}."]
    sentences += [*_directions(shown), *_levels(a), *_bold(a, shown)]
    if a.procedure:
        on = f" on {a.metric.label}, the only metric tested" if len(shown) > 1 else ""
        sentences += [f"{_marks(a)}{on} (α = {a.alpha:g}).", f"p-value: {a.procedure.test.name}{_adjusted(a)}."]
        sentences += _failures(a)
    return [*sentences, *_gaps(a, shown)]


def _subject(a: Analysis) -> str:
    is_usual = a.metric.higher_is_better and not a.metric.assumed
    return capital(metric_name(a)) + ("" if is_usual else f" ({direction(a.metric)})")


def _spread(a: Analysis, shown: list[Scores], with_sd: bool) -> str:
    what = "mean ± SD" if with_sd and not all(np.isnan(scores.sd).all() for scores in shown) else "mean"
    if a.resampled:
        return f": {what} over {describe_design(replace(a.design, summarised=False), with_basis=False)}"
    seeds = f" over {a.design.n_runs} seeds" if a.design.n_runs > 1 else ""
    return f": {what}{seeds}" if seeds or what != "mean" else ""


def _directions(shown: list[Scores]) -> list[str]:
    """Name the metrics for which higher is not plainly better, where the table shows several."""
    labels: dict[str, list[str]] = {}
    for scores in shown if len(shown) > 1 else ():
        if scores.metric.assumed or not scores.metric.higher_is_better:
            labels.setdefault(capital(direction(scores.metric)), []).append(scores.metric.label)
    return [f"{way} for {listing(names, len(names))}." for way, names in labels.items()]


def _levels(a: Analysis) -> list[str]:
    if not a.results.levels:
        return []
    return [f"Each score is the mean over {count(len(a.results.levels), 'level')} of “{a.results.options['within']}”."]


def _bold(a: Analysis, shown: list[Scores]) -> list[str]:
    words = dict.fromkeys(terms(scores.metric).best for scores in shown)
    return [f"Bold: the {' or '.join(words)}."] if a.rivals else []


def _marks(a: Analysis) -> str:
    t = terms(a.metric)
    return f"{MARKS['win']}/{MARKS['loss']}: {a.focus} is significantly {t.better}/{t.worse}"


def _tests(a: Analysis) -> list[str]:
    if "corrected" not in a.paired.within.outcomes:
        return [
            f"Win/tie/loss compares the scores of {a.focus} with no test.",
            f"{_marks(a)} (α = {a.alpha:g}).",
            *_overall_p(a),
        ]
    return [
        f"{_marks(a)} ({test_on_a_dataset(a)}, unadjusted α = {a.alpha:g}), as counted in Win/tie/loss.",
        *_overall_p(a),
        *([f"{NOT_TESTED}: could not be tested, and is not counted."] if not_tested(a).any() else []),
    ]


def _adjusted(a: Analysis) -> str:
    if a.focus_beats_all:
        return ", Holm-adjusted, then capped at the largest raw p"
    return f", Holm-adjusted for {count(a.family_size, 'pair')}" if a.family_size > 1 else ""


def _overall_p(a: Analysis) -> list[str]:
    def named(procedure: Procedure) -> str:
        return procedure.test.name + ("" if procedure.scope is Scope.GENERAL else " on these datasets alone")

    usual, *others = procedures_used(a)
    ratios = " of the log ratios" if a.paired.scores.ratio_scale else ""
    return [
        f"p-value: {named(usual)}{ratios}{_adjusted(a)}.",
        *(f"{NARROWER}: that test gives no verdict, and p is from the {named(other)}." for other in others),
    ]


def _failures(a: Analysis) -> list[str]:
    lacks_runs = a.paired.failures or a.paired.omissions
    return ["For p, a leader's failed or missing runs count against it."] if lacks_runs else []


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
