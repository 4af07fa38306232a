"""A methods paragraph for this very comparison, and the works that it cites."""

from dataclasses import dataclass
from pathlib import Path

from mccstats.analysis import citations
from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.design import Span
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.analysis.named_test import Citation
from mccstats.display.words import count
from mccstats.reporting.templating import render
from mccstats.reporting.wording.design import describe_design, direction, span
from mccstats.reporting.wording.terms import (
    size_given,
    unit_name,
)


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[str]


def methods_text(a: Analysis, template: Path | None) -> Methods:
    cited = {work for procedure in a.judgement.procedures for work in procedure.test.citations}

    def cite(*works: Citation) -> str:
        cited.update(works)
        return "; ".join(work.key for work in works)

    text = render(
        "methods.txt.j2",
        template,
        a=a,
        cite=cite,
        works=citations,
        design=describe_design(a.design, with_basis=False),
        ratio=span(Span(*a.datasets["test_train_ratio"].agg(["min", "max"])), ".3g"),
        fewest=count(FEWEST_DATASETS, unit_name(a)),
        direction=direction(a.metric),
        rope=size_given(a, a.rope),
    )
    return Methods(" ".join(text.split()), [work.entry for work in sorted(cited)])
