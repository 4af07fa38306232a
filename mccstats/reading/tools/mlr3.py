"""The table from mlr3's `$score()`."""

from dataclasses import replace

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import columns_named
from mccstats.sheets.cells import read_labels


def mlr3(view: View, options: ReadOptions) -> View:
    """`resampling_id` tells whether the iterations are folds, and which of them are the same split."""
    kind = columns_named(view, "resampling_id")
    if not kind or "repeat" not in view.roles or "fold" in view.roles:
        return view
    if list(read_labels(view.sheet, kind).categories) == ["cv"]:
        return replace(view, roles={"fold" if role == "repeat" else role: c for role, c in view.roles.items()})
    # A learner under several resamplings is refused later, with the advice to choose one.
    if _varies_within(view, kind, ["dataset"]) and not _varies_within(view, kind, ["dataset", "method"]):
        view = replace(view, roles=view.roles | {"repeat": list(dict.fromkeys(kind + view.roles["repeat"]))})
        return view.noting(f"mlr3: iterations are paired only where they have the same '{kind[0]}'.")
    return view


def _varies_within(view: View, columns: list[str], roles: list[str]) -> bool:
    """Whether rows that agree in these roles differ in these columns."""
    keys = [column for role in roles for column in view.roles.get(role, [])]
    groups = len(read_labels(view.sheet, keys).categories) if keys else 1
    return len(read_labels(view.sheet, keys + columns).categories) > groups
