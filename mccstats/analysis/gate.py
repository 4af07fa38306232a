"""Whether the reference may replace every other method.

The gate passes only if each of its tests does, so they need no adjustment for their number (Berger, 1982).
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.checks.registry import checks_of_input
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.scores.pairs import WIN
from mccstats.errors import InputError


class Requirement(StrEnum):
    BETTER = "better"
    AS_GOOD = "as-good"


@dataclass(frozen=True)
class Gate:
    """For each other method, the widest scope in which the requirement is shown against it, or None.

    `has_gaps` where the reference failed, or lacks a dataset, and another method has scores. `n_faults` counts the
    faults in the input, on which nothing can be shown.
    """

    requirement: Requirement
    shown: dict[str, Scope | None]
    has_gaps: bool
    n_faults: int

    @property
    def passed(self) -> bool:
        return all(self.shown.values()) and not self.has_gaps and not self.n_faults


def run_gate(a: Analysis, required: str) -> Gate:
    if required not in list(Requirement):
        raise InputError(f"--require takes {' or '.join(Requirement)}; got '{required}'.")
    requirement = Requirement(required)
    _check(a, requirement)
    shown: dict[str, Scope | None] = dict.fromkeys(name for name in a.results.methods if name != a.focus)
    outcomes, ends = a.verdicts["outcome"].to_numpy(), a.verdicts[["conf_low", "conf_high"]].to_numpy(dtype=float)
    worst = (a.metric.sign * ends).min(axis=1)
    possible = (outcomes != "loss") | (worst >= -(a.margin or 0))  # no other test overrules the verdict
    for procedure in reversed(a.claims.procedures):
        holds = (procedure.outcomes == WIN) & (outcomes == "win") & ~a.opposed_by_mean
        if requirement is Requirement.AS_GOOD and a.margin and (margins := procedure.sure_margins(a.margin)):
            holds |= possible & (margins.below <= a.alpha)
        shown |= dict.fromkeys(a.verdicts["method_b"][holds], procedure.scope)
    (own, others), failures = a.paired.means, a.paired.failures
    has_gaps = (np.isnan(own) & ~np.isnan(others)).any() or (failures is not None and failures.a.any())
    return Gate(requirement, shown, bool(has_gaps), sum(check.severity == "fault" for check in checks_of_input(a)))


def _check(a: Analysis, requirement: Requirement) -> None:
    if not a.reference:
        raise InputError("--require needs the new model's name. Give it with --reference.")
    if len(a.results.methods) < 2:
        raise InputError(f"--require needs a method to compare {a.reference} with.")
    if a.metric.assumed:
        raise InputError(
            f"--require needs to know which way '{a.metric.label}' points. Add --direction higher or lower."
        )
    if requirement is Requirement.AS_GOOD and not a.rope:
        raise InputError(f"--require as-good needs the loss in {a.metric.label} that you accept. Give it with --rope.")
