"""What a comparison's report holds, and in which order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from mccstats.analysis.checks import FAULT
from mccstats.analysis.comparison import FIRMNESS, LIMITS, Comparison
from mccstats.analysis.findings import metrics_sentence, trend_sentence, windows_sentence
from mccstats.analysis.overview import (
    MOST_SHOWN,
    counts_table,
    further_tables,
    how_read,
    overview_pairs,
    overview_tables,
    ranking_table,
    scope,
)
from mccstats.display.table import Table, text_column
from mccstats.display.words import capital, count
from mccstats.reporting.document import Block, Document, Figures, Headline, Items, Section, Switch, within_pages
from mccstats.reporting.methods_text import cited_in, methods_paragraph
from mccstats.reporting.provenance import provenance_table
from mccstats.reporting.tables import datasets, firmness, imbalance, metrics, overall

TITLE = "Is this classifier really better?"
_KEY = (
    "How to read this page: p is the chance of so clear a gap between two methods that are in truth equally good. "
    "A method is called better only where p is at most {alpha:g}. “Undecided” does not mean equal: the interval "
    "gives the differences that fit the data."
)


@dataclass(frozen=True)
class Room:
    """How much a format holds. The page allowances below are multiplied by `pages`."""

    pages: float
    elsewhere: str
    interactive: bool = False

    def fit(self, series: Iterable[Table], pages: float) -> list[Block]:
        return within_pages(series, pages * self.pages, self.elsewhere)


PRINT = Room(1, "the HTML and JSON reports")
TEXT = Room(40, "the JSON report")
SCREEN = Room(40, "the JSON report", interactive=True)


def no_figures(place: str, most: int | None = None) -> list[Block]:
    return []


def outline(
    c: Comparison,
    room: Room,
    figures: Figures = no_figures,
    title: str | None = None,
    most: int = MOST_SHOWN,
    most_limits: int | None = None,
) -> Document:
    """`most` methods and `most_limits` limits go on page one."""
    sections = [
        Section("Across datasets" if len(c.datasets) > 1 else "All methods", list(_across(c, room, figures, most))),
        Section("How firm are the findings?", list(_firmness(c, room))),
        Section(
            "Is it as good?",
            [*room.fit([firmness.equivalence_table(c)], 1), *figures("simplex")] if len(c.equivalence) else [],
        ),
        Section("Dataset by dataset", list(_by_dataset(c, room, figures))),
        Section("By imbalance ratio", list(_by_imbalance(c, room, figures))),
        Section("Other metrics", list(_other_metrics(c, room))),
        Section("Time", room.fit(metrics.time_tables(c), 1.5)),
        Section("Checks", list(_checks(c, room, most_limits))),
        Section("Methods", [text := methods_paragraph(c), Items(cited_in(text), "references")]),
        Section(
            "Provenance", [Items(how_read(c), title="How the input was read"), *room.fit([provenance_table(c)], 1)]
        ),
        Section("Appendix: further tests", list(_further(c, room))),
    ]
    front = front_page(c, figures, title, most, most_limits)
    return Document(front.title, front.subtitle, front.front, [section for section in sections if section.blocks])


def front_page(c: Comparison, figures: Figures, title: str | None, most: int, most_limits: int | None) -> Document:
    blocks: list[Block] = [Headline(c.headline), Items(c.findings, "findings")]
    if c.firmness and most_limits is None:
        blocks.append(Items(c.firmness, "firmness", FIRMNESS))
    if limits := list(c.limits[:most_limits]):
        if rest := len(c.limits) - len(limits):
            limits.append(f"See “Checks” for {count(rest, 'more limit')}.")
        blocks.append(Items(limits, "limits", LIMITS, [limit for limit in limits if limit.startswith(FAULT)]))
    blocks += [*overview_tables(c, most), *figures("front", most)]
    if c.test:
        blocks.append(Items([_KEY.format(alpha=c.alpha)], "key"))
    return Document(title or TITLE, f"{c.results.name}: {scope(c)}", blocks, [])


def _across(c: Comparison, room: Room, figures: Figures, most: int) -> Iterator[Block]:
    if len(c.methods) > most:
        yield from room.fit([ranking_table(c)], 2.5)
    if len(c.omnibus):
        yield from room.fit([overall.best_table(c)], 2) if c.n_ranked else ()
        yield overall.omnibus_table(c)
    yield from figures("across", most)
    for test in c.pairwise["test"].unique():
        yield from room.fit([overall.pairwise_table(c, test)], 2 if test == c.test else 1)
    if c.design.kind != "test-set" and len(overview_pairs(c, most)) < len(c.verdicts):
        yield from room.fit([counts_table(c, c.verdicts)], 1.5)


def _firmness(c: Comparison, room: Room) -> Iterator[Block]:
    if len(c.robustness) and len((table := firmness.robustness_table(c)).columns) > 1:
        yield from room.fit([table, firmness.exceptions_table(c)], 1.5)
    if len(c.rank_intervals):
        yield from room.fit([firmness.rank_intervals_table(c)], 1)


def _by_dataset(c: Comparison, room: Room, figures: Figures) -> Iterator[Block]:
    if len(c.datasets) > 1:
        yield from room.fit(datasets.score_tables(c, c.metric), 9)
        yield from figures("datasets")
        yield from room.fit(datasets.difference_tables(c), 5)


def _by_imbalance(c: Comparison, room: Room, figures: Figures) -> Iterator[Block]:
    if not len(c.by_imbalance) or len(c.datasets) == 1:
        return
    sentences = ["The imbalance ratio (IR) is the size of the largest class over that of the smallest."]
    if len(c.imbalance_trend):
        sentences.append(trend_sentence(c))
    if len(c.imbalance_windows) and c.test:
        sentences.append(windows_sentence(c))
    yield " ".join(sentences)
    yield from figures("imbalance")
    yield from room.fit(imbalance.bin_tables(c), 1.5)
    yield from room.fit([imbalance.trend_table(c)], 1)


def _other_metrics(c: Comparison, room: Room) -> Iterator[Block]:
    if len(c.metric_agreement):
        yield f"{metrics_sentence(c)} For all tests on another metric, make the report again with --metric."
        yield from room.fit([metrics.agreement_table(c)], 1)
    if sum(metric.kind == c.metric.kind for metric in c.metrics) > 1:
        yield from room.fit(metrics.metric_tables(c), 3.5)
    if c.metric_agreement["n_changed"].any():
        yield from room.fit([metrics.changed_winners_table(c)], 1)
    if room.interactive and len(c.metrics) > 1:
        views = {}
        for metric in c.metrics:
            scores = datasets.score_tables(c, metric) if len(c.datasets) > 1 else ()
            views[capital(metric.label)] = room.fit(
                chain([metrics.metric_ranking_table(c, metric)], scores), 5 / len(c.metrics)
            )
        yield Switch("Choose a metric", views)


def _checks(c: Comparison, room: Room, most_limits: int | None) -> Iterator[Block]:
    if most_limits is not None and c.limits[most_limits:]:
        yield Items(c.limits[most_limits:], "limits", "Further limits")
    if not c.checks["message"].isin(c.limits).all():
        rows = c.checks.drop_duplicates("message")
        columns = [text_column("Severity", rows["severity"]), text_column("What was found", rows["message"])]
        yield from room.fit([Table("Checks of the input", columns)], 1)


def _further(c: Comparison, room: Room) -> Iterator[Block]:
    for table in [*further_tables(c, c.further), datasets.cv5x2_table(c)]:
        yield from room.fit([table], 1.2)
