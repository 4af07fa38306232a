"""Trying the ways that an unclear input leaves open, and offering those that work, with their keywords or flags."""

import heapq
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mccstats.display.words import count, listing, printable
from mccstats.errors import InputError, OffersError, located
from mccstats.files import command_line
from mccstats.reading.formats.documents import MiscutError, SeveralTablesError
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import as_assignments
from mccstats.results import UNNAMED_DATASET, UNNAMED_METRIC, Results

Keywords = dict[str, Any]

_ADDITIVE = ("method_col", "dataset_col", "repeat_col", "fold_col", "where", "exclude", "exclude_datasets")
_MOST_OFFERS = 3
_MOST_TRIALS = 30
_FURTHER_CHOICE = 0.5  # points that a reading loses for each


@dataclass(frozen=True)
class Offer:
    """A reading that was tried. `added` are the keywords that select it, beyond those that were given."""

    added: Keywords
    results: Results

    @property
    def flags(self) -> list[str]:
        return _as_flags(self.added)

    @property
    def compares(self) -> str:
        results = self.results
        methods, datasets = results.methods, results.datasets
        text = f"{count(len(methods), 'method')} ({listing(methods, 4)})"
        if datasets != [UNNAMED_DATASET]:
            text += f" on {count(len(datasets), 'dataset')} ({listing(datasets, 4)})"
        resamples = results.frame.groupby(["dataset", "method"], observed=True).size().max()
        text += f", with {count(int(resamples), 'resample')} each" if resamples > 1 else ""
        text += f", at {count(len(results.levels), 'level')} ({listing(results.levels, 4)})" if results.levels else ""
        if subjects := next((own.subject_column for own in results.test_sets if own.subject_column), None):
            text += f", with each '{subjects}' as one unit"
        text += f", where {listing(self.added['where'])}" if self.added.get("where") else ""
        return printable(text if results.metrics == (UNNAMED_METRIC,) else f"{text}, by {listing(results.metrics, 3)}")


class ChoiceNeededError(OffersError):
    """The input can be read in the ways that `choices` has, and none clearly fits."""

    def __init__(self, cause: InputError, choices: Sequence[Offer], given: Keywords, paths: Sequence[str]) -> None:
        self.cause, self.choices = cause, choices
        self.readings = [with_added(given, offer.added) for offer in choices]
        calls = [_call(paths, keywords) for keywords in self.readings]
        self.offers = [f"{offer.compares}:\n{call}" for offer, call in zip(choices, calls, strict=True)]
        lead = "This reading works:" if len(choices) == 1 else "These readings work; the likeliest is first:"
        super().__init__(f"{located(cause.problem, cause.place)} {lead}", [offer.compares for offer in choices], calls)


def _call(paths: Sequence[str], keywords: Keywords) -> str:
    if paths:
        return printable(command_line("mccstats", "compare", *paths, *_as_flags(keywords)))
    return f"compare(results, {', '.join(f'{keyword}={value!r}' for keyword, value in keywords.items())})"


def _as_flags(keywords: Keywords) -> list[str]:
    words = []
    for keyword, value in keywords.items():
        flag = f"--{keyword.replace('_', '-')}"
        if value is True:
            words.append(flag)
            continue
        for text in _as_texts(value):
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def _as_texts(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{left}={right}" for left, right in as_assignments(value, "", "")]
    return list(map(str, value)) if isinstance(value, list | tuple | set) else [str(value)]


def with_added(given: Keywords, added: Mapping[str, Any]) -> Keywords:
    """As on the command line, where a flag that takes several values adds to those before it."""
    merged = {**given, **added}
    for keyword in added.keys() & _ADDITIVE:
        merged[keyword] = list(dict.fromkeys([*_as_texts(given.get(keyword, [])), *_as_texts(added[keyword])]))
    return merged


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
