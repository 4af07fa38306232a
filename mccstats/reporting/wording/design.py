"""What was compared and how it was split, in words."""

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.design import Basis, Design, Kind, Span, Splits
from mccstats.analysis.scores.sources import Sources
from mccstats.display.words import count, listing
from mccstats.metrics.catalog import Metric

_BASES = {Basis.STATED: ", as stated", Basis.SIZES: ", from the split sizes", Basis.FOLDS: ", from the fold column"}


def scope_line(a: Analysis) -> str:
    """What was compared, in one line."""
    size = f"{count(len(a.methods), 'method')} on {count(len(a.datasets), 'dataset')}"
    size += f" from {count(len(a.sources.names), 'source')}" if a.sources else ""
    return f"{size}; {describe_design(a.design)}. Metric: {a.metric.label} ({direction(a.metric)}). α = {a.alpha:g}."


def short_scope_line(a: Analysis) -> str:
    """Say what was compared, for page one, without the metric and α that the page gives elsewhere."""
    size = count(len(a.methods), "method")
    size += "" if a.design.of_test_rows else f", {count(len(a.datasets), 'dataset')}"
    size += f" from {count(len(a.sources.names), 'source')}" if a.sources and not a.design.of_test_rows else ""
    return f"{a.results.name}: {size}, {describe_design(a.design, with_basis=False)}."


def direction(metric: Metric) -> str:
    return "direction unknown" if metric.assumed else metric.direction


def how_read(a: Analysis) -> list[str]:
    by_direction: dict[str, list[str]] = {}
    for metric in a.metrics:
        by_direction.setdefault(direction(metric), []).append(metric.label)
    directions = "; ".join(f"{listing(labels, len(labels))} ({way})" for way, labels in by_direction.items())
    unnamed = a.results.unnamed == a.metric.name and a.metric.key
    source = (
        ["The table does not name its metric; the name is taken from its caption or the file's name."]
        if unnamed
        else []
    )
    return [*a.results.notes, *source, f"Design: {describe_design(a.design)}.", f"Metrics: {directions}."]


def describe_design(design: Design, *, with_basis: bool = True) -> str:
    """Say how the scores were made, as by cross-validation. `with_basis` adds how that is known."""
    if design.kind is Kind.MEANS:
        return "one value for each method and dataset"
    if design.of_test_rows:
        return _test_rows(design)
    parts = []
    for splits in design.splits:
        basis = _BASES.get(splits.basis, "") if with_basis else ""
        share = f" ({count(splits.n_datasets, 'dataset')})" if len(design.splits) > 1 else ""
        parts.append(_splits(design.kind, splits) + basis + share)
    return "means and SDs of " * design.summarised + listing(parts)


def test_on_a_dataset(a: Analysis) -> str:
    """Name the test that compares two methods within one dataset."""
    if a.design.of_test_rows:
        return a.design.test_within
    fixed_split = a.design.kind is Kind.FIXED_SPLIT
    if a.design.summarised:
        return ("Welch's" if fixed_split else "corrected") + " t-test from the means and SDs"
    if not fixed_split:
        return "corrected resampled t-test"
    unshared = a.paired.scores.partial(a.paired.grid).any()
    return "paired t-test, or Welch's where the runs differ" if unshared else "paired t-test"


def _test_rows(design: Design) -> str:
    rows = design.test_rows[~np.isnan(design.test_rows)]
    text = "one test set" if design.ratio.size == 1 else count(design.ratio.size, "test set")
    text += f" of {span(Span.of(rows), ',.0f')} rows" if rows.size else ""
    text += f" ({design.n_positive:,} positive)" if design.n_positive else ""
    text += f" from {count(design.n_subjects, 'subject')}" if design.n_subjects else ""
    text += f", over {design.n_runs:,} seeds" if design.n_runs > 1 else ""
    return f"{'predictions' if design.kind is Kind.TEST_SET else 'scores with standard errors'} for {text}"


def _splits(kind: Kind, splits: Splits) -> str:
    match splits.basis:
        case Basis.STATED:
            return _stated(kind, splits)
        case Basis.SIZES:
            return _sized(splits) + _kept_together(splits)
        case Basis.FOLDS:
            return _resamples(splits)
        case Basis.ASSUMED:
            return f"{span(splits.resamples)} resamples, assumed to be random half-and-half splits"


def _stated(kind: Kind, splits: Splits) -> str:
    n, percent = span(splits.resamples), 100 * splits.test_share.low
    if kind is Kind.FIXED_SPLIT:
        return f"{n} reruns on one fixed split"
    if kind is Kind.HOLDOUT:
        return f"{n} random {100 - percent:.4g}/{percent:.4g} splits"
    return f"{n} folds of {span(splits.folds)}-fold cross-validation"


def _sized(splits: Splits) -> str:
    if splits.by_time:
        return f"{span(splits.resamples)} splits by time, each tested on rows later than those it trains on"
    percent = Span(round(100 * splits.test_share.low), round(100 * splits.test_share.high))
    return f"{_resamples(splits)} with {span(percent)}% of the rows tested"


def _kept_together(splits: Splits) -> str:
    kept = splits.kept_together
    units = ["copies of a row" if name == "copies" else f"rows with the same {name}" for name in sorted(set(kept))]
    where = f" in {count(len(kept), 'dataset')}" if len(kept) < splits.n_datasets else ""
    return f", keeping {listing(units, 3)} together{where}" if kept else ""


def _resamples(splits: Splits) -> str:
    if splits.folds.high == 1:
        return f"{span(splits.resamples)} resamples"
    if splits.resamples.high < splits.repeats.low * splits.folds.low:  # as where repeated splits count once
        return f"{span(splits.resamples)} splits of {span(splits.folds)}-fold cross-validation"
    repeats = f"{span(splits.repeats)} × " if splits.repeats.high > 1 else ""
    return f"{repeats}{span(splits.folds)}-fold cross-validation"


def span(values: Span, form: str = "g") -> str:
    """Write a range as '5 to 10', or as '10' where its ends are the same."""
    return " to ".join(dict.fromkeys(format(end, form) for end in (values.low, values.high)))


def describe_sources(sources: Sources) -> str:
    return count(len(sources.names), "source") + (", judging by the names" if sources.guessed else "")
