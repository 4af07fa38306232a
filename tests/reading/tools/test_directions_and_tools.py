"""What a metric's name says, and what scikit-learn, caret and mlr3 mean by their output."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import model_selection as sk
from sklearn.datasets import make_classification
from sklearn.metrics import get_scorer_names
from sklearn.naive_bayes import GaussianNB

import mccstats as ms
from mccstats.comparison import analysis_of
from mccstats.metrics.catalog import describe_metric
from mccstats.reading.layouts import read_layout
from mccstats.reading.options import ReadOptions
from mccstats.reading.tools.scorer_directions import with_scorer_directions
from mccstats.sheets.sheet import sheet_of_frame

DESIGNS = Path(__file__).parents[2] / "data" / "cases" / "designs"
X, Y = make_classification(60, 4, random_state=0)
GROUPS = np.arange(60) % 5
GRID = {"var_smoothing": [1e-9, 100]}

IN_UNITS = "RMSE regr.mae train_mse median_absolute_error max_error classif.costs fit_time latency_ms"
IN_UNITS += " neg_root_mean_squared_error test_neg_median_absolute_error neg_max_error"
IN_UNITS += " error log_loss neg_log_loss MAPE neg_mean_absolute_percentage_error rmsle"
UNITLESS = "accuracy error_rate brier ece r2 wobble"
UNITLESS += " rmse_reduction d2_absolute_error_score"


@pytest.mark.parametrize("name", [*IN_UNITS.split(), *UNITLESS.split()])
def test_metrics_in_the_units_of_the_target(name):
    assert describe_metric(name).in_units == (name in IN_UNITS.split())


LOWER = "classif.costs miss_rate fall_out mlogloss merror validation_0-mlogloss mean_rank sampling_time time_total_s"
LOWER += " seconds_per_epoch val_neg_log_likelihood"
HIGHER = "rank-1 Rank5 rank_1_accuracy val_neg_log_loss train_neg_mean_squared_error mean_reciprocal_rank"
HIGHER += " brier_skill_score d2_log_loss_score test_d2_absolute_error_score mean_test_score"


@pytest.mark.parametrize("name", [*LOWER.split(), *HIGHER.split()])
def test_known_directions(name):
    metric = describe_metric(name)
    assert (metric.higher_is_better, metric.assumed) == (name in HIGHER.split(), False)


@pytest.mark.parametrize(
    "name", ["time_saved", "time_series_score", "error_reduction", "neg_error_reduction", "D2_error", "rank_1_error"]
)
def test_a_name_that_only_resembles_a_known_one_has_no_known_direction(name):
    assert describe_metric(name).assumed


@pytest.mark.parametrize("name", get_scorer_names())
def test_the_names_of_scikit_learns_scorers_point_up(name):
    metric = describe_metric(name)
    assert metric.higher_is_better
    assert not (metric.assumed and name.startswith(("neg_", "d2_")))


@pytest.mark.parametrize(
    "cv",
    [
        np.int64(2),
        sk.RepeatedKFold(n_splits=3, n_repeats=2),
        sk.ShuffleSplit(3),
        sk.StratifiedShuffleSplit(3, train_size=0.75),
        sk.ShuffleSplit(3, test_size=0.2, train_size=0.5),
        sk.ShuffleSplit(3, test_size=10, train_size=40),
        sk.GroupShuffleSplit(3),
        sk.LeaveOneOut(),
        sk.LeaveOneGroupOut(),
        sk.LeavePGroupsOut(2),
        sk.TimeSeriesSplit(4),
        sk.PredefinedSplit(GROUPS % 3 - 1),
        [(group != GROUPS, group == GROUPS) for group in (0, 1)],
        list(sk.KFold(3).split(X)),
    ],
    ids=lambda cv: type(cv).__name__,
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_a_search_has_the_ratio_of_its_splitter(cv):
    splits = list(sk.check_cv(cv).split(X, Y, GROUPS))
    n_train, n_test = (sum(len(Y[split[side]]) for split in splits) for side in (0, 1))
    design = analysis_of(ms.compare(sk.GridSearchCV(GaussianNB(), GRID, cv=cv).fit(X, Y, groups=GROUPS))).design
    assert (design.ratio[0], design.assumed) == (approx(n_test / n_train), False)


def test_a_count_of_test_rows_alone_gives_no_ratio():
    assert analysis_of(
        ms.compare(sk.GridSearchCV(GaussianNB(), GRID, cv=sk.ShuffleSplit(3, test_size=9)).fit(X, Y))
    ).design.assumed


def test_carets_pr_summary():
    results, typed = ms.read_results(DESIGNS / "caret_pr.csv"), pd.read_csv(DESIGNS / "caret_pr.csv")
    assert {describe_metric(name).key for name in results.metrics} == {"average_precision", "f1", "precision", "recall"}
    glm = results.frame[results.frame["method"] == "glm"]
    assert glm[["PR AUC", "F1"]].to_numpy() == approx(typed[["glm~AUC", "glm~F"]].to_numpy())


def test_auc_is_roc_auc_without_the_rest_of_carets_pr_summary(save):
    text = "Resample,A~AUC,A~Recall,B~AUC,B~Recall\nFold1,.7,.5,.6,.4\nFold2,.8,.6,.5,.3\n"
    assert ms.compare(save(text)).metric.key == "roc_auc"


def test_mlr3_pairs_no_iterations_of_different_resamplings():
    frame = ms.read_results(DESIGNS / "unshared_splits.csv").frame
    assert frame["repeat"].nunique() == len(frame) == 20


def test_mlr3_asks_which_of_a_learners_resamplings_is_meant():
    with pytest.raises(ms.InputError, match="resampling_id=cv"):
        ms.read_results(pd.read_csv(DESIGNS / "unshared_splits.csv").assign(learner_id="A", **{"classif.ce": 0.1}))


def test_mlr3s_repeated_cv_is_not_one_cv():
    frame = ms.read_results(DESIGNS / "mlr3_repeated.csv").frame
    assert "fold" not in frame
    assert frame["repeat"].nunique() == 100


class Draws:
    """A distribution that gives these values in turn."""

    def __init__(self, *values):
        self.values = list(values)

    def rvs(self, random_state):
        return self.values.pop(0)


def test_a_candidate_that_was_drawn_twice(save):
    search = sk.RandomizedSearchCV(GaussianNB(), {"var_smoothing": Draws(1, 100, 1)}, n_iter=3).fit(X, Y)
    for source in (search, save(pd.DataFrame(search.cv_results_).to_csv())):
        assert set(ms.read_results(source).methods) == {"{'var_smoothing': 1}", "{'var_smoothing': 100}"}


def test_draws_with_other_scores_are_numbered_unless_a_column_tells_them_apart():
    frame = pd.DataFrame({"params": "a", "split0_test_score": [0.5, 0.6], "split1_test_score": [0.7, 0.8]})
    assert ms.read_results(frame).methods == ["a", "a / draw 2"]
    with pytest.raises(ms.InputError, match="all have"):
        ms.read_results(frame.assign(site=["north", "south"]))


def test_a_dict_of_cross_val_scores():
    arrays = {name: sk.cross_val_score(GaussianNB(var_smoothing=v), X, Y) for name, v in (("AP", 0), ("wide", 100))}
    gaps = arrays["AP"] - arrays["wide"]
    t = gaps.mean() / np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1))  # Nadeau and Bengio's correction
    mixed = arrays | {"AP": sk.cross_validate(GaussianNB(var_smoothing=0), X, Y)}
    for source in (arrays, {name: list(scores) for name, scores in arrays.items()}, mixed):
        assert ms.compare(source, design="cv").pairwise["p_value"][0] == approx(2 * stats.t.sf(abs(t), 4))


def test_a_dict_of_columns_is_still_one_table():
    scores = {"A": [0.9, 0.2, 0.7, 0.4], "B": [0.6, 0.7, 0.8, 0.1]}
    assert set(ms.read_results({"y_true": [1.0, 0.0, 1.0, 0.0], **scores}).test_sets[0].runs) == {"A", "B"}
    assert ms.read_results({"fold": [1.0, 2.0, 3.0, 4.0], **scores}).methods == ["A", "B"]
    assert ms.read_results({"dataset": list("wxyz"), **scores}).datasets == list("wxyz")


def test_a_dict_of_searches():
    grids = {"narrow": [100, 1e-9], "wide": [10, 1000]}
    searches = {name: sk.GridSearchCV(GaussianNB(), {"var_smoothing": v}, cv=3).fit(X, Y) for name, v in grids.items()}
    c = ms.compare(searches)
    assert dict(zip(c.methods, c.ranking["mean"], strict=True)) == approx(
        {k: s.best_score_ for k, s in searches.items()}
    )
    assert analysis_of(c).design.ratio[0] == approx(1 / 2)
    assert f"The search 'narrow' stands for its best candidate, {searches['narrow'].best_params_}." in c.results.notes


def test_methods_that_cannot_share_their_splits_are_refused():
    with pytest.raises(ms.InputError, match="'A' has 2 and 'B' has 3"):
        ms.read_results({"A": [0.5, 0.6], "B": [0.5, 0.6, 0.7]})
    splitters = {"A": 2, "B": sk.ShuffleSplit(2)}
    with pytest.raises(ms.InputError, match="'A' has 50% and 'B' has 10%"):
        ms.read_results({name: sk.GridSearchCV(GaussianNB(), GRID, cv=cv).fit(X, Y) for name, cv in splitters.items()})


def test_a_search_without_a_best_candidate_is_refused():
    search = sk.GridSearchCV(GaussianNB(), GRID, scoring=["f1", "accuracy"], refit=False).fit(X, Y)
    with pytest.raises(ms.InputError, match="refit="):
        ms.read_results({"A": search, "B": search})


def scored(columns):
    sheet = sheet_of_frame(pd.DataFrame(columns))
    return with_scorer_directions(read_layout(sheet, ReadOptions())[0], sheet)


def test_scorers_point_up_under_any_name():
    scoring = {"loss": "neg_log_loss"}
    search = scored(sk.GridSearchCV(GaussianNB(), GRID, scoring=scoring, refit=False).fit(X, Y).cv_results_)
    assert (search.directions, search.warnings) == ({"test_loss": True}, ())
    run = scored(sk.cross_validate(GaussianNB(), X, Y, scoring=scoring, return_train_score=True))
    assert run.directions == {"test_loss": True, "train_loss": True}


def test_a_loss_that_no_scorer_negated():
    losses = {"fold": [1, 2], "test_loss": [0.3, 0.4]}
    assert scored(losses).directions == {}
    assert "--direction test_loss=lower" in scored(losses | {"fit_time": 0.1, "score_time": 0.1}).warnings[0]


@pytest.mark.parametrize("name", ["loss", "log_loss"])
def test_the_best_candidate_wins_under_a_scorer_named_like_a_loss(name):
    search = sk.GridSearchCV(GaussianNB(), GRID, scoring={name: "neg_log_loss"}, refit=name).fit(X, Y)
    c = ms.compare(search)
    assert c.methods[0] == str(search.best_params_)
    assert "out_of_range" not in set(c.checks["kind"])


@pytest.mark.parametrize("name", ["rank-1", "mean_reciprocal_rank"])
def test_a_retrieval_score_is_no_rank(name):
    frame = pd.DataFrame({"method": [*"AABB"], "fold": [1, 2, 1, 2], name: [0.5, 0.6, 0.8, 0.7]})
    assert ms.compare(frame).methods == ["B", "A"]


def test_a_unit_of_time_makes_a_time():
    assert [describe_metric(name).kind for name in ("TT (Sec)", "Fit [ms]", "recall (min)")] == [
        "time",
        "time",
        "quality",
    ]
    assert describe_metric("TT (Sec)").direction == "lower is better"
