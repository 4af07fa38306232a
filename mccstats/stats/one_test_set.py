"""McNemar's and DeLong's tests, for two fitted classifiers on the same test rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Bools, Floats, Ints
from mccstats.errors import InputError
from mccstats.metrics.labels import encode, scored_class
from mccstats.stats.clusters import as_clusters
from mccstats.stats.inputs import Alternative, as_floats, check_choice, check_test_options
from mccstats.stats.result import HTest, open_end, tail_area
from mccstats.stats.sign import fair_coin_p
from mccstats.stats.signrank import whole_flip_p
from mccstats.stats.ttest import t_batch

FEW_ROWS = 20  # of a class, under which the normal curve is too bold


@dataclass(frozen=True, kw_only=True, repr=False)
class DeLongResult(HTest):
    """DeLong's test, with the two areas, their variances and their covariance."""

    auc_a: float
    auc_b: float
    var_a: float
    var_b: float
    cov_ab: float


def mcnemar_test(
    y: ArrayLike,
    pred_a: ArrayLike,
    pred_b: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    alternative: Alternative = "two-sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test whether two fitted classifiers have the same accuracy, from their predictions for one test set.

    This is the exact form of McNemar's (1947) test. Among the rows that only one classifier gets right, the number
    that go to a is binomial with probability ½ under the null hypothesis.

    In R: `binom.test(only_a, only_a + only_b)` on those two counts. `mcnemar.test` approximates it by χ².

    Parameters
    ----------
    y, pred_a, pred_b : array_like
        The true label and the two predicted labels of each row, with any number of classes.
    clusters : array_like, optional
        Each row's subject. The predictions are then swapped for whole subjects, the test must be two-sided, and the
        interval is from the subjects' spread.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether a is the more accurate.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `statistic` counts the rows that only a gets right. `estimate` is a's accuracy minus b's, with Bonett and
        Price's (2012) adjusted Wald interval.

    Examples
    --------
    >>> import mccstats as ms
    >>> y = [1] * 40 + [0] * 60
    >>> pred_a = [1] * 36 + [0] * 60 + [1] * 4
    >>> pred_b = [0] * 14 + [1] * 26 + [0] * 56 + [1] * 4
    >>> test = ms.mcnemar_test(y, pred_a, pred_b)  # 14 rows for a, and 4 for b
    >>> print(f"difference = {test.estimate:.2f}, p = {test.p_value:.4f}")
    difference = 0.10, p = 0.0309
    """
    check_test_options(alternative, conf_level)
    from statsmodels.stats.contingency_tables import mcnemar as exact_test

    truth, a, b = encode(y, pred_a, pred_b, flat=True)[1]
    if clusters is not None:
        check_choice("alternative", alternative, ["two-sided"])
        return clustered_mcnemar(truth, a, b, as_subjects(clusters, truth.size), conf_level)
    result = mcnemar(truth, a, b, conf_level, alternative)
    if alternative != "two-sided":  # which is the only one that statsmodels has
        return result
    only_b = np.count_nonzero((b == truth) & (a != b))
    return replace(result, p_value=float(exact_test([[0, result.statistic], [only_b, 0]], exact=True).pvalue))


def mcnemar(truth: Ints, a: Ints, b: Ints, conf_level: float, alternative: str = "two-sided") -> HTest:
    """Run McNemar's test on class numbers. Its p is the sign test's, which spares a report importing statsmodels."""
    only_a, only_b = (np.array(np.count_nonzero((one == truth) & (a != b)), dtype=float) for one in (a, b))
    p, q = (only_a + 1) / (truth.size + 2), (only_b + 1) / (truth.size + 2)
    reach = -special.ndtri(tail_area(conf_level, alternative)) * np.sqrt((p + q - (p - q) ** 2) / (truth.size + 2))
    low, high = np.clip(open_end(p - q - reach, p - q + reach, alternative), -1, 1).tolist()
    return HTest(
        method="McNemar's exact test",
        statistic_name="only a right",
        statistic=float(only_a),
        p_value=float(fair_coin_p(only_a, only_b, alternative)),
        n=truth.size,
        estimate=float(only_a - only_b) / truth.size,
        estimate_name="difference in accuracy",
        conf_int=(low, high),
        conf_level=conf_level,
        alternative=alternative,
    )


def as_subjects(clusters: ArrayLike, n: int) -> Ints:
    subjects = as_clusters("clusters", clusters, n)
    if not subjects.any():
        raise InputError("A test of clustered rows needs at least 2 subjects.")
    return subjects


def clustered_mcnemar(truth: Ints, a: Ints, b: Ints, subjects: Ints, conf_level: float) -> HTest:
    """Run McNemar's test with the two predictions swapped for whole subjects.

    The variance of the difference is Obuchowski's (1998). As in the interval of `mcnemar`, one row is added that only a
    gets right, and one that only b does.
    """
    gains = (a == truth).astype(float) - (b == truth)
    net, sizes = np.bincount(subjects, gains), np.bincount(subjects)
    estimate, g = float(gains.mean()), sizes.size
    error = np.sqrt(g / (g - 1) * ((net - sizes * estimate) ** 2).sum() + 2) / truth.size
    reach = float(-special.stdtrit(g - 1, (1 - conf_level) / 2) * error)
    return HTest(
        method=f"McNemar's test with predictions swapped by subject ({g:,} subjects)",
        statistic_name="only a right",
        statistic=float(np.count_nonzero(gains > 0)),
        p_value=whole_flip_p(net.astype(float)),
        n=truth.size,
        estimate=estimate,
        estimate_name="difference in accuracy",
        conf_int=(max(estimate - reach, -1), min(estimate + reach, 1)),
        conf_level=conf_level,
        alternative="two-sided",
    )


def scored_rows(y: ArrayLike, pos_label: Any) -> Bools:
    """Mark the rows of the positive class, which is the class that a high score speaks for."""
    classes, (truth,) = encode(y)
    if len(classes) != 2:
        raise InputError(f"A test of scores needs two classes; y has {len(classes)}.")
    return np.asarray(truth == scored_class(classes, np.bincount(truth), pos_label))


def as_scores(name: str, values: ArrayLike, n: int) -> Floats:
    scores = as_floats(name, values, 1)
    if scores.size != n or np.isnan(scores).any():
        raise InputError(f"{name} must have a score for each of the {n:,} rows of y.")
    return scores


def placements(positive: Bools, scores: Floats) -> Floats:
    """For each row, find the share of the other class's rows against which it is ranked right. A tie counts half."""
    order = np.argsort(scores)
    rising, is_positive = scores[order], positive[order]
    run = np.concatenate([[0], np.cumsum(rising[1:] != rising[:-1])])
    positives, negatives = np.bincount(run, is_positive), np.bincount(run, ~is_positive)
    below = [(np.cumsum(counts) - counts / 2) / counts.sum() for counts in (negatives, positives)]
    shares = np.empty(scores.size)
    shares[order] = np.where(is_positive, below[0][run], 1 - below[1][run])
    return shares


def fewest_units(truth: Ints, subjects: Ints | None) -> int:
    """Count the rows of the rarest class or, given subjects, the subjects of the class that has the fewest."""
    classes = np.unique(truth)
    units = np.arange(truth.size) if subjects is None else subjects
    return min(int(np.count_nonzero(np.bincount(units[truth == label]))) for label in classes)


def _covariance_by_subject(placements: Floats, positive: Bools, subjects: Ints) -> Floats:
    """S₁₀/M + S₀₁/N + (S₁₁ + S₁₁′)·I/(MN) of Obuchowski (1997), from each subject's centred sum of placements."""
    centred = placements - placements[:, positive].mean(axis=1, keepdims=True)
    parts, factors, n = [], [], int(subjects.max()) + 1
    for rows in (positive, ~positive):
        own = subjects[rows]
        parts.append(np.array([np.bincount(own, values[rows], n) for values in centred]) / own.size)
        g = np.count_nonzero(np.bincount(own))
        factors.append(g / (g - 1))
    first, second = parts
    crossed = first @ second.T * n / (n - 1)
    return np.asarray(factors[0] * first @ first.T + factors[1] * second @ second.T + crossed + crossed.T)


def delong_test(
    y: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    *,
    pos_label: Any = None,
    clusters: ArrayLike | None = None,
    alternative: Alternative = "two-sided",
    conf_level: float = 0.95,
) -> DeLongResult:
    """Test whether two fitted classifiers have the same ROC AUC, from their scores for one test set.

        z = (AUC_a − AUC_b) / sqrt(var_a + var_b − 2 cov_ab)

    The variances are those of DeLong et al. (1988), found in O(n log n). The test is asymptotic, and too bold with
    only a few rows of a class. In R: `pROC::roc.test(roc_a, roc_b, method = "delong", paired = TRUE)`.

    Parameters
    ----------
    y, score_a, score_b : array_like
        Each row's true label, of two classes, and its two scores. A higher score speaks for `pos_label`.
    pos_label : optional
        By default 1 where the labels are 0/1, ±1 or booleans, else the rarer class.
    clusters : array_like, optional
        Each row's subject, for Obuchowski's (1997) variance. The test then takes Student's t on the subjects that
        have the rarer class.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether a has the larger area.
    conf_level : float
        The level of the interval.

    Returns
    -------
    DeLongResult
        An `HTest` whose `estimate` is AUC_a − AUC_b, with `auc_a`, `auc_b`, `var_a`, `var_b` and `cov_ab`.

    Examples
    --------
    >>> import mccstats as ms
    >>> y = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]
    >>> test = ms.delong_test(y, [1, 2, 3, 4, 5, 7, 6, 8, 9, 10], [2, 6, 1, 8, 4, 5, 3, 9, 7, 10])
    >>> print(f"{test.auc_a:.3f} against {test.auc_b:.3f}, z = {test.statistic:.3f}, p = {test.p_value:.4f}")
    0.958 against 0.792, z = 1.155, p = 0.2482
    """
    check_test_options(alternative, conf_level)
    positive = scored_rows(y, pos_label)
    subjects = None if clusters is None else as_subjects(clusters, positive.size)
    if (fewest := fewest_units(positive.astype(np.intp), subjects)) < 2:
        raise InputError(f"DeLong's test needs at least 2 {'rows' if subjects is None else 'subjects'} of each class.")
    a, b = (
        placements(positive, as_scores(name, s, positive.size))
        for name, s in (("score_a", score_a), ("score_b", score_b))
    )
    both = np.array([a, b, a - b])
    if subjects is None:
        cov = np.cov(both[:, positive]) / positive.sum() + np.cov(both[:, ~positive]) / (~positive).sum()
    else:
        cov = _covariance_by_subject(both, positive, subjects)
    freedom = np.inf if subjects is None else fewest - 1.0
    auc_a, auc_b, gap = both[:, positive].mean(axis=1).tolist()
    estimate, error, df, n, none = np.array([[gap], [np.sqrt(max(cov[2, 2], 0))], [freedom], [positive.size], [np.nan]])
    z = t_batch(estimate, error, df, n, none, conf_level, alternative).single(
        method="DeLong's test" if subjects is None else "DeLong's test for clustered rows",
        statistic_name="z" if subjects is None else "t",
        estimate_name="difference in ROC AUC",
        alternative=alternative,
        conf_level=conf_level,
    )
    return DeLongResult(
        **vars(replace(z, df=None if subjects is None else z.df, effect_size=None)),
        auc_a=auc_a,
        auc_b=auc_b,
        var_a=float(cov[0, 0]),
        var_b=float(cov[1, 1]),
        cov_ab=float(cov[0, 1]),
    )
