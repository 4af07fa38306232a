"""A `Document` as a PDF: the short report, or the full one."""

from collections.abc import Callable
from pathlib import Path

from mccstats.reporting.document import Document
from mccstats.reporting.formats.html import render_html
from mccstats.reporting.formats.typesetter import Typesetter, in_this_process
from mccstats.reporting.outline import PRINT, SHORT, Look, Outline
from mccstats.reporting.wording.worded import Worded


def of_document(document: Document, template: Path | None) -> bytes:
    return in_this_process(render_html(document, template, for_print=True))()


def begin(c: Worded, look: Look, typesetter: Typesetter) -> Callable[[], bytes]:
    """Gives a function that waits for the PDF."""
    document = Outline(c, PRINT if look.full else SHORT, look).document()
    return typesetter(render_html(document, look.template, for_print=True))


def of_comparison(c: Worded, path: Path, look: Look) -> bytes:
    return begin(c, look, in_this_process)()
