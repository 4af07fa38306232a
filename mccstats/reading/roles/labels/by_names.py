"""What a column's heading and labels say of its role."""

import re
from collections import Counter

from mccstats.metrics.catalog import describe_metric, known_metric, names_a_metric, words_of
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles import familiar_names as like
from mccstats.reading.roles.familiar_names import share_of
from mccstats.reading.roles.labels.by_scores import weigh_as_metrics
from mccstats.reading.roles.labels.reading import CHOICE, CLEAR, DATASET, FACTOR, METHOD, METRIC, REPEAT, Evidence
from mccstats.reading.roles.named import ROW_ORDER
from mccstats.reading.roles.names import RESAMPLE, describes_dataset, is_plainly_a_summary, is_setting, summary_kind
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import read_labels
from mccstats.sheets.headings import is_unnamed, role_of, squash

Points = dict[str, float]

_PRIOR: Points = {METHOD: 0, DATASET: 0, REPEAT: -3, CHOICE: -2}
_OF_ROW_ORDER: Points = {REPEAT: 0, DATASET: -1.5, METHOD: -2}
_USUAL_HEADING = 6
_WORD_IN_HEADING = 3
_FAMILIAR_LABELS = 4
_MOST_BY_NAME = 7

# What labels of each kind add.
_STAGES: Points = {METHOD: -3, DATASET: -4, REPEAT: -6, CHOICE: 5}  # train and test, epochs, or a run's state
_CODES: Points = {METHOD: -8, DATASET: -6, CHOICE: -3}  # times and hashes
_NUMBERED: Points = {METHOD: -1, REPEAT: 4}
_SETTINGS: Points = {DATASET: -1, CHOICE: 2}
_WHOLE_SETTINGS: Points = {REPEAT: 2}  # they may be seeds
_WITH_A_MEAN: Points = {DATASET: 2}  # a summary is listed with what it is taken over
_WITH_A_GAIN: Points = {METHOD: 1}
_WITH_SIZES: Points = {METHOD: 5}  # what describes the datasets runs across them, as a method does
_ONE_LABEL: Points = {METHOD: -CLEAR}  # that would compare nothing
_SOLE_HEADER: Points = {CHOICE: -1.5, REPEAT: -1}
_HEADER_LEVEL: Points = {CHOICE: 0.5, REPEAT: -1}  # one of several may be of metrics under unknown names
_UNLIKELY = -3  # that headings are metrics, or that a column is a second factor
_UNKNOWN_CORNER = 2

_ROLES = {"method": METHOD, "dataset": DATASET, "repeat": REPEAT, "fold": REPEAT}
_METHOD_WORDS = {"alg", "name", "config", "variant", "arch", "architecture", "net", "network", "sampler", "resampler"}
_METHOD_WORDS |= {"backbone", "strategy", "experiment"}
_STEP_WORDS = {"epoch", "epochs", "step", "steps", "round", "checkpoint"}


def weigh_column(view: View, column: str, options: ReadOptions) -> Evidence:
    if column == ROW_ORDER:
        return Evidence([], _OF_ROW_ORDER, frozenset())
    labels = list(read_labels(view.sheet, [column]).categories)
    proper = [label for label in labels if not summary_kind(label)] or labels
    by_name = _by_name(view, column, proper)
    kinds = _kinds_of_label(column, labels, named=by_name[DATASET] >= CLEAR)
    if len(labels) == 1 and not view.sheet.one_of_several:
        kinds.append(_ONE_LABEL)
    if column in view.headers:
        kinds.append(_HEADER_LEVEL if len(view.headers) > 1 else _SOLE_HEADER)
    points = {role: sum(part.get(role, 0) for part in (_PRIOR, by_name, *kinds)) for role in _PRIOR}
    if column not in view.headers:
        points[FACTOR] = _UNLIKELY + min(by_name[METHOD], CLEAR)
    elif view.across and not options.layout and not options.transpose:
        sign = weigh_as_metrics(view, options)
        points[METRIC] = _UNLIKELY + sign + (_UNKNOWN_CORNER if _has_unknown_corner(view) else 0)
        points[DATASET] -= max(sign, 0)
    sure = {role for role in by_name if by_name[role] >= CLEAR} | _sure_without_a_name(view, proper, points)
    return Evidence(labels, points, frozenset(sure), _SETTINGS in kinds)


def _by_name(view: View, column: str, labels: list[str]) -> Points:
    """Half the labels being familiar counts in full. A paper's corner cell is less to be trusted than a file's."""
    names = [label for label in labels[: like.MOST_JUDGED] if not like.is_moment_or_code(label)]
    points = {
        METHOD: _FAMILIAR_LABELS * min(2 * share_of(names, like.is_like_a_method), 1),
        DATASET: _FAMILIAR_LABELS * min(2 * share_of(names, like.is_like_a_dataset), 1),
        REPEAT: _USUAL_HEADING if share_of(names, RESAMPLE.search) > 0.5 else 0,
    }
    if column not in view.headers:
        for role, given in _by_heading(column).items():
            points[role] = min(points[role] + given - view.sheet.printed, _MOST_BY_NAME)
    return points


def _by_heading(column: str) -> Points:
    if role := _ROLES.get(role_of(column) or ""):
        return {role: _USUAL_HEADING}
    words = words_of(column)
    found = {_ROLES[role] for word in words if (role := role_of(word) or role_of(word.removesuffix("s"))) in _ROLES}
    names_runs = found == {REPEAT} and words[-1] == "name"
    if names_runs or (not found and _METHOD_WORDS.intersection(words)):
        found = {METHOD}
    return dict.fromkeys(found, _WORD_IN_HEADING) if len(found) == 1 else {}


def _kinds_of_label(column: str, labels: list[str], *, named: bool) -> list[Points]:
    """Datasets that are `named` as such may go by a date or a number."""
    if share_of(labels, like.is_partition) >= 0.5 or any(map(like.is_finished, labels)):
        return [_STAGES]
    if _STEP_WORDS.intersection(words_of(column)):
        return [_STAGES]
    if not named and (share_of(labels, like.is_moment_or_code) > 0.5 or describe_metric(column).kind == "time"):
        return [_CODES]
    summaries = Counter(summary_kind(label) for label in labels if summary_kind(label) and is_plainly_a_summary(label))
    kinds = [_WITH_A_MEAN] if summaries.keys() & {"mean", "mean_rank", "wins"} else []
    if "gain" in summaries:
        kinds.append(_WITH_A_GAIN)
    if any(describes_dataset(label) and squash(label) not in ("size", "n") for label in labels):
        kinds.append(_WITH_SIZES)
    if (_are_numbered(labels) or (not named and _are_counted_in_words(labels))) and (
        not is_setting(column) or "seed" in column.casefold()
    ):
        kinds.append(_NUMBERED)
    elif not named and share_of(labels, like.is_like_a_setting) > 0.5:
        kinds += [_SETTINGS, _WHOLE_SETTINGS] if all(map(str.isdecimal, labels)) else [_SETTINGS]
    return kinds


def _are_numbered(labels: list[str]) -> bool:
    """From 0 or 1, with perhaps a mean and an SD after them."""
    numbers = sorted(int(label) for label in labels if re.fullmatch("[0-9]{1,6}", label))
    if len(numbers) < max(len(labels) - 2, 2) or numbers[0] > 1:
        return False
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _are_counted_in_words(labels: list[str]) -> bool:
    """'Pliegue 1', 'Pliegue 2' and so on."""
    words = {re.sub(r"[ _-]?[0-9]+$", "", label) for label in labels}
    if len(words) != 1 or len(word := min(words)) < 3 or like.is_like_a_method(word):
        return False
    return _are_numbered([label.removeprefix(word).strip(" _-") for label in labels])


def _sure_without_a_name(view: View, labels: list[str], points: Points) -> set[str]:
    """Plain words can be a wide table's datasets or methods. In a long one, they could be settings."""
    if share_of(labels, lambda label: like.is_like_a_setting(label) or like.is_moment_or_code(label)) > 0.5:
        return set()
    if view.headers and _are_counted_in_words(labels):
        return {METHOD}
    if share_of(labels, known_metric) >= 1 / 3 or share_of(labels, names_a_metric) > 2 / 3:
        return set()
    if view.headers:
        return {METHOD, DATASET}
    return {METHOD} if points[DATASET] - points[METHOD] < _WITH_A_MEAN[DATASET] else set()


def _has_unknown_corner(view: View) -> bool:
    """Where the first heading is in other words than ours, so may the names of the metrics be."""
    names = [column for column in view.sheet.columns if column in view.spare and column not in view.headers]
    return not view.sheet.printed and not any(map(role_of, names)) and not all(map(is_unnamed, names))
