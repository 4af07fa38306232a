"""A `Document` as one self-contained HTML file."""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import orjson
from markupsafe import Markup

from mccstats.analysis.analyse import Analysis
from mccstats.reporting.document import Block, Document, Headline, Items, Switch
from mccstats.reporting.drawing.chart import HALF, WIDTH
from mccstats.reporting.drawing.figure import Drawing, Plot
from mccstats.reporting.drawing.svg import to_svg
from mccstats.reporting.formats.html_tables import body_of
from mccstats.reporting.metric_titles import titled_sections, with_metric
from mccstats.reporting.outline import SCREEN, Look, Outline
from mccstats.reporting.templating import render


def _picture(figure: Drawing | Plot, half: bool = False, *, for_print: bool) -> Markup:
    """Write a figure as inline SVG. For a screen, a wide drawing comes a second time, laid out for a phone."""
    if isinstance(figure, Plot):
        return Markup(f'<div class="picture">{figure.inline_svg()}</div>')
    widths = {"": HALF if half else WIDTH} if half or for_print else {" wide": WIDTH, " narrow": HALF}
    drawn = {kind: to_svg(figure.chart(width), for_print=for_print) for kind, width in widths.items()}
    return Markup("".join(f'<div class="picture{kind}">{svg}</div>' for kind, svg in drawn.items()))


def _with_marks(note: str) -> Markup:
    """Tag the marks in a note, such as ▲, so that they get the size that they have in the cells."""
    return Markup(re.sub("[▲▼△▽○]", r"<i>\g<0></i>", escape(note)))


def _unbroken(text: str) -> Markup:
    """Tag the names with a hyphen, such as 'svm-imba', so that each stays on one line."""
    return Markup(re.sub(r"(?<!\S)(?=\S*-)\S{1,30}(?!\S)", r'<span class="whole">\g<0></span>', escape(text)))


def _digest(script: str) -> str:
    """Give the hash by which the page's security policy admits this script and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _data(numbers: object) -> Markup:
    """Write JSON with every '<' escaped, so that it cannot end the element that holds it."""
    return Markup(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c"))


def render_html(document: Document, template: Path | None, *, for_print: bool = False) -> str:
    filters: dict[str, Any] = {
        "marks": _with_marks,
        "unbroken": _unbroken,
        "digest": _digest,
        "data": _data,
    }
    makers = {
        "body_of": partial(body_of, for_print=for_print, own_style=template is None),
        "picture": partial(_picture, for_print=for_print),
    }
    return render("report.html.j2", template, filters, document=document, for_print=for_print, **makers)


def of_document(document: Document, template: Path | None) -> bytes:
    return render_html(document, template).encode()


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    document = Outline(a, SCREEN, look).document()
    front = [with_metric(a, block, a.metric.label) for block in _caveats_under_headline(a, document.front)]
    return of_document(replace(document, front=front, sections=titled_sections(a, document.sections)), look.template)


def _caveats_under_headline(a: Analysis, front: Sequence[Block]) -> list[Block]:
    """Move the box of caveats up to each metric's headline, since a screen shows only the top of page one.

    The caveats were found for the main metric, and their title says so beside the verdict on another.
    """
    boxes = [block for block in front if isinstance(block, Items) and block.kind == "limits"]
    verdict = [block for block in front if not any(block is box for box in boxes)]

    def with_boxes(view: Sequence[Block], own: list[Items]) -> list[Block]:
        place = 1 if isinstance(view[0], Headline) else 0
        return [*view[:place], *own, *view[place:]]

    if not isinstance(verdict[0], Switch):
        return with_boxes(verdict, boxes)
    main, *others = verdict[0].views
    borrowed = [replace(box, title=f"{box.title} (from the report on {a.metric.label})") for box in boxes]
    return [Switch([with_boxes(main, boxes), *(with_boxes(view, borrowed) for view in others)]), *verdict[1:]]
