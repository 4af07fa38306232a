"""The look of the figures, and their way into a file."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

WIDTH = 482.0  # points: the report's text block
NARROW = 255.0  # an axes of the user's, in one column of two
FONT_SIZE = 8.5
LINE = 1.2 * FONT_SIZE
NAME: dict[str, Any] = {"parse_math": False, "linespacing": 1.1}  # for text that holds a user's words
INK, GREY, FAINT = "#1a1a1a", "#707070", "#e9e9e9"
BETTER, WORSE = "#0b5394", "#c4560a"
# Okabe and Ito's colours. Each also has its own marker and dash, for print without colour.
SERIES: list[dict[str, Any]] = [
    {"color": color, "marker": marker, "linestyle": dash}
    for color, marker, dash in zip(
        ["#0072b2", "#d55e00", "#1a1a1a", "#009e73", "#cc79a7", "#e69f00"],
        "os^Dv*",
        ["-", "--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 3))],
        strict=True,
    )
]
_LONGEST_LABEL = 120
_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.0,
    "lines.markersize": 4,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "mccstats",
    "pdf.fonttype": 42,
}
_NO_METADATA = {"svg": ["Creator", "Date", "Format", "Type"], "pdf": ["CreationDate"], "png": []}


_styling = ContextVar("styling", default=False)


@contextmanager
def styled() -> Iterator[None]:
    """The report's style, whatever the user's own. A viewer supplies the glyphs that the font lacks.

    Setting it is slow, so a whole report sets it once and the nested calls do nothing.
    """
    if _styling.get():
        yield
        return
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if "backend" not in key}
    with mpl.rc_context(defaults | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        token = _styling.set(True)
        try:
            yield
        finally:
            _styling.reset(token)


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure of a report. `height` and `margins` (left, bottom, right, top) are in points."""

    name: str
    title: str
    note: str
    draw: Callable[[Axes], object]
    height: float
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)

    def render(self, kind: str) -> bytes:
        """The figure as 'svg', 'pdf' or 'png'."""
        left, bottom, right, top = self.margins
        box = (left / WIDTH, bottom / self.height, 1 - (left + right) / WIDTH, 1 - (bottom + top) / self.height)
        with styled():
            figure = Figure(figsize=(WIDTH / 72, self.height / 72))
            self.draw(figure.add_axes(box))
            file = io.BytesIO()
            figure.savefig(file, format=kind, dpi=300, metadata=dict.fromkeys(_NO_METADATA[kind]))
        return file.getvalue()

    def inline_svg(self) -> str:
        """For HTML: no prologue, no IDs that two figures would share, and a font that browsers have."""
        svg = self.render("svg").decode()
        svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
        return re.sub(r"""(style="[^"<>]*)'STIXGeneral'""", r"\1'STIXGeneral', 'Times New Roman', Times, serif", svg)


@lru_cache(maxsize=1024)
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """The widest line, in points. A wide East Asian letter, which the font lacks, counts as a square."""
    font = FontProperties(family=["STIXGeneral"], size=size)
    lines = re.sub("[\u2e80-\U0010ffff]", "W", text).split("\n")
    return max(float(text_to_path.get_text_width_height_descent(line, font, False)[0]) for line in lines)


def wrapped(names: Sequence[str], room: float, size: float = FONT_SIZE) -> list[str]:
    """Names broken into lines that fit. One that is too long even for that loses its middle."""
    half = _LONGEST_LABEL // 2
    labels = []
    for name in names:
        name = name if len(name) <= _LONGEST_LABEL else f"{name[:half]}…{name[-half:]}"
        label, letters = name, len(name)
        while letters > 1 and (width := text_width(label, size)) > room:
            letters = min(int(letters * room / width), letters - 1) or 1
            label = textwrap.fill(name, letters)
        labels.append(label)
    return labels


def n_lines(labels: Sequence[str]) -> int:
    return max(label.count("\n") + 1 for label in labels)


def width_of(ax: Axes) -> float:
    """In points."""
    return float(ax.bbox.width * 72 / ax.figure.dpi)
