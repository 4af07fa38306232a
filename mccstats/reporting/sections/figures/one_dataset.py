"""Each method's own score on a single dataset."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.display.numbers import fixed
from mccstats.display.words import capital
from mccstats.reporting.drawing.chart import BETTER, GREY, Chart, Dots, Mark, Pen
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.sections.figures.rows import interval_lines, row_chart, value_axis

_ROW = 22.0
_MOST_DOTS = 200  # resamples of a method


def own_chart(a: Analysis, methods: list[str], width: float) -> Chart:
    scores, places = a.paired.scores, [a.methods.index(method) for method in methods]
    means, rows = scores.mean[0, places], np.arange(len(methods))
    low, high = means - scores.sd[0, places], means + scores.sd[0, places]
    if a.paired.test_set:
        low, high = a.own_scores(methods)[["conf_low", "conf_high"]].to_numpy().T
    each = a.paired.resamples()[0, places, :_MOST_DOTS] if scores.resampled else np.empty((len(methods), 0))
    x = value_axis([*means, *low, *high, *each.ravel()], capital(a.metric.label), width)
    names = [f"{method}: {fixed(mean, a.decimals)}" for method, mean in zip(methods, means, strict=True)]
    marks: list[Mark] = [
        interval_lines(low, high, x),
        Dots(each.ravel(), rows.repeat(each.shape[1]) + 0.28, Pen(GREY, marker="o", size=2)),
        Dots(means, rows, Pen(BETTER, marker="o", size=5), names),
    ]
    return row_chart(width, methods, marks, x, _ROW * len(methods))


def own_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    note = "Mean ± SD." if a.summary["sd"].notna().any() else ""
    if a.paired.test_set:
        note = f"Lines are {a.level} intervals. Their overlap is no test."
    elif a.paired.scores.resampled:
        note += " A small dot is a resample."
    yield Drawing("own-scores", f"Each method's {a.metric.label}", note, partial(own_chart, a, a.shown_methods(most)))
