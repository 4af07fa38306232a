"""The resamples of R's caret."""

from dataclasses import replace

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View

_PR_SUMMARY = {"AUC": "PR AUC", "F": "F1"}


def caret_pr_summary(view: View, options: ReadOptions) -> View:
    """caret's `prSummary`, for one model or in `resamples()`, where a heading is 'model~metric'."""
    sheet = view.sheet
    headings = {column: column.rpartition("~") for column in sheet.columns}
    if not {"Resample", "Precision", "Recall", *_PR_SUMMARY} <= {metric for _, _, metric in headings.values()}:
        return view
    names = {c: model + tilde + _PR_SUMMARY.get(metric, metric) for c, (model, tilde, metric) in headings.items()}
    if len(set(names.values())) < len(names):
        return view
    view = replace(view, sheet=replace(sheet, cells=sheet.cells.rename(columns=names)))
    return view.noting("caret's prSummary: 'AUC' is the area under the precision-recall curve, and 'F' is F1.")
