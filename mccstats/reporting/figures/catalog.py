"""Which figures a comparison has, and where in the report they stand."""

from collections.abc import Iterator

from mccstats.analysis.comparison import Comparison
from mccstats.reporting.figures.differences import differences_plot, rows_against
from mccstats.reporting.figures.imbalance import imbalance_plots
from mccstats.reporting.figures.matrix import MOST_METHODS, pair_matrix
from mccstats.reporting.figures.ranks import rank_diagram
from mccstats.reporting.figures.simplex import simplex_plot
from mccstats.reporting.figures.style import Plot, styled

NAMES = ("ranks", "matrix", "simplex", "differences", "bins", "windows", "trend")
_MOST_DIFFERENCE_PLOTS = 4
_TALLEST_PLOT = 700


def _plots(c: Comparison, place: str, most: int | None) -> Iterator[Plot]:
    k, several = len(c.methods), len(c.datasets) > 1
    if place == "front" and c.test and c.n_ranked:
        yield rank_diagram(c, most)
    elif place == "across" and c.test and k <= MOST_METHODS:
        if most and most < k and c.n_ranked and (diagram := rank_diagram(c)).height <= _TALLEST_PLOT:
            yield diagram
        if k > 2 and c.all_pairs:
            yield pair_matrix(c)
    elif place == "simplex" and c.posterior_draws:
        yield simplex_plot(c)
    elif place == "datasets" and several:
        rivals = c.rivals[:_MOST_DIFFERENCE_PLOTS]
        yield from (differences_plot(c, rival) for rival in rivals if len(rows_against(c, rival)))
    elif place == "imbalance" and several and len(c.by_imbalance):
        yield from imbalance_plots(c)


def plots_at(c: Comparison, place: str, most: int | None = None) -> list[Plot]:
    with styled():
        return list(_plots(c, place, most))


def all_plots(c: Comparison) -> dict[str, Plot]:
    """By name, with as many methods in the diagram as it can hold."""
    places = ("front", "across", "simplex", "datasets", "imbalance")
    with styled():
        return {plot.name: plot for place in places for plot in _plots(c, place, MOST_METHODS)}
