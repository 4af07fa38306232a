"""One figure as a file: the one that the file's name ends with, or else the critical-difference diagram."""

import re
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.reporting.outline import Look
from mccstats.reporting.sections.registry import FIGURES, all_figures, figures


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    named = re.search(rf"({'|'.join(FIGURES)})(-\d+)?$", path.stem.casefold())
    wanted, name = (named[0], named[1]) if named else ("ranks", "ranks")
    if found := [plot for plot in figures(a, name) if wanted in (name, plot.name)]:
        return found[0].render(path.suffix.lower()[1:], look.figure_width)
    raise InputError(
        f"{path}: this comparison has no figure '{wanted}'. It has {listing(all_figures(a), 12) or 'none'}."
    )
