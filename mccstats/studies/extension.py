"""The MCC study's extension: `KernelMCCClassifier` against a tuned SVM and two tree ensembles."""

from typing import Any

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

import mccstats as ms
from mccstats.compose import (
    Block,
    Column,
    Items,
    Section,
    Table,
    figure,
    fixed,
    listing,
    numbers,
    p_text,
    tables,
    text_column,
)
from mccstats.studies.baselines import GridSearchSVM, OutOfBagTrees
from mccstats.studies.common import ALPHA, Pair, row_of

OURS, RIVAL = "kernel-mcc", "svm-grid"
METHODS: dict[str, Any] = {
    OURS: OURS,
    RIVAL: GridSearchSVM(),
    "extra-trees": OutOfBagTrees(),
    "gradient-boosting": HistGradientBoostingClassifier(class_weight="balanced"),
}
HELD_OUT = ["glass", "new-thyroid", "shuttle", "wisconsin", "yeast"]  # sources that had no part in the design
_HELD_OUT_HALF = "Held-out half"
_DEVELOPED = f"{OURS} was developed on half of these datasets, which favours it."
_LEAST_GAIN, _LEAST_SPEED = 0.04, 5
_INTRODUCTION = (
    f"This section is no part of the paper. {OURS} (KernelMCCClassifier, with its defaults) averages kernel ridge "
    f"models by their leave-one-out scores. {RIVAL} is a class-weighted SVM in scikit-learn's GridSearchCV, on the "
    "grid of svm-imba. extra-trees takes its threshold from out-of-bag scores, and gradient-boosting weights the "
    "classes. All see the splits of the replication."
)


def extension(fits: pd.DataFrame) -> tuple[Section, str]:
    """The section, and a sentence on it for page one."""
    fits = fits[fits["method"].isin(METHODS)].assign(time=fits["fit_time"] + fits["predict_time"])
    held = fits["group"].isin(HELD_OUT) if "group" in fits else pd.Series(False, fits.index)
    parts = {"All": fits, "Design half": fits[~held], _HELD_OUT_HALF: fits[held]}
    parts = {name: rows for name, rows in parts.items() if rows["dataset"].nunique() > 1}
    compared = {
        name: ms.compare(rows[rows.columns.drop("time")], metric="mcc", reference=OURS) for name, rows in parts.items()
    }
    times = {name: rows.groupby("method")["time"].mean() for name, rows in parts.items()}
    gains = {name: row_of(c.pairwise, method_b=RIVAL, test="paired_t")["estimate"] for name, c in compared.items()}
    usual = {name: row_of(c.pairwise, method_b=RIVAL, test="wilcoxon")["p_adjusted"] for name, c in compared.items()}
    pairs = {name: Pair.of(c, OURS, RIVAL) for name, c in compared.items()}
    speeds = {name: own[RIVAL] / own[OURS] for name, own in times.items()}

    columns = [text_column("Method", METHODS)]
    for name, c in compared.items():
        group = f"{name}, {len(c.datasets)} datasets"
        columns.append(numbers("MCC", c.ranking.set_index("method")["mean"][list(METHODS)], 3, group=group))
        columns.append(numbers("Time, ms", 1000 * times[name][list(METHODS)], 0, group=group))
    note = (
        f"The design was settled on one half and 13 other datasets, without those from {listing(HELD_OUT)}. Time is "
        "for a fit and its predictions, on one core."
    )
    means = Table("Mean MCC and time", columns, note)
    targets = Table(
        f"{OURS} against {RIVAL}",
        [
            text_column("Datasets", compared),
            numbers("Sources", [c.datasets["source"].nunique() for c in compared.values()], 0),
            numbers("Mean gain", list(gains.values()), 3, sign=True),
            text_column("Our test", (f"{pair.words}; {pair.difference()}" for pair in pairs.values())),
            Column("Usual count", [p_text(p, ALPHA) for p in usual.values()]),
            Column("Speed", [f"{speed:.1f}×" for speed in speeds.values()]),
            text_column("Aim", (_aim(gains[name], pairs[name].outcome, speeds[name]) for name in compared)),
        ],
        f"The aim is a significant gain of at least {_LEAST_GAIN} at {_LEAST_SPEED} times the speed. The usual count "
        "is Wilcoxon's test with every dataset as independent, and is for comparison. Both tests allow for the "
        "three rivals.",
    )
    c = compared["All"]
    blocks: list[Block] = [
        _INTRODUCTION,
        Items([f"{c.headline} {_DEVELOPED}", *c.findings]),
        means,
        targets,
        *tables(c, "ranking"),
        figure(c, "ranks"),
        *tables(c, "robustness"),
    ]
    section = Section(
        "Extension: a fast kernel classifier",
        [*blocks, Items(c.limits, "limits", "What limits this"), *tables(c, "scores")],
    )
    overall = (
        f"Beyond the paper: against a tuned SVM, the mean MCC of {OURS} differs by {fixed(gains['All'], sign=True)} "
        f"({pairs['All'].words}), at {speeds['All']:.1f} times its speed. {_DEVELOPED}"
    )
    if _HELD_OUT_HALF not in compared:
        return section, overall
    gain, pair = fixed(gains[_HELD_OUT_HALF], sign=True), pairs[_HELD_OUT_HALF]
    return section, f"{overall} On the others the difference is {gain} ({pair.words})."


def _aim(gain: float, outcome: str, speed: float) -> str:
    met = {"gain": gain >= _LEAST_GAIN, "significance": outcome == "win", "speed": speed >= _LEAST_SPEED}
    return "met" if all(met.values()) else f"missed: {listing(name for name, reached in met.items() if not reached)}"
