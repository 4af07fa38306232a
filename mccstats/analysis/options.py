"""The options of a comparison, checked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import isfinite

from mccstats.analysis.verdicts.requested_tests import requested_names
from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.metrics.catalog import PREFERENCE, Metric, describe_metric, match_metric
from mccstats.metrics.consistency import check_class_sizes
from mccstats.reading.options import Assignments, Names, as_assignments
from mccstats.results import Results
from mccstats.stats.equivalence import check_rope

DEFAULT_IR_BINS = (1.0, 3.0, 9.0, 20.0, 50.0)
_LEAST_ALPHA, _MOST_ALPHA = 1e-9, 0.5
ClassSizes = dict[str, tuple[int, int]]  # dataset → positives and negatives
_SIZES_FORM = "POSITIVES:NEGATIVES or DATASET=POSITIVES:NEGATIVES, such as pima=54:100"
_ROWS_FORM = "N or DATASET=N, such as sst2=872"
_EVERY = "*"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `compare` that are not about reading."""

    metric: str | None = None
    reference: str | None = None
    alpha: float = 0.05
    ir_bins: str | Sequence[float] | None = None
    design: str | None = None
    direction: Assignments | None = None
    rope: float | None = None
    detect: float | None = None
    also: Names | None = None
    independent: bool = False
    class_sizes: Assignments | None = None
    test_rows: int | Assignments | None = None
    edges: tuple[float, ...] = field(init=False)
    asked: list[str] = field(init=False)

    def __post_init__(self) -> None:
        if not _LEAST_ALPHA <= self.alpha <= _MOST_ALPHA:
            raise InputError(f"--alpha must lie between 1e-9 and 0.5, such as 0.05; got {self.alpha}.")
        if self.rope is not None:
            check_rope(self.rope)
        if self.detect is not None and not (self.detect > 0 and isfinite(self.detect)):
            raise InputError(
                f"--detect takes a difference above 0 in the metric's units, such as 0.02; got {self.detect}."
            )
        object.__setattr__(self, "edges", bin_edges(self.ir_bins))
        object.__setattr__(self, "asked", requested_names(self.also or ()))

    def recorded(self, metric: str, reference: str | None) -> dict[str, object]:
        """What the provenance shows: the options that always apply, and those that were given."""
        given = {
            name: getattr(self, name)
            for name in ("design", "direction", "rope", "detect", "also", "class_sizes", "test_rows")
        }
        chosen = {name: value for name, value in {"reference": reference, **given}.items() if value or value == 0}
        chosen |= {"independent": True} if self.independent else {}
        return {"metric": metric, "alpha": self.alpha, "ir_bins": list(self.edges), **chosen}


def bin_edges(ir_bins: str | Sequence[float] | None) -> tuple[float, ...]:
    """The lower edges of the bins. The first is always 1, so that no dataset falls outside."""
    if ir_bins is None:
        return DEFAULT_IR_BINS
    try:
        edges = [float(edge) for edge in (ir_bins.split(",") if isinstance(ir_bins, str) else ir_bins)]
    except (TypeError, ValueError):
        edges = []
    if not edges or not all(low < high for low, high in pairwise([-1.0, *edges])):
        raise InputError(f"--ir-bins takes rising numbers, such as 1,9,20; got '{ir_bins}'.")
    return (1.0, *(edge for edge in edges if edge > 1 and isfinite(edge)))


def choose_metrics(results: Results, wanted: str | None, direction: Assignments | None) -> list[Metric]:
    """All metrics with their directions, the main one first."""
    metrics = sorted((describe_metric(name) for name in results.metrics), key=_preference)
    filled = {m.name: results.frame[m.name].count() for m in metrics}
    wanted = wanted or (results.preferred if results.preferred in filled else None)
    if wanted is None:
        ranks = {m.name: (m.kind == "time", m.partition, m.key != "mcc", m.assumed, -filled[m.name]) for m in metrics}
        main = min(ranks, key=lambda name: ranks[name])
    else:
        main = find_metric(wanted, results, "--metric")
    if not filled[main]:
        raise InputError(f"{results.name}: the metric '{main}' has no scores. Choose another with --metric.")
    hinted = [m.name for m in metrics if m.name == results.unnamed and not m.higher_is_better]
    metrics = [replace(m, assumed=True) if m.name in hinted else m for m in metrics]  # a file's name is only a hint
    given = results.directions | _directions(direction or (), main, results)
    metrics = [
        replace(m, higher_is_better=given[m.name], assumed=False) if m.name in given else m
        for m in metrics
        if filled[m.name]
    ]
    labels = [m.label for m in metrics]
    metrics = [replace(m, label=m.name) if labels.count(m.label) > 1 else m for m in metrics]
    return sorted(metrics, key=lambda m: m.name != main)


def _preference(metric: Metric) -> tuple[int, str]:
    return PREFERENCE.index(metric.key) if metric.key else len(PREFERENCE), metric.name.casefold()


def find_metric(wanted: str, results: Results, flag: str) -> str:
    names = list(results.metrics)
    if found := match_metric(wanted, names):
        return found
    aliases = ["fit_time"] if wanted.casefold() == "time" else [f"test_neg_{wanted}", f"neg_{wanted}", f"test_{wanted}"]
    if found := next(filter(None, (match_metric(alias, names) for alias in aliases)), None):
        return found
    raise InputError(f"{flag}: {results.name} has no metric '{wanted}'. {choices(wanted, names)}")


def _directions(direction: Assignments, main: str, results: Results) -> dict[str, bool]:
    if isinstance(direction, str | list | tuple):
        items = [direction] if isinstance(direction, str) else direction
        direction = [item if "=" in item else f"{main}={item}" for item in items]
    given = {}
    for name, value in as_assignments(direction, "--direction", "METRIC=lower"):
        if value.casefold() not in ("higher", "lower"):
            ways = listing(["lower", "higher", "METRIC=lower", "METRIC=higher"], last="or")
            raise InputError(f"--direction takes {ways}; got '{value}'.")
        given[find_metric(name, results, "--direction")] = value.casefold() == "higher"
    return given


def _by_dataset(given: object, datasets: Sequence[str], flag: str, form: str) -> dict[str, str]:
    """Read VALUE or DATASET=VALUE. A value without a dataset is that of every dataset that has none of its own."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        items = map(str, given if isinstance(given, list | tuple) else [given])
        given = [item if "=" in item else f"{_EVERY}={item}" for item in items]
    values = dict(as_assignments(given, flag, form))
    if unknown := [dataset for dataset in values if dataset != _EVERY and dataset not in datasets]:
        raise InputError(f"{flag}: there is no dataset '{unknown[0]}'. {choices(unknown[0], datasets)}")
    return dict.fromkeys(datasets, values.pop(_EVERY)) | values if _EVERY in values else values


def class_sizes_of(given: Assignments | None, datasets: Sequence[str]) -> ClassSizes:
    sizes = {}
    for dataset, text in _by_dataset(given, datasets, "--class-sizes", _SIZES_FORM).items():
        if not (numbers := re.fullmatch(r"([0-9]{1,18}):([0-9]{1,18})", text)):
            raise InputError(f"--class-sizes takes {_SIZES_FORM}; got '{text}'.")
        sizes[dataset] = int(numbers[1]), int(numbers[2])
        check_class_sizes(*sizes[dataset])
    return sizes


def test_rows_of(given: int | Assignments | None, datasets: Sequence[str]) -> dict[str, int]:
    sizes = _by_dataset(given, datasets, "--test-rows", _ROWS_FORM)
    if wrong := [text for text in sizes.values() if not re.fullmatch(r"0*[1-9][0-9]{0,17}", text)]:
        raise InputError(f"--test-rows takes {_ROWS_FORM}; got '{wrong[0]}'.")
    return {dataset: int(text) for dataset, text in sizes.items()}
