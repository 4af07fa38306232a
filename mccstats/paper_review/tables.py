"""Each table of a paper, read and compared where its reading is clear."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mccstats.analysis.analyse import Analysis, analyse
from mccstats.analysis.checks import bold
from mccstats.analysis.options import Options
from mccstats.comparison import Comparison
from mccstats.display.words import capital, choices
from mccstats.errors import InputError, located
from mccstats.metrics.catalog import names_a_metric
from mccstats.paper_review import own_method
from mccstats.paper_review.doubts import doubt_about
from mccstats.reading.offers import ChoiceNeededError, Offer
from mccstats.reading.read import read_results
from mccstats.results import Results
from mccstats.sheets.numbers import looks_like_a_score
from mccstats.sheets.printed import PrintedTable

_OF_RESULTS = re.compile(r"\b(results?|performances?|compar\w+|scores?|ablations?|evaluat\w+)\b", re.IGNORECASE)


@dataclass(frozen=True)
class ReviewedTable:
    """A table of the paper. Without a `comparison` it has no verdict, and `reason` says why.

    It is `unsure` where it may hold results all the same. Each of its `readings` has what it `compares`, and the
    keywords that are `added` to `compare` for it.
    """

    printed: PrintedTable
    analysis: Analysis | None = None
    unsure: bool = False
    reason: str = ""
    readings: Sequence[Offer] = ()

    @cached_property
    def comparison(self) -> Comparison | None:
        return Comparison(self.analysis) if self.analysis else None

    @property
    def name(self) -> str:
        return f"Table {self.printed.number}"


def review_tables(printed: Sequence[PrintedTable], references: Sequence[str], alpha: float) -> list[ReviewedTable]:
    read = [_read(table) for table in printed]
    readable = [results for results in read if isinstance(results, Results)]
    _check_references(references, readable)
    own = list(dict.fromkeys(filter(None, map(_own, readable))))
    return [
        _compared(table, results, _reference(results, references, own), alpha)
        if isinstance(results, Results)
        else results
        for table, results in zip(printed, read, strict=True)
    ]


def _read(table: PrintedTable) -> Results | ReviewedTable:
    if table.doubts:
        return ReviewedTable(table, unsure=_may_hold_results(table), reason=" ".join(table.doubts))
    try:
        results = read_results(table)
    except ChoiceNeededError as error:
        return ReviewedTable(table, unsure=True, reason=_problem(error.cause), readings=error.choices)
    except InputError as error:
        return ReviewedTable(table, reason=_problem(error))
    except Exception as error:  # a paper's tables come in every shape, and one must not cost the whole review
        return ReviewedTable(table, unsure=True, reason=f"Reading it failed, which is a bug of mccstats: {error!r}.")
    return results


def _may_hold_results(table: PrintedTable) -> bool:
    """With no cells, only its caption can tell a picture of results from pseudo-code or a list."""
    if table.rows:
        return any(looks_like_a_score(cell) for row in table.rows for cell in row)
    return bool(_OF_RESULTS.search(table.caption)) or names_a_metric(table.caption)


def _problem(error: InputError) -> str:
    """Leave out the table's name, which the review gives, and the mend, which is for whoever can edit the table."""
    return capital(located(error.problem, error.place[1:]))


def _compared(table: PrintedTable, results: Results, reference: str | None, alpha: float) -> ReviewedTable:
    try:
        a = analyse(results, Options(reference=reference, alpha=alpha))
    except InputError as error:
        return ReviewedTable(table, unsure=True, reason=_problem(error))
    if len(a.methods) == 1:
        return ReviewedTable(table, reason="We found only one method in it.")
    if a.metric.assumed and (higher := bold.direction_by_bold(a)) is not None:
        way = "higher" if higher else "lower"
        noted = replace(results, notes=(*results.notes, f"The bold shows that {way} is better."))
        a = analyse(noted, Options(reference=reference, alpha=alpha, direction=way))
    if doubt := doubt_about(a, table):
        likeliest_first = ("higher", "lower")[:: a.metric.sign]
        ways = [{"direction": way} for way in likeliest_first] if a.metric.assumed else [{}]
        return ReviewedTable(table, unsure=True, reason=doubt, readings=[Offer(way, results) for way in ways])
    return ReviewedTable(table, a)


def _check_references(references: Sequence[str], readable: list[Results]) -> None:
    for name in references if readable else ():
        if not any(own_method.named(results.methods, [name]) for results in readable):
            methods = (method for results in readable for method in results.methods)
            raise InputError(f"--reference: no table that was read has a method '{name}'. {choices(name, methods)}")


def _own(results: Results) -> str | None:
    return own_method.plainest(own_method.marked(results.methods, results.caption))


def _reference(results: Results, references: Sequence[str], own: Sequence[str]) -> str | None:
    """As the user says, else as this table marks it, else as another one does."""
    return own_method.named(results.methods, references) or _own(results) or own_method.named(results.methods, own)
