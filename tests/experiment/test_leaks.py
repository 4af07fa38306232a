"""Subjects, copies and time. A spy writes down the rows of each fit, by a feature that numbers them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import InstanceHardnessThreshold, RandomUnderSampler
from pytest import approx
from runs import FRAME, QUIET, X, Y
from sklearn import config_context
from sklearn import model_selection as selection
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import FunctionTransformer, StandardScaler, TargetEncoder

import mccstats as ms
from mccstats.classifiers import ImbalancedSVC, MCCClassifier
from mccstats.comparison import analysis_of
from mccstats.reporting.wording.design import describe_design

CASES = DATA / "cases" / "datasets"
PATIENTS = pd.read_csv(CASES / "repeated_patients.csv").iloc[:300]
NUMBERED = PATIENTS.assign(x0=np.arange(300) + 0.5)  # row i is of patient i // 5
PLAIN = {"jobs": 1, "progress": False}


class Spy(ClassifierMixin, BaseEstimator):
    def __init__(self, log=None, unused=0):
        self.log = log
        self.unused = unused

    def fit(self, X, y, sample_weight=None):
        self.classes_, self.rows_ = np.unique(y), np.asarray(X)[:, 0].astype(int).tolist()
        return self

    def predict_proba(self, X):
        rows = np.asarray(X)[:, 0].astype(int)
        with Path(self.log).open("a") as file:
            print(json.dumps([self.rows_, rows.tolist()]), file=file)
        return np.column_stack([rows % 7, 6 - rows % 7]) / 6

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@pytest.fixture
def spied(tmp_path):
    """Run a method made from a spy; returns the results, and the distinct pairs of training and test rows."""

    def run(data=NUMBERED, method=lambda spy: spy, **options):
        log = tmp_path / "log"
        results = ms.run(data, {"m": method(Spy(str(log))), "b": "majority"}, preprocess=False, **PLAIN, **options)
        return results, [tuple(map(np.array, json.loads(line))) for line in dict.fromkeys(log.read_text().splitlines())]

    return run


def shared_patients(pairs):
    return sum(np.intersect1d(train // 5, test // 5).size for train, test in pairs)


def test_repeated_patients_get_honest_scores_with_no_flag(cli):
    code, _, err = cli("run", CASES / "repeated_patients.csv", "-m", "forest=random-forest(n_estimators=30),logistic")
    means = pd.read_csv("results.csv").groupby("method")["mcc"].mean()
    assert (code, means["forest"], means["logistic"]) == (0, approx(0.2, abs=0.1), approx(0.38, abs=0.1))
    assert "Rows with the same patient_id stay on one side of each split (120 groups)." in err
    assert "patient_id (a subject's ID) and visit_date (dates)" in err
    assert "keeping rows with the same patient_id together" in " ".join(cli("compare", "results.csv")[1].split())


def test_copied_rows_get_honest_scores_with_no_flag(cli):
    assert "Copies of a row stay on one side" in cli("run", CASES / "copied_rows.csv", "-m", "tree")[2]
    assert pd.read_csv("results.csv")["mcc"].mean() == approx(0, abs=0.15)
    assert "Copies" not in cli("run", CASES / "copied_rows.csv", "-m", "tree", "--groups", "none", "-o", "plain.csv")[2]
    assert pd.read_csv("plain.csv")["mcc"].mean() > 0.8


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "User", "speaker no", "SUBJECT", "id", "mrn", "store_id"])
@pytest.mark.parametrize("values", [PATIENTS["patient_id"], np.arange(300) // 5, (np.arange(300) // 5) ** 2 + 0.0])
def test_subjects_are_found_as_text_or_numbers(name, values):
    table = PATIENTS.drop(columns="patient_id").assign(**{name: values}).sample(frac=1, random_state=0)
    (dataset,) = ms.load_datasets(table)
    assert (dataset.grouping.columns, name in dataset.features) == ((name,), False)
    assert list(dataset.groups) == list(pd.factorize(table[name])[0])


@pytest.mark.parametrize(
    ("columns", "offered"),
    [
        ({"Proband": PATIENTS["patient_id"]}, ["Proband"]),
        ({"k": np.arange(300) // 5}, ["k"]),
        ({"user": np.arange(300) % 23, "item_id": np.arange(300) // 5}, ["item_id", "user"]),
        ({"user": np.arange(300) % 23, "patient": np.arange(300) // 5}, ["patient", "user"]),
    ],
)
def test_an_unclear_subject_stops_the_run(columns, offered):
    table = PATIENTS.drop(columns="patient_id").assign(**columns)
    with pytest.raises(ms.InputError, match=f"(?s)--groups {offered[0]}.*--groups none") as stop:
        ms.load_datasets(table)
    assert stop.value.readings == [{"groups": name} for name in (*offered, "none")]
    for name in offered:
        assert ms.load_datasets(table, groups=name)[0].grouping.name == name
    assert ms.load_datasets(table, groups="none")[0].grouping is None


def test_ids_within_and_around_a_subject_leave_no_doubt():
    table = PATIENTS.assign(visit_id=np.arange(300), clinic_id=np.arange(300) // 25)
    assert ms.load_datasets(table)[0].grouping.name == "patient_id"


def test_repeats_that_chance_explains_are_not_copies():
    datasets = {dataset.name: dataset for dataset in ms.load_datasets("keel64")}
    assert [datasets[name].grouping for name in ("wisconsin", "haberman", "led7digit-0-2-4-5-6-7-8-9_vs_1")] == [
        None
    ] * 3
    assert datasets["segment0"].grouping.n_copies == pd.DataFrame(datasets["segment0"].X).duplicated().sum()
    few_values = datasets["wisconsin"]
    twice = ms.load_datasets((np.tile(few_values.X, (2, 1)), np.tile(few_values.y, 2)))[0]
    assert twice.grouping.n_copies > 300


@pytest.mark.parametrize("seed", range(10))
def test_random_discrete_tables_have_no_copies_and_one_true_copy_is_found(seed):
    rng = np.random.default_rng(seed)
    values, y = rng.integers(rng.integers(2, 9), size=(400, rng.integers(2, 9))), np.arange(400) % 2
    assert ms.load_datasets((values, y))[0].grouping is None
    measured = rng.normal(size=(400, 4))
    measured[7] = measured[seed + 8]
    groups = ms.load_datasets((measured, y))[0].groups
    assert (groups[7], groups.max()) == (groups[seed + 8], 398)


@pytest.mark.parametrize(
    ("design", "n_splits"),
    [
        ({}, 10),
        ({"cv": "2x4"}, 8),
        ({"cv": selection.GroupKFold(3)}, 3),
        ({"cv": selection.StratifiedKFold(3, shuffle=True)}, 3),
        ({"time": "visit_date"}, 5),
        ({"time": "visit_date", "holdout": 0.3}, 1),
    ],
)
def test_no_design_parts_a_subject(spied, design, n_splits):
    pairs = spied(**design)[1]
    assert (len(pairs), shared_patients(pairs)) == (n_splits, 0)


def test_groups_may_be_given_as_values_or_turned_off(spied, tmp_path):
    arrays = NUMBERED[["x0", "x1"]].to_numpy(), NUMBERED["outcome"]
    assert shared_patients(spied(arrays, groups=list(PATIENTS["patient_id"]))[1]) == 0
    assert shared_patients(spied(ms.load_datasets(NUMBERED), groups="none")[1]) > 100


def test_a_class_in_one_subject_is_refused():
    with pytest.raises(ms.InputError, match="class '1' in only one group"):
        ms.run(PATIENTS.assign(outcome=1 * (np.arange(300) < 5)), "tree", **QUIET)


@pytest.mark.parametrize("design", [{}, {"cv": 3}, {"holdout": 0.2}, {"cv": selection.TimeSeriesSplit(4)}])
def test_time_trains_on_the_past(spied, design):
    day = np.random.default_rng(0).integers(30, size=300)
    results, pairs = spied(NUMBERED.drop(columns="patient_id").assign(day=day), time="day", **design)
    own_cuts = not hasattr(design.get("cv"), "split")
    assert pairs
    assert all(day[train].max() + own_cuts <= day[test].min() for train, test in pairs)
    assert not own_cuts or sorted(np.r_[pairs[-1]]) == list(range(300))
    if len(pairs) > 1:
        c = ms.compare(results)
        assert "splits by time, each tested on rows later than those it trains on" in describe_design(
            analysis_of(c).design
        )
        assert analysis_of(c).design.ratio[0] == approx(sum(len(t) for _, t in pairs) / sum(len(t) for t, _ in pairs))


@pytest.mark.parametrize(
    ("cv", "shape"),
    [
        (selection.KFold(4), (1, 4)),
        (selection.RepeatedKFold(n_splits=2, n_repeats=3, random_state=1), (3, 2)),
        (selection.ShuffleSplit(4, test_size=0.5, random_state=1), (4, 1)),
        (selection.TimeSeriesSplit(3), (1, 3)),
        (list(selection.StratifiedKFold(3).split(X, Y)), (1, 3)),
        ([(np.arange(120) < 90, np.arange(120) >= 90)], (1, 1)),
    ],
)
def test_a_users_splits_give_the_scores_of_cross_validate(cv, shape):
    frame = ms.run((X, Y), "naive-bayes", cv=cv if hasattr(cv, "split") else iter(cv), **PLAIN).frame
    model = make_pipeline(StandardScaler(), GaussianNB())
    assert list(frame["accuracy"]) == approx(list(selection.cross_val_score(model, X, Y, cv=cv)))
    assert (frame["repeat"].nunique(), frame["fold"].nunique()) == shape


def test_an_unseeded_splitter_follows_the_seed():
    first, second = (ms.run(FRAME, "tree", cv=selection.ShuffleSplit(3), **PLAIN).frame["mcc"] for _ in range(2))
    assert list(first) == list(second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": [(range(0, 300, 2), range(1, 300, 2))]}, "same patient_id.*groups='none'"),
        ({"cv": [(range(200), range(150, 300))]}, "tests rows that it trains on"),
        ({"cv": [(range(200), [300])]}, "out of bounds"),
        ({"cv": selection.TimeSeriesSplit(6)}, "same patient_id"),
        ({"cv": []}, "gives no split"),
        ({"cv": selection.KFold(3), "time": "visit_date"}, "trains on rows with a later visit_date"),
        ({"cv": selection.GroupKFold(3), "groups": "none"}, "'groups' parameter"),
    ],
)
def test_bad_splits(options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.run(PATIENTS, "tree", **PLAIN, **options)


def test_copies_of_test_rows_leave_a_users_training_rows():
    halves = [np.random.default_rng(0).permutation(300).reshape(2, -1)]
    frame = ms.run(CASES / "copied_rows.csv", "tree", cv=halves, **PLAIN).frame
    assert (frame["n_test"][0], frame["n_train"][0] < 75, abs(frame["mcc"][0]) < 0.3) == (150, True, True)


def search(model, **options):
    return selection.GridSearchCV(model, {"unused": [0, 1]} if isinstance(model, Spy) else {}, **options)


NESTINGS = {
    "ours": MCCClassifier,
    "ours with folds": lambda spy: MCCClassifier(spy, cv=3),
    "search": search,
    "shuffled search": lambda spy: search(spy, cv=selection.ShuffleSplit(3)),
    "search by group": lambda spy: search(spy, cv=selection.GroupKFold(3)),
    "search in a pipeline": lambda spy: make_pipeline(FunctionTransformer(np.asarray), search(spy)),
    "ours in a search": lambda spy: search(MCCClassifier(spy), cv=2),
    "search in ours": lambda spy: MCCClassifier(search(spy, cv=2)),
    "candidate": lambda spy: selection.GridSearchCV(make_pipeline(spy), {"spy": [MCCClassifier(spy)]}, cv=2),
    "after oversampling": lambda spy: make_pipeline(RandomOverSampler(), MCCClassifier(spy)),
    "after undersampling": lambda spy: search(make_pipeline(RandomUnderSampler(), search(spy, cv=2)), cv=2),
    "calibration": CalibratedClassifierCV,
    "threshold": lambda spy: selection.TunedThresholdClassifierCV(spy, cv=0.3, refit=False),
    "stacking": lambda spy: StackingClassifier([("spy", spy)]),
    "one against the rest": lambda spy: OneVsRestClassifier(MCCClassifier(spy)),
}


@pytest.mark.parametrize("name", NESTINGS)
def test_inner_splits_keep_subjects_whole_at_any_depth(spied, name):
    pairs = spied(method=NESTINGS[name], holdout="2x0.3")[1]
    assert (len(pairs) > 2, shared_patients(pairs)) == (True, 0)


class InnerScore(ImbalancedSVC):
    def fit(self, X, y, groups=None):
        super().fit(X, y, groups)
        self.best_params_["score"] = self.best_score_
        return self


def test_synthetic_rows_stay_with_their_subject(tmp_path):
    noise = PATIENTS.assign(outcome=(np.arange(300) // 5 % 3 == 0))
    inner = {}
    for groups in (None, "none"):
        path = tmp_path / f"{groups}-.csv"
        ms.run(noise, make_pipeline(StandardScaler(), SMOTE(), InnerScore()), groups=groups, output=path, **QUIET)
        inner[groups] = np.mean([json.loads(text)["innerscore__score"] for text in pd.read_csv(path)["best_params"]])
    assert inner[None] < 0.5 < 0.8 < inner["none"]


def test_inner_splits_that_lose_the_groups_say_so(capsys):
    methods = {"bagged": BaggingClassifier(MCCClassifier(), 2), "boosted": search(AdaBoostClassifier(n_estimators=2))}
    ms.run(PATIENTS, methods, holdout=0.3, jobs=1)
    err = capsys.readouterr().err
    assert "bagged: 1 fit warned, first on data: UserWarning: An inner split could not keep the groups whole" in err
    assert "boosted:" not in err


@pytest.mark.parametrize(
    "column",
    [Y + X[:, 0] / 100, np.where(Y, "dead", "alive"), np.where(Y, np.nan, X[:, 0]), np.where(Y, 0, X[:, 0] * 99)],
)
def test_a_feature_that_gives_the_class_away_is_named_before_fitting(column, cli, save):
    path = save(FRAME.assign(status=column, label=Y).to_csv(index=False), "d.csv")
    err = cli("run", path, "-m", "knn(n_neighbors=999)")[2]
    assert "d: the feature 'status' alone all but gives the class away" in err.partition("Every fit failed")[0]
    assert "gives the class away" not in cli("run", path, "-m", "tree", "--drop", "status")[2]


def test_a_time_series_splitter_keeps_its_order_where_there_are_copies(spied):
    table = NUMBERED.drop(columns="patient_id")
    table.iloc[[100, 200, 299]] = table.iloc[[0, 1, 2]].to_numpy()
    pairs = spied(table, cv=selection.TimeSeriesSplit(3))[1]
    assert [(train.max() < np.sort(test)[2], np.intersect1d(train, test).size) for train, test in pairs] == [
        (True, 0)
    ] * 3


PLACE = np.arange(300) // 5


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("study_subject_id", PLACE % 8),
        ("user_uid", PLACE % 8),
        ("USUBJID", PLACE % 8),
        ("speaker", PLACE // 10),
        ("subject", 100 + PLACE / 1000),
        ("patient_study_number", PLACE * 7919 % 9973),
        ("patient_id", [f"{2000 + i // 12}-{i % 12 + 1:02}" for i in PLACE]),
    ],
)
def test_a_subjects_name_outweighs_the_look_of_its_values(name, values):
    table = PATIENTS.drop(columns="patient_id").assign(**{name: values})
    assert list(ms.load_datasets(table)[0].groups) == list(pd.factorize(table[name])[0])


def test_a_subject_in_the_index_or_kept_as_a_feature_still_groups():
    indexed = PATIENTS.set_index("patient_id")
    datasets = ms.load_datasets([indexed, (indexed.drop(columns="outcome"), indexed["outcome"])])
    datasets += ms.load_datasets(PATIENTS, keep="patient_id")
    assert [(d.grouping.name, "patient_id" in d.features) for d in datasets] == [("patient_id", x) for x in (0, 0, 1)]


@pytest.mark.parametrize(("name", "values"), [("member", np.arange(300) % 3), ("name", [f"A B. Sm{i}" for i in PLACE])])
def test_what_may_be_a_subject_is_asked_about(name, values):
    table = PATIENTS.drop(columns="patient_id").assign(**{name: values}).iloc[::2]
    with pytest.raises(ms.InputError, match=f"--groups {name}"):
        ms.load_datasets(table)
    assert (name in ms.load_datasets(table, groups="none")[0].features) == (name == "member")


@pytest.mark.parametrize("times", [2, 3])
@pytest.mark.parametrize(("n_values", "n_columns"), [(5, 5), (2, 10), (10_000, 1)])
def test_copies_are_found_among_few_values_too(n_values, n_columns, times):
    rows = np.random.default_rng(0).integers(n_values, size=(100, n_columns))
    groups = ms.load_datasets((np.tile(rows, (times, 1)), np.arange(100 * times) % 2))[0].groups
    assert list(groups[:100]) == list(groups[-100:])


def test_a_part_whose_cv_takes_only_a_number_runs_and_the_search_around_it_stays_grouped(spied):
    def method(spy):
        return search(make_pipeline(InstanceHardnessThreshold(estimator=GaussianNB()), spy), cv=2)

    pairs = spied(method=method, holdout=0.3)[1]
    assert (len(pairs), shared_patients(pairs)) == (3, 0)


def test_routing_of_metadata_works_on_grouped_rows():
    methods = {"encoded": make_pipeline(TargetEncoder(), GaussianNB()), "search": search(GaussianNB())}
    with config_context(enable_metadata_routing=True):
        routed = ms.run(PATIENTS, methods, **QUIET).frame
    assert list(routed["roc_auc"]) == list(ms.run(PATIENTS, methods, **QUIET).frame["roc_auc"])


def test_five_subjects_give_five_splits_however_often_they_are_dealt(cli):
    def run(cv):
        args = ["--groups", "patient", "--cv", cv, "-m", "logistic,tree", "-o", f"{cv}.csv"]
        return cli("run", CASES / "five_subjects.csv", *args)[2], pd.read_csv(f"{cv}.csv")

    err, repeated = run("10x5")
    assert "only 5 of the 50 splits differ" in err
    assert list(repeated["mcc"]) == list(run("1x5")[1]["mcc"])
    assert Path("10x5.csv.checkpoint").read_text().count("fit_time") == 10


@pytest.mark.parametrize(
    ("design", "n_distinct"),
    [
        ({"holdout": "200x0.4"}, 10),  # two of five subjects
        (
            {"cv": [(range(100), range(100, 200)), (range(99, -1, -1), range(100, 200)), (range(50), range(100, 200))]},
            2,
        ),
    ],
)
def test_any_identical_splits_are_fitted_once(design, n_distinct):
    table = pd.DataFrame({"x": np.arange(250) + 0.5, "patient": np.arange(250) // 50, "y": np.arange(250) % 2})
    assert len(ms.run(table, "majority", **design, **PLAIN).frame) == n_distinct
