"""Tables with a row for each dataset."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mccstats.analysis.conclusions import Analysis
from mccstats.arrays import Floats
from mccstats.display.numbers import decimals_for, fixed, typed_decimals
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital
from mccstats.metrics.catalog import Metric
from mccstats.reporting.sections.tables.columns import MARKS, blocks, intervals, numbers, p_values, paired
from mccstats.reporting.wording.terms import (
    terms,
)

_MOST_COLUMNS, _MOST_WITH_SDS, _MOST_WITH_LONG_SDS = 9, 6, 5  # methods in one table


def _datasets(c: Analysis) -> tuple[pd.Index, list[Column]]:
    """The datasets, by imbalance ratio where that is known, and the columns that name them."""
    rows = c.datasets.sort_values("imbalance_ratio", kind="stable")
    ratios = [numbers("IR", rows["imbalance_ratio"], 2)] if rows["imbalance_ratio"].notna().any() else []
    return pd.Index(rows["dataset"]), [text_column("Dataset", rows["dataset"]), *ratios]


def _spread(rows: pd.DataFrame, order: pd.Index, methods: list[str], key: str, *columns: str) -> list[np.ndarray]:
    """Columns of a tidy table as arrays of methods × datasets, with NaN where it has no row."""
    places = pd.Index(methods).get_indexer(pd.Index(rows[key])), order.get_indexer(pd.Index(rows["dataset"]))
    arrays = [np.full((len(methods), len(order)), np.nan) for _ in columns]
    for array, column in zip(arrays, columns, strict=True):
        array[places] = rows[column]
    return arrays


def _row_decimals(c: Analysis, means: Floats, sds: Floats) -> list[int]:
    """The same decimals throughout, unless the datasets' scales lie far apart."""
    sizes, decimals = np.nan_to_num(np.abs(means)).max(axis=0), decimals_for(means)
    if sizes.max() > max(100 * sizes.min(), 1):
        return [decimals_for([size]) for size in sizes]
    return [decimals if c.contest.scores.resampled else typed_decimals([means, sds], decimals + 1)] * sizes.size


def score_tables(c: Analysis, metric: Metric) -> Iterator[Table]:
    """Significant wins and losses are marked for the main metric."""
    order, names = _datasets(c)
    methods, main = [c.focus, *c.rivals], metric == c.metric
    rows = c.summary if main else c.summary_by_metric[c.summary_by_metric["metric"] == metric.name]
    means, sds, best = _spread(rows[rows["method"].isin(methods)], order, methods, "method", "mean", "sd", "best")
    decimals, with_sd = _row_decimals(c, means, sds), not np.isnan(sds).all()
    t = terms(metric)
    note, marks = f"Bold: the {t.best} mean, however small its lead.", None
    if main and c.resampled and c.procedure:
        note += f" ▲ significantly {t.better} than {c.focus}, ▼ significantly {t.worse} "
        note += f"(corrected t-test, α = {c.alpha:g})."
        tests = c.focus_per_dataset[c.focus_per_dataset["test"] == "corrected"]
        tests = tests.assign(lost=tests["outcome"] == "loss", won=tests["outcome"] == "win")
        lost, won = _spread(tests, order, methods, "method_b", "lost", "won")
        marks = np.select([lost == 1, won == 1], ["▲", "▼"], "").tolist()
    beside_sds = _MOST_WITH_LONG_SDS if max(decimals) > 2 else _MOST_WITH_SDS
    for block, part in blocks(range(len(methods)), beside_sds if with_sd else _MOST_COLUMNS):
        columns = list(names)
        for i in block:
            text = list(map(fixed, means[i].tolist(), decimals))
            if with_sd:
                text = paired(text, list(map(fixed, sds[i].tolist(), decimals)), "{} ± {}")
            columns.append(
                Column(methods[i], text, marks=marks[i] if marks and i else (), bold=(best[i] == 1).tolist())
            )
        yield Table(f"{capital(metric.label)} on each dataset{', mean ± SD' if with_sd else ''}{part}", columns, note)


def difference_tables(c: Analysis) -> Iterator[Table]:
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
            own = [(rival, test) for test in ("corrected", "classic") if (rival, test) in tests.groups]
            rows, *classic = (tests.get_group(key).set_index("dataset").reindex(order) for key in own)
            group, marks = f"minus {rival}", [MARKS.get(outcome, "") for outcome in rows["outcome"]]
            columns += [
                numbers("Mean", rows["estimate"], c.decimals, sign=True, group=group, marks=marks),
                intervals(c, rows, c.decimals, group=group),
                p_values(c, "p", rows["p_value"], group=group),
                *(p_values(c, "Classic p", one["p_value"], group=group) for one in classic),
            ]
        yield Table(f"Differences on each dataset: {c.focus} minus each other method{part}", columns, note)


def cv5x2_table(c: Analysis) -> Table:
    rows = c.cv5x2
    columns = [
        text_column("Dataset", rows["dataset"]),
        text_column("Against", rows["method_b"]),
        numbers("Difference", rows["estimate"], c.decimals, sign=True),
        numbers("t", rows["t"], 2, group="Dietterich"),
        p_values(c, "p", rows["t_p"], group="Dietterich"),
        numbers("F", rows["f"], 2, group="Alpaydin"),
        p_values(c, "p", rows["f_p"], group="Alpaydin"),
    ]
    note = "For comparison only, and not adjusted. The t-test depends on which fold comes first, so prefer F."
    return Table(f"5×2cv tests of {c.focus}", columns, note)
