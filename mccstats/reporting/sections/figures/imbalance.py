"""Results against the imbalance ratio."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.analysis.summaries.imbalance import WINDOW_STARTS, WINDOW_WIDTH
from mccstats.reporting.drawing.chart import (
    BETTER,
    FAINT,
    GREY,
    HALF,
    Axis,
    Boxes,
    Chart,
    Dots,
    Label,
    Line,
    Mark,
    Pen,
    segments,
)
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import clipped, text_width
from mccstats.reporting.sections.figures.parts import legend, series, shown_note
from mccstats.reporting.wording.terms import unit_name

_HEIGHT, _NARROW_HEIGHT = 120.0, 92.0
_Y_AXIS = 45.0  # about the room that it takes


def _height(width: float) -> float:
    return _NARROW_HEIGHT if width <= HALF else _HEIGHT


def _mean_axis(a: Analysis, values: np.ndarray, width: float) -> Axis:
    return Axis.around(values, clipped(f"Mean {a.metric.label}", 1.5 * _height(width)), 4 if width <= HALF else 6)


def bins_chart(a: Analysis, width: float, most: int | None = None) -> Chart:
    """Lay out each method's mean in each bin of the imbalance ratio. A narrow chart has no intervals."""
    table, pens = a.by_imbalance, series(a, most)
    table, wide = table[table["method"].isin(list(pens))], width > HALF
    bins = table.drop_duplicates("ir_low")
    places, enough = np.arange(len(bins)), bins["enough"].to_numpy()
    means, lows, highs = (table[name].to_numpy().reshape(len(bins), -1).T for name in ("mean", "conf_low", "conf_high"))
    lows, highs = (np.where(enough & wide, ends, np.nan) for ends in (lows, highs))
    y = _mean_axis(a, np.array([means, lows, highs]), width)
    marks: list[Mark] = [Boxes([(at - 0.5, y.start, at + 0.5, y.end) for at in places[~enough]], FAINT)]
    names = [
        f"{low:g}+" if math.isinf(high) else f"{low:g}–{high:g}" for low, high in bins[["ir_low", "ir_high"]].values
    ]
    for i, (method, pen) in reversed(list(enumerate(pens.items()))):
        at = places + 0.4 * wide * ((i + 0.5) / len(pens) - 0.5)
        told = [f"{method}, IR {name}: {mean:.{a.decimals}f}" for name, mean in zip(names, means[i], strict=True)]
        marks += [segments(at, lows[i], at, highs[i], Pen(pen.color)), Line(at, means[i], pen)]
        marks.append(Dots(at, means[i], pen, told))
    ticks = [f"{name}\n({n})" for name, n in zip(names, bins["n_datasets"], strict=True)]
    step = math.ceil(len(ticks) * max(map(text_width, ticks)) / (width - _Y_AXIS))
    x = Axis(-0.5, len(bins) - 0.5, list(enumerate(ticks))[::step], "Imbalance ratio (datasets)")
    return Chart(width, _height(width), marks, (x, y), legend(pens, width))


def windows_chart(a: Analysis, width: float) -> Chart:
    """Each method's mean in the sliding windows, with each window's number of datasets along the top."""
    table, starts, pens = a.imbalance_windows, np.array(WINDOW_STARTS, dtype=float), series(a, None)
    means = table.pivot(index="ir_low", columns="method", values="mean").reindex(starts)[list(pens)].to_numpy().T
    y = _mean_axis(a, means, width)
    y, counts_at = replace(y, end=y.end + 0.14 * (y.end - y.start)), y.end + 0.07 * (y.end - y.start)
    windows = table.drop_duplicates("ir_low")
    thin = ~np.isin(starts, windows["ir_low"][windows["enough"]])
    edges = np.flatnonzero(np.diff(np.r_[False, thin, False])).reshape(-1, 2) + 0.5
    marks: list[Mark] = [Boxes([(left, y.start, right, y.end) for left, right in edges], FAINT)]
    for own, pen in zip(means[::-1], list(pens.values())[::-1], strict=True):
        marks += [Line(starts, own, pen), Dots(starts, own, replace(pen, size=2.8))]
    step = math.ceil(starts.size * (text_width(str(windows["n_datasets"].max())) + 4) / (width - _Y_AXIS))
    counted = windows[["ir_low", "n_datasets"]][step // 2 :: step]
    marks += [Label(start, counts_at, str(n), color=GREY, size=7) for start, n in counted.itertuples(False)]
    ticks = [(tick, str(tick)) for tick in (1, 10, 20, 30, 40)]
    x = Axis(0.5, starts[-1] + 0.5, ticks, f"Window [IR, IR + {WINDOW_WIDTH}], by its lower end")
    return Chart(width, _height(width), marks, (x, y), legend(pens, width))


def trend_chart(a: Analysis, rival: str, width: float) -> Chart:
    """The focus minus a rival against log IR, with the fitted line."""
    pair = a.focus_verdicts.index[a.focus_verdicts["method_b"] == rival][0]
    rows = a.datasets.assign(estimate=np.subtract(*(side[pair] for side in a.paired.means)))
    rows, trends = rows.dropna(subset=["estimate", "imbalance_ratio"]), a.imbalance_trend
    fit = trends[(trends["method_a"] == a.focus) & (trends["method_b"] == rival)].iloc[0]
    logs = np.log2(rows["imbalance_ratio"])
    ends, x = np.array([logs.min(), logs.max()]), Axis.around(logs, "Imbalance ratio (log scale)")
    fitted = fit["intercept"] + fit["estimate"] * ends
    powers = range(math.ceil(x.start), math.floor(x.end) + 1)
    ticks = powers[:: math.ceil(len(powers) * 36 / width)] if len(powers) > 1 else [at for at, _ in x.ticks]
    marks: list[Mark] = [
        Line([x.start, x.end], [0, 0], Pen(width=0.6)),
        Dots(logs, rows["estimate"], Pen(GREY, marker="o", size=3.4, hollow=True), list(rows["dataset"])),
        Line(ends, fitted, Pen(BETTER, 1.4)),
    ]
    y = Axis.around([0, *rows["estimate"], *fitted], "Log ratio" if a.paired.scores.ratio_scale else "Difference")
    x = replace(x, ticks=[(tick, f"{2.0**tick:.4g}") for tick in ticks])
    return Chart(width, _height(width), marks, (x, y))


def _grey(a: Analysis, enough: "np.ndarray") -> str:
    return "" if enough.all() else f" Grey: under {FEWEST_DATASETS} {unit_name(a)}s, inconclusive."


def bins_plot(a: Analysis, most: int | None, *, intervals: bool = True) -> Iterator[Drawing]:
    """Yield the figure of the bins. Without `intervals` its note does not mention them, as suits a narrow figure."""
    if len(a.datasets) > 1:
        note = f"Upright lines, where there is room, are {a.level} intervals. Their overlap is no test." * intervals
        note += _grey(a, a.by_imbalance["enough"].to_numpy()) + shown_note(a, most)
        yield Drawing("bins", "By imbalance ratio", note.strip(), partial(bins_chart, a, most=most))


def windows_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    if len(a.datasets) > 1:
        note = "The numbers at the top count datasets. Windows overlap, so neighbours are not separate evidence."
        note += _grey(a, a.imbalance_windows["enough"].to_numpy()) + shown_note(a, None)
        yield Drawing("windows", "Means in sliding windows", note, partial(windows_chart, a))


def trend_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    trends = a.imbalance_trend[a.imbalance_trend["method_a"] == a.focus]
    for rival in trends["method_b"][:1] if len(a.by_imbalance) else ():
        title = f"{a.focus} minus {rival}, against the imbalance ratio"
        note = "A dot is a dataset. The line is the least-squares fit."
        yield Drawing("trend", title, note, partial(trend_chart, a, rival))
