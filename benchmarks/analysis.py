"""`compare` and the tests."""

from itertools import combinations

import mccstats as ms
from benchmarks import inputs
from benchmarks.harness import Sides, case

SIZES = [(64, 3, 10), (128, 8, 30), (300, 40, 100)]


@case("compare", "`ttest_rel` loop", SIZES, [None, None, 30])
def compare(rng, folder, size):
    frame = inputs.results(rng, *size)
    sample = frame["mcc"].to_numpy().reshape(size)[: 64 if size[1] < 20 else 10]

    def loop():
        from scipy.stats import ttest_rel

        return [ttest_rel(a, b) for dataset in sample for a, b in combinations(dataset, 2)]

    return Sides(lambda: ms.compare(frame), loop, len(sample) / size[0])
