"""Which columns of a table of predictions hold the truth, the predicted labels and the scores."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from mccstats.metrics.catalog import known_metric, words_of
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.roles.names import is_setting
from mccstats.reading.roles.row_keys import subject_columns
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import class_label, is_text, read_labels, read_numbers
from mccstats.sheets.headings import squash

_SURE_TRUTH = {"ytrue", "truth", "groundtruth", "truelabel", "trueclass", "ytest", "actual", "obs", "observed", "true"}
_MAYBE_TRUTH = {"y", "label", "target", "class", "outcome"}
_WORDS = {
    "label": r"y[_ ]?pred(?:icted)?|y[_ ]?hat|pred(?:icted|ictions?)?(?:[_ .](?:label|class))?|response",
    "score": r"(?:y[_ ]?)?(?:pred_?)?(?:scores?|prob(?:a|ability)?)|decision(?:_function|(?!.tree))",
}
_SAMPLE = 1_000  # rows
_NAMED_TRUTH = re.compile(r"(?i)^(true|actual)[_ .](?!pos|neg)|[_ .](true|truth|actual)$")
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
    if not sure and any(kind_of(column) == "label" for column in view.others):
        sure = [column for column in view.others if _NAMED_TRUTH.search(column) and not known_metric(column)]
    if not (truths := sure or [column for column in view.others if squash(column) in _MAYBE_TRUTH]):
        return None
    truth = truths[0]
    if rivals := [c for c in sure[1:] if not view.sheet.cells[c].equals(view.sheet.cells[truth])]:
        problem = f"the truth may be {quoted([truth, *rivals])}."
        raise UnclearError(problem, [Way({"truth_col": column}) for column in sure], place=[view.sheet.name])
    classes = set(read_labels(view.sheet, [truth], class_label).categories)
    named = _named_outputs(view, truth, classes)
    if not sure and not any(output.label for output in named.values()):
        two_classes = classes in ({"0", "1"}, {"-1", "1"})
        by_class = "" in named and named[""].by_class.keys() == classes
        return (truth, named) if named and (two_classes or by_class) and len(view.sheet.cells) >= 10 else None
    return (truth, outputs) if (outputs := outputs_for(view, truth)) else None


def outputs_for(view: View, truth: str) -> dict[str, Output]:
    """By the columns' names, or else by their values."""
    classes = set(read_labels(view.sheet, [truth], class_label).categories)
    named = _named_outputs(view, truth, classes)
    if any(output.label or output.by_class for output in named.values()) and "" in named:
        return named
    used = {column for output in named.values() for column in (output.label, output.score)}
    kinds = {c: _kind_by_values(view, c, classes) for c in _candidates(view, truth, classes) if c not in used}
    labels, scores = ([c for c, own in kinds.items() if own == kind] for kind in ("label", "score"))
    if len(classes) > 2 or any(_is_probability(view, column) for column in scores) or labels:
        scores = [column for column in scores if len(classes) == 2 and _is_probability(view, column)]
    if "method" in view.roles or list(named) == [""]:
        own = named.get("", Output())
        own.label = own.label or (labels[0] if len(labels) == 1 else None)
        own.score = own.score or (scores[0] if len(scores) == 1 else None)
        return {"": own} if own != Output() else {}
    by_values = {c: Output(label=c) for c in labels} | {c: Output(score=c) for c in scores}
    return named or _with_classes_joined(view, {c: by_values[c] for c in kinds if c in by_values}, classes)


def _with_classes_joined(view: View, outputs: dict[str, Output], classes: set[str]) -> dict[str, Output]:
    """A column for each method, under its name. But 'A_p0' and 'A_p1' are one method's if they add up to 1."""
    families: dict[str, dict[str, str]] = {}
    for column in outputs:
        for label in (label for label in classes if outputs[column].score and column.endswith(label)):
            families.setdefault(re.sub(rf"{_EDGE}*(?<![A-Za-z])p?{_EDGE}*$", "", column.removesuffix(label)), {})[
                label
            ] = column
    for name, by_class in families.items():
        columns = list(by_class.values())
        if by_class.keys() == classes and np.allclose(
            sum(read_numbers(view.sheet, [c]).values for c in columns), 1, atol=0.02
        ):
            outputs = {key: own for key, own in outputs.items() if key not in columns} | {
                name: Output(by_class=by_class)
            }
    return outputs


def _candidates(view: View, truth: str, classes: set[str]) -> list[str]:
    subjects = subject_columns(view, classes)
    others = [column for column in view.others if column != truth and column not in subjects]
    task = set(words_of(truth)) - {"true", "y", "label"}  # as in 'true_a' and 'true_b', each with its own outputs
    own = [column for column in others if task and task < set(words_of(column))]
    return own if len(own) > 2 else others


def _named_outputs(view: View, truth: str, classes: set[str]) -> dict[str, Output]:
    outputs: dict[str, Output] = {}
    for column in _candidates(view, truth, classes):
        kind, rest = _kind_and_rest(column)
        if rest in classes:  # 'prob.yes', '.pred_yes', or caret's plain 'yes'
            outputs.setdefault("", Output()).by_class[rest] = column
            continue
        rest = "" if set(words_of(rest)) <= {*words_of(truth), "y", "class", "label"} else rest  # 'toxic_pred'
        seen = kind and _kind_by_values(view, column, classes)
        if kind == "score" and is_text(view.sheet, column):  # 'Decision Tree'
            continue
        kind = "score" if seen == "score" else kind
        if kind and not (rest and "method" in view.roles):
            setattr(outputs.setdefault(rest, Output()), kind, column)
    return outputs


def _kind_by_values(view: View, column: str, classes: set[str]) -> str | None:
    cells = view.sheet.cells[[column]]
    sample = replace(view.sheet, cells=cells.iloc[:: 1 + len(cells) // _SAMPLE])
    values = read_labels(sample, [column], class_label).categories
    varied = len(values) > 1  # which tells a method named LR from a learning rate
    if len(values) and set(values) <= classes and (varied or not is_setting(column)):
        return "label"
    has_decimals = not is_text(sample, column) and values.str.match(r"-?\d*[.,]\d").any()
    return "score" if has_decimals and (varied or not is_setting(column)) and not known_metric(column) else None


def _is_probability(view: View, column: str) -> bool:
    values = read_numbers(view.sheet, [column]).values
    return not ((values < 0) | (values > 1)).any()


def kind_of(column: str) -> str | None:
    """Whether the name is that of predicted labels or of scores."""
    return _kind_and_rest(column)[0]


def _kind_and_rest(column: str) -> tuple[str | None, str]:
    """'svm_proba' → ('score', 'svm')."""
    for kind in ("score", "label"):
        pattern = rf"\.?(?:{_WORDS[kind]})(?:{_EDGE}(.+))?|(.+?){_EDGE}(?:{_WORDS[kind]})"
        if match := re.fullmatch(pattern, column, re.IGNORECASE):
            return kind, match[1] or match[2] or ""
    return None, column
