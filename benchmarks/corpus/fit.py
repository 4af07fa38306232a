"""Fit the reader's weights and threshold on the train part of the corpus and on made-up layouts.

The model is a conditional logit: a table's readings have the softmax of their points as probabilities. Between the
right reading and any one rival that is a logistic regression on the difference of their features, with no intercept.
The points by the hand-set weights in prior.json are one more feature, so the fit scales those and corrects them.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

import mccstats as ms
from benchmarks.corpus.entries import Entry, load_entries
from benchmarks.corpus.layouts import made_up_tables, small_tables
from benchmarks.corpus.scoring import MOST_OFFERS, Outcome, score_source, sources_of
from mccstats.reading.roles import choice
from mccstats.reading.roles.model import (
    CONDITION,
    DATASET,
    METHOD,
    METRIC,
    REPEAT,
    WEIGHTS_FILE,
    Features,
    Model,
    Reading,
)

MADE_UP_TABLES, SMALL_TABLES = 400, 240
CASES = Path(__file__).parents[2] / "tests" / "data" / "cases"
UNREADABLE_WEIGHT = 0.3  # of a table with no right reading, whose cause the features seldom show
PRIOR_POINTS = "the points by the prior"
MOST_SUMMARIES = 8  # lines that a right reading may count beyond the labelled ones, as they are set apart later
MOST_TRIALS = 4  # of one table
PRIOR = Model(json.loads(Path(__file__).with_name("prior.json").read_text(encoding="utf-8")), 0)
HARDEST_RIVALS = 6
ROUNDS = 2
INVERSE_PENALTY = 0.15
FOLDS = 5
THRESHOLDS = np.arange(40, 100, 5) / 100
MOST_MISREADS = 0.095  # of the real tables that are weighed; with fewer, plain cases in tests/ would be asked about


@dataclass
class Example:
    """An example has a table's readings, and the outcome of those that were tried."""

    entry: Entry
    source: Any
    readings: list[Reading]
    none_is_right: Features
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    @property
    def is_made_up(self) -> bool:
        return not self.entry.commit

    def outcome(self, reading: Reading) -> Outcome:
        """Read the table with the reading's options. A further question about a summary row is no fault of it."""
        key = json.dumps(reading.options, sort_keys=True)
        if key not in self.outcomes:
            self.outcomes[key] = score_source(self.entry, self.source, reading.options).outcome
        return self.outcomes[key]

    @cached_property
    def right(self) -> list[Reading]:
        """Find the right readings among the likeliest that have about the labelled numbers of methods and datasets."""
        close = [reading for reading in self.readings if self._excess(reading) <= MOST_SUMMARIES]
        likeliest = PRIOR.ranked(close)[:1]
        closest = sorted(PRIOR.ranked(close), key=lambda reading: (reading.needs_consent, self._excess(reading)))
        exact = [reading for reading in PRIOR.ranked(close) if not self._excess(reading)]
        tried = dict.fromkeys([*likeliest, *closest[:MOST_TRIALS], *exact[:MOST_TRIALS]])
        return [reading for reading in tried if self.outcome(reading) in (Outcome.RIGHT, Outcome.OFFERED)]

    def _excess(self, reading: Reading) -> float:
        """Count the lines beyond the labelled ones, which may be summaries. Infinity where it cannot be right."""
        entry, sizes = self.entry, reading.sizes
        if not entry.metrics or (METRIC in reading.roles.values() and len(entry.metrics) == 1):
            return math.inf
        if (sizes[CONDITION] > 1) != bool(entry.levels):
            return math.inf
        if entry.n_resamples and (sizes[REPEAT] > 1) != (entry.n_resamples > 1):
            return math.inf
        labelled = {CONDITION: len(entry.levels) or 1}
        if "none is right: several files" not in self.none_is_right:
            labelled |= {METHOD: entry.n_methods or min(map(len, entry.metrics.values())), DATASET: entry.n_datasets}
        excesses = [sizes[role] - size for role, size in labelled.items()]
        return sum(excesses) if min(excesses) >= 0 else math.inf


class _WeighingError(Exception):
    """It stops the reader where it would decide, and carries what it would weigh."""


def example_of(entry: Entry, source: Any) -> Example | None:
    """Record what the reader weighs. None where it weighs nothing, as for a table with usual names throughout."""

    def stop(readings: list[Reading], none_is_right: Features | None) -> None:
        raise _WeighingError(readings, none_is_right)

    try:
        with patch.object(choice, "decide", stop), suppress(ms.InputError):
            ms.read_results(source)
    except _WeighingError as stopped:
        readings, none_is_right = stopped.args
        return Example(entry, source, readings, none_is_right) if none_is_right else None
    return None


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """Most readings are far off, so each round sets the best right one against its closest rivals."""
    model = PRIOR
    for _ in range(ROUNDS):
        differences, weights = [], []
        for example in examples:
            right, rivals = _contest(example, model)
            for rival in rivals:
                difference = {name: right.get(name, 0) - rival.get(name, 0) for name in right | rival}
                differences.append(difference | {PRIOR_POINTS: PRIOR.points(difference)})
                weights.append(1 if example.right else UNREADABLE_WEIGHT)
        names = DictVectorizer()
        x = names.fit_transform(differences)
        signs = np.resize([1, -1], len(differences))  # a regression needs both classes
        regression = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
        regression.fit(x.multiply(signs[:, None]).tocsr(), signs, sample_weight=weights)
        fitted = dict(zip(names.feature_names_, regression.coef_[0].tolist(), strict=True))
        trust = fitted.pop(PRIOR_POINTS)
        summed = {name: fitted.get(name, 0) + trust * PRIOR.weights.get(name, 0) for name in {*fitted, *PRIOR.weights}}
        model = Model({name: round(weight, 2) for name, weight in summed.items() if round(weight, 2)}, 0)
    return dict(model.weights)


def _contest(example: Example, model: Model) -> tuple[Features, list[Features]]:
    right = [reading for reading in example.right if not reading.needs_consent] or example.right
    effects = {reading.effect for reading in right}
    wrong = [reading for reading in model.ranked(example.readings) if reading.effect not in effects]
    rivals = [reading.features for reading in wrong[:HARDEST_RIVALS]]
    if right:
        return model.ranked(right)[0].features, [*rivals, example.none_is_right]
    # A table that no reading gets past, for a spoilt cell perhaps, teaches nothing about roles.
    is_misread = example.outcome(PRIOR.ranked(example.readings)[0]) == Outcome.MISREAD
    return example.none_is_right, rivals[:1] if is_misread else []


def outcome_under(model: Model, example: Example) -> Outcome:
    """Tell what the reader would make of the table with this model."""
    ranked = model.ranked(example.readings)
    chance = model.probabilities([*(reading.features for reading in ranked), example.none_is_right])[0]
    if chance >= model.threshold and not ranked[0].needs_consent:
        return example.outcome(ranked[0])
    if not example.entry.metrics:
        return Outcome.RIGHT
    right = {reading.effect for reading in example.right}
    return Outcome.OFFERED if any(reading.effect in right for reading in ranked[:MOST_OFFERS]) else Outcome.REFUSED


def cross_validate(real: Sequence[Example], made_up: Sequence[Example]) -> dict[float, Counter[Outcome]]:
    """Count each threshold's outcomes on real tables, with weights that were fitted on other repositories."""
    counts: dict[float, Counter[Outcome]] = {float(threshold): Counter() for threshold in THRESHOLDS}
    for train, held_out in GroupKFold(FOLDS).split(real, groups=[example.entry.repository for example in real]):
        weights = fit([*(real[i] for i in train), *made_up])
        for threshold, own in counts.items():
            own.update(outcome_under(Model(weights, threshold), real[i]) for i in held_out)
    return counts


def fitted_model(examples: Sequence[Example]) -> Model:
    """Print the cross-validation, and take the lowest threshold that keeps the misreads down."""
    real = [example for example in examples if not example.is_made_up]
    counts = cross_validate(real, [example for example in examples if example.is_made_up])
    for threshold, own in counts.items():
        shares = [f"{outcome.value} {count / len(real):.1%}" for outcome, count in sorted(own.items(), key=str)]
        print(f"{threshold:.2f}", *shares)
    safe = [threshold for threshold, own in counts.items() if own[Outcome.MISREAD] <= MOST_MISREADS * len(real)]
    return Model(fit(examples), min(safe, default=max(counts)))


def _examples(clones: Path, folder: Path) -> Iterator[Example | None]:
    for entry, source in sources_of([entry for entry in load_entries() if entry.part == "train"], clones, folder):
        if not isinstance(source, Exception):
            yield example_of(entry, source)
    yield from made_up_examples(folder)


def made_up_examples(folder: Path) -> Iterator[Example | None]:
    """Give the random layouts, and the small cases that the tests keep of earlier misreads."""
    for entry, source in (*made_up_tables(MADE_UP_TABLES, folder), *small_tables(SMALL_TABLES, folder)):
        yield example_of(entry, source)
    for expected in (CASES / name / "expected.json" for name in ("results", "papers", "roles")):
        for name, facts in json.loads(expected.read_text(encoding="utf-8")).items():
            if "means" in facts and "options" not in facts:
                entry = Entry(name, "", "", name, "", "", facts["n_datasets"], 0, [], {"score": facts["means"]}, [])
                yield example_of(entry, expected.with_name(name))


def write(model: Model) -> None:
    content = {"threshold": model.threshold, "weights": dict(sorted(model.weights.items()))}
    WEIGHTS_FILE.write_text(json.dumps(content, indent=0) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.corpus.fit", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones, each named owner+name")
    with TemporaryDirectory() as folder:
        write(fitted_model(list(filter(None, _examples(parser.parse_args().clones, Path(folder))))))


if __name__ == "__main__":
    main()
