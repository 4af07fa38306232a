"""Tables over all datasets: pairs of methods, and the methods as a whole."""

import math
from collections.abc import Iterator

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.display.table import Column, Table, text_column
from mccstats.reporting.sections.tables.columns import (
    here_note,
    numbers,
    p_values,
    test_columns,
    verdict_column,
    widened_note,
)
from mccstats.reporting.wording.terms import (
    reach,
    terms,
)

_OMNIBUS_NAMES = {
    "friedman": "Friedman χ²",
    "iman_davenport": "Iman–Davenport F",
    "quade": "Quade F",
    "aligned_ranks": "Aligned ranks χ²",
    "skillings_mack": "Skillings–Mack χ²",
}


def deciding_tables(a: Analysis) -> Iterator[Table]:
    """One for each scope that could decide anything."""
    able = [one for one in a.claims.procedures if one is a.procedure or not one.too_few_datasets]
    for procedure in able:
        claims = "The general findings" if len(able) > 1 and procedure.scope is Scope.GENERAL else "The findings"
        role = f"{claims}{reach(a, procedure.scope)} rest on this test."
        yield _pairwise_table(
            a, procedure.test, procedure.verdicts, role + widened_note(procedure.rows[procedure.test])
        )


def other_test_tables(a: Analysis) -> Iterator[Table]:
    for procedure in a.claims.procedures:
        spare = procedure is not a.procedure and procedure.too_few_datasets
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
