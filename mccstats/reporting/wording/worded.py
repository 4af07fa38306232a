"""An `Analysis` with its sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.findings import Alternative
from mccstats.analysis.summaries.own_scores import Curves, curves_by_method, own_scores_table
from mccstats.errors import InputError
from mccstats.reporting.wording import faults, gaps, limits  # noqa: F401 - they register the words for each check
from mccstats.reporting.wording.findings import findings
from mccstats.reporting.wording.firmness import firmness, name_of
from mccstats.reporting.wording.headline import headline
from mccstats.reporting.wording.remark import Place, Remark, places, say

_COMPUTED = ["checks", "further", "robustness", "alternatives", "rank_intervals", "equivalence", "metric_verdicts"]
_COMPUTED += ["summary_by_metric", "cv5x2", "verdicts", "by_level", "interaction"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Worded(Analysis):
    """Every output is made from one of these."""

    @cached_property
    def headline(self) -> str:
        """The answer."""
        return headline(self)

    @cached_property
    def findings(self) -> tuple[str, ...]:
        """The sentences under the headline."""
        return tuple(findings(self))

    @cached_property
    def firmness(self) -> tuple[str, ...]:
        """What each finding rests on."""
        return tuple(firmness(self))

    @cached_property
    def remarks(self) -> tuple[Remark, ...]:
        """What all the checks found, the gravest first."""
        return self._in_words(self.found)

    @cached_property
    def input_checks(self) -> tuple[Remark, ...]:
        """Those about the input itself."""
        return self._in_words(self.found_in_input)

    def _in_words(self, checks: Iterable[Check]) -> tuple[Remark, ...]:
        return tuple(Remark(check.severity, check.kind, say(check, self), places(check, self)) for check in checks)

    @cached_property
    def limits(self) -> tuple[str, ...]:
        """What qualifies the findings."""
        return tuple(remark.as_limit for remark in self.remarks if remark.severity != "note")

    @cached_property
    def curves(self) -> dict[str, Curves]:
        """For predictions with scores: each method's ROC, precision–recall, calibration and MCC curves."""
        return curves_by_method(self.contest)

    @cached_property
    def _own_scores(self) -> dict[str, pd.DataFrame]:
        return {}

    def own_scores(self, methods: Iterable[str] | None = None) -> pd.DataFrame:
        """For predictions: each method's score with its interval. Each is computed when it is first asked for."""
        if not self.contest.test_set:
            raise InputError("A model's own interval needs each method's predictions for one test set.")
        known, wanted = self._own_scores, list(self.methods if methods is None else methods)
        known |= {method: own_scores_table(self.contest, [method]) for method in wanted if method not in known}
        return pd.concat([known[method] for method in wanted], ignore_index=True)

    @cached_property
    def checks(self) -> pd.DataFrame:
        """Each cell behind a limit, and the notes."""
        return checks_table(self.remarks)

    @cached_property
    def alternatives(self) -> pd.DataFrame:
        """Each finding of page one under each other test and metric."""
        rows = [
            (
                f.subject.value,
                f.method,
                f.rival,
                other.varied.value,
                self._key(other),
                other.outcome,
                other.outcome == f.outcome,
            )
            for f in self.firm_findings
            for other in f.alternatives
        ]
        return pd.DataFrame(rows, columns=["finding", "method_a", "method_b", "varied", "name", "outcome", "holds"])

    def _key(self, alternative: Alternative) -> str:
        return alternative.test.key if alternative.test else alternative.metric or name_of(self, alternative)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by name."""
        own = [field.name for field in fields(self) if isinstance(getattr(self, field.name), pd.DataFrame)]
        return {name: getattr(self, name) for name in [*own, *_COMPUTED]}


def checks_table(remarks: Iterable[Remark]) -> pd.DataFrame:
    rows = [(r.severity, r.kind, *place) for r in remarks for place in r.places or [Place(None, None, r.message)]]
    return pd.DataFrame(rows, columns=["severity", "kind", *Place._fields])
