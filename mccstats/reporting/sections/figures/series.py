"""Several methods in one figure, each with its own pen."""

from collections.abc import Mapping

from mccstats.analysis.analyse import Analysis
from mccstats.reporting.drawing.chart import GAP, KEY, PENS, Pen
from mccstats.reporting.drawing.lettering import labels_for


def series(a: Analysis, most: int | None) -> dict[str, Pen]:
    """At most as many methods as there are pens."""
    return dict(zip(a.shown_methods(min(most or len(PENS), len(PENS))), PENS, strict=False))


def legend(pens: Mapping[str, Pen], width: float) -> list[tuple[str, Pen]]:
    labels = labels_for(list(pens), 0.8 * width - KEY - GAP, most_lines=1)
    return list(zip(labels, pens.values(), strict=True))


def shown_note(a: Analysis, most: int | None) -> str:
    n = len(series(a, most))
    return f" Shown: {n} of {len(a.methods)} methods." if n < len(a.methods) else ""
