"""Paragraphs of methods and results to paste into a paper. Methods names only the tests that Results rests on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import Finding, clearest_trend, difference
from mccstats.analysis.procedures import citations
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.procedures.citations import Citation
from mccstats.analysis.robustness.other_thresholds import other_winner
from mccstats.display.numbers import decimals_for, fixed, p_text
from mccstats.display.words import capital, count, listing
from mccstats.once import once
from mccstats.reporting.templating import render
from mccstats.reporting.wording.design import describe_design, test_on_a_dataset
from mccstats.reporting.wording.differences import difference_sentence
from mccstats.reporting.wording.findings import (
    description,
    level_sentences,
    metric_matters,
    metrics_sentence,
    threshold_sentence,
    trend_sentence,
)
from mccstats.reporting.wording.headline import headline_of
from mccstats.reporting.wording.terms import amount, lead_of, metric_name, reach, size_given, terms

_MOST_TOLD = 4  # methods
_MOST_TUNED = 3  # methods that are named
_STRATIFIED = {"cv", "holdout"}  # among the designs of `run`


@dataclass(frozen=True)
class Methods:
    """The paragraph of methods, and the works that it cites."""

    paragraph: str
    references: list[str]


@dataclass(frozen=True)
class _Told:
    """The findings that the paragraph of results gives, and the tests that those rest on."""

    leads: Sequence[Finding] = ()
    procedures: Sequence[Procedure] = ()
    friedman: bool = False
    equivalence: bool = False
    trend: Finding | None = None


@dataclass(frozen=True)
class _Run:
    """What `run` recorded: whether the splits were stratified, and the steps that it `learnt` on the training rows."""

    stratified: bool
    learnt: str


@once
def _told(a: Analysis) -> _Told:
    """Choose the findings. Friedman's test takes the datasets as independent, so it is not told of related ones."""
    if not a.procedure:
        return _Told()
    own, trend, tried = a.focus_verdicts, clearest_trend(a), a.claims.procedures
    shown = own[own["method_b"].isin(a.shown_methods(_MOST_TOLD)) & (own["outcome"] != "untested")]
    settled_at_once = own["outcome"].isin(["win", "loss"]).all() and (own["scope"] == a.scope).all()
    return _Told(
        leads=[difference(a, pair) for pair in shown.index],
        procedures=[a.procedure] if settled_at_once else tried[tried.index(a.procedure) :],
        friedman=len(a.methods) > 2 and a.scope is Scope.GENERAL and not a.sources and a.n_ranked > 1,
        equivalence=bool((own["equivalent"] & (own["outcome"] == "tie")).any()),
        trend=trend if trend and trend.decided else None,
    )


def results_paragraph(a: Analysis) -> str:
    """Write the paragraph of results: the scores, the answer, the sizes behind it, and then what qualifies it."""
    if not a.procedure:
        return f"{headline_of(a)} {description(a)}"
    told = _told(a)
    sentences = [*_scores(a), *_friedman(a), headline_of(a), *_leads(a, told.leads), *_record(a)]
    sentences += level_sentences(a) if a.levels else []
    sentences += [trend_sentence(a, told.trend)] if told.trend else []
    sentences += [threshold_sentence(a, other)] if (other := other_winner(a)) else []
    sentences += [metrics_sentence(a)] if metric_matters(a) else []
    return " ".join(sentences)


def _scores(a: Analysis) -> Iterator[str]:
    if not a.n_ranked:
        return
    scores, shown = a.paired.scores, a.shown_methods(_MOST_TOLD)
    averages = dict(zip(a.methods, scores.averages, strict=True))
    decimals = decimals_for([averages[method] for method in shown]) if scores.ratio_scale else a.decimals
    values = [f"{fixed(averages[method], decimals)} for {method}" for method in shown]
    kind = "geometric mean " if scores.ratio_scale and a.n_ranked > 1 else "mean " * (not a.one_test_set)
    over = f" over {count(a.n_ranked, 'dataset')}" if a.n_ranked > 1 else ""
    yield f"The {kind}{a.metric.label}{over} is {listing(values)}."


def _friedman(a: Analysis) -> Iterator[str]:
    if _told(a).friedman:
        row = a.omnibus.set_index("test").loc["friedman"]
        statistic, df, p = (float(value) for value in row[["statistic", "df", "p_value"]].to_numpy())
        outcome = "shows" if p <= a.alpha else "does not show"
        figures = f"χ² = {fixed(statistic, 1)} with {df:g} df; {p_text(p, a.alpha)}"
        yield f"Friedman's test {outcome} that the {len(a.methods)} methods differ ({figures})."


def _leads(a: Analysis, leads: Sequence[Finding]) -> Iterator[str]:
    """Give the focus's leads in one sentence for each kind of test, since each has its own kind of estimate."""
    t = terms(a.metric)
    for procedure in a.claims.procedures:
        own, parts = [f for f in leads if a.claims.procedure_of(f.pair) is procedure], []
        level = f"{a.level} interval "
        for f in own:
            figures, side = p_text(f.p, a.alpha), -1 if lead_of(a, f.estimate) < 0 else 1
            if math.isfinite(f.low + f.high):
                low, high = (amount(a, end) for end in sorted(side * lead_of(a, end) for end in (f.low, f.high)))
                figures, level = f"{level}{low} to {high}; {figures}", ""
            verb = f"{t.leads if side > 0 else t.trails}{' than' * a.metric.assumed}"
            parts.append(f"{verb} {f.rival} by {amount(a, side * lead_of(a, f.estimate))} ({figures})")
        if parts:
            where = reach(a, procedure.scope) if procedure is not a.procedure else ""
            how = procedure.test.amount if len(a.datasets) > 1 else ""
            yield f"{capital(f'{how}{where}, ') if how else ''}{a.focus} {listing(parts)}."
    for f in leads:
        if f.equivalent and not f.decided:
            yield difference_sentence(a, f)


def _record(a: Analysis) -> Iterator[str]:
    if not (a.tested_within and len(a.datasets) > 1):
        return
    table, t = a.win_tie_loss, terms(a.metric)
    own = table[(table["method_a"] == a.focus) & (table["method_b"] == a.rivals[0]) & (table["test"] == "corrected")]
    wins, ties, losses = (int(own[outcome].iloc[0]) for outcome in ("wins", "ties", "losses"))
    if wins or losses:
        yield (
            f"Tested on each dataset, {a.focus} is significantly {t.better} than {a.rivals[0]} on {wins or 'none'} of "
            f"the {wins + ties + losses}, and {t.worse} on {losses or 'none'}."
        )


def _run(a: Analysis) -> _Run:
    if "split_design" not in a.results.frame:
        return _Run(stratified=False, learnt="")
    frame = a.results.frame.reindex(columns=["method", "split_design", "run_steps"]).drop_duplicates()
    steps = frame["run_steps"].astype(str)
    tuned = [method for method in a.methods if method in set(frame["method"][steps.str.contains("tuned")])]
    learnt = ["scaling", "imputation", "encoding"] if steps.str.contains("prepared").all() else []
    if tuned:
        learnt.append(f"the tuning of {listing(tuned) if len(tuned) <= _MOST_TUNED else count(len(tuned), 'method')}")
    return _Run(bool(frame["split_design"].isin(_STRATIFIED).all()), capital(listing(learnt)))


def methods_text(a: Analysis, template: Path | None) -> Methods:
    """Write the paragraph of methods with its references."""
    told = _told(a)
    cited = {work for procedure in told.procedures for work in procedure.test.citations}

    def cite(*works: Citation) -> str:
        cited.update(works)
        return "; ".join(work.key for work in works)

    text = render(
        "methods.txt.j2",
        template,
        a=a,
        told=told,
        run=_run(a),
        cite=cite,
        works=citations,
        metric=metric_name(a),
        design=describe_design(a.design, with_basis=False),
        within=test_on_a_dataset(a),
        rope=size_given(a, a.rope),
    )
    return Methods(" ".join(text.split()), [work.entry for work in sorted(cited)])
