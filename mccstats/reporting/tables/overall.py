"""Tables over all datasets: pairs of methods, and the methods as a whole."""

import math

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.comparison import Comparison
from mccstats.display.table import Column, Table, text_column
from mccstats.reporting.tables.columns import numbers, p_values, test_columns

_VERDICTS = {"win": "better", "loss": "worse", "tie": "undecided", "untested": "untested"}
_TEST_TERMS = {  # the statistic, the estimate and the effect size
    "wilcoxon": ("V", "Hodges–Lehmann estimate", "rank-biserial correlation"),
    "paired_t": ("t", "mean", "Cohen's dz"),
    "corrected_t": ("t", "mean", "Cohen's dz"),
    "bootstrap": ("", "the score", ""),
    "mcnemar": ("", "accuracy", ""),
    "delong": ("z", "ROC AUC", ""),
    "sign": ("S", "median", "(above − below) / (above + below)"),
}
_OMNIBUS_NAMES = {
    "friedman": "Friedman χ²",
    "iman_davenport": "Iman–Davenport F",
    "quade": "Quade F",
    "aligned_ranks": "Aligned ranks χ²",
    "skillings_mack": "Skillings–Mack χ²",
}


def pairwise_table(c: Comparison, test: str) -> Table:
    rows = c.pairwise[c.pairwise["test"] == test]
    statistic, estimate, effect = _TEST_TERMS[test]
    unused = ("" if effect else "Effect", "")
    shown = [column for column in test_columns(c, rows, "Difference", statistic) if column.heading not in unused]
    columns = [*shown, text_column("Verdict", rows["outcome"].map(_VERDICTS))]
    role = "The findings rest on this test." if test == c.test else "For comparison only."
    note = f"{role} Difference: {estimate} of the first method minus the second." + (effect and f" Effect: {effect}.")
    return Table(f"Pairs of methods: {TEST_NAMES[test]}", columns, note)


def omnibus_table(c: Comparison) -> Table:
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


def best_table(c: Comparison) -> Table:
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
