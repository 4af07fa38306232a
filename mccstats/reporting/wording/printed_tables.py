"""The words for what a referee checks in a table: its bold, its own figures, its spreads, and scores that clash.

Each of the `places` is a sentence that anyone can hold against the table, and serves a review's questions too.
"""

import math

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.checks import bold, gains, joint_scores, spreads, summary_rows
from mccstats.analysis.checks.rounding import rounding_of_row
from mccstats.display.numbers import fixed, plain
from mccstats.display.words import count, listing
from mccstats.metrics.catalog import FROM_SCORES, Metric
from mccstats.reporting.wording.quoting import quoted_score, quoted_sd, usual_decimals
from mccstats.reporting.wording.remark import Place, places, say
from mccstats.results import UNNAMED_DATASET, Stated

_OUR_READING = "or the table may have been misread"
_WAYS = {
    gains.GainFormula.DIFFERENCE: "the difference of {own} and {rival}",
    gains.GainFormula.RELATIVE: "the difference of {own} and {rival}, relative to the latter,",
    gains.GainFormula.RELATIVE_TO_OWN: "the difference of {own} and {rival}, relative to the former,",
    gains.GainFormula.OF_ERROR: "the share of the error of {rival} that {own} saves",
    gains.GainFormula.RATIO: "the ratio of {own} to {rival}",
}
_OTHER_CAUSES = {
    "mean": "be weighted or taken over other results",
    "median": "be taken over other results",
    "mean_rank": "rank other results, such as each fold's",
    "rank": "rank other results, such as each fold's",
    "wins": "count something else, such as significant wins",
}


def on(dataset: str) -> str:
    """Give words such as ' on yeast', or nothing where the table names no dataset."""
    return "" if dataset == UNNAMED_DATASET else f" on {dataset}"


def _for(a: Analysis, metric: Metric) -> str:
    return f" for {metric.label}" if len(a.metrics) > 1 else ""


def _printed(stated: Stated) -> str:
    return stated.text or plain(stated.value)


def _first_and_more(check: Check, a: Analysis, n: int, noun: str) -> str:
    more = f" The same goes for {count(n - 1, f'more {noun}')}." if n > 1 else ""
    return places(check, a)[0].message + more


def _unless_sure(check: Check, cause: str) -> str:
    return "" if check.severity == "fault" else f" {cause}, {_OUR_READING}."


def _beaten(a: Analysis, cell: bold.Beaten) -> str:
    own = quoted_score(a, cell.metric, cell.method, cell.value)
    best = quoted_score(a, cell.metric, cell.best, cell.best_value)
    worst = "the worst score, " if cell.is_worst and len(a.methods) > 2 and not cell.metric.assumed else ""
    marks = "also marks" if cell.best_is_bold else "marks"
    where = on(cell.dataset) + _for(a, cell.metric)
    return f"The bold{where} {marks} {cell.method} ({worst}{own}), but {cell.best} has {best}."


@places.register
def _(check: bold.WrongBold | bold.BoldThroughout, a: Analysis) -> list[Place]:
    return [Place(cell.dataset, cell.method, _beaten(a, cell)) for cell in check.cells]


@say.register
def _(check: bold.WrongBold, a: Analysis) -> str:
    rule = f" In {count(check.n_right, 'other place')}, bold marks the best." if check.n_right else ""
    doubt = _unless_sure(check, "The bold may follow another rule")
    return _first_and_more(check, a, len(check.cells), "bold score") + rule + doubt


@say.register
def _(check: bold.BoldThroughout, a: Analysis) -> str:
    doubt = _unless_sure(check, "The bold may only mark the method")
    if check.n == 1:
        return _beaten(a, check.cells[0]) + doubt
    n = len(check.cells)
    return (
        f"All {check.n} scores of {check.cells[0].method} are bold, though {n} {'is' if n == 1 else 'are'} not the "
        f"best. {_beaten(a, check.cells[0])}{doubt}"
    )


@say.register
def _(check: bold.UnexplainedBold, a: Analysis) -> str:
    if check.fits_swapped:
        return "The bold marks the best score of each method, so we may have swapped the methods and the datasets."
    return (
        f"The best score is not bold in {check.n_missed} of the {count(check.n, 'comparison')} with bold. "
        f"{_beaten(a, check.example)}{_unless_sure(check, 'The bold may mean something else')}"
    )


def _other_way(metric: Metric) -> str:
    return "lower" if metric.higher_is_better else "higher"


def _turn_round(a: Analysis, metric: Metric) -> str:
    way = _other_way(metric)
    return f"If {way} is better, use --direction {way if metric.name == a.metric.name else f'{metric.name}={way}'}."


@say.register
def _(check: bold.ReversedBold, a: Analysis) -> str:
    end = "lowest" if check.metric.higher_is_better else "highest"
    return f"The bold mostly marks the {end} {check.metric.label}. {_turn_round(a, check.metric)}"


@say.register
def _(check: summary_rows.ReversedSummary, a: Analysis) -> str:
    return (
        f"'{check.label}' fits the cells only if it counts from the {'lowest' if check.metric.sign > 0 else 'highest'} "
        f"{check.metric.label}. Some papers give the best method the largest rank. {_turn_round(a, check.metric)}"
    )


@places.register
def _(check: summary_rows.UnsupportedSummary, a: Analysis) -> list[Place]:
    found = []
    for figure in check.figures:
        stated, ends = figure.stated, [figure.low, figure.high]
        if figure.kind in ("mean", "median"):
            ends = [sum(ends) / 2]
        given = " to ".join(dict.fromkeys(plain(round(end, _decimals_beside(stated))) for end in ends))
        whose = f"{stated.method}{f' ({figure.metric.label})' if len(a.metrics) > 1 else ''}"
        message = f"'{stated.label}' gives {_printed(stated)} for {whose}, but its cells give {given}."
        found.append(Place(None, stated.method, message))
    return found


def _decimals_beside(stated: Stated) -> int:
    """Choose the decimals for a number quoted beside a printed figure: as many as that has, and at least two."""
    return max(round(-math.log10(2 * rounding_of_row([stated])[0])), 2)


@say.register
def _(check: summary_rows.UnsupportedSummary, a: Analysis) -> str:
    doubt = _unless_sure(check, f"It may {_OTHER_CAUSES[check.figures[0].kind]}")
    return f"{_first_and_more(check, a, len(check.figures), 'such figure')}{doubt} The findings use the cells."


@places.register
def _(check: gains.UnsupportedGains, a: Analysis) -> list[Place]:
    found = []
    for gain in check.figures:
        stated = gain.stated
        way = _WAYS[gain.way].format(own=gain.method, rival=gain.rival or "the others' mean")
        message = (
            f"'{stated.label}' gives {_printed(stated)}{on(stated.dataset)}{_for(a, gain.metric)}, but {way} is "
            f"{plain(round(abs(gain.given), _decimals_beside(stated)))}."
        )
        found.append(Place(stated.dataset, gain.method, message))
    return found


@say.register
def _(check: gains.UnsupportedGains, a: Analysis) -> str:
    doubt = _unless_sure(check, "This one may be worked out otherwise")
    return f"{_first_and_more(check, a, len(check.figures), 'gain')} Most of its other gains follow that rule.{doubt}"


@say.register
def _(check: gains.UnexplainedGains, a: Analysis) -> str:
    return f"'{check.example.label}' was not checked, since no usual formula gives most of its figures from the cells."


@places.register
def _(check: spreads.SmallLeads, a: Analysis) -> list[Place]:
    """Word each small lead.

    Its ± is called an SD only if it was converted to one, since a printed ± may be anything.
    """
    found, spread = [], "an SD of" if "sd_rounding" in a.results.frame else "a spread of ±"
    for lead in check.leads:
        size, sd = quoted_score(a, a.metric, a.focus, lead.size), quoted_sd(a, a.metric, a.focus, lead.sd)
        message = f"{a.focus} leads {lead.rival}{on(lead.dataset)}{_for(a, a.metric)} by {size}, with {spread} {sd}."
        found.append(Place(lead.dataset, a.focus, message))
    return found


@say.register
def _(check: spreads.SmallLeads, a: Analysis) -> str:
    where = f" on {len(check.leads)} of the {check.n_leads} datasets where it is first" if check.n_leads > 1 else ""
    return f"The lead of {a.focus} is smaller than its own spread{where}. {places(check, a)[0].message}"


@places.register
def _(check: spreads.ZeroCells, a: Analysis) -> list[Place]:
    found = []
    for metric, dataset, method in check.cells:
        zero = quoted_score(a, metric, method, 0)
        found.append(Place(dataset, method, f"{method} has {zero} ± {zero}{on(dataset)}{_for(a, metric)}."))
    return found


@say.register
def _(check: spreads.ZeroCells, a: Analysis) -> str:
    never_zero = check.cells[0].metric.key in ("accuracy", "balanced_accuracy", *FROM_SCORES)
    other = "" if never_zero else ", or a model that always predicts one class"
    return (
        f"{_first_and_more(check, a, len(check.cells), 'cell')} That looks like a failed run{other}. The findings "
        "count it as a score of 0."
    )


def _scores(a: Analysis, method: str, scores: dict[Metric, float]) -> str:
    texts = [f"{metric.label} {quoted_score(a, metric, method, value)}" for metric, value in scores.items()]
    return listing(texts, len(texts))


@places.register
def _(check: joint_scores.BrokenBounds, a: Analysis) -> list[Place]:
    found = []
    for clash in check.clashes:
        (metric, value), *others = clash.scores.items()
        message = (
            f"{clash.method} has {_scores(a, clash.method, {metric: value})}{on(clash.dataset)}, but with "
            f"{_scores(a, clash.method, dict(others))} it can be at {'most' if value > clash.limit else 'least'} "
            f"{fixed(clash.limit, usual_decimals(a, metric, clash.method))}."
        )
        found.append(Place(clash.dataset, clash.method, message))
    return found


@say.register
def _(check: joint_scores.BrokenBounds, a: Analysis) -> str:
    return (
        f"{_first_and_more(check, a, len(check.clashes), 'result')} Rounding cannot explain that, nor can "
        f"averaging.{_unless_sure(check, 'The scores may be defined or averaged in different ways')}"
    )


@places.register
def _(check: joint_scores.NoMatrix, a: Analysis) -> list[Place]:
    found = []
    for clash in check.clashes:
        positives, negatives = check.sizes[clash.dataset]
        message = (
            f"No confusion matrix with classes of {positives:,} and {negatives:,} rows gives "
            f"{_scores(a, clash.method, clash.scores)}, which {clash.method} has{on(clash.dataset)}."
        )
        found.append(Place(clash.dataset, clash.method, message))
    return found


@say.register
def _(check: joint_scores.NoMatrix, a: Analysis) -> str:
    doubt = _unless_sure(check, "The scores may be means over runs or classes, the test set may have other sizes")
    return _first_and_more(check, a, len(check.clashes), "result") + doubt


@say.register
def _(check: joint_scores.UnusedClassSizes, a: Analysis) -> str:
    return "The class sizes were not used. They test scores of one confusion matrix, such as recall, without a ±."
