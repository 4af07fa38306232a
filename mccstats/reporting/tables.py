"""The tables after page one. Those that can be wide come as a series of blocks."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import pandas as pd

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.comparison import Comparison
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.analysis.overview import pair_columns
from mccstats.display.numbers import ABSENT, decimals_for, fixed, interval, p_cell, typed_decimals
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital
from mccstats.reporting.figures.imbalance import bin_name

T = TypeVar("T")

_MARKS = {"win": "▲", "loss": "▼"}
_OPPOSITE_MARKS = {"win": "▼", "loss": "▲"}
_VERDICTS = {"win": "better", "loss": "worse", "tie": "undecided", "untested": "untested"}
_TRENDS = {"win": "gains", "loss": "falls back", "tie": "undecided"}
_TEST_TERMS = {  # the statistic, the estimate and the effect size
    "wilcoxon": ("V", "Hodges–Lehmann estimate", "rank-biserial correlation"),
    "paired_t": ("t", "mean", "Cohen's dz"),
    "corrected_t": ("t", "mean", "Cohen's dz"),
    "sign": ("S", "median", "(above − below) / (above + below)"),
}
_OMNIBUS_NAMES = {"friedman": "Friedman χ²", "iman_davenport": "Iman–Davenport F"}


def blocks(items: Sequence[T], most: int) -> Iterator[tuple[Sequence[T], str]]:
    """Even blocks of at most `most` items, each with the words that tell it from the others."""
    n = math.ceil(len(items) / most)
    for i in range(n):
        start, end = math.ceil(i * len(items) / n), math.ceil((i + 1) * len(items) / n)
        yield items[start:end], f", part {i + 1} of {n}" if n > 1 else ""


def numbers(heading: str, values: Any, decimals: int, *, sign: bool = False, **more: Any) -> Column:
    return Column(heading, [fixed(value, decimals, sign=sign) for value in values], **more)


def _p_values(c: Comparison, heading: str, values: Any, **more: Any) -> Column:
    return Column(heading, [p_cell(p, c.alpha) for p in values], **more)


def _intervals(c: Comparison, rows: pd.DataFrame, decimals: int, sign: bool = True, **more: Any) -> Column:
    ends = zip(rows["conf_low"], rows["conf_high"], strict=True)
    return Column(f"{c.level} interval", [interval(low, high, decimals, sign=sign) for low, high in ends], **more)


def _paired(first: Sequence[str], second: Sequence[str], form: str) -> list[str]:
    """Two numbers in one cell, the second padded with figure spaces so that both line up."""
    width = max(map(len, second))
    return [a if a == ABSENT else form.format(a, b.rjust(width, "\u2007")) for a, b in zip(first, second, strict=True)]


def _datasets(c: Comparison) -> tuple[pd.Index, list[Column]]:
    """The datasets, by imbalance ratio where that is known, and the columns that name them."""
    rows = c.datasets.sort_values("imbalance_ratio", kind="stable")
    ratios = [numbers("IR", rows["imbalance_ratio"], 2)] if rows["imbalance_ratio"].notna().any() else []
    return pd.Index(rows["dataset"]), [text_column("Dataset", rows["dataset"]), *ratios]


def _row_decimals(c: Comparison, order: pd.Index) -> list[int]:
    """The same decimals throughout, unless the datasets' scales lie far apart."""
    sizes = c.summary["mean"].abs().groupby(c.summary["dataset"]).max().reindex(order)
    if sizes.max() > max(100 * sizes.min(), 1):
        return [decimals_for([size]) for size in sizes]
    return [c.decimals if c.resampled else typed_decimals(c.summary[["mean", "sd"]], c.decimals + 1)] * len(order)


def score_tables(c: Comparison) -> Iterator[Table]:
    order, names = _datasets(c)
    decimals, with_sd = _row_decimals(c, order), bool(c.summary["sd"].notna().any())
    cells = c.summary.groupby("method", sort=False)
    tests = c.focus_per_dataset[c.focus_per_dataset["test"] == "corrected"].groupby("method_b", sort=False)
    note = "Bold: the best mean, however small its lead."
    if c.resampled and c.test:
        note += f" ▲ significantly better than {c.focus}, ▼ significantly worse (corrected t-test, α = {c.alpha:g})."
    methods = [c.focus, *(method for method in c.methods if method != c.focus)]
    for block, part in blocks(methods, (5 if max(decimals) > 2 else 6) if with_sd else 9):
        columns = list(names)
        for method in block:
            rows = cells.get_group(method).set_index("dataset").reindex(order)
            text = list(map(fixed, rows["mean"], decimals))
            if with_sd:
                text = _paired(text, list(map(fixed, rows["sd"], decimals)), "{} ± {}")
            marks = []
            if method in tests.groups:
                outcomes = tests.get_group(method).set_index("dataset")["outcome"].reindex(order)
                marks = [_OPPOSITE_MARKS.get(outcome, "") for outcome in outcomes]
            columns.append(Column(method, text, marks=marks, bold=rows["best"].eq(True).tolist()))
        yield Table(f"{capital(c.metric.label)} on each dataset{', mean ± SD' if with_sd else ''}{part}", columns, note)


def difference_tables(c: Comparison) -> Iterator[Table]:
    order, names = _datasets(c)
    tests = c.focus_per_dataset.groupby(["method_b", "test"], sort=False)
    rivals = [method for method in c.methods if (method, "corrected") in tests.groups]
    note = (
        "Intervals and p are from the corrected t-test, and are not adjusted for the number of datasets. "
        "▲ significant win, ▼ significant loss."
    )
    for block, part in blocks(rivals, 2):
        columns = names[:1]
        for rival in block:
            rows, classic = (
                tests.get_group((rival, test)).set_index("dataset").reindex(order) for test in ("corrected", "classic")
            )
            group, marks = f"minus {rival}", [_MARKS.get(outcome, "") for outcome in rows["outcome"]]
            columns += [
                numbers("Mean", rows["estimate"], c.decimals, sign=True, group=group, marks=marks),
                _intervals(c, rows, c.decimals, group=group),
                _p_values(c, "p", rows["p_value"], group=group),
                _p_values(c, "Classic p", classic["p_value"], group=group),
            ]
        yield Table(f"Differences on each dataset: {c.focus} minus each other method{part}", columns, note)


def _test_columns(c: Comparison, rows: pd.DataFrame, estimate: str, statistic: str) -> list[Column]:
    return [
        *pair_columns(c, rows),
        numbers("n", rows["n"], 0),
        numbers(estimate, rows["estimate"], c.decimals, sign=True),
        _intervals(c, rows, c.decimals),
        numbers(statistic, rows["statistic"], {"V": 1, "S": 0}.get(statistic, 2)),
        numbers("Effect", rows["effect_size"], 2, sign=True),
        _p_values(c, "p", rows["p_value"]),
        _p_values(c, "Holm p", rows["p_adjusted"]),
    ]


def pairwise_table(c: Comparison, test: str) -> Table:
    rows = c.pairwise[c.pairwise["test"] == test]
    statistic, estimate, effect = _TEST_TERMS[test]
    columns = [*_test_columns(c, rows, "Difference", statistic), text_column("Verdict", rows["outcome"].map(_VERDICTS))]
    role = "The findings rest on this test." if test == c.test else "For comparison only."
    note = f"{role} Difference: {estimate} of the first method minus the second. Effect: {effect}."
    return Table(f"Pairs of methods: {TEST_NAMES[test]}", columns, note)


def omnibus_table(c: Comparison) -> Table:
    rows = c.omnibus
    dfs = [
        ", ".join(f"{df:g}" for df in both if not math.isnan(df)) for both in zip(rows["df"], rows["df2"], strict=True)
    ]
    columns = [
        text_column("Test", rows["test"].map(_OMNIBUS_NAMES)),
        numbers("Datasets", rows["n"], 0),
        numbers("Statistic", rows["statistic"], 3),
        Column("df", dfs),
        _p_values(c, "p", rows["p_value"]),
        numbers("Kendall's W", rows["effect_size"], 3),
    ]
    return Table("Whether the methods differ at all", columns, "Corrected for ties. W is 1 where all datasets agree.")


def best_table(c: Comparison) -> Table:
    rows = c.ranking
    columns = [
        text_column("Method", rows["method"]),
        *(
            numbers(heading, rows[column], c.decimals + 1)
            for heading, column in (("Mean", "mean"), ("SD", "sd"), ("Median", "median"))
        ),
        numbers("Mean rank", rows["mean_rank"], 3),
        numbers("Best alone", rows["n_best_alone"], 0),
        numbers("Best with ties", rows["n_best"], 0),
    ]
    return Table(
        f"All methods over {c.n_ranked:,} datasets", columns, "Best: the datasets on which it has the best mean."
    )


def bin_tables(c: Comparison) -> Iterator[Table]:
    bins = [rows for _, rows in c.by_imbalance.groupby("ir_low")]
    note = f"Intervals are for the mean over the bin's n datasets. † fewer than {FEWEST_DATASETS}: no conclusion."
    for block, part in blocks(bins, 4):
        columns = [text_column("Method", c.methods)]
        for rows in block:
            first = rows.iloc[0]
            group = f"IR {bin_name(first['ir_low'], first['ir_high'])}, n = {first['n_datasets']}"
            group += "" if first["enough"] else " †"
            columns.append(numbers("Mean", rows["mean"], c.decimals, group=group))
            ends = rows[["conf_low", "conf_high"]].where(rows["enough"])
            columns.append(_intervals(c, ends, c.decimals, sign=False, group=group))
        yield Table(f"Mean {c.metric.label} by imbalance ratio{part}", columns, note)


def trend_table(c: Comparison) -> Table:
    rows = c.imbalance_trend
    columns = [*_test_columns(c, rows, "Slope", "t"), text_column("Verdict", rows["outcome"].map(_TRENDS))]
    note = "Slope: how the first method minus the second changes when the imbalance ratio doubles. Effect: Pearson's r."
    return Table("Whether a difference changes with imbalance", columns, note)


def _by_metric(c: Comparison, metric: str) -> pd.DataFrame:
    return c.by_metric[c.by_metric["metric"] == metric].set_index("method").reindex(c.methods)


def metric_tables(c: Comparison) -> Iterator[Table]:
    note = "Mean, and in brackets mean rank; bold marks the best rank. ↓ lower is better. n counts the datasets."
    for block, part in blocks([metric for metric in c.metrics if metric.kind == c.metric.kind], 6):
        columns = [text_column("Method", c.methods)]
        for metric in block:
            rows = _by_metric(c, metric.name)
            decimals = decimals_for(rows["mean"])
            cells = _paired(
                [fixed(m, decimals) for m in rows["mean"]], [f"({r:.2f})" for r in rows["mean_rank"]], "{} {}"
            )
            heading = f"{capital(metric.label)}{'' if metric.higher_is_better else ' ↓'}"
            size = "" if (n := rows["n_datasets"].max()) == c.n_ranked else f", n = {n:g}"
            columns.append(Column(heading + size, cells, bold=(rows["mean_rank"] == rows["mean_rank"].min()).tolist()))
        yield Table(f"Methods × metrics{part}", columns, note)


def agreement_table(c: Comparison) -> Table:
    rows = c.metric_agreement
    columns = [
        text_column("Metric", map(c.label_of, rows["metric"])),
        text_column("Ranks first", rows["leader"]),
        numbers("Kendall's τ", rows["kendall_tau"], 2),
        numbers("Datasets", rows["n_datasets"], 0),
        numbers("With another winner", rows["n_changed"], 0),
    ]
    note = "τ is 1 where a metric orders the methods as the main one does. This describes the data and tests nothing."
    return Table(f"Agreement with {c.metric.label}", columns, note)


def changed_winners_table(c: Comparison) -> Table:
    """For each dataset, the metrics under which none of the main metric's winners wins."""
    winners = c.winners
    main = winners[winners["metric"] == c.metric.name]
    kept = winners.merge(main[["dataset", "method"]])[["dataset", "metric"]].drop_duplicates()
    changed = winners.merge(kept, how="left", indicator=True).query("_merge == 'left_only'")
    labels = {metric.name: metric.label for metric in c.metrics}
    found: dict[str, dict[str, list[str]]] = {}
    for dataset, metric, method in zip(changed["dataset"], changed["metric"], changed["method"], strict=True):
        found.setdefault(dataset, {}).setdefault(method, []).append(labels[metric])
    first: dict[str, list[str]] = {}
    for dataset, method in zip(main["dataset"], main["method"], strict=True):
        first.setdefault(dataset, []).append(method)
    datasets = [dataset for dataset in first if dataset in found]
    others = ["; ".join(f"{m} ({', '.join(metrics)})" for m, metrics in found[d].items()) for d in datasets]
    columns = [
        text_column("Dataset", datasets),
        text_column(f"Best by {c.metric.label}", (", ".join(first[dataset]) for dataset in datasets)),
        text_column("Best by another metric", others),
    ]
    return Table("Where the winner changes with the metric", columns, "By the best mean, however small its lead.")


def time_tables(c: Comparison) -> Iterator[Table]:
    for block, part in blocks([metric for metric in c.metrics[1:] if metric.kind != c.metric.kind == "quality"], 2):
        columns = [text_column("Method", c.methods)]
        for metric in block:
            rows, group = _by_metric(c, metric.name), capital(metric.label)
            decimals = decimals_for([rows["median"].min()])
            columns += [
                numbers("Median", rows["median"], decimals, group=group),
                numbers("Mean", rows["mean"], decimals, group=group),
                numbers("Mean rank", rows["mean_rank"], 2, group=group),
            ]
        yield Table(f"Time{part}", columns, "Over the per-dataset means, in the input's unit. Rank 1 is fastest.")


def checks_table(c: Comparison) -> Table:
    columns = [text_column("Severity", c.checks["severity"]), text_column("What was found", c.checks["message"])]
    return Table("Checks of the input", columns)
