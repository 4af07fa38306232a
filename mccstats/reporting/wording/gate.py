"""The last line of a comparison that is a gate."""

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.gate import Gate, Requirement
from mccstats.analysis.procedures.base import Scope
from mccstats.display.words import count, listing
from mccstats.reporting.wording.terms import reach, size_given


def gate_sentence(a: Analysis, gate: Gate) -> str:
    if gate.n_faults:
        return f"Failed: the input has {count(gate.n_faults, 'fault')}, listed above. Mend the input first."
    if gate.has_gaps:
        return f"Failed: {a.focus} has no score for some runs or datasets on which another method has one."
    names = list(gate.shown) if gate.passed else [name for name, scope in gate.shown.items() if not scope]
    rivals = listing(names, 4, "and" if gate.passed else "or")
    claim = f"better than {rivals}"
    if gate.requirement is Requirement.AS_GOOD:
        claim = f"at most {size_given(a, a.rope)} worse than {rivals}"
    if not gate.passed and (
        opposed := list(a.verdicts["method_b"][a.opposed_by_mean & (a.verdicts["outcome"] == "win")])
    ):
        return f"Failed: {a.focus} is worse than {listing(opposed, 4)} on average."
    if not gate.passed:
        return f"Failed: {a.focus} is not shown to be {claim}."
    narrowest = max(filter(None, gate.shown.values()), key=list(Scope).index)
    where = reach(a, narrowest, a.verdicts["n"])
    if gate.requirement is Requirement.AS_GOOD and len(a.datasets) > 1:
        where = f" on average{where}" if where else " on a typical dataset"
    return f"Passed: {a.focus} is shown to be {claim}{where}."
