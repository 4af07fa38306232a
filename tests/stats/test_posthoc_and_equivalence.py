"""The further tests against brute force, closed forms and other libraries."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, matthews_corrcoef, roc_auc_score
from statsmodels.stats.power import TTestPower
from statsmodels.stats.weightstats import ttost_paired

import mccstats as ms
from mccstats.metrics.sweep import weighted_areas
from mccstats.stats.adjust import ALL_ADJUSTMENTS


def true_together(k):
    """Every set of pairs that can be equal at once."""
    pairs = list(combinations(range(k), 2))
    return {tuple(i for i, (a, b) in enumerate(pairs) if g[a] == g[b]) for g in product(range(k), repeat=k)} - {()}


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_shaffer_and_bergmann_hommel_follow_their_definitions(k):
    rng, sets = np.random.default_rng(k), true_together(k)
    for _ in range(20):
        p = (rng.random(k * (k - 1) // 2) ** 4).round(3)
        bare = np.array([max(len(s) * p[list(s)].min() for s in sets if i in s) for i in range(p.size)])
        expected = [min(bare[p <= value].max(), 1) for value in p]
        np.testing.assert_allclose(ms.adjust_p(p, method="bergmann-hommel"), expected)
        most = np.array([max(len(s) for s in sets if len(s) <= (p >= value).sum()) for value in p])
        expected = [min((most * p)[p <= value].max(), 1) for value in p]
        np.testing.assert_allclose(ms.adjust_p(p, method="shaffer"), expected)


@pytest.mark.parametrize("method", ALL_ADJUSTMENTS)
def test_adjustments_keep_gaps_order_and_bounds(method):
    p = np.array([0.04, np.nan, 0.0, 1.0, 0.01, 0.04])
    adjusted = ms.adjust_p(p, method=method)
    assert np.isnan(adjusted).tolist() == np.isnan(p).tolist()
    assert 0 == adjusted[2] < adjusted[4] <= adjusted[0] == adjusted[5] <= adjusted[3] == 1
    assert ms.adjust_p([], method=method).size == 0


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        # p.adjust(c(0.01, 0.04, 0.03, NA, 0.9, 0.002), "BY")
        ("BY", [0.05708333, 0.11416667, 0.11416667, np.nan, 1, 0.02283333]),
        ("Benjamini-Yekutieli", [0.05708333, 0.11416667, 0.11416667, np.nan, 1, 0.02283333]),
        # p.adjust(c(0.01, 0.04, 0.03, NA, 0.9, 0.002), "fdr")
        ("fdr", [0.025, 0.05, 0.05, np.nan, 0.9, 0.01]),
    ],
)
def test_false_discovery_rates_equal_r(method, expected):
    np.testing.assert_allclose(ms.adjust_p([0.01, 0.04, 0.03, np.nan, 0.9, 0.002], method=method), expected, rtol=1e-6)


@pytest.mark.parametrize(("method", "in_scipy"), [("by", "by"), ("fdr", "bh")])
def test_false_discovery_rates_equal_scipy(method, in_scipy):
    p = (np.random.default_rng(0).random(40) ** 4).round(3)
    np.testing.assert_allclose(ms.adjust_p(p, method=method), stats.false_discovery_control(p, method=in_scipy))


def test_also_all_leaves_out_by_and_fdr():
    scores = pd.DataFrame(np.random.default_rng(0).random((8, 3)), columns=["A", "B", "C"])
    table = scores.assign(dataset=list("stuvwxyz")).melt("dataset", var_name="method", value_name="mcc")
    adjustments = set(ms.compare(table, also="all").further["adjustment"])
    assert adjustments & {"bh", "by", "fdr"} == {"bh"}


def test_adjustments_for_all_pairs_refuse_other_families():
    with pytest.raises(ms.InputError, match="every pair"):
        ms.adjust_p([0.1] * 4, method="shaffer")
    with pytest.raises(ms.InputError, match="up to 11 methods"):
        ms.adjust_p([0.1] * 66, method="bergmann_hommel")


def test_post_hoc_p_values_meet_their_critical_differences():
    # Demšar (2006), Table 5: q = 2.569 (Nemenyi) and 2.394 (Bonferroni–Dunn) for four methods.
    assert ms.critical_difference(4, 9, against_reference=True).q_alpha == pytest.approx(2.394, abs=5e-4)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 4)) + np.arange(4) / 2, columns=list("abcd"))
    for test, against in ((ms.nemenyi_test(table), False), (ms.bonferroni_dunn_test(table, reference="d"), True)):
        p = test.p_adjusted.min()
        cd = ms.critical_difference(4, 20, alpha=p, against_reference=against).cd
        assert cd == pytest.approx(np.abs(test.estimate).max(), rel=1e-5)
    assert (test.estimate < 0).all()
    assert list(test.to_frame()["method_b"]) == list("abc")
    assert "Bonferroni–Dunn" in repr(test)


@pytest.mark.parametrize("test", [ms.quade_test, ms.aligned_ranks_test, ms.skillings_mack_test])
def test_a_table_of_ties_shows_nothing(test):
    assert test([[0.1 + 0.2, 0.3, 0.3], [0.7, 0.7, 0.7], [0.5, 0.5, 0.5]]).p_value == 1


def test_skillings_mack_counts_only_methods_that_meet():
    table = np.full((8, 4), np.nan)
    table[:4, :2] = table[4:, 2:] = [1, 2]
    result = ms.skillings_mack_test(table)  # two separate sign tests, each with χ² = 4
    assert (result.statistic, result.df) == (pytest.approx(8), 2)


def test_identical_methods():
    a = np.linspace(0.5, 0.9, 10)
    y, labels = np.arange(10) % 2, np.arange(10) % 3 % 2
    tests = [ms.cv5x2_t_test(a, a), ms.cv5x2_f_test(a, a), ms.delong_test(y, a, a)]
    tests += [ms.mcnemar_test(y, labels, labels), ms.bootstrap_test(y, labels, labels)]
    assert [test.p_value for test in tests] == [1] * 5
    assert ms.bayes_t_test(a, a).p_rope == ms.bayes_signed_rank_test(a, a).p_rope == 1
    assert ms.bayes_signed_rank_test(a, a, rope=0).p_a_better == 0.5
    assert ms.tost_test(a, a).p_value == 0


def test_tost_matches_statsmodels():
    for a, b in np.random.default_rng(0).normal(0.7, 0.01, (5, 2, 25)):
        result = ms.tost_test(a, b, rope=0.007)
        p, lower, upper = ttost_paired(a, b, -0.007, 0.007)
        assert (result.p_value, result.statistic) == pytest.approx((p, max(lower, upper, key=lambda t: t[1])[0]))
        assert (max(np.abs(result.conf_int)) < 0.007) == (p < 0.05)


@pytest.mark.parametrize("rope", [0, 0.01])
def test_the_bayesian_signed_rank_test_matches_its_double_sum(rope):
    rng = np.random.default_rng(1)
    d = rng.integers(-3, 5, 12)  # in hundredths, so that many sums lie on the rope's edge
    w, sums = rng.dirichlet([0.5, *[1] * d.size], 100_000), np.add.outer([0, *d], [0, *d])
    above, below = (((w @ np.heaviside(s * sums - 200 * rope, 0.5)) * w).sum(axis=1) for s in (1, -1))
    masses = np.array([above, 1 - above - below, below])
    result = ms.bayes_signed_rank_test(0.7 + d / 100, np.full(12, 0.7), rope=rope)
    expected = np.bincount(masses.argmax(axis=0), minlength=3) / 100_000
    assert [result.p_a_better, result.p_rope, result.p_b_better] == pytest.approx(expected, abs=0.01)
    assert result.samples.mean(axis=0) == pytest.approx(masses.mean(axis=1), abs=0.02)


@pytest.mark.parametrize(("n", "alpha"), [(5, 0.05), (30, 0.05), (64, 0.05 / 780), (5000, 0.01)])
def test_power_matches_statsmodels(n, alpha):
    difference = ms.detectable_difference(0.04, n, alpha=alpha, test="paired_t")
    assert TTestPower().power(difference / 0.04, n, alpha / 2, alternative="larger") == pytest.approx(0.8, abs=1e-5)
    assert ms.datasets_needed(difference * 1.00001, 0.04, alpha=alpha, test="paired_t") == n


@pytest.mark.parametrize(("n", "alpha"), [(6, 0.05), (10, 0.005), (25, 0.05)])
def test_wilcoxon_finds_the_detectable_difference_four_times_in_five(n, alpha):
    d = np.random.default_rng(1).normal(ms.detectable_difference(1, n, alpha=alpha), 1, (4000, n))
    assert (stats.wilcoxon(d, axis=1, method="exact").pvalue <= alpha).mean() == pytest.approx(0.8, abs=0.025)
    assert ms.detectable_difference(1, 5) == np.inf
    assert ms.datasets_needed(100, 1) == 6


def predictions(rng, n, errors=(0.1, 0.13)):
    y = (rng.random(n) < 0.2).astype(int)
    return y, *(y ^ (rng.random(n) < error) for error in errors)


def test_the_bootstrap_of_counts_matches_one_of_rows():
    y, a, b = predictions(np.random.default_rng(0), 400)
    result = ms.bootstrap_test(y, a, b)
    rows = np.random.default_rng(1).integers(400, size=(10_000, 400))
    gaps = stats.pearsonr(y[rows], a[rows], axis=1).statistic - stats.pearsonr(y[rows], b[rows], axis=1).statistic
    assert result.estimate == pytest.approx(matthews_corrcoef(y, a) - matthews_corrcoef(y, b))
    assert result.conf_int == pytest.approx(np.quantile(gaps, [0.025, 0.975]), abs=0.006)
    own = ms.bootstrap_test(y, a, b, metric=lambda t, p: np.corrcoef(t, p)[0, 1], n_resamples=2000)
    assert own.conf_int == pytest.approx(result.conf_int, abs=0.012)


def test_the_bootstrap_claims_no_more_than_the_rows_that_differ():
    y = np.arange(200) % 2
    worse = np.where(np.arange(200) < 4, 1 - y, y)
    assert ms.bootstrap_test(y, y, worse).p_value == pytest.approx(2 / 2**4, abs=0.01)
    own = ms.bootstrap_test(y, y, worse, metric=lambda t, p: (t == p).mean(), n_resamples=2000)
    assert own.p_value == pytest.approx(2 / 2**4, abs=0.02)


def test_weighted_areas_match_scikit_learn():
    rng = np.random.default_rng(0)
    for _ in range(10):
        y, scores, weights = rng.random(60) < 0.3, rng.random(60).round(rng.integers(1, 4)), rng.integers(3, size=60)
        got = weighted_areas(y, scores)(weights[None])
        assert got["roc_auc"][0] == pytest.approx(roc_auc_score(y, scores, sample_weight=weights))
        assert got["average_precision"][0] == pytest.approx(average_precision_score(y, scores, sample_weight=weights))


def test_delong_and_the_bootstrap_agree_on_auc_whatever_the_labels():
    rng = np.random.default_rng(0)
    y = rng.random(600) < 0.8
    a, b = y + rng.normal(0, [[0.7], [1]], (2, 600))
    result = ms.delong_test(y.astype(int), a, b)
    assert result.auc_a == pytest.approx(roc_auc_score(y, a))
    assert ms.delong_test(np.where(y, "ok", "fraud"), -a, -b).estimate == pytest.approx(result.estimate)
    assert ms.bootstrap_test(y, a, b, metric="auc", n_resamples=3000).conf_int == pytest.approx(
        result.conf_int, abs=0.005
    )


def test_mcnemars_interval_covers():
    rng = np.random.default_rng(0)
    intervals = np.array([ms.mcnemar_test(*predictions(rng, 150)).conf_int for _ in range(1000)])
    assert 0.94 <= ((intervals[:, 0] <= 0.03) & (intervals[:, 1] >= 0.03)).mean() <= 0.98


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ms.cv5x2_f_test(np.ones((2, 5)), np.ones((2, 5))), "5 repeats"),
        (lambda: ms.bayes_t_test([1, 2], [2, 1], rope=-1), "half-width"),
        (lambda: ms.delong_test([0, 0, 1], [1, 2, 3], [1, 2, 3]), "2 rows of each"),
        (lambda: ms.delong_test([0, 1, 2], [1, 2, 3], [1, 2, 3]), "two classes"),
        (lambda: ms.mcnemar_test([0, 1], [0.2, 0.7], [0, 1]), "not scores"),
        (lambda: ms.bootstrap_test([0, 1], [0, 1], [0, 1, 1]), "for each row"),
        (lambda: ms.friedman_z_test(np.eye(3), reference="x"), "no column 'x'"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ms.InputError, match=message):
        call()


@pytest.mark.parametrize("n", [2, 3, 30, 10**9])
@pytest.mark.parametrize("alpha", [0.05, 1e-4, 1e-9])
def test_the_detectable_difference_has_its_power_at_the_extremes(n, alpha):
    shift, rng = ms.detectable_difference(1, n, alpha=alpha, test="paired_t") * n**0.5, np.random.default_rng(0)
    t = (shift + rng.normal(size=20_000)) / np.sqrt(rng.chisquare(n - 1, 20_000) / (n - 1))
    assert (t > stats.t.isf(alpha / 2, n - 1)).mean() == pytest.approx(0.8, abs=0.01)


def test_stopping_early_on_a_settled_posterior_changes_no_probability(monkeypatch):
    noise = np.random.default_rng(0).normal(0, 0.02, 120)

    def probabilities():
        tests = (ms.bayes_signed_rank_test(noise + lead, 0 * noise, rope=0.01) for lead in (0, 0.01, 0.02, 0.05, -0.04))
        return [(test.p_a_better, test.p_rope, test.p_b_better) for test in tests]

    early = probabilities()
    monkeypatch.setattr("mccstats.stats.dirichlet._NEARLY_NORMAL", 1000)
    assert early == probabilities()
    assert early[3:] == [(1, 0, 0), (0, 0, 1)]
