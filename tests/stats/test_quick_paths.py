"""What is done for speed, against the plain way."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mccstats as ms
from mccstats.stats.row_kinds import kinds_of_rows
from mccstats.stats.shifted_ranks import ShiftedRanks
from mccstats.stats.sign_flips import flip_p, flips_reject
from mccstats.stats.signrank import tails


def test_shifted_ranks_are_signed_midranks():
    rng = np.random.default_rng(0)
    a, b = rng.integers(20, size=(2, 30, 64))
    d = np.where(rng.random(a.shape) < 0.1, np.nan, a / 10 - b / 10)  # equal as typed, but not as floats
    ranks = ShiftedRanks(d, np.full(d.shape, 1e-12))
    for shifts in rng.normal(size=(3, 30)):
        shifted = d.round(9) - shifts[:, None]
        expected = np.sign(shifted) * stats.rankdata(abs(shifted), axis=1, nan_policy="omit")
        assert np.array_equal(ranks.at(shifts), np.nan_to_num(expected))


@pytest.mark.parametrize("n", [1, 2, 7, 10])
def test_sign_flips_against_every_flip(n):
    terms = np.random.default_rng(n).integers(-3, 9, (200, n)).astype(float)
    sums = terms @ np.array(list(itertools.product([-1, 1], repeat=n))).T
    expected = (abs(sums) >= abs(terms.sum(axis=1, keepdims=True))).mean(axis=1)
    assert flip_p(terms) == pytest.approx(expected)
    assert np.array_equal(flips_reject(terms, 0.2), (expected <= 0.2) & (terms.sum(axis=1) > 0))


@pytest.mark.parametrize("n", [5, 30, 90])
def test_exact_tails_against_a_product_of_polynomials(n):
    ranks, counts = stats.rankdata(np.random.default_rng(n).integers(n, size=n)), np.ones(1)
    for rank in ranks:
        counts = np.convolve(counts, np.r_[0.5, np.zeros(int(2 * rank) - 1), 0.5])
    for doubled in np.flatnonzero(counts)[:: n * n // 20]:
        expected = counts[: doubled + 1].sum(), counts[doubled:].sum()
        assert tails(ranks, doubled / 2) == pytest.approx(expected, rel=1e-10, abs=0)


def many_classes(n=900, k=30, errors=(0.3, 0.33, 0.36)):
    rng = np.random.default_rng(1)
    y = rng.integers(k, size=n)
    return y, [np.where(rng.random(n) < error, rng.integers(k, size=n), y) for error in errors]


@pytest.mark.parametrize("metric", ["mcc", "f1", "kappa", "balanced_accuracy"])
def test_counts_of_kinds_score_as_the_rows_do(metric):
    from sklearn import metrics

    score = {
        "mcc": metrics.matthews_corrcoef,
        "f1": lambda y, said: metrics.f1_score(y, said, average="macro"),
        "kappa": metrics.cohen_kappa_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
    }[metric]
    (y, said), rng = many_classes(errors=(0.3, 0.36)), np.random.default_rng(2)
    kinds = kinds_of_rows(metric, y, said, None)
    rows, swap = rng.integers(y.size, size=y.size), rng.random(y.size) < 0.5
    drawn, swapped = (np.bincount(kinds.of_row[own], minlength=kinds.counts.size)[None] for own in (rows, swap))
    assert kinds.scores(drawn)[:, 0] == pytest.approx([score(y[rows], own[rows]) for own in said])
    gap = score(y, np.where(swap, said[1], said[0])) - score(y, np.where(swap, said[0], said[1]))
    assert kinds.after_swaps(swapped).item() == pytest.approx(gap)


@pytest.mark.parametrize("subjects", [None, np.arange(1800) // 3])
def test_resamples_of_accuracy_have_the_closed_forms(subjects):
    y, (a, b, _) = many_classes(1800)
    found = ms.bootstrap_test(y, a, b, metric="accuracy", clusters=subjects, n_resamples=4000)
    gains = np.bincount(np.arange(y.size) if subjects is None else subjects, 1.0 * (a == y) - (b == y))
    reach = 1.96 * gains.std() * np.sqrt(gains.size) / y.size
    assert found.conf_int == pytest.approx(gains.sum() / y.size + np.array([-reach, reach]), abs=reach / 12)
    z = (abs(gains.sum()) - 1) / np.sqrt(gains @ gains)
    assert found.p_value == pytest.approx(2 * stats.norm.sf(z), abs=0.02)


def test_many_classes_give_the_same_verdicts_in_any_order_of_the_rows():
    y, said = many_classes(errors=(0.2, 0.3, 0.31, 0.5))
    frame = pd.concat(
        pd.DataFrame({"method": f"m{i}", "id": range(y.size), "y_true": y, "y_pred": own}) for i, own in enumerate(said)
    )
    verdicts = ms.compare(frame).verdicts
    assert list(verdicts["outcome"]) == ["win", "win", "win", "tie", "win", "win"]
    pd.testing.assert_frame_equal(ms.compare(frame.sample(frac=1, random_state=0)).verdicts, verdicts)
