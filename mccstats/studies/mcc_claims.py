"""What the MCC study claims of its 64 datasets, against a new run."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import ttest_1samp

import mccstats as ms
from mccstats.compose import count, fixed, p_text
from mccstats.studies.common import ALPHA, Claim, Pair, Verdict, holds_if, verdict_of, verdict_on_size

BAYES, CLASSIFIER, SVM = METHODS = ("mcc-bayes", "mcc-classifier", "svm-imba")
TABLE_7 = {BAYES: (0.60, 0.29), CLASSIFIER: (0.62, 0.29), SVM: (0.65, 0.24)}  # mean MCC and SD
TABLE_8 = {BAYES: (0.22, 0.022), CLASSIFIER: (0.22, 0.027), SVM: (0.83, 1.16)}  # seconds
_TIMES_BEST = {BAYES: 9, CLASSIFIER: 24, SVM: 31}
_NEAR = 0.04
_NEAR_SHARE = 0.1
_LEAD = 0.03
_HIGH_IR = 20


def claims(fits: pd.DataFrame, c: ms.Comparison, timed: ms.Comparison) -> Iterator[Claim]:
    """The paper runs no test: it compares means and counts."""
    means = _means(c)
    for method, (published, _) in TABLE_7.items():
        mean = means[method]
        yield Claim(
            f"Mean MCC of {method}",
            f"{published:.2f}",
            fixed(mean),
            holds_if(abs(mean - published) <= _NEAR),
            f"The mean is within {_NEAR} of Table 7.",
        )
    gain = Pair.of(c, CLASSIFIER, BAYES)
    yield Claim(
        f"{CLASSIFIER} improves on {BAYES}",
        "+0.02",
        fixed(means[CLASSIFIER] - means[BAYES], sign=True),
        verdict_of(gain.outcome),
        "Our test finds it better, with Holm's method for three pairs.",
        f"{gain.words}; {gain.difference()}",
    )
    lead = Pair.of(c, SVM, CLASSIFIER)
    yield Claim(
        f"{SVM} leads {CLASSIFIER}, but only a little",
        f"about +{_LEAD}",
        fixed(means[SVM] - means[CLASSIFIER], sign=True),
        verdict_on_size(lead, agrees=lead.low <= _LEAD <= lead.high),
        f"Our test finds it better, and the 95% interval holds {_LEAD}. It differs where the interval does not.",
        f"{lead.words}; {lead.difference()}",
    )
    yield _sole_wins(c)
    yield from _high_imbalance(fits)
    yield from _times(timed)


def _means(c: ms.Comparison) -> "pd.Series[float]":
    return c.ranking.set_index("method")["mean"]


def _sole_wins(c: ms.Comparison) -> Claim:
    """If the published share of the two methods' wins is right, each source's excess over it has a mean of 0."""
    best = c.summary[c.summary["best"]].drop_duplicates("dataset", keep=False)
    best = best[best["method"].isin([CLASSIFIER, SVM])].merge(c.datasets, on="dataset")
    won = best["method"] == CLASSIFIER
    share = _TIMES_BEST[CLASSIFIER] / (_TIMES_BEST[CLASSIFIER] + _TIMES_BEST[SVM])
    excess = (won - share).groupby(best["source"], observed=True).sum()
    verdict: Verdict = holds_if(abs(won.mean() - share) <= _NEAR_SHARE, "not shown")
    tested = "untested"
    if excess.nunique() > 1:
        p = float(ttest_1samp(excess, 0).pvalue)
        if p <= ALPHA:
            verdict, tested = "differs", f"another share in general, {p_text(p, ALPHA)}"
        else:
            tested = f"no other share shown in general, {p_text(p, ALPHA)}"
    return Claim(
        f"{CLASSIFIER} is best almost as often as {SVM}",
        f"{_TIMES_BEST[CLASSIFIER]} and {_TIMES_BEST[SVM]} datasets",
        f"{won.sum()} and {(~won).sum()}, ties apart",
        verdict,
        f"Its share of the two methods' sole wins is within {_NEAR_SHARE} of the published share. It differs where a "
        "t-test over the sources, of their wins beyond that share, is significant.",
        tested,
    )


def _high_imbalance(fits: pd.DataFrame) -> Iterator[Claim]:
    high = fits[(fits["imbalance_ratio"] >= _HIGH_IR) & fits["method"].isin([CLASSIFIER, SVM])]
    if (n := high["dataset"].nunique()) > 1:
        c = ms.compare(high, metric="mcc")
        means, pair = _means(c), Pair.of(c, CLASSIFIER, SVM)
        yield Claim(
            f"At high imbalance, {CLASSIFIER} is better than {SVM}",
            "Figure 4",
            f"{fixed(means[CLASSIFIER] - means[SVM], sign=True)} on {count(n, 'dataset')}",
            verdict_of(pair.outcome),
            f"Our test finds it better on the datasets with an imbalance ratio of {_HIGH_IR} or more.",
            f"{pair.words}; {pair.difference()}",
        )


def _times(timed: ms.Comparison) -> Iterator[Claim]:
    """Times are compared by ratios, so a pair's difference is one of logarithms."""
    seconds, twofold = _means(timed), np.log(2)
    faster = Pair.of(timed, CLASSIFIER, SVM)
    yield Claim(
        f"{CLASSIFIER} trains faster than {SVM}",
        "2 to 5 times",
        f"{seconds[SVM] / seconds[CLASSIFIER]:.1f} times",
        verdict_on_size(faster, agrees=faster.low <= -twofold),
        "Our test finds it faster, and the 95% interval of the ratio reaches 2. It differs where the interval does "
        "not.",
        f"{_speed(faster)}; {_ratio(Pair.of(timed, SVM, CLASSIFIER))}",
    )
    like = Pair.of(timed, CLASSIFIER, BAYES)
    outside = like.high < -twofold or like.low > twofold
    yield Claim(
        f"Its time is like that of {BAYES}",
        "1.0 times",
        f"{seconds[CLASSIFIER] / seconds[BAYES]:.1f} times",
        holds_if(-twofold <= like.low and like.high <= twofold, "differs" if outside else "not shown"),
        "The 95% interval of the ratio lies between 0.5 and 2. It differs where the interval lies wholly outside.",
        f"{_speed(like)}; {_ratio(like)}",
    )


def _speed(pair: Pair) -> str:
    return pair.words.replace("better", "faster").replace("worse", "slower")


def _ratio(pair: Pair) -> str:
    estimate, low, high = (fixed(ratio, 2) for ratio in np.exp([pair.estimate, pair.low, pair.high]))
    return f"{estimate} times ({low} to {high})"
