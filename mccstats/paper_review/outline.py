"""What a review holds, and in which order."""

import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Table, text_column
from mccstats.display.words import capital, count, printable
from mccstats.files import command_line
from mccstats.paper_review.cells import cells_as_cut, cells_as_read
from mccstats.paper_review.lines import faults, topics, verdict
from mccstats.paper_review.questions import asked_about, questions, tables_named, topic_of
from mccstats.paper_review.tables import ReviewedTable
from mccstats.reading.offers import Offer
from mccstats.reporting import size
from mccstats.reporting.document import Block, Document, Headline, Items, Section
from mccstats.reporting.wording.caveats import remarks_of
from mccstats.reporting.wording.design import scope_line
from mccstats.reporting.wording.findings import findings_of
from mccstats.reporting.wording.remark import places

_TITLE = "Statistical review"
_FEWEST_QUESTIONS = 2  # on page one, however many the tables are
_MOST_PLACES = 20
_LONGEST_TITLE = 100
_NO_REFERENCE = "We did not find the paper's own method, so all pairs of methods were tested."
_KEY = (
    "Verdicts rest on the printed scores alone, at α = {alpha:g}. They allow for the pairs within a table, but are not "
    "adjusted across tables. “Not shown” does not mean equal, and the paper may have evidence that its tables do not. "
    "A fault is a figure or a mark that the table's own cells contradict; a query may have an innocent cause. The "
    "tables were read by a program: before you send a question, hold its cells against the page."
)
_COMMAND_WIDTH = 88  # letters across a page


@dataclass(frozen=True, repr=False, eq=False)
class ReviewOutline:
    """`source` is the paper's path as it was given."""

    source: str
    tables: Sequence[ReviewedTable]
    alpha: float

    @cached_property
    def questions(self) -> list[str]:
        """For the authors, numbered."""
        return [f"{i}. {question}" for i, question in enumerate(questions(self.tables), start=1)]

    @cached_property
    def _listed(self) -> list[ReviewedTable]:
        return [table for table in self.tables if table.analysis or table.unsure]

    @cached_property
    def _lines(self) -> list[tuple[ReviewedTable, str]]:
        """Each listed table with its verdict. A reason for giving none is told once."""
        told: dict[str, ReviewedTable] = {}
        lines = []
        for table in self._listed:
            first = told.setdefault(line := verdict(table), table)
            lines.append((table, line if table.analysis or first is table else f"No verdict, as for {first.name}."))
        return lines

    @property
    def headline(self) -> str:
        """How many tables were checked, and how many have a fault."""
        compared = [table for table in self.tables if table.analysis]
        unsure = len(self._listed) - len(compared)
        if not self._listed:
            return "We found no table of results that we could read, so nothing was checked."
        if not compared:
            return f"We are not sure how to read {count(unsure, 'table')}, and checked none."
        rest = f" We are not sure how to read {unsure} more." if unsure else ""
        return f"We checked {count(len(compared), 'table')} of results and found {self._found()}.{rest}"

    def _found(self) -> str:
        faulty = [table for table in self.tables if topics(table, "fault")]
        queried = [table for table in self.tables if topics(table, "warning") and not topics(table, "fault")]
        if faulty:
            return f"a fault in {tables_named(faulty)}" + (
                f", with a query on {tables_named(queried)}" if queried else ""
            )
        if queried:
            return f"no sure fault, but have a query on {tables_named(queried)}"
        if self.questions:
            return f"no fault, but have {count(len(self.questions), 'question')} for the authors"
        return "no fault"

    def _overview(self, lines: Sequence[tuple[ReviewedTable, str]]) -> Table:
        """A line for each table that may hold results."""
        tables, verdicts = zip(*lines, strict=True)
        pages = [text_column("Page", (t.printed.page for t in tables))] if tables[0].printed.page else []
        columns = [
            text_column("Table", (table.printed.number for table in tables)),
            *pages,
            text_column("Verdict", verdicts),
            text_column("Faults and queries", map(_faults_cell, tables)),
        ]
        return Table("The tables of results", columns)

    def document(self, *, paged: bool) -> Document:
        """Where it is `paged`, what does not fit on page one follows it."""
        subtitle = f"{self._file}: {count(len(self.tables), 'table')} found."
        n_tables, n_questions = len(self._listed), len(self.questions)

        def fits(tables: int, questions: int) -> bool:
            return size.height(_TITLE, subtitle, self._front(tables, questions)) <= size.HEIGHT

        if paged and self._listed:
            n_tables = max(_most(n_tables, lambda n: fits(n, min(n_questions, _FEWEST_QUESTIONS))), 1)
            n_questions = _most(n_questions, lambda n: fits(n_tables, n))
        rest, others = self._lines[n_tables:], self._others
        sections = [
            Section("Further questions for the authors", self.questions[n_questions:]),
            Section("Further tables of results", [self._overview(rest)] if rest else []),
            *(Section(_title(table), list(self._details(table, paged=paged))) for table in self._listed),
            Section("Tables that were not checked", self._unchecked(others, paged=paged) if others else []),
        ]
        filled = [section for section in sections if section.blocks]
        return Document(_TITLE, subtitle, self._front(n_tables, n_questions), filled, numbered=False)

    @property
    def _others(self) -> list[ReviewedTable]:
        return [table for table in self.tables if not (table.analysis or table.unsure)]

    def _front(self, n_tables: int, n_questions: int) -> list[Block]:
        """Page one, with the first so many tables and questions."""
        front: list[Block] = [Headline(self.headline)]
        front += [self._overview(self._lines[:n_tables])] if self._listed else []
        if rest := self._lines[n_tables:]:
            front.append(f"The lines for {count(len(rest), 'more table')} follow on the next page.")
        if self._others:
            front.append(f"Not read as a comparison of methods, and not checked: {tables_named(self._others)}.")
        compared = [table.analysis for table in self.tables if table.analysis]
        if compared and not any(a.reference for a in compared):
            front.append(_NO_REFERENCE)
        if self.questions:
            front += [Items([], title="Questions for the authors"), *self.questions[:n_questions]]
        if later := self.questions[n_questions:]:
            front.append(f"The next page has {count(len(later), 'more question')}.")
        return [*front, Items([_KEY.format(alpha=self.alpha)], "key")]

    @property
    def _file(self) -> str:
        """Without its folder, which could tell the authors who the reviewer is."""
        return Path(self.source).absolute().name

    def _command(self, number: str, flags: Sequence[str], *, paged: bool) -> str:
        return command_text(["mccstats", "report", self._file, "--table", number, *flags], paged=paged)

    def _details(self, table: ReviewedTable, *, paged: bool) -> Iterator[Block]:
        number = table.printed.number
        if table.printed.caption:
            yield f"“{table.printed.caption}”"
        if not (a := table.analysis):
            yield f"No verdict. {table.reason}" if table.readings else verdict(table)
            if table.readings:
                commands = [self._command(number, one.flags, paged=paged) for one in table.readings]
                leads = [_reading(one) for one in table.readings]
                yield Items(commands, "commands", "The readings, the likeliest first", leads=leads)
            yield from cells_as_cut(table.printed)
            return
        yield Headline(verdict(table))
        yield Items(findings_of(a), "findings")
        yield from _checks(a)
        yield from cells_as_read(a, table.printed)
        yield Items([scope_line(a), *a.results.notes], "key")
        flags = [
            word for key in ("reference", "direction") if key in a.options for word in (f"--{key}", str(a.options[key]))
        ]
        yield Items([self._command(number, flags, paged=paged)], "commands", leads=["For all tests and options"])

    def _unchecked(self, tables: Sequence[ReviewedTable], *, paged: bool) -> list[Block]:
        command = self._command("NUMBER", ["--metric", "NAME"], paged=paged)
        return [
            Items([_not_checked(table) for table in tables]),
            Items([command], "commands", leads=["If one of these does hold results, try naming its metric"]),
        ]


def _most(n: int, fits: Callable[[int], bool]) -> int:
    """Find the largest number up to n that fits, or 0."""
    return bisect_left(range(1, n + 1), True, key=lambda number: not fits(number))


def _reading(offer: Offer) -> str:
    way = offer.added.get("direction")
    return f"{offer.compares}, where {way} is better" if isinstance(way, str) else offer.compares


def _faults_cell(table: ReviewedTable) -> str:
    return faults(table) or ("None found" if table.analysis else "Not checked")


def _title(table: ReviewedTable) -> str:
    return f"{table.name}, page {table.printed.page}" if table.printed.page else table.name


def _not_checked(table: ReviewedTable) -> str:
    caption = f" (“{textwrap.shorten(table.printed.caption, _LONGEST_TITLE, placeholder=' …')}”)"
    return f"{_title(table)}{caption if table.printed.caption else ''}. {table.reason}"


def _checks(a: Analysis) -> Iterator[Block]:
    """Every remark, and under one about the input each cell that it counts."""
    if remarks_of(a):
        lines = [f"{capital(remark.severity)}: {remark.message}" for remark in remarks_of(a)]
        stressed = [line for line, remark in zip(lines, remarks_of(a), strict=True) if remark.severity == "fault"]
        yield Items(lines, "limits", "Checks and limits", stressed)
    for check in asked_about(a):
        if len(facts := list(dict.fromkeys(place.message for place in places(check, a)))) > 1:
            more = [f"And {len(facts) - _MOST_PLACES:,} more."] if len(facts) > _MOST_PLACES else []
            yield Items([*facts[:_MOST_PLACES], *more], title=f"Each case: {topic_of(check)}")


def command_text(words: Sequence[str], *, paged: bool) -> str:
    """On a page, a long command goes on after a backslash, before a flag.

    An empty value is written `--flag=`, since two quotes in print look like one.
    """
    parts: list[str] = []
    for word in words:
        quoted = printable(command_line(word))
        if word.startswith("--") or not parts:
            parts.append(quoted)
        else:
            parts[-1] += f" {quoted}" if word else "="
    lines = parts[:1]
    for part in parts[1:]:
        if paged and len(lines[-1]) + len(part) > _COMMAND_WIDTH:
            lines.append(part)
        else:
            lines[-1] += f" {part}"
    return " \\\n  ".join(lines)
