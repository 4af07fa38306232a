"""The report's figures, drawn on a matplotlib `Axes` of your own, or on a new one. Each returns it."""

from matplotlib.axes import Axes

from mccstats.analysis.comparison import Comparison
from mccstats.errors import InputError
from mccstats.reporting.figures import differences, imbalance, matrix, ranks, simplex
from mccstats.results.method_selection import find_method


def _axes(ax: Axes | None, possible: object, needs: str) -> Axes:
    if not possible:
        raise InputError(f"This figure needs {needs}.")
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(8, 3.2), layout="constrained")[1]


def _rival(c: Comparison, rival: str | None) -> str:
    if not c.rivals:
        raise InputError("This figure needs two methods.")
    return c.rivals[0] if rival is None else find_method(rival, c.rivals, "rival")


def _titled(c: Comparison, ax: Axes, rival: str) -> Axes:
    ax.set_title(f"{c.focus} minus {rival}, {c.metric.label}", size="medium", parse_math=False)
    return ax


def plot_ranks(c: Comparison, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram. A bar joins methods among which no difference was shown."""
    return ranks.plot_ranks(c, _axes(ax, c.test and c.n_ranked, "a test, and a dataset that all methods have"))


def plot_matrix(c: Comparison, ax: Axes | None = None) -> Axes:
    """The multi-comparison matrix: each method against each other one."""
    return matrix.plot_matrix(c, _axes(ax, c.test and c.all_pairs, "a test of all pairs, so no reference"))


def plot_differences(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The reference, or the best method, minus `rival` (by default the best other one) on each dataset."""
    rival = _rival(c, rival)
    return _titled(
        c,
        differences.plot_differences(c, _axes(ax, len(differences.rows_against(c, rival)), "a shared dataset"), rival),
        rival,
    )


def plot_simplex(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The Bayesian signed-rank posterior of `rival` against the reference, or the best method."""
    rival = _rival(c, rival)
    return simplex.plot_simplex(c, _axes(ax, rival in c.posterior_draws, "five datasets and a rope"), [rival])


def plot_bins(c: Comparison, ax: Axes | None = None) -> Axes:
    """Each method's mean in each bin of the imbalance ratio."""
    return imbalance.plot_bins(c, _axes(ax, len(c.by_imbalance), "imbalance ratios"))


def plot_windows(c: Comparison, ax: Axes | None = None) -> Axes:
    """Each method's mean in sliding windows of the imbalance ratio."""
    return imbalance.plot_windows(c, _axes(ax, len(c.imbalance_windows), "imbalance ratios of up to 50"))


def plot_trend(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """The difference from `rival` against the imbalance ratio, with the fitted line."""
    rival, trends = _rival(c, rival), c.imbalance_trend
    fitted = ((trends["method_a"] == c.focus) & (trends["method_b"] == rival)).any()
    return _titled(c, imbalance.plot_trend(c, _axes(ax, fitted, "five datasets with imbalance ratios"), rival), rival)
