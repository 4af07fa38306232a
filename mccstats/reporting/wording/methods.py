"""Paragraphs of methods and results for this very comparison, and the works that they cite."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures import citations
from mccstats.analysis.procedures.citations import Citation
from mccstats.analysis.scores.design import Span
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.display.numbers import fixed
from mccstats.display.words import count, listing
from mccstats.reporting.templating import render
from mccstats.reporting.wording.design import describe_design, direction, span
from mccstats.reporting.wording.findings import findings_of
from mccstats.reporting.wording.headline import headline_of
from mccstats.reporting.wording.terms import (
    size_given,
    unit_name,
)

_MOST_TOLD = 4  # methods


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[str]


def results_paragraph(a: Analysis) -> str:
    """Write the paragraph of results: the best methods' means, the headline and the findings."""
    rows = a.ranking[a.ranking["method"].isin(a.shown_methods(_MOST_TOLD))]
    means = [
        f"{fixed(mean, a.decimals)} for {method}" for method, mean in zip(rows["method"], rows["mean"], strict=True)
    ]
    over = f" over {count(a.n_ranked, 'dataset')}" if a.n_ranked > 1 else ""
    told = a.procedure and a.n_ranked and not a.paired.scores.ratio_scale
    opening = [f"The {'mean ' * (not a.one_test_set)}{a.metric.label}{over} is {listing(means)}."] if told else []
    return " ".join([*opening, headline_of(a), *findings_of(a)])


def methods_text(a: Analysis, template: Path | None, *, full: bool = True) -> Methods:
    """Write the paragraph of methods with its references. It names the Bayesian test only in the `full` report."""
    cited = {work for procedure in a.claims.procedures for work in procedure.test.citations}

    def cite(*works: Citation) -> str:
        cited.update(works)
        return "; ".join(work.key for work in works)

    text = render(
        "methods.txt.j2",
        template,
        a=a,
        full=full,
        tost=a.margins and not np.isnan(a.margins.tost(a.family_size)[0]).all(),
        cite=cite,
        works=citations,
        design=describe_design(a.design, with_basis=False),
        ratio=span(Span(*a.datasets["test_train_ratio"].agg(["min", "max"])), ".3g"),
        fewest=count(FEWEST_DATASETS, unit_name(a)),
        direction=direction(a.metric),
        rope=size_given(a, a.rope),
    )
    return Methods(" ".join(text.split()), [work.entry for work in sorted(cited)])
