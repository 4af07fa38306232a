"""A row for each prediction, from which the metrics and the imbalance ratio follow."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats, Ints
from mccstats.display.words import listing
from mccstats.limits import MAX_CLASSES
from mccstats.metrics.catalog import FROM_SCORES, describe_metric
from mccstats.metrics.confusion import FORMULAS, Confusion, undefined_labels
from mccstats.metrics.labels import positive_class
from mccstats.metrics.risks import Threshold, row_losses
from mccstats.metrics.sweep import score_metrics
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions, split_names
from mccstats.reading.roles.familiar_names import is_like_a_method, is_partition, is_test_partition
from mccstats.reading.roles.lines.non_results import KEEP_ALL
from mccstats.reading.roles.named_columns import columns_in_flags
from mccstats.reading.roles.prediction_columns import Output, kind_of
from mccstats.reading.roles.row_keys import (
    above_their_mean,
    id_column,
    read_row_keys,
    read_scores,
    refuse_unused_groups,
    rows_of_each,
)
from mccstats.reading.roles.sheet_results import Part, describe_roles, quoted
from mccstats.reading.roles.view import View
from mccstats.results import RunOutput, TestSet
from mccstats.sheets.cells import categorical, class_label, is_text, read_labels
from mccstats.sheets.headings import squash
from mccstats.sheets.sheet import Sheet

PLAINLY_POSITIVE = {"1", "true", "yes", "y", "pos", "positive"}
_AT_CHANCE, _CLEARLY_BETTER = 2, 4  # standard errors of MCC, which is about 1/√n by chance
_FAR_BELOW_CHANCE = 0.4  # ROC AUC


@dataclass(frozen=True)
class _ClassScores:
    """Arrays of rows × classes. `probabilities` is NaN for a method whose scores are on another scale.

    `ranking` orders the rows for each class. It is kept apart, since 1 − p would merge the smallest probabilities.
    """

    ranking: Floats
    probabilities: Floats


def read_predictions(view: View, truth: str, outputs: dict[str, Output], options: ReadOptions) -> Part:
    sheet, actual = view.sheet, _labels(view.sheet, truth)
    ids_in = sheet.find(options.item_col, "--item-col") if options.item_col else id_column(view)
    lines = read_row_keys(view, set(actual.categories), ids_in, options)
    keys, fits, method_codes = lines.keys, lines.fits, np.asarray(lines.keys["method"].cat.codes, np.intp)
    frames, test_sets, hard, surprises = [], list[TestSet](), list[str](), np.zeros(len(keys))
    for name, output in outputs.items():
        called = _labels(sheet, output.label) if output.label else None
        columns = output.by_class | ({"": output.score} if output.score else {})
        scores = {
            label: read_scores(sheet, column, fits if output.label else None) for label, column in columns.items()
        }
        hard += [name or method for method in _with_hard_scores(scores, keys["method"])]
        for rows in rows_of_each(keys["dataset"].cat.codes.to_numpy()):
            y, classes = _classes(sheet, truth, actual[rows], None if called is None else called[rows])
            stated = _stated_positive(sheet, rows)
            positive = _positive(sheet, classes, y, stated if options.positive is None else options.positive)
            predicted = None if called is None else classes.get_indexer(called.categories)[called.codes[rows]]
            own = {label or stated or "": v[rows] for label, v in scores.items() if not np.isnan(v[rows]).all()}
            scored = _class_scores(sheet, classes, own, predicted, method_codes[rows], options)
            if predicted is None and scored is None:
                raise sheet.refuse(f"{len(classes)} classes need predicted labels, or a score column for each.")
            members = list(rows_of_each(fits[rows]))
            runs = [_run(sheet, y, predicted, scored, member, positive, options) for member in members]
            predicted = np.empty_like(y)
            predicted[np.concatenate(members)] = np.concatenate([np.asarray(run.predicted) for run in runs])
            surprises[rows] += above_their_mean(1.0 * (y == predicted), fits[rows] * len(classes) + y)
            frame = keys.iloc[[rows[member[0]] for member in members]]
            measured = _metrics(y, predicted, scored.ranking if scored else None, members, len(classes), positive)
            measured |= _means_over_rows(runs)
            frame = frame.assign(**{column: values for column, values in measured.items() if column not in keys})
            frames.append(frame.assign(method=name) if name else frame)
            for method, member, run in zip(frames[-1]["method"], members, runs, strict=True):
                test_set = lines.test_set(rows[member], method, run)
                test_sets.append(replace(test_set, classes=tuple(classes), truth=y[member], positive=positive))
    used = [c for output in outputs.values() for c in (output.label, output.score, *output.by_class.values()) if c]
    if not options.cluster_col:
        refuse_unused_groups(lines, [truth, *used], surprises, len(actual.categories))
    part = _part(lines.view, pd.concat(frames), truth, used, ids_in, _labelling(test_sets, outputs))
    if describe_metric(options.metric or "").key == "net_benefit" and "net_benefit" not in part.metrics:
        mend = "Give probabilities, and that risk as in --threshold 0.15."
        raise sheet.refuse("net benefit depends on the risk at which one would act.", mend=mend)
    warning = (
        f"The scores of {listing(hard, 3)} are only 0 and 1, so they are labels. ROC AUC and average precision "
        "need graded scores, and understate such a model."
    )
    return replace(part, test_sets=tuple(test_sets), warnings=(warning,) if hard else ())


def _with_hard_scores(scores: dict[str, Floats], methods: "pd.Series[str]") -> list[str]:
    """The methods whose scores are all 0 or 1."""
    if not scores:
        return []
    graded = np.logical_or.reduce([(values != 0) & (values != 1) for values in scores.values()])
    return list(methods.cat.categories[np.bincount(methods.cat.codes, graded) == 0])


def _run(
    sheet: Sheet,
    y: Ints,
    predicted: Ints | None,
    scored: _ClassScores | None,
    rows: Ints,
    positive: int | None,
    options: ReadOptions,
) -> RunOutput:
    """Gather one run's output on its `rows`. Its labels follow from its scores where it has none, or on request."""
    run, is_binary = RunOutput(None if predicted is None else predicted[rows]), False
    if scored is not None and not np.isnan(ranking := scored.ranking[rows]).any():
        probabilities, is_binary = scored.probabilities[rows], ranking.shape[1] == 2
        are_probabilities = not np.isnan(probabilities).any()
        run = replace(run, item_scores=row_losses(y[rows], probabilities))
        if positive is not None:
            own = probabilities[:, positive] if are_probabilities else None
            run = replace(run, scores=ranking[:, positive], probabilities=own)
        if run.predicted is None and not is_binary:
            run = replace(run, predicted=ranking.argmax(axis=1))
    if options.threshold is None and run.predicted is not None:
        return run
    if not is_binary or positive is None:
        raise sheet.refuse("--threshold needs two classes, and scores from every method.", mend="Drop it.")
    if options.threshold is None:
        return run.at(Threshold(0 if run.probabilities is None else 0.5), y[rows], positive, weighed=False)
    threshold = Threshold.parse(options.threshold)
    if run.probabilities is not None and not 0 < threshold.value < 1:
        mend = "Give one between 0 and 1, such as 0.15 for 15%."
        raise sheet.refuse(
            f"the scores are probabilities, so --threshold {options.threshold} parts no rows.", mend=mend
        )
    return run.at(threshold, y[rows], positive)


def _means_over_rows(runs: list[RunOutput]) -> dict[str, list[float]]:
    names = dict.fromkeys(name for run in runs for name in run.item_scores)
    return {name: [float(np.mean(run.item_scores.get(name, np.nan))) for run in runs] for name in names}


def _labelling(test_sets: list[TestSet], outputs: dict[str, Output]) -> list[str]:
    """Say how the labels follow from the scores, if they do."""
    cut = [own for own in test_sets if any(run.threshold for runs in own.runs.values() for run in runs)]
    if cut:
        positives = dict.fromkeys(f"'{own.classes[own.positive or 0]}'" for own in cut)
        return [f"A row is called {listing(positives, 3, 'or')} where its score for that class reaches the threshold."]
    if all(output.label for output in outputs.values()):
        return []
    return ["Each row is given the class with the highest score."]


def _part(view: View, frame: pd.DataFrame, truth: str, used: list[str], ids: str | None, labelling: list[str]) -> Part:
    for column in ("method", "undefined"):
        codes, labels = pd.factorize(frame[column].astype(str))
        frame[column] = categorical(codes, list(labels))
    metrics = [metric for metric in [*FORMULAS, *FROM_SCORES, "brier", "log_loss", "net_benefit"] if metric in frame]
    found = ", ".join(filter(None, [describe_roles(view.roles), f"truth from '{truth}'"]))
    notes = [
        *view.notes,
        f"A row for each prediction: {found}; metrics follow from {listing([repr(c) for c in used])}.",
        *labelling,
    ]
    frame = frame.set_axis(view.sheet.cells.index[frame.index])
    read = filter(None, [truth, *used, ids, _positive_column(view.sheet)])
    return Part(view.sheet, frame, metrics, [*notes, *view.unused_note(list(read))])


def _labels(sheet: Sheet, column: str) -> pd.Categorical:
    labels = read_labels(sheet, [column], class_label)
    if (blank := labels.codes < 0).any():
        raise sheet.refuse("the label is missing.", column, blank, mend="Fill it in, or delete the row.")
    return labels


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
        probabilities = _where_probabilities(table, methods)
        if len(classes) == 2:  # of two logits, only the difference says which class is likelier
            table = np.where(np.isnan(probabilities), table - table[:, ::-1], table)
        return _ClassScores(table, probabilities)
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


def refuse_training_rows(view: View, used: set[str], options: ReadOptions) -> None:
    """Rows that a column marks as train and test are not one test set."""
    for column in view.sheet.columns:
        if (
            column in view.taken | used
            or column.casefold() in columns_in_flags(options)
            or not is_text(view.sheet, column)
        ):
            continue
        labels = list(read_labels(view.sheet, [column]).categories)
        if len(labels) > 1 and all(map(is_partition, labels)):
            ways = [Way({"where": [f"{column}={label}"]}, points=is_test_partition(label)) for label in labels]
            raise UnclearError(f"'{column}' marks the rows as {quoted(labels)}.", ways, place=[view.sheet.name])


def refuse_features(part: Part, outputs: dict[str, Output], options: ReadOptions) -> None:
    """A column that only its values made a method, and that predicts nothing where others do, may be a feature."""
    excluded = set(split_names(options.exclude, outputs))
    if KEEP_ALL in excluded or options.include or "mcc" not in part.frame:
        return
    rows = len(part.sheet.cells)
    errors = part.frame.groupby("method", observed=True)["mcc"].mean() * np.sqrt(rows)
    unnamed = [name for name, own in outputs.items() if name in (own.label, own.score) and not kind_of(name)]
    idle = [
        name for name in unnamed if errors[name] < _AT_CHANCE and not is_like_a_method(name) and name not in excluded
    ]
    if idle and errors.max() > _CLEARLY_BETTER:
        ways = [Way({"exclude": idle}, points=1), Way({"exclude": [KEEP_ALL]})]
        raise UnclearError(
            f"{quoted(idle)} predicts no better than chance, and may be no model.", ways, place=[part.sheet.name]
        )


def refuse_reversed_scores(part: Part, outputs: dict[str, Output], classes: list[str], options: ReadOptions) -> None:
    """Scores that rank the rows far worse than chance, for every method, are likely those of the other class."""
    if options.positive is not None or "roc_auc" not in part.frame or len(classes) != 2:
        return
    frame = part.frame.dropna(subset="roc_auc")
    if all(output.label for output in outputs.values()) and frame["mcc"].mean() < 0:  # the labels are as bad
        return
    areas, ratio = frame.groupby("method", observed=True)["roc_auc"].mean(), frame["imbalance_ratio"].mean()
    rows = len(part.sheet.cells) / max(len(areas), 1)
    by_chance = (1 + ratio) / np.sqrt(12 * rows * ratio)  # the SD of the AUC of random scores
    if areas.max() < min(_FAR_BELOW_CHANCE, 0.5 - _AT_CHANCE * by_chance):
        problem = (
            f"no method's ROC AUC is above {areas.max():.2f}, so the scores may be those of "
            "the other class. Say which class they are for."
        )
        ways = [Way({"positive": label}, points=label.casefold() not in PLAINLY_POSITIVE) for label in classes]
        raise UnclearError(problem, ways, place=[part.sheet.name])
