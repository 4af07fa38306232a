import dataclasses
import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

import mccstats as ms
from mccstats.stats.association import kendall_tau, slopes
from mccstats.stats.sign_flip_bounds import lower_bound, upper_bound
from mccstats.stats.ties import midranks

PAIRED = [ms.paired_t_test, ms.wilcoxon_test, ms.sign_test]


def test_float_noise_does_not_break_ties():
    # Ranks 1.5, 1.5, 3.5, 3.5: 10 of the 16 sign patterns reach V = 5.
    assert ms.wilcoxon_test([0.3, 0.7, 0.9, 0.2], [0.2, 0.8, 0.7, 0.4], alternative="greater").p_value == 0.625


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_ties_follow_the_scale_of_the_data(scale):
    assert list(midranks(np.array([0.1 + 0.2, 0.3, 0.3000001, 0.1]) * scale)) == [2.5, 2.5, 4, 1]


def test_one_diverged_score_does_not_tie_the_rest():
    assert ms.wilcoxon_test([1e30, 2, 3, 4, 5, 6], [0, 1.9, 2.8, 3.7, 4.6, 5.5]).p_value == 2 / 2**6


@pytest.mark.parametrize("test", PAIRED)
def test_identical_scores_give_p_1(test):
    result = test([0.1 + 0.2, 0.5, 0.7], [0.3, 0.5, 0.7])
    assert (result.p_value, result.estimate, result.effect_size) == (1, 0, 0)


def test_a_constant_difference_gives_p_0():
    result = ms.paired_t_test([0.3, 0.8, 0.5], [0.2, 0.7, 0.4])
    assert (result.statistic, result.p_value) == (np.inf, 0)
    assert result.conf_int == approx((0.1, 0.1))


def test_the_correction_for_10_fold_cv():
    a, b = np.random.default_rng(0).random((2, 10))
    t = ms.paired_t_test(a, b, test_train_ratio=1 / 9).statistic
    assert np.mean(a - b) ** 2 / t**2 / np.var(a - b, ddof=1) == approx(0.2111, abs=5e-5)


@pytest.mark.parametrize("zeros", ["pratt", "drop"])
@pytest.mark.parametrize("seed", range(25))
def test_wilcoxon_equals_enumeration(seed, zeros):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, rng.integers(2, 30), (2, rng.integers(1, 12)))
    d = a - b if zeros == "pratt" else (a - b)[a != b]
    ranks = stats.rankdata(abs(d))[d != 0]
    v = ranks[d[d != 0] > 0].sum()
    sums = np.array([ranks @ signs for signs in itertools.product([0, 1], repeat=len(ranks))])
    assert ms.wilcoxon_test(a / 10, b / 10, zeros=zeros, alternative="greater").p_value == approx(np.mean(sums >= v))
    assert ms.wilcoxon_test(a / 10, b / 10, zeros=zeros, alternative="less").p_value == approx(np.mean(sums <= v))


def test_wilcoxon_on_many_pairs():
    a, b = np.random.default_rng(1).normal(size=(2, 1200))
    result = ms.wilcoxon_test(a, b)
    assert result.p_value == approx(stats.wilcoxon(a, b, method="approx").pvalue)
    d = a - b
    assert result.estimate == approx(np.median(np.add.outer(d, d)[np.triu_indices(d.size)]) / 2)


def test_too_few_pairs_have_no_interval():
    assert ms.wilcoxon_test([1, 2, 3, 4, 5], [0] * 5).conf_int == (-np.inf, np.inf)
    assert ms.wilcoxon_test([1, 2, 3, 4, 5, 6], [0] * 6).conf_int == (1, 6)


def test_sign_test_interval_is_that_of_the_median():
    a, b = np.random.default_rng(2).normal(size=(2, 25))
    result = ms.sign_test(a, b)
    assert result.estimate == np.median(a - b)
    assert result.conf_int == approx(tuple(stats.quantile_test(a - b).confidence_interval(0.95)))


@pytest.mark.parametrize("seed", range(5))
def test_friedman_with_ties_equals_scipy(seed):
    table = np.random.default_rng(seed).integers(0, 4, (9, 4))
    assert ms.friedman_test(table / 10).statistic == approx(stats.friedmanchisquare(*table.T).statistic)


def test_friedman_at_the_extremes():
    assert ms.friedman_test(np.ones((4, 3))).p_value == 1
    assert ms.friedman_test([[1, 2, 3]] * 2).iman_davenport.p_value == approx(1 / 6)  # one of 3! orders


@pytest.mark.parametrize(("k", "q"), [(3, 2.344), (5, 2.728)])
def test_nemenyi_q(k, q):
    assert ms.critical_difference(k, 10).q_alpha == approx(q, abs=5e-4)


def test_holm():
    # p.adjust(c(0.01, 0.04, 0.03, NA, 0.9, 0.6), "holm")
    np.testing.assert_allclose(ms.adjust_p([0.01, 0.04, 0.03, np.nan, 0.9, 0.6]), [0.05, 0.12, 0.12, np.nan, 1, 1])
    p = np.random.default_rng(3).random(30) ** 4
    np.testing.assert_allclose(ms.adjust_p(p), multipletests(p, method="holm")[1])


def test_slopes_equal_statsmodels_and_tau_equals_scipy():
    x, y = np.random.default_rng(4).integers(0, 6, (2, 20)).astype(float)
    fit, expected = slopes(x, y[None], 0.95), OLS(y, np.c_[np.ones(20), x]).fit(cov_type="HC3", use_t=True)
    assert [fit.estimate[0], fit.p_value[0]] == approx([expected.params[1], expected.pvalues[1]])
    assert fit.effect_size[0] == approx(np.corrcoef(x, y)[0, 1])
    assert kendall_tau(x, y) == approx(stats.kendalltau(x, y).statistic)


@pytest.mark.parametrize("test", PAIRED)
def test_pairs_by_label_and_skips_missing_values(test):
    a = pd.Series([0.9, 0.5, 0.7, np.nan, 0.2], index=list("vwxyz"))
    b = pd.Series([0.8, 0.55, 0.5, 0.1, 0.05], index=list("vwxyz"))
    assert test(a, b[::-1]).p_value == test([0.9, 0.5, 0.7, 0.2], [0.8, 0.55, 0.5, 0.05]).p_value


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ms.paired_t_test([1, 2], [1]), "a has 2 values and b has 1"),
        (lambda: ms.paired_t_test([1], [2]), "at least 2"),
        (lambda: ms.paired_t_test([1, 2], [2, 4], test_train_ratio=-1), "n_test / n_train"),
        (lambda: ms.wilcoxon_test([1, np.inf], [1, 2]), "infinite"),
        (lambda: ms.sign_test([1], [2], alternative="more"), "'greater'"),
        (lambda: ms.friedman_test([1, 2, 3]), "table"),
        (lambda: ms.adjust_p([1.2]), "between 0 and 1"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ms.InputError, match=message):
        call()


def test_a_result_prints_like_htest_and_is_frozen():
    # t.test(extra ~ group, data = sleep, paired = TRUE)
    a = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    b = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    result = ms.paired_t_test(a, b)
    assert "t = -4.06213, df = 9, n = 10, p-value = 0.002833" in str(result)
    assert result.to_frame().loc[0, "conf_low"] == approx(-2.4598858)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.p_value = 0


@pytest.mark.parametrize("n", [1, 5, 30, 120, 400])
def test_the_bounds_on_flipped_signs_hold_at_every_sum(n):
    weights = np.random.default_rng(n).integers(1, 30, n)
    chances = np.ones(1)
    for weight in weights:  # of the sum of the weights that get a plus
        chances = np.convolve(chances, np.r_[0.5, np.zeros(weight - 1), 0.5])
    s = 2.0 * np.arange(chances.size) - weights.sum()
    exact, s = 2 * np.cumsum(chances[::-1])[::-1][s > 0], s[s > 0]
    rows = np.tile(weights.astype(float), (s.size, 1))
    assert (lower_bound(rows, s) <= exact).all()
    assert (upper_bound(rows, s) >= exact).all()
    assert n < 400 or (lower_bound(rows, s) > exact / 20)[exact > 1e-5].all()


def test_shared_training_rows_count_for_few_pairs_as_for_many():
    few, many = (ms.detectable_difference(0.03, n, test_train_ratio=1 / 9) for n in (24, 25))
    assert few == pytest.approx(many, rel=0.05)
