"""The scorers of scikit-learn and AutoGluon point up, under whatever name the user has given them."""

import re
from dataclasses import replace

from mccstats.metrics.catalog import describe_metric
from mccstats.results.sheet_results import Part
from mccstats.results.sklearn_objects import BEST_CANDIDATE
from mccstats.tabular.sheet import Sheet

_SEARCH_SCORE = re.compile(r"(split\d+|mean)_test_")
_AUTOGLUON = {"score_val", "stack_level", "fit_order"}
_SCORER = re.compile(r"(mean_)?(test|train)_")


def with_scorer_directions(part: Part, sheet: Sheet) -> Part:
    """With higher as better for each scorer, if the sheet that the part was read from is scikit-learn's."""
    if set(sheet.columns) >= _AUTOGLUON:
        return replace(part, directions=part.directions | {m: True for m in part.metrics if m.startswith("score_")})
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


def _is_from_scikit_learn(sheet: Sheet) -> bool:
    """Whether it has the columns of `cross_validate` or of a search."""
    columns = sheet.columns
    has_settings = any(column.startswith("param") or column == BEST_CANDIDATE for column in columns)
    return {"fit_time", "score_time"} <= set(columns) or (has_settings and any(map(_SEARCH_SCORE.match, columns)))
