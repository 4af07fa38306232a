"""Find the tabulars of an expanded paper, and give each its caption and the number that LaTeX would print."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from mccstats.reading.formats.grid import Row, letters, printed_table
from mccstats.reading.formats.latex.cell import read_caption, read_cell
from mccstats.reading.formats.latex.expansion import MISSING, Expanded
from mccstats.reading.formats.latex.siunitx import Rounding, rounding_in_environments
from mccstats.reading.formats.latex.syntax import COMMAND, Source
from mccstats.reading.formats.latex.tabular import Tabular, missing_input, read_columns
from mccstats.sheets.numbers import is_figures
from mccstats.sheets.printed import PrintedTable

COUNTING = {"chapter", "section", "appendix", "appendices", "frontmatter", "mainmatter", "backmatter", "setcounter"}
COUNTING |= {"addtocounter", "numberwithin", "counterwithin", "counterwithout", "ContinuedFloat", "@thetable"}
_ROMAN_CLASSES = re.compile(r"(?:IEEEtran|ieeeconf|ieeecolor)\[(?!.*compsoc)|revtex", re.DOTALL)
_NUMERALS = [(100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]
# The arguments of each environment. The last in braces is the preamble.
TABULARS = dict.fromkeys(["tabular", "array", "longtable", "longtable*", "supertabular", "xtabular"], "[{")
TABULARS |= dict.fromkeys(["tblr", "longtblr", "talltblr", "booktabs", "tabu", "longtabu"], "[{")
TABULARS |= dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular", "supertabular*"], "{[{")
TABULARS |= {"NiceTabular": "[{[", "NiceTabular*": "{[{[", "NiceTabularX": "{[{["}
_EDGE = re.compile(r"\\(begin|end)\{([^{}]*)\}")
_FLOAT = re.compile(r"(?!sub|threepart|long)[A-Za-z]*(table|figure|algorithm|listing)\*?")
_SUBFLOATS = {"subfloat": "[[", "subtable": "[[", "subfigure": "[[", "subcaptionbox": "*[{[["}
_MOST_OPEN = 20  # environments inside each other, beyond which they are taken never to be closed
_DEEPEST = 3  # tabulars that only lay out the ones inside them


class TableCounter:
    def __init__(self, document_class: str) -> None:
        self._values = Counter[str]()
        self._within = ""
        self._form = r"\Roman{table}" if _ROMAN_CLASSES.search(document_class) else r"\arabic{table}"
        self._form_is_set = self._in_appendix = self._chapters_are_bare = False

    def obey(self, command: str, source: Source) -> None:
        """Follow one of the commands in `COUNTING`."""
        if command in ("chapter", "section"):
            if not source.take(r"\*") and not self._chapters_are_bare:
                self._step_division(command)
        elif command in ("appendix", "appendices"):
            self._in_appendix = True
            self._values["chapter"] = self._values["section"] = 0
        elif command.endswith("matter"):
            self._chapters_are_bare = command != "mainmatter"
        elif command in ("setcounter", "addtocounter"):
            name, value = source.read("{{")
            if re.fullmatch(r"\s*-?[0-9]{1,3}\s*", value):
                self._values[name] = int(value) + self._values[name] * (command == "addtocounter")
        elif command == "ContinuedFloat":
            self._values["table"] -= 1
        elif command == "@thetable":
            self._form, self._form_is_set = source.argument(), True
        else:
            _, name, division = source.read("*{{")
            if name == "table":
                self._number_within("" if command == "counterwithout" else division)
                self._form_is_set = True

    def _number_within(self, division: str) -> None:
        self._within = division
        self._form = rf"\the{division}.\arabic{{table}}" if division else r"\arabic{table}"

    def _step_division(self, division: str) -> None:
        if division == "chapter":
            self._values["section"] = 0
            if not self._form_is_set:
                self._number_within(division)
        self._values[division] += 1
        if division == self._within or (division == "chapter" and self._within):
            self._values["table"] = 0

    def step(self) -> str:
        """Count one more table, and give its number."""
        self._values["table"] += 1
        top = r"\Alph" if self._in_appendix else r"\arabic"
        section = r"\thechapter.\arabic{section}" if self._values["chapter"] else top + "{section}"
        form = self._form.replace(r"\thesection", section).replace(r"\thechapter", top + "{chapter}")
        typed = re.sub(r"\\(arabic|[Rr]oman|[Aa]lph)\s*\{(\w+)\}", self._numeral, form)
        return read_cell(typed).text.replace(" ", "").lstrip(".")

    def _numeral(self, match: re.Match[str]) -> str:
        style, value = match[1], self._values[match[2]]
        if style == "arabic":
            return str(value)
        text = letters(value) if style.lower() == "alph" else _roman(value)
        return text.upper() if style[0].isupper() else text.lower()


def _roman(value: int) -> str:
    text = ""
    for worth, numeral in _NUMERALS:
        count, value = divmod(max(value, 0), worth)
        text += numeral * count
    return text


@dataclass(frozen=True)
class _Caption:
    number: str
    text: str
    is_of_a_part: bool = False


@dataclass
class _Found:
    table: PrintedTable
    part: str = ""  # the caption of its subtable
    is_settled: bool = False


@dataclass
class _Scope:
    """An environment that is open. Inside a float, `kind` is 'table', 'figure' or the like."""

    name: str
    kind: str = ""
    items: list[_Caption | _Found] = field(default_factory=list)


class Finder:
    """A finder walks through a paper once, and keeps track of the open environments and of the counters."""

    def __init__(self, name: str, paper: Expanded) -> None:
        self._name, self.paper = name, paper
        self._source = Source(paper.text)
        self._counter = TableCounter(paper.document_class)
        self._scopes = [_Scope("")]
        self._found: list[_Found] = []
        self._ends = _ends_of_tabulars(paper.text)
        self._roundings = rounding_in_environments(paper.text) if "round-" in paper.text else {}
        self.unread: list[str] = []  # missing inputs, outside floats, that may hold tables

    def tables(self) -> list[PrintedTable]:
        source = self._source
        while command := COMMAND.search(source.text, source.position):
            source.position = command.end()
            self._obey(command[0][1:], command.start())
        if not self._found and not self.paper.document_class:
            self._bare_rows()
        while len(self._scopes) > 1:
            self._close()
        if not self.paper.document_class:
            _give_captions(self._scopes[0].items)
        return [replace(found.table, caption=f"{found.table.caption} {found.part}".strip()) for found in self._found]

    def _obey(self, command: str, start: int) -> None:
        source, scope = self._source, self._scopes[-1]
        if command == "begin":
            self._begin(source.argument(), start)
        elif command == "end":
            if source.argument() == scope.name and len(self._scopes) > 1:
                self._close()
        elif command in ("caption", "captionof", "subcaption", "tablecaption", "topcaption", "tbl"):
            self._caption(command)
        elif command in _SUBFLOATS:
            arguments = source.read(_SUBFLOATS[command])
            text = arguments[2] if command == "subcaptionbox" else arguments[1] or arguments[0]
            scope.items.append(_Caption("", read_caption(text), is_of_a_part=True))
        elif command in COUNTING:
            self._counter.obey(command, source)
        elif command == MISSING[1:] and scope.kind == "table":
            row = replace(self._row_at(start), cells=[missing_input(source.argument())])
            self._add(printed_table(self._name, [row]))
        elif command == MISSING[1:] and not scope.kind and len(self._scopes) > 1:
            self.unread.append(source.argument())

    def _begin(self, name: str, start: int) -> None:
        kind = self._scopes[-1].kind
        if name in TABULARS and (name != "array" or kind == "table" or not self.paper.document_class):
            self._tabular(name, start, depth=0)
            return
        if name in COUNTING:
            self._counter.obey(name, self._source)
        if len(self._scopes) > _MOST_OPEN:
            self._close()
        floating = _FLOAT.fullmatch(name)
        self._scopes.append(_Scope(name, floating[1] if floating else kind))

    def _close(self) -> None:
        """Settle the captions of an environment, or leave that to the one around it."""
        scope = self._scopes.pop()
        parent = self._scopes[-1]
        is_float = scope.kind and not parent.kind
        if scope.name != "document" and not _give_captions(scope.items) and not is_float:
            parent.items += scope.items
        elif parent.kind:
            parent.items += [item for item in scope.items if isinstance(item, _Found) and not item.is_settled]

    def _caption(self, command: str) -> None:
        source, scope = self._source, self._scopes[-1]
        unnumbered = source.take(r"\*")
        kind = source.argument() if command == "captionof" else scope.kind
        if not kind and (command != "caption" or not self.paper.document_class):
            kind = "table"
        text = read_caption(source.read("[{")[1])
        if command == "subcaption" or scope.name.startswith("sub"):
            scope.items.append(_Caption("", text, is_of_a_part=True))
        else:
            scope.items.append(_Caption(self._counter.step() if kind == "table" and not unnumbered else "", text))

    def _tabular(self, name: str, start: int, depth: int) -> None:
        source = self._source
        end, after = self._ends.get(start) or (self._next_table(),) * 2
        source.take(r"(?:to|spread)\b[^{]{0,50}")  # tabu's width
        arguments = source.read(TABULARS[name])
        preamble = arguments[TABULARS[name].rindex("{")]
        offset, body = source.position, source.text[source.position : end]
        if depth < _DEEPEST and (inner := self._tables_inside(offset, end)):
            for edge in inner:
                source.position = edge.end()
                self._tabular(edge[2], edge.start(), depth + 1)
            source.position = max(after, offset)
            return
        has_keys = "tblr" in name or name == "booktabs"
        columns = read_columns(_colspec(preamble) if has_keys else preamble, self.paper.macros.column_types)
        rounding = self._roundings.get(start, Rounding())
        rows = Tabular(body, offset, columns, preamble, rounding).rows(self._name, self._row_at)
        unclosed = [] if start in self._ends else [self._row_at(start).doubt(f"starts a {name} that has no end")]
        found = self._add(printed_table(self._name, rows, unclosed, len(columns)))
        if name.startswith(("long", "tall", "xl")):
            self._own_caption(found, name, arguments[0] if has_keys else body)
        source.position = max(after, offset)

    def _next_table(self) -> int:
        """Find where a tabular that has no end is taken to stop."""
        edges = _EDGE.finditer(self._source.text, self._source.position)
        stops = (edge.start() for edge in edges if edge[2] in TABULARS or _FLOAT.fullmatch(edge[2]))
        return next(stops, len(self._source.text))

    def _tables_inside(self, start: int, end: int) -> list[re.Match[str]]:
        """Find the tabulars inside another that are tables of their own, if that one has no rows of scores itself."""
        text, inner, own, position = self._source.text, [], [], start
        while edge := _EDGE.search(text, position, end):
            inner_end, after = self._ends.get(edge.start(), (0, edge.end()))
            own.append(text[position : edge.start()])
            if inner_end and text.count("\\\\", edge.end(), inner_end) > 1 and "&" in text[edge.end() : inner_end]:
                inner.append(edge)
            position = after
        return [] if re.search(r"&\s*[0-9]", "".join([*own, text[position:end]])) else inner

    def _own_caption(self, found: _Found, name: str, typed: str) -> None:
        """Number a long table, which is counted even with no caption, and read the caption inside it."""
        source = Source(typed)
        caption = re.search(r"\\caption\b\*?|\bcaption\s*=", typed)
        if not caption and self._scopes[-1].kind:
            return
        number = "" if name.endswith("*") else self._counter.step()
        if caption:
            source.position = caption.end()
            found.table = replace(found.table, number=number, caption=read_caption(source.read("[{")[1]))
            found.is_settled = True

    def _bare_rows(self) -> None:
        text = self._source.text
        if "&" in text:
            self._add(printed_table(self._name, Tabular(_EDGE.sub(_blank, text), 0).rows(self._name, self._row_at)))

    def _add(self, table: PrintedTable) -> _Found:
        found = _Found(table)
        lays_out_images = self._scopes[-1].kind == "figure" and not any(map(is_figures, chain(*table.rows)))
        if table.rows and not lays_out_images:
            self._found.append(found)
            self._scopes[-1].items.append(found)
        return found

    def _row_at(self, position: int) -> Row:
        path, line = self.paper.place(position)
        return Row(line, [], "" if path in ("", posixpath.basename(self._name)) else f"Line {line} of {path}")


def _colspec(keys: str) -> str:
    """Find the columns in tabularray's preamble, which has either just them or a list of keys."""
    if "colspec" in keys:
        return Source(keys.partition("colspec")[2].lstrip("= \n")).argument()
    return "" if re.search(r"=|lines", re.sub(r"\[[^\[\]]*\]", "", keys)) else keys


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _ends_of_tabulars(text: str) -> dict[int, tuple[int, int]]:
    """Give, for the start of each tabular, the start and the end of its \\end."""
    ends, opened = {}, list[re.Match[str]]()
    for edge in _EDGE.finditer(text):
        if edge[2] in TABULARS and edge[1] == "begin":
            opened.append(edge)
        elif opened and edge[2] == opened[-1][2]:
            ends[opened.pop().start()] = edge.span()
    return ends


def _give_captions(items: list[_Caption | _Found]) -> bool:
    """Give each run of tables the caption before it, or after it if a table comes first. False if none was given."""
    given = False
    for of_a_part in (True, False):
        rivals = [
            item
            for item in items
            if (item.is_of_a_part == of_a_part if isinstance(item, _Caption) else not item.is_settled)
        ]
        runs = [list(run) for _, run in groupby(rivals, type)]
        for first, second in zip(runs[::2], runs[1::2], strict=False):
            captions = [item for item in [*first[::-1], *second] if isinstance(item, _Caption)]
            caption = next((caption for caption in captions if caption.number), captions[0])
            for found in (item for item in [*first, *second] if isinstance(item, _Found)):
                if of_a_part:
                    found.part = found.part or caption.text
                else:
                    found.table = replace(found.table, number=caption.number, caption=caption.text)
                    found.is_settled = True
                given = True
    return given
