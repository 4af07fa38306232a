"""The tidy tables by name, as a `Comparison`, the JSON file and the workbook give them."""

from collections.abc import Callable, Iterable
from operator import attrgetter

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import Alternative
from mccstats.analysis.robustness.alternatives import firm_findings, robustness_table
from mccstats.analysis.robustness.other_metrics import metric_verdicts_table
from mccstats.analysis.summaries.metrics import stacked_by_metric
from mccstats.analysis.summaries.ranks import summary_table
from mccstats.analysis.verdicts.requested_tests import further_table
from mccstats.reporting.wording.caveats import remarks_of
from mccstats.reporting.wording.firmness import name_of
from mccstats.reporting.wording.remark import Place, Remark


def remarks_table(remarks: Iterable[Remark]) -> pd.DataFrame:
    """List each cell behind a remark, or else the remark itself."""
    rows = [(r.severity, r.kind, *place) for r in remarks for place in r.places or [Place(None, None, r.message)]]
    return pd.DataFrame(rows, columns=["severity", "kind", *Place._fields])


def _alternatives_table(a: Analysis) -> pd.DataFrame:
    def key(other: Alternative) -> str:
        return other.test.key if other.test else other.metric or name_of(a, other)

    rows = [
        (f.subject.value, f.method, f.rival, other.varied.value, key(other), other.outcome, other.outcome == f.outcome)
        for f in firm_findings(a)
        for other in f.alternatives
    ]
    return pd.DataFrame(rows, columns=["finding", "method_a", "method_b", "varied", "name", "outcome", "holds"])


_OF_ANALYSIS = [
    *("datasets", "summary", "ranking", "per_dataset", "win_tie_loss", "omnibus", "pairwise", "verdicts"),
    *("by_imbalance", "imbalance_windows", "imbalance_trend", "by_metric", "metric_agreement", "winners"),
    *("rank_intervals", "cv5x2", "by_level", "interaction", "subgroup_scores", "leaderboard", "calibration"),
]
DATA_TABLES: dict[str, Callable[[Analysis], pd.DataFrame]] = {
    **{name: attrgetter(name) for name in _OF_ANALYSIS},
    "checks": lambda a: remarks_table(remarks_of(a)),
    "further": lambda a: further_table(a.requested),
    "robustness": lambda a: robustness_table(firm_findings(a)),
    "alternatives": _alternatives_table,
    "equivalence": lambda a: a.as_good.table,
    "metric_verdicts": metric_verdicts_table,
    "summary_by_metric": lambda a: stacked_by_metric(a.all_scores, summary_table),
}


def data_tables(a: Analysis) -> dict[str, pd.DataFrame]:
    return {name: make(a) for name, make in DATA_TABLES.items()}
