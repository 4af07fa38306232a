"""The summary of a comparison, for a terminal and for a notebook."""

import textwrap

from mccstats.display.table import Table
from mccstats.reporting.outline import summary
from mccstats.reporting.templating import render
from mccstats.reporting.wording.design import scope_line
from mccstats.reporting.wording.worded import Worded

_WIDTH = 100


def for_terminal(c: Worded) -> str:
    lines = [_wrap(f"{c.results.name}: {scope_line(c)}")]
    for block in summary(c):
        if isinstance(block, Table):
            lines += ["", block.title, str(block), _wrap(block.note)]
        else:
            lines += ["", _wrap(block.title), *(_wrap(item, "  - ") for item in block.items)]
    return "\n".join(lines)


def for_notebook(c: Worded) -> str:
    return render("notebook.html.j2", None, scope=scope_line(c), blocks=summary(c))


def _wrap(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        text, _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
