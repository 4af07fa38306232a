"""Each pair's two means on each dataset, from which datasets can be dropped or merged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.verdicts import Decision
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.clusters import cluster_means
from mccstats.stats.pooled import Estimates

Range = tuple[float, float]
ANY_P: Range = (0, 1)


@dataclass(frozen=True)
class Sample:
    """`a` and `b` are pairs × datasets, turned so that higher is better.

    `ratios` has each dataset's IR, and `sources` its source, unless all are unrelated. `estimates` has a − b with
    its errors, for a test that needs them.
    """

    a: Floats
    b: Floats
    ratios: Floats
    sources: Ints | None = None
    estimates: Estimates | None = None

    @property
    def units(self) -> Ints:
        """The independent unit of each dataset."""
        return np.arange(self.ratios.size) if self.sources is None else self.sources

    def without(self, units: Ints) -> "Sample":
        return self._part(slice(None), ~np.isin(self.units, units))

    def pair(self, i: int) -> "Sample":
        return self._part(slice(i, i + 1), slice(None))

    def _part(self, pairs: slice, datasets: slice | Bools) -> "Sample":
        sources = None if self.sources is None else self.sources[datasets]
        estimates = self.estimates and Estimates(*(field[pairs, datasets] for field in vars(self.estimates).values()))
        return Sample(self.a[pairs, datasets], self.b[pairs, datasets], self.ratios[datasets], sources, estimates)

    def by_unit(self) -> tuple[Floats, Floats]:
        """Each unit's mean for a and for b, over the datasets that both have."""
        if self.sources is None:
            return self.a, self.b
        a, b = cluster_means(np.where(np.isnan(self.a - self.b), np.nan, [self.a, self.b]), self.sources)
        return a, b


# A test on a sample. Its p-values need be exact only within the range; outside it, a bound on the same side will do.
SampleTest = Callable[[Sample, Range], Decision]
