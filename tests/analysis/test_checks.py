"""Checks of the input: each fault is found, and its sound look-alike is left alone."""

import numpy as np
import pandas as pd
import pytest
from helpers import TABLE5, TABLE6, make_results, wide

import mccstats as ms


def kinds(results, **options):
    checks = ms.check(results, **options)
    return dict(zip(checks["kind"], checks["severity"], strict=True))


def test_table_5_has_impossible_sds_on_iris0_alone(cli):
    checks = ms.check(TABLE5).query('severity != "note"')
    assert set(checks[["severity", "kind", "dataset"]].itertuples(index=False)) == {("fault", "impossible_sd", "iris0")}
    code, out, _ = cli("check", TABLE5)
    assert (code, "1 ± 0.08" in out) == (1, True)
    assert ms.compare(TABLE5).limits[0].startswith("Fault in the input")


def test_table_6_has_three_negative_times_and_follows_table_5(cli):
    assert (ms.check(TABLE6, metric="time")["kind"] == "out_of_range").sum() == 3
    assert cli("check", TABLE6, "--metric", "time")[0] == 1
    assert "r = 0.977" in cli("check", TABLE5, TABLE6)[1]


def test_a_sound_file_passes(cli, save):
    code, out, _ = cli("check", save(make_results(metrics=("mcc", "accuracy")).to_csv(index=False)))
    assert (code, out) == (0, "results.csv: 0 faults and 0 warnings.\n")


@pytest.mark.parametrize("seed", range(4))
def test_no_sd_of_real_runs_is_called_impossible(seed):
    rng = np.random.default_rng(seed)
    n, decimals, scale = rng.choice([2, 3, 10, 100]), rng.integers(1, 4), rng.choice([1, 100])
    runs = scale * rng.choice([1, 0.97, -1], (300, 2, n), p=rng.dirichlet([8, 1, 0.5]))
    cells = [[f"{r.mean():.{decimals}f} ± {r.std(ddof=1):.{decimals}f}" for r in row] for row in runs]
    assert "fault" not in kinds(wide(A=[c[0] for c in cells], B=[c[1] for c in cells]), metric="mcc").values()


@pytest.mark.parametrize(
    ("metric", "a", "b", "found"),
    [
        ("mcc", [0.5, 1.2, 0.7], [0.4, 0.6, 0.8], "out_of_range"),
        ("f1_macro", [0.5, -0.1, 0.7], [0.4, 0.6, 0.8], "out_of_range"),
        ("accuracy", [50, 101, 70], [40, 60, 80], "out_of_range"),
        ("log_loss", [0.5, -0.1, 7], [0.4, 0.6, 0.8], "out_of_range"),
        ("accuracy", [0.5, 61, 0.7], [0.4, 0.6, 0.8], "mixed_scale"),
        ("accuracy", [50, 61, 70], [0.4, 0.6, 0.8], "mixed_scale"),
        ("accuracy", [50, 0.61, 70], [40, 0.6, 80], "mixed_scale"),
        ("error_rate", [20, 31, 15], [0.22, 0.3, 0.1], "mixed_scale"),
        ("accuracy", ["0.51 ± 0.81", "0.6 ± 0.1"], ["0.4 ± 0.1", "0.7 ± 0.1"], "impossible_sd"),
        ("accuracy", [50, 100, 70], [40, 60, 80], None),
        ("error_rate", [20, 0.2, 0.5], [22, 19, 0.4], None),
        ("error_rate", [0.2, 0.5, 0.8, 0.4, 0.6, 2.1], [0.3, 0.6, 0.9, 0.7, 1.2, 2.6], None),
        ("mcc", [45, 60, 0.8], [40, 55, 0.5], None),
        ("mcc", [50, 0.8, 70], [40, 3, 80], None),
        ("mcc", [0.5, 1.0000000001, -1], [0.4, 0.6, 0.8], None),
        ("score", [0.5, 61, -7], [0.4, 0.6, 0.8], None),
    ],
)
def test_ranges_and_scales(metric, a, b, found):
    faults = [kind for kind, severity in kinds(wide(A=a, B=b), metric=metric).items() if severity == "fault"]
    assert faults == ([found] if found else [])


def test_copies():
    frame = make_results(metrics=("mcc", "roc_auc"))
    copied = pd.concat([frame, frame[frame["method"] == "A"].assign(method="D")])
    assert kinds(copied) == kinds(copied[copied["dataset"] < "d2"]) == {"copied_method": "fault"}
    assert kinds(copied.assign(fit_time=np.arange(len(copied)))) == {"copied_method": "warning"}
    assert kinds(frame.assign(fit_time=frame["mcc"])) == {"copied_column": "fault"}
    assert "from labels" in ms.check(frame.assign(balanced_accuracy=frame["roc_auc"]))["message"][0]
    assert not kinds(frame.assign(accuracy=frame["mcc"] / 2, recall=frame["mcc"] / 2))
    assert not kinds(wide(A=[1, 1, 1, 0.9], B=[1, 1, 1, 0.9]), metric="mcc")
    frame = make_results(methods="ABCD")
    assert kinds(pd.concat([frame, frame[frame["dataset"] == "d0"].assign(dataset="x")])) == {
        "copied_dataset": "warning"
    }


def test_unequal_splits_and_counts():
    frame = make_results().assign(n_train=80, n_test=20)
    assert not kinds(frame.assign(n_test=20 + frame["fold"]))
    assert kinds(frame.assign(n_test=20 + (frame["method"] == "B"))) == {"unequal_splits": "fault"}
    assert kinds(frame.assign(n_train=80 + (frame["method"] == "B"))) == {"unequal_splits": "warning"}
    assert kinds(frame[1:]) == {"partial_cell": "warning"}
    assert kinds(frame[(frame["dataset"] != "d0") | (frame["fold"] > 0)]) == {"unequal_resamples": "note"}


def test_the_majority_class_and_accuracy_alone():
    table = wide(good=[0.95, 0.97, 0.99], lazy=[0.91, 0.91, 0.95], ZeroR=[0.9, 0.9, 0.95], IR=[10, 10, 19])
    checks = ms.check(table, metric="accuracy").set_index("kind")
    assert list(checks.index) == ["no_better_than_majority", "accuracy_only"]
    assert checks["method"].iloc[0] == "lazy"
    assert not kinds(table.assign(IR=1.5), metric="accuracy")
    assert kinds(wide(A=[0.5, 0.4, 0], B=[0, -0.1, 0.2]), metric="mcc") == {"no_better_than_majority": "warning"}


@pytest.mark.parametrize(
    ("footer", "supported"),
    [
        ("Average,0.70,0.67", True),
        ("Average,70.3,67.0", True),
        ("Average,0.73,0.67", False),
        ("Wins,2,1", True),
        ("Wins,3,1", True),
        ("Wins,2,2", False),
        ("Average rank,1.17,1.83", True),
        ("Average rank,1.5,1.5", False),
    ],
)
def test_stated_summaries(save, footer, supported):
    path = save(f"dataset,A,B\nx,0.81,0.75\ny,0.70,0.70\nz,0.60,0.56\n{footer}\n", "mcc.csv")
    assert kinds(path) == ({} if supported else {"unsupported_summary": "fault"})


def test_ranks_that_fit_the_other_direction_say_so(save):
    assert kinds(save("dataset,A,B\nx,8,7\ny,7,6\nAverage rank,2,1\n")) == {"reversed_summary": "warning"}


def test_real_files_raise_no_false_alarm(shared):
    paths = [path for path in (shared / "results").iterdir() if path.name not in ("SOURCES.csv", "expected.json")]
    found = pd.concat([ms.check(path) for path in paths])
    true_gaps = {"missing_cell", "partial_cell", "patchy_method", "undefined", "input"}
    assert len(paths) == 12
    assert set(found["kind"][found["severity"] != "note"]) <= true_gaps
