import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from mccstats.classifiers import ImbalancedSVC, KernelMCCClassifier, MCCClassifier
from mccstats.classifiers.groups import split_groups
from mccstats.classifiers.leave_out import groups_of_one_size, left_out_residuals
from mccstats.metrics import roc_auc

RNG = np.random.default_rng(0)
GROUPS = RNG.permutation(np.arange(100).repeat(4))
X = RNG.normal(size=(100, 6))[GROUPS] + RNG.normal(0, 0.05, (400, 6))
NOISE = (RNG.random(100) < 0.3)[GROUPS].astype(int)  # only a group's own rows tell its class


@pytest.mark.parametrize(
    "model",
    [
        ImbalancedSVC(),
        MCCClassifier(KNeighborsClassifier(1), random_state=0),
        MCCClassifier(KNeighborsClassifier(1), cv=3, random_state=0),
        MCCClassifier(KNeighborsClassifier(1), cv=GroupKFold(3)),
    ],
)
def test_inner_scores_on_noise_are_near_zero_with_groups(model):
    assert model.fit(X, NOISE, groups=GROUPS.astype(str)).best_score_ < 0.35


def test_the_same_scores_leak_without_groups():
    assert ImbalancedSVC().fit(X, NOISE).best_score_ > 0.9
    assert roc_auc(NOISE, KernelMCCClassifier().fit(X, NOISE).loo_scores_) > 0.99


def test_the_kernel_classifier_leaves_whole_groups_out():
    assert roc_auc(NOISE, KernelMCCClassifier().fit(X, NOISE, groups=GROUPS).loo_scores_) < 0.65
    each_alone = KernelMCCClassifier().fit(X, NOISE, groups=np.arange(400)).loo_scores_
    assert each_alone == approx(KernelMCCClassifier().fit(X, NOISE).loo_scores_, abs=1e-6)


def test_left_out_residuals_equal_those_of_a_refit():
    rng = np.random.default_rng(1)
    groups = rng.permutation(np.arange(7).repeat([1, 2, 2, 2, 3, 9, 9]))
    features, target, weight = rng.normal(size=(28, 4)), rng.normal(size=28), rng.uniform(0.5, 2, 28)

    def ridge(rows):
        system = features[rows].T * weight[rows] @ features[rows] + np.eye(4)
        return system, np.linalg.solve(system, features[rows].T @ (weight * target)[rows])

    system, coefficients = ridge(groups >= 0)
    whitened, residuals = features @ np.linalg.inv(np.linalg.cholesky(system)).T, target - features @ coefficients
    got = np.full(28, np.nan)
    for members in groups_of_one_size(groups, 4):
        got[members] = left_out_residuals(whitened[members], weight[members], residuals[members, None])[..., 0]
    assert got == approx([target[i] - features[i] @ ridge(groups != groups[i])[1] for i in range(28)])


@pytest.mark.parametrize("seed", range(5))
def test_folds_of_groups_part_the_rows_and_spread_the_rare_class(seed):
    rng = np.random.default_rng(seed)
    groups = np.arange(40).repeat(rng.integers(1, 9, 40))
    y = ((groups < 4) & np.r_[True, np.diff(groups) > 0]).astype(int)
    splits = list(split_groups(StratifiedKFold(4, shuffle=True, random_state=seed), None, y, groups))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(y.size))
    assert [(y[test].sum(), set(groups[train]) & set(groups[test])) for train, test in splits] == [(1, set())] * 4
