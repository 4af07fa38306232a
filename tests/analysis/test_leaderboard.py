"""The leaderboard's numbers."""

import numpy as np
import pandas as pd
import pytest
from helpers import make_results, wide
from pandas.testing import assert_frame_equal
from pytest import approx
from scipy import stats

import mccstats as ms
from mccstats.stats.bradley_terry import elo_ratings

FIGURES = ["elo", "win_rate", "score", "iqm"]


def board(frame, **options):
    return ms.leaderboard(frame, **options).set_index("method")


def timed(seed=0, **shape):
    frame = make_results(seed=seed, **{"methods": "ABCDE", "folds": 3, "step": 0.01} | shape)
    frame = frame.drop(columns="imbalance_ratio").round(2)  # with ties
    slowness = frame["method"].map({"A": 30, "B": 50, "C": 3, "D": 4, "E": 1})
    return frame.assign(fit_time=slowness * np.random.default_rng(seed).lognormal(0, 0.3, len(frame)))


def test_it_agrees_with_bencheval_and_rliable():
    rng = np.random.RandomState(0)
    levels = [[f"set {c}" for c in "abcdefghijklmnopqrst"], list("ABCDE"), range(3)]
    frame = pd.MultiIndex.from_product(levels, names=["dataset", "method", "fold"]).to_frame(index=False)
    errors = rng.uniform(0.2, 0.4, (20, 1, 1)) + 0.015 * np.arange(5)[:, None]
    errors = errors + rng.normal(0, 0.02, (20, 5, 1)) + rng.normal(0, 0.02, (20, 5, 3))
    frame = frame.assign(error=errors.ravel().round(2)).query("dataset != 'set a' or fold < 2")
    c = ms.compare(frame)
    ours = c.leaderboard
    assert list(ours["method"]) == list("ABCDE")
    # bencheval 0.1.0: BenchmarkEvaluator(task_col="dataset", error_col="error", seed_column="fold").leaderboard(
    #     frame, include_rescaled_loss=True, elo_kwargs={"BOOTSTRAP_ROUNDS": 1000, "round_decimals": None})
    assert list(ours["elo"]) == approx([1196.942, 1078.205, 1038.580, 888.596, 797.677], abs=0.02)
    assert list(ours["win_rate"]) == approx([0.785417, 0.61875, 0.558333, 0.330208, 0.207292], abs=1e-6)
    assert list(1 - ours["score"]) == approx([0.170731, 0.339406, 0.441866, 0.666395, 0.803512], abs=1e-6)
    assert list(ours["elo_low"]) == approx([1114, 1014, 955, 818, 705], abs=12)  # its draws are others
    assert list(ours["elo_high"]) == approx([1294, 1146, 1135, 948, 877], abs=12)
    # rliable 1.2.0, on each dataset's mean of 1 − loss_rescaled: aggregate_iqm, and create_performance_profile of A
    assert list(ours["iqm"]) == approx([0.871759, 0.682339, 0.558015, 0.29315, 0.13168], abs=1e-6)
    (line,) = (line for line in ms.plot_profile(c).lines if line.get_label() == "A")
    assert np.interp([0.31, 0.61, 0.81], *line.get_data()) == approx([1, 0.85, 0.6])


def test_intervals_are_those_of_a_plain_bootstrap():
    values = np.random.default_rng(0).beta(2, 2, 30)
    ours = board(wide(top=np.ones(30), mine=values, bottom=np.zeros(30)), metric="f1").loc["mine"]
    draws = np.random.default_rng(1).choice(values, (20_000, 30))
    for name, each in (("score", draws.mean(axis=1)), ("iqm", stats.trim_mean(draws, 0.25, axis=1))):
        assert [ours[f"{name}_low"], ours[f"{name}_high"]] == approx(np.quantile(each, [0.025, 0.975]), abs=0.012)


def test_copies_of_a_source_narrow_nothing():
    frame = timed().eval("group = dataset")
    copies = pd.concat(frame.assign(dataset=frame["dataset"] + copy) for copy in "wxyz")
    columns = ["win_rate_low", "win_rate_high", "score_low", "score_high"]
    assert_frame_equal(board(copies)[columns], board(frame)[columns])
    assert (board(copies, independent=True)["win_rate_low"] > board(frame)["win_rate_low"]).all()


def test_under_five_sources_there_are_no_intervals():
    ours = board(timed(n_datasets=4))
    assert ours[FIGURES].notna().all(axis=None)
    assert ours.filter(regex="_low|_high").isna().all(axis=None)


@pytest.mark.parametrize("seed", range(4))
def test_order_units_and_negation_change_nothing(seed):
    frame = timed(seed).rename(columns={"mcc": "gain"})
    frame.loc[frame.sample(4, random_state=seed).index, "gain"] = np.nan
    expected = board(frame, direction="higher")
    assert_frame_equal(board(frame.sample(frac=1, random_state=seed), direction="higher"), expected)
    assert_frame_equal(board(frame.eval("gain = -gain"), direction="lower"), expected)
    unit = np.where(frame["dataset"] == "d3", 1e7 / 3, 1)
    other = board(frame.assign(gain=frame["gain"] * unit, fit_time=frame["fit_time"] * unit), direction="higher")
    assert_frame_equal(other.drop(columns="time"), expected.drop(columns="time"))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("how", ["failed", "imputed", "dataset left out"])
def test_a_lost_run_never_helps(seed, how):
    rng, frame = np.random.default_rng(seed), timed(seed, n_datasets=6)
    frame.loc[rng.choice(len(frame), 5), "mcc"] = np.nan
    method, options = rng.choice(list("ACDE")), {"design": "fixed-split"} if seed % 2 else {}
    frame = frame.drop(rng.choice(len(frame), 3))
    worst = frame.index.isin(frame[frame["method"] == method].nsmallest(rng.integers(1, 6), "mcc").index)
    if how == "failed":  # at once, so that it took no time
        changed = frame.assign(mcc=frame["mcc"].mask(worst), fit_time=frame["fit_time"].mask(worst, 0.9))
    elif how == "imputed":
        changed = frame.assign(mcc=frame["mcc"].mask(worst, 1), imputed=worst)
    else:
        frame = timed(seed, n_datasets=6)
        changed = frame[(frame["method"] != method) | (frame["dataset"] != f"d{seed % 6}")]
    before, after = (board(one, **options) for one in (frame, changed))
    columns = [name + end for name in FIGURES for end in ("", "_low", "_high")]
    assert (after.loc[method, columns] <= before.loc[method, columns] + 1e-3).all()
    assert after.loc[method, "time"] >= before.loc[method, "time"]
    assert after.loc[method, "missing"] > before.loc[method, "missing"]
    assert after.index.get_loc(method) >= before.index.get_loc(method)


def test_a_method_with_one_run_is_not_taken_to_have_failed():
    frame = timed(step=0.2).query("method != 'A' or fold == 0")
    for design in ("cv", "fixed-split"):
        assert list(board(frame, design=design).loc["A", ["win_rate", "missing"]]) == [1, 0]


@pytest.mark.parametrize("n_methods", [2, 3, 40])
def test_winning_or_losing_everything_is_finite(n_methods):
    ours = board(make_results(6, [f"m{i}" for i in range(n_methods)], folds=1, metrics=["gain"], step=1))
    assert np.isfinite(ours.drop(columns=["time", "frontier"])).all(axis=None)
    assert (np.diff(ours["elo"]) < 0).all()
    assert list(ours["win_rate"]) == approx(np.linspace(1, 0, n_methods))


@pytest.mark.parametrize("seed", range(20))
def test_ratings_give_back_the_win_rates_however_lopsided(seed):
    rng = np.random.default_rng(seed)
    k, n = rng.integers(2, 30), rng.choice([1, 3, 50])
    skills = rng.standard_cauchy((12, 1, k)) * rng.choice([0.1, 3, 100])
    rates = (stats.rankdata(skills + rng.normal(size=(12, n, k)), axis=2) - 1).mean(axis=1) / (k - 1)
    elo = elo_ratings(rates, np.full(12, 1.0 * n))
    chances = stats.logistic.cdf((elo[:, :, None] - elo[:, None]) * np.log(10) / 400)
    assert (chances.sum(axis=2) - 0.5) / (k - 1) == approx(rates, abs=0.0006 / n)
    assert elo.mean(axis=1) == approx(1000)


def test_the_frontier():
    frame = timed(step=0.1)
    ours = board(frame)
    assert list(ours.index[ours["frontier"]]) == ["A", "C", "E"]
    assert list(ours["time"]) == approx(list(frame.groupby("method")["fit_time"].agg(stats.gmean)))
    untimed = board(frame.assign(fit_time=frame["fit_time"].mask(frame["method"] == "C")))
    assert list(untimed.index[untimed["frontier"]]) == ["A", "D", "E"]
    assert list(board(frame.assign(fit_time=2))["frontier"]) == [True, False, False, False, False]
    assert not board(frame.drop(columns="fit_time"))["frontier"].any()
    assert board(frame.assign(fit_time=frame["fit_time"].mask(frame["method"] == "D", 0))).loc["D", "frontier"]


def test_refusals():
    with pytest.raises(ms.InputError, match="needs 2 to 200 methods"):
        ms.leaderboard(make_results(methods="A"))
    with pytest.raises(ms.InputError, match="needs times"):
        ms.plot_frontier(ms.compare(make_results()))
    with pytest.raises(ms.InputError, match=r"no time 'fit'.*fit_time"):
        ms.plot_frontier(ms.compare(timed()), time="fit")
