"""Step 1: a page's characters with their fonts, as runs that share a baseline and a size and have no space inside."""

import ctypes
import re
import unicodedata
from collections import deque
from collections.abc import Callable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.geometry import Box, around

UNKNOWN = "\ufffd"
_BOLD = re.compile(
    r"(?i:bold|black|heavy)|Demi|-Medi(?!um)"
    r"|^(?:CM|SF|EC)(?:SS)?(?:BX|B[0-9I]|MIB|SX|RB|XC)|^r?txb"  # TeX's
    r"|(?:[-.]|^Lin[A-Z]\w+|^Adv\w+[a-z])[BZ]I?[0-9]?(?:\+\w+)?$"  # a letter at the end
)
_DRAWING = re.compile(r"(?i)(?:line|lcircle)w?10")  # LaTeX draws slanted lines, as in a corner cell, with these
_LONGEST_NAME = 256
_LIGATURES, _ROMAN_NUMERALS = range(0xFB00, 0xFB07), range(0x2160, 0x216C)
_OLD_STYLE = {0xF730 + digit: str(digit) for digit in range(10)}
_SMALL_CAPITALS = {0xF761 + letter: chr(ord("A") + letter) for letter in range(26)}
_SPELLINGS = _OLD_STYLE | _SMALL_CAPITALS | {0xF02D: "−", 0xF0B1: "±", 0x2217: "*", 0x22C6: "*", 0x2010: "-", 0xAD: "-"}
_SPELLINGS |= {code: unicodedata.normalize("NFKC", chr(code)) for code in (*_LIGATURES, *_ROMAN_NUMERALS)}
_SPELLINGS |= {0x2011: "-", 0x2012: "–"}
_MATHEMATICAL = re.compile("[\U0001d400-\U0001d7ff]")
_UNREADABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\uf8ff\ufffe\uffff]")
_MOST_PATHS = 4
_MOST_SEGMENTS = 6  # a rectangle's
_HYPHEN = 2  # PDFium's code for a hyphen at the end of a line
_BLANKS = [ord(blank) for blank in " \t\r\n\xa0\u2002\u2003\u2009\u200a\u200b\u202f\u3000"]
_SUSPECT = re.compile(r"[^ -~\t\r\n±−–—×•†‡∗α-ω](?= ?[0-9])|(?<=[0-9])[:;](?=[0-9])|(?<= )[{|\0](?=\s)")
# Some publishers' fonts keep the minus under the code of 2, and ± under that of 6, 7 or 8.
_SUSPECT_DIGIT = re.compile(r"(?<![\w.])2(?= ?[0-9]*\.[0-9])|(?:(?<=[0-9%])|(?<=[0-9%] ))[678](?= ?[0-9]*\.[0-9])")
_AFTER_A_DIGIT = re.compile(r"[0-9%]\s*$")

Floats = NDArray[np.float64]


class FontStyle(NamedTuple):
    bold: bool = False
    hidden: bool = False  # as is the text that character recognition lays over a scan
    left_out: bool = False  # as is text that is clipped away, or is part of a drawing


class Fonts:
    """The fonts of one page's characters."""

    def __init__(self, text_page: Any) -> None:
        self._text_page = text_page
        self._names: dict[int, str] = {}
        self._styles: dict[int, FontStyle] = {}

    def text_object(self, index: int) -> int:
        """Give the address of the object that draws a character."""
        return _address(pdfium.FPDFText_GetTextObject(self._text_page, index))

    def identity(self, index: int) -> int:
        """Give a number that the characters of one font share."""
        return _address(pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(self._text_page, index)))

    def style(self, index: int) -> FontStyle:
        text = pdfium.FPDFText_GetTextObject(self._text_page, index)
        if not text:
            return FontStyle()
        address = _address(text)
        if address not in self._styles:
            mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
            # Only the name tells bold: the weight that a font states calls many regular fonts bold.
            name = self._font_name(text)
            bold = mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE or _BOLD.search(name) is not None
            unseen = is_clipped_away(text) or _DRAWING.fullmatch(name) is not None
            self._styles[address] = FontStyle(bold, mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, unseen)
        return self._styles[address]

    def _font_name(self, text: Any) -> str:
        font = pdfium.FPDFTextObj_GetFont(text)
        address = _address(font)
        if address not in self._names:
            buffer = ctypes.create_string_buffer(_LONGEST_NAME)
            pdfium.FPDFFont_GetBaseFontName(font, buffer, _LONGEST_NAME)
            self._names[address] = re.sub(r"^[A-Z]{6}\+", "", buffer.value.decode("latin-1"))
        return self._names[address]


def _address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def spelled(text: str) -> str:
    """Give text in its usual characters, with UNKNOWN for each that the font does not name."""
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_SPELLINGS)
    return _UNREADABLE.sub(UNKNOWN, _MATHEMATICAL.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text))


def sign_of_shape(ink: Box, code: str, after_a_number: bool) -> str | None:
    """Give the sign whose ink fills this box, which is in ems from the character's origin.

    Fonts for mathematics often keep their signs under other characters' codes: TeX's point is a colon.
    """
    if min(ink.width, ink.height) <= 0:
        return None
    flat, narrow = ink.height < tol.MINUS_THICKNESS, ink.width < tol.POINT_WIDTH
    if flat and ink.width > tol.MINUS_WIDTH and tol.MINUS_LOWEST < -ink.y < tol.MINUS_HIGHEST:
        return "−"
    if narrow and ink.top > -tol.POINT_HEIGHT:
        return "." if ink.bottom < tol.COMMA_DEPTH else ","
    stands_on_the_line = abs(ink.bottom) < tol.ON_BASELINE  # × floats above it, and + and ≤ reach below
    is_square = tol.SHORTEST_SIGN < ink.height < tol.TALLEST_SIGN and abs(ink.width / ink.height - 1) < tol.SQUARE
    may_be = code in "678" or (stands_on_the_line and (code.isalpha() or not code.isprintable()))
    return "±" if after_a_number and is_square and may_be else None


def is_clipped_away(text: Any) -> bool:
    """Tell whether a text object lies wholly outside a rectangle that it is shown through."""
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
    spaced = (gap > tol.SPACE) | ((codes[index[1:] - 1] == ord(" ")) & after_letter & (gap > tol.ITALIC_SPACE))
    shifted = (np.abs(np.diff(baseline)) > tol.SAME_TYPE * em) | (np.abs(np.diff(size)) > tol.SAME_TYPE * em)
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
    """Give the order of drawing, except in stretches of text whose letters were drawn in several passes."""
    left, right, baseline, size, turn = places
    level = np.rint(baseline * 2) * 4 + turn
    across = np.lexsort((left, level))
    gap = (left[across[1:]] - right[across[:-1]]) / size[across[1:]]
    linked = (np.diff(level[across]) == 0) & (gap < tol.LOOSE_SPACE)
    scattered = linked & (np.abs(gap) < tol.SPACE) & (np.abs(np.diff(across)) > 3)
    stretch = np.cumsum(np.r_[False, ~linked])
    first_drawn = np.minimum.reduceat(across, np.flatnonzero(np.r_[True, ~linked]))[stretch]
    rank = np.where(np.isin(stretch, stretch[1:][scattered]), first_drawn, across)
    return across[np.argsort(rank, kind="stable")]


def _telling(codes: NDArray[np.uint32], index: NDArray[np.intp], starts: NDArray[np.intp]) -> list[int]:
    """Find each run's first letter or digit, since a sign before a bold number is seldom bold itself."""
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
    """Give rows of left, right, baseline, size and turn; and whether each character is on the paper and not slanted."""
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
    upright = np.abs(angle - np.rint(angle)) < tol.SLANT
    return places, on_paper & upright & (size > tol.SMALLEST_TYPE) & np.isfinite(places).all(axis=0)


def _true_sizes(size: Floats, width: Floats, index: NDArray[np.intp], fonts: Fonts) -> Floats:
    """Mend the false sizes that bitmap fonts state, by taking a font's usual character to be half an em wide."""
    odd = np.flatnonzero((width > 2 * size) | (width < tol.HAIRLINE * size) & (size > tol.LARGEST_TYPE))
    if not len(odd):
        return size
    font = np.array([fonts.identity(at) for at in index[odd].tolist()])
    order = np.argsort(font, kind="stable")
    for members in np.split(odd[order], np.flatnonzero(np.diff(font[order])) + 1):
        size[members] = 2 * np.median(width[members])
    usual = np.median(size)
    size[odd] = np.where(np.abs(size[odd] / usual - 1) < tol.ALIKE_BITMAP, usual, size[odd])
    return size


def _false_digits(text: str, fonts: Fonts) -> list[int]:
    """Find suspect digits from a font that writes neither the digits beside them nor any 0, 9 or point on the page."""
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
