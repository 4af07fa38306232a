"""The one table of page one."""

from dataclasses import replace

import pandas as pd

from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.display.numbers import ABSENT
from mccstats.display.table import Column, Shares, Table
from mccstats.display.words import capital
from mccstats.reporting.sections.tables.columns import here_note, intervals, paired
from mccstats.reporting.sections.tables.overview import (
    deciding_tests,
    lead_columns,
    score_columns,
    shown_ranking,
)
from mccstats.reporting.wording.design import direction
from mccstats.reporting.wording.terms import terms
from mccstats.reporting.wording.worded import Worded

_RECORDS = {"corrected": "Corrected", "classic": "Classic", "means": "By means"}


def verdict_table(c: Worded, most: int | None = None, *, classic: bool = True, scores: bool = True) -> Table:
    """Each method's score, and the focus against it: the interval and win/tie/loss are drawn."""
    rows = shown_ranking(c, most)
    names = rows["method"]
    method = Column("Method", list(names), text=True, bold=list(names == c.focus))
    columns = [method, *(_scores(c, rows) if scores else ())]
    title, note = capital(c.metric.label), f"{capital(direction(c.metric))}."
    if c.procedure:
        shown = c.focus_verdicts[c.focus_verdicts["method_b"].isin(names)]
        verdict, *lead = lead_columns(c, names)
        decided = set(shown["method_b"][is_decided(shown)])
        records = _records(c, names)[: 1 + classic] if len(c.datasets) > 1 else []
        columns += [replace(verdict, bold=[name in decided for name in names]), *lead, *records]
        title = f"{c.focus} against each method, on {c.metric.label}"
        note = _note(c, shown, records)
    title += f" ({len(rows)} of {len(c.methods)} methods)" if len(rows) < len(c.methods) else ""
    return Table(title, columns, note)


def _scores(c: Worded, rows: pd.DataFrame) -> list[Column]:
    mean, *rest = score_columns(c, rows)[0]
    if c.contest.test_set:
        own = intervals(c, c.own_scores(rows["method"]), c.decimals, sign=False)
        return [replace(mean, heading="Score"), replace(own, heading="Own interval")]
    if rest and rest[0].heading == "SD" and ABSENT not in rest[0].cells:
        return [replace(mean, heading="Mean±SD", cells=paired(mean.cells, rest[0].cells, "{}±{}"))]
    return [mean]


def _records(c: Worded, names: "pd.Series[str]") -> list[Column]:
    """By both t-tests, or else by the means. The first is drawn."""
    counts = c.win_tie_loss[c.win_tie_loss["method_a"] == c.focus]
    tests = [test for test in ("corrected", "classic") if (counts["test"] == test).any()] or ["means"]
    columns: list[Column] = []
    for test in tests:
        own = counts[counts["test"] == test][["method_b", "wins", "ties", "losses"]]
        by_rival = {rival: Shares(*record) for rival, *record in own.itertuples(False)}
        shares = [by_rival.get(name) for name in names]
        cells = [f"{one.wins}/{one.ties}/{one.losses}" if one else "" for one in shares]
        columns.append(Column(_RECORDS[test], cells, group="Wins/ties/losses", drawn=() if columns else shares))
    return columns


def _note(c: Worded, shown: pd.DataFrame, records: list[Column]) -> str:
    tests = " or ".join(test.short_name or test.name for test in deciding_tests(c, shown))
    allows = f", adjusted for {c.family_size:,} pairs" if c.family_size > 1 else ""
    notes = [] if c.metric.higher_is_better or c.metric.assumed else [f"Lower {c.metric.label} is better."]
    notes += ["Percentages are of the other method's score."] if c.contest.scores.ratio_scale else []
    notes.append(f"A verdict needs p≤{c.alpha:g} ({tests}{allows}).")
    if any(test.amount == "typically" for test in deciding_tests(c, shown)):
        notes.append(f"“{terms(c.metric).by}” is the typical gap.")
    notes.append(here_note(c, shown))
    if records and c.resampled:
        notes.append("A win is a dataset with a significant t-test.")
        notes += ["The classic test overcounts."] if len(records) > 1 else []
    return " ".join(filter(None, map(str.strip, notes)))
