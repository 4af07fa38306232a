"""The ranking, the verdicts and the counts of wins, for page one, the terminal and notebooks."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.design import Kind
from mccstats.display.numbers import ABSENT, decimals_for, fixed, p_cell
from mccstats.display.table import Column, Range, Shares, Table, text_column
from mccstats.display.words import capital, count
from mccstats.reporting.drawing.lettering import text_width
from mccstats.reporting.sections.tables.columns import (
    here_note,
    intervals,
    numbers,
    pair_columns,
    two_in_a_cell,
    verdict_cell,
    widened_note,
)
from mccstats.reporting.wording.design import direction
from mccstats.reporting.wording.terms import (
    adjustment,
    interval_cell,
    lead_of,
    size_cell,
    size_given,
    terms,
)

_WIDEST_HEADING = 60.0  # points of the focus's name
_RECORDS = {"corrected": "Corrected", "classic": "Classic", "means": "By means"}


def count_names(a: Analysis) -> dict[str, str]:
    """Name each way of counting wins."""
    return {"corrected": capital(a.design.test_within), "classic": "Classic t-test", "means": "By means, no test"}


def ranking_table(a: Analysis, most: int | None = None) -> Table:
    rows = shown_ranking(a, most)
    places = Column("#", [str(place + 1) if a.n_ranked else ABSENT for place in rows.index])
    columns, note = score_columns(a, rows)
    if a.one_test_set:
        columns = [*_scores(a, rows), *columns[1:]]
    columns = [places, text_column("Method", rows["method"]), *columns]
    if a.procedure:
        columns += [replace(column, drawn=()) for column in lead_columns(a, rows["method"])]
        note += _on_verdicts(a, a.focus_verdicts[a.focus_verdicts["method_b"].isin(rows["method"])])
    part = f", {len(rows)} of {len(a.methods)} methods" if len(rows) < len(a.methods) else ""
    return Table(f"Ranking by {a.metric.label}{part}", columns, note.strip())


def shown_ranking(a: Analysis, most: int | None) -> pd.DataFrame:
    return a.ranking[a.ranking["method"].isin(a.shown_methods(most))]


def score_columns(a: Analysis, rows: pd.DataFrame) -> tuple[list[Column], str]:
    """Make the columns of the mean, and of the SD and the mean rank if any, with a note on what they are taken over."""
    scores, mean = a.paired.scores, numbers("Mean", rows["mean"], a.decimals)
    if len(a.datasets) == 1:
        sds = scores.sd[0, rows.index]
        spread = [] if np.isnan(sds).all() else [numbers("SD", sds, a.decimals)]
        return [
            mean,
            *spread,
        ], f"Mean and SD over the {'resamples' if a.resampled else 'seeds'}." if spread and a.tested_within else ""
    if not a.n_ranked:
        return [
            mean
        ], "No dataset has every method, so there are no ranks. The means allow for how hard each dataset is."
    ranks, over = numbers("Mean rank", rows["mean_rank"], 2), count(a.n_ranked, "dataset")
    if scores.ratio_scale:
        means = scores.averages[rows.index]
        columns, note = [numbers("Geometric mean", means, decimals_for(means)), ranks], f"Over {over}"
    else:
        columns, note = [mean, numbers("SD", rows["sd"], a.decimals), ranks], f"Mean and SD over {over}"
    return columns, f"{note}; rank 1 is {terms(a.metric).best}."


def deciding_tests(a: Analysis, shown: pd.DataFrame) -> list[NamedTest]:
    """List the tests behind these verdicts, the one with the widest scope first."""
    used = {a.claims.procedure_of(pair) for pair in shown.index}
    return [procedure.test for procedure in a.claims.procedures if procedure in used or not used]


def _on_verdicts(a: Analysis, shown: pd.DataFrame) -> str:
    tests = deciding_tests(a, shown)
    lead = f"{tests[0].typical} lead".lstrip()
    base = ", in percent of that method's score" if a.paired.scores.ratio_scale else ""
    widened = widened_note(a.leading.iloc[shown.index[shown["outcome"] == "tie"]])
    narrower = "".join(f" Those rows have the {test.typical} and the {test.name}." for test in tests[1:])
    return (
        f" {terms(a.metric).by}: the {lead} of {a.focus} over the method in the row{base}. "
        f"p: {tests[0].name}{adjustment(a)}.{here_note(a, shown)}{narrower}{widened}"
    )


def _verdict(a: Analysis, row: dict[Hashable, Any]) -> str:
    if row["equivalent"] and row["outcome"] == "tie":
        return f"within {size_given(a, a.rope)}"
    return verdict_cell(a, terms(a.metric).of(row["outcome"]), row["outcome"], row["scope"])


def lead_columns(a: Analysis, methods: "pd.Series[str]") -> list[Column]:
    """Make the columns of the focus against each method: verdict, lead, interval and p. Its own row is empty."""
    verdicts = a.focus_verdicts.set_index("method_b").reindex(methods)
    verdicts["equivalent"] = verdicts["equivalent"].eq(True)
    rows, own = verdicts.to_dict("records"), list(methods == a.focus)
    leads = [lead_of(a, row["estimate"]) for row in rows]
    ends = [sorted(lead_of(a, row[end]) for end in ("conf_low", "conf_high")) for row in rows]
    finite = [value for value in (0.0, *leads, *chain(*ends)) if math.isfinite(value)]
    scale = min(finite), max(finite)
    drawn = [
        None if math.isnan(lead) else Range(low, lead, high, scale, row["outcome"])
        for lead, (low, high), row in zip(leads, ends, rows, strict=True)
    ]

    def cells(texts: Iterable[str]) -> list[str]:
        return ["" if is_focus else text for is_focus, text in zip(own, texts, strict=True)]

    role = "Reference" if a.reference else "Top method"
    subject = a.focus if text_width(a.focus) <= _WIDEST_HEADING else role
    ps = [row["p_adjusted"] for row in rows]
    return [
        Column(f"{subject} is", cells(_verdict(a, row) for row in rows), text=True),
        Column(terms(a.metric).by, cells(size_cell(a, lead) for lead in leads), values=leads),
        Column(f"{a.level} interval", cells(interval_cell(a, *pair) for pair in ends), values=leads, drawn=drawn),
        Column("p", cells(p_cell(p, a.alpha) for p in ps), values=ps),
    ]


def counts_table(a: Analysis, pairs: pd.DataFrame, title: str = "Wins, ties and losses") -> Table:
    """Make the table of these pairs' wins, ties and losses. If all have the same method a, the title names it."""
    counts = a.win_tie_loss.merge(pairs[["method_a", "method_b"]])
    tests = {test: counts[counts["test"] == test] for test in count_names(a) if (counts["test"] == test).any()}
    first = tests["means"]
    if first["method_a"].nunique() == 1:
        columns, title = ([text_column("Against", first["method_b"])], f"{title} of {first['method_a'].iloc[0]}")
    else:
        columns = pair_columns(a, first)
    for test, rows in tests.items():
        for heading, column in (("Win", "wins"), ("Tie", "ties"), ("Loss", "losses")):
            columns.append(Column(heading, [str(n) for n in rows[column]], group=count_names(a)[test]))
        if test == next(iter(tests)):
            decimals = 1 if np.all(rows["chance_wins"] >= 0.1) or test == "means" else 3
            columns.append(
                Column("Chance", [fixed(n, decimals) for n in rows["chance_wins"]], group=count_names(a)[test])
            )
        if test == "corrected" and rows["untested"].any() and a.n_ranked == len(a.datasets):
            columns.append(Column("No test", [str(n) for n in rows["untested"]], group=count_names(a)[test]))
    note = "Counts of datasets. Chance: the wins that two equally good methods would give, on average."
    if a.metric.assumed:
        note += f" A win is a {terms(a.metric).better} score."
    if a.design.kind is Kind.FIXED_SPLIT:
        note += " A tie means no significant difference. Reruns on one split need no correction."
    elif a.design.of_test_rows:
        note += " A tie means no significant difference, before any adjustment."
    elif a.design.summarised:
        note += " A tie means no significant difference, before any adjustment. The test is from the means and SDs."
    elif a.resampled:
        note += (
            " A tie means no significant difference, before any adjustment. Rely on the corrected test: the classic one"
            " (on the repeats' means, if folds were repeated) ignores that resamples share data."
        )
    if a.design.assumed:
        note += " Assumed: half-and-half splits"
        return Table(title, columns, f"{note} (set with --design).", f"{note}.")
    return Table(title, columns, note)


def overview_tables(a: Analysis, most: int | None = None) -> list[Table]:
    counted = a.procedure and not a.one_test_set
    return [ranking_table(a, most), *([counts_table(a, a.shown_verdicts(most))] if counted else [])]


def verdict_table(a: Analysis, most: int | None = None, *, classic: bool = True, scores: bool = True) -> Table:
    """Make the table of each method's score and the focus's verdict against it, with drawn intervals and counts."""
    rows = shown_ranking(a, most)
    names = rows["method"]
    method = Column(
        "Method",
        list(names),
        text=True,
        bold=list(names == a.focus),
    )
    columns = [method, *(_scores(a, rows) if scores else ())]
    title, note = capital(a.metric.label), f"{capital(direction(a.metric))}."
    if a.procedure:
        shown = a.focus_verdicts[a.focus_verdicts["method_b"].isin(names)]
        verdict, *lead = lead_columns(a, names)
        decided = set(shown["method_b"][is_decided(shown)])
        is_corrected = a.design.kind is not Kind.FIXED_SPLIT
        records = _records(a, names)[: 1 + (classic and is_corrected)] if len(a.datasets) > 1 else []
        columns += [replace(verdict, bold=[name in decided for name in names]), *lead, *records]
        title = f"{a.focus} against each method, on {a.metric.label}"
        note = _note(a, shown, records)
    title += f" ({len(rows)} of {len(a.methods)} methods)" if len(rows) < len(a.methods) else ""
    return Table(title, columns, note)


def _scores(a: Analysis, rows: pd.DataFrame) -> list[Column]:
    mean, *rest = score_columns(a, rows)[0]
    if a.one_test_set:
        own = intervals(a, a.own_scores(rows["method"]), a.decimals, sign=False)
        return [replace(mean, heading="Score"), replace(own, heading="Own interval")]
    if rest and rest[0].heading == "SD" and ABSENT not in rest[0].cells:
        return [replace(mean, heading="Mean±SD", cells=two_in_a_cell(mean.cells, rest[0].cells, "{}±{}"))]
    return [mean]


def _records(a: Analysis, names: "pd.Series[str]") -> list[Column]:
    """Make a column of wins/ties/losses for each t-test, or else one by the means. The first is also drawn as bars."""
    counts = a.win_tie_loss[a.win_tie_loss["method_a"] == a.focus]
    tests = [test for test in ("corrected", "classic") if (counts["test"] == test).any()] or ["means"]
    columns: list[Column] = []
    for test in tests:
        own = counts[counts["test"] == test][["method_b", "wins", "ties", "losses"]]
        by_rival = {rival: Shares(*record) for rival, *record in own.itertuples(False)}
        shares = [by_rival.get(name) for name in names]
        cells = [f"{one.wins}/{one.ties}/{one.losses}" if one else "" for one in shares]
        columns.append(
            Column(
                _RECORDS[test] if not a.design.one_split or test == "means" else "By test",
                cells,
                group="Wins/ties/losses",
                drawn=() if columns else shares,
            )
        )
    return columns


def _note(a: Analysis, shown: pd.DataFrame, records: list[Column]) -> str:
    tests = " or ".join(test.short_name or test.name for test in deciding_tests(a, shown))
    notes = [] if a.metric.higher_is_better or a.metric.assumed else [f"Lower {a.metric.label} is better."]
    notes += ["Percentages are of the other method's score."] if a.paired.scores.ratio_scale else []
    notes.append(f"A verdict needs p≤{a.alpha:g} ({tests}{adjustment(a)}).")
    if any(test.of_ranks for test in deciding_tests(a, shown)):
        notes.append(f"“{terms(a.metric).by}” is the typical gap.")
    notes.append(here_note(a, shown))
    if records and a.tested_within:
        notes.append("A win is a dataset with a significant t-test.")
        notes += ["The classic test overcounts."] if len(records) > 1 else []
    return " ".join(filter(None, map(str.strip, notes)))
