"""The report's figures, drawn on a matplotlib `Axes` of your own, or on a new one. Each returns it."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import dataset_leads
from mccstats.comparison import Comparison, analysis_of
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.reading.method_selection import find_method
from mccstats.reporting.drawing.axes import draw_chart, families_for, width_of
from mccstats.reporting.drawing.chart import Chart
from mccstats.reporting.sections.figures import differences, imbalance, leaderboard, matrix, ranks, simplex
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
    """Draw the critical-difference diagram (Demšar 2006): the methods' mean ranks on one axis.

    A bar joins methods among which no difference was shown. The bars come from the comparison's own tests of pairs,
    and not from Nemenyi's test. With a reference there are no bars, and a filled dot marks a method that differs
    from it.

    Parameters
    ----------
    c : Comparison
        It needs a test, and a dataset that all methods have.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {"dataset": ["ecoli", "glass", "yeast"], "A": [0.91, 0.85, 0.80], "B": [0.88, 0.87, 0.76]}
    >>> ax = ms.plot_ranks(ms.compare(scores, metric="mcc"))
    >>> {"1.33", "1.67"} <= {text.get_text() for text in ax.texts}  # the mean ranks, 4/3 and 5/3
    True
    >>> ax.figure.savefig("ranks.svg")
    """
    a = analysis_of(c)
    return _draw(a, "ranks", partial(ranks.rank_chart, a), ax)


def plot_frontier(c: Comparison, ax: Axes | None = None, *, time: str | None = None) -> Axes:
    """Draw each method's Elo against its time, with a line through those that no other beats on both.

    The line describes, and is no test. A method's mark is its verdict against the reference, or else the best method.

    Parameters
    ----------
    c : Comparison
        It needs several datasets and a column of times.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.
    time : str, optional
        The column of times; by default the first, as in `leaderboard`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli"] * 3 + ["glass"] * 3,
    ...     "method": ["A", "B", "C"] * 2,
    ...     "mcc": [0.9, 0.8, 0.7, 0.7, 0.6, 0.5],
    ...     "fit_time": [30, 1, 5, 60, 2, 9],
    ... }
    >>> [text.get_text() for text in ms.plot_frontier(ms.compare(scores)).texts]  # C is slower than B, and worse
    ['B', 'A']
    """
    a = analysis_of(c)
    times = {metric.name: metric for metric in a.board.times}
    name = next(iter(times), "") if time is None else time
    if times and name not in times:
        raise InputError(f"There is no time '{name}'. {choices(name, times)}")
    return _draw(a, "frontier", lambda width: leaderboard.frontier_chart(a, times[name], width), ax)


def plot_profile(c: Comparison, ax: Axes | None = None) -> Axes:
    """Draw the performance profiles (Agarwal et al. 2021) of up to six methods.

    A curve gives the share of the datasets on which a method's normalised score is above each value. The area under
    it is the `score` of `leaderboard`.

    Parameters
    ----------
    c : Comparison
        It needs several datasets and methods.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {"dataset": ["ecoli", "glass", "yeast"], "A": [0.91, 0.85, 0.80], "B": [0.88, 0.87, 0.76]}
    >>> ms.plot_profile(ms.compare(scores, metric="mcc")).get_xlabel()
    'Normalised MCC'
    """
    a = analysis_of(c)
    return _draw(a, "profile", partial(leaderboard.profile_chart, a), ax)


def plot_matrix(c: Comparison, ax: Axes | None = None) -> Axes:
    """Draw the matrix of pairs, in which each cell compares the method of its row with that of its column.

    ▲ marks a significant win and ▼ a loss. Where there is room, a cell also gives the difference, the
    wins/ties/losses by means, and the adjusted p.

    Parameters
    ----------
    c : Comparison
        It needs a test of all pairs, and so no reference.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> ax = ms.plot_matrix(ms.compare(scores, metric="mcc"))
    >>> ax.texts[-2].get_text().splitlines()  # A against B
    ['+0.055', '6/0/0', 'p=0.031']
    """
    a = analysis_of(c)
    return _draw(a, "matrix", partial(matrix.matrix_chart, a), ax)


def plot_differences(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """Draw how far the reference, or else the best method, is ahead of a rival on each dataset.

    The datasets stand in the order of that lead. Where each could be tested, lines show the intervals.

    Parameters
    ----------
    c : Comparison
        It needs a dataset that both methods have.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.
    rival : str, optional
        The other method; by default the best of the others.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {"dataset": ["ecoli", "glass", "yeast"], "A": [0.91, 0.85, 0.80], "B": [0.88, 0.87, 0.76]}
    >>> ax = ms.plot_differences(ms.compare(scores, metric="mcc"), rival="B")
    >>> [label.get_text() for label in ax.get_yticklabels()]  # A leads by 0.04, 0.03 and −0.02
    ['yeast', 'ecoli', 'glass']
    """
    a = analysis_of(c)
    rival = _rival(a, rival)
    ax = _draw(a, "differences", partial(differences.difference_chart, a, rival), ax, len(dataset_leads(a, rival)))
    return _titled(ax, f"{a.focus} against {rival}, {a.metric.label}")


def plot_simplex(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """Draw how probable it is that a rival is worse than, as good as or better than the reference or the best method.

    Each dot is a draw from the posterior of `bayes_signed_rank_test` (Benavoli et al. 2017). It lies nearest to the
    corner of the outcome that it makes the likeliest.

    Parameters
    ----------
    c : Comparison
        It needs five datasets and a rope.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.
    rival : str, optional
        The other method; by default the best of the others.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> ax = ms.plot_simplex(ms.compare(scores, metric="mcc", rope=0.01))
    >>> [text.get_text() for text in ax.texts]
    ['B', 'as good <1%', 'worse >99%', 'better <1%']
    """
    a = analysis_of(c)
    rival = _rival(a, rival)
    ax = _draw(a, "simplex", partial(simplex.simplex_chart, a, [rival]), ax, rival in a.as_good.draws)
    ax.set_aspect("equal")
    return ax


def plot_bins(c: Comparison, ax: Axes | None = None) -> Axes:
    """Draw each method's mean score in each bin of the imbalance ratio, as `bin_by_imbalance` gives it.

    A grey bin has fewer than five sources of data, and supports no conclusion. In the others, lines show intervals.

    Parameters
    ----------
    c : Comparison
        It needs imbalance ratios. The `ir_bins` of `compare` set the bins.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "imbalance_ratio": [2, 4, 8, 16, 32, 64],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> ax = ms.plot_bins(ms.compare(scores, metric="mcc", ir_bins=[1, 9]))
    >>> [label.get_text().split() for label in ax.get_xticklabels()]  # each bin, and its number of datasets
    [['1–9', '(3)'], ['9+', '(3)']]
    """
    a = analysis_of(c)
    return _draw(a, "bins", partial(imbalance.bins_chart, a), ax)


def plot_windows(c: Comparison, ax: Axes | None = None) -> Axes:
    """Draw each method's mean score in sliding windows of the imbalance ratio, as in Boughorbel et al. (2017).

    The windows are [IR, IR + 10] for IR = 1, 2, …, 40. They overlap, so neighbours are not separate evidence.

    Parameters
    ----------
    c : Comparison
        It needs imbalance ratios of up to 50.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "imbalance_ratio": [2, 4, 8, 16, 32, 64],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> ms.plot_windows(ms.compare(scores, metric="mcc")).get_xlabel()
    'Window [IR, IR + 10], by its lower end'
    """
    a = analysis_of(c)
    return _draw(a, "windows", partial(imbalance.windows_chart, a), ax)


def plot_trend(c: Comparison, ax: Axes | None = None, *, rival: str | None = None) -> Axes:
    """Draw how the difference between the reference, or else the best method, and a rival changes with imbalance.

    A dot is a dataset, and the line is the least-squares fit of

        difference = intercept + slope · log₂(imbalance ratio)

    `Comparison.imbalance_trend` has the slope and its test.

    Parameters
    ----------
    c : Comparison
        It needs five datasets with imbalance ratios.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure is made.
    rival : str, optional
        The other method; by default the best of the others.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "imbalance_ratio": [2, 4, 8, 16, 32, 64],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> ms.plot_trend(ms.compare(scores, metric="mcc")).get_title()
    'A minus B, MCC'
    """
    a = analysis_of(c)
    rival, trends = _rival(a, rival), a.imbalance_trend
    fitted = ((trends["method_a"] == a.focus) & (trends["method_b"] == rival)).any()
    ax = _draw(a, "trend", partial(imbalance.trend_chart, a, rival), ax, fitted)
    return _titled(ax, f"{a.focus} minus {rival}, {a.metric.label}")
