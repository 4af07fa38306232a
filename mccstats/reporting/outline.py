"""What a comparison's report holds, and in which order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import clearest_trend
from mccstats.display.table import Table
from mccstats.display.words import capital
from mccstats.metrics.catalog import Metric
from mccstats.reporting.document import Block, Document, Items, Passage, Section, SideBySide, Switch, within_pages
from mccstats.reporting.drawing.chart import WIDTH
from mccstats.reporting.interactive import on_each_metric, side_by_side
from mccstats.reporting.page_one import ALL_LIMITS, PageOne, page_one
from mccstats.reporting.sections.registry import CURVES, MOST_DRAWN, figures, tables
from mccstats.reporting.sections.tables.datasets import score_tables
from mccstats.reporting.sections.tables.metrics import metric_ranking_table
from mccstats.reporting.sections.tables.overview import overview_tables
from mccstats.reporting.wording.caveats import limits_of, remarks_of
from mccstats.reporting.wording.design import how_read
from mccstats.reporting.wording.findings import findings_of, metrics_sentence, trend_sentence, windows_sentence
from mccstats.reporting.wording.firmness import firmness_of
from mccstats.reporting.wording.headline import headline_of
from mccstats.reporting.wording.methods import methods_text, results_paragraph

TITLE = "Is this classifier really better?"
_FIRMNESS, _LIMITS, _READ = "How firm these findings are", "What limits these findings", "How the input was read"
_TALLEST_PLOT = 660  # points
_MOST_SCORES_IN_SHORT = 1_100  # in the table of every dataset
_MOST_IN_SHORT, _BEST_IN_SHORT = 10, 5  # methods in it: all, or else the best
_MOST_PRINTED = 40  # methods, in a terminal or a notebook


@dataclass(frozen=True)
class Room:
    """How much a format holds. The page allowances below are multiplied by `pages`."""

    pages: float
    elsewhere: str
    figures: bool = True
    interactive: bool = False
    full: bool = True


SHORT = Room(1, "the HTML report", full=False)
PRINT = Room(1, "the HTML and JSON reports")
TEXT = Room(40, "the JSON report", figures=False)
SCREEN = Room(40, "the JSON report", interactive=True)


@dataclass(frozen=True)
class Look:
    """What the user chose: a title, a folder of templates, the long PDF, and the figures' width in points."""

    title: str | None = None
    template: Path | None = None
    full: bool = False
    figure_width: float = WIDTH


def summary(a: Analysis) -> list[Table | Items]:
    """Choose the lists and tables that a terminal or a notebook shows."""
    faults = [remark.as_limit for remark in remarks_of(a) if remark.severity == "fault"]
    limits = [limit for limit in limits_of(a) if limit not in faults]
    lists = [Items(firmness_of(a), title=_FIRMNESS), Items(limits, title=_LIMITS), Items(how_read(a), title=_READ)]
    shown = [
        *overview_tables(a, _MOST_PRINTED),
        *tables(a, "subgroup_scores"),
        *tables(a, "by_level"),
        *tables(a, "further"),
    ]
    return [Items([*faults, *findings_of(a)], title=headline_of(a)), *shown, *(items for items in lists if items.items)]


def _switched(views: list[list[Block]]) -> list[Block]:
    return [Switch(views)] if len(views) > 1 else views[0]


@dataclass(frozen=True)
class Outline:
    a: Analysis
    room: Room
    look: Look

    def document(self) -> Document:
        sections = self._long() if self.room.full else self._short()
        filled = [Section(title, own) for title, blocks in sections.items() if (own := list(blocks))]
        choices = [(metric.name, capital(metric.label)) for metric in self._views]
        front = self._front.around(_switched([self._verdict(metric, view) for metric, view in self._views.items()]))
        return Document(self._title, self._front.subtitle, front, filled, choices)

    def _short(self) -> dict[str, Iterable[Block]]:
        a = self.a
        rest = "The HTML report has every test and every method, and so has the PDF that --full writes."
        return {
            "How firm are the findings?": self._firmness(),
            "All methods": self._tables("ranking", 2) if self._front.n_methods < len(a.methods) else [],
            "Leaderboard": self._tables("leaderboard", 2) if a.wants_leaderboard else [],
            "Level by level": self._each(
                chain(tables(a, "subgroup_scores"), tables(a, "by_level"), tables(a, "interaction")), 0.7
            ),
            "Discrimination and calibration": self._tables("calibration", 1),
            "The metrics compared": self._tables("metrics_compared", 1),
            "Dataset by dataset": self._by_dataset(),
            "Further tests": self._each(tables(a, "further"), 1.2),
            "For a paper": self._for_a_paper(),
            "Provenance": [*self._provenance(), rest],
        }

    def _long(self) -> dict[str, Iterable[Block]]:
        a = self.a
        return {
            "Dataset by dataset": self._by_dataset(),
            "Two methods side by side": self._side_by_side(),
            "How firm are the findings?": self._firmness(),
            "Across datasets" if len(a.datasets) > 1 else "All methods": self._across(),
            "Leaderboard": self._leaderboard(),
            "Level by level": self._each(
                chain(tables(a, "subgroup_scores"), tables(a, "by_level"), tables(a, "interaction")), 1.5
            ),
            "Discrimination and calibration": self._tables("calibration", 2),
            "Curves": [figure for name in CURVES for figure in self._figures(name)],
            "Is it as good?": [*self._tables("equivalence", 1), *self._figures("simplex")],
            "Differences on each dataset": self._differences(),
            "By imbalance ratio": self._by_imbalance(),
            "The metrics compared": self._other_metrics(),
            "Time": self._tables("times", 1.5),
            "Checks": self._tables("checks", 1),
            "For a paper": self._for_a_paper(),
            "Provenance": self._provenance(),
            "Appendix: further tests": self._each(chain(tables(a, "further"), tables(a, "cv5x2")), 1.2),
        }

    @property
    def _title(self) -> str:
        return self.look.title or TITLE

    @cached_property
    def _front(self) -> PageOne:
        return page_one(self.a, self._title, drawn=self.room.figures, whole=self.room.interactive)

    @cached_property
    def _views(self) -> dict[Metric, Analysis | None]:
        """Map each metric that a screen can switch to onto its analysis, which is None where it would take too long."""
        return {self.a.metric: self.a} | (dict(on_each_metric(self.a)) if self.room.interactive else {})

    def _verdict(self, metric: Metric, view: Analysis | None) -> list[Block]:
        if view is self.a:
            return self._front.verdict
        rest = f"The caveats on this page are those of the report on {self.a.metric.label}."
        if view is None:
            again = f"For the tests and figures of {metric.label}, make the report again with --metric. {rest}"
            return [metric_ranking_table(self.a, metric), again]
        return [*page_one(view, self._title, whole=True, with_caveats=False).verdict, rest]

    def _fit(self, series: Iterable[Table], pages: float) -> list[Block]:
        return within_pages(series, pages * self.room.pages, self.room.elsewhere)

    def _each(self, series: Iterable[Table], pages: float) -> list[Block]:
        return [block for table in series for block in self._fit([table], pages)]

    def _tables(self, name: str, pages: float) -> list[Block]:
        return self._fit(tables(self.a, name), pages)

    def _figures(self, name: str) -> list[Block]:
        found = figures(self.a, name) if self.room.figures else []
        return [one for one in found if self.room.interactive or one.chart(WIDTH).full_height <= _TALLEST_PLOT]

    def _across(self) -> Iterator[Block]:
        a = self.a
        yield from self._tables("ranking", 2.5)
        if not a.one_test_set:
            yield from self._tables("win_tie_loss", 1.5)
        yield from self._tables("best", 2)
        yield from tables(a, "omnibus")
        if len(a.datasets) > 1 and len(a.methods) <= MOST_DRAWN and not self._front.has_all_ranks:
            yield from self._figures("ranks")
        yield from self._figures("matrix")
        yield from self._each(tables(a, "pairwise"), 2)
        yield from self._each(tables(a, "other_tests"), 1)

    def _leaderboard(self) -> Iterator[Block]:
        a = self.a
        if a.wants_leaderboard or (self.room.interactive and len(a.methods) > 2 and len(a.rank_intervals)):
            yield from self._tables("leaderboard", 2.5)
            for name in ("leaders", "frontier", "profile"):
                yield from self._figures(name)

    def _firmness(self) -> Iterator[Block]:
        a = self.a
        if limits_of(a) and not self._front.has_all_limits:
            faults = [remark.as_limit for remark in remarks_of(a) if remark.severity == "fault"]
            yield Items(limits_of(a), "limits", ALL_LIMITS, faults)
        if firmness_of(a):
            yield Items(firmness_of(a))
        if telling := [table for table in tables(a, "robustness") if len(table.columns) > 1]:
            yield from self._fit(chain(telling, tables(a, "exceptions") if self.room.full else ()), 1.5)
        if self.room.full:
            yield from self._tables("rank_intervals", 1)

    def _by_dataset(self) -> list[Block]:
        a = self.a
        if len(a.datasets) == 1:
            return []
        if not self.room.full:
            most = min(max(_MOST_SCORES_IN_SHORT // len(a.datasets), 2), _MOST_IN_SHORT)
            return self._fit(score_tables(a, most if most >= len(a.methods) else min(most, _BEST_IN_SHORT)), 7)
        if not self.room.interactive:
            return self._tables("scores", 9)
        views = [self._fit(score_tables(view, split=False), 2) if view else [] for view in self._views.values()]
        return _switched(views)

    def _side_by_side(self) -> Iterator[Block]:
        if self.room.interactive and len(self.a.datasets) > 1 and self.a.rivals:
            yield SideBySide(side_by_side(self.a, self._views))

    def _differences(self) -> Iterator[Block]:
        if len(self.a.datasets) > 1:
            yield from self._figures("differences")
            yield from self._tables("differences", 0.6 if self.room.interactive else 5)

    def _for_a_paper(self) -> Iterator[Block]:
        methods = methods_text(self.a, self.look.template)
        yield Passage("Methods", methods.paragraph)
        yield Passage("Results", results_paragraph(self.a))
        if methods.references:
            yield Items(methods.references, "references", "References")

    def _provenance(self) -> list[Block]:
        return [Items(how_read(self.a), "small", _READ), *self._tables("provenance", 1)]

    def _by_imbalance(self) -> Iterator[Block]:
        a = self.a
        if not len(a.by_imbalance) or len(a.datasets) == 1:
            return
        sentences = ["The imbalance ratio (IR) is the size of the largest class over that of the smallest."]
        if trend := clearest_trend(a):
            sentences.append(trend_sentence(a, trend))
        if len(a.imbalance_windows) and a.procedure:
            sentences.append(windows_sentence(a))
        yield " ".join(sentences)
        for name in ("bins", "windows", "trend"):
            yield from self._figures(name)
        yield from self._tables("bins", 1.5)
        yield from self._tables("trend", 1)

    def _other_metrics(self) -> Iterator[Block]:
        a = self.a
        if len(a.metric_agreement):
            yield f"{metrics_sentence(a)} For all tests on another metric, make the report again with --metric."
        yield from self._tables("metrics_compared", 1)
        yield from self._tables("metric_agreement", 1)
        yield from self._tables("metrics", 3.5)
        yield from self._tables("changed_winners", 1)
