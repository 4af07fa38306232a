"""Tables over all datasets: pairs of methods, and the methods as a whole."""

import math
from collections.abc import Iterator

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.named_test import NamedTest
from mccstats.display.table import Column, Table, text_column
from mccstats.reporting.sections.tables.columns import numbers, p_values, test_columns

_VERDICTS = {"win": "better", "loss": "worse", "tie": "undecided", "untested": "untested"}
_OMNIBUS_NAMES = {
    "friedman": "Friedman χ²",
    "iman_davenport": "Iman–Davenport F",
    "quade": "Quade F",
    "aligned_ranks": "Aligned ranks χ²",
    "skillings_mack": "Skillings–Mack χ²",
}


def deciding_table(c: Analysis) -> Table:
    assert c.procedure
    return _pairwise_table(c, c.procedure.test, "The findings rest on this test.")


def other_test_tables(c: Analysis) -> Iterator[Table]:
    assert c.procedure
    return (_pairwise_table(c, test, "For comparison only.") for test in list(c.procedure.results)[1:])


def _pairwise_table(c: Analysis, test: NamedTest, role: str) -> Table:
    rows = c.pairwise[c.pairwise["test"] == test.key]
    columns = [*test_columns(c, rows, "Difference", test), text_column("Verdict", rows["outcome"].map(_VERDICTS))]
    effect = f" Effect: {test.effect}." if test.effect else ""
    note = f"{role} Difference: {test.estimate} of the first method minus the second.{effect}"
    return Table(f"Pairs of methods: {test.name}", columns, note)


def omnibus_table(c: Analysis) -> Table:
    rows = c.omnibus
    dfs = [
        ", ".join(f"{df:g}" for df in both if not math.isnan(df)) for both in zip(rows["df"], rows["df2"], strict=True)
    ]
    columns = [
        text_column("Test", rows["test"].map(_OMNIBUS_NAMES)),
        numbers("Datasets", rows["n"], 0),
        numbers("Statistic", rows["statistic"], 3),
        Column("df", dfs),
        p_values(c, "p", rows["p_value"]),
        numbers("Kendall's W", rows["effect_size"], 3),
    ]
    note = "Friedman's test is corrected for ties. W is 1 where all datasets agree."
    if (rows["test"] == "skillings_mack").any():
        note += " Skillings–Mack also uses the datasets that some methods lack."
    return Table("Whether the methods differ at all", columns, note)


def best_table(c: Analysis) -> Table:
    rows = c.ranking
    columns = [
        text_column("Method", rows["method"]),
        *(
            numbers(heading, rows[column], c.decimals + 1)
            for heading, column in (("Mean", "mean"), ("SD", "sd"), ("Median", "median"))
        ),
        numbers("Mean rank", rows["mean_rank"], 3),
        numbers("Best alone", rows["n_best_alone"], 0),
        numbers("Best with ties", rows["n_best"], 0),
    ]
    return Table(
        f"All methods over {c.n_ranked:,} datasets", columns, "Best: the datasets on which it has the best mean."
    )
