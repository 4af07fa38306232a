"""Step 3: find the captions of a page's tables and figures."""

import re
from dataclasses import dataclass

from mccstats.reading.formats.grid import TABLE_WORD
from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.geometry import Box, Rules, around
from mccstats.reading.formats.pdf.lines import PdfLine

_FIGURE_WORD = r"F(?i:ig(?:\.|ur[ae]|\b))|Abb(?:\.|ildung)|Algorithm|Listing|Рис\.|图|図"
_LABEL = re.compile(
    rf"(?:(?:Supplementary|Appendix|Extended Data) )?(?:(?P<table>{TABLE_WORD})|{_FIGURE_WORD}) ?"
    r"(?P<number>(?:[A-Z][.-]?)?[0-9]{1,3}(?:[.-][0-9]{1,3}){0,2}[a-z]?(?![0-9A-Z]{2}|[0-9])|(?:[A-Z][.-])?[IVXL]{1,7}\b|[A-Z]\b)"
    r" ?(?P<mark>[:.|：–—-]*) ?(?P<rest>.*)"
)
PART_TITLE = re.compile(r"\(?[a-h]\) ")
_CONTINUED = re.compile(r"(?i)\bcont(?:inued|inuation|\.|'d|d)(?![a-z])")
_LEADERS = re.compile(r"(?:\. ?){5}")
_LONGEST = 25  # lines


@dataclass(eq=False)
class Caption:
    number: str
    text: str
    of_table: bool
    lines: list[PdfLine]

    @property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    @property
    def turn(self) -> int:
        return self.lines[0].turn


def captions_of(lines: list[PdfLine], rules: Rules) -> list[Caption]:
    """Find the captions among lines of one direction."""
    captions = []
    for at, line in enumerate(lines):
        label = _LABEL.match(line.text)
        if not label or not _opens_a_caption(label, line) or (at and _runs_on(lines[at - 1], line, label)):
            continue
        own = [line]
        for following in lines[at + 1 : at + _LONGEST]:
            if not _continues(own, following, rules, bare=len(own) == 1 and not label["rest"]):
                break
            own.append(following)
        text = joined([label["rest"], *(line.text for line in own[1:])])
        captions.append(Caption(label["number"], text, bool(label["table"]), own))
    is_a_list_of_tables = any(_LEADERS.search(caption.text) for caption in captions)
    return [] if is_a_list_of_tables else captions


def joined(lines: list[str]) -> str:
    """Join wrapped lines as one text. A hyphen between two lower-case letters only broke a word."""
    text = ""
    for line in filter(None, lines):
        if text.endswith("-") and text[-2:-1].isalnum():
            text = text[:-1] + line if text[-2].islower() and line[0].islower() else text + line
        else:
            text = f"{text} {line}".lstrip()
    return text


def _opens_a_caption(label: re.Match[str], line: PdfLine) -> bool:
    """Tell whether a label opens a caption, and not a sentence as in 'Table 3 shows' or 'Table 3, where'."""
    rest = label["rest"]
    if not label["mark"] and line.has_cells and sum(gap > tol.CELL_GAP for gap in line.gaps) > 1:
        return False  # a row that starts 'Algorithm 1'
    if label["mark"] or not rest or _CONTINUED.match(rest.lstrip("(")):
        return True
    set_apart = line.words[0].bold and not line.words[-1].bold
    return set_apart or (rest[0].isalnum() and not rest[0].islower())


def _runs_on(before: PdfLine, line: PdfLine, label: re.Match[str]) -> bool:
    """Tell whether the line is part of a paragraph, as where a sentence ends in 'Table 3.'"""
    other_type = abs(before.size / line.size - 1) > tol.SAME_TYPE
    if not before.is_prose or before.box.shared_width(line.box) <= 0 or other_type:
        return False
    leading = (line.baseline - before.baseline) / line.size
    in_mid_sentence = before.text[-1] not in ".:)!?" and label["mark"] != ":" and not line.words[0].bold
    aligned = abs(before.box.left - line.box.left) < tol.INDENT * line.size
    return in_mid_sentence and 0 < leading < tol.PARAGRAPH_LEADING and aligned


def _continues(own: list[PdfLine], line: PdfLine, rules: Rules, bare: bool) -> bool:
    last = own[-1]
    leading = (line.baseline - last.baseline) / max(word.size for one in own for word in one.words)
    if bare and abs(leading) < tol.SAME_LEVEL:
        return 0 < line.box.left - last.box.right < tol.CAPTION_LABEL_GAP * last.size
    if line.box.shared_width(around(one.box for one in own)) <= 0 and not bare:
        return False
    if rules.part_rows(last.baseline + tol.SHIFTED * last.size, line.box.y, line.box.x) or line.has_cells:
        return False
    if PART_TITLE.match(line.text) and not line.is_prose and last.text.endswith("."):
        return False
    if (label := _LABEL.match(line.text)) and label["mark"] == ":":
        return False
    if bare:
        return 0 < leading < tol.TITLE_LEADING
    unfinished = not last.text.endswith(".") and line.text[0].islower()
    had_room = line.box.width - last.box.width > line.words[0].box.width + tol.INDENT * last.size and len(own) > 2
    return 0 < leading < (tol.UNFINISHED_LEADING if unfinished else tol.CAPTION_LEADING) and not had_room
