"""Two models' right and wrong answers on the items of some test sets.

An answer is right where a standard normal variable is below the model's skill, so true accuracies have closed forms.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.verdicts.draw import PAIR, Draw, long_table, unrelated_names

RIVAL_ACCURACY = 0.75
SEED_SD = 0.03  # of the skill, which is about one point of accuracy

# Shares of an answer's variance
ITEM_FOR_BOTH = 0.6
ITEM_FOR_ONE = 0.2
ITEM_FOR_ONE_SEED = 0.2


def answers(
    rng: np.random.Generator, gap: float, *, n_sets: int, n_items: int, n_seeds: int = 1, same_models: bool = False
) -> Draw:
    """With `same_models`, a seed is one trained model, which is as lucky on one test set as on the next."""
    seed_sd = SEED_SD if n_seeds > 1 else 0.0
    skill = special.ndtri([RIVAL_ACCURACY + gap, RIVAL_ACCURACY]) * np.hypot(1, seed_sd)
    luck = rng.normal(scale=seed_sd, size=(1 if same_models else n_sets, len(PAIR), n_seeds, 1))
    difficulty = (
        rng.normal(scale=np.sqrt(ITEM_FOR_BOTH), size=(n_sets, 1, 1, n_items))
        + rng.normal(scale=np.sqrt(ITEM_FOR_ONE), size=(n_sets, len(PAIR), 1, n_items))
        + rng.normal(scale=np.sqrt(ITEM_FOR_ONE_SEED), size=(n_sets, len(PAIR), n_seeds, n_items))
    )
    right = 1.0 * (difficulty < skill[:, None, None] + luck)
    axes = {"dataset": unrelated_names(n_sets), "method": PAIR, "seed": range(n_seeds), "item": range(n_items)}
    return Draw(long_table("accuracy", right, **axes), gap)


def accuracies(rng: np.random.Generator, gap: float, *, n_sets: int, n_items: int) -> Draw:
    """One accuracy for each test set and model, with its number of test rows."""
    draw = answers(rng, gap, n_sets=n_sets, n_items=n_items)
    scores = draw.frame.groupby(["dataset", "method"], as_index=False)["accuracy"].mean()
    return replace(draw, frame=scores.assign(n_test=n_items))


def subgroups(rng: np.random.Generator, gap: float, *, n_items: int) -> Draw:
    """One test set, of which a third is in one subgroup. The lead is the same in both."""
    draw = answers(rng, gap, n_sets=1, n_items=n_items)
    sex = pd.Series(np.where(draw.frame["item"] % 3 == 0, "F", "M"))
    return replace(draw, frame=draw.frame.assign(sex=sex))
