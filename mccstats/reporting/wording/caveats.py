"""The doubts of page one, the weightiest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

from mccstats.analysis.check import Check
from mccstats.analysis.checks.agreement import TestsDisagree
from mccstats.analysis.findings import Finding, Subject, by_usual_count
from mccstats.display.words import count
from mccstats.reporting.wording.findings import metrics_sentence
from mccstats.reporting.wording.firmness import fragility, reversal
from mccstats.reporting.wording.remark import Remark
from mccstats.reporting.wording.terms import terms
from mccstats.reporting.wording.worded import Worded


class Weight(IntEnum):
    """What a doubt can do to the verdict."""

    FAULT = auto()  # the input is wrong
    REVERSES = auto()  # it may point the wrong way
    BIASES = auto()  # it rests on other data than it seems to
    WEAKENS = auto()  # it would change with another reasonable choice
    NARROWS = auto()  # it says less than a reader may think
    QUALIFIES = auto()


@dataclass(frozen=True)
class Caveat:
    """`is_limit` where it is one of the comparison's `limits`, and so is listed with them."""

    weight: Weight
    title: str
    text: str
    is_limit: bool = False


_KINDS = {
    Weight.REVERSES: {
        "giveaway": "A possible leak",
        "ungrouped": "A possible leak",
        "assumed_direction": "Unknown direction",
        "reversed_summary": "Direction in doubt",
        "reversed_bold": "Direction in doubt",
        "training_score": "A training score",
        "accuracy_only": "Accuracy alone",
        "lost_by_failing": "Failed runs",
    },
    Weight.BIASES: {
        "failed_fit": "Failed runs",
        "missing_cell": "Missing scores",
        "partial_cell": "Missing resamples",
        "empty_method": "A method left out",
        "unpaired": "Not paired",
        "unequal_splits": "Different splits",
        "copied_method": "Possible copies",
        "copied_dataset": "Possible copies",
        "copied_column": "Possible copies",
        "near_names": "Similar names",
        "no_better_than_majority": "Weak scores",
        "selection": "A selection",
    },
    Weight.WEAKENS: {
        "too_few_datasets": "Too few datasets",
        "few_test_rows": "Few test rows",
        "too_few_resamples": "Too many pairs",
        "assumed_design": "Unknown splits",
        "lead_within_spread": "A small lead",
        "tests_disagree": "The test matters",
        "further_disagree": "The test matters",
    },
    Weight.NARROWS: {
        "one_dataset": "One dataset",
        "one_test_set": "One test set",
        "fixed_split": "One split",
        "best_only": "Many methods",
        "means_only": "Means only",
        "missing_spread": "Missing SDs",
    },
    Weight.QUALIFIES: {
        "repeated_resamples": "Repeated splits",
        "guessed_class": "A guessed class",
        "constant_difference": "No variation",
        "undefined": "Undefined scores",
        "omnibus_disagrees": "The test matters",
        "patchy_method": "Missing scores",
        "unexplained_bold": "Bold type",
        "unexplained_gain": "Stated gains",
        "missing_ratio": "Missing ratios",
        "unequal_resamples": "Unequal resamples",
    },
}
_BY_KIND = {kind: (weight, title) for weight, titles in _KINDS.items() for kind, title in titles.items()}
_ANY_OTHER = Weight.BIASES, "The input"


def caveats(c: Worded) -> list[Caveat]:
    limits = [_of_check(c, *both) for both in zip(c.found, c.remarks, strict=True) if both[0].severity != "note"]
    return sorted([*_of_findings(c), *limits], key=lambda caveat: caveat.weight)


def _of_check(c: Worded, check: Check, remark: Remark) -> Caveat:
    if remark.severity == "fault":
        return Caveat(Weight.FAULT, "Fault in the input", remark.message, is_limit=True)
    weight, title = _BY_KIND.get(remark.kind, _ANY_OTHER)
    methods = {place.method for place in remark.places}
    if methods and not methods & {None, c.focus, *c.rivals[:1]}:  # it concerns neither the focus nor its closest rival
        weight = max(weight, Weight.NARROWS)
    if isinstance(check, TestsDisagree) and all(dissent.method_a != c.focus for dissent in check.dissents):
        weight = Weight.QUALIFIES
    return Caveat(weight, title, remark.message, is_limit=True)


def _of_findings(c: Worded) -> Iterator[Caveat]:
    if not c.procedure:
        return
    if bolder := [f for f in by_usual_count(c) if f.method == c.focus]:
        yield Caveat(Weight.WEAKENS, "Related datasets", _related(c, bolder[0]))
    told = {f.pair for f in c.told if f.decided and f.method == c.focus}
    firm = [f for f in c.firm_findings if f.subject is Subject.DIFFERENCE and f.pair in told]
    if turned := next(filter(None, (reversal(c, f) for f in firm)), None):
        yield Caveat(Weight.BIASES, "The metric matters", turned)
    elif not c.metric_agreement["same_leader"].all():
        yield Caveat(Weight.WEAKENS, "The metric matters", metrics_sentence(c, opening=False))
    if narrow := next(filter(None, (fragility(c, f) for f in firm)), None):
        yield Caveat(Weight.WEAKENS, "A narrow result", narrow)


def _related(c: Worded, bolder: Finding) -> str:
    assert c.sources
    (winner, loser), come = bolder.winner_first, "seem to come" if c.sources.guessed else "come"
    return (
        f"The {bolder.n} datasets {come} from only {count(bolder.n_units, 'source')}. Counted separately, they would "
        f"show {winner} {terms(c.metric).better} than {loser} in general."
    )
