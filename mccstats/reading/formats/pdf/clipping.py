"""Text that is cut away, such as the rest of a page that a figure was cropped from."""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium

from mccstats.reading.formats.pdf.geometry import Box, around

_MOST_PATHS = 4
_MOST_SEGMENTS = 6  # a rectangle's


def is_clipped_away(text: Any) -> bool:
    """Whether a text object lies wholly outside a rectangle that it is shown through."""
    clip = pdfium.FPDFPageObj_GetClipPath(text)
    paths = pdfium.FPDFClipPath_CountPaths(clip)
    if paths < 1:
        return False
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(text, left, bottom, right, top)
    own = Box(left.value, bottom.value, right.value, top.value)
    windows = (_window(clip, path) for path in range(min(paths, _MOST_PATHS)))
    return any(window and min(window.shared_width(own), window.shared_height(own)) < 0 for window in windows)


def _window(clip: Any, path: int) -> Box | None:
    count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
    if not 0 < count <= _MOST_SEGMENTS:
        return None
    x, y, corners = ctypes.c_float(), ctypes.c_float(), []
    for at in range(count):
        pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
        corners.append(Box(x.value, y.value, x.value, y.value))
    return around(corners)
