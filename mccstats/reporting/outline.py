"""What a comparison's report holds, and in which order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from mccstats.analysis.design import Kind
from mccstats.analysis.evidence import MOST_SHOWN
from mccstats.display.table import Table
from mccstats.display.words import capital, count
from mccstats.reporting.document import Block, Document, Headline, Items, Section, Switch, within_pages
from mccstats.reporting.sections.registry import MOST_DRAWN, figures, tables
from mccstats.reporting.sections.tables.datasets import score_tables
from mccstats.reporting.sections.tables.metrics import metric_ranking_table
from mccstats.reporting.sections.tables.overview import overview_tables
from mccstats.reporting.wording.design import how_read, scope_line
from mccstats.reporting.wording.findings import metrics_sentence, trend_sentence, windows_sentence
from mccstats.reporting.wording.methods import methods_text
from mccstats.reporting.wording.terms import (
    terms,
)
from mccstats.reporting.wording.worded import Worded

TITLE = "Is this classifier really better?"
_FIRMNESS, _LIMITS, _READ = "How firm these findings are", "What limits these findings", "How the input was read"
_KEY = (
    "How to read this page: p is the chance of so clear a gap between two methods that are in truth equally good. "
    "A method is called {better} only where p is at most {alpha:g}. “Undecided” does not mean equal: the interval "
    "gives the differences that fit the data."
)
_TALLEST_PLOT = 700  # points
_MOST_PRINTED = 40  # methods, in a terminal or a notebook


@dataclass(frozen=True)
class Room:
    """How much a format holds. The page allowances below are multiplied by `pages`."""

    pages: float
    elsewhere: str
    figures: bool = True
    interactive: bool = False


PRINT = Room(1, "the HTML and JSON reports")
TEXT = Room(40, "the JSON report", figures=False)
SCREEN = Room(40, "the JSON report", interactive=True)


@dataclass(frozen=True)
class Look:
    """What the user chose: a title, and a folder of templates."""

    title: str | None = None
    template: Path | None = None


def summary(c: Worded) -> list[Table | Items]:
    """What a terminal or a notebook shows."""
    lists = [Items(c.firmness, title=_FIRMNESS), Items(c.limits, title=_LIMITS), Items(how_read(c), title=_READ)]
    shown = [*overview_tables(c, _MOST_PRINTED), *tables(c, "by_level"), *tables(c, "further")]
    return [Items(c.findings, title=c.headline), *shown, *(items for items in lists if items.items)]


@dataclass(frozen=True)
class Outline:
    """`most` methods and `most_limits` limits go on page one."""

    c: Worded
    room: Room
    look: Look
    most: int = MOST_SHOWN
    most_limits: int | None = None

    def document(self) -> Document:
        c, front, methods = self.c, self.front_page(), methods_text(self.c, self.look.template)
        sections: dict[str, Iterable[Block]] = {
            "Across datasets" if len(c.datasets) > 1 else "All methods": self._across(),
            "Level by level": self._each(chain(tables(c, "by_level"), tables(c, "interaction")), 1.5),
            "How firm are the findings?": self._firmness(),
            "Is it as good?": [*self._tables("equivalence", 1), *self._figures("simplex")],
            "Dataset by dataset": self._by_dataset(),
            "By imbalance ratio": self._by_imbalance(),
            "Other metrics": self._other_metrics(),
            "Time": self._tables("times", 1.5),
            "Checks": self._checks(),
            "Methods": [methods.paragraph, Items(methods.references, "references")],
            "Provenance": [Items(how_read(c), title=_READ), *self._tables("provenance", 1)],
            "Appendix: further tests": self._each(chain(tables(c, "further"), tables(c, "cv5x2")), 1.2),
        }
        filled = [Section(title, own) for title, blocks in sections.items() if (own := list(blocks))]
        return Document(front.title, front.subtitle, front.front, filled)

    def front_page(self) -> Document:
        c = self.c
        blocks: list[Block] = [Headline(c.headline), Items(c.findings, "findings")]
        if c.firmness and self.most_limits is None:
            blocks.append(Items(c.firmness, "firmness", _FIRMNESS))
        if limits := list(c.limits[: self.most_limits]):
            if rest := len(c.limits) - len(limits):
                limits.append(f"See “Checks” for {count(rest, 'more limit')}.")
            faults = [remark.as_limit for remark in c.remarks if remark.severity == "fault"]
            blocks.append(Items(limits, "limits", _LIMITS, faults))
        blocks += [*overview_tables(c, self.most), *self._figures("ranks", self.most)]
        if c.procedure:
            blocks.append(Items([_KEY.format(alpha=c.alpha, better=terms(c.metric).better)], "key"))
        return Document(self.look.title or TITLE, f"{c.results.name}: {scope_line(c)}", blocks, [])

    def _fit(self, series: Iterable[Table], pages: float) -> list[Block]:
        return within_pages(series, pages * self.room.pages, self.room.elsewhere)

    def _each(self, series: Iterable[Table], pages: float) -> list[Block]:
        return [block for table in series for block in self._fit([table], pages)]

    def _tables(self, name: str, pages: float) -> list[Block]:
        return self._fit(tables(self.c, name), pages)

    def _figures(self, name: str, most: int = MOST_DRAWN) -> list[Block]:
        return (
            [plot for plot in figures(self.c, name, most) if plot.height <= _TALLEST_PLOT] if self.room.figures else []
        )

    def _across(self) -> Iterator[Block]:
        c, cut_short = self.c, len(self.c.methods) > self.most
        if cut_short:
            yield from self._tables("ranking", 2.5)
        yield from self._tables("best", 2)
        yield from tables(c, "omnibus")
        if cut_short and len(c.methods) <= MOST_DRAWN:
            yield from self._figures("ranks")
        yield from self._figures("matrix")
        yield from self._each(tables(c, "pairwise"), 2)
        yield from self._each(tables(c, "other_tests"), 1)
        if c.design.kind is not Kind.TEST_SET and len(c.shown_verdicts(self.most)) < len(c.verdicts):
            yield from self._tables("win_tie_loss", 1.5)

    def _firmness(self) -> Iterator[Block]:
        if telling := [table for table in tables(self.c, "robustness") if len(table.columns) > 1]:
            yield from self._fit(chain(telling, tables(self.c, "exceptions")), 1.5)
        yield from self._tables("rank_intervals", 1)

    def _by_dataset(self) -> Iterator[Block]:
        if len(self.c.datasets) > 1:
            yield from self._tables("scores", 9)
            yield from self._figures("differences")
            yield from self._tables("differences", 5)

    def _by_imbalance(self) -> Iterator[Block]:
        c = self.c
        if not len(c.by_imbalance) or len(c.datasets) == 1:
            return
        sentences = ["The imbalance ratio (IR) is the size of the largest class over that of the smallest."]
        if c.trend:
            sentences.append(trend_sentence(c, c.trend))
        if len(c.imbalance_windows) and c.procedure:
            sentences.append(windows_sentence(c))
        yield " ".join(sentences)
        for name in ("bins", "windows", "trend"):
            yield from self._figures(name)
        yield from self._tables("bins", 1.5)
        yield from self._tables("trend", 1)

    def _other_metrics(self) -> Iterator[Block]:
        c = self.c
        if len(c.metric_agreement):
            yield f"{metrics_sentence(c)} For all tests on another metric, make the report again with --metric."
        yield from self._tables("metric_agreement", 1)
        yield from self._tables("metrics", 3.5)
        yield from self._tables("changed_winners", 1)
        if self.room.interactive and len(c.metrics) > 1:
            views = {}
            for metric in c.metrics:
                scores = score_tables(c, metric) if len(c.datasets) > 1 else ()
                views[capital(metric.label)] = self._fit(
                    chain([metric_ranking_table(c, metric)], scores), 5 / len(c.metrics)
                )
            yield Switch("Choose a metric", views)

    def _checks(self) -> Iterator[Block]:
        if self.most_limits is not None and (rest := self.c.limits[self.most_limits :]):
            yield Items(rest, "limits", "Further limits")
        yield from self._tables("checks", 1)
