"""Named facts about a column of labels and about a table. They decide nothing; the model weighs them."""

import itertools
import math
import re
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.display.numbers import typed_decimals
from mccstats.metrics.catalog import describe_metric, known_metric, names_a_metric, words_of
from mccstats.reading.formats.typeset import SECTION
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles import familiar_names as like
from mccstats.reading.roles.caption import metric_named_in
from mccstats.reading.roles.familiar_names import share_of
from mccstats.reading.roles.keys import labels_of
from mccstats.reading.roles.lines.summaries import ends_in_its_mean
from mccstats.reading.roles.model import Features
from mccstats.reading.roles.names import (
    RESAMPLE,
    describes_dataset,
    has_a_metric_in_brackets,
    is_a_cost,
    is_generic,
    is_plainly_a_summary,
    is_setting,
    metric_in,
    summary_kind,
)
from mccstats.reading.roles.sheet_results import AS_PRINTED
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import is_text, read_labels, read_numbers
from mccstats.sheets.headings import is_unit, is_unnamed, role_of, squash

_MOST_METRICS = 6  # among which one is tried as the harmonic mean of two others
_MOST_CELLS = 10_000  # of a table whose lines are compared with each other
_MANY_LABELS = 12
_IN_STEP = 0.6  # a rank correlation
_COINED = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z] ?\+")  # as in 'DeepFM' and 'GCN+'
_ACRONYM = re.compile(r"[A-Z]{1,4}\W*")


class Column:
    """A column of labels, with the facts about its heading, its labels, its place and the scores beside it."""

    def __init__(self, view: View, name: str, scores: Floats, options: ReadOptions) -> None:
        self.view, self.name, self.scores, self.options = view, name, scores, options
        self.codes = labels_of(view.sheet, name)
        self.n_labels = int(self.codes.max()) + 1
        self.is_header = name in view.headers

    @cached_property
    def labels(self) -> list[str]:
        """The labels are in the file's order."""
        return list(map(str, read_labels(self.view.sheet, [self.name]).dropna().unique()))

    @cached_property
    def facts(self) -> Features:
        proper = [label for label in self.labels[: like.MOST_JUDGED] if not summary_kind(label)] or self.labels
        facts = self._of_place() | _of_labels(proper) | self._of_scores() | self._of_caption(proper)
        facts |= _of_summaries(self.labels[-like.MOST_JUDGED :])
        if not self.is_header:
            facts |= _of_heading(self.name)
        return {name: float(value) for name, value in facts.items() if value}

    def _of_place(self) -> Features:
        view, sheet = self.view, self.view.sheet
        place = f"{'across' if self.is_header else 'down'} a {'printed table' if sheet.printed else 'file'}"
        beside = [c for c in _columns_of_text(view) if c not in view.headers]
        return {
            "any column": True,
            place: True,
            "the top headings": self.name in view.headers[:-1],
            "the lowest of several headings": self.name in view.headers[1:][-1:],
            "the first of several columns": len(beside) > 1 and self.name == beside[0],
            "the last of several columns": len(beside) > 1 and self.name == beside[-1],
            "beside headings in unknown words": self.is_header
            and not any(map(role_of, beside))
            and not all(map(is_unnamed, beside)),
            "has blanks": bool(sheet.cells[self.name].isna().any()),
            "differs in every row": not view.headers and self.n_labels == self.codes.size,
            "one label": self.n_labels == 1,
            "two labels": self.n_labels == 2,
            "the number of labels": math.log10(self.n_labels),
        }

    def _of_caption(self, labels: list[str]) -> Features:
        sheet = self.view.sheet
        words = set(words_of(sheet.caption))
        facts = {"in the caption": share_of(labels, lambda label: words.issuperset(words_of(label)))}
        if not self.is_header:
            return facts
        return facts | {
            "under the name of a metric": any(map(names_a_metric, self.view.others)),
            "--metric is given": bool(self.options.metric),
            "the caption or the file names one metric": bool(metric_named_in(sheet.caption) or metric_in(sheet.stem)),
            "the caption speaks of datasets": not words.isdisjoint(like.SEVERAL_DATASETS),
            "the caption speaks of one dataset": words.isdisjoint(like.SEVERAL_DATASETS)
            and like.is_like_a_dataset(sheet.caption),
        }

    def _of_scores(self) -> Features:
        """Scores follow the dataset more than the method, and each metric has a scale of its own."""
        scores = pd.Series(self.scores)
        if self.n_labels < 2 or scores.nunique() < 2:
            return {}
        ranks, sizes = scores.rank(), scores.abs().groupby(self.codes).median()
        sizes = sizes[sizes > 0]
        facts = {
            "the share of variance that it explains": ranks.groupby(self.codes).transform("mean").var() / ranks.var(),
            "scales differ": min(math.log10(sizes.max() / sizes.min()), 2) / 2 if sizes.size else 0,
        }
        if self.view.headers and scores.size <= _MOST_CELLS:
            table = scores.set_axis([self.codes, scores.groupby(self.codes).cumcount()]).unstack()
            facts |= _of_lines(table.dropna(axis="columns").to_numpy())
        return facts


def _columns_of_text(view: View) -> list[str]:
    return [c for c in view.sheet.columns if not c.endswith(AS_PRINTED) and is_text(view.sheet, c)]


def _of_heading(heading: str) -> Features:
    words, role = words_of(heading), role_of(heading)
    kinds = {kind for kind, known in like.HEADING_WORDS.items() if not known.isdisjoint(words)}
    kinds |= {own for word in words if not role and (own := role_of(word) or role_of(word.removesuffix("s")))}
    facts: Features = {f"the heading has a word for a {kind.replace('fold', 'repeat')}": True for kind in kinds}
    return facts | {
        "the heading is usual for methods": role == "method",
        "the heading is usual for datasets": role == "dataset",
        "the heading is usual for resamples": role in ("repeat", "fold"),
        "the heading is a setting's": is_setting(heading),
        "the heading is a time's": describe_metric(heading).kind == "time",
        "the heading is blank": is_unnamed(heading),
        "the heading is unknown": not (role or kinds or is_unnamed(heading) or heading == SECTION),
    }


def _of_labels(labels: list[str]) -> Features:
    """Half the labels being familiar counts in full."""
    names = [label for label in labels if not like.is_moment_or_code(label)]
    proper = [label for label in labels if not is_a_cost(label)]
    stems = {re.sub(r"[\d.]+", "", label) for label in labels}
    extended = [label for label in labels if any(label != other and label.startswith(other) for other in labels[:30])]
    return {
        "like methods": min(2 * share_of(names, like.is_like_a_method), 1),
        "like datasets": min(2 * share_of(names, like.is_like_a_dataset), 1),
        "one is marked as ours": any(map(like.is_marked_ours, labels)),
        "like resamples": share_of(labels, RESAMPLE.search),
        "like settings": share_of(labels, like.is_like_a_setting) * (not _are_numbered(labels)),
        "like conditions": min(2 * share_of(labels, like.is_like_a_condition), 1),
        "with and without something": min(2 * share_of(labels, like.is_with_or_without), 1),
        "whole numbers": all(map(str.isdecimal, labels)),
        "numbered": _are_numbered(labels),
        "differ only in a number": len(stems) == 1 < len(labels),
        "one extends another": bool(extended),
        "like train and test": share_of(labels, like.is_partition),
        "like states of a run": any(map(like.is_finished, labels)),
        "like times or hashes": share_of(labels, like.is_moment_or_code),
        "known metrics": share_of(proper, known_metric),
        "like metrics": share_of(proper, lambda label: names_a_metric(label) or is_generic(label)),
        "one is like a metric": any(map(names_a_metric, proper)),
        "with arrows": any(re.search("[↑↓]", label) for label in labels),
        "each with a metric in brackets": share_of(labels, has_a_metric_in_brackets),
        "acronyms": share_of(labels, _ACRONYM.fullmatch),
        "with a unit": share_of(labels, lambda label: is_unit(label.rpartition(" ")[2])),
        "like coined names": share_of(labels, _COINED.search),
        "in lower case": share_of(labels, str.islower),
    }


def _of_summaries(labels: list[str]) -> Features:
    """A mean is listed with what it is taken over. A gain, or a dataset's size, is listed with the methods."""
    kinds = {summary_kind(label) for label in labels if is_plainly_a_summary(label)}
    return {
        "one is a mean": bool(kinds & {"mean", "mean_rank", "wins"}),
        "one is a gain": "gain" in kinds,
        "one is a dataset's size": any(describes_dataset(one) and squash(one) not in ("size", "n") for one in labels),
    }


def _are_numbered(labels: list[str]) -> bool:
    """They count from 0 or 1, with perhaps a mean and an SD after them."""
    numbers = sorted(int(label) for label in labels if re.fullmatch("[0-9]{1,6}", label))
    if len(numbers) < max(len(labels) - 2, 2) or numbers[0] > 1:
        return False
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _of_lines(table: Floats) -> Features:
    """`table` has a row of scores for each label."""
    n_labels, n_scores = table.shape
    if n_scores < 2:
        return {}
    facts: Features = {"decimals differ": len({typed_decimals(line) for line in table[:_MANY_LABELS]}) > 1}
    if n_scores > 3:
        agreement = pd.DataFrame(table[:_MANY_LABELS].T).corr("spearman").fillna(0).to_numpy()
        facts |= {"its lines agree": agreement.min() > _IN_STEP, "two lines are opposed": agreement.min() < -_IN_STEP}
    if n_labels < 3:
        return facts
    triples = itertools.permutations(table, 3) if n_labels <= _MOST_METRICS else ()
    return facts | {
        "the last is the mean of the others": ends_in_its_mean(table),
        "one is the harmonic mean of two others": any(itertools.starmap(_is_harmonic_mean, triples)),
    }


def _is_harmonic_mean(a: Floats, b: Floats, mean: Floats) -> bool:
    """F1 is that of precision and recall."""
    differ = (a + b > 0).all() and (np.abs(a - b) > 0.01 * mean).any()
    slack = min(0.003, np.abs(a - b).max() / mean.max() / 10) if differ and mean.max() > 0 else 0
    return bool(differ and np.allclose(2 * a * b / (a + b), mean, rtol=slack))


def scores_and_bold(view: View, column: str | None) -> tuple[Floats, Bools]:
    """Read the scores that the facts rest on, and find those in bold."""
    cells = view.sheet.cells
    if column is None:
        return np.full(len(cells), np.nan), np.zeros(len(cells), dtype=bool)
    scores = read_numbers(view.sheet, [column]).values
    if not view.sheet.printed:
        return scores, np.zeros(len(cells), dtype=bool)
    printed = cells[column + AS_PRINTED if column + AS_PRINTED in cells else column]
    return scores, np.array([str(cell).startswith("**") for cell in printed])


def bold_fit(scores: Floats, bold: Bools, contests: Ints) -> float:
    """Bold marks the best method in each contest. Measure how far it does, from −1 to 1."""
    n_contests, fits = int(contests.max()) + 1, []
    for better in (np.fmax, np.fmin):
        best = np.full(n_contests, np.nan)
        better.at(best, contests, scores)
        marked = (scores == best[contests]) & bold
        fits.append(np.unique(contests[marked]).size / n_contests * marked.sum() / bold.sum())
    return 2 * float(max(fits)) - 1


def facts_of_table(view: View) -> Features:
    """These are the features of the reading which says that none of the others is right."""
    sheet = view.sheet
    has_a_metric = any(map(names_a_metric, [*sheet.columns, sheet.caption, sheet.stem]))
    facts = {
        "any table": True,
        "printed": sheet.printed,
        "no metric is named": not has_a_metric,
        "no usual heading": not any(map(role_of, sheet.columns)),
        "headings are joined": any(" / " in str(label) for c in view.headers for label in sheet.cells[c].unique()),
        "several files": sheet.one_of_several,
    }
    return {f"none is right: {name}": 1.0 for name, holds in facts.items() if holds}
