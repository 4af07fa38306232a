"""The signed ranks of d − θ for one θ after another, as a search for an interval's end needs them."""

import numpy as np

from mccstats.arrays import Floats, Ints
from mccstats.stats.ties import midranks


class ShiftedRanks:
    """The signed ranks of d − θ for rows of differences, prepared so that each new θ is quick. A NaN gets rank 0.

    Sorting is several times quicker than `argsort`, so each |d − θ| carries its column number in its last bits. Equal
    differences then stand in column order whatever θ is, and adding a fixed amount turns their ranks into mid-ranks. A
    tie that θ itself makes is broken; it lasts for that one θ, and so moves neither end of an interval.
    """

    def __init__(self, d: Floats, noise: Floats) -> None:
        ranks, self._there = midranks(d, noise), 1.0 * ~np.isnan(d)
        one_of_each_tie = np.nan_to_num(ranks - 1, nan=d.shape[1] - 1).astype(np.intp)
        self._d = np.take_along_axis(np.sort(d, axis=1), one_of_each_tie, axis=1)
        self._columns = np.arange(d.shape[1], dtype=np.int64)
        self._last_bits = (1 << d.shape[1].bit_length()) - 1
        self._to_midranks = np.nan_to_num(ranks - _places(np.argsort(self._d, axis=1, kind="stable")))

    def at(self, shifts: Floats) -> Floats:
        shifted = self._d - shifts[:, None]
        keys = np.abs(shifted).view(np.int64)  # whole numbers in the order of the sizes, with NaN last
        keys &= ~self._last_bits
        keys |= self._columns
        keys.sort(axis=1)
        keys &= self._last_bits
        ranks = _places(keys)
        ranks += self._to_midranks
        ranks *= self._there
        return np.asarray(np.copysign(ranks, shifted, out=ranks))


def _places(order: Ints) -> Floats:
    """Where each column stands in its row of `order`, from 1."""
    n_rows, n = order.shape
    places = np.empty(order.size)
    places[order + n * np.arange(n_rows)[:, None]] = np.arange(1.0, n + 1)
    return places.reshape(order.shape)
