"""Asking the referee about each doubt in turn, in a terminal. Each answer is saved as soon as it is given."""

import contextlib
import sys
import textwrap
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from mccstats.analysis.analyse import analyse
from mccstats.analysis.options import Options
from mccstats.display.table import Table, text_column
from mccstats.display.words import listing, printable
from mccstats.errors import InputError
from mccstats.paper_review.answers import add_answer
from mccstats.paper_review.front import Review
from mccstats.paper_review.outline import reading_in_words
from mccstats.paper_review.tables import ReviewedTable, checked
from mccstats.reading.offers import Offer

_CORNER_ROWS, _CORNER_COLUMNS, _WIDEST_CELL = 6, 5, 18
_MOST_METHODS = 30
_WIDTH = 100


def ask(review: Review, path: Path, again: Callable[[], Review]) -> Review:
    """Ask what `path` does not answer yet, and give the review with the answers. `again` makes it anew.

    Typing q, or ending the input, stops the asking and keeps what was answered.
    """
    with contextlib.suppress(EOFError):
        for step in (_ask_tables, _ask_own, _ask_questions):
            before = path.exists() and path.read_bytes()
            try:
                step(review, path)
            finally:
                if path.exists() and path.read_bytes() != before:
                    review = again()
    return review


def _ask_tables(review: Review, path: Path) -> None:
    for table in review.unsure:
        if table.printed.number in review.answers.tables:
            continue
        page = f", page {table.printed.page}" if table.printed.page else ""
        _say("", f"{table.name}{page}: {table.printed.caption}")
        if table.printed.rows:
            print(_corner(table), file=sys.stderr)
        _say(table.reason)
        readings = list(filter(_can_be_compared, table.readings))
        numbers = _offer([reading_in_words(reading) for reading in readings])
        prompt = "Type the right reading's number, s to skip the table" if numbers else "Type s to skip the table"
        if answer := _answer(prompt, [*numbers, "s"]):
            entry = {"skip": True} if answer == "s" else readings[int(answer) - 1].added
            add_answer(path, "table", table.printed.number, entry)


def _can_be_compared(reading: Offer) -> bool:
    try:
        return len(analyse(reading.results, Options()).methods) > 1
    except InputError:
        return False


def _corner(table: ReviewedTable) -> Table:
    rows = [row[:_CORNER_COLUMNS] for row in table.printed.rows[:_CORNER_ROWS]]
    columns = ([printable(cell)[:_WIDEST_CELL] for cell in column] for column in zip(*rows, strict=True))
    return Table("", [text_column(heading, cells) for heading, *cells in columns])


def _ask_own(review: Review, path: Path) -> None:
    methods = list(dict.fromkeys(method for _, a in checked(review.tables) for method in a.results.methods))
    if methods and review.answers.own is None and not any(table.own for table in review.tables):
        _say("", "Which method is the paper's own?")
        numbers = _offer(methods[:_MOST_METHODS])
        if answer := _answer("Type its number, n for none", [*numbers, "n"]):
            add_answer(path, "paper", entry={"own": [] if answer == "n" else [methods[int(answer) - 1]]})


def _ask_questions(review: Review, path: Path) -> None:
    for question in review.asked:
        if question.key not in review.answers.questions:
            _say("", question.text)
            if answer := _answer("Type k to keep this question, s to strike it", ["k", "s"]):
                add_answer(path, "question", question.key, {"strike": answer == "s"})


def _offer(options: Sequence[str]) -> list[str]:
    """Show the options, and give their numbers."""
    numbers = [str(number) for number in range(1, len(options) + 1)]
    _say(*(f"  {number}. {option}" for number, option in zip(numbers, options, strict=True)))
    return numbers


def _say(*lines: str) -> None:
    for line in lines:
        print(textwrap.fill(printable(line), _WIDTH, subsequent_indent="     "), file=sys.stderr)


def _answer(prompt: str, allowed: Collection[str]) -> str:
    """Read one of the allowed answers, or nothing where the referee passes."""
    prompt = f"{prompt}, Enter to pass or q to finish: "
    while True:
        print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        answer = line.strip().casefold()
        if not line or answer == "q":
            raise EOFError
        if not answer or answer in allowed:
            return answer
        prompt = f"Type {listing([*allowed, 'q'], _MOST_METHODS, 'or')}, or nothing: "
