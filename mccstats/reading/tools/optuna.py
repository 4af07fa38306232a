"""The trials of an Optuna study."""

import re
from dataclasses import replace

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import columns_named


def optuna(view: View, options: ReadOptions) -> View:
    """`trials_dataframe()`."""
    values = [c for c in view.others if re.match(r"values?(_|$)|user_attrs_", c)]
    number = columns_named(view, "number")
    if not (values and number and any(re.match("params_|datetime_start", c) for c in view.sheet.columns)):
        return view
    view = replace(view, of_a_tool=True)
    if "method" in view.roles or "method" in options.named_columns:
        return view.only(values)
    return view.with_roles(method=number).only(values).noting("Optuna's trials: each is a method.")
