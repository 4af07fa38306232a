"""Finding a tool's columns, for the recognisers of tables."""

from dataclasses import replace

from mccstats.metrics.catalog import match_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.results import KEYS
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


def has_columns(view: View, names: str) -> bool:
    """Whether the table has all these columns, in any letter case and punctuation."""
    return len(columns_named(view, names)) == len(names.split())


def with_tool_roles(view: View, options: ReadOptions, **keys: str) -> View:
    """Replace the keys that were guessed from usual names. Those that the user gave stay."""
    roles = {role: columns_named(view, name) for role, name in keys.items()}
    given = {role: own for role, own in view.roles.items() if role in options.named_columns or role not in KEYS}
    taken = {column for own in given.values() for column in own}
    return replace(view, roles={role: own for role, own in roles.items() if taken.isdisjoint(own)} | given)
