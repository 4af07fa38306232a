"""The results of Weka's Experimenter."""

import numpy as np

from mccstats.metrics.catalog import describe_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import asked_column, columns_named, with_variant
from mccstats.sheets.cells import categorical, read_numbers

_WEKA_SCORES = "Percent_correct Kappa_statistic Matthews_correlation F_measure IR_precision IR_recall Area_under_ROC "
_WEKA_SCORES += "Area_under_PRC True_negative_rate Root_mean_squared_error Elapsed_Time_training Elapsed_Time_testing"
_WEKA_RATIOS = "Matthews_correlation F_measure IR_precision IR_recall True_negative_rate"


def weka(view: View, options: ReadOptions) -> View:
    if len(columns_named(view, "Key_Dataset Key_Scheme")) < 2:
        return view
    view = view.with_roles(
        method=with_variant(view, columns_named(view, "Key_Scheme"), columns_named(view, "Key_Scheme_options")),
        dataset=columns_named(view, "Key_Dataset"),
        repeat=columns_named(view, "Key_Run"),
        fold=columns_named(view, "Key_Fold"),
        n_train=columns_named(view, "Number_of_training_instances"),
        n_test=columns_named(view, "Number_of_testing_instances"),
    )
    ratios = {column: read_numbers(view.sheet, [column]).values for column in columns_named(view, _WEKA_RATIOS)}
    if ratios and columns_named(view, "Percent_correct"):  # Weka writes NaN for 0/0
        scored = ~np.isnan(read_numbers(view.sheet, columns_named(view, "Percent_correct")).values)
        patterns, codes = np.unique(np.isnan(list(ratios.values())) & scored, axis=1, return_inverse=True)
        keys = np.array([describe_metric(column).key for column in ratios])
        undefined = categorical(codes.ravel(), [" ".join(keys[pattern]) for pattern in patterns.T])
        filled = {column: np.where(scored, np.nan_to_num(values), values) for column, values in ratios.items()}
        view = view.with_columns(filled | {"undefined": undefined}).with_roles(undefined=["undefined"])
    note = (
        "Weka Experimenter results. Weka takes MCC, F1, precision, recall and AUC for one class, by default the first."
    )
    return view.only([*columns_named(view, _WEKA_SCORES), *asked_column(view, options)]).noting(note)
