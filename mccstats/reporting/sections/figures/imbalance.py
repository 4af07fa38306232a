"""Results against the imbalance ratio."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.imbalance import FEWEST_DATASETS, WINDOW_STARTS, WINDOW_WIDTH
from mccstats.display.words import count
from mccstats.reporting.sections.figures.style import (
    BETTER,
    FAINT,
    GREY,
    INK,
    LINE,
    NAME,
    NARROW,
    SERIES,
    Plot,
    text_width,
    width_of,
    wrapped,
)
from mccstats.reporting.sections.tables.imbalance import bin_name
from mccstats.reporting.wording.terms import (
    unit_name,
)

_LEGEND_ROOM = 130

Draw = Callable[[Analysis, Axes], Axes]


def _methods(c: Analysis) -> tuple[list[str], list[str]]:
    """As many methods as there are marker styles, and their labels."""
    methods = c.shown_methods(len(SERIES))
    return methods, wrapped(methods, _LEGEND_ROOM)


def _finish(c: Analysis, ax: Axes, xlabel: str) -> Axes:
    ax.set_xlabel(xlabel)
    ax.set_ylabel(f"Mean {c.metric.label[:30]}", parse_math=False)
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    labels = _methods(c)[1]
    beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    legend = ax.legend(
        ax.lines[: len(labels)], [""] * len(labels), **beside if width_of(ax) > NARROW else {"fontsize": 7}
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):  # a leading _ would hide a label
        text.set(text=label, **NAME)
    return ax


def plot_bins(c: Analysis, ax: Axes) -> Axes:
    """Each method's mean in each bin of the imbalance ratio."""
    table, methods = c.by_imbalance, _methods(c)[0]
    bins = table.drop_duplicates("ir_low")
    x = np.arange(len(bins))
    for i, (method, style) in enumerate(zip(methods, SERIES, strict=False)):
        rows = table[table["method"] == method]
        at, enough = x + 0.7 * ((i + 0.5) / len(methods) - 0.5), rows["enough"].to_numpy()
        ax.vlines(at[enough], rows["conf_low"][enough], rows["conf_high"][enough], color=style["color"], lw=0.8)
        ax.plot(at, rows["mean"], ls="none", color=style["color"], marker=style["marker"])
    for thin in x[~bins["enough"].to_numpy()]:
        ax.axvspan(thin - 0.5, thin + 0.5, color=FAINT, lw=0, zorder=0)
    names = [
        f"{bin_name(low, high)}\nn = {n}"
        for low, high, n in bins[["ir_low", "ir_high", "n_datasets"]].itertuples(False)
    ]
    ax.set_xticks(x, names, size=min(8.5, 55 / len(bins)), **NAME)
    ax.set_xlim(-0.5, len(bins) - 0.5)
    return _finish(c, ax, "Imbalance ratio (n datasets)")


def plot_windows(c: Analysis, ax: Axes) -> Axes:
    """Each method's mean in the sliding windows, with each window's number of datasets along the top."""
    table, starts = c.imbalance_windows, np.array(WINDOW_STARTS, dtype=float)
    for i, (method, style) in enumerate(zip(_methods(c)[0], SERIES, strict=False)):
        means = table[table["method"] == method].set_index("ir_low")["mean"].reindex(starts)
        ax.plot(starts, means, ms=2.8, zorder=10 - i, **style)
    windows = table.drop_duplicates("ir_low")
    top, turn = ax.get_xaxis_transform(), 90 * (windows["n_datasets"].max() > 99)
    for start, n in windows[["ir_low", "n_datasets"]][:: 1 if width_of(ax) > NARROW else 3].itertuples(False):
        ax.text(start, 1.02, str(n), transform=top, size=6, ha="center", va="bottom", rotation=turn)
    ax.text(0, 1.02, "n", transform=top, size=7, ha="right", va="bottom")
    thin = ~np.isin(starts, windows["ir_low"][windows["enough"]])
    edges = np.flatnonzero(np.diff(np.r_[False, thin, False])).reshape(-1, 2) + 0.5
    for left, right in edges:
        ax.axvspan(left, right, color=FAINT, lw=0, zorder=0)
    ax.set(xlim=(0.5, starts[-1] + 0.5), xticks=[1, 10, 20, 30, 40])
    return _finish(c, ax, f"Window [IR, IR + {WINDOW_WIDTH}], by its lower end")


def plot_trend(c: Analysis, ax: Axes, rival: str) -> Axes:
    """The focus minus a rival against log IR, with the fitted line."""
    pair = c.focus_verdicts.index[c.focus_verdicts["method_b"] == rival][0]
    rows = c.datasets.assign(estimate=np.subtract(*(side[pair] for side in c.contest.means))).dropna(subset="estimate")
    trends = c.imbalance_trend
    fit = trends[(trends["method_a"] == c.focus) & (trends["method_b"] == rival)].iloc[0]
    x = np.log2(rows["imbalance_ratio"])
    ends = np.array([x.min(), x.max()])
    ax.axhline(0, color=INK, lw=0.6)
    ax.plot(x, rows["estimate"], ls="none", marker="o", ms=3.2, mec=GREY, mfc="none", mew=0.7)
    ax.plot(ends, fit["intercept"] + fit["estimate"] * ends, color=BETTER, lw=1.4)
    first, last = math.floor(ends[0]), math.ceil(ends[1])
    ticks = range(first, last + 1, max((last - first) // 8, 1))
    ax.set_xticks(ticks, [f"{2.0**tick:g}" for tick in ticks])
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.set(xlabel="Imbalance ratio (log scale)", ylabel="Log ratio" if c.contest.scores.ratio_scale else "Difference")
    return ax


def _with_legend(
    c: Analysis, name: str, title: str, note: str, draw: Draw, bottom: float, top: float
) -> Iterator[Plot]:
    if len(c.datasets) == 1:
        return
    methods, labels = _methods(c)
    right = max(map(text_width, labels)) + 42
    height = max(165, sum(LINE * (label.count("\n") + 1.45) for label in labels) + 30)
    part = f" Shown: {count(len(methods), 'method')} of {len(c.methods)}." if len(methods) < len(c.methods) else ""
    grey = f"Grey ground: fewer than {FEWEST_DATASETS} {unit_name(c)}s, which supports no conclusion.{part}"
    yield Plot(name, title, f"{note} {grey}", partial(draw, c), height, (46, bottom, right, top))


def bins_plot(c: Analysis, most: int | None) -> Iterator[Plot]:
    note = f"Lines are {c.level} intervals of the mean over datasets; their overlap is no test of a pair."
    return _with_legend(c, "bins", "Means by imbalance ratio", note, plot_bins, bottom=45, top=6)


def windows_plot(c: Analysis, most: int | None) -> Iterator[Plot]:
    note = "n counts each window's datasets. Windows overlap, so neighbours are not separate evidence."
    return _with_legend(c, "windows", "Means in sliding windows", note, plot_windows, bottom=30, top=18)


def trend_plot(c: Analysis, most: int | None) -> Iterator[Plot]:
    trends = c.imbalance_trend[c.imbalance_trend["method_a"] == c.focus]
    for rival in trends["method_b"][:1] if len(c.by_imbalance) else ():
        title = f"{c.focus} minus {rival}, against the imbalance ratio"
        note = "A dot is a dataset; the line is the least-squares fit."
        yield Plot("trend", title, note, partial(plot_trend, c, rival=rival), 140, (46, 30, 14, 6))
