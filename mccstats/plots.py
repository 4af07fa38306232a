"""The report's figures, drawn on a matplotlib `Axes` of your own, or on a new one. Each returns it."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import dataset_leads
from mccstats.comparison import Comparison, analysis_of
from mccstats.errors import InputError
from mccstats.reading.method_selection import find_method
from mccstats.reporting.drawing.axes import draw_chart, families_for, width_of
from mccstats.reporting.drawing.chart import Chart
from mccstats.reporting.sections.figures import differences, imbalance, matrix, ranks, simplex
from mccstats.reporting.sections.registry import FIGURES


def _draw(a: Analysis, name: str, chart: Callable[[float], Chart], ax: Axes | None, possible: object = True) -> Axes:
    if not (FIGURES[name].applies(a) and possible):
        raise InputError(f"This figure needs {FIGURES[name].needs}.")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(8, 3.2), layout="constrained")[1]
    return draw_chart(chart(width_of(ax)), ax)


def _rival(a: Analysis, rival: str | None) -> str:
    if not a.rivals:
        raise InputError("This figure needs two methods.")
    return a.rivals[0] if rival is None else find_method(rival, a.rivals, "rival")


def _titled(ax: Axes, title: str) -> Axes:
    ax.set_title(title, size="medium", parse_math=False, family=families_for([title]))
    return ax


def plot_ranks(c: Comparison, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram. A bar joins methods among which no difference was shown."""
    a = analysis_of(c)
    return _draw(a, "ranks", partial(ranks.rank_chart, a), ax)


def plot_matrix(c: Comparison, ax: Axes | None = None) -> Axes:
    """The multi-comparison matrix: each method against each other one."""
    a = analysis_of(c)
    return _draw(a, "matrix", partial(matrix.matrix_chart, a), ax)


def plot_differences(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """By how much the reference, or the best method, is ahead of `rival` (by default the next best) on each dataset."""
    a = analysis_of(c)
    rival = _rival(a, rival)
    ax = _draw(a, "differences", partial(differences.difference_chart, a, rival), ax, len(dataset_leads(a, rival)))
    return _titled(ax, f"{a.focus} against {rival}, {a.metric.label}")


def plot_simplex(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The Bayesian signed-rank posterior of `rival` against the reference, or the best method."""
    a = analysis_of(c)
    rival = _rival(a, rival)
    ax = _draw(a, "simplex", partial(simplex.simplex_chart, a, [rival]), ax, rival in a.as_good.draws)
    ax.set_aspect("equal")
    return ax


def plot_bins(c: Comparison, ax: Axes | None = None) -> Axes:
    """Each method's mean in each bin of the imbalance ratio."""
    a = analysis_of(c)
    return _draw(a, "bins", partial(imbalance.bins_chart, a), ax)


def plot_windows(c: Comparison, ax: Axes | None = None) -> Axes:
    """Each method's mean in sliding windows of the imbalance ratio."""
    a = analysis_of(c)
    return _draw(a, "windows", partial(imbalance.windows_chart, a), ax)


def plot_trend(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The difference from `rival` against the imbalance ratio, with the fitted line."""
    a = analysis_of(c)
    rival, trends = _rival(a, rival), a.imbalance_trend
    fitted = ((trends["method_a"] == a.focus) & (trends["method_b"] == rival)).any()
    ax = _draw(a, "trend", partial(imbalance.trend_chart, a, rival), ax, fitted)
    return _titled(ax, f"{a.focus} minus {rival}, {a.metric.label}")
