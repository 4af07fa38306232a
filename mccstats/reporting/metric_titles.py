"""A report in which each table and figure names its metric, so that none can be taken for another's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Table
from mccstats.reporting.document import Block, Panels, Section, SideBySide, Switch
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.sections.registry import CURVES
from mccstats.results import UNNAMED_METRIC

# The titles of sections
OF_NO_ONE_METRIC = ("Discrimination and calibration", "Curves", "The metrics compared", "Time", "Provenance")


def titled_sections(a: Analysis, sections: Sequence[Section]) -> list[Section]:
    """Name the metric in the titles of each section, and mark those that are about the main metric alone."""
    titled = []
    for section in sections:
        if section.title not in OF_NO_ONE_METRIC:
            follows_switch = isinstance(section.blocks[0], Switch | SideBySide)
            blocks = [with_metric(a, block, a.metric.label) for block in section.blocks]
            section = Section(section.title, blocks, first_choice_only=not follows_switch)
        titled.append(section)
    return titled


def with_metric(a: Analysis, block: Block, label: str) -> Block:
    """Put the metric's label after a title that lacks it. Each view of a `Switch` gets the label of its own metric."""
    match block:
        case Switch():
            views = zip(block.views, a.metrics, strict=True)
            return Switch([[with_metric(a, part, metric.label) for part in view] for view, metric in views])
        case Panels():
            return Panels([replace(one, title=_title(a, one, label)) for one in block.figures])
        case Table() | Drawing():
            return replace(block, title=_title(a, block, label))
    return block


def _title(a: Analysis, block: Table | Drawing, label: str) -> str:
    """Give the block's title with the label. A method's name, such as 'kernel-mcc', does not count as naming MCC."""
    is_curve = isinstance(block, Drawing) and block.name in CURVES
    if is_curve or a.results.metrics == (UNNAMED_METRIC,):
        return block.title
    words = block.title.casefold()
    for method in map(str.casefold, a.methods):
        if label.casefold() in method:
            words = words.replace(method, "")
    is_named = re.search(rf"(?<!\w){re.escape(label.casefold())}(?!\w)", words)
    return block.title if is_named else f"{block.title} ({label})"
