"""A `Chart` on matplotlib's axes, and matplotlib's figures as files."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mccstats.reporting.drawing.chart import GAP, INK, PAPER, TICK, Boxes, Chart, Dots, Label, Line, Mark, Pen
from mccstats.reporting.drawing.lettering import FONT, FONT_SIZE

_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
_STYLE: dict[Any, Any] = {
    "font.family": FONT,
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.labelpad": 2,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 4,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "mccstats",
    "pdf.fonttype": 42,
    **{
        f"{axis}tick.major.{name}": size
        for axis in "xy"
        for name, size in (("width", 0.6), ("size", TICK), ("pad", GAP / 2))
    },
}
_NO_METADATA = {"svg": ["Creator", "Date", "Format", "Type"], "pdf": ["CreationDate"], "png": []}


def to_file(
    draw: Callable[[Axes], object], kind: str, width: float, height: float, margins: tuple[float, float, float, float]
) -> bytes:
    """Run `draw` on new axes and return the file's bytes. The style is the report's, whatever the user has set."""
    left, bottom, right, top = margins
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if "backend" not in key}
    file = io.BytesIO()
    with mpl.rc_context(defaults | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(figsize=(width / 72, height / 72))
        draw(figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height)))
        figure.savefig(file, format=kind, dpi=300, metadata=dict.fromkeys(_NO_METADATA[kind]))
    return file.getvalue()


def draw_chart(chart: Chart, ax: Axes) -> Axes:
    font: dict[str, Any] = {"family": families_for(chart.texts), "parse_math": False}
    for order, mark in enumerate(chart.marks):
        _draw(mark, ax, 1 + order / len(chart.marks), font)
    if chart.axes is None:
        ax.set_axis_off()
        ax.set(xlim=(0, chart.width), ylim=(chart.height, 0))
        return ax
    for own, axis in zip((ax.xaxis, ax.yaxis), chart.axes, strict=True):
        own.set_ticks([at for at, _ in axis.ticks], axis.texts, size=FONT_SIZE, **font)
        own.set_label_text(axis.label, size=FONT_SIZE, **font)
    x, y = chart.axes
    ax.set(xlim=(x.start, x.end), ylim=(y.start, y.end))
    if chart.legend:
        _legend(chart, ax, font)
    return ax


def _stroke(pen: Pen) -> dict[str, Any]:
    return {"color": pen.color, "lw": pen.width, "ls": (0, pen.dash) if pen.dash else "-", "solid_capstyle": "butt"}


def _marker(pen: Pen) -> dict[str, Any]:
    face, edge = (PAPER, 0.7) if pen.hollow else (pen.color, 0)
    return {"marker": pen.marker, "ms": pen.size, "mec": pen.color, "mfc": face, "mew": edge}


def _draw(mark: Mark, ax: Axes, zorder: float, font: dict[str, Any]) -> None:
    match mark:
        case Line():
            ax.plot(mark.x, mark.y, label=mark.role, zorder=zorder, **_stroke(mark.pen))
        case Dots():
            ax.plot(mark.x, mark.y, ls="none", zorder=zorder, **_marker(mark.pen))
        case Boxes():
            corners = np.reshape(mark.corners, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
            ax.add_collection(PolyCollection(list(corners), facecolors=mark.color, linewidths=0, zorder=zorder))
        case Label():
            place: dict[str, Any] = {"ha": _ALIGNMENTS[mark.anchor], "va": "center_baseline"}
            place["va"] = "center" if "\n" in mark.text else place["va"]
            ax.text(mark.x, mark.y, mark.text, color=mark.color, size=mark.size, **place, **font)


def _legend(chart: Chart, ax: Axes, font: dict[str, Any]) -> None:
    """Draw the legend above the axes, flush with their right end, or centred if they are square."""
    columns = chart.legend_columns
    entries = [entry for column in range(columns) for entry in chart.legend[column::columns]]
    legend = ax.legend(
        [Line2D([], [], **_stroke(pen), **_marker(pen)) for _, pen in entries],
        [""] * len(entries),
        loc="lower center" if chart.square else "lower right",
        bbox_to_anchor=(0.5 if chart.square else 1, 1),
        ncols=columns,
        fontsize=FONT_SIZE,
        frameon=False,
        borderpad=0,
        borderaxespad=0.3,
        labelspacing=0.3,
        handletextpad=0.4,
        columnspacing=0.6,
    )
    for text, (name, _) in zip(legend.get_texts(), entries, strict=True):  # a leading _ would hide a label
        text.set(text=name, **font)


@cache
def _letters_in(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # matplotlib's list of fonts can be out of date
        return frozenset()


@cache
def _fonts() -> list[font_manager.FontEntry]:
    """List the installed upright fonts, the report's first.

    matplotlib keeps its list from run to run, so fonts that were installed since are added to it.
    """
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {entry.fname for entry in manager.ttflist}):
        with contextlib.suppress(OSError, RuntimeError, NotImplementedError):  # a font that it cannot use
            manager.addfont(path)
    upright = (
        one for one in manager.ttflist if one.style == "normal" and "LastResort" not in one.name.replace(" ", "")
    )
    return sorted(upright, key=lambda entry: (entry.name != FONT, entry.name))


def families_for(texts: Iterable[str]) -> list[str]:
    """List the font in use, and then as many of the system's fonts as it takes to have every letter of the texts."""
    families = list(mpl.rcParams["font.family"])
    missing = {ord(letter) for text in texts for letter in text if letter.isprintable() and not letter.isascii()}
    missing -= _letters_in(font_manager.findfont(font_manager.FontProperties()))
    for entry in _fonts() if missing else ():
        if missing and (found := missing & _letters_in(entry.fname)):
            families.append(entry.name)
            missing -= found
    if missing:
        advice = "Install a font for that script, such as Noto Sans, or write the figure as SVG."
        warnings.warn(f"No font here has U+{min(missing):04X}, so it is drawn as a box. {advice}", stacklevel=1)
    return families


def width_of(ax: Axes) -> float:
    """Give the width of the axes in points."""
    return float(ax.bbox.width * 72 / ax.figure.dpi)
