"""Scores on the 64 KEEL datasets of the MCC study, which correlate within their 15 sources.

Gaps and slopes are given in SDs of the difference between two methods on one dataset.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.verdicts.draw import METHODS, PAIR, Draw, Floats, long_table

CORRELATION = 0.3
DIFFERENCE_SD = 0.04
SCORE_SD = DIFFERENCE_SD / np.sqrt(2)
SCORE_RANGE = (0.35, 0.75)
MISSING_SHARE = 0.1
DECIMALS = 2
N_SPLITS = 10
TEST_SHARE = 0.3

_EXAMPLE = Path(__file__).parents[2] / "examples" / "results.csv"


@cache
def _keel() -> pd.DataFrame:
    return pd.read_csv(_EXAMPLE).groupby("dataset")[["group", "imbalance_ratio"]].first()


def _correlated(rng: np.random.Generator, n_methods: int) -> Floats:
    """Standard normal, as datasets × methods."""
    codes, sources = pd.factorize(_keel()["group"])
    of_source, own = rng.normal(size=(len(sources), n_methods)), rng.normal(size=(len(codes), n_methods))
    return np.sqrt(CORRELATION) * of_source[codes] + np.sqrt(1 - CORRELATION) * own


def _scores(rng: np.random.Generator, noise: Floats, gap: float | Floats) -> Floats:
    scores = rng.uniform(*SCORE_RANGE, (len(noise), 1)) + SCORE_SD * noise
    scores[:, 0] += gap * DIFFERENCE_SD
    return scores


def _table(scores: Floats, facts: list[str], **resamples: range) -> pd.DataFrame:
    frame = long_table("mcc", scores, dataset=list(_keel().index), method=METHODS[: scores.shape[1]], **resamples)
    return frame.join(_keel()[facts], on="dataset")


def normal(rng: np.random.Generator, gap: float, n_methods: int = len(PAIR)) -> Draw:
    return Draw(_table(_scores(rng, _correlated(rng, n_methods), gap), ["group"]), gap * DIFFERENCE_SD)


def four_methods(rng: np.random.Generator, gap: float) -> Draw:
    return normal(rng, gap, 4)


def means_of_sources(rng: np.random.Generator, gap: float) -> Draw:
    draw = normal(rng, gap)
    means = draw.frame.groupby(["group", "method"], as_index=False)["mcc"].mean()
    return replace(draw, frame=means.rename(columns={"group": "dataset"}))


def untidy(rng: np.random.Generator, gap: float) -> Draw:
    """Scores with an exponential lower tail, rounded, and missing at random."""
    skewed = 1 + special.log_ndtr(_correlated(rng, len(PAIR)))
    frame = _table(_scores(rng, skewed, gap).round(DECIMALS), ["group"])
    return Draw(frame[rng.random(len(frame)) >= MISSING_SHARE], gap * DIFFERENCE_SD)


def with_trend(rng: np.random.Generator, slope: float) -> Draw:
    """A's lead grows with log₂ of the real imbalance ratios, and is zero on average."""
    doublings = np.log2(_keel()["imbalance_ratio"].to_numpy())
    scores = _scores(rng, _correlated(rng, len(PAIR)), slope * (doublings - doublings.mean()))
    return Draw(_table(scores, ["group", "imbalance_ratio"]), lead=0.0, slope=slope * DIFFERENCE_SD)


def _resampled(rng: np.random.Generator, true_scores: Floats) -> pd.DataFrame:
    """A dataset's splits share an error, as Nadeau and Bengio (2003) assume. That too correlates within a source."""
    shared = np.sqrt(TEST_SHARE / (1 - TEST_SHARE)) * _correlated(rng, len(PAIR))
    errors = shared[..., None] + rng.normal(size=(*shared.shape, N_SPLITS))
    return _table(true_scores[..., None] + SCORE_SD * errors, ["group", "imbalance_ratio"], repeat=range(N_SPLITS))


def splits_with_varying_lead(rng: np.random.Generator, gap: float) -> Draw:
    """The true lead varies around `gap`, so its mean on these datasets is never zero."""
    true_scores = _scores(rng, _correlated(rng, len(PAIR)), gap)
    lead_here = float(np.subtract(*true_scores.T).mean())
    return Draw(_resampled(rng, true_scores), gap * DIFFERENCE_SD, lead_here)


def splits_with_constant_lead(rng: np.random.Generator, gap: float) -> Draw:
    true_scores = _scores(rng, np.zeros((len(_keel()), len(PAIR))), gap)
    return Draw(_resampled(rng, true_scores), gap * DIFFERENCE_SD)
