"""Boxes on a page, and what is drawn there: rules, and the backgrounds without which white text is not seen.

x grows to the right and y downwards, as seen by someone who reads the text.
"""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from mccstats.reading.formats.pdf import tolerances as tol

_MOST_OBJECTS = 60_000  # the rest of a page with more is a drawing
_MOST_SEGMENTS = 400
_MOST_RULES = 1_500
_DEEPEST = 6
_WHITE = 250  # of 255, in each of red, green and blue


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """Measure the overlap from left to right, which is negative where there is a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def holds_centre_of(self, other: "Box") -> bool:
        return self.top <= other.y <= self.bottom and self.left <= other.x <= self.right

    def turned(self, quarters: int) -> "Box":
        """Give the box as seen by someone who reads text that is turned so many quarters anticlockwise."""
        box = self
        for _ in range(quarters % 4):
            box = Box(-box.bottom, box.left, -box.top, box.right)
        return box


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True)
class Rules:
    """Rules as boxes of no thickness: `across` from the top down, and `down` from left to right."""

    across: list[Box]
    down: list[Box]

    @classmethod
    def of(cls, strokes: list[Box]) -> "Rules":
        across = _joined([box for box in strokes if box.width > box.height])
        down = _joined([box.turned(1) for box in strokes if box.width <= box.height])
        return cls(across, [box.turned(-1) for box in down])

    def near(self, box: Box, margin: float) -> "Rules":
        def touches(rule: Box) -> bool:
            return rule.shared_width(box) >= -margin and rule.shared_height(box) >= -margin

        return Rules(list(filter(touches, self.across)), list(filter(touches, self.down)))

    def part_rows(self, upper: float, lower: float, x: float) -> bool:
        """Tell whether a rule lies between two heights, at `x`."""
        return any(upper < rule.top < lower and rule.left <= x <= rule.right for rule in self.across)

    def walls(self, y: float) -> list[float]:
        """Find where upright rules cross a height."""
        return [rule.left for rule in self.down if rule.top <= y <= rule.bottom]


def _joined(strokes: list[Box]) -> list[Box]:
    """Join the level strokes that continue each other into rules."""
    levels: list[list[Box]] = []
    for stroke in sorted(strokes, key=lambda box: box.y):
        if not levels or stroke.y - levels[-1][0].y > tol.SAME_RULE:
            levels.append([])
        levels[-1].append(stroke)
    rules: list[Box] = []
    for level in levels:
        y = level[0].y
        for position, stroke in enumerate(sorted(level)):
            if position and stroke.left - rules[-1].right < tol.RULE_JOINT:
                rules[-1] = Box(rules[-1].left, y, max(stroke.right, rules[-1].right), y)
            else:
                rules.append(Box(stroke.left, y, stroke.right, y))
    longest = sorted(rules, key=lambda rule: -rule.width)[:_MOST_RULES]
    return sorted((rule for rule in longest if rule.width > tol.SHORTEST_RULE), key=lambda rule: rule.top)


class Shape(NamedTuple):
    """A shape is one of PDFium's page objects, with the matrix that puts it on the page."""

    raw: Any
    kind: int
    placing: PdfMatrix

    @property
    def box(self) -> Box:
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        pdfium.FPDFPageObj_GetBounds(self.raw, left, bottom, right, top)
        return _between(self.placing.on_point(left.value, top.value), self.placing.on_point(right.value, bottom.value))

    @property
    def is_white(self) -> bool:
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        pdfium.FPDFPageObj_GetFillColor(self.raw, red, green, blue, alpha)
        return min(red.value, green.value, blue.value) >= _WHITE


def shapes_of(page: Any) -> list[Shape]:
    objects = (pdfium.FPDFPage_GetObject(page, at) for at in range(pdfium.FPDFPage_CountObjects(page)))
    return list(islice(_flattened(objects, PdfMatrix(1, 0, 0, -1), 0), _MOST_OBJECTS))


def unseen_text(shapes: list[Shape]) -> set[int]:
    """Give the addresses of the white text objects that have nothing behind them, such as digits for padding."""
    white = [shape for shape in shapes if shape.kind == pdfium.FPDF_PAGEOBJ_TEXT and shape.is_white]
    if not white:
        return set()
    left, top, right, bottom = np.reshape([shape.box for shape in shapes if _is_background(shape)], (-1, 4)).T
    unseen = set()
    for text in white:
        box = text.box
        if not ((left < box.x) & (box.x < right) & (top < box.y) & (box.y < bottom)).any():
            unseen.add(ctypes.addressof(text.raw.contents))
    return unseen


def _is_background(shape: Shape) -> bool:
    if shape.kind != pdfium.FPDF_PAGEOBJ_PATH:
        return shape.kind in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_SHADING)
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(shape.raw, filled, stroked)
    if filled.value:
        return not shape.is_white
    return bool(pdfium.FPDFPath_CountSegments(shape.raw) == 2)  # a coloured cell may be drawn as a thick line


def strokes_of(shapes: list[Shape]) -> list[Box]:
    """Find the thin shapes and the level or upright edges of a page."""
    strokes = []
    for shape in shapes:
        if shape.kind == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        box = shape.box
        if not tol.SHORTEST_RULE < max(box.width, box.height) < float("inf"):
            continue
        if min(box.width, box.height) <= min(tol.THICKEST_RULE, max(box.width, box.height) / 2):
            strokes.append(box)
        elif shape.kind == pdfium.FPDF_PAGEOBJ_PATH and len(strokes) < _MOST_OBJECTS:
            strokes += _edges(shape.raw, shape.placing)
    return strokes


def _flattened(objects: Iterator[Any], placing: PdfMatrix, depth: int) -> Iterator[Shape]:
    for shape in objects:
        kind = pdfium.FPDFPageObj_GetType(shape)
        yield Shape(shape, kind, placing)
        if kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
            parts = (pdfium.FPDFFormObj_GetObject(shape, at) for at in range(pdfium.FPDFFormObj_CountObjects(shape)))
            yield from _flattened(parts, _matrix(shape).multiply(placing), depth + 1)


def _matrix(shape: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(shape, matrix)
    return PdfMatrix.from_raw(matrix)


def _between(one: tuple[float, float], other: tuple[float, float]) -> Box:
    return Box(min(one[0], other[0]), min(one[1], other[1]), max(one[0], other[0]), max(one[1], other[1]))


def _edges(path: Any, placing: PdfMatrix) -> list[Box]:
    """Give the edges of an outline that has only level and upright ones, such as a cell's border."""
    fill, stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
    count = pdfium.FPDFPath_CountSegments(path)
    if not stroked.value or count > _MOST_SEGMENTS:
        return []
    placing = _matrix(path).multiply(placing)
    edges, last = [], (0.0, 0.0)
    for at in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = placing.on_point(x.value, y.value)
        if pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_MOVETO:
            edges.append(_between(last, point))
            if not min(edges[-1].width, edges[-1].height) < tol.SAME_RULE:
                return []
        last = point
    return edges
