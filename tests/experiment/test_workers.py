import faulthandler
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from distributed import LocalCluster
from runs import FRAME, QUIET, scores
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

import mccstats as ms

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


class Unruly(GaussianNB):
    def __init__(self, how=""):
        self.how = how

    def fit(self, X, y):
        print("noise on standard output")
        faulthandler.disable()
        ways = {
            "exit": sys.exit,
            "quit": lambda: os._exit(3),
            "crash": lambda: os.kill(os.getpid(), signal.SIGABRT),
            "hang": lambda: time.sleep(99),
        }
        if self.how.endswith(" with a child"):
            multiprocessing.get_context("fork").Process(target=time.sleep, args=[99]).start()
        ways[self.how.split()[0]]()


class Gambler(GaussianNB):
    """Draws from the global generators, with pauses in which another thread could."""

    def fit(self, X, y):
        for column in X.T:
            time.sleep(0.01)
            column += np.random.normal(size=len(X)) * random.random()  # noqa: NPY002
        return super().fit(X, y)


@pytest.fixture
def new_interpreters(monkeypatch):
    monkeypatch.setattr("mccstats.experiment.fitting.sandbox.can_fork", lambda methods: False)


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_exit_a_crash_or_a_hang_costs_that_fit_alone(jobs, tmp_path):
    methods = {"tree": "tree", **{how: Unruly(how) for how in ("exit", "quit", "crash", "hang")}, "knn": "knn"}
    options = QUIET | {"jobs": jobs, "holdout": "2x0.3"}
    with pytest.warns(UserWarning, match="(?s)exit: 2 fits failed.*hang: 2 fits failed"):
        results = ms.run(FRAME, methods, timeout=1.5, output=tmp_path / "r.csv", **options)
    assert pd.read_csv(tmp_path / "r.csv").groupby("method")["failure"].last().dropna().to_dict() == {
        "exit": "SystemExit: ",
        "quit": "Crash: its process exited with code 3",
        "crash": f"Crash: its process ended with the signal '{signal.strsignal(signal.SIGABRT)}'",
        "hang": "Timeout: no result after 1.5 s",
    }
    assert list(scores(results)["mcc"].dropna()) == list(scores(ms.run(FRAME, "tree,knn", **options))["mcc"])


def test_new_interpreters_give_the_scores_of_forks(request):
    methods, options = {"gambler": Gambler(), "quit": Unruly("quit"), "svm": "svm-imba"}, QUIET | {"holdout": 0.3}
    with pytest.warns(UserWarning, match="exited with code 3"):
        forked = scores(ms.run(FRAME, methods, **options))
    request.getfixturevalue("new_interpreters")
    with pytest.warns(UserWarning, match="exited with code 3"):
        pd.testing.assert_frame_equal(scores(ms.run(FRAME, methods, **options)), forked)


def test_a_dask_worker_with_several_threads_gives_the_same_scores():
    methods, options = {"gambler": Gambler(), "tree": "tree", "exit": Unruly("exit")}, QUIET | {"holdout": "6x0.3"}
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        with pytest.warns(UserWarning, match="SystemExit"):
            remote = ms.run(FRAME, methods, scheduler=cluster.scheduler_address, **options)
        assert cluster.scheduler.n_tasks > 0
    with pytest.warns(UserWarning, match="SystemExit"):
        pd.testing.assert_frame_equal(scores(remote), scores(ms.run(FRAME, methods, **options)))


CLUSTER = """
import time
from distributed import LocalCluster
cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1",
                       dashboard_address="127.0.0.1:0")
print(cluster.scheduler_address, flush=True)
time.sleep(99)
"""


def test_a_lost_scheduler_gets_a_message_and_the_run_resumes(cli, save, tmp_path):
    args = ["run", save(FRAME.to_csv(index=False), "d.csv"), "-m", "tree", "--cv", "40x5"]
    with subprocess.Popen([sys.executable, "-c", CLUSTER], stdout=subprocess.PIPE, text=True) as cluster:
        command = [sys.executable, "-m", "mccstats", *args, "--scheduler", cluster.stdout.readline().strip()]
        run, checkpoint = (
            subprocess.Popen(command, stderr=subprocess.PIPE, text=True),
            tmp_path / "results.csv.checkpoint",
        )
        while run.poll() is None and not (checkpoint.exists() and "fit_time" in checkpoint.read_text()):
            time.sleep(0.01)
        cluster.kill()
    err = run.communicate(timeout=90)[1]
    assert (run.returncode, "Traceback" in err, "was lost. Finished fits are kept" in err) == (1, False, True), err
    code, _, err = cli(*args)
    assert (code, "Resuming after" in err) == (0, True)


class Counter(GaussianNB):
    def fit(self, X, y):
        self.best_params_ = {"threads": max(pool["num_threads"] for pool in threadpool_info())}
        return super().fit(X, y)


def test_each_fit_has_one_thread_also_after_a_crash(tmp_path):
    with pytest.warns(UserWarning, match="exited"):
        ms.run(FRAME, {"count": Counter(), "quit": Unruly("quit")}, output=tmp_path / "r.csv", **QUIET)
    assert list(pd.read_csv(tmp_path / "r.csv")["best_params"].dropna()) == ['{"threads": 1}'] * 3


def test_a_fits_own_processes_end_with_it():
    methods = {how: Unruly(f"{how} with a child") for how in ("quit", "hang")}
    with pytest.raises(ms.OutputError, match=r"(?s)quit: .* exited with code 3.*hang: .* Timeout"):
        ms.run(FRAME, methods, timeout=3, **QUIET | {"holdout": 0.3})


class NeedsFrames(GaussianNB):
    def fit(self, X, y):
        return super().fit(X.iloc[:, :], y)


@pytest.mark.parametrize("forked", [True, False])
def test_workers_get_the_callers_settings(forked, request):
    if not forked:
        request.getfixturevalue("new_interpreters")
    table = FRAME.assign(a=FRAME["a"].mask(FRAME["a"] > 1), b=np.where(FRAME["b"] > 0, "high", "low"))
    methods = {"frames": make_pipeline(StandardScaler(), NeedsFrames())}
    with sklearn.config_context(transform_output="pandas"):
        frame = ms.run(table, methods, **QUIET).frame
    assert list(frame["mcc"]) == list(
        ms.run(table, make_pipeline(StandardScaler(), GaussianNB()), **QUIET).frame["mcc"]
    )


ORPHANED = """
import os, time
import numpy as np
from sklearn.naive_bayes import GaussianNB
import mccstats as ms

class Endless(GaussianNB):
    def fit(self, X, y):
        print(os.getpid(), flush=True)
        time.sleep(99)

run = os.getpid()
os.getppid = lambda: run  # as on Windows, where it outlasts the parent
ms.run((np.arange(20.0)[:, None], np.arange(20) % 2), Endless(), jobs=2, progress=False)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork inherits the replaced getppid")
def test_workers_end_with_a_killed_run():
    with subprocess.Popen([sys.executable, "-c", ORPHANED], stdout=subprocess.PIPE) as run:
        assert len({run.stdout.readline() for _ in range(2)}) == 2
        run.kill()
        assert run.communicate(timeout=60)[0] == b""  # the output ends once no worker holds it open


@pytest.mark.skipif(sys.version_info < (3, 12), reason="earlier releases do not warn")
def test_a_fork_beside_other_threads_gives_no_warning():
    with warnings.catch_warnings(record=True, action="always") as caught:
        ms.run(FRAME, {"tree": "tree", "quit": Unruly("quit")}, **QUIET)  # a waiting thread replaces each worker
    assert [warning.category for warning in caught] == [UserWarning]
