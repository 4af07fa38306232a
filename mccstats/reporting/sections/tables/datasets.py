"""Tables with a row for each dataset."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.pairs import LOSS, WIN
from mccstats.arrays import Floats
from mccstats.display.numbers import decimals_for, fixed, typed_decimals
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital
from mccstats.reporting.sections.tables.columns import MARKS, blocks, intervals, numbers, p_values, two_in_a_cell
from mccstats.reporting.sections.tables.overview import count_names
from mccstats.reporting.wording.terms import (
    terms,
)

_MOST_COLUMNS, _MOST_WITH_SDS, _MOST_WITH_LONG_SDS = 9, 6, 5  # methods in one table


def _datasets(a: Analysis) -> tuple[pd.Index, list[Column]]:
    """The datasets, by imbalance ratio where that is known, and the columns that name them."""
    rows = a.datasets.sort_values("imbalance_ratio", kind="stable")
    ratios = [numbers("IR", rows["imbalance_ratio"], 2)] if rows["imbalance_ratio"].notna().any() else []
    return pd.Index(rows["dataset"]), [text_column("Dataset", rows["dataset"]), *ratios]


def row_decimals(a: Analysis, means: Floats, sds: Floats) -> list[int]:
    """Choose each dataset's decimals. All get the same, unless their scales lie far apart."""
    sizes, decimals = np.nan_to_num(np.abs(means)).max(axis=0), decimals_for(means)
    if sizes.max() > max(100 * sizes.min(), 1):
        return [decimals_for([size]) for size in sizes]
    return [decimals if a.paired.scores.resampled else typed_decimals([means, sds], decimals + 1)] * sizes.size


def score_tables(a: Analysis, most: int | None = None, *, split: bool = True) -> Iterator[Table]:
    """Yield the table of each dataset's scores for at most `most` methods, with the counts of wins under it.

    With `split` it comes in parts that each fit a page's width.
    """
    order, names = _datasets(a)
    methods, t = [a.focus, *a.rivals][:most], terms(a.metric)
    scores, places = a.paired.scores, [a.methods.index(method) for method in methods]
    rows = scores.datasets.get_indexer(order)
    means, sds, best = scores.mean[rows].T[places], scores.sd[rows].T[places], scores.best[rows].T[places]
    decimals, with_sd = row_decimals(a, means, sds), not np.isnan(sds).all()
    note = f"Bold: the {t.best} mean, however small its lead."
    marks: list[list[str]] = [[]] * len(methods)
    if a.tested_within and a.procedure:
        note += f" ▲ significantly {t.better} than {a.focus}, ▼ significantly {t.worse} "
        note += f"({a.design.test_within}, α = {a.alpha:g})."
        outcomes = a.paired.within.outcomes["corrected"][rows][:, _pairs_with(a, methods[1:])].T
        marks = [[], *np.select([outcomes == LOSS, outcomes == WIN], ["▲", "▼"], "").tolist()]
    if a.procedure:
        note += f" The last rows give the wins/ties/losses of {a.focus} against each method."
    note += f" Shown: {len(methods)} of {len(a.methods)} methods." if len(methods) < len(a.methods) else ""
    beside_sds = _MOST_WITH_LONG_SDS if max(decimals) > 2 else _MOST_WITH_SDS
    in_one = beside_sds if with_sd else _MOST_COLUMNS
    for block, part in blocks(range(len(methods)), in_one if split else len(methods)):
        columns = list(names)
        for i in block:
            text = list(map(fixed, values := means[i].tolist(), decimals))
            if with_sd:
                text = two_in_a_cell(text, list(map(fixed, sds[i].tolist(), decimals)), "{} ± {}")
            columns.append(Column(methods[i], text, marks=marks[i], bold=best[i].tolist(), values=values))
        title = f"{capital(a.metric.label)} on each dataset{', mean ± SD' if with_sd else ''}{part}"
        yield Table(title, columns, note, footer=_records(a, [methods[i] for i in block], len(names)))


def _pairs_with(a: Analysis, rivals: list[str]) -> list[int]:
    pairs = a.paired.pairs
    by_rival = {a.methods[pairs.b[pair]]: pair for pair in pairs.of_focus.tolist()}
    return [by_rival[rival] for rival in rivals]


def _records(a: Analysis, methods: list[str], n_names: int) -> list[list[str]]:
    """For each test, a row with the focus's wins, ties and losses against each method."""
    counts, footer = a.win_tie_loss[a.win_tie_loss["method_a"] == a.focus], []
    for test, name in count_names(a).items() if a.procedure else ():
        own = counts[counts["test"] == test][["method_b", "wins", "ties", "losses"]]
        if records := {method: "/".join(map(str, record)) for method, *record in own.itertuples(False)}:
            footer.append([name, *[""] * (n_names - 1), *(records.get(method, "") for method in methods)])
    return footer


def difference_tables(a: Analysis) -> Iterator[Table]:
    order, names = _datasets(a)
    tests = a.focus_per_dataset.groupby(["method_b", "test"], sort=False)
    rivals = [method for method in a.methods if (method, "corrected") in tests.groups]
    note = (
        f"Intervals and p are from the {a.design.test_within}, and are not adjusted for the number of datasets. "
        "▲ significant win, ▼ significant loss."
    )
    for block, part in blocks(rivals, 2):
        columns = names[:1]
        for rival in block:
            own = [(rival, test) for test in ("corrected", "classic") if (rival, test) in tests.groups]
            rows, *classic = (tests.get_group(key).set_index("dataset").reindex(order) for key in own)
            group, marks = f"minus {rival}", [MARKS.get(outcome, "") for outcome in rows["outcome"]]
            columns += [
                numbers("Mean", rows["estimate"], a.decimals, sign=True, group=group, marks=marks),
                intervals(a, rows, a.decimals, group=group),
                p_values(a, "p", rows["p_value"], group=group),
                *(p_values(a, "Classic p", one["p_value"], group=group) for one in classic),
            ]
        yield Table(f"Differences on each dataset: {a.focus} minus each other method{part}", columns, note)


def cv5x2_table(a: Analysis) -> Table:
    rows = a.cv5x2
    columns = [
        text_column("Dataset", rows["dataset"]),
        text_column("Against", rows["method_b"]),
        numbers("Difference", rows["estimate"], a.decimals, sign=True),
        numbers("t", rows["t"], 2, group="Dietterich"),
        p_values(a, "p", rows["t_p"], group="Dietterich"),
        numbers("F", rows["f"], 2, group="Alpaydin"),
        p_values(a, "p", rows["f_p"], group="Alpaydin"),
    ]
    note = "For comparison only, and not adjusted. The t-test depends on which fold comes first, so prefer F."
    return Table(f"5×2cv tests of {a.focus}", columns, note)
