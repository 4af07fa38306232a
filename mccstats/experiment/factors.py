"""Methods made by crossing factors, such as resamplers × classifiers."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any

from mccstats.errors import InputError
from mccstats.experiment.methods import Method, as_method, make_pipeline, named_estimators
from mccstats.experiment.table import COLUMNS
from mccstats.limits import MAX_METHODS, within
from mccstats.metrics.catalog import known_metric
from mccstats.tabular.headings import role_of, squash
from mccstats.tabular.sheet import clean_text


def crossed_methods(factors: Any) -> list[Method]:
    """A pipeline for each combination, with a step from each factor in turn. The last factor holds the classifiers."""
    if not isinstance(factors, Mapping) or len(factors) < 2:
        raise InputError("'factors' needs two or more tables of levels, such as 'resampler' and then 'classifier'.")
    levels = {clean_text(factor): named_estimators(given) for factor, given in factors.items()}
    for factor, own in levels.items():
        taken = (
            squash(factor) in map(squash, COLUMNS) or role_of(factor) not in (None, "method") or known_metric(factor)
        )
        if taken or not factor[:1].isalpha():
            raise InputError(f"The results cannot have a column '{factor}' for a factor. Give it another name.")
        if not own:
            raise InputError(f"The factor '{factor}' has no levels. Give it some, as for 'methods'.")
    within(prod(map(len, levels.values())), MAX_METHODS, "methods", "factors", "Give fewer levels.")
    methods = []
    for combination in product(*levels.values()):
        names = [name for name, _ in combination]
        steps = [step for _, step in combination if step is not None]
        estimator = make_pipeline(steps) if combination[-1][1] is not None else None
        methods.append(as_method(" + ".join(names), estimator, dict(zip(levels, names, strict=True))))
    return methods
