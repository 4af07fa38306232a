"""What page one holds for each kind of evidence: the fullest plan that keeps to its words and its height."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate

from mccstats.analysis.analyse import MOST_SHOWN, Analysis
from mccstats.analysis.findings import told_differences
from mccstats.display.table import Table
from mccstats.display.words import count, listing
from mccstats.reporting import size
from mccstats.reporting.document import Block, Headline, Items, Panels
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import labels_for
from mccstats.reporting.sections.figures.differences import MOST_ROWS
from mccstats.reporting.sections.figures.imbalance import bins_plot
from mccstats.reporting.sections.registry import CURVES, figures
from mccstats.reporting.sections.tables.overview import verdict_table
from mccstats.reporting.wording.caveats import Caveat, Weight, caveats
from mccstats.reporting.wording.design import short_scope_line
from mccstats.reporting.wording.differences import difference_sentence
from mccstats.reporting.wording.findings import description, level_sentences
from mccstats.reporting.wording.headline import headline_of

ALL_LIMITS = "All limits"
_CAVEATS = "Before you rely on this"
_NAME_ROOM = 150.0  # points, or about 35 letters; a longer name loses its middle
_MOST_SERIES = 4  # methods in a panel
_AT_A_RISK = ("decision-curves", "calibration", "roc-curves", "thresholds")  # where the user gave one
_MOST_LEADERS = 10  # methods in the panel of Elo


@dataclass(frozen=True)
class PagePlan:
    """The most that page one may show of methods, findings in words, figures, caveats, and words in a caveat."""

    methods: int = MOST_SHOWN
    findings: int = 2
    figures: int = 4
    caveats: int = 3
    caveat_words: int = 45


_WHOLE = PagePlan(methods=100, caveat_words=sys.maxsize)


def _plans(a: Analysis) -> Iterator[PagePlan]:
    """Yield ever smaller plans for page one, to be tried until one fits.

    A leaderboard's two figures outlast the finding in words, which the table has too.
    """
    plan = PagePlan()
    yield plan
    before_a_figure = [("methods", 2), ("findings", 0)] if a.wants_leaderboard else []
    for field, limit in (
        *[("findings", 1), ("caveat_words", 30), ("methods", 6), ("methods", 5), ("caveat_words", 20), ("methods", 4)],
        *[("caveats", 2), ("methods", 3), ("figures", 2), *before_a_figure],
        *[("figures", 1), ("methods", 2), ("caveats", 1), ("figures", 0), ("findings", 0)],
    ):
        plan = replace(plan, **{field: limit})
        yield plan


@dataclass(frozen=True)
class PageOne:
    """The content of page one. The last three fields tell the other pages what is left for them to show."""

    subtitle: str
    verdict: list[Block]
    caveats: list[Block]
    n_methods: int
    has_all_ranks: bool
    has_all_limits: bool

    def around(self, verdict: list[Block]) -> list[Block]:
        """Put the caveats after the verdict, or before it where the input has a fault."""
        faulty = any(isinstance(box, Items) and box.stressed for box in self.caveats)
        return [*self.caveats, *verdict] if faulty else [*verdict, *self.caveats]


def page_one(a: Analysis, title: str, *, drawn: bool = True, whole: bool = False, with_caveats: bool = True) -> PageOne:
    """Make page one by the fullest plan that fits. A format that is not `drawn` has no figures, and no page to fit.

    A screen has no page to fit either, and gets it `whole`. No plan leaves out a rival that the headline names.
    """
    if drawn and (short := labels_for(a.methods, _NAME_ROOM, most_lines=1)) != a.methods:
        a = a.with_names(dict(zip(a.methods, short, strict=True)))
    doubts, subtitle = caveats(a) if with_caveats else [], short_scope_line(a)
    table_of, figures_of = cache(partial(_table, a, fitted=drawn and not whole)), cache(partial(_measurable_figures, a))
    for plan in [_WHOLE] if whole else _plans(a):
        most = min(max(plan.methods, 1 + len(a.key_rivals)), len(a.methods))
        shown = figures_of(most, min(plan.methods, len(a.methods)))[: plan.figures] if drawn else []
        told = _findings(a, plan.findings, drawn=drawn)
        pictures, table = _arranged(shown), table_of(most)
        long_table = whole and a.wants_leaderboard  # which would push the figures off the screen
        verdict = [Headline(headline_of(a)), *told, *([*pictures, table] if long_table else [table, *pictures])]
        box, complete = _box(doubts, plan)
        if whole or not drawn or size.fits(title, subtitle, [*verdict, *box]):
            break
    all_ranks = most == len(a.methods) and any(figure.name == "ranks" for figure in shown)
    return PageOne(subtitle, verdict, box, most, all_ranks, complete)


def _findings(a: Analysis, most: int, *, drawn: bool) -> list[Block]:
    """Word at most `most` of the focus's findings: its losses first, and then by the rivals' ranking."""
    if not a.procedure:
        return [description(a)]
    own = sorted((f for f in told_differences(a) if f.method == a.focus), key=lambda f: (f.outcome != "loss", f.pair))[
        :most
    ]
    sentences = [difference_sentence(a, f, brief=i > 0, drawn=drawn) for i, f in enumerate(own)]
    if a.levels and sentences:
        sentences += list(level_sentences(a))[-most:]
    return list(sentences)


def _table(a: Analysis, most: int, *, fitted: bool) -> Table:
    """Make the table of verdicts.

    Where the names would lack room, it drops the classic test's counts, and then the methods' own scores.
    """
    table = verdict_table(a, most)
    for leave_out in ({"classic": False}, {"classic": False, "scores": False}) if fitted and a.procedure else ():
        if not size.has_room_for_names(table):
            table = verdict_table(a, most, **leave_out)
    return table


def _measurable_figures(a: Analysis, most: int, planned: int) -> list[Drawing]:
    """Give page one's figures with their layouts cached, since each is measured and drawn many times."""
    return [replace(figure, chart=cache(figure.chart)) for figure in _figures(a, most, planned)]


def _figures(a: Analysis, most: int, planned: int) -> list[Drawing]:
    """Choose the figures that suit the evidence, the most telling first.

    The table has `most` methods, which is more than were `planned` where the headline names more.
    """
    series = min(most, _MOST_SERIES)
    if len(a.datasets) == 1:
        names = _AT_A_RISK if "net_benefit" in a.results.metrics else CURVES
        curves = [figure for name in names for figure in figures(a, name, series)]
        return [*figures(a, "by-level")[:1], *(curves or figures(a, "own-scores", most))]
    few = len(a.datasets) <= MOST_ROWS
    each = figures(a, "by-level") or (figures(a, "by-source") if not few else []) or figures(a, "differences")
    spread = a.by_imbalance["ir_low"].nunique() > 1
    bins = list(bins_plot(a, series, intervals=False)) if spread else []
    if a.wants_leaderboard:
        n_named = min(2 * planned, _MOST_LEADERS)
        board = [*figures(a, "leaders", n_named), *figures(a, "frontier", n_named)[:1]]
        return [*each[:1], *board] if a.levels else [*board, *bins, *each][:2]
    ranks = figures(a, "ranks", most) if len(a.methods) > 2 else []
    if few or a.levels:
        return [*each[:1], *ranks, *(bins or each[1:2])]
    return [*ranks, *bins, *each[:1]]


def _arranged(shown: list[Drawing]) -> list[Block]:
    """Arrange the figures: the ranks across the whole width, and the others in twos.

    One that is left over takes the whole width too, unless it is the figure of the bins.
    """
    ranks = [figure for figure in shown if figure.name == "ranks"]
    rest = [figure for figure in shown if figure.name != "ranks"]
    twos = [rest[start : start + 2] for start in range(0, len(rest), 2)]
    return [*ranks, *(two[0] if len(two) == 1 and two[0].name != "bins" else Panels(two) for two in twos)]


def _opening(caveat: Caveat, most_words: int) -> str:
    """Give a caveat's first sentence, and as many more as fit in `most_words`."""
    totals = accumulate(len(sentence.split()) for sentence in caveat.sentences)
    return " ".join(caveat.sentences[: max(sum(total <= most_words for total in totals), 1)])


def _box(doubts: list[Caveat], plan: PagePlan) -> tuple[list[Block], bool]:
    """Make the box of caveats, which counts those that it leaves out, and say whether it has every limit in full."""
    shown, left = doubts[: plan.caveats], [caveat for caveat in doubts[plan.caveats :] if caveat.is_limit]
    if not shown:
        return [], True
    texts = [_opening(caveat, plan.caveat_words) for caveat in shown]
    n_faults = sum(caveat.weight is Weight.FAULT for caveat in left)
    more = [count(n, f"more {noun}") for n, noun in ((n_faults, "fault"), (len(left) - n_faults, "limit")) if n]
    note = f"See “{ALL_LIMITS}” for {listing(more)}." if more else ""
    faults = [text for text, caveat in zip(texts, shown, strict=True) if caveat.weight is Weight.FAULT]
    whole = all(
        text == " ".join(caveat.sentences) for text, caveat in zip(texts, shown, strict=True) if caveat.is_limit
    )
    box = Items(texts, "limits", _CAVEATS, faults, [caveat.title for caveat in shown], note)
    return [box], whole and not left
