"""How much room a label takes, and how a long name is made to fit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

FONT = "DejaVu Sans"  # matplotlib ships it. It is wide, so a viewer that takes another font has room to spare
FONT_SIZE = 7.5  # points, at every width
LINE = 1.25 * FONT_SIZE
_EMS = {"ijlI.,:;|/' ": 0.33, "ftr()[]-!J": 0.42, "mwMW%@": 1.0, "+−±×=<>#&~^": 0.84}
_CAPITAL, _SQUARE, _OTHER = 0.76, 1.0, 0.64
_SMALL_IN_SERIF, _NOT_SMALL = 0.78, re.compile("[^a-z0-9 .,±−]")
_PIECES = re.compile(r"(?<=[ _/+,])|(?<=-)(?!\d)|(?<=[a-z])(?=[A-Z][a-z])")


@cache
def _ems(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0.0
    if unicodedata.east_asian_width(letter) in "WF" or letter == "…":
        return _SQUARE
    usual = _CAPITAL if letter.isupper() else _OTHER
    return next((width for letters, width in _EMS.items() if letter in letters), usual)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """Estimate the width of the widest line in points, a little generously, as the viewer's font is not known."""
    return size * max(sum(map(_ems, line)) for line in text.split("\n"))


def serif_width(text: str, size: float) -> float:
    """As `text_width`, in the font of the report's text, whose small letters and digits are narrower."""
    return text_width(text, size) - (1 - _SMALL_IN_SERIF) * text_width(_NOT_SMALL.sub("", text), size)


def n_lines(labels: Sequence[str]) -> int:
    return max((label.count("\n") + 1 for label in labels), default=0)


def clipped(text: str, room: float) -> str:
    """Replace the middle of a text by '…' if it is wider than `room`."""
    kept = min(len(text), int(room / (FONT_SIZE * min(_EMS.values()))))
    short = text
    while kept > 2 and text_width(short) > room:
        kept -= 1
        short = f"{text[: (kept + 1) // 2].rstrip()}…{text[-(kept // 2) :].lstrip()}"
    return short


def wrapped(name: str, room: float, most_lines: int = 2) -> str:
    """Break a name into lines between its words, and clip any line that is still wider than `room`."""
    lines = [""]
    for piece in _PIECES.split(name):
        if lines[-1] and len(lines) < most_lines and text_width((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return "\n".join(clipped(line.rstrip(), room) for line in lines)


def labels_for(names: Sequence[str], room: float, most_lines: int = 2) -> list[str]:
    """Wrap each name to fit `room`. Names that clipping would make alike get their number in the list, as in '#2'."""
    labels = [wrapped(name, room, most_lines) for name in names]
    times = Counter(labels)
    return [
        label if times[label] == 1 else wrapped(f"{name} #{place}", room, most_lines)
        for place, (name, label) in enumerate(zip(names, labels, strict=True), start=1)
    ]
