"""Whether the metrics agree on the ranking and on each dataset's winner."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mccstats.analysis.scores.means import Scores
from mccstats.metrics.catalog import Partition
from mccstats.stats.association import kendall_tau


def stacked_by_metric(all_scores: list[Scores], table: Callable[[Scores], pd.DataFrame]) -> pd.DataFrame:
    tables = [table(scores) for scores in all_scores]
    stacked = pd.concat(tables, ignore_index=True)
    stacked.insert(0, "metric", pd.Index([s.metric.name for s in all_scores]).repeat([len(one) for one in tables]))
    return stacked


def comparable(all_scores: list[Scores]) -> list[Scores]:
    """The main metric and those like it. A time or a training score says nothing on whether MCC is right."""
    main, *others = all_scores
    alike = [scores for scores in others if scores.metric.kind == main.metric.kind]
    if main.metric.partition is not Partition.TRAINING:
        alike = [scores for scores in alike if scores.metric.partition is not Partition.TRAINING]
    return [main, *alike]


def agreement_table(all_scores: list[Scores]) -> pd.DataFrame:
    """Compare each other metric's ranking with the main one's, on the methods and datasets that both have."""
    main, *others = comparable(all_scores)
    rows = []
    for other in others:
        shared = main.methods[main.methods.isin(other.methods)]
        datasets = main.complete & other.complete
        if len(shared) < 2 or main.methods[0] not in shared or not datasets.any():
            continue
        both = [scores.take(scores.methods.get_indexer(shared)) for scores in (main, other)]
        totals = [scores.ranks[datasets[scores.complete]].sum(axis=0) for scores in both]
        if not np.ptp(totals[1]):  # it ties all methods, and so has no ranking to agree with
            continue
        first = totals[1] == totals[1].min()
        rows.append(
            (
                other.metric.name,
                shared[first.argmax()],
                bool(first[0]),
                kendall_tau(*totals),
                int(datasets.sum()),
                int((datasets & ~(both[0].best & both[1].best).any(axis=1)).sum()),
            )
        )
    return pd.DataFrame(rows, columns=["metric", "leader", "same_leader", "kendall_tau", "n_datasets", "n_changed"])


def winners_table(all_scores: list[Scores]) -> pd.DataFrame:
    """The method with the best mean for each dataset and metric; a tie gives several rows."""
    frames = []
    for scores in comparable(all_scores):
        dataset, method = np.nonzero(scores.best)
        columns = {"dataset": scores.datasets[dataset], "metric": scores.metric.name, "method": scores.methods[method]}
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)
