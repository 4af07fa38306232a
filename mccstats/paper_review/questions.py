"""Courteous questions for the authors. Each rests on figures that they can find in their own table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import SEVERITIES, Check
from mccstats.analysis.checks import bold, copies, gains, joint_scores, ranges, spreads, summary_rows
from mccstats.analysis.checks.registry import checks_of_input
from mccstats.analysis.checks.variants import variants_of
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.design import Kind
from mccstats.display.words import count, listing, natural_order
from mccstats.paper_review.doubts import RUNS, all_text
from mccstats.paper_review.tables import ReviewedTable
from mccstats.reporting.wording.remark import places, remark_on

_MOST_FACTS = 2
_MOST_TABLES = 8
_MOST_RIVALS = 3
_SPREAD = re.compile(r"±|\+/?-|[0-9%] ?[(\[_]|\b(std|sd|s\.d|dev|deviation|variance|interval|ci)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Topic:
    """What page one says of a kind of check, and what is asked after its facts."""

    name: str
    request: str


_AGAINST_CAPTION = "Could you check the bold against the caption?"
_HOW_COMPUTED = "Could you check this, or say how it was computed?"
_WHICH_SCALE = "Could you check this, or say on which scale it is given?"
_TOPICS: dict[type[Check], _Topic] = {
    bold.WrongBold: _Topic(
        "a bold score is not the best", "Could you check the bold, or say in the caption what it marks?"
    ),
    bold.BoldThroughout: _Topic("a bold score is not the best", _AGAINST_CAPTION),
    summary_rows.UnsupportedSummary: _Topic("a summary figure does not fit the cells", _HOW_COMPUTED),
    gains.UnsupportedGains: _Topic("a gain does not fit the cells", _HOW_COMPUTED),
    joint_scores.BrokenBounds: _Topic(
        "some scores cannot go together", "Could you say how each score is defined and averaged?"
    ),
    spreads.ZeroCells: _Topic(
        "a score is 0 ± 0", "Could you say whether these runs failed, or predicted only one class?"
    ),
    spreads.SmallLeads: _Topic(
        "a lead is smaller than its spread", "Could you show that the lead is more than variation between runs?"
    ),
    ranges.OutOfRange: _Topic("a score is out of range", _WHICH_SCALE),
    ranges.MixedScale: _Topic("fractions and percentages are mixed", _WHICH_SCALE),
    ranges.ImpossibleSds: _Topic(
        "a spread is too large for its mean", "Could you check this spread, and say what the ± stands for?"
    ),
    copies.CopiedMethods: _Topic("methods have the same scores", "Is that expected?"),
}


def asked_about(a: Analysis) -> list[Check]:
    """The checks that become questions. The others speak of our reading or our tests."""
    return [check for check in checks_of_input(a) if type(check) in _TOPICS and _worth_asking(check)]


def _worth_asking(check: Check) -> bool:
    """Ranks and wins have so many definitions that a row which fits none is most likely not understood."""
    if isinstance(check, summary_rows.UnsupportedSummary) and check.figures[0].kind not in ("mean", "median"):
        return check.severity == "fault"
    return check.severity != "note"


def topic_of(check: Check) -> str:
    return _TOPICS[type(check)].name


def questions(tables: Sequence[ReviewedTable]) -> list[str]:
    """Faults first, then what bears on the paper's claims, then the rest."""
    compared = [(table, table.analysis) for table in tables if table.analysis]
    by_severity: dict[str, list[str]] = {severity: [] for severity in SEVERITIES}
    for table, a in compared:
        by_request = defaultdict(list)
        for check in asked_about(a):
            by_request[_request(check, a)].append(check)
        for request, checks in by_request.items():
            by_severity[checks[0].severity].append(f"{table.name}: {_facts(checks, a)} {request}")
    return [*by_severity["fault"], *_of_verdicts(compared), *by_severity["warning"], *_of_variation(compared)]


def _request(check: Check, a: Analysis) -> str:
    if isinstance(check, bold.WrongBold) and bold.said_of_bold(a.results.caption):
        return _AGAINST_CAPTION
    return _TOPICS[type(check)].request


def _facts(checks: list[Check], a: Analysis) -> str:
    if isinstance(checks[0], spreads.SmallLeads):
        return remark_on(checks[0], a).message
    facts = list(dict.fromkeys(place.message for check in checks for place in places(check, a)))
    rest = len(facts) - _MOST_FACTS
    more = [f"The table has {count(rest, 'more such case')}."] if rest > 0 else []
    return " ".join([*facts[:_MOST_FACTS], *more])


def tables_named(tables: Sequence[ReviewedTable]) -> str:
    """'Tables 2 and 3'."""
    numbers = [table.printed.number for table in tables]
    if not any(number.isalpha() for number in numbers):  # Roman numerals keep the paper's order
        numbers.sort(key=natural_order)
    return f"{'Table' if len(numbers) == 1 else 'Tables'} {listing(numbers, _MOST_TABLES)}"


def _of_verdicts(compared: list[tuple[ReviewedTable, Analysis]]) -> Iterator[str]:
    """Only where the paper's own method is known, and which way is better."""
    undecided = defaultdict(list)
    for table, a in compared:
        if not (a.reference and a.procedure) or a.metric.assumed:
            continue
        variants = variants_of(a.reference, a.methods)
        own = a.focus_verdicts[~a.focus_verdicts["method_b"].isin(variants)]
        if ahead := list(own["method_b"][own["outcome"] == "loss"]):
            yield (
                f"{table.name}: By a test on the printed scores, {a.reference} has a worse {a.metric.label} than "
                f"{listing(ahead, _MOST_RIVALS)}. Could you comment on this, if the text does not?"
            )
        if rivals := list(own["method_b"][~is_decided(own)]):
            others = listing(rivals, last="or") if len(rivals) <= _MOST_RIVALS else f"{len(rivals)} of the others"
            others = "any other method" if len(rivals) == len(a.methods) - 1 > 1 else others
            undecided[others].append(table)
    if open_pairs := [f"{others} ({tables_named(tables)})" for others, tables in undecided.items()]:
        yield (
            "From the printed scores alone, a significance test cannot separate the proposed method from "
            f"{', or from '.join(open_pairs[:_MOST_TABLES])}. Where the paper claims an improvement, could you point "
            "to a test that supports it, or share the scores of each run?"
        )


def _of_variation(compared: list[tuple[ReviewedTable, Analysis]]) -> Iterator[str]:
    """The table's own text has the last word, in case a spread or a count was not understood."""
    means = [(table, a) for table, a in compared if a.design.kind is Kind.MEANS and len(a.methods) > 1]
    if bare := [table for table, _ in means if not _SPREAD.search(all_text(table.printed))]:
        yield (
            f"{tables_named(bare)} {'gives' if len(bare) == 1 else 'give'} scores without a spread. Could you report "
            "how much they vary over runs or splits?"
        )
    with_spread = [table for table, a in means if a.summary["sd"].notna().any()]
    if uncounted := [table for table in with_spread if not RUNS.search(table.printed.caption)]:
        yield (
            f"Could the {'caption' if len(uncounted) == 1 else 'captions'} of {tables_named(uncounted)} state the "
            "number of runs behind each spread, and what varies between the runs, if the text does not?"
        )
