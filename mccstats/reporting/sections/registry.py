"""Every table and figure by name. The outline, `compose` and the `plot_*` functions all take them from here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.summaries.leaderboard import MOST_RATED
from mccstats.display.table import Table
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.sections.figures import differences, leaderboard, matrix, own_scores, ranks, simplex
from mccstats.reporting.sections.figures import imbalance as by_ratio
from mccstats.reporting.sections.tables import datasets, firmness, imbalance, metrics, overall, overview
from mccstats.reporting.sections.tables.input import checks_table, has_details, provenance_table
from mccstats.reporting.sections.tables.leaderboard import leaderboard_table
from mccstats.reporting.sections.tables.overall import requested_tables

MOST_DRAWN = 40  # methods in a diagram or a matrix


@dataclass(frozen=True)
class TableSection:
    """A table of the report. `make` gives it or its parts, and is called only where the section `applies`."""

    make: Callable[[Analysis], Table | Iterable[Table]]
    applies: Callable[[Analysis], object] = lambda a: True


@dataclass(frozen=True)
class FigureSection:
    """A figure of the report.

    `make` gives its drawings, of at most so many methods. `needs` says in words when it `applies`.
    """

    make: Callable[[Analysis, int | None], Iterable[Drawing]]
    applies: Callable[[Analysis], object]
    needs: str


TABLES = {
    "ranking": TableSection(overview.ranking_table),
    "leaderboard": TableSection(leaderboard_table, lambda a: a.rated),
    "verdicts": TableSection(overview.verdict_table),
    "win_tie_loss": TableSection(lambda a: overview.counts_table(a, a.verdicts), lambda a: a.procedure),
    "best": TableSection(overall.best_table, lambda a: len(a.omnibus) and a.n_ranked),
    "omnibus": TableSection(overall.omnibus_table, lambda a: len(a.omnibus)),
    "pairwise": TableSection(overall.deciding_tables, lambda a: a.procedure),
    "other_tests": TableSection(overall.other_test_tables, lambda a: a.procedure),
    "by_level": TableSection(overall.by_level_table, lambda a: a.levels),
    "subgroup_scores": TableSection(overall.subgroup_scores_table, lambda a: len(a.subgroup_scores)),
    "calibration": TableSection(overall.calibration_tables),
    "interaction": TableSection(overall.interaction_table, lambda a: a.levels),
    "robustness": TableSection(firmness.robustness_table),
    "exceptions": TableSection(firmness.exceptions_table),
    "rank_intervals": TableSection(firmness.rank_intervals_table, lambda a: len(a.rank_intervals)),
    "equivalence": TableSection(firmness.equivalence_table, lambda a: len(a.as_good.table)),
    "scores": TableSection(datasets.score_tables),
    "differences": TableSection(datasets.difference_tables),
    "bins": TableSection(imbalance.bin_tables),
    "trend": TableSection(imbalance.trend_table),
    "metric_agreement": TableSection(metrics.agreement_table, lambda a: len(a.metric_agreement)),
    "metrics_compared": TableSection(metrics.compared_table, lambda a: len(a.metrics) > 1),
    "metrics": TableSection(metrics.metric_tables, lambda a: sum(m.kind == a.metric.kind for m in a.metrics) > 1),
    "changed_winners": TableSection(
        metrics.changed_winners_table, lambda a: len(a.datasets) > 1 and a.metric_agreement["n_changed"].any()
    ),
    "times": TableSection(metrics.time_tables),
    "checks": TableSection(checks_table, has_details),
    "provenance": TableSection(provenance_table),
    "further": TableSection(requested_tables),
    "cv5x2": TableSection(datasets.cv5x2_table, lambda a: len(a.cv5x2)),
}
CURVES = ("roc-curves", "pr-curves", "calibration", "thresholds", "decision-curves")
_SCORED = "scores for one test set of two classes"
_RATED = f"several datasets, and 2 to {MOST_RATED} methods"
FIGURES = {
    "ranks": FigureSection(
        ranks.rank_diagram, lambda a: a.procedure and a.n_ranked, "a test, and a dataset that all methods have"
    ),
    "leaders": FigureSection(leaderboard.leaders_plot, lambda a: a.rated and len(a.datasets) > 1, _RATED),
    "frontier": FigureSection(
        leaderboard.frontier_plots, lambda a: a.rated and len(a.datasets) > 1 and a.board.times, f"times, {_RATED}"
    ),
    "profile": FigureSection(leaderboard.profile_plot, lambda a: a.rated and len(a.datasets) > 1, _RATED),
    "matrix": FigureSection(
        matrix.pair_matrix, lambda a: a.procedure and a.all_pairs, "a test of all pairs, so no reference"
    ),
    "simplex": FigureSection(simplex.simplex_plot, lambda a: a.as_good.draws, "five datasets and a rope"),
    "differences": FigureSection(differences.difference_plots, lambda a: a.rivals, "a shared dataset"),
    "by-source": FigureSection(differences.source_plot, lambda a: a.sources and a.rivals, "related datasets"),
    "by-level": FigureSection(differences.level_plots, lambda a: a.levels, "a second factor"),
    "bins": FigureSection(by_ratio.bins_plot, lambda a: len(a.by_imbalance), "imbalance ratios"),
    "windows": FigureSection(by_ratio.windows_plot, lambda a: len(a.imbalance_windows), "imbalance ratios of up to 50"),
    "trend": FigureSection(
        by_ratio.trend_plot, lambda a: len(a.imbalance_trend), "five datasets with imbalance ratios"
    ),
    "own-scores": FigureSection(own_scores.own_plot, lambda a: len(a.datasets) == 1, "a single dataset"),
    "roc-curves": FigureSection(own_scores.roc_plot, lambda a: a.curves, _SCORED),
    "pr-curves": FigureSection(own_scores.precision_plot, lambda a: a.curves, _SCORED),
    "calibration": FigureSection(own_scores.calibration_plot, lambda a: a.curves, _SCORED),
    "decision-curves": FigureSection(own_scores.decision_plot, lambda a: a.curves, _SCORED),
    "thresholds": FigureSection(own_scores.threshold_plot, lambda a: a.curves, _SCORED),
}


def tables(a: Analysis, name: str) -> Iterator[Table]:
    """A table in as many parts as it needs, and none where it does not apply. Each is made when it is asked for."""
    if name not in TABLES:
        raise InputError(f"There is no table '{name}'. {choices(name, TABLES, len(TABLES))}")
    made = TABLES[name].make(a) if TABLES[name].applies(a) else []
    return (table for table in ([made] if isinstance(made, Table) else made) if table.n_rows)


def figures(a: Analysis, name: str, most: int | None = MOST_DRAWN) -> list[Drawing]:
    """The drawings of a figure, which shows `most` methods; none where it does not apply."""
    return list(FIGURES[name].make(a, most)) if FIGURES[name].applies(a) else []


def all_figures(a: Analysis) -> dict[str, Drawing]:
    return {drawing.name: drawing for name in FIGURES for drawing in figures(a, name)}
