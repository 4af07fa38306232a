"""The summary of a comparison, for a terminal and for a notebook."""

import textwrap

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Table
from mccstats.reporting.outline import summary
from mccstats.reporting.templating import render
from mccstats.reporting.wording.design import scope_line

_WIDTH = 100


def for_terminal(a: Analysis) -> str:
    lines = [_wrap(f"{a.results.name}: {scope_line(a)}")]
    for block in summary(a):
        if isinstance(block, Table):
            lines += ["", block.title, str(block), _wrap(block.note)]
        else:
            lines += ["", _wrap(block.title), *(_wrap(item, "  - ") for item in block.items)]
    return "\n".join(lines)


def for_notebook(a: Analysis) -> str:
    return render("notebook.html.j2", None, scope=scope_line(a), blocks=summary(a))


def _wrap(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        text, _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
