"""Which procedure judges an input."""

from mccstats.analysis.design import Design
from mccstats.analysis.procedures import across_datasets, one_dataset, one_test_set
from mccstats.analysis.procedures.base import Procedure
from mccstats.analysis.scores import Scores

PROCEDURES: list[type[Procedure]] = [
    one_test_set.OneTestSet,
    across_datasets.AcrossDatasets,
    one_dataset.OneDataset,
]


def choose_procedure(scores: Scores, design: Design) -> type[Procedure] | None:
    """The first that applies; None where nothing can be tested."""
    if len(scores.methods) < 2:
        return None
    return next((procedure for procedure in PROCEDURES if procedure.applies(scores, design)), None)
