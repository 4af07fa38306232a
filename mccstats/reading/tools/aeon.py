"""The tables of means from aeon and tsml."""

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View

_CORNERS = {"Estimators:", "Classifiers:", "Regressors:", "Clusterers:"}


def aeon(view: View, options: ReadOptions) -> View:
    """The corner cell speaks of the headings beside it, and the datasets stand below it."""
    corner = view.sheet.columns[0]
    if corner not in _CORNERS or corner in view.taken:
        return view
    return view.with_roles(dataset=[corner])
