"""The cells of the table, in the order and with the parts that the author chose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.options import find_metric
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import OUTCOMES
from mccstats.analysis.summaries.metrics import comparable
from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import ABSENT, decimals_for, fixed, p_cell
from mccstats.display.table import Column, text_column
from mccstats.display.words import capital, choices, natural_order
from mccstats.errors import InputError
from mccstats.limits import within
from mccstats.reading.options import Names, split_names
from mccstats.reporting.paper_table import caption
from mccstats.reporting.paper_table.content import MARKS, NARROWER, NOT_TESTED, Cell, Content, column_of
from mccstats.reporting.paper_table.layout import column_blocks
from mccstats.reporting.sections.tables.columns import numbers
from mccstats.reporting.sections.tables.datasets import row_decimals
from mccstats.stats.ties import midranks

MAX_SCORES = 20_000
_METRICS_BESIDE = 4
_RANK_DECIMALS = _RATIO_DECIMALS = 2
_BLANK: Cell = ("", "", False)
MOST_DECIMALS = 12
ROWS = ("datasets", "methods")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    order: Names | None = None
    dataset_order: Names | None = None
    decimals: int | None = None
    sd: bool = True
    rows: str | None = None
    beside: Names | None = None

    def __post_init__(self) -> None:
        if self.decimals is not None and not (isinstance(self.decimals, int) and 0 <= self.decimals <= MOST_DECIMALS):
            raise InputError(f"--decimals takes a whole number from 0 to {MOST_DECIMALS}; got {self.decimals}.")
        if self.rows not in (None, *ROWS):
            raise InputError(f"--rows takes {' or '.join(ROWS)}; got '{self.rows}'.")


def make_content(a: Analysis, options: TableOptions) -> Content:
    mend = "Choose fewer with --include or --where, or write them all with 'mccstats report -o scores.xlsx'."
    within(a.paired.scores.mean.size, MAX_SCORES, "scores in a paper's table", a.results.name, mend)
    rules = {"rank": a.methods, **_plain_orders(a, "method")}
    methods = in_order(options.order, [a.focus, *a.rivals], rules, "--order")
    by_imbalance = list(a.datasets.sort_values("imbalance_ratio", kind="stable")["dataset"])
    rules = {"imbalance": by_imbalance, **_plain_orders(a, "dataset")}
    datasets = in_order(options.dataset_order, by_imbalance, rules, "--dataset-order")
    if len(datasets) == 1:
        return _of_one_dataset(a, methods, options)
    if options.beside:
        raise InputError("--beside is for one dataset. A table of several shows one metric; choose it with --metric.")
    return _of_datasets(a, methods, datasets, options)


def _plain_orders(a: Analysis, key: str) -> dict[str, list[str]]:
    names = list(a.results.frame[key].unique())
    return {"name": sorted(names, key=natural_order), "input": names}


def _of_datasets(a: Analysis, methods: list[str], datasets: list[str], options: TableOptions) -> Content:
    scores = a.paired.scores
    rows, decimals = scores.datasets.get_indexer(pd.Index(datasets)), _decimals(a, scores, options)
    body = _scores(scores, decimals, _marks_on_datasets(a), options.sd)
    summary = _summary_rows(a, decimals, options)
    columns = [text_column("Dataset", [*datasets, *summary])]
    for method in methods:
        i = a.methods.index(method)
        columns.append(column_of(method, [*(body[i][row] for row in rows), *(cells[i] for cells in summary.values())]))
    content = Content(columns, caption.of_datasets(a, with_sd=options.sd), len(summary))
    if options.rows == "methods" or (not options.rows and _better_turned(content)):
        return content.transposed("Method")
    if np.isnan(a.paired.ratios).all():
        return content
    ratios = numbers("IR", a.paired.ratios[rows], _RATIO_DECIMALS)
    columns.insert(1, Column(ratios.heading, [*ratios.cells, *[""] * len(summary)]))
    return Content(columns, [*content.sentences, "IR: imbalance ratio."], len(summary))


def _better_turned(content: Content) -> bool:
    """Whether the table needs fewer blocks of columns with the methods as its rows."""
    if len(content.columns) <= content.n_body:
        return False
    return len(column_blocks(content.transposed(""))) < len(column_blocks(content))


def _of_one_dataset(a: Analysis, methods: list[str], options: TableOptions) -> Content:
    if options.rows == "datasets":
        raise InputError("--rows datasets needs several datasets. With one, each method has a row.")
    shown, columns = [a.paired.scores, *_beside(a, options)], [text_column("Method", methods)]
    verdicts = _verdicts(a) if a.procedure else [_BLANK] * len(methods)
    for scores in shown:
        marks = [[mark] for _, mark, _ in verdicts] if scores is shown[0] else [[""]] * len(scores.methods)
        cells = dict(
            zip(scores.methods, _scores(scores, _decimals(a, scores, options), marks, options.sd), strict=True)
        )
        own = [cells[method][0] if method in cells else (ABSENT, "", False) for method in methods]
        columns.append(column_of(capital(scores.metric.label), own))
    if a.procedure:
        columns.insert(2, Column("p-value", [verdicts[a.methods.index(method)][0] for method in methods]))
    return Content(columns, caption.of_one_dataset(a, shown, with_sd=options.sd))


def _beside(a: Analysis, options: TableOptions) -> list[Scores]:
    others = {scores.metric.name: scores for scores in a.all_scores[1:]}
    if options.beside is None:
        return comparable(a.all_scores)[1:][:_METRICS_BESIDE]
    wanted = [name for name in split_names(options.beside, others) if name != "none"]
    names = dict.fromkeys(find_metric(name, a.results, "--beside") for name in wanted)
    return [others[name] for name in names if name in others]


def _decimals(a: Analysis, scores: Scores, options: TableOptions) -> list[int]:
    """Choose the number of decimals for each dataset."""
    if options.decimals is not None:
        return [options.decimals] * len(scores.datasets)
    if len(scores.datasets) == 1 and a.results.test_sets:
        return [decimals_for(scores.mean)]
    return row_decimals(a, scores.mean.T, scores.sd.T)


def _scores(scores: Scores, decimals: list[int], marks: list[list[str]], with_sd: bool) -> list[list[Cell]]:
    """Make the cell of each score, as methods × datasets. `marks` has the same shape."""

    def text(mean: float, sd: float, places: int) -> str:
        return f"{fixed(mean, places)} ± {fixed(sd, places)}" if with_sd and not np.isnan(sd) else fixed(mean, places)

    bold = scores.best & (len(scores.methods) > 1)
    return [
        list(zip(map(text, means, sds, decimals), own, best, strict=True))
        for means, sds, own, best in zip(
            scores.mean.T.tolist(), scores.sd.T.tolist(), marks, bold.T.tolist(), strict=True
        )
    ]


def _marks_on_datasets(a: Analysis) -> list[list[str]]:
    marks, pairs = np.full(a.paired.scores.mean.T.shape, ""), a.paired.pairs
    if (outcomes := a.paired.within.outcomes.get("corrected")) is not None:
        of_code = np.array([MARKS.get(outcome, "") for outcome in OUTCOMES])
        found = np.where(caption.not_tested(a), NOT_TESTED, of_code[outcomes[:, pairs.of_focus]])
        marks[pairs.b[pairs.of_focus]] = found.T
    return [list(own) for own in marks.tolist()]


def _summary_rows(a: Analysis, decimals: list[int], options: TableOptions) -> dict[str, list[Cell]]:
    """Make the rows under the scores, such as the mean rank. Each has a cell for each method, the best first."""
    rows, scores = {}, a.paired.scores
    if a.n_ranked:
        name = "Geometric mean" if scores.ratio_scale else "Average"
        places = decimals[0] if len(set(decimals)) == 1 else decimals_for(scores.averages)
        rows[name] = _with_best(scores.averages, places, a.metric.sign)
    if a.n_ranked and a.rivals:
        rows["Mean rank"] = _with_best(a.ranking["mean_rank"].to_numpy(), _RANK_DECIMALS, sign=-1)
    if a.procedure:
        rows |= {"Win/tie/loss": _counts(a), "p-value": _verdicts(a)}
    return rows


def _with_best(values: Floats, decimals: int, sign: int) -> list[Cell]:
    places = midranks(-sign * values)
    best: Bools = (places == places.min()) & (values.size > 1)
    return [(fixed(value, decimals), "", bold) for value, bold in zip(values, best.tolist(), strict=True)]


def _counts(a: Analysis) -> list[Cell]:
    rows = caption.counted(a)
    counts = {row.method_b: f"{row.wins}/{row.ties}/{row.losses}" for row in rows.itertuples()}
    return [(counts.get(method, ""), "", False) for method in a.methods]


def _verdicts(a: Analysis) -> list[Cell]:
    """Make the row with each method's adjusted p against the focus."""
    cells, rows, usual = {}, a.focus_verdicts, caption.procedures_used(a)[0]
    for pair, method, p, outcome in zip(rows.index, rows["method_b"], rows["p_adjusted"], rows["outcome"], strict=True):
        dagger = "" if a.claims.procedure_of(pair) is usual else NARROWER
        cells[method] = (p_cell(p, a.alpha) + dagger, MARKS.get(outcome, ""), False)
    return [cells.get(method, _BLANK) for method in a.methods]


def in_order(wanted: Names | None, usual: Sequence[str], rules: Mapping[str, Sequence[str]], flag: str) -> list[str]:
    """Put the `wanted` names first, and the rest in their usual order. A key of `rules` stands for its names."""
    first: list[str] = []
    for word in split_names(wanted or (), usual):
        if word not in usual and word not in rules:
            raise InputError(f"{flag}: '{word}' is no name or rule. {choices(word, [*rules, *usual])}")
        first += [word] if word in usual else rules[word]
    shown = set(usual)
    return [name for name in dict.fromkeys([*first, *usual]) if name in shown]
