"""Signs that a table was read wrongly, although the reader saw only one way."""

import re
from collections import Counter
from collections.abc import Sequence

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.checks import bold, ranges, summary_rows
from mccstats.analysis.checks.registry import checks_of_input, found_in
from mccstats.analysis.checks.variants import is_marked_own
from mccstats.analysis.scores.units import is_share
from mccstats.display.words import listing
from mccstats.metrics.catalog import describe_metric, names_a_metric
from mccstats.paper_review.facts import RUNS, all_text
from mccstats.paper_review.own_method import is_named
from mccstats.reporting.wording.remark import remark_on
from mccstats.results import UNNAMED_METRIC
from mccstats.sheets.printed import PrintedTable

_MOST_SLIPS = 2
_MOST_UNKNOWN = 4  # metrics; among more, a name may be that of a metric by chance
_MOST_SLIPPED_SHARE = 0.2
_SHARE = re.compile(r"[0-9.]+ ?%")
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_FEWEST_FIGURES = 3  # fewer may fit by chance


def doubt_about(a: Analysis, table: PrintedTable) -> str | None:
    """Say why the table may have been read wrongly, if anything suggests it."""
    for names in (a.results.datasets, a.results.metrics):
        if len(names) > 1 and all(map(_SHARE.search, names)):
            return f"These look like settings of one dataset, and not like datasets or metrics: {listing(names, 3)}."
    if a.metric.assumed:
        if a.metric.name == UNNAMED_METRIC:
            return "We do not know what its numbers measure, or which way is better."
        return f"We do not know whether a higher or a lower '{a.metric.label}' is better."
    if not is_share(a.metric) and sum(metric.assumed for metric in a.metrics) > _MOST_UNKNOWN:
        return f"What we took for metrics may be classes or datasets: {listing((m.label for m in a.metrics), 3)}."
    metrics = list(filter(names_a_metric, a.results.datasets))
    if 2 * len(metrics) > len(a.results.datasets) or any(describe_metric(name).key == a.metric.key for name in metrics):
        return f"What we took for datasets may be metrics: {listing(metrics, 3)}."
    if a.paired.scores.resampled and not RUNS.search(all_text(table)):
        return "We took some of its rows or columns for runs or folds, but it does not call them so."
    if any(_no_average_fits(check, found_in(check, a)) for check in checks_of_input(a)):
        return "None of its averages fits the cells that we read, so we may have lost or added some."
    against = (remark_on(check, a).sentences[0] for check in checks_of_input(a) if _speaks_against_reading(check, a))
    if doubt := next(against, None):
        return doubt
    return "Its bold never marks the best score, so its methods may not all be rivals." if _bold_misses(a) else None


def _bold_misses(a: Analysis) -> bool:
    """Bold that always marks one method shows whose it is, and says nothing against the reading."""
    scores = a.paired.scores
    cells = [(dataset, method) for metric, dataset, method in a.results.bold if metric == a.metric.name]
    cells = [(dataset, method) for dataset, method in cells if method in scores.methods and dataset in scores.datasets]
    hits = any(scores.best[scores.datasets.get_loc(d), scores.methods.get_loc(m)] for d, m in cells)
    return not hits and len(cells) >= _FEWEST_FIGURES and len({method for _, method in cells}) > 1


def swaps_methods(a: Analysis, own_names: Sequence[str]) -> bool:
    """Tell whether a dataset is named like a method: '+ Fern', 'Ours', or as the paper's own."""
    return any(
        dataset.startswith("+") or is_marked_own(dataset) or any(is_named(dataset, name) for name in own_names)
        for dataset in a.results.datasets
    )


def second_heading(table: PrintedTable) -> int | None:
    """Find a row among the scores that heads each column with a metric, and otherwise than the first row does."""
    has_scores = [any(map(_NUMBER.match, row[1:])) for row in table.rows]
    for i, row in enumerate(table.rows):
        is_heading = len(set(row[1:])) > 1 and not has_scores[i] and row[1:] not in (r[1:] for r in table.rows[:i])
        if is_heading and any(has_scores[:i]) and all(map(names_a_metric, row[1:])):
            return i
    return None


def _no_average_fits(check: Check, a: Analysis) -> bool:
    """Authors slip in an average or two. Where a whole row of them is off, it is likelier that we lost a cell."""
    if not isinstance(check, summary_rows.UnsupportedSummary) or check.figures[0].kind != "mean":
        return False
    missed = Counter((figure.stated.label, figure.stated.metric) for figure in check.figures)
    printed = Counter((stated.label, stated.metric) for stated in a.results.stated)
    return any(n == printed[row] >= _FEWEST_FIGURES for row, n in missed.items())


def _speaks_against_reading(check: Check, a: Analysis) -> bool:
    match check:
        case ranges.ImpossibleValues():  # authors mistype a value or two, or those of one dataset
            scattered = check.n > _MOST_SLIPS and len({typed.dataset for typed in check.examples}) > 1
            return bool(scattered or check.n > _MOST_SLIPPED_SHARE * len(a.results.frame))
        case bold.UnexplainedBold():
            return check.fits_swapped
        case bold.ReversedBold():
            return not check.metric.assumed
    return False
