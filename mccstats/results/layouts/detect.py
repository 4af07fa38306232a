"""Which layout a sheet has."""

from mccstats.metrics.catalog import known_metric, match_metric, names_a_metric
from mccstats.results.cells import is_text
from mccstats.results.layouts.long import is_generic, other_columns, read_long
from mccstats.results.layouts.wide import read_wide
from mccstats.results.model import KEYS
from mccstats.results.names import is_setting, is_spread
from mccstats.results.options import ReadOptions
from mccstats.results.part import Part, quoted
from mccstats.results.roles import Roles, find_roles
from mccstats.results.sheet import Sheet


def read_layout(sheet: Sheet, options: ReadOptions) -> Part:
    roles = find_roles(sheet, options)
    sheet = sheet.with_labels([column for key in KEYS for column in roles.get(key, [])])
    if options.layout == "wide" or options.transpose or not (options.layout or _is_long(sheet, roles, options)):
        if {"dataset", "method"} <= roles.keys():
            raise sheet.refuse("it has both a dataset and a method column, so it is long. Drop the layout flag.")
        return read_wide(sheet, roles, options)
    if "method" not in roles and (texts := _varying_texts(sheet, roles)):
        raise sheet.refuse(
            f"no column has a usual name for the method. It may be {quoted(texts)}: "
            f"say which with --method-col '{texts[0]}'."
        )
    return read_long(sheet, roles, options)


def _is_long(sheet: Sheet, roles: Roles, options: ReadOptions) -> bool:
    """Whether the columns of numbers are metrics, and not methods or datasets."""
    if {"dataset", "method"} <= roles.keys():
        return True
    others = [c for c in other_columns(sheet, roles) if not is_spread(c)]
    numeric = [c for c in others if not is_text(sheet, c) and not is_setting(c)]
    if "method" in roles:
        asked = (options.metric and match_metric(options.metric, others)) or any(map(known_metric, numeric))
        named = [c for c in others if is_generic(c) or names_a_metric(c)]
        return bool(asked or roles.keys() & {"repeat", "fold"} or len(numeric) < 2 or 2 * len(named) >= len(numeric))
    known = [c for c in numeric if is_generic(c) or known_metric(c)]
    return 2 * len(known) > len(numeric)


def _varying_texts(sheet: Sheet, roles: Roles) -> list[str]:
    taken = {column for columns in roles.values() for column in columns}
    return [
        c for c in sheet.columns if c not in taken and is_text(sheet, c) and sheet.cells[c].astype(str).nunique() > 1
    ]
