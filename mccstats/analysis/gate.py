"""Whether the reference may replace every other method."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.scores.pairs import WIN
from mccstats.errors import InputError
from mccstats.stats.adjust import holm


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


def run_gate(e: Analysis, required: str) -> Gate:
    if required not in list(Requirement):
        raise InputError(f"--require takes {' or '.join(Requirement)}; got '{required}'.")
    requirement = Requirement(required)
    _check(e, requirement)
    shown: dict[str, Scope | None] = dict.fromkeys(name for name in e.results.methods if name != e.focus)
    outcomes, ends = e.verdicts["outcome"].to_numpy(), e.verdicts[["conf_low", "conf_high"]].to_numpy(dtype=float)
    worst = (e.metric.sign * ends).min(axis=1)
    possible = (outcomes != "loss") | (worst >= -(e.margin or 0))  # no other test overrules the verdict
    for procedure in reversed(e.judgement.procedures):
        holds = (procedure.outcomes == WIN) & (outcomes == "win") & ~e.opposed_by_mean
        if requirement is Requirement.AS_GOOD and e.margin and (margins := procedure.sure_margins(e.margin)):
            holds |= possible & (holm(margins.below) <= e.alpha)
        shown |= dict.fromkeys(e.verdicts["method_b"][holds], procedure.scope)
    (own, others), failures = e.contest.means, e.contest.failures
    has_gaps = (np.isnan(own) & ~np.isnan(others)).any() or (failures is not None and failures.a.any())
    return Gate(requirement, shown, bool(has_gaps), sum(check.severity == "fault" for check in e.found_in_input))


def _check(e: Evidence, requirement: Requirement) -> None:
    if not e.reference:
        raise InputError("--require needs the new model's name. Give it with --reference.")
    if len(e.results.methods) < 2:
        raise InputError(f"--require needs a method to compare {e.reference} with.")
    if e.metric.assumed:
        raise InputError(
            f"--require needs to know which way '{e.metric.label}' points. Add --direction higher or lower."
        )
    if requirement is Requirement.AS_GOOD and not e.rope:
        raise InputError(f"--require as-good needs the loss in {e.metric.label} that you accept. Give it with --rope.")
