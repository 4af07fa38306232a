"""The report's figures, drawn on a matplotlib `Axes` of your own, or on a new one. Each returns it."""

from matplotlib.axes import Axes

from mccstats.errors import InputError
from mccstats.reporting.sections.figures import differences, imbalance, matrix, ranks, simplex
from mccstats.reporting.sections.registry import FIGURES
from mccstats.reporting.wording.worded import Worded
from mccstats.results.method_selection import find_method


def _axes(c: Worded, name: str, ax: Axes | None, for_this_rival: object = True) -> Axes:
    if not (FIGURES[name].applies(c) and for_this_rival):
        raise InputError(f"This figure needs {FIGURES[name].needs}.")
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(8, 3.2), layout="constrained")[1]


def _rival(c: Worded, rival: str | None) -> str:
    if not c.rivals:
        raise InputError("This figure needs two methods.")
    return c.rivals[0] if rival is None else find_method(rival, c.rivals, "rival")


def _titled(c: Worded, ax: Axes, rival: str) -> Axes:
    ax.set_title(f"{c.focus} minus {rival}, {c.metric.label}", size="medium", parse_math=False)
    return ax


def plot_ranks(c: Worded, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram. A bar joins methods among which no difference was shown."""
    return ranks.plot_ranks(c, _axes(c, "ranks", ax))


def plot_matrix(c: Worded, ax: Axes | None = None) -> Axes:
    """The multi-comparison matrix: each method against each other one."""
    return matrix.plot_matrix(c, _axes(c, "matrix", ax))


def plot_differences(c: Worded, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The reference, or the best method, minus `rival` (by default the best other one) on each dataset."""
    rival = _rival(c, rival)
    ax = _axes(c, "differences", ax, len(differences.rows_against(c, rival)))
    return _titled(c, differences.plot_differences(c, ax, rival), rival)


def plot_simplex(c: Worded, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The Bayesian signed-rank posterior of `rival` against the reference, or the best method."""
    rival = _rival(c, rival)
    return simplex.plot_simplex(c, _axes(c, "simplex", ax, rival in c.posterior_draws), [rival])


def plot_bins(c: Worded, ax: Axes | None = None) -> Axes:
    """Each method's mean in each bin of the imbalance ratio."""
    return imbalance.plot_bins(c, _axes(c, "bins", ax))


def plot_windows(c: Worded, ax: Axes | None = None) -> Axes:
    """Each method's mean in sliding windows of the imbalance ratio."""
    return imbalance.plot_windows(c, _axes(c, "windows", ax))


def plot_trend(c: Worded, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The difference from `rival` against the imbalance ratio, with the fitted line."""
    rival, trends = _rival(c, rival), c.imbalance_trend
    fitted = ((trends["method_a"] == c.focus) & (trends["method_b"] == rival)).any()
    return _titled(c, imbalance.plot_trend(c, _axes(c, "trend", ax, fitted), rival), rival)
