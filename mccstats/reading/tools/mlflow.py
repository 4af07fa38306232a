"""MLflow's table of runs, and the numbered names that runs have there and in other trackers."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np

from mccstats.limits import MAX_METHODS
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.named_columns import find_roles
from mccstats.reading.roles.view import View, may_be_a_label
from mccstats.reading.tools.columns import asked_column, columns_named
from mccstats.results import KEYS
from mccstats.sheets.cells import categorical, is_text, read_labels

_RUN_NUMBER = re.compile(r"[ _.-]((?:fold|seed|run|rep)[ _=-]?\d+)(?![^\W_])", re.IGNORECASE)
_RUN_NAMES = "mlflow.runName run_name name"
_MOST_FACTORS = 3  # so few parameters may be a method, a dataset and a resample under unusual names
_MLFLOW_PREFIX = re.compile(r"^(params?|metrics?|tags?)[./]", re.IGNORECASE)


def _is_mlflow(view: View) -> bool:
    return all(columns_named(view, names) for names in ("status", "run_id", "start_time source_type experiment_id"))


def mlflow(view: View, options: ReadOptions) -> View:
    """The runs table, from the web page or from `search_runs`."""
    if not _is_mlflow(view):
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
    if names := columns_named(view, _RUN_NAMES)[:1]:
        cells = view.sheet.cells
        view = view.with_columns(
            {names[0]: cells[names[0]].astype(object).fillna(cells[columns_named(view, "run_id")[0]])}
        )
    scores = [short[c] for c in metrics] or [c for c in view.others if names_a_metric(c)]
    return replace(view, of_a_tool=bool(metrics)).only([*scores, *asked_column(view, options)]).noting("MLflow runs.")


def _all(roles: dict[str, list[str]]) -> set[str]:
    return {column for columns in roles.values() for column in columns}


def numbered_runs(view: View, options: ReadOptions) -> View:
    """Names such as 'svm_fold0' and 'svm_fold1' are those of one method, or one dataset, and its resamples."""
    named = [*view.roles.get("method", columns_named(view, _RUN_NAMES))[:1], *view.roles.get("dataset", [])]
    first = [column for column in view.sheet.columns[:1] if column not in view.taken and is_text(view.sheet, column)]
    return view if "n_train" in view.roles else reduce(_without_run_numbers, named or first, view)


def _without_run_numbers(view: View, column: str) -> View:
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


def runs_of_a_search(view: View, options: ReadOptions) -> View:
    """Where many parameters vary, each setting of them is a method, under the name of its first run."""
    if not _is_mlflow(view) or "method" in options.named_columns:
        return view
    cells = view.sheet.cells
    models = [column for column in view.roles.get("method", []) if cells[column].nunique() > 1]
    places = [column for role in KEYS if role != "method" for column in view.roles.get(role, [])]
    varying = [column for column in _parameters(view) if cells[column].nunique() > 1]
    if len(varying) <= _MOST_FACTORS or (models + places and not cells.duplicated(models + places).any()):
        return view
    settings = cells.groupby(models + varying, dropna=False, observed=True, sort=False).ngroup().to_numpy()
    firsts = np.unique(settings, return_index=True)[1]
    n_places = len(cells[places].drop_duplicates()) if places else 1
    repeated = cells[places].assign(setting=settings).duplicated().any()
    if repeated or len(firsts) * n_places != len(cells):  # they were not all run once on each dataset and resample
        return view
    naming = columns_named(view, f"{_RUN_NAMES} run_id")
    column = next((column for column in naming if cells[column].iloc[firsts].is_unique), naming[-1])
    view = view.with_columns({column: cells[column].to_numpy()[firsts][settings]})
    view = replace(view, roles=view.roles | {"method": list(dict.fromkeys([*models, column]))})
    return view.noting(f"{len(varying)} parameters vary. Each setting is a method, named after its first run.")


def _parameters(view: View) -> list[str]:
    """The columns of parameters that have no role. In the web page's download, they have no prefix to tell them by."""
    columns = view.sheet.columns
    prefixed = [column for column in columns if view.in_file.get(column, "").startswith("param")]
    after_status = columns[columns.index(columns_named(view, "status")[0]) + 1 :]
    plain = [column for column in after_status if column in view.spare and may_be_a_label(view.sheet.cells[column])]
    passed = view.taken.union(columns_named(view, _RUN_NAMES))
    return [column for column in (prefixed if view.of_a_tool else plain) if column not in passed]
