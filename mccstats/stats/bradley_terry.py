"""Bradley–Terry ratings on Elo's scale, for tournaments in which every pair meets equally often."""

import numpy as np
from threadpoolctl import threadpool_limits

from mccstats.arrays import Floats

_MEAN_ELO = 1000.0
_ELO_PER_LOGIT = 400 / np.log(10)  # a lead of 400 means odds of ten to one
_TIED_ROUNDS = 0.001  # added to each tournament, so that winning or losing everything has a finite rating
_BLOCK = 2**16  # pairs at a time, to stay in the processor's cache
_LONGEST_STEP = 2.0  # in logits; a full Newton step can overshoot from afar
_LAST_STEP = 3e-3  # the error that is left after it is about its square
_MOST_STEPS = 500


def elo_ratings(win_rates: Floats, n_rounds: Floats) -> Floats:
    """Find the ratings under which each player's expected win rate is the one that it had.

    `win_rates` is tournaments × players, and `n_rounds` says how often a pair met in each tournament. Player i beats
    player j with the probability 1 / (1 + 10^((Rⱼ − Rᵢ) / 400)). Since all pairs meet equally often, the win rates are
    all that the likelihood depends on (Bradley and Terry 1952). The first tournament's fit starts the others.
    """
    n_players, rounds = win_rates.shape[1], n_rounds[:, None]
    rates = (rounds * win_rates + _TIED_ROUNDS / 2) / (rounds + _TIED_ROUNDS)
    wins = (n_players - 1) * rates + 0.5  # with a tie against itself, which spares masking the diagonal
    size = max(_BLOCK // n_players**2, 1)
    with threadpool_limits(1):  # the systems are small, and on a busy machine threads make them ten times as slow
        first = _fit(wins[:1], np.zeros((1, n_players)))
        information = _expected(first)[1][0]
        starts = first + np.linalg.solve(information, (wins - wins[0]).T).T.clip(-_LONGEST_STEP, _LONGEST_STEP)
        blocks = [_fit(wins[at : at + size], starts[at : at + size]) for at in range(0, len(wins), size)]
    logits = np.concatenate(blocks)
    return np.asarray(_MEAN_ELO + _ELO_PER_LOGIT * (logits - logits.mean(axis=1, keepdims=True)))


def _expected(logits: Floats) -> tuple[Floats, Floats]:
    """Give each tournament's expected wins under these ratings, and the matrix of how they change with the ratings."""
    players = np.arange(logits.shape[1])
    with np.errstate(over="ignore"):
        beats = 1 / (1 + np.exp(logits[:, None, :] - logits[:, :, None]))
    information = beats * (beats - 1)
    information[:, players, players] -= information.sum(axis=2)
    information += 1 / players.size  # this holds the mean rating, which the likelihood leaves free
    return beats.sum(axis=2), information


def _fit(wins: Floats, starts: Floats) -> Floats:
    """Run Newton's method on all these tournaments at once, until each has converged.

    A step is measured by how far it moves neighbours in the ranking apart, since a long chain of them adds up.
    """
    logits, unsettled = starts.copy(), np.arange(len(wins))
    for _ in range(_MOST_STEPS):
        own = logits[unsettled]
        expected, information = _expected(own)
        step = np.linalg.solve(information, (wins[unsettled] - expected)[..., None])[..., 0]
        longest = np.abs(np.diff(np.take_along_axis(step, own.argsort(axis=1), axis=1))).max(axis=1)
        logits[unsettled] += step / np.maximum(longest / _LONGEST_STEP, 1)[:, None]
        unsettled = unsettled[longest > _LAST_STEP]
        if not unsettled.size:
            return logits
    raise ArithmeticError("The Bradley–Terry fit did not converge.")
