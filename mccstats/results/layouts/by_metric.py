"""A column that names each row's metric, and a column of scores that mixes several."""

from dataclasses import replace

import numpy as np

from mccstats.arrays import Floats
from mccstats.limits import MAX_METRICS, within
from mccstats.metrics.catalog import known_metric, match_metric, names_a_metric
from mccstats.results.layouts.view import View
from mccstats.results.names import is_generic
from mccstats.tabular.cells import is_text, read_labels
from mccstats.tabular.headings import is_spread, squash

_HEADINGS = {"metric", "metrics", "metricname", "measure", "scoring", "scorer"}


def split_by_metric(view: View) -> dict[str, View]:
    """Metric → its rows; empty where no column names the metric."""
    sheet = view.sheet
    column = next((c for c in sheet.columns if _names_metrics(view, c)), None)
    if column is None:
        return {}
    labels = read_labels(sheet, [column])
    view = replace(view, roles={role: columns for role, columns in view.roles.items() if column not in columns})
    view = replace(view.without([column]), unused=view.unused)
    values = [c for c in view.others if is_generic(c)][:1]
    numbers = [c for c in view.others if not is_text(sheet, c) and not is_spread(c)]
    if any(match_metric(label.removeprefix("neg_"), view.others) for label in labels.categories[:MAX_METRICS]):
        return {}  # each metric has a column of its own, as in the AutoML benchmark
    if values or ("method" in view.roles and len(numbers) == 1 and not names_a_metric(numbers[0])):
        view = view.without([c for c in numbers if c not in (values or numbers)])
    elif any(map(known_metric, numbers)):
        return {}
    if (blank := labels.codes < 0).any():
        raise sheet.refuse("the metric is missing. Fill it in, or delete the row.", column, blank)
    within(len(labels.categories), MAX_METRICS, "metrics", sheet.name, f"Select some with --where '{column}=…'.")
    view = view.noting(f"Each row's metric is named in '{column}'.")
    return {name: replace(view, sheet=view.sheet.rows(labels.codes == i)) for i, name in enumerate(labels.categories)}


def _names_metrics(view: View, column: str) -> bool:
    if column in view.taken - {*view.roles.get("dataset", [])}:
        return False
    if squash(column) in _HEADINGS:
        return column not in view.taken and is_text(view.sheet, column)
    if not is_text(view.sheet, column):
        return False
    labels = view.sheet.cells[column].head(1000).dropna().astype(str).unique()
    return len(labels) > 1 and all(map(known_metric, labels))


def copied_from(values: Floats, named: dict[str, Floats]) -> list[str]:
    """The named metrics from which a column such as 'result' takes all its values, perhaps negated."""
    rest, sources = ~np.isnan(values), []
    matches = {name: np.abs(values) == np.abs(other) for name, other in named.items()}
    while rest.any() and matches:
        best = max(matches, key=lambda name: (matches[name] & rest).sum())
        if not (matches[best] & rest).any():
            break
        rest &= ~matches.pop(best)
        sources.append(best)
    return [] if rest.any() else sources
