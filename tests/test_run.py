import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from helpers import DATA
from pytest import approx
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mccstats as ms

X, Y = make_classification(120, 5, weights=[0.8], flip_y=0.1, random_state=0)
FRAME = pd.DataFrame(X, columns=list("abcde")).assign(label=Y)
QUIET = {"jobs": 1, "progress": False, "holdout": "3x0.3"}


def scores(results):
    frame = results.frame if isinstance(results, ms.Results) else pd.read_csv(results)
    frame = frame.drop(columns=["fit_time", "predict_time"]).astype({"dataset": str, "method": str})
    return frame.sort_values(["dataset", "method", "repeat", "fold"], ignore_index=True)


@pytest.mark.parametrize(
    ("design", "splitter"),
    [
        ({"cv": "5x2"}, RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=4)),
        ({"holdout": "4x0.25"}, StratifiedShuffleSplit(4, test_size=0.25, random_state=4)),
    ],
)
def test_scores_equal_cross_validate(design, splitter):
    names = {"mcc": "matthews_corrcoef", "f1": "f1", "roc_auc": "roc_auc", "average_precision": "average_precision"}
    expected = cross_validate(make_pipeline(StandardScaler(), GaussianNB()), X, Y, cv=splitter, scoring=names)
    frame = ms.run((X, Y), "naive-bayes", seed=4, jobs=1, progress=False, **design).frame
    for name in names:
        assert list(frame[name]) == approx(list(expected[f"test_{name}"]))


def test_the_results_file(tmp_path):
    c = ms.compare(ms.run({"=1+1": FRAME}, ["majority", "logistic"], output=tmp_path / "r.csv", **QUIET))
    row = pd.read_csv(tmp_path / "r.csv").iloc[0]
    positives = round(0.3 * Y.sum())
    assert list(row[["dataset", "tp", "fp", "fn", "tn", "n_train"]]) == ["'=1+1", 0, 0, positives, 36 - positives, 84]
    assert row["imbalance_ratio"] == approx((120 - Y.sum()) / Y.sum())
    assert (c.results.datasets, c.metric.name, len(c.metrics)) == (["=1+1"], "mcc", 16)
    assert any(limit.startswith("In 3 of 6 scores MCC divides by zero") for limit in c.limits)


def test_more_than_two_classes(tmp_path):
    ms.run(FRAME.assign(label=np.arange(120) % 3), "tree", output=tmp_path / "r.csv", **QUIET)
    row = pd.read_csv(tmp_path / "r.csv").iloc[0]
    matrix = np.array([line.split() for line in row["confusion"].split("|")], dtype=int)
    assert (list(matrix.sum(axis=1)), row["accuracy"]) == ([12] * 3, approx(np.trace(matrix) / 36))


def test_scores_depend_on_the_seed_alone():
    data = {"one": FRAME, "two": FRAME[::2]}
    first = scores(ms.run(data, "tree,mcc-classifier,mcs-acc", **QUIET))
    second = scores(ms.run(dict(reversed(data.items())), "mcs-acc,knn,mcc-classifier,tree", **QUIET | {"jobs": 2}))
    pd.testing.assert_frame_equal(
        first.iloc[:, 4:18], second.query("method != 'knn'").reset_index(drop=True).iloc[:, 4:18]
    )
    assert not first["mcc"].equals(scores(ms.run(data, "tree,mcc-classifier,mcs-acc", seed=1, **QUIET))["mcc"])


def test_a_dask_cluster_gives_the_same_scores():
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        remote = ms.run(FRAME, "tree,mcs-acc", scheduler=cluster.scheduler_address, **QUIET)
        assert cluster.scheduler.n_tasks > 0
    pd.testing.assert_frame_equal(scores(remote), scores(ms.run(FRAME, "tree,mcs-acc", **QUIET)))


def test_failed_fits_are_recorded_and_summarised_once():
    with pytest.warns(UserWarning, match="bad: 3 fits failed") as caught:
        results = ms.run(FRAME, "tree,bad=knn(n_neighbors=999)", **QUIET)
    assert len(caught) == 1
    assert results.frame.groupby("method", observed=True)["mcc"].count().to_dict() == {"bad": 0, "tree": 3}
    assert "3 fits failed" in str(ms.compare(results))
    with pytest.raises(ms.OutputError, match="Every fit failed"):
        ms.run(FRAME, "knn(n_neighbors=999)", **QUIET)


class TestCheckpoint:
    @pytest.fixture
    def output(self, tmp_path):
        ms.run(FRAME, "logistic", output=tmp_path / "r.csv", **QUIET)
        return tmp_path / "r.csv"

    def test_a_rerun_fits_only_what_is_new(self, output):
        before = pd.read_csv(output)
        ms.run(FRAME, {"logistic": LogisticRegression(max_iter=1000), "tree": "tree"}, output=output, **QUIET)
        after = pd.read_csv(output)
        assert (list(after["fit_time"][:3]), len(after)) == (list(before["fit_time"]), 6)

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"seed": 1}, "its seed was 0, not 1"),
            ({"holdout": "3x0.2"}, "its design was holdout 3x0.3"),
            ({"data": FRAME.assign(a=0.0)}, "the dataset 'data' has changed"),
            ({"methods": "logistic=logistic(C=2)"}, "the method 'logistic' has changed"),
            ({"methods": "tree"}, "it also has the method 'logistic'"),
        ],
    )
    def test_another_experiment_is_refused(self, output, change, message):
        before = output.read_bytes()
        with pytest.raises(ms.InputError, match=message):
            ms.run(**{"data": FRAME, "methods": "logistic", "output": output} | QUIET | change)
        assert output.read_bytes() == before

    def test_an_edited_file_is_not_overwritten(self, output):
        output.write_text("my notes")
        with pytest.raises(ms.InputError, match="has been edited"):
            ms.run(FRAME, "logistic", output=output, **QUIET)

    def test_a_torn_line_costs_one_fit(self, output):
        expected, path = scores(output), output.with_name("r.csv.checkpoint")
        path.write_text("\n".join(path.read_text().split("\n")[:-1])[:-20])
        output.unlink()
        ms.run(FRAME, "logistic", output=output, **QUIET)
        pd.testing.assert_frame_equal(scores(output), expected)

    def test_format_1_still_resumes(self, tmp_path):
        folder = shutil.copytree(DATA / "format-1", tmp_path / "old")
        stored = pd.read_csv(folder / "results.csv")
        assert ms.compare(folder / "results.csv").summary["n"].sum() == len(stored) == 8
        ms.run(folder / "toy.csv", "mcs-oaerp,logistic", cv="2x2", output=folder / "results.csv", progress=False)
        pd.testing.assert_frame_equal(pd.read_csv(folder / "results.csv")[stored.columns], stored)


SLOW = """
import os, time
from sklearn.tree import DecisionTreeClassifier

class Slow(DecisionTreeClassifier):
    def fit(self, X, y):
        time.sleep(float(os.environ.get("PAUSE", 0)))
        return super().fit(X, y)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes_to_the_same_scores(cli, save, tmp_path, name):
    save(FRAME.to_csv(index=False), "d.csv"), save(SLOW, "slow.py")
    args = ["run", "d.csv", "--methods", "slow.Slow,mcs-acc", "--cv", "4x5", "--jobs", "1"]
    process = subprocess.Popen(
        [sys.executable, "-m", "mccstats", *args],
        env=os.environ | {"PAUSE": "0.3"},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    checkpoint = tmp_path / "results.csv.checkpoint"
    while process.poll() is None and not (checkpoint.exists() and checkpoint.read_text().count("fit_time") >= 4):
        time.sleep(0.05)
    process.send_signal(getattr(signal, name))
    assert b"Traceback" not in process.communicate()[1]
    assert not (tmp_path / "results.csv").exists()
    code, _, err = cli(*args)
    assert (code, "Resuming after" in err) == (0, True)
    assert sum("fit_time" in line for line in checkpoint.read_text().splitlines()) == 40
    cli(*args, "-o", "unbroken.csv")
    pd.testing.assert_frame_equal(scores(tmp_path / "results.csv"), scores(tmp_path / "unbroken.csv"))


EXPERIMENT = """
data = "d.csv"
cv = "2x3"
jobs = 1
output = "out.csv"

[methods]
plain = "logistic"
tuned = { use = "mcc-classifier", cv = 3, estimator = { use = "naive-bayes" } }
smote = { steps = [{ use = "imblearn.over_sampling.SMOTE", k_neighbors = 3 }, "logistic"] }
"""


def test_an_experiment_file_and_a_report(cli, save, tmp_path):
    save(FRAME.to_csv(index=False), "study/d.csv")
    assert cli("run", save(EXPERIMENT, "study/e.toml"), "--report", "--seed", "3")[0] == 0
    recalls = pd.read_csv(tmp_path / "study" / "out.csv").groupby("method")["recall"].mean()
    assert recalls["smote"] > recalls["plain"]
    assert json.loads((tmp_path / "study" / "out.csv.checkpoint").read_text().split("\n")[1])["settings"]["seed"] == 3
    assert (tmp_path / "reports" / "out.pdf").exists()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "--methods"),
        (["-m", "svm-imb"], "Did you mean 'svm-imba'"),
        (["-m", "no.such.Thing"], "Cannot make the method"),
        (["-m", "svm(kernel=linear)"], "quotes around text"),
        (["-m", "sklearn.linear_model.Ridge"], "regressor"),
        (["-m", "svm,svm"], "Two methods"),
        (["-m", "svm", "--cv", "ten"], "such as 10x10"),
        (["-m", "svm", "--holdout", "10x30"], "such as 10x0.3"),
        (["-m", "svm", "--cv", "500"], "too small"),
        (["-m", "svm", "-o", "d.csv"], "is an input"),
        (["-m", "svm", "--target", "lable"], "Did you mean 'label'"),
    ],
)
def test_refusals(cli, save, args, message):
    save(FRAME.to_csv(index=False), "d.csv")
    code, _, err = cli("run", "d.csv", *args)
    assert code == 2
    assert message in err
