"""`Comparison`: the evidence, with its checks and conclusions."""

import textwrap
from dataclasses import dataclass, fields
from functools import cached_property
from html import escape

import pandas as pd

from mccstats.analysis.across_metrics import stacked_by_metric
from mccstats.analysis.checks import Check
from mccstats.analysis.equivalence import Equivalence, equivalence
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.firmness import firmness
from mccstats.analysis.further import cv5x2_table
from mccstats.analysis.overview import further_tables, how_read, overview_tables, scope
from mccstats.analysis.rank_intervals import rank_intervals_table
from mccstats.analysis.rejudge import metric_verdicts_table
from mccstats.analysis.robustness import Robustness, robustness
from mccstats.analysis.scores import summary_table
from mccstats.arrays import Floats
from mccstats.display.table import Table

FIRMNESS, LIMITS = "How firm these findings are", "What limits these findings"
_ON_DEMAND = (
    "robustness",
    "alternatives",
    "rank_intervals",
    "equivalence",
    "metric_verdicts",
    "summary_by_metric",
    "cv5x2",
)
_WIDTH = 100
_MOST_PRINTED = 40  # methods


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Comparison(Evidence):
    """The result of `compare`. It prints like an R summary and shows as HTML in a notebook.

    `headline` and `findings` are the sentences of page one, and `limits` what qualifies them.
    `checks` lists each cell behind a limit, and `further` has the tests asked for with `also`. The tables
    that follow are computed when first used. The others are described under `Evidence`.
    """

    headline: str
    findings: tuple[str, ...]
    limits: tuple[str, ...]
    checks: pd.DataFrame
    input_checks: tuple[Check, ...]
    further: pd.DataFrame

    @cached_property
    def _robustness(self) -> Robustness:
        return robustness(self, self.metric_verdicts)

    @cached_property
    def _equivalence(self) -> Equivalence:
        return equivalence(self)

    @property
    def robustness(self) -> pd.DataFrame:
        """For each finding of page one: the datasets it rests on, or the difference that could have been detected."""
        return self._robustness.findings

    @property
    def alternatives(self) -> pd.DataFrame:
        """Each of those findings under each other test and metric, and with related datasets as one."""
        return self._robustness.alternatives

    @cached_property
    def firmness(self) -> tuple[str, ...]:
        """The same in sentences."""
        return tuple(firmness(self, self._robustness, self.rank_intervals)) if self.test else ()

    @cached_property
    def rank_intervals(self) -> pd.DataFrame:
        """Bootstrap intervals of the mean ranks and the places."""
        return rank_intervals_table(self.workings.scores, self.alpha)

    @cached_property
    def metric_verdicts(self) -> pd.DataFrame:
        """Each pair's outcome on each metric."""
        return metric_verdicts_table(self)

    @cached_property
    def summary_by_metric(self) -> pd.DataFrame:
        """As `summary`, for every metric."""
        return stacked_by_metric(self.workings.all_scores, summary_table)

    @property
    def equivalence(self) -> pd.DataFrame:
        """The Bayesian test and TOST of the reference, or the best, against each other method."""
        return self._equivalence.table

    @property
    def posterior_draws(self) -> dict[str, Floats]:
        """For each of those methods, draws of the masses of 'the focus is better', the rope and 'it is better'."""
        return self._equivalence.draws

    @cached_property
    def cv5x2(self) -> pd.DataFrame:
        """The 5×2cv t and F tests on each dataset, where that is the design."""
        return cv5x2_table(self)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by name."""
        own = [field.name for field in fields(self) if isinstance(getattr(self, field.name), pd.DataFrame)]
        return {name: getattr(self, name) for name in [*own, *_ON_DEMAND]}

    def _blocks(self) -> list[Table | tuple[str, tuple[str, ...]]]:
        lists = [(FIRMNESS, self.firmness), (LIMITS, self.limits), ("How the input was read", tuple(how_read(self)))]
        further = further_tables(self, self.further)
        return [
            (self.headline, self.findings),
            *overview_tables(self, _MOST_PRINTED),
            *further,
            *(b for b in lists if b[1]),
        ]

    def __repr__(self) -> str:
        lines = [_wrap(f"{self.results.name}: {scope(self)}")]
        for block in self._blocks():
            if isinstance(block, Table):
                lines += ["", block.title, str(block), _wrap(block.note)]
            else:
                lines += ["", _wrap(block[0]), *(_wrap(item, "  - ") for item in block[1])]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(scope(self))}</p>"]
        for block in self._blocks():
            if isinstance(block, Table):
                parts += [
                    f"<h4>{escape(block.title)}</h4>",
                    _html(block),
                    f"<p><small>{escape(block.note)}</small></p>",
                ]
            else:
                parts += [f"<h4>{escape(block[0])}</h4><ul>", *(f"<li>{escape(i)}</li>" for i in block[1]), "</ul>"]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _wrap(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        text, _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _html(table: Table) -> str:
    rows = range(table.n_rows)
    cells = pd.DataFrame(
        {(c.group, c.heading): [" ".join(c.cell(i)[:2]).rstrip() for i in rows] for c in table.columns}
    )
    with pd.option_context("display.max_colwidth", None):
        return cells.to_html(index=False, border=0)
