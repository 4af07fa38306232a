"""The files of other tools. Each function knows one tool's columns, and leaves any other sheet as it is."""

import re
from dataclasses import replace

import numpy as np

from mccstats.limits import MAX_METHODS
from mccstats.metrics.catalog import describe_metric, match_metric, names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.named import find_roles
from mccstats.reading.roles.view import View
from mccstats.reading.tools.sklearn_objects import BEST_CANDIDATE, PLACE_IN_ARRAY
from mccstats.results import KEYS
from mccstats.sheets.cells import categorical, read_labels, read_numbers
from mccstats.sheets.headings import is_unnamed, squash

_WEKA_SCORES = "Percent_correct Kappa_statistic Matthews_correlation F_measure IR_precision IR_recall Area_under_ROC "
_WEKA_SCORES += "Area_under_PRC True_negative_rate Root_mean_squared_error Elapsed_Time_training Elapsed_Time_testing"
_WEKA_RATIOS = "Matthews_correlation F_measure IR_precision IR_recall True_negative_rate"
_SEARCH_OUTPUT = re.compile(r"(split\d+|mean|std|rank)_", re.IGNORECASE)
_RUN_NUMBER = re.compile(r"[ _.-]((?:fold|seed|run|rep)[ _=-]?\d+)(?![^\W_])", re.IGNORECASE)
_PR_SUMMARY = {"AUC": "PR AUC", "F": "F1"}
_MLFLOW_PREFIX = re.compile(r"^(params?|metrics?|tags?)[./]", re.IGNORECASE)


def _named(view: View, names: str) -> list[str]:
    """The columns with these names, in any letter case and punctuation."""
    columns = {squash(column): column for column in view.sheet.columns}
    return [columns[key] for name in names.split() if (key := squash(name)) in columns]


def _asked(view: View, options: ReadOptions) -> list[str]:
    found = options.metric and match_metric(options.metric, view.others)
    return [found] if found else []


def _with_variant(view: View, name: list[str], variant: list[str]) -> list[str]:
    """The columns that name a method: `variant` too, if one name has several."""
    if not (name and variant):
        return name or variant
    plain, full = (len(read_labels(view.sheet, columns).categories) for columns in (name, name + variant))
    return name + variant if full > plain else name


def weka(view: View, options: ReadOptions) -> View:
    if len(_named(view, "Key_Dataset Key_Scheme")) < 2:
        return view
    view = view.with_roles(
        method=_with_variant(view, _named(view, "Key_Scheme"), _named(view, "Key_Scheme_options")),
        dataset=_named(view, "Key_Dataset"),
        repeat=_named(view, "Key_Run"),
        fold=_named(view, "Key_Fold"),
        n_train=_named(view, "Number_of_training_instances"),
        n_test=_named(view, "Number_of_testing_instances"),
    )
    ratios = {column: read_numbers(view.sheet, [column]).values for column in _named(view, _WEKA_RATIOS)}
    if ratios and _named(view, "Percent_correct"):  # Weka writes NaN for 0/0
        scored = ~np.isnan(read_numbers(view.sheet, _named(view, "Percent_correct")).values)
        patterns, codes = np.unique(np.isnan(list(ratios.values())) & scored, axis=1, return_inverse=True)
        keys = np.array([describe_metric(column).key for column in ratios])
        undefined = categorical(codes.ravel(), [" ".join(keys[pattern]) for pattern in patterns.T])
        filled = {column: np.where(scored, np.nan_to_num(values), values) for column, values in ratios.items()}
        view = view.with_columns(filled | {"undefined": undefined}).with_roles(undefined=["undefined"])
    note = (
        "Weka Experimenter results. Weka takes MCC, F1, precision, recall and AUC for one class, by default the first."
    )
    return view.only([*_named(view, _WEKA_SCORES), *_asked(view, options)]).noting(note)


def search_results(view: View, options: ReadOptions) -> View:
    """scikit-learn's `cv_results_`."""
    columns = view.sheet.columns
    settings = _named(view, "params") or [c for c in columns if c.casefold().startswith("param_")]
    scores = [c for c in columns if re.match(r"split\d+_test_", c, re.IGNORECASE)]
    scores = scores or [c for c in columns if re.match(r"(mean|std)_test_", c, re.IGNORECASE)]
    if not (settings and scores):
        return view
    if "method" not in options.named_columns:
        view = replace(view, roles=view.roles | {"method": view.roles.get("method", []) + settings})
    if rounds := [c for c in view.roles.get("repeat", []) if squash(c) == "iter" and not options.repeat_col]:
        if len(read_labels(view.sheet, rounds).categories) > 1:
            raise view.sheet.refuse(
                "a halving search scores each round on other rows.", mend="Choose one with --where iter=0."
            )
        view = replace(view, roles={role: c for role, c in view.roles.items() if role != "repeat"})
    view = view.noting("scikit-learn's cv_results_: each candidate is a method.")
    return _with_distinct_draws(view, settings, scores).only(scores)


def _with_distinct_draws(view: View, settings: list[str], scores: list[str]) -> View:
    """A random search can draw a candidate again. The same scores count once, and others get a number."""
    sheet = view.sheet
    index = [c for c in sheet.columns[:1] if is_unnamed(c)]
    stacked = any(sheet.cells[c].duplicated().any() for c in index)  # several searches in one table
    if stacked or len(read_labels(sheet, settings).categories) == len(sheet.cells):
        return view
    given = [c for c in sheet.columns if c not in index and not _SEARCH_OUTPUT.match(c)]
    cells = sheet.cells[given + scores].map(str)
    if not cells.duplicated(given).any():
        return view
    fresh = ~cells.duplicated().to_numpy()
    draws = cells[fresh].groupby(given).cumcount()
    view = replace(view, sheet=sheet.rows(fresh))
    if draws.any():
        view = view.with_columns({"draw": [f"draw {earlier + 1}" if earlier else "" for earlier in draws]})
        view = replace(view, roles=view.roles | {"method": [*view.roles["method"], "draw"]})
    return view.noting("A candidate was drawn more than once. Draws with the same scores count as one method.")


def best_candidate(view: View, options: ReadOptions) -> View:
    """One of a dict of fitted searches."""
    if BEST_CANDIDATE not in view.sheet.columns or len(view.sheet.cells) != 1:
        return view
    settings = view.sheet.cells[BEST_CANDIDATE].iloc[0]
    warning = (
        "Each search's best candidate was chosen on the splits that score it, which favours the larger search. "
        "For a fair comparison, pass each search's cross_val_score."
    )
    view = replace(view.dropping([BEST_CANDIDATE]), warnings=(*view.warnings, warning))
    return _without_stem(view).noting(f"The search '{view.sheet.stem}' stands for its best candidate, {settings}.")


def score_array(view: View, options: ReadOptions) -> View:
    """One of a dict of arrays from `cross_val_score`."""
    if PLACE_IN_ARRAY not in view.sheet.columns:
        return view
    note = "Each array is read as from cross_val_score: one method's scores on the same splits, in order."
    return _without_stem(view).with_roles(repeat=[PLACE_IN_ARRAY]).noting(note)


def _without_stem(view: View) -> View:
    """A file's name hints at its metric, but a method's name, such as 'focal_loss', does not."""
    return replace(view, sheet=replace(view.sheet, stem=""))


def cross_validate_results(view: View, options: ReadOptions) -> View:
    """scikit-learn's `cross_validate`, whose rows are its splits, in order."""
    if len(_named(view, "fit_time score_time")) < 2 or view.roles.keys() & {"repeat", "fold"}:
        return view
    sheet = view.sheet
    if index := [c for c in sheet.columns[:1] if is_unnamed(c) and sheet.cells[c].duplicated().any()]:
        return view.with_roles(repeat=index).noting("scikit-learn's cross_validate: the index numbers the splits.")
    owners = [read_labels(sheet, view.roles[role]).codes for role in ("dataset", "method") if role in view.roles]
    place = sheet.cells.groupby(owners).cumcount().to_numpy() if owners else np.arange(len(sheet.cells))
    note = "scikit-learn's cross_validate: each method's rows are its splits, in order."
    return view.with_columns({"row order": place}).with_roles(repeat=["row order"]).noting(note)


def mlr3(view: View, options: ReadOptions) -> View:
    """`resampling_id` tells whether the iterations are folds, and which of them are the same split."""
    kind = _named(view, "resampling_id")
    if not kind or "repeat" not in view.roles or "fold" in view.roles:
        return view
    if list(read_labels(view.sheet, kind).categories) == ["cv"]:
        return replace(view, roles={"fold" if role == "repeat" else role: c for role, c in view.roles.items()})
    # A learner under several resamplings is refused later, with the advice to choose one.
    if _varies_within(view, kind, ["dataset"]) and not _varies_within(view, kind, ["dataset", "method"]):
        view = replace(view, roles=view.roles | {"repeat": list(dict.fromkeys(kind + view.roles["repeat"]))})
        return view.noting(f"mlr3: iterations are paired only where they have the same '{kind[0]}'.")
    return view


def _varies_within(view: View, columns: list[str], roles: list[str]) -> bool:
    """Whether rows that agree in these roles differ in these columns."""
    keys = [column for role in roles for column in view.roles.get(role, [])]
    groups = len(read_labels(view.sheet, keys).categories) if keys else 1
    return len(read_labels(view.sheet, keys + columns).categories) > groups


def caret_pr_summary(view: View, options: ReadOptions) -> View:
    """caret's `prSummary`, for one model or in `resamples()`, where a heading is 'model~metric'."""
    sheet = view.sheet
    headings = {column: column.rpartition("~") for column in sheet.columns}
    if not {"Resample", "Precision", "Recall", *_PR_SUMMARY} <= {metric for _, _, metric in headings.values()}:
        return view
    names = {c: model + tilde + _PR_SUMMARY.get(metric, metric) for c, (model, tilde, metric) in headings.items()}
    if len(set(names.values())) < len(names):
        return view
    view = replace(view, sheet=replace(sheet, cells=sheet.cells.rename(columns=names)))
    return view.noting("caret's prSummary: 'AUC' is the area under the precision-recall curve, and 'F' is F1.")


def tidymodels(view: View, options: ReadOptions) -> View:
    """`collect_metrics()`, summarised or not."""
    if ".metric" not in map(str.casefold, view.sheet.columns):
        return view
    roles = {role: columns for role, columns in view.roles.items() if not columns[0].startswith(".")}
    if "method" not in options.named_columns:
        name = _named(view, "wflow_id") or roles.get("method", [])
        roles |= {"method": found} if (found := _with_variant(view, name, _named(view, ".config"))) else {}
    view = replace(view, roles=roles).with_roles(repeat=[] if "fold" in roles else _named(view, "id id2"))
    return view.only(_named(view, ".metric .estimate mean")).noting("tidymodels' collect_metrics().")


def mlflow(view: View, options: ReadOptions) -> View:
    """The runs table, from the web page or from `search_runs`."""
    status = _named(view, "status")
    if not (status and _named(view, "run_id") and _named(view, "start_time source_type experiment_id")):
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
    if names := _named(view, "mlflow.runName run_name name")[:1]:
        cells = view.sheet.cells
        view = view.with_columns({names[0]: cells[names[0]].astype(object).fillna(cells[_named(view, "run_id")[0]])})
    scores = [short[c] for c in metrics] or [c for c in view.others if names_a_metric(c)]
    return replace(view, of_a_tool=bool(metrics)).only([*scores, *_asked(view, options)]).noting("MLflow runs.")


def _all(roles: dict[str, list[str]]) -> set[str]:
    return {column for columns in roles.values() for column in columns}


def optuna(view: View, options: ReadOptions) -> View:
    """`trials_dataframe()`."""
    values = [c for c in view.others if re.match(r"values?(_|$)|user_attrs_", c)]
    number = _named(view, "number")
    if not (values and number and any(re.match("params_|datetime_start", c) for c in view.sheet.columns)):
        return view
    view = replace(view, of_a_tool=True)
    if "method" in view.roles or "method" in options.named_columns:
        return view.only(values)
    return view.with_roles(method=number).only(values).noting("Optuna's trials: each is a method.")


def numbered_runs(view: View, options: ReadOptions) -> View:
    """Runs named 'svm_fold0', 'svm_fold1' and so on are the resamples of one method."""
    column = next(iter(view.roles.get("method", []) or _named(view, "mlflow.runName run_name name")), None)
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


TOOLS = [
    weka,
    search_results,
    best_candidate,
    score_array,
    cross_validate_results,
    mlr3,
    caret_pr_summary,
    tidymodels,
    mlflow,
    optuna,
    numbered_runs,
]
