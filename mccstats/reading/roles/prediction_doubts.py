"""Rows and columns of a table of predictions that may be none."""

import numpy as np

from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions, split_names
from mccstats.reading.roles.familiar_names import is_like_a_method, is_partition, is_test_partition
from mccstats.reading.roles.lines.vetting import KEEP_ALL
from mccstats.reading.roles.named import columns_in_flags
from mccstats.reading.roles.prediction_columns import Output, kind_of
from mccstats.reading.roles.predictions import PLAINLY_POSITIVE
from mccstats.reading.roles.sheet_results import Part, quoted
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import is_text, read_labels

_AT_CHANCE, _CLEARLY_BETTER = 2, 4  # standard errors of MCC, which is about 1/√n by chance
_FAR_BELOW_CHANCE = 0.4  # ROC AUC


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
