"""`Comparison`: the evidence, with its checks and conclusions."""

import textwrap
from dataclasses import dataclass
from html import escape

import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.overview import how_read, overview_tables, scope
from mccstats.display.table import Table

_WIDTH = 100
_MOST_PRINTED = 40  # methods


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Comparison(Evidence):
    """The result of `compare`. It prints like an R summary and shows as HTML in a notebook.

    `headline` and `findings` are the sentences of page one, and `limits` what qualifies them.
    `checks` lists each cell behind a limit. The other tables are described under `Evidence`.
    """

    headline: str
    findings: tuple[str, ...]
    limits: tuple[str, ...]
    checks: pd.DataFrame

    def _blocks(self) -> list[Table | tuple[str, tuple[str, ...]]]:
        lists = [("What limits these findings", self.limits), ("How the input was read", tuple(how_read(self)))]
        return [(self.headline, self.findings), *overview_tables(self, _MOST_PRINTED), *(b for b in lists if b[1])]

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
    cells = pd.DataFrame({(column.group, column.heading): list(column.cells) for column in table.columns})
    with pd.option_context("display.max_colwidth", None):
        return cells.to_html(index=False, border=0)
