"""Tables of the other metrics, and of time."""

from collections.abc import Iterator

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.robustness.other_metrics import metric_verdicts_table
from mccstats.display.numbers import decimals_for, fixed
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital, listing
from mccstats.metrics.catalog import Metric
from mccstats.reporting.sections.tables.columns import blocks, here_note, numbers, two_in_a_cell, verdict_cell
from mccstats.reporting.wording.terms import (
    reach,
    terms,
)

_MOST_COMPARED = 6  # methods
_VERDICT_MARKS = {("loss", False): "▲", ("win", False): "▼", ("loss", True): "△", ("win", True): "▽"}


def _by_metric(a: Analysis, metric: str) -> pd.DataFrame:
    return a.by_metric[a.by_metric["metric"] == metric].set_index("method").reindex(a.methods)


def metric_tables(a: Analysis) -> Iterator[Table]:
    note = "Mean, and in brackets mean rank; bold marks the best rank. ↓ lower is better."
    if len(a.datasets) == 1:
        note = "Bold marks the best score. ↓ lower is better."
    scored = set(a.by_metric["metric"][a.by_metric["method"].isin(a.methods)])
    for block, part in blocks([m for m in a.metrics if m.kind == a.metric.kind and m.name in scored], 6):
        columns = [text_column("Method", a.methods)]
        for metric in block:
            rows = _by_metric(a, metric.name)
            decimals = decimals_for(rows["mean"])
            cells = [fixed(mean, decimals) for mean in rows["mean"]]
            if len(a.datasets) > 1:
                cells = two_in_a_cell(cells, [f"({rank:.2f})" for rank in rows["mean_rank"]], "{} {}")
            heading = f"{capital(metric.label)}{'' if metric.higher_is_better else ' ↓'}"
            size = "" if (n := rows["n_datasets"].max()) == a.n_ranked else f", {n:g} datasets"
            best = (rows["mean_rank"] == rows["mean_rank"].min()).tolist()
            columns.append(Column(heading + size, cells, bold=best, values=rows["mean"].tolist()))
        yield Table(f"Methods × metrics{part}", columns, note)


def compared_table(a: Analysis) -> Table:
    """Make a table of means with a row for each metric, and a column for each of the best methods."""
    methods = [a.focus, *a.rivals][:_MOST_COMPARED]
    names, labels = [m.name for m in a.metrics], [capital(m.label) + " ↓" * (not m.higher_is_better) for m in a.metrics]
    means, ranks = (
        a.by_metric.pivot(index="metric", columns="method", values=name).reindex(names)
        for name in ("mean", "mean_rank")
    )
    first, decimals = ranks.eq(ranks.min(axis=1), axis=0), [decimals_for(row) for row in means.to_numpy()]
    judged = metric_verdicts_table(a)[metric_verdicts_table(a)["method_a"] == a.focus]
    marks = {
        (metric, method): _VERDICT_MARKS.get((outcome, bool(reach(a, scope))), "")
        for metric, _, method, outcome, scope in judged.itertuples(False)
    }
    tested = [name in set(judged["metric"]) for name in names]
    columns = [text_column("Metric", (label + " †" * (not one) for label, one in zip(labels, tested, strict=True)))]
    for method in methods:
        cells = list(map(fixed, means[method], decimals))
        own = [marks.get((name, method), "") for name in names]
        columns.append(Column(method, cells, marks=own, bold=first[method].tolist(), values=means[method].tolist()))
    better, worse = ("higher", "lower") if all(m.assumed and m.sign > 0 for m in a.metrics) else ("better", "worse")
    note = "Means. Bold: the top mean rank." if len(a.datasets) > 1 else "Bold: the top score."
    note += f" ▲ significantly {better} than {a.focus}, ▼ significantly {worse}."
    note += " △ and ▽ hold only on these datasets." if {"△", "▽"} & set(marks.values()) else ""
    note += " The tests do not allow for the number of metrics."
    note += " † not tested." * (not all(tested)) + " ↓ lower is better." * any(m.sign < 0 for m in a.metrics)
    if unknown := [m.label for m in a.metrics if m.assumed]:
        note += f" The direction of {listing(unknown, 3)} is not known, and is taken as shown."
    note += f" Shown: {len(methods)} of {len(a.methods)} methods." if len(methods) < len(a.methods) else ""
    return Table("Each method on each metric", columns, note)


def agreement_table(a: Analysis) -> Table:
    rows = a.metric_agreement
    columns = [
        text_column("Metric", map(a.label_of, rows["metric"])),
        text_column("Ranks first", rows["leader"]),
    ]
    if len(a.datasets) == 1:
        return Table("The leader on each other metric", columns, "This describes the data and tests nothing.")
    columns += [
        numbers("Kendall's τ", rows["kendall_tau"], 2),
        numbers("Datasets", rows["n_datasets"], 0),
        numbers("With another winner", rows["n_changed"], 0),
    ]
    note = "τ is 1 where a metric orders the methods as the main one does. This describes the data and tests nothing."
    return Table(f"Agreement with {a.metric.label}", columns, note)


def changed_winners_table(a: Analysis) -> Table:
    """List for each dataset the metrics on which another method wins than on the main metric."""
    winners = a.winners
    main = winners[winners["metric"] == a.metric.name]
    kept = winners.merge(main[["dataset", "method"]])[["dataset", "metric"]].drop_duplicates()
    changed = winners.merge(kept, how="left", indicator=True).query("_merge == 'left_only'")
    labels = {metric.name: metric.label for metric in a.metrics}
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
        text_column(f"Best by {a.metric.label}", (", ".join(first[dataset]) for dataset in datasets)),
        text_column("Best by another metric", others),
    ]
    return Table("Where the winner changes with the metric", columns, "By the best mean, however small its lead.")


def time_tables(a: Analysis) -> Iterator[Table]:
    for block, part in blocks([metric for metric in a.metrics[1:] if metric.kind != a.metric.kind == "quality"], 2):
        columns = [text_column("Method", a.methods)]
        for metric in block:
            rows, group = _by_metric(a, metric.name), capital(metric.label)
            decimals = decimals_for([rows["median"].min()])
            if len(a.datasets) == 1:
                columns.append(numbers(group, rows["mean"], decimals))
                continue
            columns += [
                numbers("Median", rows["median"], decimals, group=group),
                numbers("Mean", rows["mean"], decimals, group=group),
                numbers("Mean rank", rows["mean_rank"], 2, group=group),
            ]
        note = "Over the per-dataset means, in the input's unit. Rank 1 is fastest."
        yield Table(f"Time{part}", columns, note if len(a.datasets) > 1 else "Means, in the input's unit.")


def metric_ranking_table(a: Analysis, metric: Metric) -> Table:
    rows = a.by_metric[a.by_metric["metric"] == metric.name]
    decimals = decimals_for(rows["mean"])
    columns = [text_column("Method", rows["method"]), numbers("Mean", rows["mean"], decimals)]
    if len(a.datasets) > 1:
        columns += [numbers("SD", rows["sd"], decimals), numbers("Mean rank", rows["mean_rank"], 2)]
    note, verdicts = f"{capital(metric.direction)}.", metric_verdicts_table(a)
    verdicts = verdicts[(verdicts["metric"] == metric.name) & (verdicts["method_a"] == a.focus)]
    if len(verdicts):
        t, judged = terms(metric), zip(verdicts["method_b"], verdicts["outcome"], verdicts["scope"], strict=True)
        words = {method: verdict_cell(a, t.of(outcome), outcome, scope) for method, outcome, scope in judged}
        columns.append(text_column(f"{a.focus} is", (words.get(method, "") for method in rows["method"])))
        note += " Verdicts allow for the number of pairs, but not for the number of metrics." + here_note(a, verdicts)
    return Table(f"Ranking by {metric.label}", columns, note)
