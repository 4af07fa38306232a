"""What a metric's name says, and what scikit-learn, caret and mlr3 mean by their output."""

import pytest

from mccstats.metrics.catalog import describe_metric

IN_UNITS = "RMSE regr.mae train_mse median_absolute_error max_error classif.costs fit_time latency_ms"
IN_UNITS += " neg_root_mean_squared_error test_neg_median_absolute_error neg_max_error"
UNITLESS = "accuracy error log_loss neg_log_loss brier MAPE neg_mean_absolute_percentage_error r2 rmsle wobble"
UNITLESS += " rmse_reduction d2_absolute_error_score"


@pytest.mark.parametrize("name", [*IN_UNITS.split(), *UNITLESS.split()])
def test_metrics_in_the_units_of_the_target(name):
    assert describe_metric(name).in_units == (name in IN_UNITS.split())
