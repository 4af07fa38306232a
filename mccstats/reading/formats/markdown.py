"""The tables in a Markdown file, each with the text beside it as its caption."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from mccstats.reading.formats.grid import TERMINAL_CODE, Cell, Row, numbered, printed_table, split_label
from mccstats.reading.formats.html import MATHS, cell_of_html, tables_in_html
from mccstats.sheets.printed import PrintedTable

_RULE = re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[ \t|:+-]+$|^ *\+(?:[-=:]++\+){2,} *$", re.MULTILINE)
_HTML_TABLE = re.compile(r"^[ \t]*+(?:<[^<>\n]*+>[ \t]*+)*?<table\b", re.MULTILINE | re.IGNORECASE)
_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}\s+")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_LINK_TARGET = re.compile(r" {0,3}\[([^\]^][^\]]*)\]:\s*\S")
_MARKUP = re.compile(r"[*_`\[\\&<$]")
_PIPE = re.compile(r"(?<!\\)\|")
_BOLD_SCORE = re.compile(r" *\*\*([0-9][0-9.± ]*[0-9])\*\* *")  # the usual markup, which needs no parser
_LONGEST_MARKED = 2_000  # characters


@dataclass(frozen=True)
class _Block:
    """A heading, a paragraph or a table."""

    text: str = ""
    is_heading: bool = False
    table: PrintedTable | None = None


def is_markdown(head: str) -> bool:
    return bool(("|" in head and _RULE.search(head)) or ("</" in head and _HTML_TABLE.search(head)))


def tables_in_markdown(name: str, text: str) -> list[PrintedTable]:
    lines = _shown_lines(text)
    read = _inline_reader(lines)
    blocks = [_Block(), *_blocks(name, lines, read), _Block(), _Block()]
    tables, heading, taken = [], "", -1
    for i, block in enumerate(blocks):
        if block.is_heading:
            heading = block.text
        if block.table is None:
            continue
        above, below = ("" if blocks[k].is_heading or k == taken else read(blocks[k].text).text for k in (i - 1, i + 1))
        title = read(heading).text
        labelled = [text for text in (block.table.caption, above, below, title) if split_label(text)[0]]
        if blocks[i - 1].is_heading and title in labelled:
            labelled = [title]
        if labelled:
            number, caption = split_label(labelled[0])
            taken = i + 1 if labelled[0] == below else taken
        else:
            introduces_the_next = blocks[i + 2].table is not None
            parts = [title, above, "" if introduces_the_next else below]
            number, caption = "", block.table.caption or _sentences(parts)
        tables.append(replace(block.table, number=number, caption=caption))
    return numbered(tables)


def _sentences(parts: list[str]) -> str:
    parts = [part for part in parts if part]
    return " ".join([*(part if part[-1] in ".:!?。：" else f"{part}." for part in parts[:-1]), *parts[-1:]])


def _shown_lines(text: str) -> list[str]:
    """Give the lines less their quote marks, with comments and fenced code left blank."""
    typed = re.split(r"\r\n?|\n", re.sub(TERMINAL_CODE, "", text))  # a colour before the first pipe would be a cell
    lines = [re.sub(r"^(?: {0,3}> ?)+(?=\s*(?:\||$))", "", line) for line in typed]
    shown, fence, blocks = [], "", 0
    for line in lines:
        mark = _FENCE.match(line)
        shown.append("" if fence or mark else line)
        if mark and not fence:
            fence, blocks = mark[1], blocks + 1
        elif mark and mark[1].startswith(fence) and not line[mark.end() :].strip():
            fence = ""
    if blocks == 1 and not any(map(str.strip, shown)):  # the file is one pasted fence
        shown = ["" if _FENCE.match(line) else line for line in lines]
    comment = r"(?s)(?<!`)<!--.*?(?:-->|\Z)"
    return re.sub(comment, lambda match: "\n" * match[0].count("\n"), "\n".join(shown)).split("\n")


def _inline_reader(lines: list[str]) -> Callable[[str], Cell]:
    """Give a function that gives what a Markdown viewer shows of a cell or a paragraph."""
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import normalizeReference

    parser = MarkdownIt("commonmark")
    labels = (target[1] for line in lines if (target := _LINK_TARGET.match(line)))
    links = {normalizeReference(label): {"href": "", "title": ""} for label in labels}

    def as_entities(formula: re.Match[str]) -> str:
        return re.sub(r"[^A-Za-z0-9 ]", lambda sign: f"&#{ord(sign[0])};", formula[0])

    def read(source: str) -> Cell:
        if len(source) > _LONGEST_MARKED or not _MARKUP.search(source):
            return Cell(" ".join(source.split()))
        if bold := _BOLD_SCORE.fullmatch(source):
            return Cell(" ".join(bold[1].split()), bold=True)
        source = re.sub(r"\[\^(\w+)\]", r"<sup>[\1]</sup>", MATHS.sub(as_entities, source.strip()))
        source = re.sub(r"\*\*([^*]+)\*\*(?=\w)", r"<b>\1</b>", source)  # '**84.1%**a' is meant to be bold
        return cell_of_html(parser.renderInline(source, {"references": links}))

    return read


def _blocks(name: str, lines: list[str], read: Callable[[str], Cell]) -> Iterator[_Block]:
    paragraph: list[str] = []
    tables = dict(_table_extents(lines))
    i = 0
    while i <= len(lines):
        line = lines[i] if i < len(lines) else ""
        heading, underline = _HEADING.match(line), _UNDERLINE.fullmatch(line)
        if i in tables or heading or underline or not _has_text(line):
            if paragraph:
                yield _Block(" ".join(paragraph), is_heading=bool(underline))
            paragraph = []
        else:
            paragraph.append(line)
        if i not in tables:
            if heading:
                yield _Block(line[heading.end() :].rstrip("# "), is_heading=True)
        elif _HTML_TABLE.match(line):
            for table in tables_in_html(name, "\n".join(lines[i : tables[i]]), i + 1):
                yield _Block(table=replace(printed_table(name, table.rows), caption=table.caption))
        else:
            rows = [_row(k + 1, lines[k], read) for k in range(i, tables[i]) if not _RULE.match(lines[k])]
            yield _Block(table=printed_table(name, rows))
        i = tables.get(i, i + 1)


def _has_text(line: str) -> bool:
    return bool(re.sub(r"<[^<>]*>", "", line).strip())


def _table_extents(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Give the first line of each table, and the line after its last."""
    start = 0
    while start < len(lines):
        end = start
        if _HTML_TABLE.match(lines[start]):
            depth = 0
            while end < len(lines) and (depth > 0 or end == start):
                depth += lines[end].lower().count("<table") - lines[end].lower().count("</table")
                end += 1
            yield start, end
        else:
            while end < len(lines) and ("|" in lines[end] or _RULE.match(lines[end])):
                end += 1
            if any(map(_RULE.match, lines[start:end])):
                yield start, end
        start = max(end, start + 1)


def _row(number: int, line: str, read: Callable[[str], Cell]) -> Row:
    """Cut a line at its pipes. markdown-it's own rule would drop surplus cells, and a second row of headings."""
    cells = [cell.replace("\\|", "|") for cell in _PIPE.split(line.strip().removeprefix("|"))]
    if not cells[-1]:
        cells.pop()
    return Row(number, [read(cell) for cell in cells])
