"""By how much one method is ahead of another: on each dataset, by source, and at each level of a factor."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import dataset_leads
from mccstats.display.numbers import fixed
from mccstats.display.words import count
from mccstats.reporting.drawing.chart import PALE, Axis, Chart, Line, Mark, Pen, segments
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.sections.figures.parts import (
    interval_lines,
    lead_axis,
    lead_unit,
    outcome_dots,
    row_chart,
    zero_line,
)
from mccstats.reporting.wording.terms import lead_of, narrower_claims, terms

MOST_ROWS = 10  # datasets or levels that are named in a figure
_MOST_RIVALS, _MOST_SOURCES = 4, 5
_HEIGHT = 120.0
_GOLDEN = 0.618  # steps of it spread any number of dots evenly


def _names(a: Analysis, rows: pd.DataFrame) -> list[str]:
    decimals, unit = (1, "%") if lead_unit(a) else (a.decimals, "")
    both = zip(rows["dataset"].tolist(), rows["lead"].tolist(), strict=True)
    return [f"{name}: {fixed(lead, decimals, sign=True)}{unit}" for name, lead in both]


def difference_chart(a: Analysis, rival: str, width: float) -> Chart:
    """Lay out the lead over a rival on each dataset, in order of size, with the corrected test's intervals.

    Where the datasets are few, each gets a row with its name.
    """
    rows = dataset_leads(a, rival).sort_values("lead", kind="stable")
    values, places = [0, *rows[["lead", "low", "high"]].to_numpy().ravel()], np.arange(len(rows))
    if len(rows) <= MOST_ROWS:
        rows = rows[::-1]
        x = lead_axis(a, values, width)
        dots = outcome_dots(rows["lead"], places, rows["outcome"], _names(a, rows), tested=a.tested_within, size=5.5)
        lines = interval_lines(rows["low"], rows["high"], x)
        return row_chart(width, list(rows["dataset"]), [zero_line(len(rows)), lines, *dots], x)
    size = min(max(1.2 * width / len(rows), 2.8), 4.5)
    x = Axis(-0.5 - len(rows) / 80, len(rows) - 0.5 + len(rows) / 80, label=f"{count(len(rows), 'dataset')}, in order")
    marks: list[Mark] = [
        segments(places, rows["low"], places, rows["high"], Pen(PALE, round(size / 5, 2))),
        Line([x.start, x.end], [0, 0], Pen(width=0.6)),
        *outcome_dots(places, rows["lead"], rows["outcome"], _names(a, rows), tested=a.tested_within, size=size),
    ]
    y = Axis.around(values, terms(a.metric).by, unit=lead_unit(a))
    return Chart(width, _HEIGHT, marks, (x, y))


def _marks_note(a: Analysis) -> str:
    t = terms(a.metric)
    if a.tested_within:
        return "▲ significant win, ▼ loss."
    return f"△ {t.better} mean, ▽ {t.worse} mean. Untested."


def difference_plots(a: Analysis, most: int | None) -> Iterator[Drawing]:
    note = f"{_marks_note(a)} Lines are {a.level} intervals." if a.tested_within else _marks_note(a)
    for rival in a.rivals[:_MOST_RIVALS] if len(a.datasets) > 1 else ():
        if (a.paired.scores.n[:, [a.methods.index(a.focus), a.methods.index(rival)]] > 0).all(axis=1).any():
            name, title = f"differences-{a.methods.index(rival) + 1}", f"{a.focus} against {rival}, by dataset"
            yield Drawing(name, title, note, partial(difference_chart, a, rival))


def source_chart(a: Analysis, rival: str, width: float) -> Chart:
    """Lay out the lead on each dataset, in a row for each of the largest sources and one row for the rest."""
    rows = dataset_leads(a, rival).sort_values("dataset")
    sizes = rows["source"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    named = sizes if len(sizes) <= _MOST_SOURCES else sizes[: _MOST_SOURCES - 1]
    names = [*map(str, named.index), *([f"{len(sizes) - len(named)} others"] if len(named) < len(sizes) else [])]
    places = named.index.get_indexer(pd.Index(rows["source"])) % len(names)
    scatter = 0.56 * (np.arange(len(rows)) * _GOLDEN % 1 - 0.5)
    dots = outcome_dots(
        rows["lead"], places + scatter, rows["outcome"], _names(a, rows), tested=a.tested_within, size=4
    )
    x = lead_axis(a, rows["lead"], width)
    return row_chart(width, names, [zero_line(len(names)), *dots], x, _HEIGHT)


def source_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    if len(dataset_leads(a, rival := a.rivals[0])):
        note = f"Each mark is a dataset. {_marks_note(a)}"
        yield Drawing("by-source", f"{a.focus} against {rival}, by source", note, partial(source_chart, a, rival))


def _levels(a: Analysis, rival: str) -> pd.DataFrame:
    return a.by_level[(a.by_level["method_a"] == a.focus) & (a.by_level["method_b"] == rival)]


def level_chart(a: Analysis, rival: str, width: float) -> Chart:
    rows = _levels(a, rival)[:MOST_ROWS]
    lead, *ends = (np.array([lead_of(a, gap) for gap in rows[n]]) for n in ("estimate", "conf_low", "conf_high"))
    x = lead_axis(a, [lead, *ends], width)
    names = list(rows["level"])
    dots = outcome_dots(lead, np.arange(len(rows)), rows["outcome"], names, size=5.5)
    return row_chart(width, names, [zero_line(len(rows)), interval_lines(ends[0], ends[1], x), *dots], x)


def level_plots(a: Analysis, most: int | None) -> Iterator[Drawing]:
    t = terms(a.metric)
    for rival in a.rivals[:_MOST_RIVALS]:
        rows = _levels(a, rival)
        note = f"▲ {t.better}, ▼ {t.worse}, ○ undecided. Lines are {a.level} intervals."
        note += (
            f" For {count(n, 'level')}, that holds only on these datasets." if (n := narrower_claims(a, rows)) else ""
        )
        note += f" The first {MOST_ROWS} of {len(rows)} levels." if len(rows) > MOST_ROWS else ""
        name = f"by-level-{a.methods.index(rival) + 1}"
        title = f"{a.focus} against {rival}, by {a.results.options['within']}"
        yield Drawing(name, title, note, partial(level_chart, a, rival))
