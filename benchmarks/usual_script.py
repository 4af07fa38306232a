"""The script that a user would write today: python usual_script.py results.csv out.png [share]

With a share under 1 it does that part of the two slow loops, and prints the seconds that the rest would take.
"""

import sys
import time
from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
from autorank import autorank, create_report, plot_stats
from baycomp import SignedRankTest
from scipy.stats import ttest_rel

path, figure, share = sys.argv[1], sys.argv[2], float(sys.argv[3]) if len(sys.argv) > 3 else 1
scores = pd.read_csv(path).pivot(index=["dataset", "repeat", "fold"], columns="method", values="mcc")
means = scores.groupby("dataset").mean()
result = autorank(means, force_mode="nonparametric")
create_report(result)
plot_stats(result, allow_insignificant=True)
plt.savefig(figure)


def part(items):
    """Some of the items, and how many times as long the others would take."""
    n = max(round(share * len(items)), 1)
    return items[:n], len(items) / n - 1


start = time.perf_counter()
datasets, rest = part(list(means.index))
counts = {pair: [0, 0, 0] for pair in combinations(scores.columns, 2)}
for dataset in datasets:
    own = {method: column.to_numpy() for method, column in scores.loc[dataset].items()}
    for (a, b), count in counts.items():
        t = ttest_rel(own[a], own[b])
        count[1 if t.pvalue > 0.05 else 0 if t.statistic > 0 else 2] += 1
skipped, start = rest * (time.perf_counter() - start), time.perf_counter()
best = means.mean().idxmax()
rivals, rest = part(list(means.columns.drop(best)))
print(counts, [SignedRankTest.probs(means[best].to_numpy(), means[m].to_numpy(), rope=0.01) for m in rivals])
print(skipped + rest * (time.perf_counter() - start))
