"""The MCC study's simulations: its Figures 1 to 3, and Theorem 2."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit
from sklearn.svm import SVC

from mccstats import metrics
from mccstats.classifiers import MCCClassifier, delta_star
from mccstats.compose import SERIES, Plot, fixed
from mccstats.studies.common import Claim, holds_if

Found = tuple[Plot, list[Claim]]

_BLUE, _ORANGE, _INK, _GREEN = (style["color"] for style in SERIES[:4])
_N_LABELS, _N_POINTS, _N_DRAWS = 10_000, 10, 20


def _panels(ax: Axes, rows: int, columns: int, gaps: tuple[float, float]) -> list[Axes]:
    """Axes that fill `ax`, row by row, with these shares of its width and height between them."""
    ax.set_axis_off()
    width, height = (1 + gaps[0]) / columns, (1 + gaps[1]) / rows
    corners = product(reversed(range(rows)), range(columns))
    return [ax.inset_axes((j * width, i * height, width - gaps[0], height - gaps[1])) for i, j in corners]


def svm_weights(rng: np.random.Generator) -> Found:
    """Two overlapping normal classes at ten to one; scored on a hundred times as many new rows."""

    def sample(n: int) -> tuple[np.ndarray, np.ndarray]:
        y = (np.arange(n) < n // 11).astype(int)
        return rng.normal(size=(n, 2)) + 1.3 * y[:, None], y

    (X, y), (X_new, y_new) = sample(440), sample(44_000)
    models = {"Equal weights": SVC().fit(X, y), "Weights by class ratio": SVC(class_weight="balanced").fit(X, y)}
    called = np.array([model.predict(X_new) for model in models.values()])
    recall, accuracy, mcc = (f(y_new, called) for f in (metrics.recall, metrics.balanced_accuracy, metrics.mcc))

    def draw(ax: Axes) -> None:
        grid = np.meshgrid(*np.linspace(-3.5, 4.5, 60)[None].repeat(2, axis=0))
        for i, (panel, (name, model)) in enumerate(zip(_panels(ax, 1, 2, (0.06, 0)), models.items(), strict=True)):
            panel.plot(*X[y == 0].T, ls="none", marker="o", ms=2, mec="#8a8a8a", mfc="none", mew=0.5)
            panel.plot(*X[y == 1].T, ls="none", marker="^", ms=3.2, color=_ORANGE, mew=0)
            margin = model.decision_function(np.column_stack([axis.ravel() for axis in grid]))
            panel.contour(*grid, margin.reshape(60, 60), levels=[0], colors=_BLUE, linewidths=1.3)
            panel.set_title(f"{name}: recall {recall[i]:.2f}, MCC {mcc[i]:.2f}", size=8.5)

    note = "The paper's Figure 1. Triangles are the minority, one row in eleven. The scores are from new rows."
    claim = Claim(
        "Class weights move an SVM's boundary towards the majority, and help",
        "Figure 1",
        f"balanced accuracy {accuracy[0]:.2f} → {accuracy[1]:.2f}, MCC {mcc[0]:.2f} → {mcc[1]:.2f}",
        holds_if(mcc[1] > mcc[0], "partly") if recall[1] > recall[0] and accuracy[1] > accuracy[0] else "differs",
        "With weights, the minority's recall, the paper's accuracy, (TPR + TNR)/2, and MCC are all higher on new "
        "rows; in part, where MCC alone is not.",
    )
    return Plot("svm", "An RBF SVM without and with class weights", note, draw, 190, (22, 16, 4, 16)), [claim]


def uninformed(rng: np.random.Generator) -> Found:
    """Three classifiers that ignore the features, on 10,000 labels for each minority share."""
    shares = np.linspace(0.02, 0.5, 25)
    names = {
        "MCC": metrics.mcc,
        "AUC": None,
        "Accuracy": metrics.accuracy,
        "Balanced accuracy": metrics.balanced_accuracy,
        "F1": metrics.f1,
    }
    curves = {name: np.empty((shares.size, 3)) for name in names}
    for i, share in enumerate(shares):
        y = (np.arange(_N_LABELS) < share * _N_LABELS).astype(int)
        called = (rng.random((3, _N_LABELS)) < [[share], [0], [0.5]]).astype(int)
        for name, metric in names.items():
            curves[name][i] = metric(y, called) if metric else [metrics.roc_auc(y, 1.0 * one) for one in called]

    def draw(ax: Axes) -> None:
        for panel, (name, curve) in zip(_panels(ax, 1, 5, (0.025, 0)), curves.items(), strict=True):
            for values, label, style in zip(
                curve.T, ["C1: by class shares", "C2: the majority", "C3: a fair coin"], SERIES, strict=False
            ):
                panel.plot(shares, values, label=label, ms=2.5, markevery=4, **style)
            panel.set(ylim=(-0.08, 1.02), xticks=[0, 0.2, 0.4], xlabel="Minority share")
            panel.set_title(name, size=8.5)
            panel.tick_params(labelleft=name == "MCC")
            if name == "MCC":
                panel.legend(loc="upper left", fontsize=7, borderpad=0, handlelength=1.6, handletextpad=0.4)

    span = {name: float(np.ptp(curve)) for name, curve in curves.items()}
    steady = {name for name in names if span[name] < 0.1}
    rule = "A metric is steady where all its 75 values lie within 0.1 of each other."
    claims = [
        Claim(
            "MCC and AUC rate uninformed classifiers alike at any imbalance",
            "Figure 2",
            f"they span {span['MCC']:.2f} and {span['AUC']:.2f}",
            holds_if({"MCC", "AUC"} <= steady),
            f"MCC and AUC are steady. {rule}",
        ),
        Claim(
            "Accuracy and F1 do not",
            "Figure 2",
            f"F1 spans {span['F1']:.2f} and plain accuracy {span['Accuracy']:.2f}, but the paper's accuracy, (TPR + "
            f"TNR)/2, only {span['Balanced accuracy']:.2f}",
            holds_if(not steady & {"F1", "Balanced accuracy"}, "differs" if steady & {"F1", "Accuracy"} else "partly"),
            "Neither F1 nor accuracy as the paper defines it is steady; in part, where that is so of plain accuracy "
            "alone.",
        ),
    ]
    note = f"The paper's Figure 2, with {_N_LABELS:,} labels for each point. No classifier looks at the features."
    return Plot("uninformed", "Five metrics on three uninformed classifiers", note, draw, 140, (22, 30, 4, 16)), claims


def population_mcc(called: np.ndarray, mass: np.ndarray, eta: np.ndarray) -> Any:
    """MCC where point x has this mass and P(positive | x) = η; for each row of `called`."""
    positive, negative = mass * eta, mass * (1 - eta)
    return metrics.from_counts(
        "mcc", tp=called @ positive, fp=called @ negative, fn=~called @ positive, tn=~called @ negative
    )


def theorem_1(rng: np.random.Generator) -> Found:
    """All 2¹⁰ classifiers of ten points, against the rule η > δ* with δ* from the best one's TP and γ."""
    x, everything = np.arange(1, _N_POINTS + 1), np.array(list(product([False, True], repeat=_N_POINTS)))
    draws, matches = [], 0
    for _ in range(_N_DRAWS):
        mass, eta = rng.random(_N_POINTS), expit(rng.normal() * x)
        mass /= mass.sum()
        best = everything[population_mcc(everything, mass, eta).argmax()]
        delta = delta_star(best @ (mass * eta), best @ mass, mass @ eta)
        matches += np.array_equal(eta > delta, best)
        draws.append((eta, best, delta))

    def draw(ax: Axes) -> None:
        for i, (panel, (eta, best, delta)) in enumerate(zip(_panels(ax, 4, 5, (0.025, 0.075)), draws, strict=True)):
            panel.plot(x, eta, color=_INK, lw=0.8)
            panel.plot(x[best], eta[best], ls="none", marker="^", color=_GREEN, ms=3.6)
            panel.plot(x[~best], eta[~best], ls="none", marker="o", mec=_INK, mfc="white", ms=2.8, mew=0.6)
            panel.axhline(delta, color=_ORANGE, ls="--", lw=0.9)
            panel.set(xticks=[1, 5, 10], yticks=[0, 0.5, 1], ylim=(-0.07, 1.07))
            panel.set_title(f"δ* = {delta:.3f}", size=7.5, pad=2)
            panel.tick_params(labelleft=i % 5 == 0, labelbottom=i >= 15, labelsize=7)

    note = (
        "The paper's Figure 3. The curve is η(x) and the dashed line δ*. Triangles are the points that the best of "
        "all 1,024 classifiers calls positive."
    )
    claim = Claim(
        "Theorem 1: the best classifier is a threshold δ* on η",
        "20 of 20 draws",
        f"{matches} of {_N_DRAWS} draws",
        holds_if(matches == _N_DRAWS),
        "In every draw, η > δ* picks exactly the points that the best of all 1,024 classifiers calls positive.",
    )
    return Plot("theorem-1", "Theorem 1's threshold against an exhaustive search", note, draw, 270, (22, 16, 4, 14)), [
        claim
    ]


def theorem_2(rng: np.random.Generator, runs: int) -> Found:
    """A logistic population with five features and about 12% positives, in which the best MCC is known."""
    slopes, sizes = np.array([1.5, -1, 0.5, 0.5, 0]), [100, 300, 1_000, 3_000, 10_000, 30_000]
    population = rng.normal(size=(100_000, 5))
    eta = expit(population @ slopes - 3)
    falling = np.sort(eta)[::-1]
    tp, fp = np.cumsum(falling), np.cumsum(1 - falling)
    optimum = metrics.from_counts("mcc", tp=tp, fp=fp, fn=tp[-1] - tp, tn=fp[-1] - fp).max()
    gaps = pd.DataFrame(np.nan, range(runs), sizes)
    for run, n in product(range(runs), sizes):
        X = rng.normal(size=(n, 5))
        model = MCCClassifier(random_state=run).fit(X, rng.random(n) < expit(X @ slopes - 3))
        gaps.loc[run, n] = optimum - population_mcc(model.predict(population), np.ones_like(eta), eta)
    means = gaps.mean().to_numpy()

    def draw(ax: Axes) -> None:
        ax.fill_between(sizes, gaps.quantile(0.1), gaps.quantile(0.9), color="#dde6f0", lw=0)
        ax.plot(sizes, means, **SERIES[0])
        ax.set(xscale="log", yscale="log", xlabel="Training rows", ylabel="Gap in MCC")
        ax.minorticks_off()
        ax.set_xticks(sizes, [f"{n:,}" for n in sizes])
        ax.yaxis.set_major_formatter("{x:g}")

    note = (
        f"The best possible MCC, {optimum:.3f}, less that of Algorithm 1: the mean of {runs} runs, and the band that "
        "holds 80% of them. The population is logistic, so the learner can be right."
    )
    claim = Claim(
        "Theorem 2: Algorithm 1 nears the best MCC as the data grow",
        "proved",
        f"the gap falls from {fixed(means[0])} ({sizes[0]} rows) to {fixed(means[-1])} ({sizes[-1]:,})",
        holds_if((np.diff(means) < 0).all() and means[-1] < means[0] / 10, "not shown"),
        "The mean gap falls with each larger size, and tenfold in all. A simulation illustrates a theorem; it proves "
        "none.",
    )
    return Plot("theorem-2", "The gap to the best MCC as the training set grows", note, draw, 140, (46, 30, 14, 6)), [
        claim
    ]
