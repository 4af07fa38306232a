"""The shapes that a table may have. The headings over its scores name metrics, or something else, or both at once."""

import re
from dataclasses import dataclass, field, replace

from mccstats.errors import InputError
from mccstats.metrics.catalog import is_qualifier, known_metric, match_metric, names_a_metric, words_of
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_like_a_dataset, is_like_a_method, share_of
from mccstats.reading.roles.model import Features
from mccstats.reading.roles.named_columns import HEADER, columns_in_flags
from mccstats.reading.roles.names import (
    describes_dataset,
    has_a_metric_in_brackets,
    is_a_cost,
    is_generic,
    is_setting,
    summary_kind,
)
from mccstats.reading.roles.score_columns import number_columns, score_columns
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.view import Places, View, with_headers_as_columns
from mccstats.results import UNNAMED_METRIC
from mccstats.sheets.cells import is_text
from mccstats.sheets.headings import is_spread, is_unnamed

SEPARATORS = " _-./:~()"
_MEAN = re.compile(r"[ _~.(]+(mean|avg)\)?$|^(mean|avg)[ _~.]+", re.IGNORECASE)
_ENOUGH_METRICS = 4  # headings beside the methods, of which half being named like metrics settles it
_MOST_CUTS = 20  # that are tried in one heading


@dataclass(frozen=True)
class Shape:
    """A shape says which headings become labels. One with no `places` leaves the table as it is.

    `across` counts the columns of a wide table. `options` are the keywords that tell this shape from the others.
    """

    places: Places = field(default_factory=dict)
    across: int = 0
    features: Features = field(default_factory=dict)
    options: dict[str, object] = field(default_factory=dict)

    def of(self, view: View) -> View:
        return replace(with_headers_as_columns(view, self.places), across=self.across) if self.places else view


def propose_shapes(view: View, options: ReadOptions, metric_column: str | None) -> list[Shape]:
    """List the shapes that the flags and the headings leave open."""
    if view.headers or options.layout == "long":
        return [Shape()]
    if options.layout == "wide" or options.transpose:
        return [_wide(view, *score_columns(view))]
    paired = None if metric_column else _paired(view)
    if HEADER in columns_in_flags(options) or (paired and all("~" in column for column in paired.places)):
        return [paired or _wide(view, *score_columns(view))]
    if options.metric and match_metric(options.metric, view.others):
        is_paired_metric = paired and match_metric(options.metric, [metric for _, metric in paired.places.values()])
        if not is_paired_metric:
            return [Shape()]
    wide = _wide_if_plausible(view, metric_column)
    has_no_methods = "dataset" in view.roles and "method" not in view.roles and not view.sheet.printed
    if wide and (metric_column or (has_no_methods and not any(map(names_a_metric, wide.places)))):
        return [wide]
    shapes = [Shape(options={"layout": "long"} if wide or paired else {})]
    shapes += [replace(wide, options={"layout": "wide"} if paired else {})] if wide else []
    return [*shapes, paired] if paired else shapes


def _wide_if_plausible(view: View, metric_column: str | None) -> Shape | None:
    """The names come first, which spares a large file with usual headings any look at its values."""
    metrics = [c for c in view.others if known_metric(c) and not is_a_cost(c) and not is_text(view.sheet, c)]
    if view.of_a_tool or ("method" in view.roles and metrics):
        return None
    is_keyed = "method" in view.roles and bool(view.roles.keys() & {"dataset", "repeat", "fold"})
    is_like_a_key = is_like_a_method if "dataset" in view.roles else is_like_a_dataset
    if is_keyed and not (view.sheet.printed or metric_column or share_of(view.others, is_like_a_key)):
        return None
    columns, spreads = score_columns(view)
    proper = [column for column in columns if not summary_kind(column) and not is_a_cost(column)]
    known = [c for c in proper if is_generic(c) or known_metric(c) or re.match("(?i)test_|train_", c)]
    if len(proper) < 2 and (metric_column or "method" in view.roles):
        return None
    named = [c for c in proper if is_generic(c) or (names_a_metric(c) and not has_a_metric_in_brackets(c))]
    by_method = "method" in view.roles and "dataset" not in view.roles
    if by_method and not metric_column and 2 * len(named) >= min(len(proper), _ENOUGH_METRICS):
        return None
    if not proper or 2 * len(known) > len(proper) or (metric_column and known):
        return None
    return _wide(view, columns, spreads)


def _wide(view: View, columns: list[str], spreads: dict[str, str]) -> Shape:
    """The table has one metric, and a column for each method, dataset or level."""
    if not columns:
        raise view.sheet.refuse(
            f"no column holds scores; the columns are {quoted(view.sheet.columns)}.",
            mend="A table needs 'method' and a metric such as 'mcc', or 'dataset' and a column of numbers for each "
            "method.",
        )
    names = {c: _MEAN.sub("", c) if c in spreads else c for c in columns}
    places = {c: ((name,), UNNAMED_METRIC) for c, name in names.items()}
    places |= {spreads[c]: ((name,), f"{UNNAMED_METRIC} sd") for c, name in names.items() if c in spreads}
    return Shape(dict(places), len(columns))


def refuse_nameless_scores(view: View, shape: Shape) -> None:
    """Each column of a wide table's scores needs a heading."""
    sheet = view.sheet
    for column in sheet.columns[sheet.columns.index(next(iter(shape.places))) :] if shape.across else ():
        if is_unnamed(column) and column not in view.taken and not is_text(sheet, column):
            raise InputError("these scores have no heading.", "Type their name.", [sheet.name, column])


def _paired(view: View) -> Shape | None:
    """Headings such as 'SVM~Accuracy' and 'acc_iris' pair a metric with its owner, and several owners share one."""
    split = {column: place for column in view.others if (place := _owner_and_metric(column))}
    split = {column: place for column, place in split.items() if place[1] not in view.others}  # 'acc_norm' by 'acc'
    if len(split) < 2:
        return None
    columns = [c for c in number_columns(view) if not describes_dataset(c)]
    owners_of: dict[str, list[str]] = {}
    for owner, metric in (split[column] for column in columns if column in split):
        owners_of.setdefault(metric, []).append(owner)
    scored = [owners for metric, owners in owners_of.items() if not is_a_cost(metric) and not is_spread(metric)]
    owners = max(scored, key=len, default=[])
    if len(set(owners)) < 2 or any(map(is_qualifier, owners)):
        return None
    places: Places = {c: ((split[c][0],), split[c][1]) for c in columns if c in split and split[c][0] in owners}
    rest = [c for c in columns if c not in places and not is_setting(c) and not is_a_cost(c)]
    if any(map(known_metric, rest)):
        return None
    metrics = {metric for _, metric in places.values()}
    if len(scored) == 1 and any(not names_a_metric(column) and not summary_kind(column) for column in rest):
        return None  # 'MCC-Bayes' and 'MCC-Boost' beside 'SVM' are methods, and so is that one
    features = {
        "paired headings": 1.0,
        "paired headings: every owner has every metric": len(places) == len(owners) * len(metrics),
        "paired headings: several metrics": len(metrics) > 1,
        "paired headings: the share of scores left out": len(rest) / len(columns),
        "paired headings: a method is left out": any(map(is_like_a_method, rest)),
        "paired headings: a metric is left out": any(map(names_a_metric, rest)),
    }
    return Shape(places, features=features)


def _owner_and_metric(column: str) -> tuple[str, str] | None:
    """Cut 'SVM (F1)' into 'SVM' and 'F1', whichever comes first."""
    if known_metric(column):
        return None
    separators = "~" if "~" in column else SEPARATORS
    cuts = [i for i, letter in enumerate(column) if letter in separators][:_MOST_CUTS]
    edges = SEPARATORS.strip("()")
    halves = [(column[:i].strip(edges), column[i + 1 :].strip(edges)) for i in cuts]
    for owner, metric in [*halves, *((right, left) for left, right in reversed(halves))]:
        is_a_name = owner.count("(") <= owner.count(")") and not (" - " in owner and names_a_metric(owner))
        bare = " ".join(word for word in words_of(metric) if not is_spread(word))
        if owner and is_a_name and not is_spread(owner) and known_metric(bare):
            return _without_stray_bracket(owner), _without_stray_bracket(metric)
    return None


def _without_stray_bracket(name: str) -> str:
    name = name.removeprefix("(")
    return name if "(" in name else name.removesuffix(")")
