"""Verdicts at a threshold, and the metrics of probabilities."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, make_results
from scipy import special, stats
from sklearn.metrics import brier_score_loss, log_loss, matthews_corrcoef, roc_auc_score

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.reporting.document import Panels
from mccstats.reporting.page_one import page_one

CLINIC = ROOT / "examples" / "clinic.csv"
MODELS = ["GBM", "LR", "RF"]


@pytest.fixture(scope="module")
def clinic():
    return pd.read_csv(CLINIC)


def scores(source, metric, **options):
    return ms.read_results(source, **options).frame.set_index("method")[metric]


def page(comparison, tmp_path):
    ms.write_report(comparison, tmp_path / "r.md")
    return (tmp_path / "r.md").read_text("utf-8").partition("\n## ")[0]


def test_the_headline_gives_the_threshold_and_page_one_says_that_another_changes_the_winner(clinic, tmp_path):
    usual = ms.compare(clinic)
    assert usual.headline.startswith("RF ranks first on MCC at a threshold of 0.5. It is better than GBM and LR.")
    at_tenth = {
        name: matthews_corrcoef(rows["y_true"], rows["y_score"] >= 0.1) for name, rows in clinic.groupby("model")
    }
    said = f"At a threshold of 0.1, GBM is ahead of RF, with {at_tenth['GBM']:.3f} against {at_tenth['RF']:.3f}."
    assert said in page(usual, tmp_path)
    lower = ms.compare(clinic, threshold=0.15)
    assert lower.headline.startswith("GBM ranks first on MCC at a threshold of 0.15. It is better than LR and RF.")


def test_a_metric_of_the_scores_and_given_labels_have_no_threshold(clinic):
    assert "threshold" not in ms.compare(clinic, metric="roc_auc").headline
    labelled = clinic.assign(y_pred=(clinic["y_score"] > 0.3).astype(int))
    assert "threshold" not in ms.compare(labelled).headline
    assert scores(labelled, "mcc", threshold=0.15).equals(scores(clinic, "mcc", threshold=0.15))


def test_a_model_that_is_ahead_at_every_threshold_gets_no_such_doubt(tmp_path):
    rng = np.random.default_rng(0)
    y = rng.random(1000) < 0.3
    risks = {
        f"{name}_score": special.expit(gap * (y - 0.5) + rng.normal(size=y.size)) for name, gap in [("A", 3), ("B", 1)]
    }
    text = page(ms.compare(pd.DataFrame({"y_true": 1 * y, **risks})), tmp_path)
    assert "A ranks first on MCC at a threshold of 0.5" in text
    assert "The threshold matters" not in text


def test_rates_are_held_as_in_proc(clinic):
    # pROC 1.19.1: cc <- coords(roc(y, p), "all"); max(cc$sensitivity[cc$specificity >= 0.9]), and the reverse
    recalls = scores(clinic, "recall", threshold="specificity:0.9")[MODELS]
    assert list(recalls) == pytest.approx([0.4493670886, 0.3291139241, 0.4050632911])
    specificities = scores(clinic, "specificity", threshold="sensitivity:0.9")[MODELS]
    assert list(specificities) == pytest.approx([0.4467496542, 0.4163208852, 0.4156293223])


def test_the_interval_allows_for_a_threshold_found_from_the_rows(clinic):
    # pROC 1.19.1: set.seed(1); ci.se(roc(y, p), specificities = 0.9, boot.n = 2000)
    bootstrap = np.array([[0.383, 0.503], [0.272, 0.389], [0.339, 0.465]])
    c = ms.compare(clinic, threshold="specificity:0.9", metric="sensitivity", cluster_col="none")
    assert "at 90% specificity" in c.headline
    assert c.own_scores(MODELS)[["conf_low", "conf_high"]].to_numpy() == pytest.approx(bootstrap, abs=0.012)


def test_that_interval_holds_the_true_specificity():
    """With few positives the threshold is the larger error, so an interval that ignored it would hold under 60%."""
    rng, truth = np.random.default_rng(3), stats.norm.cdf(1.3 - stats.norm.ppf(0.9))
    y = np.arange(600) < 80
    risks = special.expit(1.3 * y[:, None] + rng.normal(size=(y.size, 100)) - 1.5)
    frame = pd.DataFrame(risks).add_prefix("m").add_suffix("_score").assign(y_true=1 * y)
    own = ms.compare(frame, threshold="sensitivity:0.9", metric="specificity").own_scores()
    held = ((own["conf_low"] <= truth) & (truth <= own["conf_high"])).sum()
    assert 88 <= held <= 99


@pytest.mark.parametrize(
    ("risk", "expected"),  # dcurves 1.1.7: dca(data, "y_true", ["GBM", "LR", "RF"], thresholds=[0.05, 0.15, 0.4])
    [
        (0.05, [0.14122707, 0.14062967, 0.13991278]),
        (0.15, [0.08225946, 0.07314549, 0.07070842]),
        (0.4, [0.02175558, 0.01305335, -0.06091563]),
    ],
)
def test_net_benefit_is_that_of_dcurves(clinic, risk, expected):
    assert list(scores(clinic, "net_benefit", threshold=risk)[MODELS]) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("metric", "function"), [("brier", brier_score_loss), ("log_loss", log_loss)])
def test_losses_are_scikit_learns_and_lower_is_better(clinic, metric, function):
    expected = [function(rows["y_true"], rows["y_score"]) for _, rows in clinic.groupby("model")]
    assert list(scores(clinic, metric)[MODELS]) == pytest.approx(expected)
    assert ms.compare(clinic, metric=metric).methods == [MODELS[i] for i in np.argsort(expected)]


def test_brier_scores_get_the_paired_t_test_of_their_rows(clinic):
    errors = clinic.assign(error=(clinic["y_score"] - clinic["y_true"]) ** 2).pivot(index="id", columns="model")[
        "error"
    ]
    (row, *_) = ms.compare(clinic, metric="brier", cluster_col="none").verdicts.itertuples()
    assert row.statistic == pytest.approx(stats.ttest_rel(errors[row.method_a], errors[row.method_b]).statistic)


def test_calibration_is_that_of_rms(clinic, tmp_path):
    c = ms.write_report(clinic, tmp_path / "r.md")
    found = c.calibration.set_index(["metric", "method"])
    # rms 8.1.1: val.prob(p, y)["Slope"]; robcov(lrm(y ~ qlogis(p), x = TRUE, y = TRUE), patient_id)
    slopes = found.loc["slope"].loc[MODELS]
    assert list(slopes["score"]) == pytest.approx([1.1309293168, 0.9687205515, 0.9026705642])
    errors = (slopes["conf_high"] - slopes["score"]) / stats.norm.ppf(0.975)
    assert list(errors) == pytest.approx([0.06922, 0.07299, 0.06725], rel=0.01)
    # coef(glm(y ~ offset(qlogis(p)), family = binomial))
    assert list(found.loc["intercept"].loc[MODELS, "score"]) == pytest.approx(
        [0.2985052423, 0.2940220674, -1.219282276]
    )
    text = (tmp_path / "r.md").read_text("utf-8").replace("\\", "")
    assert "1,762 rows (316 positive)" in text
    assert "316 events in 1,762 rows" in text
    assert "| 1.13 [0.99, 1.27] |" in text


def test_the_aucs_interval_is_close_to_that_of_proc(clinic):
    found = ms.compare(clinic, cluster_col="none").calibration.set_index(["metric", "method"]).loc["roc_auc", "GBM"]
    assert found["score"] == pytest.approx(0.7889627869)  # pROC 1.19.1: ci.auc(roc(y, p)), which is symmetric
    assert [found["conf_low"], found["conf_high"]] == pytest.approx([0.7622686672, 0.8156569067], abs=0.002)


@pytest.mark.parametrize("risks", [[0.3] * 40, [0.1] * 30 + [0.9] * 10, [0.0] * 30 + [1.0] * 10])
def test_risks_that_give_no_slope_have_none(risks, tmp_path):
    frame = pd.DataFrame({"y_true": [0] * 30 + [1] * 10, "A_score": risks, "B_score": np.linspace(0.1, 0.9, 40) % 0.5})
    found = ms.write_report(frame, tmp_path / "r.html").calibration.set_index(["metric", "method"])["score"]
    assert np.isnan(found["slope", "A"])
    assert np.isfinite(found["slope", "B"])


def test_the_decision_curve_is_that_of_dcurves_and_leads_page_one_at_a_given_risk(clinic):
    c = ms.compare(clinic, threshold=0.15)
    curve = c.curves["RF"].decision
    assert np.interp([0.05, 0.15, 0.4], curve.x, curve.y) == pytest.approx(
        [0.13991278, 0.07070842, -0.06091563], abs=1e-8
    )
    chart = ms.compose.figure(c, "decision-curves").chart(300)
    (everyone,) = (mark for mark in chart.marks if mark.pen == dict(chart.legend)["act on all"])
    assert np.interp([0.05, 0.15], everyone.x, everyone.y) == pytest.approx([0.13614911, 0.0345196], abs=1e-8)
    (first, *_) = (block for block in page_one(analysis_of(c), "").verdict if isinstance(block, Panels))
    assert [figure.name for figure in first.figures] == ["decision-curves", "calibration"]


def test_log_loss_of_three_classes():
    rng = np.random.default_rng(1)
    y, risks = rng.choice(["ash", "elm", "oak"], 90), rng.dirichlet(np.ones(3), 90)
    frame = pd.DataFrame(risks, columns=["score_ash", "score_elm", "score_oak"]).assign(method="A", y_true=y)
    assert scores(frame, "log_loss")["A"] == pytest.approx(log_loss(y, risks))
    with pytest.raises(ms.InputError, match="needs two classes"):
        ms.read_results(frame, threshold=0.2)


def test_two_logits_rank_the_rows_by_their_difference():
    rng = np.random.default_rng(2)
    y, shift = rng.random(200) < 0.3, rng.normal(size=200) * 5
    margin = y + rng.normal(size=200)
    frame = pd.DataFrame({"method": "A", "y_true": 1 * y, "score_0": shift, "score_1": shift + margin})
    assert scores(frame, "roc_auc")["A"] == pytest.approx(roc_auc_score(y, margin))
    assert scores(frame, "mcc")["A"] == pytest.approx(matthews_corrcoef(y, margin > 0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": "high"}, "--threshold takes a number"),
        ({"threshold": "specificity:90"}, "a rate between 0 and 1"),
        ({"threshold": 15}, "such as 0.15 for 15%"),
        ({"metric": "net_benefit"}, "as in --threshold 0.15"),
    ],
)
def test_a_threshold_that_cannot_serve_is_refused(clinic, options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.compare(clinic, **options)


def test_a_table_of_results_takes_no_threshold():
    with pytest.raises(ms.InputError, match="no such scores here"):
        ms.compare(make_results(3), threshold=0.2)
