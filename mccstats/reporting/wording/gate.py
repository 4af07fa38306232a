"""The last line of a comparison that is a gate."""

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.gate import Gate, Requirement
from mccstats.analysis.procedures.base import Scope
from mccstats.display.words import count, listing
from mccstats.reporting.wording.terms import reach, size_given


def gate_sentence(e: Evidence, gate: Gate) -> str:
    if gate.n_faults:
        return f"Failed: the input has {count(gate.n_faults, 'fault')}, listed above. Mend the input first."
    if gate.has_gaps:
        return f"Failed: {e.focus} has no score for some runs or datasets on which another method has one."
    names = list(gate.shown) if gate.passed else [name for name, scope in gate.shown.items() if not scope]
    rivals = listing(names, 4, "and" if gate.passed else "or")
    claim = f"better than {rivals}"
    if gate.requirement is Requirement.AS_GOOD:
        claim = f"at most {size_given(e, e.rope)} worse than {rivals}"
    if not gate.passed and (
        opposed := list(e.verdicts["method_b"][e.opposed_by_mean & (e.verdicts["outcome"] == "win")])
    ):
        return f"Failed: {e.focus} is worse than {listing(opposed, 4)} on average."
    if not gate.passed:
        return f"Failed: {e.focus} is not shown to be {claim}."
    narrowest = max(filter(None, gate.shown.values()), key=list(Scope).index)
    where = reach(e, narrowest, e.verdicts["n"])
    if gate.requirement is Requirement.AS_GOOD and len(e.datasets) > 1:
        where = f" on average{where}" if where else " on a typical dataset"
    return f"Passed: {e.focus} is shown to be {claim}{where}."
