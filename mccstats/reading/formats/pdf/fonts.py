"""What a font says of its characters: whether they are bold, and which sign an oddly encoded one is."""

import ctypes
import re
import unicodedata
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from mccstats.reading.formats.pdf.clipping import is_clipped_away
from mccstats.reading.formats.pdf.geometry import Box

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
        """A number that the characters of one font share."""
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
    """Text in its usual characters, with UNKNOWN for each that the font does not name."""
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_SPELLINGS)
    return _UNREADABLE.sub(UNKNOWN, _MATHEMATICAL.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text))


def sign_of_shape(ink: Box, code: str, after_a_number: bool) -> str | None:
    """The sign whose ink fills this box, which is in ems from the character's origin.

    Fonts for mathematics often keep their signs under other characters' codes: TeX's point is a colon.
    """
    if min(ink.width, ink.height) <= 0:
        return None
    flat, narrow = ink.height < 0.13, ink.width < 0.22
    if flat and ink.width > 0.4 and -0.42 < ink.y < -0.15:
        return "−"
    if narrow and ink.top > -0.2:
        return "." if ink.bottom < 0.06 else ","
    stands_on_the_line = abs(ink.bottom) < 0.04  # × floats above it, and + and ≤ reach below
    is_square = 0.45 < ink.height < 0.75 and 0.8 < ink.width / ink.height < 1.2
    may_be = code in "678" or (stands_on_the_line and (code.isalpha() or not code.isprintable()))
    return "±" if after_a_number and is_square and may_be else None
