"""Finding a tool's columns, for the recognisers of tables."""

from mccstats.metrics.catalog import match_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import read_labels
from mccstats.sheets.headings import squash


def columns_named(view: View, names: str) -> list[str]:
    """The columns with these names, in any letter case and punctuation."""
    columns = {squash(column): column for column in view.sheet.columns}
    return [columns[key] for name in names.split() if (key := squash(name)) in columns]


def asked_column(view: View, options: ReadOptions) -> list[str]:
    found = options.metric and match_metric(options.metric, view.others)
    return [found] if found else []


def with_variant(view: View, name: list[str], variant: list[str]) -> list[str]:
    """The columns that name a method: `variant` too, if one name has several."""
    if not (name and variant):
        return name or variant
    plain, full = (len(read_labels(view.sheet, columns).categories) for columns in (name, name + variant))
    return name + variant if full > plain else name
