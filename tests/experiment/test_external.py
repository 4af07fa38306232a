"""A test set that comes as a table of its own."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from pytest import approx
from runs import FRAME, X, Y
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import mccstats as ms
from mccstats.comparison import analysis_of

CASES = DATA / "cases" / "datasets"
TRAIN, TEST = FRAME[:70], FRAME[70:]
PATIENTS = pd.read_csv(CASES / "repeated_patients.csv")


def test_the_predictions_are_those_of_a_model_fitted_on_the_training_file(cli, save):
    colours = np.where(Y, "red", "white")
    colours[::7], colours[100:105] = "tan", "blue"  # one that the training rows lack, and that sorts first
    table = FRAME.assign(colour=colours, label=np.where(Y, "ill", "well"))
    train, test = table[:70], table[70:]
    save(train.assign(id=range(70)).to_csv(index=False), "train.csv")
    reordered = test.assign(id=range(50), remark="new").iloc[:, ::-1].rename(columns=str.upper)
    save(reordered.to_csv(index=False, sep=";", decimal=","), "later.csv")
    code, out, _ = cli("run", "train.csv", "--test", "later.csv", "-m", "logistic,majority")
    assert (code, "Next: mccstats report results-predictions.csv" in out) == (0, True)

    steps = (StandardScaler(), list("abcde")), (OneHotEncoder(handle_unknown="ignore"), ["colour"])
    model = make_pipeline(make_column_transformer(*steps), LogisticRegression()).fit(train, train["label"])
    saved = pd.read_csv("results-predictions.csv").query("method == 'logistic'")
    assert (list(saved["row"]), list(saved["y_true"])) == (list(range(50)), list(test["label"]))
    assert list(saved["y_score"]) == approx(list(model.predict_proba(test)[:, 0]), abs=1e-6)
    assert analysis_of(ms.compare("results-predictions.csv")).design.kind == "test-set"
    assert list(pd.read_csv("results.csv").loc[0, ["n_train", "n_test"]]) == [70, 50]


def test_the_positive_class_is_the_training_rows_minority():
    mostly_ones = pd.concat([TEST[TEST["label"] == 1]] * 20 + [TEST[:5]])
    assert ms.load_datasets(TRAIN, test=mostly_ones)[0].positive == 1


def test_pairs_and_loaded_datasets_take_a_test_set():
    loaded = ms.load_datasets({"a": TRAIN}, test=(TEST.iloc[:, :5], Y[70:]))
    loaded += ms.load_datasets({"b": (X[:70], Y[:70])}, test=(X[70:], Y[70:]))
    expected = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[:70], Y[:70]).score(X[70:], Y[70:])
    assert list(ms.run(loaded, "logistic", progress=False).frame["accuracy"]) == approx([expected] * 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": TEST.drop(columns=["b", "label"])}, "lacks 'b' and 'label'"),
        ({"test": TEST.assign(label=np.arange(50) % 3)}, "test, row 2, column 'label': '2' is none of the training"),
        ({"test": TEST.assign(label=1)}, "every row has the class '1'"),
        ({"test": TEST.assign(a="high")}, "test, row 0, column 'a': 'high' is not a number"),
        ({"test": TRAIN}, "no row left to learn from"),
        ({"test": [TEST, TEST, TEST]}, "takes one file"),
        ({"cv": 5}, "Leave out --cv"),
        ({"data": [TRAIN, TRAIN]}, "one table of training rows"),
        ({"data": ms.load_datasets(TRAIN, test=TEST) + ms.load_datasets({"b": TEST}), "test": None}, "b has no test"),
        ({"data": TRAIN.assign(day=range(70)), "test": TEST.assign(day=range(50)), "time": "day"}, "earlier in 'day'"),
    ],
)
def test_a_test_set_that_does_not_fit_is_refused(options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.run(**{"data": TRAIN, "methods": "tree", "test": TEST} | options)


@pytest.mark.parametrize(
    ("table", "shared"),
    [
        (PATIENTS, "patient_id"),
        (PATIENTS.rename(columns={"patient_id": "Proband"}), "Proband"),
        (pd.read_csv(CASES / "subject_in_file_name.csv"), "part of filename"),
    ],
)
def test_shared_subjects_are_refused_and_new_ones_are_not(table, shared):
    with pytest.raises(ms.InputError, match=f"the same {shared} as training rows"):
        ms.run(table[::2], "tree", test=table[1::2])
    anyway = ms.run(table[::2], "tree", test=table[1::2], groups="none", progress=False).frame
    assert shared.split()[-1] in anyway["run_doubts"][0]
    assert "run_doubts" not in ms.run(table[:320], "tree", test=table[320:], progress=False).frame


def test_one_shared_subject_is_refused_where_each_has_one_row():
    table = FRAME.assign(patient=[f"P{i % 119}" for i in range(120)])
    with pytest.raises(ms.InputError, match="the same patient"):
        ms.run(table[:70], "tree", test=table[70:])


def test_copies_of_test_rows_leave_the_training_rows(capsys):
    frame = ms.run(FRAME[:75], "tree", test=TEST).frame
    assert (frame["n_train"][0], frame["n_test"][0]) == (70, 50)
    assert "leaves out 5 rows" in capsys.readouterr().err


def test_the_test_file_is_not_overwritten_and_a_changed_one_is_noticed(cli, save):
    save(TRAIN.to_csv(index=False), "train.csv"), save(TEST.to_csv(index=False), "test.csv")
    save('data = "train.csv"\ntest = "test.csv"\nmethods = "tree,knn"', "e.toml")
    assert "is an input" in cli("run", "e.toml", "-o", "test.csv")[2]
    assert (cli("run", "e.toml", "--report")[0], Path("reports/results-predictions.html").exists()) == (0, True)
    save(TEST[1:].to_csv(index=False), "test.csv")
    assert "has changed" in cli("run", "e.toml")[2]
