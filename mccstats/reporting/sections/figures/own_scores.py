"""Each method's own score on a single dataset, and the curves of models that gave scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.summaries.own_scores import FEWEST_IN_BIN, Curve
from mccstats.display.numbers import fixed
from mccstats.display.words import capital, listing
from mccstats.metrics.risks import net_benefit
from mccstats.reporting.drawing.chart import BETTER, GREY, HALF, PALE, Axis, Chart, Dots, Line, Mark, Pen
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.sections.figures.parts import interval_lines, legend, row_chart, series, share_axis, value_axis

_HEIGHT, _NARROW_HEIGHT, _NARROW_SQUARE = 170.0, 88.0, 104.0
_GUIDE = Pen(PALE, 0.7)
_DIAGONAL = Line([0, 1], [0, 1], _GUIDE)
Named = dict[str, tuple[Curve, Pen]]
_LEAST_BENEFIT, _BELOW_ZERO = 0.05, 0.2  # of the net benefit of a perfect model
_BEYOND_USEFUL = 0.1  # of risk
_ROW = 22.0
_MOST_DOTS = 200  # resamples of a method


def _chart(curves: Named, axes: tuple[Axis, Axis], guides: Sequence[Mark], width: float) -> Chart:
    marks = list(guides)
    for curve, pen in reversed(curves.values()):
        marks.append(Line(curve.x, curve.y, pen))
        if pen.marker:
            marks.append(Dots(curve.x, curve.y, replace(pen, size=3.2)))
    pens = {name: pen for name, (_, pen) in curves.items()}
    return Chart(width, _NARROW_HEIGHT if width <= HALF else _HEIGHT, marks, axes, legend(pens, width))


def _plain(a: Analysis, most: int | None, field: str) -> Named:
    pens = {method: replace(pen, marker="") for method, pen in series(a, most).items() if method in a.curves}
    return {method: (getattr(a.curves[method], field), pen) for method, pen in pens.items()}


def _roc_chart(curves: Named, width: float) -> Chart:
    chart = _chart(curves, (share_axis("False positive rate"), share_axis("Recall")), [_DIAGONAL], width)
    return replace(chart, height=_NARROW_SQUARE if width < 2 * _HEIGHT else _HEIGHT, square=True)


def roc_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    curves = {f"{method} AUC {fixed(a.curves[method].auc)}": own for method, own in _plain(a, most, "roc").items()}
    if curves:
        note = "A curve pools the seeds, and its AUC is their mean." if a.design.n_runs > 1 else ""
        yield Drawing("roc-curves", "ROC curves", note, partial(_roc_chart, curves))


def precision_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    if curves := _plain(a, most, "precision"):
        chance = next(iter(curves.values()))[0].y[-1]
        axes, guide = (share_axis("Recall"), share_axis("Precision")), Line([0, 1], [chance, chance], _GUIDE)
        yield Drawing("pr-curves", "Precision–recall curves", "", partial(_chart, curves, axes, [guide]))


def _without_calibration(a: Analysis, most: int | None) -> str:
    names = [method for method in series(a, most) if method in a.curves and not a.curves[method].calibration]
    return f" The scores of {listing(names, 3)} are no probabilities, so they have no calibration." if names else ""


def calibration_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    curves = {
        f"{method} {fixed(own.brier)}": (own.calibration, pen)
        for method, pen in series(a, most).items()
        if (own := a.curves.get(method)) and own.calibration
    }
    if curves:
        axes = share_axis("Predicted probability"), share_axis("Share positive")
        note = f"A lower Brier score is better. Bins of under {FEWEST_IN_BIN} rows are omitted."
        note += _without_calibration(a, most)
        yield Drawing("calibration", "Calibration and Brier score", note, partial(_chart, curves, axes, [_DIAGONAL]))


def threshold_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    """Yield the figure of MCC against the threshold.

    Probabilities share no axis with other scores, so it has only the methods whose scores are of the first one's kind.
    """
    curves = _plain(a, most, "mcc")
    if not curves:
        return
    bounded = {method: a.curves[method].calibration is not None for method in curves}
    probabilities = next(iter(bounded.values()))
    alike = {method: own for method, own in curves.items() if bounded[method] == probabilities}
    xs, ys = (np.concatenate([getattr(curve, side) for curve, _ in alike.values()]) for side in "xy")
    x = share_axis("Threshold") if probabilities else Axis.around(xs, "Threshold", 4)
    note = "A threshold chosen from this curve would look too good."
    note += " Scores on another scale are omitted." if len(alike) < len(curves) else ""
    note += "" if any(bounded.values()) else _without_calibration(a, most)
    axes = x, Axis.around([0, *ys], "MCC", 4)
    guides = _threshold_line(a, axes[1]) if probabilities else []
    yield Drawing("thresholds", "MCC against the threshold", note, partial(_chart, alike, axes, guides))


def stated_risk(a: Analysis) -> float | None:
    """Give the one probability at which scores became labels, if there is one."""
    risks = [threshold.value for threshold in a.results.thresholds if not threshold.rate and 0 < threshold.value < 1]
    return risks[0] if len(risks) == 1 else None


def _threshold_line(a: Analysis, y: Axis) -> list[Mark]:
    risk = stated_risk(a)
    return [Line([risk, risk], [y.start, y.end], _GUIDE)] if risk else []


def decision_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    """Yield the decision curves, up to the risk at which no model does any good, and cut off a little below 0."""
    curves = {method: own for method, own in _plain(a, most, "decision").items() if own[0]}
    if not curves:
        return
    risks, prevalence = next(iter(curves.values()))[0].x, a.design.n_positive / a.design.test_rows[0]
    curves["act on all"] = Curve(risks, net_benefit(prevalence, 1 - prevalence, risks)), Pen(GREY, 0.8)
    useful = np.max([curve.y for curve, _ in curves.values()], axis=0) > _LEAST_BENEFIT * prevalence
    shown = risks <= max(risks[useful].max(initial=0), stated_risk(a) or 0) + _BEYOND_USEFUL
    y = Axis.around([-_BELOW_ZERO * prevalence, prevalence], "Net benefit", 4)
    for name, (curve, pen) in curves.items():
        curves[name] = Curve(risks[shown], np.where(curve.y < y.start, np.nan, curve.y)[shown]), pen
    x = Axis.around([0.0, float(risks[shown].max())], "Risk at which one acts", 4)
    guides = [Line([x.start, x.end], [0, 0], _GUIDE), *_threshold_line(a, y)]
    note = "A model helps where it is above both 0 and acting on all."
    yield Drawing("decision-curves", "Decision curves", note, partial(_chart, curves, (x, y), guides))


def own_chart(a: Analysis, methods: list[str], width: float) -> Chart:
    scores, places = a.paired.scores, [a.methods.index(method) for method in methods]
    means, rows = scores.mean[0, places], np.arange(len(methods))
    low, high = means - scores.sd[0, places], means + scores.sd[0, places]
    if a.one_test_set:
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
    if a.one_test_set:
        note = f"Lines are {a.level} intervals. Their overlap is no test."
    elif a.paired.scores.resampled:
        note += " A small dot is a resample."
    yield Drawing("own-scores", f"Each method's {a.metric.label}", note, partial(own_chart, a, a.shown_methods(most)))
