"""Run a scenario's draws through `compare`, and count the claims."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

import mccstats as ms
from benchmarks.verdicts.claims import Claim, Subject, claims_of
from benchmarks.verdicts.draw import Generate
from mccstats.analysis.procedures.base import Scope

NULL_DRAWS = 400
POWER_DRAWS = 200


@dataclass(frozen=True, eq=False)
class Source:
    """Where inputs come from, and the keywords that `compare` gets with them."""

    generate: Generate
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Scenario:
    """The claim in question is about `subject`, in `scope` or else in any.

    It is false at the gap `null`. Power is measured at the gap `alternative`.
    """

    evidence: str
    source: Source
    alternative: float | None = None
    subject: Subject = Subject.DIFFERENCE
    scope: Scope | None = None
    null: float = 0.0
    power_draws: int = POWER_DRAWS

    def asks(self, claim: Claim) -> bool:
        return claim.subject is self.subject and self.scope in (None, claim.scope)


@dataclass(frozen=True)
class Rates:
    """Shares of the draws with at least one such claim."""

    false: float
    any_false: float
    power: float | None


def measure(scenario: Scenario, seed: int) -> Rates:
    null, power = simulate(scenario.source, scenario.null, NULL_DRAWS, seed), None
    if scenario.alternative is not None:
        draws = simulate(scenario.source, scenario.alternative, scenario.power_draws, seed)
        power = _share(draws, lambda claim: scenario.asks(claim) and claim.true)
    return Rates(
        false=_share(null, lambda claim: scenario.asks(claim) and not claim.true),
        any_false=_share(null, lambda claim: claim.on_page_one and not claim.true),
        power=power,
    )


@cache
def simulate(source: Source, gap: float, n_draws: int, seed: int) -> list[list[Claim]]:
    """Each draw's claims. A draw has a generator of its own, so it can be repeated alone."""
    draws = (source.generate(np.random.default_rng([seed, i]), gap) for i in range(n_draws))
    return [claims_of(ms.compare(draw.frame, **source.options), draw) for draw in draws]


def _share(draws: list[list[Claim]], counts: Callable[[Claim], bool]) -> float:
    return sum(any(map(counts, claims)) for claims in draws) / len(draws)
