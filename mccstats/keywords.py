"""Showing each keyword that a function passes on, so that `help` and a notebook list them all."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def spelled_out(*receivers: type) -> Callable[[F], F]:
    """In the signature, replace `**options` by the fields of the dataclasses in which they end."""

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        parameters = {name: p for name, p in signature.parameters.items() if p.kind is not p.VAR_KEYWORD}
        for receiver in receivers:
            parameters |= {
                name: p for name, p in inspect.signature(receiver).parameters.items() if name not in parameters
            }
        vars(function)["__signature__"] = signature.replace(parameters=list(parameters.values()))
        return function

    return decorate
