"""Long names and long messages, as page one has room for them. The other pages have them in full."""

import re
from collections.abc import Callable
from dataclasses import replace

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Table
from mccstats.reporting.document import Block, Headline, Panels
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import labels_for, text_width

_NAME_ROOM = 150.0  # points, in the figures' font: about 35 letters
_LONGEST_MESSAGE = 330  # letters
_SENTENCE_END = re.compile(r"(?<=\.) ")


def name_shortener(a: Analysis) -> Callable[[str], str]:
    """A function that clips the long names in a text, and keeps a full stop in a name from ending a sentence."""
    short: dict[str, str] = {}
    for names in (a.methods, list(a.paired.scores.datasets), list(a.results.levels), [m.label for m in a.metrics]):
        if any(text_width(name) > _NAME_ROOM or ". " in name for name in names):
            labels = (label.replace(". ", ".\N{NO-BREAK SPACE}") for label in labels_for(names, _NAME_ROOM, 1))
            short |= dict(zip(names, labels, strict=True))
    if not short:
        return str
    pattern = re.compile("|".join(map(re.escape, sorted(short, key=len, reverse=True))))
    return lambda text: pattern.sub(lambda match: short[match[0]], text)


def opening(message: str, most_words: int) -> str:
    """Its first sentence, and as many more as fit."""
    kept, *rest = _SENTENCE_END.split(message)
    for sentence in rest:
        if len(f"{kept} {sentence}".split()) > most_words:
            break
        kept = f"{kept} {sentence}"
    return kept if len(kept) <= _LONGEST_MESSAGE else f"{kept[:_LONGEST_MESSAGE].rstrip()}…"


def reworded(block: Block, change: Callable[[str], str]) -> Block:
    """A figure's own labels are left to it."""
    match block:
        case str():
            return change(block)
        case Headline():
            return Headline(change(block.text))
        case Table():
            names, *rest = block.columns
            columns = [replace(names, cells=list(map(change, names.cells))), *rest]
            return replace(block, title=change(block.title), columns=columns, note=change(block.note))
        case Drawing():
            return _recaptioned(block, change)
        case Panels():
            return Panels([_recaptioned(figure, change) for figure in block.figures])
    return block


def _recaptioned(figure: Drawing, change: Callable[[str], str]) -> Drawing:
    return replace(figure, title=change(figure.title), note=change(figure.note))
