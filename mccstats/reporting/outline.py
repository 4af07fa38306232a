"""What a comparison's report holds, and in which order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mccstats.analysis.comparison import Comparison
from mccstats.analysis.findings import metrics_sentence, trend_sentence, windows_sentence
from mccstats.analysis.overview import counts_table, how_read, overview_tables, ranking_table, scope
from mccstats.display.table import Table
from mccstats.display.words import count
from mccstats.reporting import tables
from mccstats.reporting.document import Block, Document, Headline, Items, Section, within_pages
from mccstats.reporting.figures.differences import differences_plot, rows_against
from mccstats.reporting.figures.imbalance import imbalance_plots
from mccstats.reporting.figures.matrix import MOST_METHODS, pair_matrix
from mccstats.reporting.figures.ranks import rank_diagram
from mccstats.reporting.figures.style import styled
from mccstats.reporting.methods_text import cited_in, methods_paragraph
from mccstats.reporting.provenance import provenance_table

TITLE = "Is this classifier really better?"
_KEY = (
    "How to read this page: p is the chance of so clear a gap between two methods that are in truth equally good. "
    "A method is called better only where p is at most {alpha:g}. “Undecided” does not mean equal: the interval "
    "gives the differences that fit the data."
)
_MOST_DIFFERENCE_PLOTS = 4
_TALLEST_PLOT = 700


@dataclass(frozen=True)
class Room:
    """How much a format holds. The page allowances below are multiplied by `pages`."""

    pages: float
    elsewhere: str

    def fit(self, series: Iterable[Table], pages: float) -> list[Block]:
        return within_pages(series, pages * self.pages, self.elsewhere)


PRINT = Room(1, "the HTML and JSON reports")
SCREEN = Room(40, "the JSON report")


def outline(
    c: Comparison, room: Room, title: str | None = None, most: int = 10, most_limits: int | None = None
) -> Document:
    """`most` methods and `most_limits` limits go on page one."""
    with styled():
        sections = [
            Section("Across datasets" if len(c.datasets) > 1 else "All methods", list(_across(c, room, most))),
            Section("Dataset by dataset", list(_by_dataset(c, room))),
            Section("By imbalance ratio", list(_by_imbalance(c, room))),
            Section("Other metrics", list(_other_metrics(c, room))),
            Section("Time", room.fit(tables.time_tables(c), 1.5)),
            Section("Checks", list(_checks(c, room, most_limits))),
            Section("Methods", [text := methods_paragraph(c), Items(cited_in(text), "references")]),
            Section(
                "Provenance", [Items(how_read(c), title="How the input was read"), *room.fit([provenance_table(c)], 1)]
            ),
        ]
    front = front_page(c, title, most, most_limits)
    return Document(front.title, front.subtitle, front.front, [section for section in sections if section.blocks])


def front_page(c: Comparison, title: str | None, most: int, most_limits: int | None) -> Document:
    blocks: list[Block] = [Headline(c.headline), Items(c.findings, "findings")]
    if limits := list(c.limits[:most_limits]):
        if rest := len(c.limits) - len(limits):
            limits.append(f"See “Checks” for {count(rest, 'more limit')}.")
        blocks.append(Items(limits, "limits", "What limits these findings"))
    blocks += overview_tables(c, most)
    if c.test and c.n_ranked:
        with styled():
            blocks.append(rank_diagram(c, most))
    if c.test:
        blocks.append(Items([_KEY.format(alpha=c.alpha)], "key"))
    return Document(title or TITLE, f"{c.results.name}: {scope(c)}", blocks, [])


def _across(c: Comparison, room: Room, most: int) -> Iterator[Block]:
    k = len(c.methods)
    if k > most:
        yield from room.fit([ranking_table(c)], 2.5)
    if len(c.omnibus):
        yield from room.fit([tables.best_table(c)], 2)
        yield tables.omnibus_table(c)
    if not c.test:
        return
    if most < k <= MOST_METHODS and c.n_ranked and (diagram := rank_diagram(c)).height <= _TALLEST_PLOT:
        yield diagram
    if 2 < k <= MOST_METHODS and c.all_pairs:
        yield pair_matrix(c)
    for test in c.pairwise["test"].unique():
        yield from room.fit([tables.pairwise_table(c, test)], 2 if test == c.test else 1)
    if overview_tables(c, most)[1].n_rows < len(c.verdicts):
        yield from room.fit([counts_table(c, c.verdicts)], 1.5)


def _by_dataset(c: Comparison, room: Room) -> Iterator[Block]:
    if len(c.datasets) == 1:
        return
    yield from room.fit(tables.score_tables(c), 11)
    rivals = [method for method in c.methods if method != c.focus][:_MOST_DIFFERENCE_PLOTS]
    yield from (differences_plot(c, rival) for rival in rivals if len(rows_against(c, rival)))
    yield from room.fit(tables.difference_tables(c), 6)


def _by_imbalance(c: Comparison, room: Room) -> Iterator[Block]:
    if not len(c.by_imbalance) or len(c.datasets) == 1:
        return
    sentences = ["The imbalance ratio (IR) is the size of the largest class over that of the smallest."]
    if len(c.imbalance_trend):
        sentences.append(trend_sentence(c))
    if len(c.imbalance_windows) and c.test:
        sentences.append(windows_sentence(c))
    yield " ".join(sentences)
    yield from imbalance_plots(c)
    yield from room.fit(tables.bin_tables(c), 1.5)
    yield from room.fit([tables.trend_table(c)], 1)


def _other_metrics(c: Comparison, room: Room) -> Iterator[Block]:
    if len(c.metric_agreement):
        yield f"{metrics_sentence(c)} For tests on another metric, make the report again with --metric."
        yield from room.fit([tables.agreement_table(c)], 1)
    if sum(metric.kind == c.metric.kind for metric in c.metrics) > 1:
        yield from room.fit(tables.metric_tables(c), 3.5)
    if c.metric_agreement["n_changed"].any():
        yield from room.fit([tables.changed_winners_table(c)], 1)


def _checks(c: Comparison, room: Room, most_limits: int | None) -> Iterator[Block]:
    if most_limits is not None and c.limits[most_limits:]:
        yield Items(c.limits[most_limits:], "limits", "Further limits")
    if not c.checks["message"].isin(c.limits).all():
        yield from room.fit([tables.checks_table(c)], 1)
