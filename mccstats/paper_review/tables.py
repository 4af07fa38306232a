"""Each table of a paper, read and compared where its reading is clear."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import pandas as pd

from mccstats.analysis.analyse import Analysis, analyse
from mccstats.analysis.checks import bold
from mccstats.analysis.options import Options
from mccstats.analysis.scores.design import Kind
from mccstats.comparison import Comparison
from mccstats.display.words import capital, choices, listing, natural_order
from mccstats.errors import InputError, located
from mccstats.metrics.catalog import names_a_metric
from mccstats.paper_review import own_method
from mccstats.paper_review.answers import ANALYSIS_KEYWORDS, Answers
from mccstats.paper_review.doubts import doubt_about, second_heading, swaps_methods
from mccstats.paper_review.facts import DatasetFact, Facts, Protocol, all_text
from mccstats.reading.offers import ChoiceNeededError, Offer
from mccstats.reading.read import read_results
from mccstats.results import UNNAMED_DATASET, Results
from mccstats.sheets.numbers import has_spread, looks_like_a_score
from mccstats.sheets.printed import PrintedTable

_OF_RESULTS = re.compile(r"\b(results?|performances?|compar\w+|scores?|ablations?|evaluat\w+)\b", re.IGNORECASE)
_CEILING = re.compile(r"\b(humans?|raters?|annotators?|radiologists?|oracle|upper[ -]bound)\b", re.IGNORECASE)
_DERIVED = re.compile(r"(?i)(relative )?(gain|improvement|reduction)s?( rate)? ?($|[(%]|over |vs)")
_AVERAGED = re.compile(r"\b(?:average|avg\.?|ave\.) (precision|recall)\b", re.IGNORECASE)
_FEWEST_JOINED = 3
_MOST_TABLES = 8


@dataclass(frozen=True)
class ReviewedTable:
    """A table of the paper. Without a `comparison` it has no verdict, and `reason` says why.

    It is `unsure` where it may hold results all the same. Each of its `readings` has what it `compares`, and the
    keywords that are `added` to `compare` for it. `own` has its methods that are the paper's, and `basis` says what
    was taken from elsewhere in the paper. A table that joins several has their numbers as its `parts`.
    """

    printed: PrintedTable
    analysis: Analysis | None = None
    unsure: bool = False
    reason: str = ""
    readings: Sequence[Offer] = ()
    own: Sequence[str] = ()
    basis: Sequence[str] = ()
    parts: Sequence[str] = ()
    skipped: bool = False

    @cached_property
    def comparison(self) -> Comparison | None:
        """The comparison of its methods, as `compare` gives it."""
        return Comparison(self.analysis) if self.analysis else None

    @property
    def name(self) -> str:
        """What a review calls it, such as 'Table 2'."""
        return (
            f"Tables {listing(self.parts, len(self.parts))} together" if self.parts else f"Table {self.printed.number}"
        )

    @property
    def rivals(self) -> list[str]:
        """Its methods that are not the paper's own, the best first."""
        return [method for method in self.analysis.methods if method not in self.own] if self.analysis else []


Checked = tuple[ReviewedTable, Analysis]


def checked(tables: Sequence[ReviewedTable]) -> list[Checked]:
    """Pair each printed table that has a verdict with its analysis."""
    return [(table, table.analysis) for table in tables if table.analysis and not table.parts]


def tables_named(numbers: Iterable[str]) -> str:
    """'Tables 2 and 3'."""
    numbers = list(dict.fromkeys(numbers))
    if not any(number.isalpha() for number in numbers):  # Roman numerals keep the paper's order
        numbers.sort(key=natural_order)
    return f"{'Table' if len(numbers) == 1 else 'Tables'} {listing(numbers, _MOST_TABLES)}"


@dataclass(frozen=True)
class _Read:
    """A table's results with the options of their analysis. They are `sure` where the referee vouches for them."""

    printed: PrintedTable
    results: Results
    options: dict[str, Any]
    basis: list[str]
    sure: bool = False


def review_tables(facts: Facts, names: Sequence[str], answers: Answers, alpha: float) -> list[ReviewedTable]:
    """Read and compare the paper's tables, and then those that can be joined. `names` are its own methods."""
    numbers = [table.number for table in facts.tables]
    if unknown := [number for number in answers.tables if number not in numbers]:
        raise InputError(f"the paper has no table {unknown[0]}.", choices(unknown[0], numbers), [answers.name])
    read = [_read(table, facts, answers) for table in facts.tables]
    readable = [one.results for one in read if isinstance(one, _Read)]
    marked = (own_method.plainest(own_method.marked(results.methods, results.caption)) for results in readable)
    names = [*names, *filter(None, (own_method.unmarked(name) for name in marked if name))]
    tables = [_compared(one, names, facts, alpha) if isinstance(one, _Read) else _ordered(one, names) for one in read]
    for table in tables:
        if answers.tables.get(table.printed.number) and not (table.analysis or table.skipped):
            place = [answers.name, f"[table.{table.printed.number}]"]
            raise InputError(table.reason, "Change that entry, or set skip = true.", place)
    return [*tables, *_joined(tables, alpha)]


def _ordered(table: ReviewedTable, names: Sequence[str]) -> ReviewedTable:
    """Put first the readings in which the paper's own method is a method."""
    readings = sorted(table.readings, key=lambda one: not own_method.own_methods(one.results.methods, "", names))
    return replace(table, readings=readings)


def _read(table: PrintedTable, facts: Facts, answers: Answers) -> _Read | ReviewedTable:
    given = dict(answers.tables.get(table.number, {}))
    sure = table.number in answers.tables
    if given.pop("skip", False):
        return ReviewedTable(table, reason="The referee left it out.", skipped=True)
    if table.doubts and not (sure and table.rows):
        return ReviewedTable(table, unsure=_may_hold_results(table), reason=" ".join(table.doubts))
    shows_spreads = any(has_spread(cell) for row in table.rows for cell in row)
    protocol = facts.protocol_of(table) if shows_spreads and "runs" not in given else Protocol()
    keywords = {"runs": protocol.runs, "spread": protocol.spread, "design": protocol.design} | given
    options = {key: keywords.pop(key) for key in ANALYSIS_KEYWORDS if key in keywords}
    try:
        results, left_out = _results_of(_in_plain_words(table), keywords)
    except ChoiceNeededError as error:
        return ReviewedTable(table, unsure=True, reason=_problem(error.cause), readings=error.choices)
    except InputError as error:
        return ReviewedTable(table, unsure=sure or shows_spreads, reason=_problem(error))
    except Exception as error:  # a paper's tables come in every shape, and one must not cost the whole review
        return ReviewedTable(table, unsure=True, reason=f"Reading it failed, which is a bug of mccstats: {error!r}.")
    quoted = [f"From the text: {sentence.quoted}" for sentence in protocol.sentences]
    return _Read(table, results, options, [*quoted, *left_out], sure)


def _in_plain_words(table: PrintedTable) -> PrintedTable:
    """Spell out 'σ' as the SD. Beside 'average recall', 'average precision' is a mean of precisions."""
    is_mean = len({word.casefold() for word in _AVERAGED.findall(all_text(table))}) > 1

    def spelled(cell: str) -> str:
        return _AVERAGED.sub(r"\1", cell) if is_mean else cell

    rows = [tuple(map(spelled, row)) for row in table.rows]
    rows[:1] = [tuple("SD" if cell == "σ" and j > 1 else cell for j, cell in enumerate(row)) for row in rows[:1]]
    return replace(table, rows=tuple(rows), caption=spelled(table.caption), doubts=())


def _results_of(table: PrintedTable, keywords: dict[str, Any]) -> tuple[Results, list[str]]:
    """Read the rows that can be compared, and say which were left out."""
    results, left_out = read_results(table, **keywords), []
    if len(results.metrics) == 1 and (end := second_heading(table)):
        in_bold = frozenset(place for place in table.bold if place[0] < end)
        results = read_results(replace(table, rows=table.rows[:end], lines=table.lines[:end], bold=in_bold), **keywords)
        left_out.append("The rows under its second heading have another metric, and are left out.")
    others = [method for method in results.methods if _CEILING.search(method) or _DERIVED.match(method)]
    if others and len(results.methods) - len(others) > 1 and "include" not in keywords:
        results = read_results(results, exclude=others)
        left_out.append(f"Left out, as a ceiling or a gain and no rival: {listing(others)}.")
    return results, left_out


def _may_hold_results(table: PrintedTable) -> bool:
    """With no cells, only its caption can tell a picture of results from pseudo-code or a list."""
    if table.rows:
        return any(looks_like_a_score(cell) for row in table.rows for cell in row)
    return bool(_OF_RESULTS.search(table.caption)) or names_a_metric(table.caption)


def _problem(error: InputError) -> str:
    """Leave out the table's name, which the review gives, and the mend, which is for whoever can edit the table."""
    return capital(located(error.problem, error.place[1:]))


def _compared(read: _Read, names: Sequence[str], facts: Facts, alpha: float) -> ReviewedTable:
    table, methods = read.printed, read.results.methods
    own = own_method.own_methods(methods, table.caption, names)
    reference = own_method.named(methods, names) or own_method.plainest(own)
    read = replace(read, options={"alpha": alpha, "reference": reference} | read.options)
    try:
        a, basis = _analysed(read, facts)
    except InputError as error:
        return ReviewedTable(table, unsure=True, reason=_problem(error))
    if len(a.methods) == 1:
        return ReviewedTable(table, reason="We found only one method in it.")
    if not read.sure and not own and swaps_methods(a, names):
        offers = [*_transposed(table), Offer({}, read.results)]
        return ReviewedTable(table, unsure=True, reason="What we took for datasets may be methods.", readings=offers)
    if not read.sure and (doubt := doubt_about(a, table)):
        likeliest_first = ("higher", "lower")[:: a.metric.sign]
        ways = [{"direction": way} for way in likeliest_first] if a.metric.assumed else [{}]
        return ReviewedTable(table, unsure=True, reason=doubt, readings=[Offer(way, read.results) for way in ways])
    return ReviewedTable(table, a, own=[method for method in a.methods if method in (*own, a.reference)], basis=basis)


def _transposed(table: PrintedTable) -> list[Offer]:
    try:
        return [Offer({"transpose": True}, read_results(table, transpose=True))]
    except InputError:
        return []


def _analysed(read: _Read, facts: Facts) -> tuple[Analysis, list[str]]:
    """Analyse the results with what the bold and the table of datasets add, and say what was used."""
    results, options, basis = read.results, dict(read.options), list(read.basis)
    if facts.imbalance_ratios and (ratios := _of_each(facts.imbalance_ratios, results)):
        column = results.frame["dataset"].map(ratios).astype(float)
        results = replace(results, frame=results.frame.assign(imbalance_ratio=column))
        basis.append(f"The imbalance ratios are from Table {facts.imbalance_ratios.table}.")
    a = analyse(results, Options(**options))
    if a.metric.assumed and (higher := _direction_by_bold(a)) is not None:
        options["direction"] = "higher" if higher else "lower"
        basis.append(f"The bold shows that {options['direction']} is better.")
        a = analyse(results, Options(**options))
    is_one_score = a.design.kind is Kind.MEANS and a.metric.key == "accuracy" and not has_spreads(a)
    if is_one_score and facts.test_sizes and (sizes := _of_each(facts.test_sizes, results)):
        basis.append(f"The test sizes are from Table {facts.test_sizes.table}.")
        options["test_rows"] = {name: int(size) for name, size in sizes.items()}
        a = analyse(results, Options(**options))
    return a, basis


def _direction_by_bold(a: Analysis) -> bool | None:
    """Bold marks means, so it is judged without the runs behind them."""
    if a.design.summarised:
        a = analyse(replace(a.results, frame=a.results.frame.drop(columns="n_runs")), Options())
    return bold.direction_by_bold(a)


def has_spreads(a: Analysis) -> bool:
    """Tell whether any score of the main metric has a spread."""
    return bool(a.summary["sd"].notna().any())


def _of_each(fact: DatasetFact, results: Results) -> dict[str, float]:
    """Give the fact for each dataset of the results, or nothing where one lacks it."""
    values = {name: fact.values[name.casefold()] for name in results.datasets if name.casefold() in fact.values}
    return values if len(values) == len(results.datasets) else {}


def _joined(tables: Sequence[ReviewedTable], alpha: float) -> Iterator[ReviewedTable]:
    """Test as one the tables that have the same methods and metric, each on a dataset of its own."""
    by_design: dict[object, list[Checked]] = defaultdict(list)
    for table, a in checked(tables):
        if len(a.results.datasets) == 1 and not a.paired.scores.resampled:
            by_design[frozenset(a.methods), a.metric, a.design.kind].append((table, a))
    for group in (group for group in by_design.values() if len(group) >= _FEWEST_JOINED):
        if datasets := _datasets_of(group):
            first, a = group[0]
            frames = [one.results.frame.assign(dataset=name) for (_, one), name in zip(group, datasets, strict=True)]
            results = Results.from_frame(pd.concat(frames), a.metric.name)
            way = "higher" if a.metric.higher_is_better else "lower"
            options = Options(
                reference=a.reference, alpha=alpha, direction=way, design=a.settings.design or a.results.design
            )
            parts = [table.printed.number for table, _ in group]
            printed = PrintedTable("+".join(parts), "", first.printed.page, (), ())
            yield ReviewedTable(printed, analyse(results, options), own=first.own, parts=parts)


def _datasets_of(group: Sequence[Checked]) -> list[str]:
    """Name each table's dataset, by its cells or by the words after 'on' in which alone the captions differ."""
    names = [a.results.datasets[0] for _, a in group]
    if UNNAMED_DATASET in names:
        captions = [re.sub(r"^Table \S+ ", "", table.printed.caption).rstrip(".").split() for table, _ in group]
        n_before, n_after = _n_shared(captions), _n_shared([words[::-1] for words in captions])
        names = [" ".join(words[n_before : len(words) - n_after]) for words in captions]
        is_setting = any(not name or re.search(r"^[0-9.]+\b|[%=]|\bwith\b", name) for name in names)
        if is_setting or not re.search(r"\b(on|on the|data ?set)$", " ".join(captions[0][:n_before]), re.IGNORECASE):
            return []
    return names if len(set(names)) == len(names) else []


def _n_shared(captions: Sequence[Sequence[str]]) -> int:
    """Count the words with which all captions start."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*captions, strict=False))))
