"""What a review holds, and in which order."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mccstats.analysis.check import Check
from mccstats.analysis.checks.across_tables import Cell, cells_of, spreads_elsewhere
from mccstats.analysis.checks.bold import BoldThroughout, UnexplainedBold, WrongBold
from mccstats.analysis.checks.registry import checks_of_input
from mccstats.display.table import Table, text_column
from mccstats.display.words import capital, count, listing, printable
from mccstats.files import command_line
from mccstats.paper_review.answers import Answers
from mccstats.paper_review.cells import cells_as_cut, cells_as_read
from mccstats.paper_review.claims import Claim, Outcome, claims_of
from mccstats.paper_review.facts import Facts
from mccstats.paper_review.lines import verdict
from mccstats.paper_review.own_method import OwnNames, unmarked
from mccstats.paper_review.questions import Question, asked_about, questions, topic_of
from mccstats.paper_review.statistics import marks_recomputed, statistics_of
from mccstats.paper_review.tables import ReviewedTable, checked, tables_named
from mccstats.reading.offers import Offer
from mccstats.reporting.document import Block, Document, Headline, Items, Links, Section
from mccstats.reporting.wording.remark import remark_on

_TITLE = "Statistical review"
_MOST_CLAIMS = 5  # unless more than these do not fit the tables
_MOST_PLACES = 20
_LONGEST_TITLE = 100
_OTHER_BOLD = "Note: some bold is not on the best score, and may mark something else."
_KEY = (
    "A program read the paper, and may have misread it. Verdicts rest on the printed scores alone, at α = {alpha:g}. "
    "They allow for the pairs within a table, but are not adjusted across tables. “Not shown” does not mean equal, and "
    "the paper may have evidence that its tables do not. A fault is a figure or a mark that the table's own cells "
    "contradict; a query may have an innocent cause."
)


@dataclass(frozen=True, repr=False, eq=False)
class ReviewOutline:
    """What was found in a paper, and the document that says it. `source` is the paper's path as it was given."""

    source: str
    tables: Sequence[ReviewedTable]
    alpha: float
    facts: Facts
    own: OwnNames
    answers: Answers

    @cached_property
    def _cells(self) -> list[Cell]:
        return cells_of({table.printed.number: a for table, a in checked(self.tables)})

    @cached_property
    def _all_claims(self) -> list[Claim]:
        return [*claims_of(self.facts, self.tables, self.own.names), *statistics_of(self.facts, self.tables)]

    @cached_property
    def _all_questions(self) -> list[Question]:
        return questions(self.facts, self.tables, self._all_claims, self._cells)

    @cached_property
    def asked(self) -> list[Question]:
        """The questions that are not struck, each with its `key` and `text`."""
        return [question for question in self._all_questions if not self.answers.strikes(question.key)]

    @property
    def questions(self) -> list[str]:
        """The questions for the authors, numbered."""
        return [f"{i}. {question.text}" for i, question in enumerate(self.asked, start=1)]

    @cached_property
    def claims(self) -> list[Claim]:
        """The main claims: those that do not fit, and then the paper's first. One whose question is struck is gone."""
        struck = [claim for question in self._all_questions if question not in self.asked for claim in question.claims]
        claims = [claim for claim in self._all_claims if claim not in struck]
        differing = [claim for claim in claims if claim.outcome is Outcome.DIFFERS]
        unchecked = [claim for claim in claims if claim.outcome is Outcome.UNCHECKED]
        by_evidence = {claim.evidence: claim for claim in reversed(claims) if claim not in (*differing, *unchecked)}
        others = [claim for claim in claims if claim in by_evidence.values()]
        return [*differing, *others][: max(len(differing), _MOST_CLAIMS)] or unchecked[:1]

    @property
    def _compared(self) -> list[ReviewedTable]:
        return [table for table in self.tables if table.analysis]

    @property
    def unsure(self) -> list[ReviewedTable]:
        """The tables that may hold results, but whose reading is in doubt."""
        return [table for table in self.tables if table.unsure]

    @property
    def headline(self) -> str:
        """How many tables were checked, and what was found."""
        n_checked, n_unsure = len(checked(self.tables)), len(self.unsure)
        if not n_checked and not n_unsure:
            return "We found no table of results that we could read, so nothing was checked."
        if not n_checked:
            return f"We are not sure how to read {count(n_unsure, 'table')}, and checked none."
        faulty = [table.printed.number for table in self.tables if self._topics(table, "fault")]
        fault = f", found a fault in {tables_named(faulty)}," if faulty else ""
        asked = count(len(self.asked), "question") if self.asked else "no question"
        rest = f" We are not sure how to read {n_unsure} more." if n_unsure else ""
        return f"We checked {count(n_checked, 'table')} of results{fault} and have {asked} for the authors.{rest}"

    def _checks(self, table: ReviewedTable) -> list[Check]:
        """List what is asked about a printed table, unless the question is struck."""
        checks = asked_about(table.analysis) if table.analysis and not table.parts else []
        return [check for check in checks if not self.answers.strikes(topic_of(check).key)]

    def _unasked_bold(self, table: ReviewedTable) -> list[Check]:
        """List the bold that is not on the best score, but is no question since the paper may mean something else."""
        if not table.analysis or table.parts:
            return []
        found, asked = checks_of_input(table.analysis), asked_about(table.analysis)
        return [
            one for one in found if isinstance(one, WrongBold | BoldThroughout | UnexplainedBold) and one not in asked
        ]

    def _topics(self, table: ReviewedTable, severity: str) -> list[str]:
        return list(dict.fromkeys(topic_of(check).name for check in self._checks(table) if check.severity == severity))

    @cached_property
    def _lines(self) -> list[tuple[ReviewedTable, str]]:
        """Each compared table with its verdict, where its spreads are, and its faults and queries."""
        elsewhere, lines = spreads_elsewhere(self._cells), []
        for table in self._compared:
            other, sure = elsewhere.get(table.printed.number), self._topics(table, "fault")
            topics = {"Fault": sure, "Query": [name for name in self._topics(table, "warning") if name not in sure]}
            parts = [verdict(table), *([f"Table {other} gives their spreads."] if other else [])]
            parts += [f"{label}: {'; '.join(names)}." for label, names in topics.items() if names]
            parts += [_OTHER_BOLD] if self._unasked_bold(table) else []
            lines.append((table, " ".join(parts)))
        return lines

    @property
    def _taken(self) -> list[tuple[str, str]]:
        """What was taken from the text, each fact under its name."""
        own = list(dict.fromkeys(unmarked(name) or name for table in self.tables for name in table.own))
        taken = []
        if self.own.sentence and self.own.sentence.is_whole:
            taken.append(("Its own method", f"{listing(self.own.names)}: {self.own.sentence.quoted}"))
        elif own or self.own.names:
            taken.append(("Its own method", f"{listing(self.own.names or own)}."))
        elif self._compared:
            taken.append(("Its own method", "We found none in the tables, so all pairs of methods were tested."))
        taken += [("Runs", self.facts.runs[0].quoted)] if self.facts.runs else []
        return taken + ([("The authors' test", self.facts.test.quoted)] if self.facts.test else [])

    def document(self, *, for_referee: bool) -> Document:
        """Lay the review out.

        The authors get the cells of the tables with a fault or a query. All others, with the commands and the keys of
        the questions, are `for_referee` alone.
        """
        front: list[Block] = [Headline(self.headline)]
        if self.claims:
            texts = [f"{claim.sentence.quoted} {claim.evidence}" for claim in self.claims]
            front.append(Items(texts, title="The paper's claims", leads=[claim.outcome for claim in self.claims]))
        if self.questions:
            front.append(Items(self.questions, "questions", "Questions for the authors"))
        if self._taken:
            leads, texts = map(list, zip(*self._taken, strict=True))
            front.append(Items(texts, title="What we took from the paper", leads=leads))
        detailed = [(table, line) for table, line in self._lines if for_referee or self._checks(table)]
        front += [self._overview([table.name for table, _ in detailed])] if self._compared else []
        unread = [table for table in self.tables if not table.analysis]
        front += [f"Not checked: {tables_named(table.printed.number for table in unread)}."] if unread else []
        front.append(Items([_KEY.format(alpha=self.alpha)], "key"))
        sections = [Section(_title(table), list(self._details(table, line, for_referee))) for table, line in detailed]
        if for_referee:
            sections += [Section(_title(table), list(self._doubt(table))) for table in self.unsure]
            others = [_not_checked(table) for table in unread if not table.unsure]
            sections += [Section("Tables that were not checked", [Items(others)])] if others else []
            sections.append(Section("For the referee", list(self._for_referee())))
        subtitle = f"{self._file}: {count(len(self.facts.tables), 'table')} found."
        return Document(_TITLE, subtitle, front, sections, numbered=False)

    def _overview(self, detailed: list[str]) -> Table:
        """Make the table of verdicts, with links to the `detailed` tables, whose sections come first in this order."""
        tables, lines = zip(*self._lines, strict=True)
        pages = [text_column("Page", (table.printed.page for table in tables))] if tables[0].printed.page else []
        numbers = [", ".join(table.parts) or table.printed.number for table in tables]
        sections = [detailed.index(table.name) + 1 if table.name in detailed else 0 for table in tables]
        links = Links("Table", numbers, text=True, sections=sections)
        return Table("The tables of results", [links, *pages, text_column("Verdict", lines)])

    @property
    def _file(self) -> str:
        """The paper's name without its folder, which could tell the authors who the referee is."""
        return Path(self.source).absolute().name

    def _command(self, table: ReviewedTable, keywords: dict[str, object]) -> str:
        flags = Offer(keywords, table.analysis.results if table.analysis else table.readings[0].results).flags
        return printable(command_line("mccstats", "report", self._file, "--table", table.printed.number, *flags))

    def _details(self, table: ReviewedTable, line: str, for_referee: bool) -> Iterator[Block]:
        assert table.analysis
        a = table.analysis
        if table.printed.caption:
            yield f"“{table.printed.caption}”"
        yield Items([line], "findings")
        for check in self._checks(table):
            facts = list(dict.fromkeys(place.message for place in remark_on(check, a).places))
            more = [f"And {len(facts) - _MOST_PLACES:,} more."] if len(facts) > _MOST_PLACES else []
            yield Items([*facts[:_MOST_PLACES], *more], title=capital(topic_of(check).name))
        if remarks := [remark_on(check, a).message for check in self._unasked_bold(table)]:
            yield Items(remarks, title="Unexplained bold")
        yield from cells_as_read(a, table.printed)
        if notes := list(filter(None, [*table.basis, marks_recomputed(table)])):
            yield Items(notes, "key")
        if for_referee and not table.parts:
            keywords = {key: value for key, value in a.options.items() if key not in ("metric", "ir_bins", "exclude")}
            keywords |= self.answers.tables.get(table.printed.number, {})
            yield Items([self._command(table, keywords)], "commands", leads=["For all tests, checks and limits"])

    def _doubt(self, table: ReviewedTable) -> Iterator[Block]:
        if table.printed.caption:
            yield f"“{table.printed.caption}”"
        yield verdict(table)
        if table.readings:
            commands = [self._command(table, one.added) for one in table.readings]
            leads = [reading_in_words(one) for one in table.readings]
            yield Items(commands, "commands", "The readings, the likeliest first", leads=leads)
        yield from cells_as_cut(table.printed)

    def _for_referee(self) -> Iterator[Block]:
        command = printable(command_line("mccstats", "review", self._file, "--answers", "answers.toml"))
        yield "Hold each question against the page before you send it. The PDF is the version to attach."
        yield Items([command], "commands", leads=["To settle a doubt, skip a table or strike a question"])
        if self.asked:
            keys = ", ".join(f"{i} is '{question.key}'" for i, question in enumerate(self.asked, start=1))
            yield f"The keys of the questions in that file: {keys}."


def reading_in_words(offer: Offer) -> str:
    """Say what a reading compares."""
    way = offer.added.get("direction")
    return f"{offer.compares}, where {way} is better" if isinstance(way, str) else offer.compares


def _title(table: ReviewedTable) -> str:
    return f"{table.name}, page {table.printed.page}" if table.printed.page and not table.parts else table.name


def _not_checked(table: ReviewedTable) -> str:
    caption = f" (“{textwrap.shorten(table.printed.caption, _LONGEST_TITLE, placeholder=' …')}”)"
    return f"{_title(table)}{caption if table.printed.caption else ''}. {table.reason}"
