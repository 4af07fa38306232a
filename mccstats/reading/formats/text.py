"""The tables in plain text, such as a page copied from a PDF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from mccstats.errors import InputError
from mccstats.reading.formats.grid import Cell, Row, numbered, printed_table, split_label
from mccstats.reading.formats.text_columns import (
    Columns,
    TextLine,
    columns_of,
    fills_a_cell,
    has_decimals,
)
from mccstats.sheets.printed import PrintedTable

_SAMPLE = 60  # lines that tell delimited text
_QUOTED_CELL = re.compile(r'(?:^|[,;\t])"[^"]*+"(?:[,;\t]\S| ["0-9-])|[,;\t]"', re.MULTILINE)
_LONGEST_GAP = 3  # lines without scores inside a table
_LONGEST_CAPTION = 6  # lines
_LONGEST_SECTION = 6  # words in a row that only names the rows below it


def is_text_table(head: str) -> bool:
    """Tell whether spaces part the cells of a table that the reader of delimited text could not cut."""
    texts = [text for text in head.splitlines() if text.strip() and not text.startswith("#")]
    sample = texts[:_SAMPLE]
    if _is_delimited(sample) or _QUOTED_CELL.search("\n".join(sample)):
        return False
    if _is_one_cell_a_line(sample):
        return True
    lengths = [len(text.split()) for text in sample]
    rows_are_numbered = len(sample) > 1 and sample[1].split()[0].isdigit() and lengths[0] == lengths[1] - 1
    if len(set(lengths[rows_are_numbered:])) < 2 and not any("±" in text for text in sample):
        return False
    lines = _lines(head)
    return any(end - start > 1 for start, end in _bodies(lines))


def _is_delimited(texts: Sequence[str]) -> bool:
    """Tell whether most lines have a delimiter equally often. Decimal commas are none, as the header has no such."""
    for delimiter in ",;\t|":
        counts = Counter(text.count(delimiter) for text in texts if delimiter in text)
        for count, frequency in counts.most_common(1):
            alike = (text for text in texts if text.count(delimiter) == count)
            parts_cells = delimiter != "," or any(re.search(r",\D|\D,", text) for text in alike)
            if parts_cells and (2 * frequency > len(texts) and not _only_in_brackets(delimiter, texts)):
                return True
    return False


def _only_in_brackets(delimiter: str, texts: Sequence[str]) -> bool:
    """Tell whether the delimiter stands only in brackets, as the comma does in 'GCN (Kipf, 2017)'."""
    return not any(delimiter in re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", text) for text in texts if text is not texts[0])


def _is_one_cell_a_line(texts: Sequence[str]) -> bool:
    """Tell whether lone numbers come in several runs, with names between them."""
    runs = [len(list(run)) for is_run, run in groupby(texts, lambda text: fills_a_cell(text.strip())) if is_run]
    numbers = sum(has_decimals(text.strip()) and len(TextLine(0, text).words) == 1 for text in texts)
    return sum(length > 1 for length in runs) > 1 and 2 * numbers > len(texts)


def _lines(text: str) -> list[TextLine]:
    lines = (TextLine(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1))
    return [line for line in lines if not line.is_rule and not line.text.startswith("```")]


def _bodies(lines: Sequence[TextLine]) -> Iterator[tuple[int, int]]:
    """Give each stretch of rows: its first line, and the line after its last."""
    scored = [i for i, line in enumerate(lines) if line.is_scored and not split_label(line.text.strip())[0]]
    if not scored:
        return
    start = scored[0]
    for last, i in zip(scored, [*scored[1:], None], strict=True):
        if i is not None and _continues(lines[last], lines[last + 1 : i], lines[i]):
            continue
        end = last + 1
        while end < (i or len(lines)) and _is_unscored_row(lines[end], lines[end - 1]):
            end += 1
        yield start, end
        start = i or 0


def _continues(last: TextLine, between: Sequence[TextLine], following: TextLine) -> bool:
    """Tell whether what stands between two rows is rows too, and neither prose nor the start of another table."""
    if len(between) > _LONGEST_GAP or any(split_label(line.text.strip())[0] for line in between):
        return False
    if between and between[0].number > last.number + 1 and len(between[-1].words) > following.closing_scores > 1:
        return _is_unscored_row(between[-1], following) and _has_gaps(between[-1])
    longest = max(len(last.words) + 2, _LONGEST_SECTION)
    return all(len(line.words) <= longest and not re.search(r"[a-z]{4}\.$", line.text.rstrip()) for line in between)


def _is_unscored_row(line: TextLine, beside: TextLine) -> bool:
    """Tell whether a line is a row whose scores are mostly absent, or are words such as '>3days'."""
    cells = line.texts[1:]
    if not cells or abs(line.number - beside.number) > 1 or len(line.words) > len(beside.words) + 2:
        return False
    if line.text.rstrip().endswith((".", ",", ":")) or split_label(line.text.strip())[0]:
        return False
    aligned = len(line.phrases) == len(beside.phrases) > 2
    return aligned or any(map(has_decimals, cells)) or (len(cells) > 1 and cells[-1] == cells[-2])


def tables_in_text(name: str, text: str) -> list[PrintedTable]:
    lines = _lines(text)
    if _is_one_cell_a_line([line.text for line in lines[:_SAMPLE]]):
        raise InputError(f"{name} has one cell on each line, so its rows cannot be told. Give the PDF itself.")
    bodies = [(start, end) for start, end in _bodies(lines) if end - start > 1]
    captions_are_below = any(split_label(line.text.strip())[0] for _, end in bodies[-1:] for line in lines[end:][:1])
    tables: list[PrintedTable] = []
    free = 0  # lines before `free` belong to an earlier table
    for (start, end), following in zip(bodies, [*(start for start, _ in bodies[1:]), len(lines)], strict=False):
        while start - 1 > free and _is_unscored_row(lines[start - 1], lines[start]) and _has_gaps(lines[start - 1]):
            start -= 1
        rows, doubts = _cut(lines[free:start], lines[start:end])
        lacks_a_header = bool(doubts) or rows[0].line == lines[start].number
        above = [line for line in lines[free:start] if line.number < rows[0].line]
        doubts += _rows_left_out([*above[-1:], *lines[end:following][:1]], rows) + _labels_between_rows(rows)
        below = lines[end:following] if captions_are_below or following - end > _LONGEST_CAPTION else []
        number, caption, used = _caption(above, below)
        if tables and lacks_a_header and not number and start - free <= _LONGEST_CAPTION:
            doubt = f"The table may go on at line {lines[start].number}, after lines that are not rows of it."
            tables[-1] = replace(tables[-1], doubts=(*tables[-1].doubts, doubt))
        tables.append(replace(printed_table(name, rows, doubts), number=number, caption=caption))
        free = end + used
    return numbered(tables)


def _rows_left_out(neighbours: Sequence[TextLine], rows: Sequence[Row]) -> list[str]:
    return [
        f"Line {line.number} may be one more row of the table, but cannot be cut into its cells."
        for line in neighbours
        if line.number in (rows[0].line - 1, rows[-1].line + 1)
        and sum(map(has_decimals, line.texts)) >= max(len(rows[-1].cells) // 2, 2)
        and not split_label(line.text.strip())[0]
    ]


def _labels_between_rows(rows: Sequence[Row]) -> list[str]:
    """Doubt a group's name that is centred on its rows, and so leaves the first of them without one."""
    body = list(dropwhile(lambda row: not any(has_decimals(cell.text) for cell in row.cells), rows))
    named = [row for row in body if row.cells[0].text]
    if named and named[0] is not body[0]:
        return [named[0].doubt("names a group of rows, and which rows is not clear")]
    lone = [row for row in body if len(row.cells) == 1]
    names = [row.cells[0].text for row in body if len(row.cells) > 1]
    opens_with_a_section = len(body) < len(rows) and len(rows[-len(body) - 1].cells) == 1
    if lone and not opens_with_a_section and len(set(names)) < len(names):
        return [lone[0].doubt("names a group of rows, and which rows is not clear")]
    return []


def _has_gaps(line: TextLine) -> bool:
    """Tell whether a line has scores or marks for missing ones, which a header has not."""
    cells = line.texts[1:]
    return any(map(has_decimals, cells)) or (len(set(cells)) == 1 and not cells[0][0].isalpha())


def _cut(above: Sequence[TextLine], body: Sequence[TextLine]) -> tuple[list[Row], list[str]]:
    """Give the rows with their headings, and the doubts about the headings."""
    above = list(takewhile(lambda line: not split_label(line.text.strip())[0], reversed(above)))
    columns = columns_of(body, above[0] if above else None)
    rows = [columns.row(line) for line in body]
    if not above:
        return rows, []
    header = columns.heading(above[0])
    if not header and len(above) > 1 and len(above[0].phrases) == 1 and (header := columns.heading(above[1])):
        rows, above = [Row(above[0].number, [Cell(above[0].text.strip())]), *rows], above[1:]  # a section's name
    if not header:
        doubt = (
            f"Line {above[0].number}: the header has {len(above[0].words)} words for {columns.width} columns. "
            "Join the words of each name, as in 'Our-method', or put tabs between the cells."
        )
        return [Row(above[0].number, [Cell(text) for text in above[0].texts]), *rows], [doubt]
    higher = [line for line in above[1:3] if len(line.words) > 1]  # a lone word heads the column of names
    upper, doubts = _upper_headings(higher[0], header, columns) if higher else ([], [])
    return [*upper, header, *rows], doubts


def _upper_headings(line: TextLine, lower: Row, columns: Columns) -> tuple[list[Row], list[str]]:
    """Read a row of headings above another. Where the lower ones repeat, each repetition gets one upper one."""
    names = [cell.text for cell in lower.cells]
    repeats = names.count(names[-1])
    has_gaps = len(line.phrases) > 1
    if repeats == 1:
        upper = columns.heading(line) if has_gaps and line.number == lower.line - 1 else None
        return [upper] if upper else [], []
    period = names[-2::-1].index(names[-1]) + 1
    labels = len(names) - repeats * period
    groups = [phrase.text for phrase in line.phrases] if has_gaps else line.texts
    if labels < 1 or names[labels:] != names[-period:] * repeats or len(groups) - repeats not in (0, labels):
        return [], [f"Line {line.number} may have headings that span columns, and which columns is not clear."]
    texts = [*(groups[:-repeats] or [""] * labels), *(group for group in groups[-repeats:] for _ in range(period))]
    return [Row(line.number, [Cell(text) for text in texts])], []


def _caption(above: Sequence[TextLine], below: Sequence[TextLine]) -> tuple[str, str, int]:
    """Give the table's number and caption, and how many of the lines below it they take."""
    above = above[-_LONGEST_CAPTION:]
    for i in reversed(range(len(above))):
        if split_label(above[i].text.strip())[0]:
            return *split_label(_joined(above[i:])), 0
    if below and split_label(below[0].text.strip())[0]:
        count = 1
        while count < min(len(below), _LONGEST_CAPTION) and _runs_on(below[count - 1], below[count]):
            count += 1
        return *split_label(_joined(below[:count])), count
    return "", _joined(above), 0


def _runs_on(line: TextLine, following: TextLine) -> bool:
    return following.number == line.number + 1 and following.text.lstrip()[:1].islower()


def _joined(lines: Sequence[TextLine]) -> str:
    return " ".join(word for line in lines for word in line.text.split())
