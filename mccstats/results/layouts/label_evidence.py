"""What speaks for a column's being the methods, the datasets or the resamples, in points.

A point is about a factor of e in the odds. No single weak sign reaches `CLEAR`.
"""

import itertools
import math
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.display.numbers import rounding_of
from mccstats.metrics.catalog import known_metric, words_of
from mccstats.results.caption import metric_named_in
from mccstats.results.familiar_names import (
    is_finished,
    is_like_a_dataset,
    is_like_a_method,
    is_like_a_setting,
    is_moment_or_code,
    is_partition,
    share_of,
)
from mccstats.results.layouts.key_search import labels_of
from mccstats.results.layouts.view import View
from mccstats.results.names import RESAMPLE, describes_dataset, is_plainly_a_summary, is_setting, summary_kind
from mccstats.results.options import ReadOptions
from mccstats.results.roles import ROW_ORDER
from mccstats.results.sheet_results import AS_PRINTED
from mccstats.tabular.cells import read_labels, read_numbers
from mccstats.tabular.headings import is_unnamed, role_of, squash

CLEAR = 2.5

METHOD, DATASET, REPEAT = "method", "dataset", "repeat"
CHOICE, FACTOR, METRIC = "choice", "factor", "metric"  # one of its values is kept; --within; the headings are metrics

_PRIORS = {METHOD: 0, DATASET: 0, REPEAT: -3, CHOICE: -2}
_HEADING = 6
_FAMILIAR_LABELS = 4
_METHOD_HEADINGS = {"alg", "name", "config", "variant", "arch", "architecture", "net", "network", "sampler"}
_METHOD_HEADINGS |= {"resampler", "backbone", "strategy", "experiment"}
_STEPS = {"epoch", "epochs", "step", "steps", "round", "checkpoint"}
_MOST_METRICS = 6
_MOST_CELLS = 10_000
_MANY_DATASETS = 15


@dataclass(frozen=True)
class Evidence:
    """A column's points for each role, and the roles that it may take without a question."""

    labels: list[str]
    points: dict[str, float]
    sure: frozenset[str]


def weigh_column(view: View, column: str, options: ReadOptions) -> Evidence:
    """By its heading and its labels."""
    if column == ROW_ORDER:
        return Evidence([], {REPEAT: 0, DATASET: -1.5, METHOD: -2}, frozenset())
    labels = list(read_labels(view.sheet, [column]).categories)
    is_header = column in view.headers
    proper = [label for label in labels if not summary_kind(label)] or labels
    by_name = {
        METHOD: _FAMILIAR_LABELS * min(2 * share_of(proper, is_like_a_method), 1),
        DATASET: _FAMILIAR_LABELS * min(2 * share_of(proper, is_like_a_dataset), 1),
        REPEAT: _HEADING * (share_of(proper, RESAMPLE.search) > 0.5),
    }
    for role, given in ({} if is_header else _by_heading(column)).items():
        by_name[role] = min(by_name[role] + given - view.sheet.printed, _HEADING + 1)
    by_kind = _by_kind_of_label(column, labels, named=by_name[DATASET] >= CLEAR)
    by_kind[METHOD] -= CLEAR * (len(labels) == 1 and not view.sheet.one_of_several)  # that would compare nothing
    points = {role: prior + by_name.get(role, 0) + by_kind[role] for role, prior in _PRIORS.items()}
    if is_header:
        points[CHOICE] += 0.5 if len(view.headers) > 1 else -1.5  # a level may be of metrics under unknown names
        points[REPEAT] -= 1
    else:
        points[FACTOR] = -3 + min(by_name[METHOD], 2.5)
    if is_header and view.across and not options.layout and not options.transpose:
        sign = _for_metrics(view, options)
        points[METRIC] = sign - 3 + 2 * _has_unknown_corner(view)
        points[DATASET] -= max(sign, 0)
    unusual = share_of(proper, lambda label: is_like_a_setting(label) or is_moment_or_code(label)) > 0.5
    unusual |= share_of(proper, known_metric) >= 1 / 3
    sure = {role for role in (METHOD, DATASET, REPEAT) if by_name[role] >= CLEAR}
    if not unusual and (view.headers or points[DATASET] - points[METHOD] < 2):
        sure |= {METHOD, DATASET} if view.headers else {METHOD}
    return Evidence(labels, points, frozenset(sure))


def _by_heading(column: str) -> dict[str, int]:
    roles = {"method": METHOD, "dataset": DATASET, "repeat": REPEAT, "fold": REPEAT}
    if role := roles.get(role_of(column) or ""):
        return {role: _HEADING}
    words = words_of(column)
    found = {roles[role] for word in words if (role := role_of(word) or role_of(word.removesuffix("s"))) in roles}
    if (not found and _METHOD_HEADINGS.intersection(words)) or (found == {REPEAT} and words[-1] == "name"):
        found = {METHOD}
    return dict.fromkeys(found, _HEADING // 2) if len(found) == 1 else {}


def _by_kind_of_label(column: str, labels: list[str], *, named: bool) -> dict[str, float]:
    points = dict.fromkeys((METHOD, DATASET, REPEAT, CHOICE), 0.0)
    if any(summary_kind(label) in ("mean", "mean_rank", "wins") and is_plainly_a_summary(label) for label in labels):
        points[DATASET] += 2  # summaries are listed with what they are taken over
    if any(summary_kind(label) == "gain" and is_plainly_a_summary(label) for label in labels):
        points[METHOD] += 1
    if any(describes_dataset(label) and squash(label) not in ("size", "n") for label in labels):
        points[METHOD] += 5  # what describes a dataset is listed across the datasets, as the methods are
    if share_of(labels, is_partition) >= 0.5 or any(map(is_finished, labels)) or _STEPS.intersection(words_of(column)):
        return {METHOD: -3, DATASET: -4, REPEAT: 0, CHOICE: 5}
    if share_of(labels, is_moment_or_code) > 0.5:
        return {METHOD: -8, DATASET: -6 * (not named), REPEAT: 0, CHOICE: -3}
    if _are_numbered(labels) and not (is_setting(column) and "seed" not in column.casefold()):
        return points | {METHOD: points[METHOD] - 1, REPEAT: 4}
    if share_of(labels, is_like_a_setting) > 0.5 and not named:
        return points | {DATASET: points[DATASET] - 1, REPEAT: 2 * all(map(str.isdecimal, labels)), CHOICE: 2}
    return points


def _are_numbered(labels: list[str]) -> bool:
    """'0', '1', '2', or 'k1', 'k2', 'k3' with perhaps a summary among them."""
    parts = [match.groups() for label in labels if (match := re.fullmatch(r"(\D*)(\d{1,6})", label))]
    numbers = sorted(int(number) for _, number in parts)
    counted = bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(numbers))) and numbers[0] <= 1
    stems = {stem for stem, _ in parts}
    return counted and len(parts) >= max(len(labels) - 2, 2) and stems == {""}


def _has_unknown_corner(view: View) -> bool:
    """Where the first heading is in other words than ours, so may the names of the metrics be."""
    names = [column for column in view.sheet.columns if column in view.spare and column not in view.headers]
    return not view.sheet.printed and not any(map(role_of, names)) and not all(map(is_unnamed, names))


def _for_metrics(view: View, options: ReadOptions) -> float:
    """That a wide table's headings are metrics under unknown names.

    Metrics of one run lie close together, and one may be the harmonic mean of two others, as F1 is.
    """
    if options.metric or metric_named_in(view.sheet.caption):
        return -3
    if any(re.search("[↑↓]", label) for label in read_labels(view.sheet, view.headers).categories):
        return 2
    table = _by_label(view, view.headers[0], view.others[0]) if view.across <= _MOST_METRICS else np.empty((0, 0))
    if table.shape[1] < 3 or not (spread := np.median(table.std(axis=1))):
        return 0
    for a, b, c in itertools.permutations(table, 3):
        if (a + b > 0).all() and (np.abs(a - b) > 0.05 * c).any() and np.allclose(2 * a * b / (a + b), c, rtol=0.003):
            return 4
    gaps = [np.abs(a - b).mean() for a, b in itertools.combinations(table, 2)]
    close = not view.sheet.printed and table.shape[1] > 3 and min(gaps, default=math.inf) < spread / 4
    return 1.5 * close


def _by_label(view: View, column: str, score: str) -> Floats:
    """A row of scores for each label, in the file's order, where all labels have one."""
    scores = pd.Series(read_numbers(view.sheet, [score]).values)
    rows = [own.reset_index(drop=True) for _, own in scores.groupby(labels_of(view.sheet, column))]
    return pd.DataFrame(rows).dropna(axis="columns").to_numpy()


def weigh_last_line(view: View, columns: list[str], score: str) -> dict[str, float]:
    """A mean is listed after the datasets that it is taken over, under any name."""
    if not view.across or len(columns) != 2 or len(view.sheet.cells) > _MOST_CELLS:
        return {}
    tables = {column: _by_label(view, column, score) for column in columns}
    tables = {column: table for column, table in tables.items() if table.shape[0] > 2 and table.shape[1] > 1}
    gaps = {column: np.abs(table[:-1].mean(axis=0) - table[-1]).max() for column, table in tables.items()}
    return {
        c: 3 for c, gap in gaps.items() if gap <= 2 * rounding_of(tables[c][-1]) < tables[c][:-1].std(axis=0).min() / 5
    }


def weigh_spread(view: View, columns: list[str], score: str) -> dict[str, float]:
    """Each column's points for being the datasets: scores follow the dataset, and a file has many."""
    values = pd.Series(read_numbers(view.sheet, [score]).values)
    medians = {column: values.groupby(labels_of(view.sheet, column)).median().dropna() for column in columns}
    medians = {column: own for column, own in medians.items() if len(own) > 1}
    if len(medians) < 2:
        return {}
    spreads = {column: float((own - own.median()).abs().median()) for column, own in medians.items()}
    widest, second = sorted(medians, key=lambda column: -spreads[column])[:2]
    ratio = spreads[widest] / max(spreads[second], spreads[widest] / 100) if spreads[widest] else 1
    by_chance = 0.5 * (len(medians[second]) == 2)
    points = {widest: float(np.clip(math.log2(ratio) - by_chance, 0, 1.5 if view.sheet.printed else 2))}
    most, next_most = sorted((len(own) for own in medians.values()), reverse=True)[:2]
    if most > next_most and not view.sheet.printed:
        longest = max(medians, key=lambda column: len(medians[column]))
        points[longest] = points.get(longest, 0) + 0.5 + (most >= max(_MANY_DATASETS, 3 * next_most))
    return points


def weigh_bold(view: View, columns: list[str], score: str) -> dict[str, float]:
    """Bold marks the best cell on each dataset, and not that of each method."""
    sheet = view.sheet
    if score + AS_PRINTED not in sheet.cells or len(columns) < 2:
        return {}
    values = pd.Series(read_numbers(sheet, [score]).values)
    bold = np.array([str(cell).startswith("**") for cell in sheet.cells[score + AS_PRINTED]])
    marked = {column: _best_in_bold(values, bold, labels_of(sheet, column)) for column in columns}
    most, second = sorted(columns, key=lambda column: -marked[column])[:2]
    return {most: CLEAR} if marked[most] >= 0.7 and marked[second] < 0.6 else {}


def _best_in_bold(values: "pd.Series[float]", bold: np.ndarray, groups: np.ndarray) -> float:
    """The share of the groups whose highest score is in bold, or whose lowest."""
    grouped = values.groupby(groups)
    ends = [(values == grouped.transform(end)) & bold for end in ("max", "min")]
    return float(max(end.groupby(groups).any().mean() for end in ends))
