"""The features as the learners get them. Everything is learnt on the training rows."""

import math

import numpy as np
from sklearn.preprocessing import OneHotEncoder

from mccstats.arrays import Floats, Ints
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.splits import Split

MAX_CATEGORIES = 100  # of one column; the rarer ones share a last column
MAX_ONE_HOT_CELLS = 16_000_000  # 128 MB, of which a learner makes a few copies
_SHARE_FOLDS = 5
_PRIOR_ROWS = 10  # how many rows' worth a category's class shares lean toward those of all rows


def coded_by_shares(dataset: Dataset) -> list[str]:
    """List the categorical features that get target encoding, because one-hot columns would fill the memory."""
    widths = {feature: min(len(labels), MAX_CATEGORIES) for feature, labels in dataset.categories.items()}
    surplus = sum(widths.values()) - max(MAX_ONE_HOT_CELLS // len(dataset.y), MAX_CATEGORIES)
    chosen: list[str] = []
    for feature in sorted(widths, key=lambda feature: -widths[feature]):
        if surplus > 0 and widths[feature] > len(dataset.classes):
            chosen.append(feature)
            surplus -= widths[feature] - (len(dataset.classes) - 1)
    return chosen


def prepare(dataset: Dataset, split: Split) -> tuple[Floats, Floats]:
    """Prepare a split's training and test features: medians for missing numbers, scaling, and coded categories."""
    blocks, shared = [], np.isin(dataset.features, coded_by_shares(dataset))
    if (numeric := ~dataset.categorical).any():
        values = dataset.X if numeric.all() else dataset.X[:, numeric]
        train, test = values.take(split.train, axis=0), values.take(split.test, axis=0)
        if dataset.has_missing_numbers:
            from sklearn.impute import SimpleImputer  # slow to import, in every worker

            imputer = SimpleImputer(strategy="median", keep_empty_features=True)
            train, test = imputer.fit_transform(train), imputer.transform(test)
        blocks.append(_standardise(train, test))
    if (one_hot := dataset.categorical & ~shared).any():
        train, test = (dataset.X[rows][:, one_hot] for rows in (split.train, split.test))
        encoder = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
        blocks.append((encoder.fit_transform(train), encoder.transform(test)))
    for j in np.flatnonzero(shared):
        categories = np.nan_to_num(dataset.X[:, j] + 1).astype(np.intp)
        blocks.append(_standardise(*_class_shares(dataset, categories, split)))
    if len(blocks) == 1:
        return blocks[0]
    return np.hstack([train for train, _ in blocks]), np.hstack([test for _, test in blocks])


def _standardise(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Scale both by the training rows' mean and SD, changing `train` in place.

    `StandardScaler` would take half as long as a cheap learner's fit.
    """
    mean = np.einsum("ij->j", train) / len(train)
    train -= mean
    sd = np.sqrt(np.einsum("ij,ij->j", train, train) / len(train))
    sd[sd <= len(train) * np.finfo(float).eps * np.abs(mean)] = 1  # a constant, but for rounding
    train /= sd
    return train, (test - mean) / sd


def _class_shares(dataset: Dataset, categories: Ints, split: Split) -> tuple[Floats, Floats]:
    """Encode each category by the shares of the classes in it, which is target encoding.

    A training row gets the shares among other groups' rows, so that it does not carry its own class.
    """
    y, own = dataset.y[split.train], categories[split.train]
    folds = (np.arange(y.size) if dataset.groups is None else dataset.groups[split.train]) % _SHARE_FOLDS
    shape = _SHARE_FOLDS, int(categories.max()) + 1, len(dataset.classes)
    by_fold = np.bincount(np.ravel_multi_index((folds, own, y), shape), minlength=math.prod(shape)).reshape(shape)
    counts = by_fold.sum(axis=0) + _PRIOR_ROWS * by_fold.sum(axis=(0, 1)) / y.size
    train, test = (counts - by_fold)[folds, own], counts[categories[split.test]]
    return train[:, 1:] / train.sum(axis=1, keepdims=True), test[:, 1:] / test.sum(axis=1, keepdims=True)
