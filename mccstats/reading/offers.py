"""The readings that an error offers: what each compares, and the keywords or flags that select it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mccstats.display.words import count, listing, printable
from mccstats.errors import InputError, located
from mccstats.files import command_line
from mccstats.reading.options import as_assignments
from mccstats.results import UNNAMED_DATASET, UNNAMED_METRIC, Results

Keywords = dict[str, Any]

_ADDITIVE = ("method_col", "dataset_col", "repeat_col", "fold_col", "where", "exclude", "exclude_datasets")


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


class ChoiceNeededError(InputError):
    """The input can be read in the ways that `choices` has, and none clearly fits."""

    def __init__(self, cause: InputError, choices: Sequence[Offer], given: Keywords, paths: Sequence[str]) -> None:
        self.cause, self.choices = cause, choices
        self.readings = [with_added(given, offer.added) for offer in choices]
        calls = [_call(paths, keywords) for keywords in self.readings]
        self.offers = [f"{offer.compares}:\n{call}" for offer, call in zip(choices, calls, strict=True)]
        super().__init__(self.with_commands(calls))

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, (str(self),), {"readings": self.readings, "offers": self.offers}

    def with_commands(self, commands: Sequence[str]) -> str:
        """The message, with these commands for the choices."""
        lead = "This reading works:" if len(commands) == 1 else "These readings work; the likeliest is first:"
        numbered = enumerate(zip(self.choices, commands, strict=True), start=1)
        problem = located(self.cause.problem, self.cause.place)
        return "\n".join([f"{problem} {lead}", *(f"  {i}. {o.compares}\n     {c}" for i, (o, c) in numbered)])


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
