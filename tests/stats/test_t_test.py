"""The t-test for one sample and for two unpaired ones, against R and scipy."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import mccstats as ms

# R's data set `sleep`: A <- sleep$extra[1:10]; B <- sleep$extra[11:20]
A = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
B = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def numbers(test):
    return [test.statistic, test.df, test.p_value, *test.conf_int]


@pytest.mark.parametrize(
    ("samples", "options", "expected"),
    [
        # t.test(A)
        ([A], {}, [1.3257101, 9, 0.21759778, -0.52978041, 2.0297804]),
        # t.test(B, mu = 1, alternative = "greater")
        ([B], {"mu": 1, "alternative": "greater"}, [2.1005528, 9, 0.032529943, 1.169334, np.inf]),
        # t.test(A, B)
        ([A, B], {}, [-1.8608135, 17.776474, 0.07939414, -3.3654832, 0.20548323]),
        # t.test(A, B, var.equal = TRUE)
        ([A, B], {"var_equal": True}, [-1.8608135, 18, 0.079186714, -3.363874, 0.20387403]),
        # t.test(A[1:4], B, mu = -1, conf.level = 0.9)
        ([A[:4], B], {"mu": -1, "conf_level": 0.9}, [-2.330475, 10.713942, 0.040415523, -4.376605, -1.433395]),
        # t.test(A[1], B, var.equal = TRUE)
        ([A[:1], B], {"var_equal": True}, [-0.77619928, 9, 0.45754353, -6.3804762, 3.1204762]),
        # t.test(A, c(2, 2, 2))
        ([A, [2, 2, 2]], {}, [-2.2095169, 9, 0.054488167, -2.5297804, 0.029780414]),
    ],
)
def test_equals_r_on_the_sleep_data(samples, options, expected):
    assert numbers(ms.t_test(*samples, **options)) == approx(expected, rel=1e-6)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_one_sample_equals_scipy(alternative):
    a = np.random.default_rng(0).normal(size=9)
    test = ms.t_test(a, mu=0.4, alternative=alternative, conf_level=0.9)
    other = stats.ttest_1samp(a, 0.4, alternative=alternative)
    assert numbers(test) == approx([other.statistic, other.df, other.pvalue, *other.confidence_interval(0.9)])
    assert [test.estimate, test.effect_size, test.n] == approx([a.mean(), (a.mean() - 0.4) / a.std(ddof=1), 9])


@pytest.mark.parametrize("var_equal", [False, True])
@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_two_samples_equal_scipy(alternative, var_equal):
    rng = np.random.default_rng(1)
    a, b = rng.normal(1, 3, 5), rng.normal(0, 1, 12)
    test = ms.t_test(a, b, mu=0.4, var_equal=var_equal, alternative=alternative, conf_level=0.9)
    other = stats.ttest_ind(a - 0.4, b, equal_var=var_equal, alternative=alternative)
    interval = np.add(other.confidence_interval(0.9), 0.4)
    assert numbers(test) == approx([other.statistic, other.df, other.pvalue, *interval])
    cohens_d = stats.ttest_ind(a - 0.4, b).statistic * np.sqrt(1 / 5 + 1 / 12)
    assert [test.estimate, test.effect_size, test.n] == approx([a.mean() - b.mean(), cohens_d, 17])


def test_each_sample_loses_only_its_own_missing_values():
    test = ms.t_test([np.nan, *A], pd.Series([*B, None], dtype="Float64"))
    assert test == ms.t_test(A, B)
    assert test.n == 20


def test_the_printed_hypothesis_names_mu():
    assert "true mean is greater than 0.5\n" in str(ms.t_test(A, mu=0.5, alternative="greater"))
    assert "true difference in means is not equal to 0\n" in str(ms.t_test(A, B))


@pytest.mark.parametrize(
    ("samples", "mu", "t", "p"),
    [
        ([[0.1 + 0.2, 0.3, 0.3]], 0.3, 0, 1),
        ([[0.1 + 0.2, 0.3, 0.3]], 0.4, -np.inf, 0),
        ([[0.1 + 0.2] * 3, [0.3] * 2], 0, 0, 1),
        ([[0.8] * 3, [0.7] * 2], 0.1, 0, 1),
        ([[0.8] * 3, [0.7] * 2], 0, np.inf, 0),
    ],
)
def test_constant_samples_follow_the_paired_test(samples, mu, t, p):
    test = ms.t_test(*samples, mu=mu)
    assert (test.statistic, test.p_value) == (t, p)
    assert test.conf_int == (test.estimate, test.estimate)


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        ([[1, np.nan]], {}, "2 or more values in a that are not NaN; got 1"),
        ([A, [1]], {}, "2 or more values in b"),
        ([A, []], {"var_equal": True}, "1 or more values in b"),
        ([[1], [2]], {"var_equal": True}, "3 or more values"),
        ([A, 0.5], {}, "b must be a flat list"),
        ([A, [1, np.inf]], {}, "infinite"),
        ([A], {"mu": np.nan}, "mu must be"),
        ([A], {"mu": [0, 1]}, "mu must be"),
        ([A], {"alternative": "more"}, "'greater'"),
        ([A], {"conf_level": 95}, "conf_level"),
    ],
)
def test_bad_arguments(samples, options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.t_test(*samples, **options)
