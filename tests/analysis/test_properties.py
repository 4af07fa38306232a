"""What must not change a verdict or a gate, for every procedure and every kind of evidence."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import mccstats as ms
from mccstats.analysis.gate import Requirement, run_gate
from mccstats.analysis.procedures.registry import PROCEDURES
from mccstats.comparison import analysis_of

NAMES = ["heart", "liver", "sonar", "glass", "yeast", "wine", "iris", "vowel", "pima", "ecoli", "adult", "credit"]
LOSSES = {"A": 1.0, "B": 1.12, "C": 1.125, "D": 1.3}  # B, which the gate judges, loses, ties and wins
ROPE, ROPE_IN_PERCENT = 0.03, 8
SCORE_COLUMNS = ["loss", "loss_sd", "loss_stderr"]


def losses(n_datasets, noise=0.02, **factors):
    """Make a row for each dataset, method and level of the factors, with a loss of which less is better."""
    rng, levels = np.random.default_rng(0), {"dataset": NAMES[:n_datasets], "method": list(LOSSES), **factors}
    frame = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    hardness = frame["dataset"].map(dict(zip(NAMES, rng.uniform(0.25, 0.4, len(NAMES)), strict=True)))
    return frame.assign(loss=hardness * frame["method"].map(LOSSES) * rng.lognormal(0, noise, len(frame)))


def with_failed_and_omitted_runs(frame):
    of_a = frame.index[frame["method"] == "A"]
    return frame.assign(loss=frame["loss"].mask(frame.index == of_a[0])).drop(of_a[-1])


def predictions(n=300):
    rng = np.random.default_rng(0)
    truth, chance = rng.random(n) < 0.4, rng.random((len(LOSSES), n))
    labels = truth ^ (chance < np.array([0.03, 0.15, 0.16, 0.35])[:, None])
    each = zip(LOSSES, labels, strict=True)
    return pd.concat(pd.DataFrame({"method": m, "id": range(n), "y_true": 1 * truth, "y_pred": 1 * y}) for m, y in each)


FOLDS, SEEDS, ITEMS = range(10), range(5), range(30)
EVIDENCE = {
    "means": (losses(10).assign(imbalance_ratio=np.geomspace(1.5, 60, 10).repeat(len(LOSSES))), {}),
    "related datasets": (losses(12).assign(group=lambda rows: rows["dataset"].map(NAMES.index).clip(upper=9)), {}),
    "resamples of one dataset": (losses(1, fold=FOLDS), {}),
    "resamples of several": (losses(3, fold=FOLDS), {}),
    "missing runs": (with_failed_and_omitted_runs(losses(4, fold=FOLDS)), {}),
    "mean and SD": (losses(3, 0.005).assign(loss_sd=lambda rows: rows["loss"] / 37, n_runs=10), {"design": "cv:10"}),
    "seeds on a fixed split": (losses(3, seed=SEEDS), {"design": "fixed-split"}),
    "predictions": (predictions(), {}),
    "scores by item": (losses(2, 0.1, seed=range(2), item=ITEMS), {}),
    "subgroups": (
        losses(2, 0.1, item=ITEMS).assign(sex=lambda rows: np.where(rows["item"] < 12, "F", "M")),
        {"within": "sex"},
    ),
    "standard errors": (losses(3, 0.005).assign(loss_stderr=lambda rows: rows["loss"] / 73), {}),
    "levels": (losses(3, backbone=["small", "large"], fold=FOLDS), {"within": "backbone"}),
}
WITH_RMSE = [kind for kind in EVIDENCE if kind != "predictions"]
CASES = [(kind, "mcc") for kind in EVIDENCE] + [(kind, "rmse") for kind in WITH_RMSE]


def scored(kind, metric):
    """Give the evidence as MCC, which is compared by differences, or as RMSE, which is compared by ratios."""
    frame = EVIDENCE[kind][0]
    if metric == "mcc" and "loss" in frame:
        frame = frame.assign(loss=1 - frame["loss"])
    return frame.rename(columns={column: column.replace("loss", metric) for column in SCORE_COLUMNS})


class Answers:
    """All that is concluded from a table: for all pairs, and by the gate for method B."""

    def __init__(self, frame, kind, **options):
        by_ratios = any("rmse" in column for column in frame) and frame["dataset"].nunique() > 1
        options = {"rope": ROPE_IN_PERCENT if by_ratios else ROPE, **EVIDENCE[kind][1], **options}
        self.comparison = ms.compare(frame, **options)
        gated = analysis_of(ms.compare(frame, reference="B", **options))
        self.gates = [run_gate(gated, requirement) for requirement in Requirement]

    def assert_same(self, other):
        assert self.comparison.methods == other.comparison.methods
        for name in ("verdicts", "by_level", "interaction", "imbalance_trend"):
            own, theirs = getattr(self.comparison, name), getattr(other.comparison, name)
            compared = own.filter(regex="^(method_|level|test|scope|outcome|equivalent|p_|df)").columns
            pd.testing.assert_frame_equal(own[compared], theirs[compared], rtol=1e-5, atol=0, obj=name)
        for own, theirs in zip(self.gates, other.gates, strict=True):
            assert (own.shown, own.has_gaps, own.n_faults) == (theirs.shown, theirs.has_gaps, theirs.n_faults)
            assert (own.shortfall and own.shortfall.times) == approx(theirs.shortfall and theirs.shortfall.times)


@cache
def original(kind, metric):
    return Answers(scored(kind, metric), kind)


def test_every_procedure_decides_some_of_the_evidence():
    claims = [analysis_of(original(*case).comparison).claims for case in CASES]
    deciding = {type(own.procedure_of(pair)) for own in claims for pair in own.verdicts.query("outcome == 'win'").index}
    assert deciding == set(PROCEDURES)


@pytest.mark.parametrize(("kind", "metric"), CASES)
def test_the_plain_differences_are_found_and_no_other(kind, metric):
    answers = original(kind, metric)
    outcomes = answers.comparison.verdicts.set_index(["method_a", "method_b"])["outcome"]
    assert (outcomes["A", "D"], outcomes.get(("B", "C"), outcomes.get(("C", "B")))) == ("win", "tie")
    better, as_good = ({rival for rival, scope in gate.shown.items() if scope} for gate in answers.gates)
    assert better == {"D"}
    assert {"D"} <= as_good <= {"C", "D"}


@pytest.mark.parametrize(("kind", "metric"), CASES)
def test_negating_the_metric_and_its_direction_changes_nothing(kind, metric):
    frame, direction = scored(kind, metric), "lower" if metric == "mcc" else "higher"
    if kind == "predictions":  # the opposite labels have the opposite MCC
        frame = frame.assign(y_pred=1 - frame["y_pred"])
    else:
        frame = frame.assign(**{metric: -frame[metric]})
    if metric == "rmse":
        frame = frame.rename(columns=lambda column: column.replace("rmse", "neg_rmse"))
    Answers(frame, kind, direction=direction).assert_same(original(kind, metric))


@pytest.mark.parametrize("kind", WITH_RMSE)
def test_the_unit_of_one_dataset_changes_nothing(kind):
    frame = scored(kind, "rmse")
    frame.loc[frame["dataset"] == NAMES[0], frame.filter(like="rmse").columns] *= 1000
    rope = {"rope": 1000 * ROPE} if frame["dataset"].nunique() == 1 else {}  # one dataset's rope is in its unit
    Answers(frame, kind, **rope).assert_same(original(kind, "rmse"))


@pytest.mark.parametrize("kind", EVIDENCE)
def test_the_order_of_rows_changes_nothing(kind):
    frame = scored(kind, "mcc").sample(frac=1, random_state=0)
    Answers(frame, kind).assert_same(original(kind, "mcc"))
