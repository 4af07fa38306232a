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
    """One of the report's own figures, as `figure` gives it.

    It is laid out anew for each width, so that its type keeps its size.

    Attributes
    ----------
    name, title, note : str
        The name of its file, its title, and how to read it.
    chart : callable
        It lays the figure out for a width in points, of which an inch has 72.

    Examples
    --------
    >>> import mccstats as ms
    >>> c = ms.compare({"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}, metric="f1", design="cv")
    >>> b'width="240.0pt"' in ms.compose.figure(c, "ranks").render("svg", width=240)
    True
    """

    name: str
    title: str
    note: str
    chart: Callable[[float], Chart]

    def render(self, kind: str, width: float = WIDTH) -> bytes:
        """Give the bytes of an 'svg', 'pdf' or 'png' file with the figure at this width, in points."""
        chart = self.chart(width)
        if kind == "svg":
            return to_svg(chart).encode()
        from mccstats.reporting.drawing.axes import draw_chart, to_file

        return to_file(partial(draw_chart, chart), kind, width, chart.full_height, chart.margins)


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure of your own in a `Document`, drawn with matplotlib in the report's style.

    `SERIES` has the report's colours, markers and dashes, as keywords of `Axes.plot`.

    Parameters
    ----------
    name, title, note : str
        A short name, the figure's title, and how to read it.
    draw : callable
        It takes a matplotlib `Axes` and draws on it.
    height : float
        The figure's height in points, of which an inch has 72.
    margins : tuple of float, optional
        The room for labels at the left, bottom, right and top, in points.

    Examples
    --------
    >>> from mccstats.compose import SERIES, Plot
    >>> def draw(ax):
    ...     ax.plot([100, 200, 400], [0.61, 0.70, 0.74], **SERIES[0])
    ...     ax.set_xlabel("Training rows")
    >>> plot = Plot("learning", "Learning curve", "", draw, height=150, margins=(30, 30, 5, 5))
    >>> b"Training rows" in plot.render("svg")
    True
    """

    name: str
    title: str
    note: str
    draw: "Callable[[Axes], object]"
    height: float
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)

    def render(self, kind: str, width: float = WIDTH) -> bytes:
        """Give the bytes of an 'svg', 'pdf' or 'png' file with the figure at this width, in points."""
        from mccstats.reporting.drawing.axes import to_file

        return to_file(self.draw, kind, width, self.height, self.margins)

    def inline_svg(self) -> str:
        """Give the SVG to put inside HTML, with no prologue, no IDs that could clash, and a font that browsers have."""
        svg = self.render("svg").decode()
        svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
        return re.sub(rf"""(style="[^"<>]*'{FONT}')""", r"\1, Verdana, sans-serif", svg)
