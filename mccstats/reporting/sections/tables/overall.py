"""Tables over all datasets: pairs of methods, at each level and as asked for, and the methods as a whole."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.verdicts.requested_tests import Requested
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital, count
from mccstats.reporting.sections.tables.columns import (
    MARKS,
    gap_columns,
    here_note,
    intervals,
    numbers,
    p_values,
    pair_columns,
    test_columns,
    two_in_a_cell,
    verdict_column,
    widened_note,
)
from mccstats.reporting.wording.printed_tables import on
from mccstats.reporting.wording.terms import (
    reach,
    terms,
)

_SECONDARY = "p is adjusted for all secondary tests together."
_OF_RISKS = {
    "roc_auc": ("ROC AUC", 3),
    "brier": ("Brier score", 3),
    "intercept": ("Intercept", 2),
    "slope": ("Slope", 2),
}
_OMNIBUS_NAMES = {
    "friedman": "Friedman χ²",
    "iman_davenport": "Iman–Davenport F",
    "quade": "Quade F",
    "aligned_ranks": "Aligned ranks χ²",
    "skillings_mack": "Skillings–Mack χ²",
}
_SHORT_ADJUSTMENTS = {"bh": "BH", "bergmann_hommel": "Bergmann"}
_RANK_DECIMALS = 3


def _has_a_say(a: Analysis, procedure: Procedure) -> bool:
    return procedure is a.procedure or not procedure.too_few_datasets or bool(is_decided(procedure.verdicts).any())


def deciding_tables(a: Analysis) -> Iterator[Table]:
    """Yield a table of the pairs for each scope's deciding test, where that test could decide anything."""
    able = [one for one in a.claims.procedures if _has_a_say(a, one)]
    for procedure in able:
        claims = "The general findings" if len(able) > 1 and procedure.scope is Scope.GENERAL else "The findings"
        role = f"{claims}{reach(a, procedure.scope)} rest on this test."
        if procedure is not able[0]:
            role = "This test decides only where the one above does not."
        yield _pairwise_table(
            a, procedure.test, procedure.verdicts, role + widened_note(procedure.rows[procedure.test])
        )


def other_test_tables(a: Analysis) -> Iterator[Table]:
    for procedure in a.claims.procedures:
        spare = not _has_a_say(a, procedure)
        for test, rows in list(procedure.rows.items())[0 if spare else 1 :]:
            bold = procedure.usual_test and test != procedure.test
            why = ": it counts related datasets as independent" if bold else ""
            yield _pairwise_table(a, test, rows, f"For comparison only{why}.{widened_note(rows)}")


def _pairwise_table(a: Analysis, test: NamedTest, rows: pd.DataFrame, role: str) -> Table:
    columns = [*test_columns(a, rows, "Difference", test), verdict_column(a, rows)]
    relation = "relative to" if a.paired.scores.ratio_scale else "minus"
    effect = f" Effect: {test.effect}." if test.effect else ""
    note = f"{role} Difference: {test.estimate} of the first method {relation} the second.{effect}"
    note += here_note(a, rows)
    return Table(f"Pairs of methods: {test.name}", columns, note)


def omnibus_table(a: Analysis) -> Table:
    rows = a.omnibus
    dfs = [
        ", ".join(f"{df:g}" for df in both if not math.isnan(df)) for both in zip(rows["df"], rows["df2"], strict=True)
    ]
    columns = [
        text_column("Test", rows["test"].map(_OMNIBUS_NAMES)),
        numbers("Datasets", rows["n"], 0),
        numbers("Statistic", rows["statistic"], 3),
        Column("df", dfs),
        p_values(a, "p", rows["p_value"]),
        numbers("Kendall's W", rows["effect_size"], 3),
    ]
    note = "Friedman's test is corrected for ties. W is 1 where all datasets agree."
    if (rows["test"] == "skillings_mack").any():
        note += " Skillings–Mack also uses the datasets that some methods lack."
    if a.sources:
        note += " These tests count related datasets as independent, so no finding rests on them."
    return Table("Whether the methods differ at all", columns, note)


def best_table(a: Analysis) -> Table:
    rows, best = a.ranking, terms(a.metric).best
    columns = [
        text_column("Method", rows["method"]),
        *(
            numbers(heading, rows[column], a.decimals + 1)
            for heading, column in (("Mean", "mean"), ("SD", "sd"), ("Median", "median"))
        ),
        numbers("Mean rank", rows["mean_rank"], 3),
        numbers(f"{best.title()} alone", rows["n_best_alone"], 0),
        numbers(f"{best.title()} with ties", rows["n_best"], 0),
    ]
    return Table(
        f"All methods over {a.n_ranked:,} datasets",
        columns,
        f"{best.title()}: the datasets on which it has the {best} mean.",
    )


def _columns(a: Analysis, rows: pd.DataFrame, levels: list[Column], heading: str) -> list[Column]:
    numbers = [*gap_columns(a, rows, heading), p_values(a, "Adjusted p", rows["p_adjusted"])]
    return [*pair_columns(a, rows), *levels, *numbers, verdict_column(a, rows)]


def by_level_table(a: Analysis) -> Table:
    rows, factor = a.by_level, a.results.options["within"]
    note = f"The first method minus the second. {_SECONDARY}{here_note(a, rows)}"
    return Table(
        f"At each level of '{factor}'", _columns(a, rows, [text_column("With", rows["level"])], "Difference"), note
    )


def subgroup_scores_table(a: Analysis) -> Table:
    rows = a.subgroup_scores
    columns = [
        text_column("Subgroup", rows["level"]),
        numbers("Rows", rows["n"], 0),
        text_column("Method", rows["method"]),
        numbers(capital(a.metric.label), rows["score"], a.decimals),
        intervals(a, rows, a.decimals, sign=False),
    ]
    return Table(f"Each method's own score by '{a.results.options['within']}'", columns, "Overlap is no test.")


def interaction_table(a: Analysis) -> Table:
    rows, factor = a.interaction, a.results.options["within"]
    levels = [text_column("Level", rows["level_a"]), text_column("Base level", rows["level_b"])]
    note = (
        "How much larger the first method minus the second is with one level than with the other. "
        f"{_SECONDARY}{here_note(a, rows)}"
    )
    return Table(f"Whether a difference depends on '{factor}'", _columns(a, rows, levels, "Change"), note)


def requested_tables(a: Analysis) -> Iterator[Table]:
    """Make a table of the pairs for each test that `also` asked for, with a column for each adjustment."""
    return (_table(a, list(own)) for _, own in groupby(a.requested, key=lambda one: one.test))


def _table(a: Analysis, adjusted: list[Requested]) -> Table:
    first, rows = adjusted[0], adjusted[0].rows
    decimals = _RANK_DECIMALS if first.of_ranks else a.decimals
    columns = [*pair_columns(a, rows), numbers("Difference", rows["estimate"], decimals, sign=True)]
    note = "▲ the first method is significantly better, ▼ worse. The findings do not rest on this table."
    if first.of_ranks:
        columns.append(numbers("z", rows["statistic"], 2))
        note += " Differences are of mean ranks, which depend on the other methods in the comparison."
    columns.append(p_values(a, "Raw p", rows["p_value"]))
    for one in adjusted:
        heading = _SHORT_ADJUSTMENTS.get(one.adjustment, one.adjustment.title())
        marks = [MARKS.get(outcome, "") for outcome in one.rows["outcome"]]
        columns.append(p_values(a, heading, one.rows["p_adjusted"], group="Adjusted p", marks=marks))
    if first.critical_difference:
        note += f" Critical difference: {first.critical_difference:.3f}."
    if any(one.adjustment == "bh" for one in adjusted):
        note += " BH (Benjamini–Hochberg) limits the share of false findings, not the chance of any."
    return Table(f"{capital(first.test.name)}, as asked for", columns, note)


def calibration_tables(a: Analysis) -> Iterator[Table]:
    """Make a table for each test set on which models gave probabilities."""
    note = (
        f"Brackets are {a.level} intervals. Risks are well calibrated with an intercept of 0 and a slope of 1. An "
        "intercept above 0 means that they are too low, and a slope under 1 that they are too extreme."
    )
    for dataset, rows in a.calibration.groupby("dataset", sort=False):
        columns = [text_column("Method", rows["method"].unique())]
        for metric, (heading, decimals) in _OF_RISKS.items():
            own = rows[rows["metric"] == metric]
            scores, ends = numbers(heading, own["score"], decimals), intervals(a, own, decimals, sign=False)
            columns.append(replace(scores, cells=two_in_a_cell(scores.cells, ends.cells, "{} {}")))
        size = f"{count(rows['events'].iloc[0], 'event')} in {count(rows['n'].iloc[0], 'row')}"
        yield Table(f"Each model's probabilities{on(str(dataset))}: {size}", columns, note)
