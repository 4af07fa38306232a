"""Metrics, classifiers and the runner."""

import itertools

import pandas as pd

import mccstats as ms
from benchmarks import inputs
from benchmarks.harness import COMMAND, Sides, case, process


@case("mcc(y, y_pred)", "`matthews_corrcoef`", [1_000, 1_000_000])
def metric(rng, folder, n):
    from sklearn.metrics import matthews_corrcoef

    y, predicted = (rng.random((2, n)) < 0.1).astype(int)
    return Sides(lambda: ms.metrics.mcc(y, predicted), lambda: matthews_corrcoef(y, predicted))


@case("MCCClassifier", "`TunedThresholdClassifierCV`", [500, 20_000, 500_000], 20)
def threshold(rng, folder, n):
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import TunedThresholdClassifierCV

    X, y = inputs.rows(rng, n)
    peer = TunedThresholdClassifierCV(
        LogisticRegression(max_iter=1000), scoring="matthews_corrcoef", cv=0.3, refit=False
    )
    return Sides(lambda: ms.classifiers.MCCClassifier().fit(X, y), lambda: peer.fit(X, y))


@case("threshold sweep", "`roc_curve`, no metric", [100_000, 1_000_000, 10_000_000])
def sweep(rng, folder, n):
    from sklearn.metrics import roc_curve

    from mccstats.classifiers.threshold import best_threshold

    y = rng.random(n) < 0.1
    scores = rng.normal(size=n) + y
    return Sides(lambda: best_threshold(y, scores), lambda: roc_curve(y, scores, drop_intermediate=False))


@case("ImbalancedSVC", "`GridSearchCV`", [300, 1_500, 6_000], 2)
def svm(rng, folder, n):
    from mccstats.studies.baselines import GridSearchSVM

    X, y = inputs.rows(rng, n)
    return Sides(lambda: ms.classifiers.ImbalancedSVC().fit(X, y), lambda: GridSearchSVM().fit(X, y))


@case("KernelMCCClassifier", "`GridSearchCV` SVM", [300, 1_500, 6_000], 5)
def kernel(rng, folder, n):
    from mccstats.studies.baselines import GridSearchSVM

    X, y = inputs.rows(rng, n)
    return Sides(lambda: ms.classifiers.KernelMCCClassifier().fit(X, y), lambda: GridSearchSVM().fit(X, y))


@case("KernelMCCClassifier, tenfold rows", "a tenth of the rows, × 10", [100_000], 10 / 12)
def kernel_growth(rng, folder, n):
    X, y = inputs.rows(rng, n)
    model = ms.classifiers.KernelMCCClassifier()
    return Sides(lambda: model.fit(X, y), lambda: model.fit(X[: n // 10], y[: n // 10]), 0.1)


@case("MCCBayesClassifier", "`LogisticRegression`, its learner", [500, 500_000])
def plug_in(rng, folder, n):
    from sklearn.linear_model import LogisticRegression

    X, y = inputs.rows(rng, n)
    return Sides(
        lambda: ms.classifiers.MCCBayesClassifier().fit(X, y), lambda: LogisticRegression(max_iter=1000).fit(X, y)
    )


@case("MonteCarloClassifier", "`KNeighborsClassifier` each", [500, 100_000], 20)
def sampling(rng, folder, n):
    from sklearn.neighbors import KNeighborsClassifier

    X, y = inputs.rows(rng, n)

    def one_by_one():
        return [KNeighborsClassifier(1).fit(X[rows], [0, 1, 0]).score(X, y) for rows in rng.integers(n, size=(50, 3))]

    return Sides(lambda: ms.classifiers.MonteCarloClassifier().fit(X, y), one_by_one, 50 / 500)


@case("run, naive Bayes, 10 × 10 folds", "`cross_validate`", [500, 50_000], 2)
def runner(rng, folder, n):
    from sklearn.metrics import cohen_kappa_score, make_scorer, precision_score, recall_score
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = inputs.rows(rng, n)
    names = ["matthews_corrcoef", "accuracy", "balanced_accuracy", "f1", "precision", "recall", "roc_auc"]
    scoring = {name: name for name in [*names, "average_precision"]}  # 10 of the runner's 14: all that it has
    scoring |= {"precision": make_scorer(precision_score, zero_division=0)}
    scoring |= {"kappa": make_scorer(cohen_kappa_score), "specificity": make_scorer(recall_score, pos_label=0)}
    model, cv = make_pipeline(StandardScaler(), GaussianNB()), RepeatedStratifiedKFold(n_splits=10, n_repeats=10)
    return Sides(
        lambda: ms.run((X, y), "naive-bayes", cv="10x10", jobs=1, progress=False),
        lambda: cross_validate(model, X, y, cv=cv, scoring=scoring),
    )


@case("mccstats run --jobs 2, svm-imba", "`--jobs 1`", [(8, 1_500), (24, 1_500)], 1.7)
def two_cores(rng, folder, size):
    (folder / "data").mkdir(exist_ok=True)
    for i in range(size[0]):
        X, y = inputs.rows(rng, size[1])
        pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(folder / "data" / f"{i}.csv", index=False)
    calls = itertools.count()

    def on(jobs):
        args = COMMAND, "run", folder / "data", "-m", "svm-imba", "--holdout", "20x0.3", "--jobs", jobs
        return lambda: process(*args, "-o", folder / f"{jobs}-{next(calls)}.csv")()

    return Sides(on(2), on(1))
