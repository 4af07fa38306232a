"""The metrics that R's tidymodels collects."""

from dataclasses import replace

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import columns_named, with_variant


def tidymodels(view: View, options: ReadOptions) -> View:
    """`collect_metrics()`, summarised or not."""
    if ".metric" not in map(str.casefold, view.sheet.columns):
        return view
    roles = {role: columns for role, columns in view.roles.items() if not columns[0].startswith(".")}
    if "method" not in options.named_columns:
        name = columns_named(view, "wflow_id") or roles.get("method", [])
        roles |= {"method": found} if (found := with_variant(view, name, columns_named(view, ".config"))) else {}
    view = replace(view, roles=roles).with_roles(repeat=[] if "fold" in roles else columns_named(view, "id id2"))
    return view.only(columns_named(view, ".metric .estimate mean")).noting("tidymodels' collect_metrics().")
