"""The one table of page one."""

from dataclasses import replace

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.display.numbers import ABSENT
from mccstats.display.table import Column, Shares, Table
from mccstats.display.words import capital
from mccstats.reporting.sections.tables.columns import here_note, intervals, two_in_a_cell
from mccstats.reporting.sections.tables.overview import (
    deciding_tests,
    lead_columns,
    score_columns,
    shown_ranking,
)
from mccstats.reporting.wording.design import direction
from mccstats.reporting.wording.terms import terms

_RECORDS = {"corrected": "Corrected", "classic": "Classic", "means": "By means"}


def verdict_table(a: Analysis, most: int | None = None, *, classic: bool = True, scores: bool = True) -> Table:
    """Each method's score, and the focus against it: the interval and win/tie/loss are drawn."""
    rows = shown_ranking(a, most)
    names = rows["method"]
    method = Column("Method", list(names), text=True, bold=list(names == a.focus))
    columns = [method, *(_scores(a, rows) if scores else ())]
    title, note = capital(a.metric.label), f"{capital(direction(a.metric))}."
    if a.procedure:
        shown = a.focus_verdicts[a.focus_verdicts["method_b"].isin(names)]
        verdict, *lead = lead_columns(a, names)
        decided = set(shown["method_b"][is_decided(shown)])
        records = _records(a, names)[: 1 + classic] if len(a.datasets) > 1 else []
        columns += [replace(verdict, bold=[name in decided for name in names]), *lead, *records]
        title = f"{a.focus} against each method, on {a.metric.label}"
        note = _note(a, shown, records)
    title += f" ({len(rows)} of {len(a.methods)} methods)" if len(rows) < len(a.methods) else ""
    return Table(title, columns, note)


def _scores(a: Analysis, rows: pd.DataFrame) -> list[Column]:
    mean, *rest = score_columns(a, rows)[0]
    if a.paired.test_set:
        own = intervals(a, a.own_scores(rows["method"]), a.decimals, sign=False)
        return [replace(mean, heading="Score"), replace(own, heading="Own interval")]
    if rest and rest[0].heading == "SD" and ABSENT not in rest[0].cells:
        return [replace(mean, heading="Mean±SD", cells=two_in_a_cell(mean.cells, rest[0].cells, "{}±{}"))]
    return [mean]


def _records(a: Analysis, names: "pd.Series[str]") -> list[Column]:
    """By both t-tests, or else by the means. The first is drawn."""
    counts = a.win_tie_loss[a.win_tie_loss["method_a"] == a.focus]
    tests = [test for test in ("corrected", "classic") if (counts["test"] == test).any()] or ["means"]
    columns: list[Column] = []
    for test in tests:
        own = counts[counts["test"] == test][["method_b", "wins", "ties", "losses"]]
        by_rival = {rival: Shares(*record) for rival, *record in own.itertuples(False)}
        shares = [by_rival.get(name) for name in names]
        cells = [f"{one.wins}/{one.ties}/{one.losses}" if one else "" for one in shares]
        columns.append(Column(_RECORDS[test], cells, group="Wins/ties/losses", drawn=() if columns else shares))
    return columns


def _note(a: Analysis, shown: pd.DataFrame, records: list[Column]) -> str:
    tests = " or ".join(test.short_name or test.name for test in deciding_tests(a, shown))
    allows = f", adjusted for {a.family_size:,} pairs" if a.family_size > 1 else ""
    notes = [] if a.metric.higher_is_better or a.metric.assumed else [f"Lower {a.metric.label} is better."]
    notes += ["Percentages are of the other method's score."] if a.paired.scores.ratio_scale else []
    notes.append(f"A verdict needs p≤{a.alpha:g} ({tests}{allows}).")
    if any(test.amount == "typically" for test in deciding_tests(a, shown)):
        notes.append(f"“{terms(a.metric).by}” is the typical gap.")
    notes.append(here_note(a, shown))
    if records and a.resampled:
        notes.append("A win is a dataset with a significant t-test.")
        notes += ["The classic test overcounts."] if len(records) > 1 else []
    return " ".join(filter(None, map(str.strip, notes)))
