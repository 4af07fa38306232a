"""The results of MOABB, the benchmark of brain-computer interfaces."""

from dataclasses import replace

import pandas as pd

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import asked_column, columns_named, has_columns, with_tool_roles
from mccstats.results import KEYS
from mccstats.sheets.cells import read_labels, read_numbers


def moabb(view: View, options: ReadOptions) -> View:
    """Average each subject's sessions, as MOABB's own statistics do, since they are not independent."""
    sessions = columns_named(view, "session")  # gone if --within has made levels of them
    if not (has_columns(view, "score subject dataset pipeline") and columns_named(view, "session n_sessions")):
        return view
    view = with_tool_roles(view, options, method="pipeline", dataset="dataset", repeat="subject")
    subject = columns_named(view, "subject")
    if view.roles.get("repeat") != subject or not view.taken.isdisjoint(sessions):  # the user's flags say otherwise
        return view
    scores = list(dict.fromkeys([*columns_named(view, "score time"), *asked_column(view, options)]))
    sheet, keys = view.sheet, [column for role in KEYS for column in view.roles.get(role, [])]
    if sheet.cells.duplicated(keys + sessions).any():  # a learning curve, or several evaluations
        return replace(view, roles=view.roles | {"repeat": subject + sessions}).only(scores)
    values = sheet.cells.assign(**{column: read_numbers(sheet, [column]).values for column in scores})[scores]
    subjects = read_labels(sheet, keys).codes
    complete = values.notna().groupby(subjects).transform("all")
    means = values.groupby(subjects).transform("mean").where(complete)
    view = view.with_columns({column: means[column] for column in scores})
    view = view.rows(~pd.Series(subjects).duplicated().to_numpy()).dropping(sessions)
    return view.only(scores).noting("MOABB: each subject is a resample, with the mean of its sessions.")
