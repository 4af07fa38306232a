"""The tables of page one, which the terminal and notebooks show too."""

import numpy as np
import pandas as pd

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.evidence import Evidence
from mccstats.display.numbers import ABSENT, fixed, interval, p_cell
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital, count, listing
from mccstats.stats.posthoc import critical_difference

_COUNTS = {"corrected": "Corrected t-test", "classic": "Classic t-test", "means": "By means, no test"}
MARKS = {"win": "▲", "loss": "▼"}
_SHORT_ADJUSTMENTS = {"bh": "BH", "bergmann_hommel": "Bergmann"}
MOST_SHOWN = 10  # methods on page one
AGAINST = {"win": "worse", "loss": "better", "tie": "undecided", "untested": "untested"}  # method b's verdict
_ALL_PAIRS_SHOWN = 4  # methods
_LONGEST_PAIRED_NAME = 32


def scope(e: Evidence) -> str:
    """What was compared, in one line."""
    size = f"{count(len(e.methods), 'method')} on {count(len(e.datasets), 'dataset')}"
    return f"{size}; {e.design.description}. Metric: {e.metric.label} ({e.metric.direction}). α = {e.alpha:g}."


def how_read(e: Evidence) -> list[str]:
    by_direction: dict[str, list[str]] = {}
    for metric in e.metrics:
        by_direction.setdefault(metric.direction, []).append(metric.label)
    directions = "; ".join(f"{listing(labels, len(labels))} ({way})" for way, labels in by_direction.items())
    unnamed = e.results.unnamed == e.metric.name and e.metric.key
    source = ["The table does not name its metric; the name is taken from the file's."] if unnamed else []
    return [*e.results.notes, *source, f"Design: {e.design.description}.", f"Metrics: {directions}."]


def shown_methods(e: Evidence, most: int | None) -> list[str]:
    """The best methods, and the reference wherever it ranks."""
    others = e.rivals[: None if most is None else most - 1]
    return [method for method in e.methods if method == e.focus or method in others]


def ranking_table(e: Evidence, most: int | None = None) -> Table:
    ranking = e.ranking
    rows = ranking[ranking["method"].isin(shown_methods(e, most))]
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
        note = f"Mean and SD over {count(e.n_ranked, 'dataset')}; rank 1 is best."
        note = note if e.n_ranked else "No dataset has every method, so there is no ranking."
    if e.test:
        columns += _against_focus(e, rows["method"])
        estimate = "typical (Hodges–Lehmann) " if e.test == "wilcoxon" else "mean " if e.resampled else ""
        allows = f", adjusted for {e.family_size:,} pairs (Holm); the intervals are not" if e.family_size > 1 else ""
        note += (
            f" Difference: the {estimate}score of the row's method minus that of the {_role(e)}."
            f" p: {TEST_NAMES[e.test]}{allows}."
        )
    part = f", {len(rows)} of {len(ranking)} methods" if len(rows) < len(ranking) else ""
    return Table(f"Ranking by {e.metric.label}{part}", columns, note.strip())


def _role(e: Evidence) -> str:
    return "reference" if e.reference else "first"


def _against_focus(e: Evidence, methods: "pd.Series[str]") -> list[Column]:
    verdicts = e.focus_verdicts.set_index("method_b").to_dict("index")
    cells = [
        (
            fixed(-row["estimate"], e.decimals, sign=True),
            interval(-row["conf_high"], -row["conf_low"], e.decimals),
            p_cell(row["p_adjusted"], e.alpha),
            AGAINST[row["outcome"]],
        )
        if (row := verdicts.get(method))
        else ("", "", "", "reference" if e.reference else "")
        for method in methods
    ]
    group = f"Against {e.focus if len(e.focus) <= 30 else 'the ' + _role(e)}"
    headings = ("Difference", f"{e.level} interval", "p", "Verdict")
    return [
        Column(heading, column, text=heading == "Verdict", group=group)
        for heading, column in zip(headings, zip(*cells, strict=True), strict=True)
    ]


def pair_columns(e: Evidence, pairs: pd.DataFrame) -> list[Column]:
    """The two methods of each pair. Names too long to stand side by side give way to their place in the ranking."""
    if max(map(len, e.methods)) <= _LONGEST_PAIRED_NAME or not e.n_ranked:
        return [text_column("Method", pairs["method_a"]), text_column("Against", pairs["method_b"])]
    place = {method: f"#{i + 1}" for i, method in enumerate(e.methods)}
    sides = (("Method", "method_a"), ("Against", "method_b"))
    return [
        Column(heading, list(pairs[side].map(place)), text=True, group="# in the ranking") for heading, side in sides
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
    if e.resampled:
        note += (
            " A tie means no significant difference, before any adjustment. Rely on the corrected test: the classic one"
            " (on the repeats' means, if folds were repeated) ignores that resamples share data."
            if e.design.kind != "fixed-split"
            else " A tie means no significant difference. Reruns on one split need no correction."
        )
    if e.design.assumed:
        note += " Assumed: 70/30 splits (set with --design)."
    return Table(title, columns, note)


def further_tables(e: Evidence, further: pd.DataFrame) -> list[Table]:
    """For each test that was asked for: its pairs, with a column for each adjustment."""
    tables = []
    for test, rows in further.groupby("test", sort=False):
        first, own = rows[: len(e.verdicts)], test == e.test
        columns = [
            *pair_columns(e, first),
            Column("Difference", [fixed(gap, e.decimals if own else 3, sign=True) for gap in first["estimate"]]),
            *([] if own else [Column("z", [fixed(z, 2) for z in first["statistic"]])]),
            Column("Raw p", [p_cell(p, e.alpha) for p in first["p_value"]]),
        ]
        for name, adjusted in rows.groupby("adjustment", sort=False):
            cells, marks = (
                [p_cell(p, e.alpha) for p in adjusted["p_adjusted"]],
                [MARKS.get(o, "") for o in adjusted["outcome"]],
            )
            columns.append(
                Column(_SHORT_ADJUSTMENTS.get(str(name), str(name).title()), cells, group="Adjusted p", marks=marks)
            )
        note = "▲ the first method is significantly better, ▼ worse. The findings do not rest on this table."
        if not own:
            note += " Differences are of mean ranks, which depend on the other methods in the comparison."
        if test in ("nemenyi", "bonferroni_dunn"):
            cd = critical_difference(len(e.methods), e.n_ranked, alpha=e.alpha, against_reference=test != "nemenyi").cd
            note += f" Critical difference: {cd:.3f}."
        if (rows["adjustment"] == "bh").any():
            note += " BH (Benjamini–Hochberg) limits the share of false findings, not the chance of any."
        tables.append(Table(f"{capital(TEST_NAMES[str(test)])}, as asked for", columns, note))
    return tables


def overview_pairs(e: Evidence, most: int | None) -> pd.DataFrame:
    """The verdicts on page one: all of a few methods, else the focus's against the best."""
    few = len(e.methods) <= min(_ALL_PAIRS_SHOWN, most or _ALL_PAIRS_SHOWN)
    return e.verdicts if few else e.focus_verdicts[e.focus_verdicts["method_b"].isin(shown_methods(e, most))]


def overview_tables(e: Evidence, most: int | None = None) -> list[Table]:
    counted = e.test and e.design.kind != "test-set"
    return [ranking_table(e, most), *([counts_table(e, overview_pairs(e, most))] if counted else [])]
