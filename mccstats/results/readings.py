"""Trying the ways that an unclear input leaves open, and offering those that work."""

import heapq
import itertools
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mccstats.display.words import count, listing, printable
from mccstats.errors import InputError
from mccstats.results.model import UNNAMED_DATASET, Results
from mccstats.results.options import as_assignments, as_list
from mccstats.tabular.documents import MiscutError, SeveralTablesError
from mccstats.tabular.ways import UnclearError, Way

Keywords = dict[str, Any]

MOST_OFFERS = 3
_MOST_TRIALS = 30  # after which each remaining table of a paper is still tried once
_FURTHER_CHOICE = 0.5  # points that a reading loses for each
_ADDITIVE = ("method_col", "dataset_col", "repeat_col", "fold_col", "where", "exclude", "exclude_datasets")


@dataclass(frozen=True)
class Offer:
    """A reading that was tried. `added` are the keywords that select it, beyond those that were given."""

    added: Keywords
    results: Results

    @property
    def flags(self) -> list[str]:
        words = []
        for keyword, value in self.added.items():
            flag = f"--{keyword.replace('_', '-')}"
            for one in value if isinstance(value, list) else [value]:
                words += [f"{flag}={one}"] if str(one).startswith("-") else [flag, str(one)]
        return words

    @property
    def compares(self) -> str:
        results = self.results
        methods, datasets = results.methods, results.datasets
        text = f"{count(len(methods), 'method')} ({listing(methods, 4)})"
        if datasets != [UNNAMED_DATASET]:
            text += f" on {count(len(datasets), 'dataset')} ({listing(datasets, 4)})"
        resamples = results.frame.groupby(["dataset", "method"], observed=True).size().max()
        text += f", with {count(int(resamples), 'resample')} each" if resamples > 1 else ""
        return printable(text if results.metrics == ("score",) else f"{text}, by {listing(results.metrics, 3)}")


class ChoiceNeededError(InputError):
    """The input can be read in the ways that `choices` has, and none clearly fits."""

    def __init__(self, problem: str, choices: Sequence[Offer], given: Keywords, paths: Sequence[str]) -> None:
        self.problem, self.choices = problem, choices
        self.readings = [with_added(given, offer.added) for offer in choices]
        calls = [
            _call(paths, Offer(_as_flags(keywords), offer.results))
            for keywords, offer in zip(self.readings, choices, strict=True)
        ]
        self.offers = [f"{offer.compares}:\n{call}" for offer, call in zip(choices, calls, strict=True)]
        super().__init__(self.with_commands(calls))

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, (str(self),), {"readings": self.readings, "offers": self.offers}

    def with_commands(self, commands: Sequence[str]) -> str:
        """The message, with these commands for the choices."""
        lead = "This reading works:" if len(commands) == 1 else "These readings work; the likeliest is first:"
        numbered = enumerate(zip(self.choices, commands, strict=True), start=1)
        return "\n".join([f"{self.problem} {lead}", *(f"  {i}. {o.compares}\n     {c}" for i, (o, c) in numbered)])


def _as_flags(keywords: Keywords) -> Keywords:
    listed = {
        k: [f"{a}={b}" for a, b in as_assignments(v, k, "")] for k, v in keywords.items() if isinstance(v, Mapping)
    }
    return {k: list(v) if isinstance(v, tuple | set) else v for k, v in (keywords | listed).items()}


def _call(paths: Sequence[str], offer: Offer) -> str:
    if not paths:
        return f"compare(results, {', '.join(f'{keyword}={value!r}' for keyword, value in offer.added.items())})"
    switches = [f"--{keyword}" for keyword, value in offer.added.items() if value is True]
    valued = Offer({keyword: value for keyword, value in offer.added.items() if value is not True}, offer.results)
    return printable(shlex.join(["mccstats", "compare", *paths, *switches, *valued.flags]))


def with_added(given: Keywords, added: Mapping[str, Any]) -> Keywords:
    """As on the command line, where a flag that takes several values adds to those before it."""
    merged = dict(given)
    for keyword, value in added.items():
        if keyword in _ADDITIVE:
            earlier = _as_flags({keyword: given.get(keyword, [])})[keyword]
            value = list(dict.fromkeys([*as_list(earlier), *as_list(value)]))
        merged[keyword] = value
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
    return ChoiceNeededError(error.problem, offers[:MOST_OFFERS], given, paths) if offers else InputError(str(error))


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
            plain += [Offer(dict(way.options), results)] * _compares_something(results)
    if len(plain) == 1 and not unclear and not miscut:
        return plain[0].results
    if not plain and len(unclear) == 1:
        raise _with_offers(*unclear[0], given, paths) from None
    offers = sorted([*plain, *(offers[0] for _, offers in unclear)], key=lambda offer: -len(offer.results.frame))
    numbers = [offer.added["table"] for offer in offers]
    if len(offers) > MOST_OFFERS:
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
        if not queue or len(offers) == MOST_OFFERS:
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
    return len(results.methods) > 1 or bool(results.predictions)


def _outcome(results: Results) -> object:
    """Readings that give the same numbers in the same places are one, under whatever names."""
    frame = results.frame
    places = frame.groupby(["dataset", "method"], observed=True, sort=False).ngroup().to_numpy()
    return len(results.methods), results.metrics, places.tobytes(), frame[results.metrics[0]].to_numpy().tobytes()
