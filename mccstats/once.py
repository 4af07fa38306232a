"""A cache for functions of one object, which lasts no longer than the object does."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Owner = TypeVar("Owner")
Result = TypeVar("Result")


def once(function: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """Work a function out once for each object, and keep the result in that object, as `cached_property` does."""
    key = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def cached(owner: Owner) -> Result:
        kept: dict[str, Result] = vars(owner)
        if key not in kept:
            kept[key] = function(owner)
        return kept[key]

    return cached
