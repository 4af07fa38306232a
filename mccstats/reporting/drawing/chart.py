"""What a figure shows, before it has a format. All sizes are in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mccstats.reporting.drawing.lettering import FONT_SIZE, LINE, n_lines, text_width

WIDTH = 482.0  # the report's text block
HALF = 234.0  # one of two panels in it, a column of an article, or a phone
INK, GREY, PALE, FAINT, PAPER = "#1a1a1a", "#666666", "#b4b4b4", "#ececec", "#ffffff"
BETTER, WORSE = "#0b5394", "#c4560a"
TICK, GAP, KEY = 3.0, 4.0, 20.0  # a tick's length, the space beside a label, and a legend's sample
_MARGIN = 0.05  # of the data's span, at each end of an axis
_ROUND_STEPS = (1, 2, 5, 10)

Anchor: TypeAlias = Literal["start", "middle", "end"]


@dataclass(frozen=True)
class Pen:
    """The look of a line or a dot.

    `marker` is one of matplotlib's 'os^Dv*'. `dash` has the lengths of the dashes and gaps, in line widths.
    """

    color: str = INK
    width: float = 0.7
    dash: tuple[float, ...] = ()
    marker: str = ""
    size: float = 4.0
    hollow: bool = False


# Okabe and Ito's colours. Each also has its own marker and dash, for print without colour.
PENS = [
    Pen("#0072b2", 1.1, (), "o"),
    Pen("#d55e00", 1.1, (4, 1.6), "s"),
    Pen(INK, 1.1, (1, 1.6), "^"),
    Pen("#009e73", 1.1, (6, 1.6, 1, 1.6), "D"),
    Pen("#cc79a7", 1.1, (6, 1.5, 1, 1.5, 1, 1.5), "v"),
    Pen("#e69f00", 1.1, (8, 3), "*"),
]


@dataclass(frozen=True)
class Line:
    """A line through points, which breaks at a NaN. `role` is its label on matplotlib's axes."""

    x: ArrayLike
    y: ArrayLike
    pen: Pen = Pen()
    role: str = ""


@dataclass(frozen=True)
class Dots:
    """A marker at each point. On a screen, pointing at one shows its entry in `names`."""

    x: ArrayLike
    y: ArrayLike
    pen: Pen
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Boxes:
    """Filled rectangles. `corners` has a row of left, bottom, right and top for each."""

    corners: ArrayLike
    color: str


@dataclass(frozen=True)
class Label:
    """A text whose lines are centred on the height `y`."""

    x: float
    y: float
    text: str
    anchor: Anchor = "middle"
    color: str = INK
    size: float = FONT_SIZE


Mark: TypeAlias = Line | Dots | Boxes | Label


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, pen: Pen) -> Line:
    """Make one `Line` of separate strokes, each from (x0, y0) to (x1, y1)."""
    start_x, start_y, end_x, end_y, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return Line(np.column_stack([start_x, end_x, gap]).ravel(), np.column_stack([start_y, end_y, gap]).ravel(), pen)


@dataclass(frozen=True)
class Axis:
    """A linear axis. `start` is the value at its left end, or at its bottom."""

    start: float
    end: float
    ticks: Sequence[tuple[float, str]] = ()
    label: str = ""

    @classmethod
    def around(cls, values: ArrayLike, label: str = "", most_ticks: int = 5, unit: str = "") -> "Axis":
        """Make an axis that holds all the finite values, with ticks at round numbers."""
        finite = np.asarray(values, dtype=float)
        finite = finite[np.isfinite(finite)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        size = max(abs(low), abs(high))
        margin = _MARGIN * (high - low if high - low > 1e-9 * size else size or 1)
        low, high = low - margin, high + margin
        decade = 10.0 ** math.floor(math.log10((high - low) / most_ticks))
        steps = [factor * decade for factor in _ROUND_STEPS]
        options = [np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step for step in steps]
        enough = [ticks for ticks in options if ticks.size > 1]
        ticks = next((ticks for ticks in enough if ticks.size <= most_ticks), enough[-1])
        return cls(low, high, [(tick, f"{tick:.10g}{unit}".replace("-", "−")) for tick in ticks.tolist()], label)

    @classmethod
    def of_rows(cls, labels: Sequence[str]) -> "Axis":
        """Make an upright axis with a tick for each label, the first at the top."""
        return cls(len(labels) - 0.5, -0.5, list(enumerate(labels)))

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.ticks]


@dataclass(frozen=True)
class Chart:
    """A figure that is laid out for one width, and can be drawn as SVG or with matplotlib.

    `height` is that of the area inside the axes. Without `axes`, the marks are placed in points from the top left.
    A `square` chart makes that area as wide as it is high, and centres it.
    """

    width: float
    height: float
    marks: Sequence[Mark]
    axes: tuple[Axis, Axis] | None = None
    legend: Sequence[tuple[str, Pen]] = ()
    square: bool = False

    @property
    def margins(self) -> tuple[float, float, float, float]:
        """The room around the axes at the left, bottom, right and top. The top has the legend."""
        if self.axes is None:
            return 0, 0, 0, 0
        x = self.axes[0]
        left = self.label_room
        bottom = TICK + GAP + LINE * (n_lines(x.texts) + bool(x.label))
        overhang = 0.0
        for value, text in x.ticks[-1:]:
            overhang = text_width(text) / 2 - (x.end - value) / (x.end - x.start) * (self.width - left) / 2
        rows = math.ceil(len(self.legend) / self.legend_columns)
        right = max(overhang, 2)
        if self.square:
            left = right = (self.width - self.height) / 2
        return left, bottom, right, GAP + rows * (LINE + 1)

    @property
    def label_room(self) -> float:
        """The width that the upright axis needs for its ticks and its label."""
        y = self.axes[1] if self.axes else Axis(0, 1)
        return max(map(text_width, y.texts), default=0) + TICK + GAP + (LINE + GAP) * bool(y.label)

    @property
    def legend_step(self) -> float:
        return KEY + GAP + max((text_width(name) for name, _ in self.legend), default=0)

    @property
    def legend_columns(self) -> int:
        """The number of columns that gives the legend as few rows as it can have, evenly filled."""
        n, most = max(len(self.legend), 1), max(int(self.width // self.legend_step), 1)
        return math.ceil(n / math.ceil(n / most))

    @property
    def full_height(self) -> float:
        _, bottom, _, top = self.margins
        return self.height + bottom + top

    @property
    def texts(self) -> list[str]:
        """List every text in the chart, with those of its axes and its legend."""
        on_axes = [text for axis in self.axes or () for text in (*axis.texts, axis.label)]
        labels = [mark.text for mark in self.marks if isinstance(mark, Label)]
        return [*labels, *on_axes, *(name for name, _ in self.legend)]
