"""Each pair's two means on each dataset, from which datasets can be dropped or merged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.sources import group_means
from mccstats.analysis.verdicts import Decision
from mccstats.arrays import Floats, Ints

Range = tuple[float, float]
ANY_P: Range = (0, 1)


@dataclass(frozen=True)
class Sample:
    """`a` and `b` are pairs × datasets, turned so that higher is better. `ratios` has each dataset's IR."""

    a: Floats
    b: Floats
    ratios: Floats

    def without(self, datasets: Ints) -> "Sample":
        return Sample(*(np.delete(values, datasets, axis=-1) for values in (self.a, self.b, self.ratios)))

    def pair(self, i: int) -> "Sample":
        return Sample(self.a[i : i + 1], self.b[i : i + 1], self.ratios)

    def grouped(self, groups: Ints) -> "Sample":
        """Each group's mean, over the datasets that both sides have; for the IR, its geometric mean."""
        a, b = np.where(np.isnan(self.a - self.b), np.nan, [self.a, self.b])
        return Sample(group_means(a, groups), group_means(b, groups), np.exp(group_means(np.log(self.ratios), groups)))


# A test on a sample. Its p-values need be exact only within the range; outside it, a bound on the same side will do.
SampleTest = Callable[[Sample, Range], Decision]
