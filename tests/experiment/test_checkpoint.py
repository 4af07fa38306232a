import errno
import functools
import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import portalocker
import pytest
from helpers import DATA
from runs import FRAME, QUIET, X, Y, scores
from scipy import stats
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import mccstats as ms
from mccstats.experiment.identity import identify


@pytest.fixture
def output(tmp_path):
    ms.run(FRAME, "logistic", output=tmp_path / "r.csv", **QUIET)
    return tmp_path / "r.csv"


def n_fits(output):
    return output.with_name(output.name + ".checkpoint").read_text().count("fit_time")


def test_a_rerun_fits_only_what_is_new(output):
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
        ({"data": FRAME.assign(label=Y + 1)}, "the dataset 'data' has changed"),
        ({"groups": np.arange(120) // 2}, "the dataset 'data' has changed"),
        ({"data": {"other": FRAME}}, "it is about other data"),
    ],
)
def test_another_experiment_is_refused(output, change, message):
    before = output.read_bytes()
    with pytest.raises(ms.InputError, match=message):
        ms.run(**{"data": FRAME, "methods": "logistic", "output": output} | QUIET | change)
    assert output.read_bytes() == before


def test_other_splits_from_the_same_kind_of_splitter_are_refused(tmp_path):
    options = {"output": tmp_path / "r.csv", "progress": False}
    for _ in range(2):
        ms.run(FRAME, "tree", cv=KFold(3, shuffle=True), **options)
    assert n_fits(options["output"]) == 3
    with pytest.raises(ms.InputError, match="has changed"):
        ms.run(FRAME, "tree", cv=KFold(3, shuffle=True, random_state=5), **options)


def test_a_corrected_or_dropped_method_costs_no_other_fit(cli, save, tmp_path):
    def run(methods):
        err = cli("run", "d.csv", "--holdout", "3x0.3", "-m", methods)[2]
        return err, list(pd.read_csv("results.csv")["method"].unique()), n_fits(tmp_path / "results.csv")

    save(FRAME.to_csv(index=False), "d.csv")
    assert run("tree,knn,s=svm(kernel='rfb')")[2] == 6
    assert run("tree,knn,s=svm(kernel='rbf')")[1:] == (["tree", "knn", "s"], 9)
    err, *rest = run("tree,s=svm(C=9)")
    assert rest == [["tree", "s"], 12]
    assert ("has changed: s." in err, "the checkpoint keeps the fits: knn." in err) == (True, True)
    assert run("tree,knn,s=svm")[1:] == (["tree", "knn", "s"], 12)


def test_a_changed_or_dropped_dataset_costs_no_other_fit(output):
    ms.run({"data": FRAME, "b": FRAME[::2], "c": FRAME[1::2]}, "logistic", output=output, **QUIET)
    data = {"data": FRAME, "b": FRAME[10:]}
    resumed = scores(ms.run(data, "logistic", output=output, **QUIET))
    pd.testing.assert_frame_equal(resumed, scores(ms.run(data, "logistic", **QUIET)))
    assert n_fits(output) == 12


def test_an_edited_file_is_not_overwritten(output):
    output.write_text("my notes")
    with pytest.raises(ms.InputError, match="has been edited"):
        ms.run(FRAME, "logistic", output=output, **QUIET)


def test_a_torn_line_costs_one_fit(output):
    expected, path = scores(output), output.with_name("r.csv.checkpoint")
    path.write_text("\n".join(path.read_text().split("\n")[:-1])[:-20])
    output.unlink()
    ms.run(FRAME, "logistic", output=output, **QUIET)
    pd.testing.assert_frame_equal(scores(output), expected)


def test_a_record_of_another_plan_is_never_used(output, tmp_path):
    expected, path = scores(output), output.with_name("r.csv.checkpoint")
    ms.run(FRAME, "logistic", seed=1, output=tmp_path / "other.csv", **QUIET)
    foreign = [line for line in (tmp_path / "other.csv.checkpoint").read_text().split("\n") if "fit_time" in line]
    path.write_text("\n".join([path.read_text(), *foreign]))
    ms.run(FRAME, "logistic", output=output, **QUIET)
    pd.testing.assert_frame_equal(scores(output), expected)


SOURCE = """
import functools
from sklearn.linear_model import LogisticRegression
{before}
class Mine(LogisticRegression):
    def fit(self, X, y):
        {within}
        return super().fit(X[:, :1] * 0 + X * ([1] * WIDTH + [0] * (5 - WIDTH)), y)
"""


def without_file(width, before="WIDTH = {}", within="pass"):
    space = {}
    exec(SOURCE.format(before=before.format(width), within=within.format(width)), space)
    return space["Mine"]()


def closure(width):
    return make_pipeline(FunctionTransformer(lambda rows: rows[:, :width]), LogisticRegression())


CHANGES = {
    "constant": without_file,
    "code": lambda n: without_file(n, "", "WIDTH = {}"),
    "helper's default": lambda n: without_file(n, "@functools.cache\ndef width(n={}): return n", "WIDTH = width()"),
    "object": lambda n: without_file(
        n, "class Options: pass\nO = Options(); O.sizes = {{'w': {}}}", "WIDTH = O.sizes['w']"
    ),
    "closure": closure,
    "distribution": lambda n: RandomizedSearchCV(LogisticRegression(), {"C": stats.uniform(0, 1e-6 * 99**n)}, n_iter=1),
    "frozen": lambda n: FrozenEstimator(LogisticRegression().fit(X[: 20 * n], Y[: 20 * n])),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_changed_method_is_fitted_again_and_an_unchanged_one_is_not(name, output):
    def run(size, **options):
        return scores(ms.run(FRAME, {"logistic": "logistic", "m": CHANGES[name](size)}, **QUIET, **options))

    first = run(1, output=output)
    np.random.random()  # noqa: NPY002
    run(1, output=output)
    assert n_fits(output) == 6
    changed = run(4, output=output)
    pd.testing.assert_frame_equal(changed, run(4))
    assert (n_fits(output), changed.equals(first)) == (9, False)


@pytest.mark.parametrize(
    ("before", "within"),
    [
        ("import widths", "WIDTH = widths.W"),
        ("from widths import W as WIDTH", "pass"),
        ("", "from widths import W as WIDTH"),
    ],
)
def test_a_change_in_another_module_is_seen(before, within, save, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    digests = []
    for text in ("W = 1", "W = 1  # a remark", "W = 2 + 0"):
        save(text, "widths.py"), sys.modules.pop("widths", None), importlib.invalidate_caches()
        digests.append(identify(without_file(0, before, within)).digest)
    del sys.modules["widths"]
    assert None is not digests[0] == digests[1] != digests[2]


def test_what_cannot_be_shown_to_be_the_same_is_fitted_again(output, capsys):
    lock = threading.Lock()
    method = make_pipeline(FunctionTransformer(lambda rows: rows + lock.locked()), LogisticRegression())
    for _ in range(2):
        ms.run(FRAME, {"logistic": "logistic", "m": method}, output=output, **QUIET | {"progress": True})
    assert (n_fits(output), "cannot be shown to be the same: m." in capsys.readouterr().err) == (9, True)


def test_a_new_release_of_a_library_is_a_change(monkeypatch):
    before = identify(LogisticRegression()).digest
    monkeypatch.setattr("mccstats.experiment.identity._release", lambda package: "99")
    assert identify(LogisticRegression()).digest != before


class TestStoredFormats:
    @pytest.fixture(autouse=True)
    def within_a_copy(self, tmp_path, monkeypatch):
        for folder in DATA.glob("format-*"):
            shutil.copytree(folder, tmp_path / folder.name)
        monkeypatch.chdir(tmp_path)

    def test_format_1_opens_and_resumes(self):
        stored = pd.read_csv("format-1/results.csv")
        assert ms.compare("format-1/results.csv").summary["n"].sum() == len(stored) == 8
        for methods in ("mcs-oaerp,logistic", "mcs-oaerp,logistic,tree"):
            ms.run("format-1/toy.csv", methods, cv="2x2", output="format-1/results.csv", progress=False)
            pd.testing.assert_frame_equal(pd.read_csv("format-1/results.csv")[stored.columns][:8], stored)

    def test_format_2_opens_and_resumes(self):
        paths = {"output": Path("format-2/results.csv"), "predictions": Path("format-2/predictions.csv")}
        stored = {name: pd.read_csv(path) for name, path in paths.items()}
        assert list(ms.read_results(paths["predictions"]).frame["mcc"]) == pytest.approx(list(stored["output"]["mcc"]))
        ms.run("format-1-subjects/patients.csv", "mcs-acc,svm-imba", cv=2, progress=False, **paths)
        for name, path in paths.items():
            pd.testing.assert_frame_equal(pd.read_csv(path)[stored[name].columns], stored[name])

    def resume_patients(self, **options):
        methods = "tree,weighted=logistic(class_weight={1: 10})"
        ms.run("format-1-subjects/patients.csv", methods, cv=3, output="format-1-subjects/results.csv", **options)
        return pd.read_csv("format-1-subjects/results.csv")

    def test_format_1_resumes_on_the_splits_and_features_that_it_began_with(self, tmp_path):
        stored, path = (
            pd.read_csv("format-1-subjects/results.csv"),
            tmp_path / "format-1-subjects/results.csv.checkpoint",
        )
        lines = [json.loads(line) for line in path.read_text().split("\n")[1:]]
        path.write_text("\n".join(json.dumps(line) for line in lines if line.get("fold") != 3))
        for _ in range(2):
            with pytest.warns(UserWarning, match="keeps the plain splits.*run again into a new file"):
                resumed = self.resume_patients(progress=False)
        assert list(resumed["mcc"][:3]) == list(stored["mcc"][:3])
        assert list(resumed["fit_time"][:3] == stored["fit_time"][:3]) == [True, True, False]
        assert resumed["recall"][3:].mean() > stored["recall"][3:].mean()  # format 1 weighted the wrong class
        assert {*resumed["run_doubts"]} == {'{"ungrouped": ["patient"]}'}

    @pytest.mark.parametrize("methods", ["tree,knn", "tree=tree(max_depth=2)"])
    def test_format_1_takes_no_new_method_on_splits_that_leak(self, methods):
        files = {path: path.read_bytes() for path in Path("format-1-subjects").iterdir()}
        with pytest.warns(UserWarning, match="plain splits"), pytest.raises(ms.InputError, match="is not added"):
            ms.run("format-1-subjects/patients.csv", methods, cv=3, output="format-1-subjects/results.csv")
        assert {path: path.read_bytes() for path in files} == files

    def test_format_1_takes_none_for_a_loaded_dataset_either(self, tmp_path):
        (dataset,) = ms.load_datasets(DATA / "cases" / "datasets" / "copied_rows.csv")
        settings = {"design": "holdout 3x0.3", "seed": 0, "preprocessing": True}
        began = {"format": 1, "settings": settings, "datasets": {dataset.name: dataset.values_digest}, "methods": {}}
        (tmp_path / "r.csv.checkpoint").write_text(json.dumps(began))
        with pytest.warns(UserWarning, match="plain splits"), pytest.raises(ms.InputError, match="'tree' is not added"):
            ms.run(dataset, "tree", output="r.csv", **QUIET)
        asked_for = ms.run(dataset, "tree", output="r.csv", groups="none", **QUIET).frame
        assert {*asked_for["run_doubts"]} == {'{"ungrouped": ["copies"]}'}

    def test_format_1_cannot_go_on_with_other_splits(self):
        with pytest.raises(ms.InputError, match="another experiment"):
            self.resume_patients(groups="patient")


SLOW = """
import os, time
from sklearn.tree import DecisionTreeClassifier

class Slow(DecisionTreeClassifier):
    def fit(self, X, y):
        time.sleep(float(os.environ.get("PAUSE", 0)))
        return super().fit(X, y)
"""
ARGS = ["run", "d.csv", "--methods", "slow.Slow,mcs-acc", "--cv", "4x5", "--jobs", "1"]


@pytest.fixture
def under_way(cli, save, tmp_path):
    """A slow run in another process, which has finished some fits."""
    if sys.platform == "win32":
        pytest.skip("sends POSIX signals")
    save(FRAME.to_csv(index=False), "d.csv"), save(SLOW, "slow.py")
    process = subprocess.Popen(
        [sys.executable, "-m", "mccstats", *ARGS],
        env=os.environ | {"PAUSE": "0.3"},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    checkpoint = tmp_path / "results.csv.checkpoint"
    while process.poll() is None and not (checkpoint.exists() and n_fits(tmp_path / "results.csv") >= 4):
        time.sleep(0.05)
    yield process
    process.kill()


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes_to_the_same_scores(cli, under_way, tmp_path, name):
    under_way.send_signal(getattr(signal, name))
    assert b"Traceback" not in under_way.communicate()[1]
    assert not (tmp_path / "results.csv").exists()
    code, _, err = cli(*ARGS)
    assert (code, "Resuming after" in err, n_fits(tmp_path / "results.csv")) == (0, True, 40)
    cli(*ARGS, "-o", "unbroken.csv")
    pd.testing.assert_frame_equal(scores(tmp_path / "results.csv"), scores(tmp_path / "unbroken.csv"))


def test_two_runs_cannot_mix(cli, under_way, tmp_path):
    under_way.send_signal(signal.SIGSTOP)
    code, _, err = cli(*ARGS)
    assert (code, "Another run is writing results.csv" in err) == (2, True)
    (tmp_path / "results.csv.checkpoint").unlink()
    assert cli(*ARGS, "--seed", "1")[0] == 0
    files = {path: path.read_bytes() for path in tmp_path.glob("results.*")}
    under_way.send_signal(signal.SIGCONT)
    assert b"was deleted or replaced during the run" in under_way.communicate()[1]
    assert (under_way.returncode, {path: path.read_bytes() for path in files}) == (1, files)


@pytest.mark.parametrize(
    "within",
    ["WIDTH = globals()['W']", "WIDTH = eval('W')", "import sys; WIDTH = sys.modules['w'].W", "X.query('a < @W')"],
)
def test_code_that_looks_names_up_is_never_taken_for_the_same(within):
    assert identify(without_file(0, "W = 1", within)).digest is None


def test_a_file_system_without_locks_still_runs_and_resumes(output, monkeypatch):
    def refuse(*_):
        raise portalocker.LockException(OSError(errno.ENOLCK, "No locks available"))

    monkeypatch.setattr("portalocker.portalocker.lock", refuse)
    with pytest.warns(UserWarning, match="cannot lock"):
        results = ms.run(FRAME, "logistic,tree", output=output, **QUIET)
    assert (results.methods, n_fits(output)) == (["logistic", "tree"], 6)


def width_in(path):
    try:
        return int(Path(path).read_text())
    except FileNotFoundError:
        return 1


def logged_width_in(path):
    log = Path(path).with_suffix(".log")
    with log.open("a") as file:
        print("fitted", file=file)
    return width_in(path) if log.read_text() else 0


@pytest.mark.parametrize("read", [width_in, functools.cache(width_in), logged_width_in])
@pytest.mark.parametrize("at_first", ["1", None])
def test_a_method_is_fitted_again_when_a_file_that_it_read_has_changed(read, at_first, output):
    settings = output.with_name("settings.txt")
    name = str(settings)
    method = make_pipeline(FunctionTransformer(lambda rows: rows[:, : read(name)]), LogisticRegression())

    def run(method, **options):
        return scores(ms.run(FRAME, {"m": method, "tree": "tree"}, **QUIET, **options))

    if at_first:
        settings.write_text(at_first)
    run(method, output=output), run(method, output=output)
    assert n_fits(output) == 3 + 6
    settings.write_text("4")
    pd.testing.assert_frame_equal(run(method, output=output), run(closure(4)))
    assert n_fits(output) == 3 + 6 + 3


def test_margins_that_an_earlier_release_saved_are_replaced(tmp_path):
    options = {"output": tmp_path / "r.csv", "predictions": tmp_path / "p.csv", **QUIET}
    ms.run(FRAME, "logistic,svm,tree", **options)
    path = tmp_path / "r.csv.checkpoint"
    path.write_text(path.read_text().replace('"prefers_probabilities": true, ', ""))
    for _ in range(2):
        ms.run(FRAME, "logistic,svm,tree", **options)
    assert (n_fits(options["output"]), path.read_text().count('"method": "logistic"')) == (12, 6)
