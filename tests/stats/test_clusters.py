"""The tests for related datasets, a few datasets and repeated subjects, against brute force and other libraries."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from pytest import approx
from scipy import stats
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import mccstats as ms
from mccstats.stats.association import slopes
from mccstats.stats.sign_flips import flip_p


def by_brute_force(d, sources):
    ranks = np.sign(d) * stats.rankdata(np.abs(d))
    terms = np.array([ranks[sources == s].sum() / np.sqrt((sources == s).sum()) for s in np.unique(sources)])
    sums = np.array(list(product([-1, 1], repeat=terms.size))) @ terms
    return terms.sum(), np.mean(np.abs(sums) >= abs(terms.sum()) - 1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_signs_flipped_by_source_with_ties_zeros_and_gaps(seed):
    rng = np.random.default_rng(seed)
    sources = rng.permutation(np.arange(9).repeat(rng.integers(1, 7, 9)))
    d = np.round(4 * rng.normal(0.4, 1, sources.size))
    d[:2] = np.nan
    result = ms.clustered_wilcoxon_test(0.5 + d / 100, np.full(d.size, 0.5), sources=sources)
    assert (result.statistic, result.p_value) == approx(by_brute_force(d[2:], sources[2:]))


@pytest.mark.parametrize("seed", range(4))
def test_the_interval_by_source_holds_the_shifts_that_are_not_rejected(seed):
    rng = np.random.default_rng(seed)
    sources = np.arange(10).repeat(rng.integers(1, 6, 10))
    d = rng.normal(1, 1, 10)[sources] + rng.normal(size=sources.size)
    result = ms.clustered_wilcoxon_test(d, 0 * d, sources=sources)
    (low, high), step = result.conf_int, 1e-4
    rejected = [
        by_brute_force(d - shift, sources)[1] <= 0.05 for shift in (low - step, low + step, high - step, high + step)
    ]
    assert rejected == [True, False, False, True]
    assert (
        by_brute_force(d - result.estimate + step, sources)[0]
        > 0
        > by_brute_force(d - result.estimate - step, sources)[0]
    )
    assert ms.clustered_wilcoxon_test(0 * d, d, sources=sources).conf_int == approx((-high, -low))


def test_unrelated_datasets_give_wilcoxons_test_and_few_sources_no_bounds():
    d = np.random.default_rng(0).normal(1, 1, 12)
    assert ms.clustered_wilcoxon_test(d, 0 * d, sources=range(12)).p_value == approx(stats.wilcoxon(d).pvalue)
    assert ms.clustered_wilcoxon_test(d, 0 * d, sources=np.arange(12) % 4).conf_int == (-np.inf, np.inf)
    same = ms.clustered_wilcoxon_test(d, d, sources=np.arange(12) // 2)
    assert (same.p_value, same.estimate) == (1, 0)


def test_the_example_has_the_p_values_of_an_independent_enumeration():
    frame = pd.read_csv(ROOT / "examples" / "results.csv")
    means, sources = frame.pivot_table("mcc", "dataset", "method"), frame.groupby("dataset")["group"].first()
    rivals = ["svm-imba", "mcc-classifier", "mcc-bayes"]
    found = [ms.clustered_wilcoxon_test(means["kernel-mcc"], means[m], sources=sources).p_value for m in rivals]
    assert found == approx([0.0251, 0.0072, 0.0057], abs=5e-5)


@pytest.mark.parametrize("shift", [0, 0.2, 0.5, 1, 2, 9])
def test_the_saddlepoint_is_near_the_exact_p(shift, monkeypatch):
    terms = np.random.default_rng(0).normal(shift, 1, (20, 24)) * np.geomspace(1, 4, 24)
    near = flip_p(terms)
    monkeypatch.setattr("mccstats.stats.sign_flips.EXACT_LIMIT", 24)
    exact = flip_p(terms)
    tail = (exact > 1e-4) & (exact < 0.2)
    assert near[tail] == approx(exact[tail], rel=0.06)
    assert near == approx(exact, abs=0.05)
    assert (near > exact / 2).all()


def test_pooling_adds_corrected_variances_with_satterthwaites_df():
    rng = np.random.default_rng(0)
    a, b = ([rng.normal(mean, 0.03, n) for n in (10, 10, 5, 20)] for mean in (0.72, 0.7))
    d = [x - y for x, y in zip(a, b, strict=True)]
    v, df = np.array([(x.var(ddof=1) * (1 / x.size + 3 / 7), x.size - 1) for x in d]).T
    mean, freedom = np.mean([x.mean() for x in d]), v.sum() ** 2 / (v**2 / df).sum()
    result = ms.pooled_t_test(a, b, test_train_ratio=3 / 7)
    assert (result.statistic, result.df) == approx((4 * mean / v.sum() ** 0.5, freedom))
    assert result.conf_int == approx(stats.t.interval(0.95, freedom, mean, v.sum() ** 0.5 / 4))
    related = ms.pooled_t_test(a, b, test_train_ratio=3 / 7, sources=list("xxyz"))
    assert related.statistic == approx(4 * mean / (np.sqrt(v[:2]).sum() ** 2 + v[2:].sum()) ** 0.5)
    one = ms.paired_t_test(a[0], b[0], test_train_ratio=3 / 7).p_value
    for copies in (1, 3):  # copies of one dataset add nothing
        assert ms.pooled_t_test(
            a[:1] * copies, b[:1] * copies, test_train_ratio=3 / 7, sources=[0] * copies
        ).p_value == approx(one)


def test_a_constant_difference_weakens_a_pooled_claim_but_never_makes_one():
    noise = np.random.default_rng(0).normal(0, 0.01, 10)
    base = np.linspace(0.5, 0.6, 10)

    def p(gap, constant):
        return ms.pooled_t_test([base + gap + noise, base + constant], [base, base], test_train_ratio=1 / 9).p_value

    assert (p(0, 0.3) > 0.5, p(0.05, 0) < 0.01, p(0.05, -0.3) > 0.5) == (True, True, True)
    assert np.isnan(ms.pooled_t_test([base + 0.1], [base], test_train_ratio=0).p_value)


def test_means_and_sds_give_welchs_test_on_one_split_and_allow_for_rounding():
    expected = stats.ttest_ind_from_stats(88.5, 0.3, 5, 88.0, 0.6, 8, equal_var=False)
    assert ms.summary_t_test(88.5, 0.3, 88.0, 0.6, runs=5, runs_b=8, test_train_ratio=0).p_value == approx(
        expected.pvalue
    )
    rounded = ms.summary_t_test(88.5, 0.3, 86.0, 0.6, runs=10, test_train_ratio=3 / 7, rounding=0.05)
    assert (rounded.statistic, rounded.df) == approx((2.4 / np.sqrt((0.35**2 + 0.65**2) * (0.1 + 3 / 7)), 9))


def test_the_slopes_error_by_cluster_is_the_jackknifes():
    rng, clusters = np.random.default_rng(0), np.arange(7).repeat([1, 2, 9, 4, 1, 3, 5])
    x, y = rng.normal(size=(2, 25))
    slope = np.polyfit(x, y, 1)[0]
    without = np.array([np.polyfit(x[clusters != g], y[clusters != g], 1)[0] for g in range(7)])
    fit = slopes(x, y[None], 0.95, clusters)
    shares = np.bincount(clusters, (x - x.mean()) ** 2) / (25 * x.var())
    assert fit.statistic[0] == approx(slope / np.sqrt(6 / 7 * ((without - slope) ** 2).sum()))
    assert fit.df[0] == approx(1 / (shares**2).sum())


def visits(seed, n_subjects=30):
    rng = np.random.default_rng(seed)
    subjects = np.arange(n_subjects).repeat(rng.integers(1, 6, n_subjects))
    y = (rng.random(n_subjects)[subjects] + rng.normal(0, 0.15, subjects.size) > 0.6).astype(int)
    a, b = y + rng.normal(0, 0.7, (2, n_subjects))[:, subjects] + rng.normal(0, 0.3, (2, subjects.size))
    return y, a.round(1), b.round(1), subjects


def test_obuchowskis_variance_from_its_definition():
    y, a, b, subjects = visits(0)

    def components(scores):
        psi = (np.sign(scores[y == 1][:, None] - scores[y == 0]) + 1) / 2
        sums = [np.bincount(subjects[y == k], psi.mean(axis=k) - psi.mean(), 30) for k in (1, 0)]
        return np.array(sums)

    v10, v01 = components(a) - components(b)
    (i10, i01), (m, n) = (len(set(subjects[y == k])) for k in (1, 0)), (y.sum(), (1 - y).sum())
    variance = (
        i10 / (i10 - 1) * v10 @ v10 / m**2 + i01 / (i01 - 1) * v01 @ v01 / n**2 + 2 * 30 / 29 * v10 @ v01 / (m * n)
    )
    result = ms.delong_test(y, a, b, clusters=subjects)
    assert result.statistic == approx((roc_auc_score(y, a) - roc_auc_score(y, b)) / variance**0.5)
    assert ms.delong_test(y, a, b, clusters=range(y.size)).statistic == approx(ms.delong_test(y, a, b).statistic)


def test_mcnemar_by_subject_against_every_swap():
    y, a, b, subjects = visits(1, 12)
    net = np.bincount(subjects, 1.0 * ((a > 0.5) == y) - ((b > 0.5) == y))
    sums = np.array(list(product([-1, 1], repeat=12))) @ net
    assert ms.mcnemar_test(y, a > 0.5, b > 0.5, clusters=subjects).p_value == approx(
        np.mean(abs(sums) >= abs(net.sum()))
    )
    alone = ms.mcnemar_test(y, a > 0.5, b > 0.5, clusters=range(y.size))
    assert alone.p_value == approx(ms.mcnemar_test(y, a > 0.5, b > 0.5).p_value)


def test_the_bootstrap_of_subjects_against_a_plain_loop():
    y, a, b, subjects = visits(2, 150)
    rng, rows = np.random.default_rng(1), [np.flatnonzero(subjects == s) for s in range(150)]
    samples = (np.concatenate([rows[s] for s in rng.integers(150, size=150)]) for _ in range(1500))
    gaps = [np.corrcoef([y[r], a[r] > 0.5, b[r] > 0.5])[0] @ [0, 1, -1] for r in samples]
    result = ms.bootstrap_test(y, a > 0.5, b > 0.5, clusters=subjects)
    assert result.estimate == approx(matthews_corrcoef(y, a > 0.5) - matthews_corrcoef(y, b > 0.5))
    assert result.conf_int == approx(np.quantile(gaps, [0.025, 0.975]), abs=0.02)
    order = rng.permutation(y.size)
    assert ms.bootstrap_test(y[order], a[order] > 0.5, b[order] > 0.5, clusters=-subjects[order]) == result


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ms.clustered_wilcoxon_test([1, 2], [2, 1], sources=["a"]), "a label for each"),
        (lambda: ms.pooled_t_test([[1, 2]], [[1, 3], [2, 1]], test_train_ratio=0), "a row for each dataset"),
        (lambda: ms.pooled_t_test([[1, 2]], [[1, 3]], test_train_ratio=-1), "0 or more"),
        (lambda: ms.summary_t_test(1, 1, 2, 1, runs=1, test_train_ratio=0), "2 or more runs"),
        (lambda: ms.summary_t_test([1, 2], 1, [1, 2, 3], 1, runs=5, test_train_ratio=0), "once for each dataset"),
        (lambda: ms.mcnemar_test([0, 1], [0, 1], [1, 1], clusters=[7, 7]), "at least 2 subjects"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ms.InputError, match=message):
        call()


def test_series_are_paired_by_label():
    a, b = (pd.Series(values) for values in np.random.default_rng(0).random((2, 9)))
    sources = pd.Series(list("xxxyyzzvw"))
    turned = ms.clustered_wilcoxon_test(a, b[::-1], sources=sources[::-1])
    assert turned.statistic == ms.clustered_wilcoxon_test(a, b, sources=sources).statistic
