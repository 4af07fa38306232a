"""Every check, in the order in which it is reported."""

from collections.abc import Iterable
from dataclasses import replace

from mccstats.analysis.analyse import Analysis, untested_analysis
from mccstats.analysis.check import Check, by_severity
from mccstats.analysis.checks.agreement import check_agreement, check_requested
from mccstats.analysis.checks.bold import check_bold
from mccstats.analysis.checks.copies import check_copies
from mccstats.analysis.checks.gains import check_gains
from mccstats.analysis.checks.joint_scores import check_joint_scores
from mccstats.analysis.checks.limits import check_assumptions, check_reach
from mccstats.analysis.checks.missing import check_missing, check_split_sizes
from mccstats.analysis.checks.ranges import check_ranges
from mccstats.analysis.checks.run_doubts import check_run_doubts
from mccstats.analysis.checks.spreads import check_spreads
from mccstats.analysis.checks.summary_rows import check_summary_rows
from mccstats.analysis.checks.weak_scores import check_weak_scores
from mccstats.analysis.options import Options
from mccstats.once import once

_OF_PRINT = (check_summary_rows, check_gains, check_bold)
_OF_THE_WHOLE = (check_spreads, check_split_sizes, check_weak_scores, check_missing)


@once
def checks_of_input(a: Analysis) -> tuple[Check, ...]:
    """Run the checks of the input itself, and return what they find with the gravest first.

    A mean over levels would hide a wrong cell, so the cells are checked at each level.
    """
    of_cells: list[Check] = []
    for level, own in (_levels(a) or {"": a}).items():
        found = [*_as_read(a, check_ranges(own)), *check_joint_scores(own, a.class_sizes)]
        found += [one for check in _OF_PRINT for one in check(own)]
        of_cells += [replace(one, level=level) for one in found]
    others = [one for check in _OF_THE_WHOLE for one in check(a)]
    return by_severity([*check_run_doubts(a), *of_cells, *_as_read(a, check_copies(a)), *others])


def _as_read(a: Analysis, checks: Iterable[Check]) -> list[Check]:
    """We had to work out what a paper's columns hold, so what rests on their meaning is no ground for a fault."""
    return [
        replace(one, severity="warning") if a.results.caption and one.severity == "fault" else one for one in checks
    ]


@once
def _levels(a: Analysis) -> dict[str, Analysis]:
    direction = {m.name: "higher" if m.higher_is_better else "lower" for m in a.metrics if not m.assumed}
    options = Options(metric=a.metric.name, direction=direction, design=a.settings.design)
    return {name: untested_analysis(level, options) for name, level in a.results.levels.items()}


def found_in(check: Check, a: Analysis) -> Analysis:
    """Give the analysis in whose scores a check of `a` was found."""
    return _levels(a)[check.level] if check.level else a


@once
def all_checks(a: Analysis) -> tuple[Check, ...]:
    """Add what was assumed and what limits the findings to the checks of the input."""
    later = [*check_reach(a), *check_agreement(a), *check_requested(a, a.requested)]
    return by_severity([*check_assumptions(a), *checks_of_input(a), *later])
