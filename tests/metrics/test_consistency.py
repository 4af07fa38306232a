"""The exact decision, against brute force with formulas of its own."""

import itertools
import math

import numpy as np
import pytest

from mccstats import InputError
from mccstats.metrics import find_confusion_matrix


def over(top, bottom):
    return top / bottom if bottom else math.nan


def scores_of(tp, fp, fn, tn):
    n, recall, specificity = tp + fp + fn + tn, tp / (tp + fn), tn / (tn + fp)
    chance = ((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)) / n**2
    return {
        "mcc": over(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "accuracy": (tp + tn) / n,
        "error rate": (fp + fn) / n,
        "balanced accuracy": (recall + specificity) / 2,
        "F1": 2 * tp / (2 * tp + fp + fn),
        "precision": over(tp, tp + fp),
        "NPV": over(tn, tn + fn),
        "sensitivity": recall,
        "specificity": specificity,
        "FNR": 1 - recall,
        "FPR": 1 - specificity,
        "G-mean": math.sqrt(recall * specificity),
        "kappa": ((tp + tn) / n - chance) / (1 - chance),
        "IoU": tp / (tp + fp + fn),
    }


def fits(own, printed, tolerance):
    return all(math.isnan(own[name]) or abs(own[name] - value) <= tolerance + 1e-12 for name, value in printed.items())


@pytest.mark.parametrize(("positives", "negatives"), [(1, 1), (3, 40), (37, 5), (19, 33)])
def test_agrees_with_trying_every_matrix(positives, negatives):
    rng = np.random.default_rng(positives)
    points = itertools.product(range(positives + 1), range(negatives + 1))
    every = [scores_of(tp, negatives - tn, positives - tp, tn) for tp, tn in points]
    answers = set()
    for _ in range(120):
        true = every[rng.integers(len(every))]
        names = rng.choice(list(true), rng.integers(1, 5), replace=False)
        shifted = {name: np.nan_to_num(true[name]) + rng.choice([0, 0, 0.02, -0.01]) for name in names}
        printed = {name: round(np.clip(value, -1, 1), 2) for name, value in shifted.items()}
        found = find_confusion_matrix(printed, positives=positives, negatives=negatives, tolerance=0.005)
        assert (found is not None) == any(fits(own, printed, 0.005) for own in every), printed
        assert not found or (fits(scores_of(*found), printed, 0.005) and found.tp + found.fn == positives)
        answers.add(found is None)
    assert answers == {True, False}


def test_finds_the_one_matrix_of_a_large_test_set():
    counts = (41_234, 90_001, 8_766, 4_859_999)
    printed = {name: f"{value:.9f}" for name, value in scores_of(*counts).items()}
    assert find_confusion_matrix(printed, positives=50_000, negatives=4_950_000) == counts
    assert find_confusion_matrix(printed | {"F1": "0.458"}, positives=50_000, negatives=4_950_000) is None


def test_text_keeps_its_decimals_and_its_percent_sign():
    sizes = {"positives": 7, "negatives": 10}  # 4/7 = 0.571 and 5/7 = 0.714
    assert find_confusion_matrix({"recall": "0.6"}, **sizes).tp == 4
    assert find_confusion_matrix({"recall": "0.60"}, **sizes) is None
    assert find_confusion_matrix({"recall": "71.4%"}, **sizes).tp == 5


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ({}, {}, "at least one"),
        ({"auc": 0.5}, {}, "no score of one confusion matrix"),
        ({"f1": 91.2}, {}, "'91.2%'"),
        ({"f1": "high"}, {}, "no number"),
        ({"f1": 0.5}, {"positives": 0}, "whole numbers"),
        ({"f1": 0.5}, {"positives": 10**8}, "limit"),
        ({"f1": 0.5}, {"tolerance": -1}, "tolerance"),
    ],
)
def test_refusals(scores, options, message):
    with pytest.raises(InputError, match=message):
        find_confusion_matrix(scores, **{"positives": 5, "negatives": 5} | options)
