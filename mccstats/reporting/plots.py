"""The report's figures, drawn on a matplotlib `Axes` of your own, or on a new one. Each returns it."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from mccstats.analysis.findings import dataset_leads
from mccstats.errors import InputError
from mccstats.reporting.drawing.axes import draw_chart, families_for, width_of
from mccstats.reporting.drawing.chart import Chart
from mccstats.reporting.sections.figures import differences, imbalance, matrix, ranks, simplex
from mccstats.reporting.sections.registry import FIGURES
from mccstats.reporting.wording.worded import Worded
from mccstats.results.method_selection import find_method


def _draw(c: Worded, name: str, chart: Callable[[float], Chart], ax: Axes | None, possible: object = True) -> Axes:
    if not (FIGURES[name].applies(c) and possible):
        raise InputError(f"This figure needs {FIGURES[name].needs}.")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(8, 3.2), layout="constrained")[1]
    return draw_chart(chart(width_of(ax)), ax)


def _rival(c: Worded, rival: str | None) -> str:
    if not c.rivals:
        raise InputError("This figure needs two methods.")
    return c.rivals[0] if rival is None else find_method(rival, c.rivals, "rival")


def _titled(ax: Axes, title: str) -> Axes:
    ax.set_title(title, size="medium", parse_math=False, family=families_for([title]))
    return ax


def plot_ranks(c: Worded, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram. A bar joins methods among which no difference was shown."""
    return _draw(c, "ranks", partial(ranks.rank_chart, c), ax)


def plot_matrix(c: Worded, ax: Axes | None = None) -> Axes:
    """The multi-comparison matrix: each method against each other one."""
    return _draw(c, "matrix", partial(matrix.matrix_chart, c), ax)


def plot_differences(c: Worded, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """By how much the reference, or the best method, is ahead of `rival` (by default the next best) on each dataset."""
    rival = _rival(c, rival)
    ax = _draw(c, "differences", partial(differences.difference_chart, c, rival), ax, len(dataset_leads(c, rival)))
    return _titled(ax, f"{c.focus} against {rival}, {c.metric.label}")


def plot_simplex(c: Worded, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The Bayesian signed-rank posterior of `rival` against the reference, or the best method."""
    rival = _rival(c, rival)
    ax = _draw(c, "simplex", partial(simplex.simplex_chart, c, [rival]), ax, rival in c.posterior_draws)
    ax.set_aspect("equal")
    return ax


def plot_bins(c: Worded, ax: Axes | None = None) -> Axes:
    """Each method's mean in each bin of the imbalance ratio."""
    return _draw(c, "bins", partial(imbalance.bins_chart, c), ax)


def plot_windows(c: Worded, ax: Axes | None = None) -> Axes:
    """Each method's mean in sliding windows of the imbalance ratio."""
    return _draw(c, "windows", partial(imbalance.windows_chart, c), ax)


def plot_trend(c: Worded, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The difference from `rival` against the imbalance ratio, with the fitted line."""
    rival, trends = _rival(c, rival), c.imbalance_trend
    fitted = ((trends["method_a"] == c.focus) & (trends["method_b"] == rival)).any()
    ax = _draw(c, "trend", partial(imbalance.trend_chart, c, rival), ax, fitted)
    return _titled(ax, f"{c.focus} minus {rival}, {c.metric.label}")
