"""The tables of one page, each with its caption."""

from collections import Counter
from dataclasses import dataclass

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.captions import PART_TITLE, Caption, captions_of
from mccstats.reading.formats.pdf.geometry import Box, Rules, around
from mccstats.reading.formats.pdf.grid import PdfGrid, cut
from mccstats.reading.formats.pdf.lines import PdfLine
from mccstats.reading.formats.pdf.regions import PageView, Region


@dataclass(eq=False)
class Found:
    """A table, or a caption whose table was not found. `opens` and `closes` say that no text comes before or after."""

    page: int
    grid: PdfGrid | None
    caption: Caption | None = None
    title: str = ""  # of one part among several under a caption
    opens: bool = False
    closes: bool = False


def tables_on_page(number: int, lines: list[PdfLine], strokes: list[Box]) -> list[Found]:
    """Find a page's tables, and its captions that have none, in the order in which they are drawn."""
    turns = [
        turn for turn, count in Counter(line.turn for line in lines for _ in line.words).most_common() if count > 3
    ]
    rules = {turn: Rules.of([stroke.turned(turn) for stroke in strokes]) for turn in turns}
    captions = [one for turn in turns for one in captions_of([ln for ln in lines if ln.turn == turn], rules[turn])]
    grids = _grids(lines, rules, captions)
    taken = {line for region in grids for line in region.lines} | {line for one in captions for line in one.lines}
    prose = [line for line in lines if line.is_prose and line not in taken]
    owners = _owners(grids, captions, prose)
    order = {line: at for at, line in enumerate(lines)}
    parts = Counter(owners.values())
    found = []
    for region, grid in grids.items():
        caption = owners.get(region)
        if caption is None or caption.of_table:
            title = (
                _title(region, [line for line in lines if line not in taken]) if caption and parts[caption] > 1 else ""
            )
            if caption and any(
                _is_left_out(other, grids[other], region)
                for other in grids
                if not (other in owners and owners[other].of_table)
            ):
                grid.doubts.append("Some rows beside this table may belong to it.")
            table = Found(number, grid, caption, title, *_at_the_ends(region, prose))
            found.append((min(map(order.__getitem__, region.lines)), table))
    for caption in captions:
        if caption.of_table and caption not in owners.values():
            found.append((order[caption.lines[0]], Found(number, None, caption, "", *_at_the_ends(caption, prose))))
    return [table for _, table in sorted(found, key=lambda pair: pair[0])]


def _at_the_ends(part: Region | Caption, prose: list[PdfLine]) -> tuple[bool, bool]:
    """Tell whether a table or a caption opens its page, and whether it closes it, but for running heads and feet."""
    heights = [line.box.y for line in prose if line.turn == part.turn]
    return sum(y < part.box.top for y in heights) < 2, sum(y > part.box.bottom for y in heights) < 3


def _title(region: Region, lines: list[PdfLine]) -> str:
    """Find the nearest line over or under a table that starts as '(a) Accuracy' does."""
    titles = [line for line in lines if line.turn == region.turn and PART_TITLE.match(line.text)]
    distances = {line: _distance(region, line.box, line.turn, []) for line in titles}
    nearest = min(titles, key=distances.__getitem__, default=None)
    return nearest.text if nearest and distances[nearest] < tol.FARTHEST_PART else ""


def _is_left_out(stray: Region, grid: PdfGrid, table: Region) -> bool:
    touches = stray.turn == table.turn and _distance(stray, table.box, table.turn, []) < 1
    return touches and grid.values >= 2 * len(grid.rows) and abs(stray.size / table.size - 1) < tol.ALIKE_ROWS


def _grids(lines: list[PdfLine], rules: dict[int, Rules], captions: list[Caption]) -> dict[Region, PdfGrid]:
    grids = {}
    for search in (PageView.ruled_regions, PageView.open_regions):
        for turn in rules:
            view = PageView(turn, rules[turn], captions, {line: line.box.turned(turn - line.turn) for line in lines})
            for region in search(view):
                if grid := cut(region, rules[turn]):
                    grids[region] = grid
            lines = list(view.free)
    for lower in sorted(grids, key=lambda region: region.box.top):
        upper = next((one for one in grids if _goes_on_in(one, lower, grids, captions)), None)
        if upper:
            whole = Region(upper.lines + lower.lines, around([upper.box, lower.box]), upper.turn, upper.ruled)
            if grid := cut(whole, rules[whole.turn]):
                del grids[upper], grids[lower]
                grids[whole] = grid
    return grids


def _goes_on_in(upper: Region, lower: Region, grids: dict[Region, PdfGrid], captions: list[Caption]) -> bool:
    """Tell whether rows with no headings are the rest of the table above them, after a blank row."""
    if grids[lower].depth or upper.turn != lower.turn or abs(grids[upper].width - grids[lower].width) > 1:
        return False
    gap = Box(lower.box.left, upper.box.bottom, lower.box.right, lower.box.top)
    if (
        not -1 < gap.height < tol.FARTHEST_PART * lower.size
        or upper.box.shared_width(lower.box) < tol.NEARLY_ALL * gap.width
    ):
        return False
    return not any(
        one.turn == lower.turn and gap.shared_width(one.box) > 0 < gap.shared_height(one.box) for one in captions
    )


def _distance(region: Region, box: Box, turn: int, prose: list[PdfLine]) -> float:
    """Measure in ems from a region to a box above or below it. It is infinite where a paragraph comes between."""
    own = region.box.turned(turn - region.turn)
    if own.shared_width(box) <= 0 and not (box.right < own.left < box.right + tol.CAPTION_ASIDE * region.size):
        return float("inf")
    upper, lower = sorted([own, box], key=lambda one: one.y)
    between = [line for line in prose if line.turn == turn and upper.bottom < line.box.y < lower.top]
    if sum(line.box.shared_width(own) > 0 for line in between) > 3:
        return float("inf")
    aside = max(-own.shared_width(box), 0)
    return (max(lower.top - upper.bottom, 0) + aside) / region.size


def _owners(grids: dict[Region, PdfGrid], captions: list[Caption], prose: list[PdfLine]) -> dict[Region, Caption]:
    """Pair captions with tables. One between two tables goes to the table that has no other."""
    pairs = []
    for region, grid in grids.items():
        for caption in captions:
            distance = _distance(region, caption.box, caption.turn, prose)
            solid = region.ruled or (len(grid.rows) > 2 and grid.values > len(grid.rows))
            under = caption.box.y > region.box.turned(caption.turn - region.turn).y
            reach = tol.FARTHEST_CAPTION if solid else tol.FARTHEST_DOUBTFUL_CAPTION
            if distance < reach and (caption.of_table or under):
                handicap = tol.FARTHEST_CAPTION * (not solid) + tol.FARTHEST_CAPTION / 2 * bool(grid.doubts)
                pairs.append((distance + handicap, region, caption))
    pairs.sort(key=lambda pair: pair[0])
    owners = {}
    while pairs:
        choices = Counter(id(one) for distance, *pair in pairs for one in pair if distance < tol.FARTHEST_CAPTION)
        forced = (
            pair for pair in pairs if pair[0] < tol.FARTHEST_CAPTION and pair[2].of_table and choices[id(pair[2])] == 1
        )
        _, region, caption = next(forced, pairs[0])
        owners[region] = caption
        pairs = [pair for pair in pairs if pair[1] is not region and pair[2] is not caption]
    _add_parts(owners, {region: grid for region, grid in grids.items() if region.ruled}, prose)
    return owners


def _add_parts(owners: dict[Region, Caption], grids: dict[Region, PdfGrid], prose: list[PdfLine]) -> None:
    """A ruled table with no caption, close to one that has one, is another part of it."""
    waiting = list(owners)
    while waiting:
        known = waiting.pop()
        caption = owners[known]
        for region, grid in grids.items():
            as_wide = abs(region.box.width - known.box.width) < region.size
            if region in owners or region.turn != known.turn:
                continue
            stacked = (
                region.box.shared_width(known.box) > 0
                and _distance(region, known.box, known.turn, prose) < tol.FARTHEST_PART
            )
            beside = region.box.shared_height(known.box) > 0 and region.box.shared_width(caption.box) > 0
            opposite = region.turn == caption.turn and (region.box.y < caption.box.y) != (known.box.y < caption.box.y)
            if (beside or (stacked and (as_wide or grid.speaks_for_itself))) and not opposite:
                owners[region] = caption
                waiting.append(region)
