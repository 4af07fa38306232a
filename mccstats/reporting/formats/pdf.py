"""A `Document` as a PDF: the short report, or the full one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.reporting.document import Document
from mccstats.reporting.formats.html import render_html
from mccstats.reporting.formats.typesetter import Typesetter, in_this_process
from mccstats.reporting.metric_titles import titled_sections
from mccstats.reporting.outline import PRINT, SHORT, Look, Outline


def of_document(document: Document, template: Path | None) -> bytes:
    return in_this_process(render_html(document, template, for_print=True))()


def begin(a: Analysis, look: Look, typesetter: Typesetter) -> Callable[[], bytes]:
    """Hand the report to the typesetter, and return a function that waits for the PDF."""
    document = Outline(a, PRINT if look.full else SHORT, look).document()
    document = replace(document, sections=titled_sections(a, document.sections))
    return typesetter(render_html(document, look.template, for_print=True))


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    return begin(a, look, in_this_process)()
