"""A table's verdict, in a line."""

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.display.words import count
from mccstats.paper_review.tables import ReviewedTable
from mccstats.reporting.wording.headline import headline_of
from mccstats.reporting.wording.quoting import quoted_score
from mccstats.reporting.wording.terms import terms, unit_name


def verdict(table: ReviewedTable) -> str:
    """Say what the table shows. Where nothing can be tested, that is who leads."""
    return _of_comparison(table.analysis) if table.analysis else f"No verdict. {table.reason}"


def _of_comparison(a: Analysis) -> str:
    shown = is_decided(a.verdicts).any() or a.verdicts["equivalent"].any()
    if a.procedure and (shown or not a.procedure.too_few_datasets):
        return headline_of(a)
    if len(a.datasets) == 1:
        return f"{_leader(a)} {headline_of(a) if a.procedure else 'These scores alone allow no test.'}"
    among = f" among {len(a.methods)} methods" if len(a.methods) > 2 else ""
    return f"{_most_often_best(a)} There are too few {unit_name(a)}s for a general claim{among}."


def _most_often_best(a: Analysis) -> str:
    """Of the reference, or else of the method that is best most often."""
    scores = a.paired.scores
    own = a.methods.index(a.reference) if a.reference else int(scores.best.sum(axis=0).argmax())
    best, had = scores.best[:, own], int((scores.n[:, own] > 0).sum())
    shared = int((best & (scores.best.sum(axis=1) > 1)).sum())
    where = f"{best.sum() or 'none'} of {'its ' * (had < best.size)}{count(had, 'dataset')}"
    ties = f" ({shared} shared)" if shared else ""
    return f"{a.methods[own]} has the {terms(a.metric).best} {a.metric.label} on {where}{ties}."


def _leader(a: Analysis) -> str:
    """On one dataset: the first method, against the reference or else the second."""
    place = a.methods.index(a.focus) or 1
    first, other, best = a.methods[0], a.methods[place], f"the {terms(a.metric).best} {a.metric.label}"
    means = a.paired.scores.mean[0]
    top, own = (quoted_score(a, a.metric, a.methods[j], means[j]) for j in (0, place))
    return (
        f"{first} and {other} share {best}, {top}."
        if top == own
        else f"{first} has {best}: {top}, against {own} for {other}."
    )
