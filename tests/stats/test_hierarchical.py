"""The Bayesian hierarchical test, and the checks of its chains."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import signal

import mccstats as ms
from mccstats.stats.convergence import r_hat_and_ess


def gaps(seed, n_datasets, n_folds, centre, spread, outlier=0):
    rng = np.random.RandomState(seed)
    d = centre + spread * rng.standard_normal((n_datasets, 1))
    d = d + rng.uniform(0.01, 0.04, (n_datasets, 1)) * rng.standard_normal((n_datasets, n_folds))
    d[0] += outlier
    return d


def shares(test):
    return [test.p_a_better, test.p_rope, test.p_b_better]


def quickly(a, b, **options):
    return ms.bayes_hierarchical_test(a, b, **{"n_samples": 8_000} | options)


# The three probabilities, and the 2.5%, 50% and 97.5% points of δ₀, for the model of baycomp's Stan file with a
# correlation of 0.1. The first three are from NumPyro 0.22's NUTS, with 15,000 to 40,000 draws. The last posterior has
# two modes, so it was summed over a grid of δ₀, σ₀, ν and each δᵢ.
@pytest.mark.parametrize(
    ("data", "expected", "centre", "slack"),
    [
        ((1, 12, 10, 0.012, 0.02), [0.9343, 0.0114, 0.0543], [-0.00419, 0.01512, 0.03311], 0.01),
        ((2, 20, 20, 0.011, 0.002), [0.5428, 0.4572, 0], [0.00633, 0.01021, 0.01408], 0.015),
        ((4, 50, 100, 0.008, 0.015), [0.4815, 0.5185, 0], [0.00419, 0.00863, 0.01313], 0.02),
        ((3, 8, 5, -0.01, 0.02, 0.25), [0.3073, 0.0354, 0.6573], [-0.06373, -0.01238, 0.08063], 0.03),
    ],
)
def test_it_agrees_with_another_sampler_and_with_brute_force(data, expected, centre, slack):
    d = gaps(*data)
    test = ms.bayes_hierarchical_test(0.7 + d, np.full_like(d, 0.7), test_train_ratio=1 / 9)
    assert shares(test) == approx(expected, abs=slack)
    assert [test.conf_int[0], test.estimate, test.conf_int[1]] == approx(centre, abs=2 * slack * np.ptp(centre))
    assert test.r_hat < 1.05
    assert f"R-hat = {test.r_hat:.3f}, effective sample size = {test.ess:.0f}" in repr(test)
    assert test.to_frame()["ess"].item() == test.ess
    assert test.samples.sum(axis=1) == approx(np.ones(1000))


def test_units_labels_and_empty_rows_change_nothing():
    a = pd.DataFrame(gaps(1, 12, 10, 0.012, 0.02)) + np.arange(10)
    b = 0 * a + np.arange(10)
    expected = shares(quickly(a, b))
    assert shares(quickly(100 * a, 100 * b, rope=1)) == approx(expected)
    assert shares(quickly(a, b.iloc[::-1, ::-1])) == expected
    assert shares(quickly(a.reindex(range(13)), b.reindex(range(13)))) == approx(expected)
    assert shares(quickly(b, a)) == approx(expected[::-1], abs=0.03)


def test_equal_methods_are_as_good():
    scores = gaps(0, 10, 10, 0.7, 0.1)
    assert quickly(scores, scores).p_rope > 0.99


def test_chains_that_have_not_converged_say_so():
    d = gaps(3, 8, 5, -0.01, 0.02, 0.25)
    with pytest.warns(UserWarning, match="have not converged"):
        assert quickly(d, 0 * d, n_samples=1_000).ess < 100


def test_the_checks_of_chains_against_a_closed_form():
    chains = signal.lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=(8, 20_000)))
    r_hat, ess = r_hat_and_ess(chains)
    assert r_hat == approx(1, abs=0.002)
    assert ess == approx(chains.size * (1 - 0.8) / (1 + 0.8), rel=0.1)
    assert r_hat_and_ess(chains + np.arange(8)[:, None] % 2 * 2)[0] > 1.1
    assert r_hat_and_ess(chains + np.linspace(0, 4, 20_000))[0] > 1.1  # all drift alike


@pytest.mark.parametrize(
    ("a", "b", "options", "words"),
    [
        ([1, 2, 3], [1, 2, 3], {}, "must be a table"),
        (np.ones((3, 4)), np.ones((3, 5)), {}, "must be paired"),
        (np.ones((1, 9)), np.ones((1, 9)), {}, "use bayes_t_test"),
        (np.ones((3, 4)), np.ones((3, 4)), {"rope": 0}, "needs a rope above 0"),
        (np.eye(4), np.ones((4, 4)), {"n_samples": 5}, "1,000 or more"),
    ],
)
def test_refusals(a, b, options, words):
    with pytest.raises(ms.InputError, match=words):
        quickly(a, b, **options)
