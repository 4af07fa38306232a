"""MLflow's table of runs, and the numbered names that runs have there and in other trackers."""

import re
from dataclasses import replace

from mccstats.limits import MAX_METHODS
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.named import find_roles
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import asked_column, columns_named
from mccstats.results import KEYS
from mccstats.sheets.cells import categorical, read_labels

_RUN_NUMBER = re.compile(r"[ _.-]((?:fold|seed|run|rep)[ _=-]?\d+)(?![^\W_])", re.IGNORECASE)
_MLFLOW_PREFIX = re.compile(r"^(params?|metrics?|tags?)[./]", re.IGNORECASE)


def mlflow(view: View, options: ReadOptions) -> View:
    """The runs table, from the web page or from `search_runs`."""
    status = columns_named(view, "status")
    if not (status and columns_named(view, "run_id") and columns_named(view, "start_time source_type experiment_id")):
        return view
    sheet, short = view.sheet, {c: _MLFLOW_PREFIX.sub("", c) for c in view.sheet.columns}
    metrics = [c for c in sheet.columns if c.casefold().startswith("metric") and short[c] != c]
    kept = {short[c]: c for c in [*sheet.columns, *metrics]}  # of a parameter and a metric with one name, the metric
    view = view.dropping(set(sheet.columns).difference(kept.values())).renaming(short)
    named = {role: [short[c] for c in view.roles[role]] for role in options.named_columns if role in view.roles}
    guessed = {
        role: own for role, own in find_roles(view.sheet, ReadOptions()).items() if role in (*KEYS, "imbalance_ratio")
    }
    view = replace(view, roles={role: own for role, own in guessed.items() if own[0] not in _all(named)} | named)
    if names := columns_named(view, "mlflow.runName run_name name")[:1]:
        cells = view.sheet.cells
        view = view.with_columns(
            {names[0]: cells[names[0]].astype(object).fillna(cells[columns_named(view, "run_id")[0]])}
        )
    scores = [short[c] for c in metrics] or [c for c in view.others if names_a_metric(c)]
    return replace(view, of_a_tool=bool(metrics)).only([*scores, *asked_column(view, options)]).noting("MLflow runs.")


def _all(roles: dict[str, list[str]]) -> set[str]:
    return {column for columns in roles.values() for column in columns}


def numbered_runs(view: View, options: ReadOptions) -> View:
    """Runs named 'svm_fold0', 'svm_fold1' and so on are the resamples of one method."""
    column = next(iter(view.roles.get("method", []) or columns_named(view, "mlflow.runName run_name name")), None)
    if column is None or "n_train" in view.roles:
        return view
    names = read_labels(view.sheet, [column])
    found = [_RUN_NUMBER.search(name) for name in names.categories[:MAX_METHODS]]
    stems = [_RUN_NUMBER.sub("", name, 1).strip("_-. ") for name in names.categories] if any(found) else []
    if 2 * sum(map(bool, found)) <= len(found) or not all(stems) or not 1 < len(set(stems)) <= len(stems) / 2:
        return view
    view = view.with_columns({column: categorical(names.codes, stems)}).noting(f"The runs in '{column}' are numbered.")
    if view.roles.keys() & {"repeat", "fold"}:
        return view
    numbers = [match[1] if (match := _RUN_NUMBER.search(name)) else "" for name in names.categories]
    return view.with_columns({"run number": categorical(names.codes, numbers)}).with_roles(repeat=["run number"])
