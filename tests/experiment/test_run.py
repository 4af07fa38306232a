import json
import re

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from pytest import approx
from runs import FRAME, QUIET, X, Y, scores
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    KFold,
    RepeatedStratifiedKFold,
    StratifiedShuffleSplit,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.files import command_line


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
    assert (c.results.datasets, c.metric.name, len(analysis_of(c).metrics)) == (["=1+1"], "mcc", 16)
    assert any(limit.startswith("In 3 of 6 scores, MCC divides by zero") for limit in c.limits)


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


def test_failed_fits_are_recorded_and_summarised_once():
    with pytest.warns(UserWarning, match="bad: 3 fits failed") as caught:
        results = ms.run(FRAME, "tree,bad=knn(n_neighbors=999)", **QUIET)
    assert sum(issubclass(warning.category, UserWarning) for warning in caught) == 1
    assert results.frame.groupby("method", observed=True)["mcc"].count().to_dict() == {"bad": 0, "tree": 3}
    assert "3 fits failed" in str(ms.compare(results))
    with pytest.raises(ms.OutputError, match="Every fit failed"):
        ms.run(FRAME, "knn(n_neighbors=999)", **QUIET)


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
        (["-m", "svm", "--groups", "aa"], "no dataset has a column 'aa'"),
        (["-m", "svm", "--groups", "label"], "taken as the class"),
        (["-m", "svm", "--time", "a", "--cv", "10x5"], "would repeat the same ones"),
        (["-m", "svm", "--timeout", "0"], "--timeout takes the seconds"),
        (["-m", "svm", "--predictions", "results.csv"], "cannot hold both"),
        (["-m", "svm", "--predictions", "d.csv"], "is an input"),
        (["-m", "none"], "not a scikit-learn estimator"),
    ],
)
def test_refusals(cli, save, tmp_path, args, message):
    save(FRAME.to_csv(index=False), "d.csv")
    code, _, err = cli("run", "d.csv", *args)
    assert code == 2
    assert message in err
    assert [path.name for path in tmp_path.iterdir()] == ["d.csv"]


def test_datasets_named_like_summary_rows_are_kept(tmp_path):
    data = {"total": FRAME, "gain": FRAME[::2], "glass": FRAME[1::2]}
    results = ms.run(data, "tree", output=tmp_path / "r.csv", predictions=tmp_path / "p.csv", **QUIET)
    assert results.datasets == ms.read_results(tmp_path / "p.csv").datasets == ["gain", "glass", "total"]


@pytest.mark.parametrize("labels", [(2, 1), ("well", "ill"), (-1, 1), (True, False), ("b", "A"), (10, 9)])
@pytest.mark.parametrize("saved", [False, True])
def test_estimators_see_the_users_labels(labels, saved, save):
    y = np.array(labels)[Y]
    methods = {
        "weighted": LogisticRegression(class_weight={labels[1]: 10}),
        "ours": ms.classifiers.MCCClassifier(metric="f1", pos_label=labels[1], random_state=0),
    }
    data = save(FRAME.assign(label=y).to_csv(index=False), "d.csv") if saved else (X, y)
    frame = ms.run(data, methods, cv=KFold(3), jobs=1, progress=False).frame
    for name, model in methods.items():
        scoring = {"recall": make_scorer(recall_score, pos_label=labels[1]), "roc_auc": "roc_auc"}
        expected = cross_validate(make_pipeline(StandardScaler(), model), X, y, cv=KFold(3), scoring=scoring)
        for metric in scoring:
            assert list(frame[frame["method"] == name][metric]) == approx(list(expected[f"test_{metric}"]))


class OnlyZeroOne(GaussianNB):
    def fit(self, X, y):
        if set(y) != {0, 1}:
            raise ValueError("Invalid classes")
        return super().fit(X, y)


def test_a_learner_that_refuses_text_labels_gets_numbers():
    frame = ms.run((X, np.where(Y, "ill", "well")), {"a": OnlyZeroOne(), "b": GaussianNB()}, **QUIET).frame
    assert frame["roc_auc"][:3].tolist() == approx(frame["roc_auc"][3:].tolist())


def test_a_search_that_could_score_nothing_fails():
    search = GridSearchCV(LogisticRegression(), {"C": [1e-9, 1]}, scoring="f1")
    with pytest.raises(ms.OutputError, match="could score none of its candidates"):
        ms.run((X, np.where(Y, "ill", "well")), search, **QUIET)


def test_the_parameters_that_a_search_chose_are_recorded(tmp_path):
    search = GridSearchCV(LogisticRegression(), {"C": np.array([1e-9, 1])}, scoring="neg_log_loss")
    methods = {"search": search, "inside": make_pipeline(StandardScaler(), search), "svm": "svm-imba", "tree": "tree"}
    assert len(ms.run(FRAME, methods, output=tmp_path / "r.csv", **QUIET).metrics) == 16
    chosen = pd.read_csv(tmp_path / "r.csv").groupby("method")["best_params"].first().dropna().map(json.loads)
    assert (chosen["search"], chosen["inside"]) == ({"C": 1}, {"gridsearchcv__C": 1})
    assert (set(chosen["svm"]), "tree" in chosen) == ({"C", "gamma"}, False)


FACTORS = """
data = "d.csv"
holdout = "2x0.3"
methods = "majority"

[factors]
resampler = { none = "none", smote = { use = "imblearn.over_sampling.SMOTE", k_neighbors = 3 } }
classifier = ["logistic", "tree"]
"""


def test_crossed_factors_get_a_column_each(cli, save):
    save(FRAME.to_csv(index=False), "d.csv")
    assert cli("run", save(FACTORS, "e.toml"))[0] == 0
    table = pd.read_csv("results.csv", keep_default_na=False)
    assert table[["method", "resampler", "classifier"]].to_numpy()[::2].tolist() == [
        ["none + logistic", "none", "logistic"],
        ["none + tree", "none", "tree"],
        ["smote + logistic", "smote", "logistic"],
        ["smote + tree", "smote", "tree"],
        ["majority", "", ""],
    ]
    by_hand = ms.run(FRAME, make_sampling_pipeline(SMOTE(k_neighbors=3), LogisticRegression()), **QUIET).frame
    assert list(table["mcc"][4:6]) == approx(list(by_hand["mcc"][:2]))
    assert ms.read_results("results.csv", method_col="resampler", where="classifier=tree").methods == ["none", "smote"]


@pytest.mark.parametrize(
    ("factors", "message"),
    [
        ({"classifier": "tree"}, "two or more"),
        ({"seed": "none", "classifier": "tree"}, "cannot have a column 'seed'"),
        ({"step": [], "classifier": "tree"}, "has no levels"),
        ({"classifier": "tree", "resampler": "none"}, "not a scikit-learn estimator"),
    ],
)
def test_bad_factors(factors, message):
    with pytest.raises(ms.InputError, match=message):
        ms.run(FRAME, factors=factors, **QUIET)


def test_saved_predictions_give_the_same_results(tmp_path):
    words = FRAME.assign(label=np.where(Y, "=ill", "well"))
    data = {"words": words, "signs": FRAME.assign(label=1 - 2 * Y), "three": FRAME.assign(label=np.arange(120) % 3)}
    paths = {"output": tmp_path / "r.csv", "predictions": tmp_path / "p.csv"}
    ms.run(data, "svm", output=paths["output"], **QUIET)  # without predictions, so these are fitted again
    results = ms.run(data, "svm,naive-bayes,mcs-acc", **paths, **QUIET)
    again = ms.read_results(paths["predictions"])
    shared = [metric for metric in again.metrics if metric not in ("brier", "log_loss")]
    columns = [*shared, "n_train", "n_test", "imbalance_ratio"]
    assert len(shared) == 14
    pd.testing.assert_frame_equal(scores(again)[columns], scores(results)[columns])
    assert analysis_of(ms.compare(again)).design.splits == analysis_of(ms.compare(results)).design.splits
    rows = pd.read_csv(paths["predictions"], dtype={"y_true": str}).query("dataset == 'words'")
    assert list(rows["y_true"]) == list(np.where(Y, "'=ill", "well")[rows["row"]])


def test_saved_predictions_keep_a_stated_positive_class(tmp_path):
    results = ms.run(FRAME, "logistic", positive=0, predictions=tmp_path / "p.csv", **QUIET)
    again = ms.read_results(tmp_path / "p.csv")
    for metric in ("recall", "average_precision"):
        assert list(again.frame[metric]) == approx(list(results.frame[metric]))
    with pytest.raises(ms.InputError, match="exists"):
        ms.run(FRAME, "logistic", predictions=tmp_path / "p.csv", **QUIET)


def test_a_slow_svm_is_announced_first(cli, save, monkeypatch):
    monkeypatch.setattr("mccstats.experiment.progress._MANY_FOR_AN_SVM", 50)
    err = cli("run", save(FRAME.to_csv(index=False), "d.csv"), "-m", "tree,svm-imba", "--holdout", "0.3")[2]
    assert "each fit of svm-imba on d may take minutes" in err


def test_numbers_stand_in_for_labels_only_where_no_parameter_names_one():
    search = GridSearchCV(OnlyZeroOne(), {"var_smoothing": [0.1, 1]}, scoring="roc_auc")
    assert ms.run((X, Y + 1), search, **QUIET).frame["mcc"].notna().all()
    with pytest.raises(ms.OutputError, match="Every fit failed"):
        ms.run((X, Y + 1), search.set_params(scoring=make_scorer(recall_score, pos_label=1)), **QUIET)


def test_a_toml_table_can_weight_whole_number_labels():
    methods = {"a": {"use": "logistic", "class_weight": {"1": 9}}, "b": "logistic(class_weight={1: 9})"}
    recalls = ms.run(FRAME, methods, **QUIET).frame["recall"]
    assert list(recalls[:3]) == list(recalls[3:])


@pytest.mark.parametrize(
    ("platform", "line"),
    [
        ("linux", "run 'my data' 'R&D' 'a\\b c\\' '5\" disk' ''"),
        ("win32", r'run "my data" "R&D" "a\b c\\" "5"" disk" ""'),  # by Microsoft's rules for a C program's arguments
    ],
)
def test_offered_commands_suit_the_shell(platform, line, monkeypatch):
    monkeypatch.setattr("sys.platform", platform)
    assert command_line("run", "my data", "R&D", "a\\b c\\", '5" disk', "") == line


@pytest.mark.parametrize("positive", [0, 1])
def test_saved_scores_are_probabilities_where_there_are_any(positive, tmp_path):
    options = {"cv": [(range(80), range(80, 120))], "positive": positive, "progress": False}
    ms.run(FRAME, "logistic,svm", predictions=tmp_path / "p.csv", **options)
    saved = pd.read_csv(tmp_path / "p.csv").groupby("method")["y_score"]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[:80], Y[:80])
    assert list(saved.get_group("logistic")) == approx(list(model.predict_proba(X[80:])[:, positive]))
    assert saved.min()["svm"] < 0


class Overconfident(LogisticRegression):
    def decision_function(self, X):
        return 1e6 * super().decision_function(X)


def test_probabilities_of_0_and_1_keep_the_order_of_their_margins(tmp_path):
    ms.run(FRAME, {"sure": Overconfident(), "plain": LogisticRegression()}, predictions=tmp_path / "p.csv", **QUIET)
    areas = ms.read_results(tmp_path / "p.csv").frame.groupby("method", observed=True)["roc_auc"]
    assert list(areas.get_group("sure")) == approx(list(areas.get_group("plain")))
    saved = pd.read_csv(tmp_path / "p.csv").query("method == 'sure'")
    assert saved["y_score"].between(0, 1).all()
    assert list(saved["y_score"]) == approx(list(saved["y_pred"]), abs=1e-11)


POSITIVE = FRAME.abs()
GAPS = FRAME.assign(a=FRAME["a"].mask(FRAME["a"] > 1))
THREE = FRAME.assign(label=np.arange(120) % 3)


@pytest.mark.parametrize(
    ("method", "unfit", "preprocess", "reason"),
    [
        (FixedThresholdClassifier(GaussianNB()), THREE, True, "only two classes"),
        (make_pipeline(StandardScaler(), FixedThresholdClassifier(GaussianNB())), THREE, False, "only two classes"),
        (MultinomialNB(), FRAME, False, "no negative numbers"),
        (GaussianNB(), GAPS, False, "no missing values"),
    ],
)
def test_a_method_that_cannot_take_a_dataset_is_named_first(method, unfit, preprocess, reason, capsys):
    methods = {"m": method, "able": make_pipeline(SimpleImputer(), GaussianNB())}
    with pytest.warns(UserWarning, match="m: 1 fit failed, first on bad"):
        ms.run({"good": POSITIVE, "bad": unfit}, methods, holdout=0.3, preprocess=preprocess)
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "cannot take" in line]
    assert re.match(f"m cannot take bad, .*{reason}", line)


def test_scaling_is_named_as_the_cause_of_negative_numbers(cli, save):
    err = cli("run", save(POSITIVE.to_csv(index=False), "d.csv"), "-m", "sklearn.naive_bayes.MultinomialNB")[2]
    assert re.search("(?s)MultinomialNB cannot take d.*--no-preprocess.*Every fit failed", err)
