"""Labels that stand for several rows, written once at the top or in the middle of them."""

from itertools import pairwise

from mccstats.reading.formats.pdf.cells import PdfRow
from mccstats.reading.formats.pdf.geometry import around
from mccstats.reading.formats.pdf.phrases import Phrase
from mccstats.reading.formats.pdf.rules import Rules

Label = list[Phrase]  # its lines
_LEADING = 1.35  # the widest that the lines of one label have
_MOST_LINES = 4


def spread_labels(rows: list[PdfRow], column: int, phrases: list[Phrase], rules: Rules, x: float) -> bool:
    """Put each label of a column in all the rows of its group. False where the groups are not clear."""
    clear = True
    bands = _bands(rows, rules, x)
    held: list[list[Phrase]] = [[] for _ in bands]
    for phrase in sorted(dict.fromkeys(phrases), key=lambda phrase: phrase.box.y):
        held[min(range(len(bands)), key=lambda at: _distance(bands[at], phrase, rules, x))].append(phrase)
    shared = {len(band) for band, own in zip(bands, held, strict=True) if 0 < len(own) < len(band)}
    for band, own in zip(bands, held, strict=True):
        if not own:
            continue
        lines = [[phrase] for phrase in own]
        if len(own) == len(band) and len(band) not in shared and (groups := _from_the_top(band, lines)):
            labels = lines  # each row has its own, and no band of this size has one label for all
        else:
            labels, groups = _groups(band, own, ruled=len(bands) > 1)
        if groups is None:
            clear = False
            for phrase in own:
                min(band, key=lambda row: abs(row.y - phrase.box.y)).cells.setdefault(column, []).append(phrase)
            continue
        for label, group in zip(labels, groups, strict=True):
            for row in group:
                row.cells.setdefault(column, list(label))
    return clear


def is_centred_in_bands(rows: list[PdfRow], phrases: list[Phrase], rules: Rules, x: float) -> bool:
    """Whether rules part the rows into bands, and each band has one of the phrases in its middle."""
    bands = _bands(rows, rules, x)
    if not 1 < len(bands) == len(phrases):
        return False
    return all(_centred(band, [[phrase]]) for band, phrase in zip(bands, phrases, strict=True))


def _bands(rows: list[PdfRow], rules: Rules, x: float) -> list[list[PdfRow]]:
    """The rows between one rule or section and the next."""
    bands: list[list[PdfRow]] = [[]]
    for before, row in pairwise([rows[0], *rows]):
        if row.is_section or rules.part_rows(before.y, row.y, x):
            bands.append([])
        if not row.is_section:
            bands[-1].append(row)
    return [band for band in bands if band]


def _distance(band: list[PdfRow], phrase: Phrase, rules: Rules, x: float) -> tuple[bool, float]:
    y = phrase.box.y
    closest = min(max(y, band[0].y), band[-1].y)
    return rules.part_rows(min(y, closest), max(y, closest), x), abs(y - closest)


def _labels(phrases: list[Phrase]) -> list[Label]:
    labels: list[Label] = []
    for phrase in phrases:
        if labels and phrase.box.y - labels[-1][-1].box.y < _LEADING * phrase.size:
            labels[-1].append(phrase)
        else:
            labels.append([phrase])
    return labels


def _middle(label: Label) -> float:
    return around(phrase.box for phrase in label).y


def _groups(band: list[PdfRow], phrases: list[Phrase], ruled: bool) -> tuple[list[Label], list[list[PdfRow]] | None]:
    """The labels and the rows of each. Lines that follow each other are one label where that makes regular groups."""
    labels, lines = _labels(phrases), [[phrase] for phrase in phrases]
    if len(labels) == 1 and ruled:
        return labels, [band]
    if all(len(label) <= _MOST_LINES for label in labels):
        if (groups := _from_the_top(band, labels)) and len(set(map(len, groups))) == 1 and len(groups) > 1:
            return labels, groups
        if len(labels) < len(lines) and (groups := _centred(band, labels)):
            return labels, groups
    readings = [groups for groups in (_from_the_top(band, lines), _centred(band, lines)) if groups]
    if len(readings) == 2 and readings[0] != readings[1]:
        readings = [groups for groups in readings if min(map(len, groups)) > 1]
    return lines, readings[0] if readings else None


def _from_the_top(band: list[PdfRow], labels: list[Label]) -> list[list[PdfRow]] | None:
    starts = []
    for first, *_ in labels:
        start = min(range(len(band)), key=lambda at: abs(band[at].y - first.box.y))
        if abs(band[start].y - first.box.y) > 0.3 * first.size:
            return None
        starts.append(start)
    return [band[start:stop] for start, stop in pairwise([*starts, len(band)])] if starts[0] == 0 else None


def _centred(band: list[PdfRow], labels: list[Label]) -> list[list[PdfRow]] | None:
    """Each group starts where the last one ended, and reaches as far below its label as above."""
    groups, start = [], 0
    for label in labels:
        if start == len(band):
            return None
        offsets = [abs((band[start].y + row.y) / 2 - _middle(label)) for row in band[start:]]
        count = offsets.index(min(offsets)) + 1
        if min(offsets) > 0.4 * label[0].size:
            return None
        groups.append(band[start : start + count])
        start += count
    return groups if start == len(band) else None
