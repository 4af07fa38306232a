"""The tables of MOABB, TabArena, aeon and MLflow, with made-up scores."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from pytest import approx

import mccstats as ms


def table(score, **keys):
    frame = pd.DataFrame(product(*keys.values()), columns=list(keys))
    return frame.assign(**{score: np.random.default_rng(0).uniform(0.5, 1, len(frame))})


MOABB = table("score", dataset=["d1", "d2"], pipeline=["P", "Q"], subject=[1, 2, 3], session=["0train", "1test"])


def test_moabbs_sessions_are_averaged_within_a_subject():
    frame = ms.read_results(MOABB.assign(channels=22, samples=144.0)).frame
    assert frame["score"].to_numpy() == approx(MOABB["score"].to_numpy().reshape(-1, 2).mean(axis=1))
    assert list(frame["repeat"]) == ["1", "2", "3"] * 4


def test_moabbs_sessions_can_be_levels_or_resamples():
    assert set(ms.read_results(MOABB.assign(n_sessions=2), within="session").levels) == {"0train", "1test"}
    assert len(ms.read_results(MOABB, repeat_col=["subject", "session"]).frame) == len(MOABB)


@pytest.mark.parametrize(("n_splits", "n_folds"), [(9, 3), (30, 3), (10, 10)])
def test_tabarenas_splits_are_repeats_of_three_folds(n_splits, n_folds):
    frame = table("metric_error", dataset=["d1", "d2"], method=["P", "Q"], fold=range(n_splits))
    results = ms.read_results(frame.assign(metric_error_val=frame["metric_error"] / 2, metric="rmse"))
    assert results.metrics == ("metric_error",)
    assert (len(results.frame), results.frame["fold"].nunique()) == (len(frame), n_folds)


@pytest.mark.parametrize("corner", ["Estimators:", "Classifiers:"])
def test_aeons_corner_names_the_headings(save, corner):
    results = ms.read_results(save(f"{corner},Pa,Qu,Ro\nx1,.3,.5,.7\nx2,.31,.52,.69\nx3,.29,.51,.72\n"))
    assert (results.methods, results.datasets) == (["Pa", "Qu", "Ro"], ["x1", "x2", "x3"])


def mlflow_search(seeds, n_settings=6):
    runs = table("metrics.acc", setting=range(n_settings), **{"params.seed": seeds})
    setting = runs.pop("setting")
    names = [f"{word}-owl" for word in "abcdefghijklmnopqr"[: len(runs)]]
    front = pd.DataFrame({"run_id": [f"r{i}" for i in runs.index], "experiment_id": 0, "status": "FINISHED"})
    parameters = {f"params.p{k}": setting % k for k in (2, 3, 4, 5)}
    return pd.concat([front, runs], axis="columns").assign(**parameters, **{"tags.mlflow.runName": names})


@pytest.mark.parametrize("seeds", [[0], [0, 1, 2]])
@pytest.mark.parametrize("downloaded", [False, True])
def test_each_setting_of_many_parameters_is_a_method(seeds, downloaded):
    runs = mlflow_search(seeds, 12 // len(seeds))
    means = runs["metrics.acc"].to_numpy().reshape(-1, len(seeds)).mean(axis=1)
    expected = dict(zip(runs["tags.mlflow.runName"][:: len(seeds)], means, strict=True))
    if downloaded:
        runs = runs.rename(columns={"tags.mlflow.runName": "Name"}).rename(columns=lambda name: name.split(".")[-1])
    assert ms.read_results(runs).frame.groupby("method", observed=True)["acc"].mean().to_dict() == approx(expected)


def test_settings_that_change_with_the_seed_are_asked_about():
    runs = mlflow_search([0, 1, 2])
    with pytest.raises(ms.InputError, match="These readings work"):
        ms.read_results(runs.assign(**{"params.cut": runs.index % 7}))


EXAMPLES = re.findall(r"^```csv (\S+)\n(.*?)^```", (ROOT / "docs" / "tools.md").read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(("name", "text"), EXAMPLES, ids=[name for name, _ in EXAMPLES])
def test_each_table_in_the_docs_is_read(name, text, save):
    results = ms.read_results(save(text, name))
    assert len(results.methods) == 2
    assert set(results.datasets) <= {"glass", "yeast", "data"}
