"""What a review holds, and in which order."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from mccstats.comparison import Comparison
from mccstats.display.table import Table, text_column
from mccstats.display.words import capital, count
from mccstats.paper_review.cells import cells_as_cut, cells_as_read
from mccstats.paper_review.lines import NO_VERDICT, faults, topics, verdict
from mccstats.paper_review.questions import asked_about, questions, tables_named, topic_of
from mccstats.paper_review.room import room_for
from mccstats.paper_review.tables import ReviewedTable
from mccstats.reporting.document import Block, Document, Headline, Items, Section
from mccstats.reporting.wording.design import scope_line
from mccstats.reporting.wording.remark import places

_MOST_PLACES = 20
_LONGEST_TITLE = 100
_NO_REFERENCE = "All pairs of methods were tested. Naming the paper's own with --reference gives sharper tests."
_KEY = (
    "Verdicts rest on the printed scores alone, at α = {alpha:g}. They allow for the pairs within a table, but are not "
    "adjusted across tables. “Not shown” does not mean equal, and the paper may have evidence that its tables do not. "
    "A fault is a figure or a mark that the table's own cells contradict; a query may have an innocent cause. The "
    "tables were read by a program: before you send a question, hold its cells against the page."
)


@dataclass(frozen=True, repr=False, eq=False)
class Outline:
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
        return [table for table in self.tables if table.comparison or table.unsure]

    @property
    def headline(self) -> str:
        """How many tables were checked, and how many have a fault."""
        compared = [table for table in self.tables if table.comparison]
        unsure = len(self._listed) - len(compared)
        if not self._listed:
            return "We found no table of results that we could read, so nothing was checked."
        if not compared:
            return f"We are not sure how to read {count(unsure, 'table')}, and checked none."
        faulty = [table for table in compared if topics(table, "fault")]
        found = f"a fault in {tables_named(faulty)}" if faulty else "no fault"
        rest = f" We are not sure how to read {unsure} more." if unsure else ""
        return f"We checked {count(len(compared), 'table')} of results and found {found}.{rest}"

    def _overview(self, tables: Sequence[ReviewedTable]) -> Table:
        """A line for each table that may hold results."""
        pages = [text_column("Page", (t.printed.page for t in tables))] if tables[0].printed.page else []
        columns = [
            text_column("Table", (table.printed.number for table in tables)),
            *pages,
            text_column("Verdict", map(verdict, tables)),
            text_column("Faults", map(_faults_cell, tables)),
        ]
        return Table("The tables of results", columns)

    def document(self, *, paged: bool) -> Document:
        """Where it is `paged`, what does not fit on page one follows it."""
        n_tables, n_questions = len(self._listed), len(self.questions)
        if paged:
            verdicts, found = list(map(verdict, self._listed)), list(map(faults, self._listed))
            n_tables, n_questions = room_for(verdicts, found, self.questions)
        front: list[Block] = [Headline(self.headline)]
        front += [self._overview(self._listed[:n_tables])] if self._listed else []
        if rest := self._listed[n_tables:]:
            front.append(f"The lines for {count(len(rest), 'more table')} follow on the next page.")
        if others := [table for table in self.tables if not (table.comparison or table.unsure)]:
            front.append(f"Not read as a comparison of methods, and not checked: {tables_named(others)}.")
        compared = [table.comparison for table in self.tables if table.comparison]
        if compared and not any(c.reference for c in compared):
            front.append(_NO_REFERENCE)
        if self.questions:
            front += [Items([], title="Questions for the authors"), *self.questions[:n_questions]]
        if later := self.questions[n_questions:]:
            front.append(f"The next page has {count(len(later), 'more question')}.")
        front.append(Items([_KEY.format(alpha=self.alpha)], "key"))
        sections = [
            Section("Further questions for the authors", later),
            Section("Further tables of results", [self._overview(rest)] if rest else []),
            *(Section(_title(table), list(self._details(table))) for table in self._listed),
            Section("Tables that were not checked", [Items([_not_checked(t) for t in others])] if others else []),
        ]
        subtitle = f"{self.source}: {count(len(self.tables), 'table')} found."
        filled = [section for section in sections if section.blocks]
        return Document("Statistical review", subtitle, front, filled, numbered=False)

    def _details(self, table: ReviewedTable) -> Iterator[Block]:
        command = ["mccstats", "report", self.source, "--table", table.printed.number]
        if table.printed.caption:
            yield f"“{table.printed.caption}”"
        if not (c := table.comparison):
            yield f"{NO_VERDICT} {table.reason}"
            if table.readings:
                lines = [f"{one.compares}: {shlex.join([*command, *one.flags])}" for one in table.readings]
                yield Items(lines, title="The readings, the likeliest first")
            yield from cells_as_cut(table.printed)
            return
        yield Headline(verdict(table))
        yield Items(c.findings, "findings")
        yield from _checks(c)
        yield from cells_as_read(c, table.printed)
        command += [
            word for key in ("reference", "direction") if key in c.options for word in (f"--{key}", str(c.options[key]))
        ]
        yield Items([scope_line(c), *c.results.notes, f"For all tests and options: {shlex.join(command)}"], "key")


def _faults_cell(table: ReviewedTable) -> str:
    return faults(table) or ("None found" if table.comparison else "Not checked")


def _title(table: ReviewedTable) -> str:
    return f"{table.name}, page {table.printed.page}" if table.printed.page else table.name


def _not_checked(table: ReviewedTable) -> str:
    caption = f" (“{textwrap.shorten(table.printed.caption, _LONGEST_TITLE, placeholder=' …')}”)"
    return f"{_title(table)}{caption if table.printed.caption else ''}. {table.reason}"


def _checks(c: Comparison) -> Iterator[Block]:
    """Every remark, and under one about the input each cell that it counts."""
    if c.remarks:
        lines = [f"{capital(remark.severity)}: {remark.message}" for remark in c.remarks]
        stressed = [line for line, remark in zip(lines, c.remarks, strict=True) if remark.severity == "fault"]
        yield Items(lines, "limits", "Checks and limits", stressed)
    for check in asked_about(c):
        if len(facts := list(dict.fromkeys(place.message for place in places(check, c)))) > 1:
            more = [f"And {len(facts) - _MOST_PLACES:,} more."] if len(facts) > _MOST_PLACES else []
            yield Items([*facts[:_MOST_PLACES], *more], title=f"Each case: {topic_of(check)}")
