"""Which procedures apply to an input."""

from mccstats.analysis.procedures import across_datasets, new_rows, these_datasets
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.scores.design import Design
from mccstats.analysis.scores.means import Scores

PROCEDURES: list[type[Procedure]] = [
    new_rows.TestRows,
    across_datasets.AcrossDatasets,
    these_datasets.TheseDatasets,
    these_datasets.OneDataset,
]


def choose_procedures(scores: Scores, design: Design) -> list[type[Procedure]]:
    """The first that applies in each scope, the widest first."""
    fitting = [p for p in PROCEDURES if len(scores.methods) > 1 and p.applies(scores, design)]
    return [own[0] for scope in Scope if (own := [p for p in fitting if p.scope is scope])]
