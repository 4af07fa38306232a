"""Every table and figure by name. The outline, `compose` and the `plot_*` functions all take them from here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mccstats.display.table import Table
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.sections.figures import curves, differences, matrix, one_dataset, ranks, simplex
from mccstats.reporting.sections.figures import imbalance as by_ratio
from mccstats.reporting.sections.tables import (
    checks,
    datasets,
    firmness,
    imbalance,
    levels,
    metrics,
    overall,
    overview,
    verdicts,
)
from mccstats.reporting.sections.tables.provenance import provenance_table
from mccstats.reporting.sections.tables.requested import requested_tables
from mccstats.reporting.wording.worded import Worded

MOST_DRAWN = 40  # methods in a diagram or a matrix


@dataclass(frozen=True)
class TableSection:
    """`make` gives one table or a series, and is called only where the section `applies`."""

    make: Callable[[Worded], Table | Iterable[Table]]
    applies: Callable[[Worded], object] = lambda c: True


@dataclass(frozen=True)
class FigureSection:
    """`make` gives its drawings of at most so many methods. `needs` says in words when it `applies`."""

    make: Callable[[Worded, int | None], Iterable[Drawing]]
    applies: Callable[[Worded], object]
    needs: str


TABLES = {
    "ranking": TableSection(overview.ranking_table),
    "verdicts": TableSection(verdicts.verdict_table),
    "win_tie_loss": TableSection(lambda c: overview.counts_table(c, c.verdicts), lambda c: c.procedure),
    "best": TableSection(overall.best_table, lambda c: len(c.omnibus) and c.n_ranked),
    "omnibus": TableSection(overall.omnibus_table, lambda c: len(c.omnibus)),
    "pairwise": TableSection(overall.deciding_tables, lambda c: c.procedure),
    "other_tests": TableSection(overall.other_test_tables, lambda c: c.procedure),
    "by_level": TableSection(levels.by_level_table, lambda c: c.levels),
    "interaction": TableSection(levels.interaction_table, lambda c: c.levels),
    "robustness": TableSection(firmness.robustness_table),
    "exceptions": TableSection(firmness.exceptions_table),
    "rank_intervals": TableSection(firmness.rank_intervals_table, lambda c: len(c.rank_intervals)),
    "equivalence": TableSection(firmness.equivalence_table, lambda c: len(c.equivalence)),
    "scores": TableSection(datasets.score_tables),
    "differences": TableSection(datasets.difference_tables),
    "bins": TableSection(imbalance.bin_tables),
    "trend": TableSection(imbalance.trend_table),
    "metric_agreement": TableSection(metrics.agreement_table, lambda c: len(c.metric_agreement)),
    "metrics_compared": TableSection(metrics.compared_table, lambda c: len(c.metrics) > 1),
    "metrics": TableSection(metrics.metric_tables, lambda c: sum(m.kind == c.metric.kind for m in c.metrics) > 1),
    "changed_winners": TableSection(metrics.changed_winners_table, lambda c: c.metric_agreement["n_changed"].any()),
    "times": TableSection(metrics.time_tables),
    "checks": TableSection(checks.checks_table, checks.has_details),
    "provenance": TableSection(provenance_table),
    "further": TableSection(requested_tables),
    "cv5x2": TableSection(datasets.cv5x2_table, lambda c: len(c.cv5x2)),
}
CURVES = ("roc-curves", "pr-curves", "calibration", "thresholds")
_SCORED = "scores for one test set of two classes"
FIGURES = {
    "ranks": FigureSection(
        ranks.rank_diagram, lambda c: c.procedure and c.n_ranked, "a test, and a dataset that all methods have"
    ),
    "matrix": FigureSection(
        matrix.pair_matrix, lambda c: c.procedure and c.all_pairs, "a test of all pairs, so no reference"
    ),
    "simplex": FigureSection(simplex.simplex_plot, lambda c: c.posterior_draws, "five datasets and a rope"),
    "differences": FigureSection(differences.difference_plots, lambda c: c.rivals, "a shared dataset"),
    "by-source": FigureSection(differences.source_plot, lambda c: c.sources and c.rivals, "related datasets"),
    "by-level": FigureSection(differences.level_plots, lambda c: c.levels, "a second factor"),
    "bins": FigureSection(by_ratio.bins_plot, lambda c: len(c.by_imbalance), "imbalance ratios"),
    "windows": FigureSection(by_ratio.windows_plot, lambda c: len(c.imbalance_windows), "imbalance ratios of up to 50"),
    "trend": FigureSection(
        by_ratio.trend_plot, lambda c: len(c.imbalance_trend), "five datasets with imbalance ratios"
    ),
    "own-scores": FigureSection(one_dataset.own_plot, lambda c: len(c.datasets) == 1, "a single dataset"),
    "roc-curves": FigureSection(curves.roc_plot, lambda c: c.curves, _SCORED),
    "pr-curves": FigureSection(curves.precision_plot, lambda c: c.curves, _SCORED),
    "calibration": FigureSection(curves.calibration_plot, lambda c: c.curves, _SCORED),
    "thresholds": FigureSection(curves.threshold_plot, lambda c: c.curves, _SCORED),
}


def tables(c: Worded, name: str) -> Iterator[Table]:
    """A table in as many parts as it needs, and none where it does not apply. Each is made when it is asked for."""
    if name not in TABLES:
        raise InputError(f"There is no table '{name}'. {choices(name, TABLES, len(TABLES))}")
    made = TABLES[name].make(c) if TABLES[name].applies(c) else []
    return (table for table in ([made] if isinstance(made, Table) else made) if table.n_rows)


def figures(c: Worded, name: str, most: int | None = MOST_DRAWN) -> list[Drawing]:
    """The drawings of a figure, which shows `most` methods; none where it does not apply."""
    return list(FIGURES[name].make(c, most)) if FIGURES[name].applies(c) else []


def all_figures(c: Worded) -> dict[str, Drawing]:
    return {drawing.name: drawing for name in FIGURES for drawing in figures(c, name)}
