"""Whether Markov chains have converged: split R-hat and the bulk effective sample size (Vehtari et al. 2021)."""

import numpy as np
from scipy import special

from mccstats.arrays import Floats
from mccstats.stats.ties import midranks


def r_hat_and_ess(chains: Floats) -> tuple[float, float]:
    """Judge the draws of one quantity, as chains × steps. R-hat is near 1 where the chains' halves all agree."""
    n = chains.shape[1] // 2
    halves = np.concatenate([chains[:, :n], chains[:, -n:]])
    ranks = midranks(halves.ravel()).reshape(halves.shape)
    normal = special.ndtri((ranks - 3 / 8) / (ranks.size + 1 / 4))  # Blom's normal scores
    means = normal.mean(axis=1)
    power = np.abs(np.fft.rfft(normal - means[:, None], 2 * n)) ** 2
    autocovariance = np.fft.irfft(power.mean(axis=0))[:n] / n
    within = autocovariance[0] * n / (n - 1)
    overall = autocovariance[0] + means.var(ddof=1)
    correlation = np.append(1, 1 - (within - autocovariance[1:]) / overall)
    # Geyer's rule: sums of neighbouring lags count for as long as they are positive, and may only fall.
    in_twos = correlation[: n - n % 2].reshape(-1, 2).sum(axis=1)
    steps_per_draw = 2 * np.minimum.accumulate(np.maximum(in_twos, 0)).sum() - 1
    return float(np.sqrt(overall / within)), float(halves.size / max(steps_per_draw, 1))
