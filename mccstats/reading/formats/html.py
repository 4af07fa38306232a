"""The HTML that Markdown allows: styled text in a cell, and whole tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from mccstats.reading.formats.grid import MAX_SPAN, Cell, CellText, Row, Style, with_places, within_cells
from mccstats.reading.formats.latex.cell import write_maths

# '$5 to $10' is no formula, but '$\pm$0.1' is.
MATHS = re.compile(r"(?<!\\)\$\$?`?((?=[^$]*[\\^_])[^$]+?|[^$]+?(?!\$[0-9]))`?\$\$?")
_STRAY_BRACKET = re.compile(r"<(?![A-Za-z/][^<>]*+>)")  # the parser would take quadratic time over these
_BREAKS = {"br", "p", "div", "li", "hr", "td", "th"}
_UNSEEN = ("del", "s", "strike", "script", "style")
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")

Attributes = list[tuple[str, str | None]]


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = CellText()
        self._open = Counter[str]()
        self._styled_bold = ""  # the tag whose style makes it bold

    def start_afresh(self) -> None:
        self.text, self._open, self._styled_bold = CellText(), Counter(), ""

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        self._open[tag] += 1
        if _BOLD_STYLE.search(dict(attrs).get("style") or ""):
            self._styled_bold = tag
        self._edge(tag)

    def handle_endtag(self, tag: str) -> None:
        self._open[tag] = max(self._open[tag] - 1, 0)
        self._edge(tag)

    def _edge(self, tag: str) -> None:
        self.text.seam()
        if tag in _BREAKS:
            self.text.add(" ", Style())

    def handle_data(self, data: str) -> None:
        if any(self._open[tag] for tag in _UNSEEN):
            return
        bold = any(self._open[tag] for tag in ("b", "strong", self._styled_bold))
        script = next((mark for tag, mark in (("sub", "_"), ("sup", "^")) if self._open[tag]), "")
        for i, piece in enumerate(MATHS.split(data)):
            if i % 2:
                write_maths(piece, self.text, Style(bold, script))
            else:
                self.text.add(piece, Style(bold, script))

    def read(self, html: str) -> None:
        self.feed(_STRAY_BRACKET.sub("&lt;", html))
        self.close()


def cell_of_html(html: str) -> Cell:
    parser = _TextParser()
    parser.read(html)
    return Cell(str(parser.text), parser.text.bold)


@dataclass
class HtmlTable:
    caption: str = ""
    rows: list[Row] = field(default_factory=list)
    covered_until: dict[int, int] = field(default_factory=dict)  # for each column, the row after its last rowspan
    width: int = 0
    in_a_row: bool = False


class _TableParser(_TextParser):
    def __init__(self, name: str, first_line: int) -> None:
        super().__init__()
        self.tables: list[HtmlTable] = []
        self._name, self._first_line = name, first_line
        self._unclosed: list[HtmlTable] = []
        self._element: tuple[str, dict[str, str | None]] | None = None  # the cell or caption being read

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if tag in ("table", "tr", "td", "th", "caption"):
            self._end_element(holds_a_table=tag == "table")
        if tag == "table":
            self.tables.append(HtmlTable())
            self._unclosed.append(self.tables[-1])
        elif self._unclosed:
            rows = self._unclosed[-1].rows
            if tag == "tr" or (tag in ("td", "th") and not self._unclosed[-1].in_a_row):  # as a browser does
                self._unclosed[-1].in_a_row = True
                rows.append(Row(self._first_line + self.getpos()[0] - 1, []))
            if tag in ("td", "th", "caption"):
                self.start_afresh()
                self._element = tag, dict(attrs)
        super().handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        super().handle_endtag(tag)
        if tag in ("table", "tr", "td", "th", "caption"):
            self._end_element()
        if tag == "tr" and self._unclosed:
            self._unclosed[-1].in_a_row = False
        if tag == "table" and self._unclosed:
            self._unclosed.pop()

    def close(self) -> None:
        super().close()
        self._end_element()

    def _end_element(self, holds_a_table: bool = False) -> None:
        if self._element is None:
            return
        (tag, attributes), table, self._element = self._element, self._unclosed[-1], None
        if tag == "caption":
            table.caption = str(self.text)
            return
        across, down = (_span(attributes.get(key)) for key in ("colspan", "rowspan"))
        cells, row_count = table.rows[-1].cells, len(table.rows)
        while table.covered_until.get(len(cells), 0) >= row_count:
            cells.append(Cell())
        table.covered_until |= dict.fromkeys(range(len(cells), len(cells) + across), row_count + down - 1)
        doubt = "has a table inside a cell" if holds_a_table else ""
        cells += with_places(Cell(str(self.text), self.text.bold, across, down, doubt))
        table.width = max(table.width, len(cells))
        within_cells(self._name, table.width * row_count)


def _span(value: str | None) -> int:
    number = re.match(r"\s*([0-9]{1,9})", value or "")
    return min(max(int(number[1]), 1), MAX_SPAN) if number else 1


def tables_in_html(name: str, html: str, first_line: int) -> list[HtmlTable]:
    parser = _TableParser(name, first_line)
    parser.read(html)
    return parser.tables
