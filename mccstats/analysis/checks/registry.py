"""Every check, in the order in which it is reported."""

from dataclasses import replace

from mccstats.analysis.analyse import Analysis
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
from mccstats.once import once

_OF_PRINT = (check_summary_rows, check_gains, check_bold, check_spreads)
_OF_INPUT = (check_run_doubts, *_OF_PRINT, check_split_sizes, check_weak_scores, check_missing)


@once
def checks_of_input(a: Analysis) -> tuple[Check, ...]:
    """Run the checks of the input itself, and return what they find with the gravest first."""
    by_meaning = [*check_ranges(a), *check_copies(a)]
    if a.results.caption:  # we had to work out what a paper's columns hold, so that is no ground for a fault
        by_meaning = [replace(one, severity="warning") if one.severity == "fault" else one for one in by_meaning]
    others = [one for check in _OF_INPUT for one in check(a)]
    return by_severity([*by_meaning, *check_joint_scores(a, a.class_sizes), *others])


@once
def all_checks(a: Analysis) -> tuple[Check, ...]:
    """Add what was assumed and what limits the findings to the checks of the input."""
    later = [*check_reach(a), *check_agreement(a), *check_requested(a, a.requested)]
    return by_severity([*check_assumptions(a), *checks_of_input(a), *later])
