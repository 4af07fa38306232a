"""A `Chart` as SVG. This needs no matplotlib, whose import alone takes a third of a small report's time."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats
from mccstats.reporting.drawing.chart import (
    GAP,
    KEY,
    PAPER,
    TICK,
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
from mccstats.reporting.drawing.lettering import FONT, FONT_SIZE, LINE, n_lines

_BASELINE = 0.35  # below the middle of a line, in ems
_CORNERS = {  # of each marker, in halves of its size
    "s": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "^": [(0, -1.1), (1.1, 0.9), (-1.1, 0.9)],
    "v": [(0, 1.1), (1.1, -0.9), (-1.1, -0.9)],
    "D": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "*": [(r * np.sin(k * np.pi / 5), -r * np.cos(k * np.pi / 5)) for k, r in enumerate([1.4, 0.6] * 5)],
}
_SHIFTS = {"start": 0, "middle": -50, "end": -100}  # percent of a label's width


def to_svg(chart: Chart, *, for_print: bool = False) -> str:
    """Write a chart as SVG.

    WeasyPrint sets SVG text letter by letter from the left, so in print, right-to-left labels follow as HTML.
    """
    marks = list(_placed(chart))
    labels = [mark for mark in marks if for_print and isinstance(mark, Label) and _runs_leftwards(mark.text)]
    body = "".join(_element(mark, named=not for_print) for mark in marks if not any(mark is one for one in labels))
    if chart.axes and (upright := chart.axes[1].label):
        middle, left = chart.margins[3] + chart.height / 2, chart.margins[0] - chart.label_room
        body += f'<g transform="rotate(-90)">{_text(Label(-middle, left + LINE / 2, upright))}</g>'
    width, height = f"{chart.width:.1f}", f"{chart.full_height:.1f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'font-family="{FONT},Verdana,sans-serif" font-size="{FONT_SIZE}">{body}</svg>{"".join(map(_as_html, labels))}'
    )


def _runs_leftwards(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _as_html(label: Label) -> str:
    place = f"left:{label.x:.1f}pt;top:{label.y:.1f}pt;transform:translate({_SHIFTS[label.anchor]}%,-50%)"
    return f'<span class="label" style="{place};font-size:{label.size}pt">{escape(label.text)}</span>'


def _placed(chart: Chart) -> Iterator[Mark]:
    """Yield all marks, with those of the axes and the legend, placed in points from the top left."""
    if chart.axes is None:
        yield from chart.marks
        return
    (x, y), (left, _, right, top) = chart.axes, chart.margins
    end, floor = chart.width - right, top + chart.height

    def across(values: ArrayLike) -> Floats:
        return left + _share(x, values) * (end - left)

    def down(values: ArrayLike) -> Floats:
        return floor - _share(y, values) * chart.height

    for mark in chart.marks:
        if isinstance(mark, Boxes):
            x0, y0, x1, y1 = np.reshape(mark.corners, (-1, 4)).T
            yield replace(mark, corners=np.column_stack([across(x0), down(y0), across(x1), down(y1)]))
        elif isinstance(mark, Label):
            yield replace(mark, x=float(across(mark.x)), y=float(down(mark.y)))
        else:
            yield replace(mark, x=across(mark.x), y=down(mark.y))
    xs, ys, rule = across([at for at, _ in x.ticks]), down([at for at, _ in y.ticks]), Pen(width=0.6)
    yield Line([left, left, end], [top, floor, floor], rule)
    yield segments(xs, floor, xs, floor + TICK, rule)
    yield segments(left - TICK, ys, left, ys, rule)
    yield from (Label(left - TICK - 2, at, text, "end") for at, text in zip(ys, y.texts, strict=True))
    for at, text in zip(xs, x.texts, strict=True):
        yield Label(at, floor + TICK + 1 + LINE * n_lines([text]) / 2, text)
    yield Label((left + end) / 2, chart.full_height - LINE / 2 - 1, x.label)
    yield from _legend(chart)


def _share(axis: Axis, values: ArrayLike) -> Floats:
    """Give each value's place along the axis, from 0 to 1. A value beyond an end stops there."""
    return np.asarray(np.clip((np.asarray(values, dtype=float) - axis.start) / (axis.end - axis.start), 0, 1))


def _legend(chart: Chart) -> Iterator[Mark]:
    columns, step = chart.legend_columns, chart.legend_step
    start = max(min(chart.margins[0], chart.width - columns * step), 0)
    if chart.square:
        start = (chart.width - columns * step) / 2
    for i, (name, pen) in enumerate(chart.legend):
        x, y = start + i % columns * step, (i // columns + 0.5) * (LINE + 1)
        if pen.width:
            yield Line([x, x + KEY - GAP], [y, y], pen)
        if pen.marker:
            yield Dots([x + (KEY - GAP) / 2], [y], pen)
        yield Label(x + KEY - 1, y, name, "start")


def _element(mark: Mark, *, named: bool) -> str:
    match mark:
        case Line():
            return _line(mark)
        case Dots():
            return _dots(mark, named=named)
        case Boxes():
            corners = np.reshape(mark.corners, (-1, 4)).tolist()
            path = "".join(f"M{x0:.1f} {y0:.1f}H{x1:.1f}V{y1:.1f}H{x0:.1f}z" for x0, y0, x1, y1 in corners)
            return f'<path d="{path}" fill="{mark.color}"/>' if path else ""
        case Label():
            return _text(mark)


def _points(mark: Line | Dots) -> Iterator[tuple[float, float, bool]]:
    """Give each point's x and y, and whether both are finite."""
    x, y = (np.asarray(values, dtype=float).ravel() for values in (mark.x, mark.y))
    return zip(x.tolist(), y.tolist(), np.isfinite(x + y).tolist(), strict=True)


def _line(line: Line) -> str:
    steps, drawing, pen = [], False, line.pen
    for x, y, there in _points(line):
        if there:
            steps.append(f"{'L' if drawing else 'M'}{x:.1f} {y:.1f}")
        drawing = there
    dash = f' stroke-dasharray="{" ".join(f"{n * pen.width:.1f}" for n in pen.dash)}"' if pen.dash else ""
    look = f'fill="none" stroke="{pen.color}" stroke-width="{pen.width}" stroke-linejoin="round"{dash}'
    return f'<path d="{"".join(steps)}" {look}/>' if steps else ""


def _outline(pen: Pen) -> str:
    """Write the SVG path around a marker, relative to its centre."""
    r = pen.size / 2
    if pen.marker not in _CORNERS:
        return f"m{-r:g} 0a{r:g} {r:g} 0 0 0 {2 * r:g} 0a{r:g} {r:g} 0 0 0 {-2 * r:g} 0z"
    steps = np.diff(r * np.array(_CORNERS[pen.marker]), axis=0, prepend=0)
    return "m" + "l".join(f"{dx:.1f} {dy:.1f}" for dx, dy in steps) + "z"


def _dots(dots: Dots, *, named: bool) -> str:
    pen, outline = dots.pen, _outline(dots.pen)
    paths = [f"M{x:.1f} {y:.1f}{outline}" if there else "" for x, y, there in _points(dots)]
    look = f'fill="{PAPER}" stroke="{pen.color}" stroke-width="0.7"' if pen.hollow else f'fill="{pen.color}"'
    if not (named and len(dots.names)):
        return f'<path d="{"".join(paths)}" {look}/>' if any(paths) else ""
    each = zip(paths, dots.names, strict=True)
    body = "".join(f'<path d="{path}"><title>{escape(name)}</title></path>' for path, name in each if path)
    return f'<g class="points" {look}>{body}</g>'


def _text(label: Label) -> str:
    lines, step = label.text.split("\n"), LINE * label.size / FONT_SIZE
    top = label.y + _BASELINE * label.size - step * (len(lines) - 1) / 2
    look = f'text-anchor="{label.anchor}" fill="{label.color}"'
    look += f' font-size="{label.size}"' if label.size != FONT_SIZE else ""
    return "".join(
        f'<text x="{label.x:.1f}" y="{top + i * step:.1f}" {look}>{escape(line, quote=False)}</text>'
        for i, line in enumerate(lines)
        if line
    )
