"""What the checks found, in words, and the caveats of page one with the weightiest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.checks.registry import all_checks, checks_of_input
from mccstats.analysis.findings import Finding, Subject, by_usual_count, told_differences
from mccstats.analysis.robustness.alternatives import firm_findings
from mccstats.analysis.robustness.other_thresholds import other_winner
from mccstats.display.words import count
from mccstats.once import once
from mccstats.reporting.wording import faults, gaps, limits  # noqa: F401 - they register the words for each check
from mccstats.reporting.wording.findings import metric_matters, metrics_sentence, threshold_sentence
from mccstats.reporting.wording.firmness import fragility, reversal
from mccstats.reporting.wording.remark import Remark, remark_on
from mccstats.reporting.wording.terms import terms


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
    """A doubt about the verdict, for page one. It `is_limit` if it is also listed among the comparison's `limits`."""

    weight: Weight
    title: str
    sentences: Sequence[str]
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
        "assumed_design": "Unknown splits",
        "lead_within_spread": "A small lead",
        "tests_disagree": "The test matters",
        "further_disagree": "The test matters",
    },
    Weight.NARROWS: {
        "one_dataset": "One dataset",
        "one_test_set": "One training",
        "fixed_split": "One split",
        "best_only": "Many methods",
        "unpaired_errors": "No rows",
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


@once
def remarks_of(a: Analysis) -> tuple[Remark, ...]:
    """Put what all the checks found into words, the gravest first."""
    return tuple(remark_on(check, a) for check in all_checks(a))


def input_remarks_of(a: Analysis) -> tuple[Remark, ...]:
    return tuple(remark_on(check, a) for check in checks_of_input(a))


def limits_of(a: Analysis) -> tuple[str, ...]:
    """Give a sentence or two for each fault and warning."""
    return tuple(remark.as_limit for remark in remarks_of(a) if remark.severity != "note")


def caveats(a: Analysis) -> list[Caveat]:
    of_checks = [_of_check(a, remark) for remark in remarks_of(a) if remark.severity != "note"]
    return sorted([*_of_findings(a), *of_checks], key=lambda caveat: caveat.weight)


def _of_check(a: Analysis, remark: Remark) -> Caveat:
    if remark.severity == "fault":
        return Caveat(Weight.FAULT, "Fault in the input", remark.sentences, is_limit=True)
    weight, title = _BY_KIND.get(remark.kind, _ANY_OTHER)
    methods = {place.method for place in remark.places}
    if methods and not methods & {None, a.focus, *a.rivals[:1]}:  # it concerns neither the focus nor its closest rival
        weight = max(weight, Weight.NARROWS)
    return Caveat(weight, title, remark.sentences, is_limit=True)


def _of_findings(a: Analysis) -> Iterator[Caveat]:
    if not a.procedure:
        return
    if bolder := [f for f in by_usual_count(a) if f.method == a.focus]:
        yield Caveat(Weight.WEAKENS, "Related datasets", [_related(a, bolder[0])])
    if other := other_winner(a):
        advice = [] if "threshold" in a.results.options else ["Use --threshold to set the one that matters."]
        yield Caveat(Weight.REVERSES, "The threshold matters", [threshold_sentence(a, other), *advice])
    told = {f.pair for f in told_differences(a) if f.decided and f.method == a.focus}
    firm = [f for f in firm_findings(a) if f.subject is Subject.DIFFERENCE and f.pair in told]
    if turned := next(filter(None, (reversal(a, f) for f in firm)), None):
        yield Caveat(Weight.BIASES, "The metric matters", [turned])
    elif metric_matters(a):
        yield Caveat(Weight.WEAKENS, "The metric matters", [metrics_sentence(a, opening=False)])
    if narrow := next(filter(None, (fragility(a, f) for f in firm)), None):
        yield Caveat(Weight.WEAKENS, "A narrow result", [narrow])


def _related(a: Analysis, bolder: Finding) -> str:
    assert a.sources
    (winner, loser), come = bolder.winner_first, "seem to come" if a.sources.guessed else "come"
    return (
        f"The {bolder.n} datasets {come} from only {count(bolder.n_units, 'source')}. Counted separately, they would "
        f"show {winner} {terms(a.metric).better} than {loser} in general."
    )
