"""The two kinds of figure in a document: the report's own, and one that a caller draws with matplotlib."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from mccstats.reporting.drawing.chart import PENS, WIDTH, Chart
from mccstats.reporting.drawing.lettering import FONT
from mccstats.reporting.drawing.svg import to_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The report's pens, as keywords of matplotlib's `plot`.
SERIES: list[dict[str, Any]] = [
    {"color": pen.color, "marker": pen.marker, "linestyle": (0, pen.dash) if pen.dash else "-"} for pen in PENS
]


@dataclass(frozen=True, eq=False)
class Drawing:
    """A figure that lays itself out anew for each width, so that its type keeps its size. Widths are in points."""

    name: str
    title: str
    note: str
    chart: Callable[[float], Chart]

    def render(self, kind: str, width: float = WIDTH) -> bytes:
        """The figure as 'svg', 'pdf' or 'png'."""
        chart = self.chart(width)
        if kind == "svg":
            return to_svg(chart).encode()
        from mccstats.reporting.drawing.axes import draw_chart, to_file

        return to_file(partial(draw_chart, chart), kind, width, chart.full_height, chart.margins)


@dataclass(frozen=True, eq=False)
class Plot:
    """What `draw` puts on matplotlib's axes. `height` and `margins` (left, bottom, right, top) are in points."""

    name: str
    title: str
    note: str
    draw: "Callable[[Axes], object]"
    height: float
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)

    def render(self, kind: str, width: float = WIDTH) -> bytes:
        """The figure as 'svg', 'pdf' or 'png'."""
        from mccstats.reporting.drawing.axes import to_file

        return to_file(self.draw, kind, width, self.height, self.margins)

    def inline_svg(self) -> str:
        """For HTML: no prologue, no IDs that two figures would share, and a font that browsers have."""
        svg = self.render("svg").decode()
        svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
        return re.sub(rf"""(style="[^"<>]*'{FONT}')""", r"\1, Verdana, sans-serif", svg)
