"""The rows of the table."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.verdicts import awkward_designs, items, leaders, learners, predictions, related_datasets
from benchmarks.verdicts.claims import Subject
from benchmarks.verdicts.simulation import NULL_DRAWS, Scenario, Source
from mccstats.analysis.procedures.base import Scope

GAP_IN_SDS = 0.5
LEAD_IN_SDS = 1.0
TIED_LEAD_IN_SDS = 3.0
SLOPE_IN_SDS = 0.25
ACCURACY_GAP = 0.06
PREDICTION_GAPS = {"mcc": 0.12, "accuracy": ACCURACY_GAP, "roc_auc": 0.06}
SENSITIVITY_GAP = 0.15
SEED_GAP = 0.02
FOLD_GAP = 0.02
LOSSES = ((0.2, ("A", "B")), (0.02, ("A",)), (0.1, ("A",)))
MANY_SUBJECTS = 100
FEW_SUBJECTS = 20
MANY_DRAWS = 1000
GAPS_FOR_FEW = {"mcc": 0.3, "accuracy": 0.15, "roc_auc": 0.1}

_LABELS = {"mcc": "MCC", "accuracy": "accuracy", "roc_auc": "ROC AUC"}
_HOLDOUT = {"design": "holdout:0.3"}


def _leaders() -> Iterator[Scenario]:
    leader = partial(Scenario, subject=Subject.LEADER)
    yield leader(
        "Better than all: 10 methods on 15 datasets", Source(leaders.one_ahead), LEAD_IN_SDS, power_draws=MANY_DRAWS
    )
    hard_cases = {
        "two tie at the top": leaders.two_ahead,
        "and variances are unequal": leaders.unequal_variances,
        "and scores are skewed": leaders.skewed,
        "and 20% are missing": leaders.with_gaps,
        "and 40 datasets come from 11 sources": leaders.related,
        "and ten folds allow both scopes": leaders.both_scopes,
    }
    for name, generate in hard_cases.items():
        yield leader(f"… {name}", Source(generate), null=TIED_LEAD_IN_SDS)


def _items() -> Iterator[Scenario]:
    seeds = partial(items.answers, n_sets=4, n_items=200, n_seeds=3)
    yield Scenario("Four test sets of 200 items, three seeds", Source(seeds), 0.045)
    yield Scenario("… each seed is one model for all four", Source(partial(seeds, same_models=True)), 0.045)
    many_items = partial(seeds, same_models=True, n_sets=5, n_items=4000)
    yield Scenario("… for five test sets of 4,000 items", Source(many_items), 0.03)
    yield Scenario("One test set of 200 items, five seeds", Source(partial(seeds, n_sets=1, n_seeds=5)), 0.09)
    yield Scenario("Four test sets of 1,000 items", Source(partial(items.answers, n_sets=4, n_items=1000)), 0.02)
    yield Scenario("… as accuracies with `n_test`", Source(partial(items.accuracies, n_sets=4, n_items=1000)), 0.02)
    subgroups = Source(partial(items.subgroups, n_items=600), {"within": "sex"})
    yield Scenario("Two subgroups of 600 items: in either", subgroups, ACCURACY_GAP, Subject.LEVEL)
    yield Scenario("… whether they differ", subgroups, subject=Subject.INTERACTION, null=ACCURACY_GAP)


def _related_datasets() -> Iterator[Scenario]:
    general = partial(Scenario, alternative=GAP_IN_SDS, scope=Scope.GENERAL)
    normal, means = related_datasets.normal, related_datasets.means_of_sources
    yield general("64 datasets from 15 sources", Source(normal), power_draws=NULL_DRAWS)
    yield general("… *Wilcoxon on the sources' means*", Source(means), power_draws=NULL_DRAWS)
    yield general("… *with `independent=True`*", Source(normal, {"independent": True}))
    yield general("… skewed, rounded, 10% missing", Source(related_datasets.untidy))
    yield general("… four methods", Source(related_datasets.four_methods))
    yield Scenario("… a trend with imbalance", Source(related_datasets.with_trend), SLOPE_IN_SDS, Subject.TREND)
    varying = Source(related_datasets.splits_with_varying_lead, _HOLDOUT)
    constant = Source(related_datasets.splits_with_constant_lead, _HOLDOUT)
    yield general("… ten splits and ratios: in general", varying)
    yield Scenario("… ten splits and ratios: on these datasets", constant, scope=Scope.THESE_DATASETS)


def _subjects(metric: str, n_subjects: int, *, unequal: bool = False, **options: Any) -> Source:
    generate = partial(predictions.by_subject, metric=metric, n_subjects=n_subjects, unequal=unequal)
    return Source(generate, {"metric": metric, **options})


def _predictions() -> Iterator[Scenario]:
    for metric, gap in PREDICTION_GAPS.items():
        yield Scenario(f"100 subjects of five rows, {_LABELS[metric]}", _subjects(metric, MANY_SUBJECTS), gap)
        yield Scenario('… *with `cluster_col="none"`*', _subjects(metric, MANY_SUBJECTS, cluster_col="none"))
        yield Scenario("… 20 subjects", _subjects(metric, FEW_SUBJECTS), GAPS_FOR_FEW[metric], power_draws=MANY_DRAWS)
        yield Scenario("… 20 of unequal size", _subjects(metric, FEW_SUBJECTS, unequal=True), GAPS_FOR_FEW[metric])
    held = partial(_subjects, "recall", threshold=f"specificity:{predictions.SPECIFICITY}")
    yield Scenario("100 subjects of five rows, sensitivity at 90% specificity", held(MANY_SUBJECTS), SENSITIVITY_GAP)
    yield Scenario("… 20 subjects", held(FEW_SUBJECTS))


def _learners() -> Iterator[Scenario]:
    here = partial(Scenario, alternative=ACCURACY_GAP, scope=Scope.THESE_DATASETS)
    splits = Source(partial(learners.splits, n_datasets=4), _HOLDOUT)
    summary = {"metric": "accuracy", "runs": learners.N_SPLITS, **_HOLDOUT}
    table = Source(partial(learners.mean_and_sd, n_datasets=4), summary)
    yield here("Four datasets, ten 70/30 splits", splits, power_draws=NULL_DRAWS)
    yield here("… as mean ± SD", table, power_draws=NULL_DRAWS)
    one_dataset = partial(learners.splits, n_datasets=1)
    yield here("One dataset, unknown design: 50/50 in truth", Source(partial(one_dataset, test_share=0.5)))
    yield here("… 70/30 in truth", Source(one_dataset))


def _awkward_designs() -> Iterator[Scenario]:
    seeds = Source(awkward_designs.unequal_seeds, {"design": "fixed-split"})
    yield Scenario("3 seeds against 10, fixed split", seeds, SEED_GAP)
    yield Scenario("20 datasets, ten folds: RMSE from 0.01 to 100,000", Source(awkward_designs.unlike_units), FOLD_GAP)
    yield Scenario("… a method fails on its two worst folds", Source(awkward_designs.failed_folds), FOLD_GAP)
    yield Scenario("… and those rows are left out", Source(awkward_designs.omitted_folds), FOLD_GAP)
    yield Scenario("… *its two worst defeats are left out*", Source(awkward_designs.omitted_defeats), FOLD_GAP)
    for share, methods in LOSSES:
        lost = Source(partial(awkward_designs.lost_folds, share=share, methods=methods))
        yield Scenario(f"… {share:.0%} of the rows of {' and '.join(methods)} are lost at random", lost, FOLD_GAP)
    yield Scenario("… a method fails on its five worst datasets", Source(awkward_designs.failed_datasets), FOLD_GAP)
    levels = Source(awkward_designs.second_factor, {"within": "classifier"})
    yield Scenario("… `within=`, three levels: at any level", levels, subject=Subject.LEVEL)
    yield Scenario("… `within=`, three levels: an interaction", levels, subject=Subject.INTERACTION)


def _as_good() -> Iterator[Scenario]:
    """The reference is truly worse by the rope. Power is for equal methods."""
    options = {"reference": "A", "rope": ACCURACY_GAP}
    sources = {
        "four datasets": Source(partial(learners.splits, n_datasets=4), options | _HOLDOUT),
        "ten datasets": Source(partial(learners.splits, n_datasets=10), options | _HOLDOUT),
        "100 subjects": _subjects("accuracy", MANY_SUBJECTS, **options),
    }
    at_rope = partial(Scenario, null=-ACCURACY_GAP, alternative=0.0)
    for name, source in sources.items():
        yield at_rope(f'"As good", {name}', source, subject=Subject.EQUIVALENCE)
        yield at_rope("… `--require as-good`", source, subject=Subject.GATE)


SCENARIOS = [
    *_leaders(),
    *_related_datasets(),
    *_items(),
    *_predictions(),
    *_learners(),
    *_awkward_designs(),
    *_as_good(),
]
