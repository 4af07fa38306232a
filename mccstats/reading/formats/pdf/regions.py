"""Step 4: find a page's tables between rules of one length, or else where rows of cells follow each other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.captions import PART_TITLE, Caption
from mccstats.reading.formats.pdf.geometry import Box, Rules, around
from mccstats.reading.formats.pdf.lines import PdfLine

_SECTION_NUMBER = re.compile(r"(?:[0-9]+|[A-Z])(?:\.[0-9]+)*\.? [A-Z]\w\w")
_MOST_TRIES = 200  # on one page


@dataclass(eq=False)
class Region:
    """The lines of one table, and the box that the reader of direction `turn` sees around them."""

    lines: list[PdfLine]
    box: Box
    turn: int
    ruled: bool

    @property
    def size(self) -> float:
        return median(line.size for line in self.lines if line.turn == self.turn)


@dataclass
class PageView:
    """A page as the reader of one direction sees it. `free` has the lines that no table has taken."""

    turn: int
    rules: Rules
    captions: list[Caption]
    free: dict[PdfLine, Box]
    _captioned: set[PdfLine] = field(init=False)

    def __post_init__(self) -> None:
        self._captioned = {line for caption in self.captions for line in caption.lines}

    def ruled_regions(self) -> list[Region]:
        regions: list[Region] = []
        for rules in _of_one_length(self.rules.across)[:_MOST_TRIES]:
            for box, lines in self._frames(rules):
                upright = [line for line in lines if line.turn == self.turn]
                if 2 * len(upright) > len(lines) and _has_rows(upright):
                    regions += self._kept(self._grown(self._take(Region([], box, self.turn, ruled=True), lines)))
        return regions

    def open_regions(self) -> list[Region]:
        regions = []
        for seed in sorted(self._seeds(), key=lambda seed: -sum(line.values for line in seed))[:_MOST_TRIES]:
            if all(line in self.free for line in seed):
                region = self._grown(self._take(Region([], seed[0].box, self.turn, ruled=False), seed))
                while beside := self._column_beside(region, -1) + self._column_beside(region, 1):
                    self._grown(self._take(region, beside))
                regions += self._kept(region)
        return regions

    def _seeds(self) -> Iterator[list[PdfLine]]:
        """Give what looks like a row: a line with cells, or cells on one level that were drawn apart."""
        lines = [line for line in self.free if line.turn == self.turn and line not in self._captioned]
        yield from ([line] for line in lines if line.has_cells)
        for level in _levels([line for line in lines if not line.has_cells and not line.is_prose]):
            rows: list[list[PdfLine]] = []
            for line in sorted(level, key=lambda line: line.box.left):
                if not rows or line.box.left - rows[-1][-1].box.right > tol.WIDEST_GUTTER * line.size:
                    rows.append([])
                rows[-1].append(line)
            yield from (row for row in rows if sum(line.values > 0 for line in row) > 1)

    def _kept(self, region: Region) -> list[Region]:
        """Keep a region of several rows. A single row is no table, so its lines are set free again."""
        if len(_levels(region.lines)) > 1 or any(line.turn != self.turn for line in region.lines):
            return [region]
        self.free.update((line, line.box) for line in region.lines)
        return []

    def _take(self, region: Region, lines: list[PdfLine]) -> Region:
        region.lines += lines
        region.box = around([region.box, *(self.free.pop(line) for line in lines)])
        return region

    def _frames(self, rules: list[Box]) -> Iterator[tuple[Box, list[PdfLine]]]:
        """Give each stretch of bands between the rules that holds nothing but a table."""
        bands: list[Box] = []
        held: list[PdfLine] = []
        for upper, lower in pairwise(rules):
            band = around([upper, lower])
            lines = [line for line, box in self.free.items() if band.top < box.y < band.bottom]
            lines = [line for line in lines if self.free[line].shared_width(band) > 0]
            if self._is_part_of_a_table(band, lines) and not _parts_two_tables(band, lines, held):
                bands.append(band)
                held += lines
            elif bands:
                yield around(bands), held
                bands, held = [], []
        if bands:
            yield around(bands), held

    def _is_part_of_a_table(self, band: Box, lines: list[PdfLine]) -> bool:
        if not lines:
            return band.height < tol.DOUBLE_RULE
        if not self._captioned.isdisjoint(lines):
            return False
        em = median(line.size for line in lines)
        boxes = sorted((self.free[line] for line in lines), key=lambda box: box.top)
        if any(box.left < band.left - tol.INDENT * em or box.right > band.right + tol.OVERHANG * em for box in boxes):
            return False
        reached = band.top
        for box in [*boxes, Box(0, band.bottom, 0, band.bottom)]:
            if box.top - reached > tol.TALLEST_BLANK * em:
                return False
            reached = max(reached, box.bottom)
        paragraph = [line for line in lines if line.is_prose and line.box.left < band.left + tol.INDENT * em]
        full_width = min(tol.NEARLY_ALL * band.width, tol.PARAGRAPH_WIDTH * em)
        return sum(line.box.width > full_width for line in paragraph) < 2

    def _grown(self, region: Region) -> Region:
        for downwards in (True, False):
            self._grow(region, downwards)
        inside = [line for line, box in self.free.items() if region.box.holds_centre_of(box)]
        return self._take(region, [line for line in inside if line not in self._captioned and not line.is_prose])

    def _grow(self, region: Region, downwards: bool) -> None:
        """Take in the rows that go on beyond an edge. A line with one cell counts once a row follows it."""
        em, sign = region.size, 1 if downwards else -1
        edge = region.box.bottom if downwards else region.box.top
        beyond = [line for line, box in self.free.items() if line.turn == self.turn and sign * (box.y - edge) > 0]
        beyond = [
            line for line in beyond if line.box.shared_width(region.box) > 0 and line.size > tol.SMALLEST_ROW * em
        ]
        waiting: list[PdfLine] = []
        reach = tol.RULED_ROW_GAP if region.ruled else tol.OPEN_ROW_GAP
        closed = region.ruled and downwards  # what follows the last rule is a row only if it has a row's numbers
        fewest_values = closed * median(sum(line.values for line in level) for level in _levels(region.lines)) // 2
        for level in _levels(beyond)[::sign]:
            box = around(line.box for line in level)
            gap = box.top - edge if downwards else edge - box.bottom
            if gap > reach * em or not self._may_be_a_row(region, level, em) or len(waiting) > 4:
                break
            edge = box.bottom if downwards else box.top
            waiting += level
            if (len(level) > 1 or level[0].has_cells) and sum(line.values for line in level) >= fewest_values:
                self._take(region, waiting)
                waiting = []
        if waiting and not downwards and self._is_a_heading(region, waiting[0], em):
            self._take(region, waiting[:1])

    def _may_be_a_row(self, region: Region, level: list[PdfLine], em: float) -> bool:
        if not self._captioned.isdisjoint(level) or any(line.is_prose for line in level):
            return False
        if any(line.size > tol.LARGEST_ROW * em or _is_a_section_title(line, region) for line in level):
            return False
        box = around(line.box for line in level)
        if region.ruled:
            if PART_TITLE.match(level[0].text) and not level[0].has_cells:
                return False
            return box.left > region.box.left - em and box.right < region.box.right + em
        return box.shared_width(region.box) > min(box.width, region.box.width) / 2

    def _is_a_heading(self, region: Region, line: PdfLine, em: float) -> bool:
        """Tell whether a lone line stands close over the columns of values."""
        close = region.box.top - line.box.bottom < tol.HEADING_GAP * em
        return close and not PART_TITLE.match(line.text) and line.box.x > region.box.x + em

    def _column_beside(self, region: Region, side: int) -> list[PdfLine]:
        """Find the next column on the left (-1) or the right (1), where its cells were drawn apart from their rows."""
        em, own = region.size, region.box
        near = {line: box for line, box in self.free.items() if own.top < box.y < own.bottom}
        near = {line: box for line, box in near.items() if side * (box.x - own.x) > 0}
        if not near:
            return []
        closest = max(near.values(), key=own.shared_width)
        column = [line for line, box in near.items() if box.shared_width(closest) > 0]
        if any(line.is_prose or line.has_cells or line in self._captioned for line in column):
            return []
        gutter, levels = -own.shared_width(closest) / em, [level[0].baseline for level in _levels(region.lines)]
        level = sum(any(abs(line.baseline - y) < tol.SAME_BASELINE * em for line in column) for y in levels)
        same_type = all(abs(line.size / em - 1) < tol.ALIKE_LABELS for line in column)
        are_labels = side < 0 and gutter < tol.WIDEST_GUTTER / 2 and same_type
        return column if are_labels or (gutter < tol.WIDEST_GUTTER and level > tol.MOST * len(levels)) else []


def _parts_two_tables(band: Box, lines: list[PdfLine], above: list[PdfLine]) -> bool:
    """Tell whether a band has just a title such as '(b) Recall', and that is not one of a table's own section rows."""
    if not 0 < len(lines) < 3 or not PART_TITLE.match(lines[0].text) or lines[0].has_cells:
        return False
    opens_the_list = lines[0].text.lstrip("(").startswith("a")
    is_a_section = opens_the_list or any(PART_TITLE.match(line.text) for line in above)
    return band.height > tol.TITLE_BAND * lines[0].size or not is_a_section


def _is_a_section_title(line: PdfLine, region: Region) -> bool:
    numbered = _SECTION_NUMBER.match(line.text) is not None and line.values < 2
    return numbered and line.box.y > region.box.y and max(line.gaps[1:], default=0) < tol.CELL_GAP


def _of_one_length(rules: list[Box]) -> list[list[Box]]:
    """Find sets of rules that start and end together, the longest first."""
    sets: list[list[Box]] = []
    for rule in rules:
        if rule.width < tol.NARROWEST_TABLE:
            continue
        for alike in sets:
            if abs(alike[0].left - rule.left) < tol.SAME_END and abs(alike[0].right - rule.right) < tol.SAME_END:
                alike.append(rule)
                break
        else:
            sets.append([rule])
    return sorted((alike for alike in sets if len(alike) > 1), key=lambda alike: -alike[0].width)


def _levels(lines: list[PdfLine]) -> list[list[PdfLine]]:
    levels: list[list[PdfLine]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not levels or line.baseline - levels[-1][0].baseline > tol.SAME_LEVEL * line.size:
            levels.append([])
        levels[-1].append(line)
    return levels


def _has_rows(lines: list[PdfLine]) -> bool:
    return any(
        len(level) > 1 or max(level[0].gaps, default=0) > tol.LOOSE_SPACE or level[0].has_cells
        for level in _levels(lines)
    )
