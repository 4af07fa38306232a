"""A row for each prediction, from which the metrics and the imbalance ratio follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.display.words import listing
from mccstats.limits import MAX_CLASSES
from mccstats.metrics.catalog import FROM_SCORES
from mccstats.metrics.confusion import FORMULAS, Confusion, undefined_labels
from mccstats.metrics.labels import positive_class
from mccstats.metrics.sweep import score_metrics
from mccstats.results.key_columns import read_keys
from mccstats.results.keys import KEYS
from mccstats.results.layouts.prediction_columns import Output
from mccstats.results.layouts.prediction_subjects import Subjects, find_subjects, refuse_unused_groups
from mccstats.results.layouts.view import View
from mccstats.results.model import Predictions
from mccstats.results.names import method_in
from mccstats.results.options import ReadOptions
from mccstats.results.roles import SUBJECT
from mccstats.results.sheet_results import Part, describe_roles
from mccstats.tabular.cells import categorical, class_label, constant, read_labels, read_numbers
from mccstats.tabular.headings import squash
from mccstats.tabular.sheet import Sheet

PLAINLY_POSITIVE = {"1", "true", "yes", "y", "pos", "positive"}
_ROW_IDS = {"id", "rowid", "rowids", "row", "rowindex", "index", "sampleid", "sample", "instance", "instanceid"}


@dataclass(frozen=True)
class _ClassScores:
    """Arrays of rows × classes. `probabilities` is NaN for a method whose scores are on another scale.

    `ranking` orders the rows for each class. It is kept apart, since 1 − p would merge the smallest probabilities.
    """

    ranking: Floats
    probabilities: Floats

    def likeliest(self) -> Ints:
        return np.asarray(np.where(np.isnan(self.probabilities), self.ranking, self.probabilities).argmax(axis=1))


def read_predictions(view: View, truth: str, outputs: dict[str, Output], options: ReadOptions) -> Part:
    sheet = view.sheet
    keys = pd.DataFrame(read_keys(sheet, view.roles))
    keys["method"] = keys["method"] if "method" in keys else constant(method_in(sheet.stem), len(keys))
    key_names = [key for key in KEYS if key in keys]
    group = np.asarray(keys.groupby(key_names, observed=True).ngroup(), dtype=np.intp)
    actual = _labels(sheet, truth)
    subjects, choice = find_subjects(view, set(actual.categories), group, options)
    ids = _row_ids(view, group, subjects)
    one_test_set = all(len(keys[key].cat.categories) == 1 for key in key_names if key != "method")
    about_rows: dict[str, Any] = {"ids": ids}
    if one_test_set and subjects:
        about_rows |= {"subjects": subjects.names(group, ids), "subject_column": subjects.column}
        view = view.with_roles(subject=[subjects.column])
    view = view.noting(*choice) if one_test_set else view
    frames, kept, method_codes = [], dict[str, Predictions](), np.asarray(keys["method"].cat.codes, np.intp)
    hard, surprises = list[str](), np.zeros(len(keys))
    for name, output in outputs.items():
        called = _labels(sheet, output.label) if output.label else None
        columns = output.by_class | ({"": output.score} if output.score else {})
        optional = group if output.label else None
        scores = {label: _scores(sheet, column, optional) for label, column in columns.items()}
        hard += [name or method for method in _with_hard_scores(scores, keys["method"])]
        for rows in _runs(keys["dataset"].cat.codes.to_numpy()):
            y, classes = _classes(sheet, truth, actual[rows], None if called is None else called[rows])
            stated = _stated_positive(sheet, rows)
            positive = _positive(sheet, classes, y, stated if options.positive is None else options.positive)
            predicted = None if called is None else classes.get_indexer(called.categories)[called.codes[rows]]
            own = {label or stated or "": v[rows] for label, v in scores.items() if not np.isnan(v[rows]).all()}
            scored = _class_scores(sheet, classes, own, predicted, method_codes[rows], options)
            if predicted is None:
                if scored is None:
                    raise sheet.refuse(f"{len(classes)} classes need predicted labels, or a score column for each.")
                predicted = scored.likeliest()
            members, right = list(_runs(group[rows])), pd.Series(1.0 * (y == predicted))
            surprises[rows] += right - right.groupby(group[rows] * len(classes) + y).transform("mean")
            frame = keys.iloc[[rows[member[0]] for member in members]]
            measured = _metrics(y, predicted, scored.ranking if scored else None, members, len(classes), positive)
            frame = frame.assign(**{column: values for column, values in measured.items() if column not in keys})
            frames.append(frame.assign(method=name) if name else frame)
            if one_test_set:
                label = None if positive is None else classes[positive]
                whole = Predictions(classes.to_numpy()[y], classes.to_numpy()[predicted], positive=label, **about_rows)
                for method, member in zip(frames[-1]["method"], members, strict=True):
                    kept[method] = _with_scores(whole.take(member), scored, member, positive)
    used = [c for output in outputs.values() for c in (output.label, output.score, *output.by_class.values()) if c]
    if one_test_set and not subjects and not options.cluster_col:
        unused = [column for column in sheet.columns if column not in {truth, *used, *view.taken}]
        refuse_unused_groups(view, unused, group, surprises, len(actual.categories))
    part = _part(view, pd.concat(frames), truth, used, kept, labelled=all(one.label for one in outputs.values()))
    warning = (
        f"The scores of {listing(hard, 3)} are only 0 and 1, so they are labels. ROC AUC and average precision "
        "need graded scores, and understate such a model."
    )
    return replace(part, warnings=(warning,)) if hard else part


def _with_hard_scores(scores: dict[str, Floats], methods: "pd.Series[str]") -> list[str]:
    """The methods whose scores are all 0 or 1."""
    if not scores:
        return []
    graded = np.logical_or.reduce([(values != 0) & (values != 1) for values in scores.values()])
    return list(methods.cat.categories[np.bincount(methods.cat.codes, graded) == 0])


def _with_scores(own: Predictions, scored: _ClassScores | None, rows: Ints, positive: int | None) -> Predictions:
    if scored is None or positive is None:
        return own
    scores, probabilities = scored.ranking[rows, positive], scored.probabilities[rows, positive]
    if np.isnan(scores).any():
        return own
    return replace(own, scores=scores, probabilities=None if np.isnan(probabilities).any() else probabilities)


def _part(
    view: View, frame: pd.DataFrame, truth: str, used: list[str], kept: dict[str, Predictions], *, labelled: bool
) -> Part:
    for column in ("method", "undefined"):
        codes, labels = pd.factorize(frame[column].astype(str))
        frame[column] = categorical(codes, list(labels))
    metrics = [metric for metric in [*FORMULAS, "roc_auc", "average_precision"] if metric in frame]
    found = ", ".join(filter(None, [describe_roles(view.roles), f"truth from '{truth}'"]))
    notes = [
        *view.notes,
        f"A row for each prediction: {found}; metrics follow from {listing([repr(c) for c in used])}.",
    ]
    if not labelled:
        notes.append("Labels follow from the scores: the likeliest class for probabilities, else the sign.")
    frame = frame.set_axis(view.sheet.cells.index[frame.index])
    return Part(
        view.sheet,
        frame,
        metrics,
        [*notes, *view.unused_note([truth, *used, _positive_column(view.sheet) or truth])],
        predictions=kept,
    )


def _runs(codes: np.ndarray) -> Iterator[Ints]:
    """The rows of each code."""
    order = np.argsort(codes, kind="stable")
    return iter(np.split(order, np.flatnonzero(np.diff(codes[order])) + 1))


def _labels(sheet: Sheet, column: str) -> pd.Categorical:
    labels = read_labels(sheet, [column], class_label)
    if (blank := labels.codes < 0).any():
        raise sheet.refuse("the label is missing.", column, blank, mend="Fill it in, or delete the row.")
    return labels


def _scores(sheet: Sheet, column: str, fits: np.ndarray | None) -> Floats:
    """Where there are labels too, one of the `fits` may have no scores at all."""
    scores = read_numbers(sheet, [column]).values
    blank = np.isnan(scores)
    if fits is not None and blank.any():
        blank &= np.isin(fits, fits[~blank])
    if blank.any():
        raise sheet.refuse("the score is missing.", column, blank, mend="Fill it in, or delete the row.")
    return scores


def _stated_positive(sheet: Sheet, rows: Ints) -> str | None:
    """The class that a 'positive_class' column gives for one dataset's rows."""
    if (column := _positive_column(sheet)) is None:
        return None
    labels = read_labels(replace(sheet, cells=sheet.cells[[column]].iloc[rows]), [column], class_label).categories
    if len(labels) > 1:
        raise sheet.refuse(f"one dataset has the positive classes {listing(labels)}.", column, mend="Give it one.")
    return next(iter(labels), None)


def _positive_column(sheet: Sheet) -> str | None:
    return next((column for column in sheet.columns if squash(column) == "positiveclass"), None)


def _row_ids(view: View, group: np.ndarray, subjects: Subjects | None) -> np.ndarray | None:
    """The column that tells which test row a prediction is for. A row that is predicted twice is refused."""
    sheet = view.sheet
    column = next((c for c in sheet.columns if squash(c) in _ROW_IDS and c not in view.roles.get(SUBJECT, [])), None)
    if column is None:
        return None
    ids = sheet.cells[column].to_numpy()
    if subjects and _repeated(group, ids).any():  # the rows may be numbered within each subject
        ids = np.asarray(read_labels(sheet, [subjects.column, column]), dtype=object)
    if (again := _repeated(group, ids)).any():
        problem = (
            "this row is predicted twice. Name what tells them apart with --method-col or --repeat-col, or use --where."
        )
        raise sheet.refuse(f"{problem} If the column names subjects, add --cluster-col '{column}'.", column, again)
    return ids


def _repeated(group: np.ndarray, ids: np.ndarray) -> Bools:
    return pd.DataFrame({"group": group, "id": ids}).duplicated().to_numpy()


def _classes(sheet: Sheet, truth: str, actual: pd.Categorical, called: pd.Categorical | None) -> tuple[Ints, pd.Index]:
    """Each row's place among one dataset's classes, and those classes."""
    classes = actual.remove_unused_categories().categories
    guessed = classes if called is None else called.remove_unused_categories().categories
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise sheet.refuse(f"a dataset needs 2 to {MAX_CLASSES} classes; this has {len(classes):,}.", truth)
    if len(strange := guessed.difference(classes)) and (len(classes) == 2 or len(strange) >= len(guessed)):
        raise sheet.refuse(
            f"'{strange[0]}' is predicted, but the true labels are {listing(classes)}.",
            mend="Spell both alike; a column of scores should be named 'y_score'.",
        )
    classes = classes.append(strange[:MAX_CLASSES])
    return classes.get_indexer(actual.categories)[actual.codes], classes


def _positive(sheet: Sheet, classes: pd.Index, y: Ints, given: object) -> int | None:
    stated = None if given is None else class_label(str(given))
    if stated is not None and stated not in classes:
        raise sheet.refuse(f"--positive must be one of the classes, {listing(classes, last='or')}; got '{stated}'.")
    return positive_class(classes.to_numpy(), np.bincount(y), stated)


def _class_scores(
    sheet: Sheet,
    classes: pd.Index,
    scores: dict[str, Floats],
    predicted: Ints | None,
    methods: Ints,
    options: ReadOptions,
) -> _ClassScores | None:
    """Each row's score for each class, or None where the file has too few."""
    if all(label in scores for label in classes):
        table = np.column_stack([scores[label] for label in classes])
        return _ClassScores(table, _where_probabilities(table, methods))
    if len(classes) > 2 or not scores:
        return None
    label, values = next(iter(scores.items()))
    plain = [name for name in classes if name.casefold() in PLAINLY_POSITIVE and "2" not in classes]
    scored = ~np.isnan(values)
    if not label and predicted is not None and 0 < predicted[scored].mean() < 1:
        of_first, of_second = (values[scored & (predicted == k)] for k in (0, 1))
        if values[scored].min() >= 0.5 and values[scored].max() <= 1:  # the confidence in the predicted label
            values, of_first = np.where(predicted == 1, values, 1 - values), 1 - of_first
        label = classes[int(of_second.mean() >= of_first.mean())]
    elif not label and (options.positive is not None or plain):
        label = plain[0] if options.positive is None else class_label(str(options.positive))
    if label not in classes:
        raise sheet.refuse(
            f"the scores could be those of {listing(classes, last='or')}.", mend="Say which with --positive."
        )
    order = [1, 0] if label == classes[1] else [0, 1]
    ranking, probabilities = (np.column_stack([values, other])[:, order] for other in (-values, 1 - values))
    return _ClassScores(ranking, _where_probabilities(probabilities, methods))


def _where_probabilities(table: Floats, methods: Ints) -> Floats:
    """The table, with NaN for each method that has a score outside [0, 1]."""
    unbounded = np.unique(methods[((table < 0) | (table > 1)).any(axis=1)])
    return np.where(np.isin(methods, unbounded)[:, None], np.nan, table)


def _metrics(
    y: Ints, predicted: Ints, table: Floats | None, members: list[Ints], k: int, positive: int | None
) -> dict[str, Any]:
    """For each group of one dataset's rows."""
    margins = [
        [np.bincount(labels, minlength=k) for labels in (y[rows][y[rows] == predicted[rows]], y[rows], predicted[rows])]
        for rows in members
    ]
    right, actual, called = np.array(margins, dtype=float).transpose(1, 2, 0)
    c = Confusion(right, actual, called, positive)
    codes, labels = undefined_labels(c)
    sizes = np.bincount(y)
    columns = {name: formula(c) for name, formula in FORMULAS.items()}
    if table is not None:
        areas = [
            {} if np.isnan(table[rows]).any() else score_metrics(y[rows], table[rows], positive) for rows in members
        ]
        columns |= {name: np.array([area.get(name, np.nan) for area in areas]) for name in FROM_SCORES}
    return {**columns, "undefined": np.array(labels)[codes], "imbalance_ratio": sizes.max() / sizes[sizes > 0].min()}
