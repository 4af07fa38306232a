"""Each tool's rule for signs: scikit-learn and AutoGluon make every score point up, and mljar makes it point down."""

import re
from dataclasses import replace

from mccstats.metrics.catalog import describe_metric
from mccstats.reading.roles.sheet_results import Part
from mccstats.reading.tools.logs import REMARKS
from mccstats.reading.tools.scikit_learn import BEST_CANDIDATE
from mccstats.sheets.sheet import Sheet

_SEARCH_SCORE = re.compile(r"(split\d+|mean)_test_")
_AUTOGLUON = {"score_val", "stack_level", "fit_order"}
_MLJAR = {"model_type", "metric_type", "metric_value"}
_SCORER = re.compile(r"(mean_)?(test|train)_")


def with_scorer_directions(part: Part, sheet: Sheet) -> Part:
    """Add the directions that the sheet's tool gives its scores, and what was noted in reading its logs."""
    if remarks := sheet.cells.attrs.get(REMARKS):
        part = replace(part, notes=[*remarks.notes, *part.notes], warnings=(*remarks.warnings, *part.warnings))
        return replace(part, directions=part.directions | remarks.directions)
    if set(sheet.columns) >= _AUTOGLUON:
        return _pointing(part, up=True)
    if set(sheet.columns) >= _MLJAR:
        return _pointing(part, up=False)
    if not _is_from_scikit_learn(sheet):
        return part
    named = [describe_metric(name) for name in part.metrics if _SCORER.match(name) or name == part.unnamed]
    scorers = [metric for metric in named if metric.kind == "quality"]
    warnings = [
        f"'{metric.name}' is taken as higher is better, as scikit-learn's scorers are, though it is positive and "
        f"named like a loss. If it is a loss, add --direction {metric.name}=lower."
        for metric in scorers
        if not metric.higher_is_better and part.frame[metric.name].max() > 0
    ]
    directions = {metric.name: True for metric in scorers}
    return replace(part, directions=part.directions | directions, warnings=(*part.warnings, *warnings))


def _pointing(part: Part, *, up: bool) -> Part:
    """For a tool that negates each metric which points the other way. A known metric gets its own sign back.

    mljar's saved leaderboard has the signs restored already, so the scores must be mostly negative too.
    """
    for metric in map(describe_metric, part.metrics):
        scores = part.frame[metric.name]
        if metric.kind != "quality":
            continue
        if metric.assumed or metric.name.startswith("score_"):
            part = replace(part, directions=part.directions | {metric.name: up})
        elif metric.higher_is_better != up and scores.median() < 0 and not (-scores > metric.high).any():
            part = part.negating(metric.name)
    return part


def _is_from_scikit_learn(sheet: Sheet) -> bool:
    """Whether it has the columns of `cross_validate` or of a search."""
    columns = sheet.columns
    has_settings = any(column.startswith("param") or column == BEST_CANDIDATE for column in columns)
    return {"fit_time", "score_time"} <= set(columns) or (has_settings and any(map(_SEARCH_SCORE.match, columns)))
