"""The tables of page one, which the terminal and notebooks show too."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.design import Kind
from mccstats.analysis.evidence import Evidence
from mccstats.display.numbers import ABSENT, decimals_for, fixed, p_cell
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import count
from mccstats.reporting.sections.tables.columns import here_note, pair_columns, verdict_cell, widened_note
from mccstats.reporting.wording.terms import (
    gap_cell,
    interval_cell,
    size_given,
    terms,
)

_COUNTS = {"corrected": "Corrected t-test", "classic": "Classic t-test", "means": "By means, no test"}
_LONGEST_HEADING = 30  # letters of the focus's name


def ranking_table(e: Evidence, most: int | None = None) -> Table:
    ranking = e.ranking
    rows = ranking[ranking["method"].isin(e.shown_methods(most))]
    one = len(e.datasets) == 1
    sds = e.summary.set_index("method")["sd"][rows["method"]] if one else rows["sd"]
    columns = [
        Column("#", [str(place + 1) if e.n_ranked else ABSENT for place in rows.index]),
        text_column("Method", rows["method"]),
        Column("Mean", [fixed(value, e.decimals) for value in rows["mean"]]),
        Column("SD", [fixed(value, e.decimals) for value in sds]),
    ]
    if one:
        note = "Mean and SD over the resamples." if e.resampled else ""
        columns = columns if sds.notna().any() else columns[:-1]
    else:
        columns.append(Column("Mean rank", [fixed(value, 2) for value in rows["mean_rank"]]))
        note = f"Mean and SD over {count(e.n_ranked, 'dataset')}; rank 1 is {terms(e.metric).best}."
        if e.n_ranked and (scale := e.contest.scores.ratio_scale):
            logs = scale.logs(e.contest.scores.mean)[e.contest.scores.complete].mean(axis=0)[rows.index]
            means = scale.side * np.exp(scale.side * logs)
            columns[2:4] = [Column("Geometric mean", [fixed(mean, decimals_for(means)) for mean in means])]
            note = note.replace("Mean and SD over", "Over")
        if not e.n_ranked:
            note = "No dataset has every method, so there are no ranks. The means allow for how hard each dataset is."
            columns = columns[:3]
    if e.procedure:
        columns += _against_focus(e, rows["method"])
        note += _on_verdicts(e, e.focus_verdicts[e.focus_verdicts["method_b"].isin(rows["method"])])
    part = f", {len(rows)} of {len(ranking)} methods" if len(rows) < len(ranking) else ""
    return Table(f"Ranking by {e.metric.label}{part}", columns, note.strip())


def _on_verdicts(e: Evidence, shown: pd.DataFrame) -> str:
    used = {e.judgement.procedure_of(pair) for pair in shown.index}
    tests = [procedure.test for procedure in e.judgement.procedures if procedure in used or not used]
    estimate = f"{tests[0].typical} score".lstrip()
    relation = "relative to" if e.contest.scores.ratio_scale else "minus"
    allows = f", adjusted for {e.family_size:,} pairs (Holm)" if e.family_size > 1 else ""
    widened = widened_note(e.leading.iloc[shown.index[shown["outcome"] == "tie"]])
    narrower = "".join(f" Those rows have the {test.typical} and the {test.name}." for test in tests[1:])
    return (
        f" Difference: the {estimate} of the row's method {relation} that of the {_role(e)}. "
        f"p: {tests[0].name}{allows}.{here_note(e, shown)}{narrower}{widened}"
    )


def _role(e: Evidence) -> str:
    return "reference" if e.reference else terms(e.metric).first


def _verdict(e: Evidence, row: dict[Hashable, Any]) -> str:
    if row["equivalent"] and row["outcome"] == "tie":
        return f"within {size_given(e, e.rope)}"
    return verdict_cell(e, terms(e.metric).against(row["outcome"]), row["outcome"], row["scope"])


def _against_focus(e: Evidence, methods: "pd.Series[str]") -> list[Column]:
    verdicts = e.focus_verdicts.set_index("method_b").to_dict("index")
    own = ("", "", "", "reference" if e.reference else "")
    cells = [
        (
            gap_cell(e, -row["estimate"]),
            interval_cell(e, -row["conf_high"], -row["conf_low"]),
            p_cell(row["p_adjusted"], e.alpha),
            _verdict(e, row),
        )
        if (row := verdicts.get(method))
        else own
        for method in methods
    ]
    group = f"Against {e.focus if len(e.focus) <= _LONGEST_HEADING else 'the ' + _role(e)}"
    headings = ("Difference", f"{e.level} interval", "p", "Verdict")
    return [
        Column(heading, column, text=heading == "Verdict", group=group)
        for heading, column in zip(headings, zip(*cells, strict=True), strict=True)
    ]


def counts_table(e: Evidence, pairs: pd.DataFrame, title: str = "Wins, ties and losses") -> Table:
    """Win/tie/loss for the given pairs. Where all share method a, it is named in the title."""
    counts = e.win_tie_loss.merge(pairs[["method_a", "method_b"]])
    tests = {test: counts[counts["test"] == test] for test in _COUNTS if (counts["test"] == test).any()}
    first = tests["means"]
    if first["method_a"].nunique() == 1:
        columns, title = ([text_column("Against", first["method_b"])], f"{title} of {first['method_a'].iloc[0]}")
    else:
        columns = pair_columns(e, first)
    for test, rows in tests.items():
        for heading, column in (("Win", "wins"), ("Tie", "ties"), ("Loss", "losses")):
            columns.append(Column(heading, [str(n) for n in rows[column]], group=_COUNTS[test]))
        if test == next(iter(tests)):
            decimals = 1 if np.all(rows["chance_wins"] >= 0.1) or test == "means" else 3
            columns.append(Column("Chance", [fixed(n, decimals) for n in rows["chance_wins"]], group=_COUNTS[test]))
        if test == "corrected" and rows["untested"].any() and e.n_ranked == len(e.datasets):
            columns.append(Column("No test", [str(n) for n in rows["untested"]], group=_COUNTS[test]))
    note = "Counts of datasets. Chance: the wins that two equally good methods would give, on average."
    if e.metric.assumed:
        note += f" A win is a {terms(e.metric).better} score."
    if e.design.kind is Kind.FIXED_SPLIT:
        note += " A tie means no significant difference. Reruns on one split need no correction."
    elif e.design.summarised:
        note += " A tie means no significant difference, before any adjustment. The test is from the means and SDs."
    elif e.resampled:
        note += (
            " A tie means no significant difference, before any adjustment. Rely on the corrected test: the classic one"
            " (on the repeats' means, if folds were repeated) ignores that resamples share data."
        )
    if e.design.assumed:
        note += " Assumed: half-and-half splits"
        return Table(title, columns, f"{note} (set with --design).", f"{note}.")
    return Table(title, columns, note)


def overview_tables(e: Evidence, most: int | None = None) -> list[Table]:
    counted = e.procedure and e.design.kind is not Kind.TEST_SET
    return [ranking_table(e, most), *([counts_table(e, e.shown_verdicts(most))] if counted else [])]
