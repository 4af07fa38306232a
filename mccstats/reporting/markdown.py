"""A `Document`'s text and tables as Markdown."""

import re

from mccstats.display.table import Column, Table
from mccstats.reporting.document import Block, Document, Headline, Items


def escape(text: str) -> str:
    """Also at the start, where a name such as '1. x' or '- x' would open a list."""
    text = re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", text)
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] ))", r"\1\\", text)


def _cell(column: Column, row: int) -> str:
    text, mark, bold = column.cell(row)
    return f"{f'**{escape(text)}**' if bold else escape(text)} {mark}".rstrip()


def _block(block: Block) -> str:
    if isinstance(block, Table):
        rows = [
            [escape(f"{column.group}: {column.heading}".removeprefix(": ")) for column in block.columns],
            [":--" if column.text else "--:" for column in block.columns],
            *([_cell(column, row) for column in block.columns] for row in range(block.n_rows)),
        ]
        caption = f"**{escape(block.title)}.** {escape(block.note)}".rstrip()
        return "\n".join([caption, "", *(f"| {' | '.join(row)} |" for row in rows)])
    if isinstance(block, Items):
        return "\n".join(
            [*([f"### {block.title}", ""] if block.title else []), *(f"- {escape(item)}" for item in block.items)]
        )
    return f"**{escape(block.text)}**" if isinstance(block, Headline) else escape(str(block))


def render_markdown(document: Document) -> str:
    parts = [f"# {escape(' '.join(document.title.split()))}", escape(document.subtitle), *map(_block, document.front)]
    for section in document.sections:
        parts += [f"## {section.title}", *map(_block, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"
