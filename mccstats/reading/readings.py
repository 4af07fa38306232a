"""Trying the ways that an unclear input leaves open, and offering those that work."""

import heapq
import itertools
from collections.abc import Callable, Sequence

import pandas as pd

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.reading.formats.documents import MiscutError, SeveralTablesError
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.offers import ChoiceNeededError, Keywords, Offer, with_added
from mccstats.results import Results

_MOST_OFFERS = 3
_MOST_TRIALS = 30
_FURTHER_CHOICE = 0.5  # points that a reading loses for each


def read_or_offer(read: Callable[[Keywords], Results], given: Keywords, paths: Sequence[str]) -> Results:
    """Read with the given keywords. Where that leaves a choice, raise an error that offers the likeliest readings."""
    try:
        return read(given)
    except SeveralTablesError as error:
        return _only_results_table(read, given, paths, error)
    except UnclearError as error:
        raise _with_offers(error, _search(read, given, error.ways), given, paths) from None


def _with_offers(error: UnclearError, offers: list[Offer], given: Keywords, paths: Sequence[str]) -> InputError:
    return ChoiceNeededError(error, offers[:_MOST_OFFERS], given, paths) if offers else error


def _only_results_table(
    read: Callable[[Keywords], Results], given: Keywords, paths: Sequence[str], error: UnclearError
) -> Results:
    """Of a document's tables, the one that holds results. If several do, each one's likeliest reading is offered."""
    plain, unclear, miscut = [], [], False
    for way in error.ways:
        try:
            results = read(with_added(given, way.options))
        except UnclearError as further:
            ways = [Way({**way.options, **own.options}, own.points) for own in further.ways]
            if offers := [offer for offer in _search(read, given, ways) if _compares_something(offer.results)]:
                unclear.append((further, offers))
        except InputError as refusal:
            miscut |= isinstance(refusal, MiscutError)
        else:
            if _compares_something(results):
                plain.append(Offer(dict(way.options), results))
    if len(plain) == 1 and not unclear and not miscut:
        return plain[0].results
    if not plain and len(unclear) == 1:
        raise _with_offers(*unclear[0], given, paths) from None
    offers = sorted([*plain, *(offers[0] for _, offers in unclear)], key=lambda offer: -len(offer.results.frame))
    numbers = [offer.added["table"] for offer in offers]
    if len(offers) > _MOST_OFFERS:
        in_order = [way.options["table"] for way in error.ways if way.options["table"] in numbers]
        error.problem += f" The tables {listing(in_order, 20)} hold results; pick one with --table."
    raise _with_offers(error, offers, given, paths) from None


def _search(read: Callable[[Keywords], Results], given: Keywords, ways: Sequence[Way]) -> list[Offer]:
    """Best first. A way may lead to a further choice, whose ways are then tried in their turn."""
    order = itertools.count()
    queue: list[tuple[float, int, Keywords]] = []

    def add(options: Keywords, cost: float, further: Sequence[Way]) -> None:
        for way in further:
            behind = further[0].points - way.points
            heapq.heappush(queue, (cost + behind, next(order), with_added(options, way.options)))

    add({}, 0, ways)
    offers: dict[object, Offer] = {}
    for _ in range(_MOST_TRIALS):
        if not queue or len(offers) == _MOST_OFFERS:
            break
        cost, _, added = heapq.heappop(queue)
        try:
            results = read(with_added(given, added))
        except UnclearError as error:
            add(added, cost + _FURTHER_CHOICE, [w for w in error.ways if with_added(added, w.options) != added])
        except InputError:
            continue
        else:
            offers.setdefault(_outcome(results), Offer(added, results))
    return list(offers.values())


def _compares_something(results: Results) -> bool:
    return len(results.methods) > 1 or bool(results.test_sets)


def _outcome(results: Results) -> object:
    """Readings that give the same numbers in the same places are one, under whatever names."""
    frame = results.frame
    places = [pd.factorize(frame[role])[0].tobytes() for role in ("dataset", "method")]
    subjects = {own.subject_column for own in results.test_sets}
    return (
        results.metrics,
        len(results.levels),
        frozenset(subjects),
        *places,
        frame[results.metrics[0]].to_numpy().tobytes(),
    )
