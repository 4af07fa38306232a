"""What the MCC study claims of its 64 datasets, against a new run."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy.stats import binomtest

import mccstats as ms
from mccstats.compose import count, fixed, p_text
from mccstats.studies.common import ALPHA, Claim, holds_if, row_of, verdict_of

BAYES, CLASSIFIER, SVM = METHODS = ("mcc-bayes", "mcc-classifier", "svm-imba")
TABLE_7 = {BAYES: (0.60, 0.29), CLASSIFIER: (0.62, 0.29), SVM: (0.65, 0.24)}  # mean MCC and SD
TABLE_8 = {BAYES: (0.22, 0.022), CLASSIFIER: (0.22, 0.027), SVM: (0.83, 1.16)}  # seconds
_TIMES_BEST = {BAYES: 9, CLASSIFIER: 24, SVM: 31}
_NEAR = 0.04
_HIGH_IR = 20
_TURNED = {"win": "loss", "loss": "win"}


def _between(c: ms.Comparison, a: str, b: str, test: str) -> dict[str, Any]:
    """The pair's row, as a − b."""
    if c.methods.index(a) < c.methods.index(b):
        return {str(name): value for name, value in row_of(c.pairwise, method_a=a, method_b=b, test=test).items()}
    row = _between(c, b, a, test)
    ends = {"conf_low": -row["conf_high"], "conf_high": -row["conf_low"]}
    return row | ends | {"estimate": -row["estimate"], "outcome": _TURNED.get(row["outcome"], row["outcome"])}


def claims(fits: pd.DataFrame, c: ms.Comparison, timed: ms.Comparison) -> Iterator[Claim]:
    ranking, seconds = c.ranking.set_index("method"), timed.ranking.set_index("method")["mean"]
    for method, (published, _) in TABLE_7.items():
        mean = ranking["mean"][method]
        yield Claim(
            f"Mean MCC of {method}",
            f"{published:.2f}",
            fixed(mean),
            holds_if(abs(mean - published) <= _NEAR),
            f"The mean is within {_NEAR} of Table 7.",
        )
    gain, test = _between(c, CLASSIFIER, BAYES, "paired_t")["estimate"], _between(c, CLASSIFIER, BAYES, "wilcoxon")
    yield Claim(
        f"{CLASSIFIER} improves on {BAYES}",
        "+0.02",
        f"{fixed(gain, sign=True)}, {p_text(test['p_adjusted'], ALPHA)}",
        verdict_of(test["outcome"]),
        "Wilcoxon's test over the datasets finds it better, with Holm's method for three pairs.",
    )
    gap = _between(c, SVM, CLASSIFIER, "paired_t")
    yield Claim(
        f"{SVM} leads {CLASSIFIER}, but only a little",
        "about 0.03",
        f"{fixed(gap['estimate'])} ({fixed(gap['conf_low'])} to {fixed(gap['conf_high'])})",
        holds_if(gap["conf_low"] <= 0.03 <= gap["conf_high"] and gap["estimate"] > 0),
        "The mean lead is positive, and its 95% interval holds 0.03.",
    )
    best = ranking["n_best_alone"]
    either, share = (
        int(best[CLASSIFIER] + best[SVM]),
        _TIMES_BEST[CLASSIFIER] / (_TIMES_BEST[CLASSIFIER] + _TIMES_BEST[SVM]),
    )
    yield Claim(
        f"{CLASSIFIER} is best almost as often as {SVM}",
        f"{_TIMES_BEST[CLASSIFIER]} and {_TIMES_BEST[SVM]} datasets",
        f"{best[CLASSIFIER]} and {best[SVM]}, ties apart",
        holds_if(either and binomtest(int(best[CLASSIFIER]), either, share).pvalue > ALPHA),
        "An exact binomial test does not tell the two counts of sole wins from the published proportion.",
    )
    yield from _high_imbalance(fits)
    factor = seconds[SVM] / seconds[CLASSIFIER]
    yield Claim(
        f"{CLASSIFIER} trains faster than {SVM}",
        "2 to 5 times",
        f"{factor:.1f} times",
        holds_if(factor >= 2),
        "The ratio of the mean training times is 2 or more.",
    )
    factor = seconds[CLASSIFIER] / seconds[BAYES]
    yield Claim(
        f"Its time is like that of {BAYES}",
        "1.0 times",
        f"{factor:.1f} times",
        holds_if(0.5 <= factor <= 2),
        "The ratio of the mean training times lies between 0.5 and 2.",
    )


def _high_imbalance(fits: pd.DataFrame) -> Iterator[Claim]:
    high = fits[(fits["imbalance_ratio"] >= _HIGH_IR) & fits["method"].isin([CLASSIFIER, SVM])]
    if (n := high["dataset"].nunique()) > 1:
        c = ms.compare(high, metric="mcc")
        test, gap = _between(c, CLASSIFIER, SVM, "wilcoxon"), _between(c, CLASSIFIER, SVM, "paired_t")["estimate"]
        yield Claim(
            f"At high imbalance, {CLASSIFIER} is better than {SVM}",
            "Figure 4",
            f"{fixed(gap, sign=True)} on {count(n, 'dataset')}, {p_text(test['p_adjusted'], ALPHA)}",
            verdict_of(test["outcome"]),
            f"Wilcoxon's test finds it better on the datasets with an imbalance ratio of {_HIGH_IR} or more.",
        )
