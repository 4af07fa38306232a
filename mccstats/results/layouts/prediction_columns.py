"""Which columns of a table of predictions hold the truth, the predicted labels and the scores."""

import re
from dataclasses import dataclass, field

from mccstats.results.layouts.prediction_subjects import subject_columns
from mccstats.results.layouts.view import View
from mccstats.results.names import is_setting
from mccstats.tabular.cells import class_label, is_text, read_labels
from mccstats.tabular.headings import squash

_SURE_TRUTH = {"ytrue", "truth", "groundtruth", "truelabel", "trueclass", "ytest", "actual", "obs", "observed", "true"}
_MAYBE_TRUTH = {"y", "label", "target", "class", "outcome"}
_WORDS = {
    "label": r"y[_ ]?pred(?:icted)?|y[_ ]?hat|pred(?:icted|ictions?)?(?:[_ .](?:label|class))?|response",
    "score": r"(?:y[_ ]?)?(?:pred_?)?(?:scores?|prob(?:a|ability)?)|decision(?:_function)?",
}
_EDGE = r"[_ .:-]"


@dataclass
class Output:
    """One method's columns. `by_class` has a column of scores for each class."""

    label: str | None = None
    score: str | None = None
    by_class: dict[str, str] = field(default_factory=dict)


def find_outputs(view: View) -> tuple[str, dict[str, Output]] | None:
    """The truth column, and the outputs by method; the name is empty unless the header gives it."""
    sure = [column for column in view.others if squash(column) in _SURE_TRUTH]
    if not (truths := sure or [column for column in view.others if squash(column) in _MAYBE_TRUTH]):
        return None
    truth, sheet = truths[0], view.sheet
    classes = set(read_labels(sheet, [truth], class_label).categories)
    outputs: dict[str, Output] = {}
    subjects = subject_columns(view, classes)
    others = [column for column in view.others if column != truth and column not in subjects]
    for column in others:
        kind, rest = _kind_and_rest(column)
        if rest in classes:  # 'prob.yes', '.pred_yes', or caret's plain 'yes'
            outputs.setdefault("", Output()).by_class[rest] = column
        elif kind and not (rest and "method" in view.roles):
            setattr(outputs.setdefault(rest, Output()), kind, column)
    if not sure and not any(output.label for output in outputs.values()):
        two_classes = classes in ({"0", "1"}, {"-1", "1"})
        return (truth, outputs) if outputs and two_classes and len(sheet.cells) >= 10 else None
    if not outputs and "method" not in view.roles:  # a column for each method, under its name
        for column in others:
            values = read_labels(sheet, [column], class_label).categories
            varied = len(values) > 1  # which tells a method named LR from a learning rate
            if set(values) <= classes and (varied or not is_setting(column)):
                outputs[column] = Output(label=column)
            elif not is_text(sheet, column) and (
                not is_setting(column) or (varied and values.str.match(r"-?\d*[.,]\d").any())
            ):
                outputs[column] = Output(score=column)
    return (truth, outputs) if outputs else None


def _kind_and_rest(column: str) -> tuple[str | None, str]:
    """'svm_proba' → ('score', 'svm')."""
    for kind in ("score", "label"):
        pattern = rf"\.?(?:{_WORDS[kind]})(?:{_EDGE}(.+))?|(.+?){_EDGE}(?:{_WORDS[kind]})"
        if match := re.fullmatch(pattern, column, re.IGNORECASE):
            return kind, match[1] or match[2] or ""
    return None, column
