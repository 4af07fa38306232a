"""Which of a table's metrics is the main one. It is never a spread, a cost or a score on the training rows."""

from collections.abc import Sequence

import pandas as pd

from mccstats.metrics.catalog import PREFERENCE, Partition, describe_metric, names_a_metric, words_of
from mccstats.reading.roles.names import is_a_cost, is_setting
from mccstats.sheets.headings import is_spread

_VALIDATION_WORDS = {"val", "valid", "validation"}


def main_of(names: Sequence[str], frame: pd.DataFrame | None = None) -> str:
    """Pick the main metric by the names, and by the scores if there is a `frame`. Among equals, take the first.

    >>> main_of(["train_mcc", "Time (s)", "accuracy", "f1"])
    'accuracy'
    """

    is_a_training_log = frame is not None and any(_beats_its_validation_score(name, names, frame) for name in names)

    def rank(name: str) -> tuple[int, ...]:
        metric = describe_metric(name)
        is_no_score = metric.kind == "time" or is_a_cost(name) or is_spread(name)
        is_bare = metric.partition == Partition.TEST and "test" not in words_of(name)
        partition = Partition.TRAINING if is_a_training_log and is_bare else metric.partition
        n_scores = 0 if frame is None else int(frame[name].count())
        place = PREFERENCE.index(metric.key) if metric.key else len(PREFERENCE)
        by_kind = is_no_score, partition == Partition.TRAINING, is_setting(name), partition
        return *by_kind, metric.key != "mcc", metric.assumed, -n_scores, place, not names_a_metric(name)

    return min(names, key=rank)


def _beats_its_validation_score(name: str, names: Sequence[str], frame: pd.DataFrame) -> bool:
    """Keras writes a loss, and training scores under bare names: 'accuracy' beside a lower 'val_accuracy'."""
    words, sign = words_of(name), describe_metric(name).sign
    if "test" in words or not {"epoch", "loss"} & {word for other in names for word in words_of(other)}:
        return False
    twins = [other for other in names if [w for w in words_of(other) if w not in _VALIDATION_WORDS] == words]
    return any(sign * (frame[name] - frame[twin]).min() > 0 for twin in twins if twin != name)
