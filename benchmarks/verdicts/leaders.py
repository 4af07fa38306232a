"""Many methods on a few datasets, of which one or two are ahead of the rest. Gaps are in SDs of a difference."""

import numpy as np

from benchmarks.verdicts.draw import METHODS, PAIR, Draw, Floats, long_table, unrelated_names

DIFFERENCE_SD = 0.04
SCORE_SD = DIFFERENCE_SD / np.sqrt(2)
SCORE_RANGE = (0.35, 0.65)
N_DATASETS = 15
N_FOLDS = 10
SPREADS = np.geomspace(1 / 3, 3, len(METHODS))[::-1]  # of each method's errors, from A's on
MISSING_SHARE = 0.2
SOURCE_SIZES = (12, 8, 5, 4, 3, 2, 2, 1, 1, 1, 1)
CORRELATION = 0.3


def _draw(rng: np.random.Generator, noise: Floats, gap: float, ahead: tuple[str, ...], **folds: range) -> Draw:
    """`noise` is datasets × methods, and then folds if there are any."""
    levels = rng.uniform(*SCORE_RANGE, (len(noise), 1)) + gap * DIFFERENCE_SD * np.isin(METHODS, ahead)
    scores = (levels.T + SCORE_SD * noise.T).T
    frame = long_table("mcc", scores, dataset=unrelated_names(len(noise)), method=METHODS, **folds)
    return Draw(frame, gap * DIFFERENCE_SD, ahead=ahead)


def one_ahead(rng: np.random.Generator, gap: float) -> Draw:
    return _draw(rng, rng.normal(size=(N_DATASETS, len(METHODS))), gap, METHODS[:1])


def two_ahead(rng: np.random.Generator, gap: float) -> Draw:
    return _draw(rng, rng.normal(size=(N_DATASETS, len(METHODS))), gap, PAIR)


def unequal_variances(rng: np.random.Generator, gap: float) -> Draw:
    return _draw(rng, SPREADS * rng.normal(size=(N_DATASETS, len(METHODS))), gap, PAIR)


def skewed(rng: np.random.Generator, gap: float) -> Draw:
    return _draw(rng, 1 - rng.exponential(size=(N_DATASETS, len(METHODS))), gap, PAIR)


def with_gaps(rng: np.random.Generator, gap: float) -> Draw:
    draw = two_ahead(rng, gap)
    return Draw(draw.frame.sample(frac=1 - MISSING_SHARE, random_state=rng), draw.lead, ahead=PAIR)


def related(rng: np.random.Generator, gap: float) -> Draw:
    source = np.arange(len(SOURCE_SIZES)).repeat(SOURCE_SIZES)
    of_source, own = rng.normal(size=(len(SOURCE_SIZES), len(METHODS))), rng.normal(size=(source.size, len(METHODS)))
    draw = _draw(rng, np.sqrt(CORRELATION) * of_source[source] + np.sqrt(1 - CORRELATION) * own, gap, PAIR)
    draw.frame["group"] = source.repeat(len(METHODS))
    return draw


def both_scopes(rng: np.random.Generator, gap: float) -> Draw:
    """The lead is the same on every dataset, and folds correlate just as the corrected t-test assumes."""
    shared, own = rng.normal(size=(N_DATASETS, len(METHODS), 1)), rng.normal(size=(N_DATASETS, len(METHODS), N_FOLDS))
    noise = np.sqrt(1 / N_FOLDS) * shared + np.sqrt(1 - 1 / N_FOLDS) * own
    return _draw(rng, noise, gap, PAIR, fold=range(N_FOLDS))
