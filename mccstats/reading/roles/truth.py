"""Whether a table holds predictions, and which of its columns is the truth, whatever they are called."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats
from mccstats.metrics.catalog import known_metric, words_of
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_like_a_dataset, share_of
from mccstats.reading.roles.keys import combined, labels_of
from mccstats.reading.roles.named_columns import named_subject_column
from mccstats.reading.roles.names import is_setting
from mccstats.reading.roles.prediction_columns import Output, find_outputs, kind_of, outputs_for
from mccstats.reading.roles.score_columns import number_columns
from mccstats.reading.roles.view import View
from mccstats.results import KEYS
from mccstats.sheets.cells import class_label, is_text, read_labels, read_numbers
from mccstats.sheets.headings import is_unnamed, role_of
from mccstats.sheets.sheet import clean_text

_FEWEST_ROWS = 20
_ROWS_TO_A_KEY = 10
_MOST_ROWS = 50_000  # that are weighed
_MOST_CLASSES = 50
_MOST_COLUMNS = 60
_TELLING = 3.5  # standard errors
_TRUTH_WORDS = {"true", "truth", "actual", "real", "gold", "label", "labels", "target", "class", "y", "gt", "observed"}


def find_predictions(view: View, options: ReadOptions) -> tuple[View, str, dict[str, Output]] | None:
    """The view with the method's column if it has one, the truth, and the outputs. None for a table of scores."""
    if options.truth_col:
        return _with_named_truth(view, view.sheet.find(options.truth_col, "--truth-col"))
    flagged = options.layout or options.transpose
    named = None if flagged else find_outputs(view)
    truth = named[0] if named else None
    if not named and not flagged and not _has_scores(view):
        truth = _truth_by_values(view)
    if truth is None and named_subject_column(options):
        raise view.sheet.refuse(
            "--cluster-col needs a row for each prediction, with columns such as 'y_true' and 'y_pred', but this "
            "is read as a table of scores.",
            mend="Drop the flag, or give the predictions.",
        )
    if truth is None:
        return None
    view = _with_method(view, truth)
    outputs = outputs_for(view, truth)
    return (view, truth, outputs) if outputs else None


def _with_named_truth(view: View, truth: str) -> tuple[View, str, dict[str, Output]]:
    view = _with_method(replace(view, roles={role: own for role, own in view.roles.items() if truth not in own}), truth)
    if not (outputs := outputs_for(view, truth)):
        raise view.sheet.refuse(
            "no other column holds its classes, or scores for them.", truth, mend="Check --truth-col."
        )
    return view, truth, outputs


def _has_scores(view: View) -> bool:
    """A column is named for a metric, the rows for datasets, or there are too few rows to a key."""
    sheet = view.sheet
    if len(sheet.cells) < _FEWEST_ROWS or sheet.printed or any(map(known_metric, view.others)):
        return True
    first = sheet.columns[0]
    if (
        first not in view.taken
        and share_of(list(map(clean_text, sheet.cells[first].head(20))), is_like_a_dataset) > 0.5
    ):
        return True
    fits = _fits(_sample(view))
    return bool(fits.size < _ROWS_TO_A_KEY * (fits.max() + 1))


def _sample(view: View) -> View:
    return view.rows(np.arange(len(view.sheet.cells)) < _MOST_ROWS)


def _fits(view: View) -> np.ndarray:
    keys = [column for role in KEYS for column in view.roles.get(role, [])]
    return combined([labels_of(view.sheet, key) for key in keys], len(view.sheet.cells))


def _with_method(view: View, truth: str) -> View:
    """A column of names is the method's if the truth is the same under each name, row by row."""
    if "method" in view.roles:
        return view
    names = [c for c in view.sheet.columns if c != truth and c not in view.taken and not role_of(c)]
    names = [c for c in names[:_MOST_COLUMNS] if is_text(view.sheet, c) and not kind_of(c)]
    return view.with_roles(method=[c for c in names if _is_same_for_each(view, truth, c)][:1])


def _is_same_for_each(view: View, truth: str, method: str) -> bool:
    methods, classes = labels_of(view.sheet, method), labels_of(view.sheet, truth)
    sizes = np.bincount(methods)
    if sizes.size < 2 or np.ptp(sizes) or sizes[0] < _ROWS_TO_A_KEY:
        return False
    by_method = classes[np.argsort(methods, kind="stable")].reshape(sizes.size, -1)
    if (by_method == by_method[0]).all():
        return bool(np.ptp(by_method[0]))
    others = [c for c in view.sheet.columns[:_MOST_COLUMNS] if c not in (truth, method)]
    for ids in (labels_of(view.sheet, column) for column in others):  # the rows may be in another order
        if ids.max() + 1 == sizes[0] and combined([ids, classes], ids.size).max() == ids.max():
            return bool(combined([ids, methods], ids.size).max() + 1 == ids.size)
    return False


def _truth_by_values(whole: View) -> str | None:
    """The column of classes that other columns predict. Raises `UnclearError` where it could be one of several."""
    view = _sample(whole)
    columns = [c for c in view.sheet.columns[:_MOST_COLUMNS] if c not in view.taken and not is_unnamed(c)]
    labels = {column: read_labels(view.sheet, [column], class_label) for column in columns}
    classes = [c for c, own in labels.items() if _are_classes(own) and not kind_of(c)]
    numbers = [read_numbers(view.sheet, [c]).values for c in number_columns(view.only(set(columns) - {*classes}))]
    chances = [values for values in numbers if ((values >= 0) & (values <= 1)).all()]
    predicted = [c for c in classes if _is_predicted(labels, c) or _is_separated(labels[c], c, chances)]
    if not predicted:
        return None
    constant = [c for c in predicted if _is_shared(whole, c)]
    few = [c for c in columns if 2 <= len(labels[c].categories) <= _MOST_CLASSES and not kind_of(c)]
    named = [c for c in few if _TRUTH_WORDS.intersection(words_of(c)) or _has_outputs_named_for_it(c, columns)]
    for likely in (constant, named):
        if len(likely) == 1 and likely[0] in predicted and len(named) < 2:
            return likely[0]
    ranked = sorted(
        {*predicted, *named}, key=lambda c: (c not in constant, c not in named, -_agreement(labels, predicted, c), c)
    )
    ways = [Way({"truth_col": column}, points=-place) for place, column in enumerate(ranked)]
    ways += [Way({"layout": layout}, points=-3) for layout in ("long", "wide")]
    raise UnclearError("the rows look like predictions, but no heading names the truth.", ways, place=[view.sheet.name])


def _are_classes(labels: pd.Categorical) -> bool:
    names = labels.categories
    few = 2 <= len(names) <= min(_MOST_CLASSES, len(labels) // 5)
    return few and bool(labels.notna().all()) and not names.str.match(r"-?\d*[.,]\d").any()


def _is_predicted(labels: dict[str, pd.Categorical], truth: str) -> bool:
    """Whether another column gives its class more often than chance would."""
    actual = labels[truth]
    chance = float((np.bincount(actual.codes) ** 2).sum() / len(actual) ** 2)
    needed = chance + _TELLING * np.sqrt(chance * (1 - chance) / len(actual))
    others = [own for c, own in labels.items() if c != truth and own.categories.isin(actual.categories).all()]
    return any((own.set_categories(actual.categories).codes == actual.codes).mean() > needed for own in others)


def _is_separated(actual: pd.Categorical, truth: str, chances: list[Floats]) -> bool:
    """Whether most columns of probabilities tell its two classes apart."""
    if len(actual.categories) > 2 or is_setting(truth):
        return False
    telling = [_separates(values, np.asarray(actual.codes == 1)) for values in chances]
    return 2 * sum(telling) >= len(telling) > 0


def _separates(scores: np.ndarray, positive: Bools) -> bool:
    """One class lies mostly above a half and the other below. A setting moves scores far less, or not across."""
    means = sorted([scores[positive].mean(), scores[~positive].mean()])
    error = scores.std() * np.sqrt(1 / positive.sum() + 1 / (~positive).sum())
    return bool(means[0] < 0.5 and means[1] - means[0] > max(0.1, _TELLING * error))


def _is_shared(view: View, column: str) -> bool:
    """Whether it is the same for every method, and is not simply a key that crosses with them."""
    methods = _with_method(view, column).roles.get("method", [])
    classes = labels_of(view.sheet, column)
    is_design = np.ptp(np.bincount(classes)) == 0 and not _TRUTH_WORDS.intersection(words_of(column))
    alike = [c for c in view.others if c != column and np.ptp(labels_of(view.sheet, c)) <= classes.max()]
    return len(methods) == 1 and _is_same_for_each(view, column, methods[0]) and (not is_design or bool(alike))


def _has_outputs_named_for_it(truth: str, columns: list[str]) -> bool:
    """'toxic_pred' beside 'toxic'."""
    return any(kind_of(column) and set(words_of(truth)) < set(words_of(column)) for column in columns)


def _agreement(labels: dict[str, pd.Categorical], columns: list[str], column: str) -> float:
    """Models that err apart agree more with the truth than with each other."""
    own = np.asarray(labels[column], dtype=object)
    return float(sum((own == np.asarray(labels[other], dtype=object)).mean() for other in columns))
