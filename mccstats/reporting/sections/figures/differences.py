"""Each dataset's difference between two methods."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from mccstats.analysis.conclusions import Analysis
from mccstats.display.words import count
from mccstats.reporting.sections.figures.style import BETTER, GREY, INK, NAME, WORSE, Plot, text_width, width_of
from mccstats.reporting.wording.terms import (
    terms,
)

_MOST_RIVALS = 4
_MOST_NAMED, _LONGEST_NAME, _NAME_SIZE = 64, 32, 6.5


def rows_against(c: Analysis, rival: str) -> pd.DataFrame:
    """The focus against one rival on each dataset, by the corrected test where there is one."""
    rows = c.focus_per_dataset
    return rows[(rows["method_b"] == rival) & (rows["test"] != "classic")].dropna(subset="estimate")


def _named(rows: pd.DataFrame) -> bool:
    return len(rows) <= _MOST_NAMED and bool(rows["dataset"].str.len().max() <= _LONGEST_NAME)


def plot_differences(c: Analysis, ax: Axes, rival: str) -> Axes:
    """The focus minus a rival on each dataset, in order of size, with the corrected test's intervals."""
    rows = rows_against(c, rival).sort_values("estimate", kind="stable")
    x = np.arange(len(rows))
    size = 4 if len(rows) <= 100 else 2.8
    ax.axhline(0, color=INK, lw=0.6)
    if c.resampled:
        ax.vlines(x, rows["conf_low"], rows["conf_high"], color="#a8a8a8", lw=size / 5)
    for outcomes, marker, edge, face in (
        (["tie", "untested"], "o", GREY, "white"),
        (["win"], "^", BETTER, BETTER if c.resampled else "white"),
        (["loss"], "v", WORSE, WORSE if c.resampled else "white"),
    ):
        at = rows["outcome"].isin(outcomes).to_numpy()
        ax.plot(x[at], rows["estimate"][at], ls="none", marker=marker, ms=size, mec=edge, mfc=face, mew=0.6)
    ax.set(xlim=(-0.5 - len(rows) / 150, len(rows) - 0.5 + len(rows) / 150), xticks=[], ylabel="Difference")
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if _named(rows) and len(rows) * _NAME_SIZE <= width_of(ax):
        below = ax.get_xaxis_transform()
        for i, name in enumerate(rows["dataset"]):
            ax.text(
                i,
                -0.03,
                name,
                transform=below,
                ha="right",
                va="center",
                size=_NAME_SIZE,
                rotation=90,
                rotation_mode="anchor",
                **NAME,
            )
    else:
        ax.set_xlabel(f"{count(len(rows), 'dataset')}, in order of the difference")
    return ax


def difference_plots(c: Analysis, most: int | None) -> list[Plot]:
    rivals = c.rivals[:_MOST_RIVALS] if len(c.datasets) > 1 else []
    return [_against(c, rival) for rival in rivals if len(rows_against(c, rival))]


def _against(c: Analysis, rival: str) -> Plot:
    rows = rows_against(c, rival)
    bottom = 8 + text_width("\n".join(sorted(rows["dataset"])), _NAME_SIZE) if _named(rows) else 18
    t = terms(c.metric)
    note = (
        f"Lines are {c.level} intervals from the corrected t-test. ▲ significant win, ▼ significant loss, ○ neither."
        if c.resampled
        else f"△ {t.better} mean, ▽ {t.worse} mean, ○ the same. A table of means gives no intervals."
    )
    title = f"{c.focus} minus {rival}, {c.metric.label} on each dataset"
    name = f"differences-{c.methods.index(rival) + 1}"
    return Plot(name, title, note, partial(plot_differences, c, rival=rival), 115 + bottom, (46, bottom, 4, 6))
