"""Courteous questions for the authors. Each rests on figures that they can find in their own paper."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isclose
from zlib import crc32

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.checks import across_tables, bold, copies, gains, joint_scores, ranges, spreads, summary_rows
from mccstats.analysis.checks.across_tables import Cell
from mccstats.analysis.checks.registry import checks_of_input
from mccstats.analysis.scores.design import Kind
from mccstats.display.words import count, listing
from mccstats.paper_review.claims import Claim, Outcome, beaten
from mccstats.paper_review.facts import RUNS, Facts
from mccstats.paper_review.own_method import bare
from mccstats.paper_review.tables import Checked, ReviewedTable, checked, has_spreads, tables_named
from mccstats.reporting.wording import faults, printed_tables  # noqa: F401 - they word the places of each check
from mccstats.reporting.wording.quoting import quoted_score, quoted_sd
from mccstats.reporting.wording.remark import remark_on

_MOST_FACTS = 2
_MOST_ACROSS = 5  # since no table's section lists these
_KEY_LENGTH = 11
_SMALL = 0.005  # share of a score
_OF_SOME = re.compile(r"\b(among|within|except|exclud\w+|groups?|blocks?|significan\w+)\b", re.IGNORECASE)
_TWO_POINTS = re.compile(r"[0-9.]+ ?± ?[0-9]+\.[0-9]+\.[0-9]+")


@dataclass(frozen=True)
class Question:
    """A question's `text`, and the `key` by which a referee strikes it, and with it its `claims`."""

    key: str
    text: str
    claims: Sequence[Claim] = ()


@dataclass(frozen=True)
class Topic:
    """A kind of check: its `key`, what page one says of it, and what is asked after its facts."""

    key: str
    name: str
    request: str


_AGAINST_CAPTION = "Could you check the bold against the caption?"
_HOW_COMPUTED = "Could you check this, or say how it was computed?"
_BOLD = Topic("bold", "a bold score is not the best", "Could you check the bold, or say in the caption what it marks?")
_SCALE = Topic("scale", "a score is off its scale", "Could you check this, or say on which scale it is given?")
_TOPICS: dict[type[Check], Topic] = {  # the weightiest first
    joint_scores.BrokenBounds: Topic(
        "scores", "some scores cannot go together", "Could you say how each score is defined and averaged?"
    ),
    summary_rows.UnsupportedSummary: Topic("summary", "a summary figure does not fit the cells", _HOW_COMPUTED),
    gains.UnsupportedGains: Topic("gains", "a gain does not fit the cells", _HOW_COMPUTED),
    ranges.OutOfRange: _SCALE,
    ranges.MixedScale: _SCALE,
    ranges.ImpossibleSds: Topic(
        "spread", "a spread is too large for its mean", "Could you check this spread, and say what the ± stands for?"
    ),
    bold.WrongBold: _BOLD,
    bold.BoldThroughout: _BOLD,
    copies.CopiedMethods: Topic("same", "methods have the same scores", "Is that expected?"),
    spreads.ZeroCells: Topic(
        "zeros", "a score is 0 ± 0", "Could you say whether these runs failed, or predicted only one class?"
    ),
}
_SMALLER = ("bold", "same", "zeros")  # these come after the question on the evidence


def asked_about(a: Analysis) -> list[Check]:
    """List the checks that become questions. The others speak of our reading or our tests."""
    return [check for check in checks_of_input(a) if type(check) in _TOPICS and _worth_asking(check, a)]


def _worth_asking(check: Check, a: Analysis) -> bool:
    """Leave out the warnings that a paper mostly has an answer to, and those too small to matter."""
    if check.severity != "warning":
        return check.severity == "fault"
    match check:
        case summary_rows.UnsupportedSummary():  # ranks and wins have many definitions, and a footnote may give one
            return check.figures[0].kind in ("mean", "median") and check.figures[0].stated.label[-1:] not in "*†‡}"
        case bold.WrongBold():
            said = bold.said_of_bold(a.results.caption)
            return "best" in said and not _OF_SOME.search(said)
        case copies.CopiedMethods():  # variants of one method may well agree
            return any(len({bare(name).partition(" ")[0] for name in names}) > 1 for names in check.sets)
        case joint_scores.BrokenBounds():
            return any(not isclose(next(iter(c.scores.values())), c.limit, rel_tol=_SMALL) for c in check.clashes)
    return True


def topic_of(check: Check) -> Topic:
    """Give the topic of a check that is asked about."""
    return _TOPICS[type(check)]


def questions(
    facts: Facts, tables: Sequence[ReviewedTable], claims: Sequence[Claim], cells: list[Cell]
) -> list[Question]:
    """Ask first about figures that contradict each other, then about the evidence, and last about smaller points."""
    compared = checked(tables)
    of_cells = list(_of_checks(compared))
    differing = {_key_of(claim): claim for claim in claims if claim.outcome is Outcome.DIFFERS}
    return [
        *_across_tables(cells, {table.printed.number: a for table, a in compared}),
        *(Question(key, _of_claim(claim), [claim]) for key, claim in differing.items()),
        *(question for question in of_cells if question.key not in _SMALLER),
        *_of_evidence(facts, tables, claims),
        *(question for question in of_cells if question.key in _SMALLER),
        *_of_misprints(tables),
    ]


def _of_misprints(tables: Sequence[ReviewedTable]) -> Iterator[Question]:
    """Ask about a table's only spread with two decimal points. Several are more likely cells that we ran together."""
    facts = []
    for table in (table for table in tables if not table.skipped):
        cells = [cell for row in table.printed.rows for cell in row if _TWO_POINTS.fullmatch(cell)]
        facts += [f"{table.name} prints “{cells[0]}”."] if len(cells) == 1 else []
    if facts:
        yield Question("misprint", f"{_some_of(facts)} Could you mend the spread?")


def _key_of(claim: Claim) -> str:
    """Name a claim by its sentence, so that its key stays the same when other answers change the list."""
    return f"claim-{crc32(claim.sentence.text.encode()):08x}"[:_KEY_LENGTH]


def _of_claim(claim: Claim) -> str:
    return f"The paper says: {claim.sentence.quoted} {claim.evidence} {claim.request}"


def _some_of(facts: Sequence[str], most: int = _MOST_FACTS) -> str:
    rest = len(facts) - most
    return " ".join([*facts[:most], *([f"We found {count(rest, 'more such case')}."] if rest > 0 else [])])


def _of_checks(compared: Sequence[Checked]) -> Iterator[Question]:
    """Ask once about each topic, however many tables show it, and give the sure faults first."""
    found: dict[Topic, list[tuple[str, ReviewedTable, str]]] = defaultdict(list)
    for table, a in compared:
        for check in asked_about(a):
            found[topic_of(check)] += [(check.severity, table, place.message) for place in remark_on(check, a).places]
    for topic in filter(found.get, dict.fromkeys(_TOPICS.values())):
        cases = sorted(found[topic], key=lambda case: case[0] != "fault")
        by_table: dict[str, list[str]] = defaultdict(list)
        for name, message in dict.fromkeys((table.name, message) for _, table, message in cases):
            by_table[name].append(message if by_table[name] else f"{name}: {message}")
        facts = [fact for own in by_table.values() for fact in own]
        is_explained = topic is _BOLD and any(bold.said_of_bold(table.printed.caption) for _, table, _ in cases)
        yield Question(topic.key, f"{_some_of(facts)} {_AGAINST_CAPTION if is_explained else topic.request}")


def _across_tables(cells: list[Cell], analyses: dict[str, Analysis]) -> Iterator[Question]:
    def printed(cell: Cell, with_sd: bool = True) -> str:
        a = analyses[cell.table]
        spread = f" ± {quoted_sd(a, cell.metric, cell.method, cell.sd)}" if cell.sd and with_sd else ""
        return quoted_score(a, cell.metric, cell.method, cell.mean) + spread

    def where(cell: Cell) -> str:
        return f" on {cell.dataset}" if len(analyses[cell.table].results.datasets) > 1 else ""

    rows = defaultdict(list)
    for row in across_tables.recurring_rows(cells):
        first, second = row[0]
        rows[f"Table {first.table} ({first.metric.label}) and Table {second.table} ({second.metric.label})"].append(row)
    facts = [
        f"{tables} print the same means and spreads on {listing(row[0].first.dataset for row in own)}, for "
        f"{min(map(len, own))} methods; {own[0][0].first.method} has {printed(own[0][0].first)} on "
        f"{own[0][0].first.dataset} in both."
        for tables, own in rows.items()
    ]
    facts[1:1] = [
        f"{same[0].method} on {same[0].dataset} is {printed(same[0])} in {tables_named(cell.table for cell in same)}, "
        "under different metrics."
        for same in across_tables.recurring_cells(cells)
    ]
    if facts:
        yield Question("recurring", f"{_some_of(facts, _MOST_ACROSS)} Could you check these cells?")
    facts = [
        f"The {first.metric.label} of {first.method}{where(first)} is {printed(first, False)} in Table {first.table} "
        f"and {printed(second, False)} in Table {second.table}, although {n_agreeing} of its other scores agree."
        for (first, second), n_agreeing in across_tables.disagreements(cells)
    ]
    if facts:
        yield Question(
            "two-values", f"{_some_of(facts, _MOST_ACROSS)} Which is right, or what differs between the tables?"
        )


def _of_evidence(facts: Facts, tables: Sequence[ReviewedTable], claims: Sequence[Claim]) -> Iterator[Question]:
    """Ask at most one question on how firm the paper's lead is, and none where the authors ran a test."""
    contests = [(table, a) for table in tables if (a := table.analysis) and table.own and table.rivals]
    if not facts.is_read or facts.reports_a_test or not contests:
        return
    shown = {method for table, a in contests for method in beaten(table, a)}
    unsettled = [(table, a) for table, a in contests if not table.parts and not shown.issuperset(table.rivals)]
    if not_shown := [claim for claim in claims if claim.outcome is Outcome.NOT_SHOWN]:
        yield Question("significance", _of_claim(not_shown[0]), not_shown)
    elif leads := list(_small_leads(unsettled, shown)):
        yield Question("small-leads", f"{_some_of(leads)} We found no test in the paper. Could you report one?")
    elif facts.reports_a_spread:
        with_spread = [table.printed.number for table, a in unsettled if has_spreads(a)]
        if with_spread and not facts.mentions(RUNS):
            yield Question(
                "runs", f"Could you say how many runs stand behind each spread in {tables_named(with_spread)}?"
            )
    elif plain := [table.printed.number for table, a in unsettled if _has_no_spread(a)]:
        runs = f"The paper says: {facts.runs[0].quoted} " if facts.runs else ""
        yield Question(
            "variation",
            f"{runs}We found neither a spread nor a test for the scores in {tables_named(plain)}. Could you report how "
            "much they vary over runs or test samples, so that a reader can tell the differences from chance?",
        )


def _has_no_spread(a: Analysis) -> bool:
    return a.design.kind in (Kind.MEANS, Kind.ERRORS) and a.metric.kind != "time" and not has_spreads(a)


def _small_leads(contests: Sequence[Checked], shown: set[str]) -> Iterator[str]:
    """Describe the tables in which most leads of the paper's method over a rival lie within its spread."""
    for table, a in contests:
        if any(isinstance(check, ranges.ImpossibleSds) for check in checks_of_input(a)):
            continue
        for check in checks_of_input(a):
            if isinstance(check, spreads.SmallLeads) and a.focus in table.own:
                leads = [lead for lead in check.leads if lead.rival in table.rivals and lead.rival not in shown]
                if 2 * len(leads) > check.n_leads:
                    least = min(leads, key=lambda lead: lead.size / lead.sd)
                    size = quoted_score(a, a.metric, a.focus, least.size)
                    where = f" on {least.dataset}" if len(a.results.datasets) > 1 else ""
                    fact = f"In {table.name}, {a.focus} leads {least.rival}{where} by {size}, which is under its SD."
                    often = f" That holds on {len(leads)} of the {check.n_leads} datasets where it is first."
                    yield fact + often if len(leads) > 1 else fact
