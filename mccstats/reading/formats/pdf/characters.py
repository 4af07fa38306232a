"""A page's characters, gathered into runs that share a baseline and a size and have no space inside."""

import ctypes
import re
from collections import deque
from collections.abc import Callable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from mccstats.reading.formats.pdf.fonts import Fonts, FontStyle, sign_of_shape, spelled
from mccstats.reading.formats.pdf.geometry import Box

SPACE = 0.14  # the least gap between two words
_SLANT = 0.05  # in quarter turns
_HYPHEN = 2  # PDFium's code for a hyphen at the end of a line
_BLANKS = [ord(blank) for blank in " \t\r\n\xa0\u2002\u2003\u2009\u200a\u200b\u202f\u3000"]
_SUSPECT = re.compile(r"[^ -~\t\r\n±−–—×•†‡∗α-ω](?= ?[0-9])|(?<=[0-9])[:;](?=[0-9])|(?<= )[{|\0](?=\s)")
# Some publishers' fonts keep the minus under the code of 2, and ± under that of 6, 7 or 8.
_SUSPECT_DIGIT = re.compile(r"(?<![\w.])2(?= ?[0-9]*\.[0-9])|(?:(?<=[0-9%])|(?<=[0-9%] ))[678](?= ?[0-9]*\.[0-9])")
_AFTER_A_DIGIT = re.compile(r"[0-9%]\s*$")

Floats = NDArray[np.float64]


class Run(NamedTuple):
    """`turn` is the text's direction in quarters anticlockwise, and the places are as its reader sees them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    turn: int
    spaced: bool  # from the run before
    style: FontStyle


def runs_of(text_page: Any, count: int, paper: Box, unseen: set[int]) -> list[Run]:
    """Give the runs in the order of drawing, without slanted text, the `unseen` objects and what is off the paper."""
    codes = np.fromiter(map(pdfium.FPDFText_GetUnicode, repeat(text_page), range(count)), np.uint32, count)
    codes[codes > 0x10FFFF] = 0
    blank = np.isin(codes, _BLANKS)
    index = np.flatnonzero(~blank)
    fonts = Fonts(text_page)
    if unseen:
        index = index[np.array([fonts.text_object(at) not in unseen for at in index.tolist()], dtype=bool)]
    places, shown = _places(text_page, index, fonts, paper)
    index, places = index[shown], places[:, shown]
    if not len(index):
        return []
    _mend_signs(text_page, fonts, codes, index, places)
    order = _reading_order(places)
    index, places = index[order], places[:, order]
    left, right, baseline, size, turn = places
    em = np.maximum(size[1:], size[:-1])
    gap = (left[1:] - right[:-1]) / em
    # An italic letter leans over the space after it. A space between digits is often only kerning.
    after_letter = codes[index[:-1]] >= ord("A")
    spaced = (gap > SPACE) | ((codes[index[1:] - 1] == ord(" ")) & after_letter & (gap > 0.03))
    shifted = (np.abs(np.diff(baseline)) > 0.05 * em) | (np.abs(np.diff(size)) > 0.05 * em)
    starts = np.flatnonzero(np.r_[True, spaced | shifted | (gap < -1) | (np.diff(turn) != 0)])
    text = _text(codes[index])
    fields = zip(
        [spelled(text[start:end]) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)],
        np.minimum.reduceat(left, starts).tolist(),
        np.maximum.reduceat(right, starts).tolist(),
        baseline[starts].tolist(),
        size[starts].tolist(),
        turn[starts].astype(int).tolist(),
        np.r_[True, spaced][starts].tolist(),
        map(fonts.style, _telling(codes[index], index, starts)),
        strict=True,
    )
    return [run for run in map(Run._make, fields) if not run.style.left_out]


def _reading_order(places: Floats) -> NDArray[np.intp]:
    """The order of drawing, except in stretches of text whose letters were drawn in several passes."""
    left, right, baseline, size, turn = places
    level = np.rint(baseline * 2) * 4 + turn
    across = np.lexsort((left, level))
    gap = (left[across[1:]] - right[across[:-1]]) / size[across[1:]]
    linked = (np.diff(level[across]) == 0) & (gap < 0.6)
    scattered = linked & (np.abs(gap) < SPACE) & (np.abs(np.diff(across)) > 3)
    stretch = np.cumsum(np.r_[False, ~linked])
    first_drawn = np.minimum.reduceat(across, np.flatnonzero(np.r_[True, ~linked]))[stretch]
    rank = np.where(np.isin(stretch, stretch[1:][scattered]), first_drawn, across)
    return across[np.argsort(rank, kind="stable")]


def _telling(codes: NDArray[np.uint32], index: NDArray[np.intp], starts: NDArray[np.intp]) -> list[int]:
    """Each run's first letter or digit, since a sign or a bracket before a bold number is seldom bold itself."""
    plain = ((codes >= ord("0")) & (codes <= ord("9"))) | ((codes | 0x20) - ord("a") < 26)
    first = np.minimum.reduceat(np.where(plain, np.arange(len(index)), len(index)), starts)
    return list(map(int, index[np.where(first == len(index), starts, first)]))


def _text(codes: NDArray[np.uint32]) -> str:
    return "".join(map(chr, codes.tolist()))


def _ask(function: Callable[..., int], text_page: Any, index: NDArray[np.intp], *kinds: Any) -> list[Any]:
    """Have PDFium fill in one array of each kind, with an item for each character."""
    answers = [(kind * len(index))() for kind in kinds]
    deque(map(function, repeat(text_page), index.tolist(), *answers), maxlen=0)
    return answers


@np.errstate(all="ignore")  # a damaged file has places that are infinite or no numbers
def _places(text_page: Any, index: NDArray[np.intp], fonts: Fonts, paper: Box) -> tuple[Floats, NDArray[np.bool_]]:
    """Rows of left, right, baseline, size and turn; and whether each character is on the paper and not slanted."""
    (boxes,) = _ask(pdfium.FPDFText_GetLooseCharBox, text_page, index, pdfium.FS_RECTF)
    (matrices,) = _ask(pdfium.FPDFText_GetMatrix, text_page, index, pdfium.FS_MATRIX)
    xs, ys = _ask(pdfium.FPDFText_GetCharOrigin, text_page, index, ctypes.c_double * 1, ctypes.c_double * 1)
    stated = np.fromiter(map(pdfium.FPDFText_GetFontSize, repeat(text_page), index.tolist()), float, len(index))
    left, top, right, bottom = np.frombuffer(boxes, np.float32).reshape(-1, 4).T.astype(float)
    a, b, *_ = np.frombuffer(matrices, np.float32).reshape(-1, 6).T * stated
    x, y = np.frombuffer(xs), -np.frombuffer(ys)
    angle = np.nan_to_num(np.arctan2(b, a)) / (np.pi / 2)
    turn = np.rint(angle).astype(int) % 4
    start, end = np.choose(turn, [x, -y, -x, y]), np.choose(turn, [right, top, -left, -bottom])
    size = _true_sizes(np.hypot(a, b), end - start, index, fonts)
    places = np.array([start, np.maximum(start, end), np.choose(turn, [y, x, -y, -x]), size, turn])
    on_paper = (paper.left <= x) & (x <= paper.right) & (paper.top <= y) & (y <= paper.bottom)
    upright = np.abs(angle - np.rint(angle)) < _SLANT
    return places, on_paper & upright & (size > 0.5) & np.isfinite(places).all(axis=0)


def _true_sizes(size: Floats, width: Floats, index: NDArray[np.intp], fonts: Fonts) -> Floats:
    """Bitmap fonts state any size they like. Then take a font's usual character to be half an em wide."""
    odd = np.flatnonzero((width > 2 * size) | (width < 0.05 * size) & (size > 40))
    if not len(odd):
        return size
    font = np.array([fonts.identity(at) for at in index[odd].tolist()])
    order = np.argsort(font, kind="stable")
    for members in np.split(odd[order], np.flatnonzero(np.diff(font[order])) + 1):
        size[members] = 2 * np.median(width[members])
    usual = np.median(size)
    size[odd] = np.where(np.abs(size[odd] / usual - 1) < 0.3, usual, size[odd])
    return size


def _false_digits(text: str, fonts: Fonts) -> list[int]:
    """Suspect digits from a font that writes neither the digits beside them nor any 0, 9 or point on the page."""
    strangers = []
    for digit in _SUSPECT_DIGIT.finditer(text):
        at = digit.start()
        after, before = at + 1 + (text[at + 1] == " "), max(at - 1 - (text[at - 1] == " "), 0)
        if (font := fonts.identity(at)) != fonts.identity(after) and font != fonts.identity(before):
            strangers.append(at)
    if not strangers:
        return []
    for_numbers = {fonts.identity(other.start()) for other in re.finditer("[09.]", text)}
    return [at for at in strangers if fonts.identity(at) not in for_numbers]


def _mend_signs(
    text_page: Any, fonts: Fonts, codes: NDArray[np.uint32], index: NDArray[np.intp], places: Floats
) -> None:
    """Name the odd characters around numbers by their shapes."""
    for at in np.flatnonzero(codes == _HYPHEN).tolist():
        if pdfium.FPDFText_IsHyphen(text_page, at):
            codes[at] = ord("-")
    text = _text(codes)
    for at in [*_false_digits(text, fonts), *(suspect.start() for suspect in _SUSPECT.finditer(text))]:
        position = int(np.searchsorted(index, at))
        if position == len(index) or index[position] != at:
            continue
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        pdfium.FPDFText_GetCharBox(text_page, at, left, right, bottom, top)
        start, _, baseline, size, turn = places[:, position].tolist()
        ink = Box(left.value, -top.value, right.value, -bottom.value).turned(int(turn))
        in_ems = Box(*((edge - origin) / size for edge, origin in zip(ink, (start, baseline) * 2, strict=True)))
        if sign := sign_of_shape(in_ems, text[at], bool(_AFTER_A_DIGIT.search(text[max(at - 4, 0) : at]))):
            codes[at] = ord(sign)
