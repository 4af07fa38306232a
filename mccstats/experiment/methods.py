"""From a short name, an import path or an estimator to a `Method`."""

import ast
import hashlib
import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import clone, is_regressor

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.results.sheet import clean_text

_OURS = "mccstats.classifiers."
SHORT_NAMES: dict[str, tuple[str, dict[str, Any]]] = {
    "mcc-classifier": (_OURS + "MCCClassifier", {}),
    "mcc-bayes": (_OURS + "MCCBayesClassifier", {}),
    "svm-imba": (_OURS + "ImbalancedSVC", {}),
    "kernel-mcc": (_OURS + "KernelMCCClassifier", {}),
    "mcs-acc": (_OURS + "MonteCarloClassifier", {"metric": "accuracy"}),
    "mcs-oaerp": (_OURS + "MonteCarloClassifier", {"metric": "oaerp"}),
    "mcs-oarp": (_OURS + "MonteCarloClassifier", {"metric": "oarp"}),
    "mcs-mcc": (_OURS + "MonteCarloClassifier", {"metric": "mcc"}),
    "majority": ("sklearn.dummy.DummyClassifier", {}),
    "logistic": ("sklearn.linear_model.LogisticRegression", {"max_iter": 1000}),
    "naive-bayes": ("sklearn.naive_bayes.GaussianNB", {}),
    "knn": ("sklearn.neighbors.KNeighborsClassifier", {}),
    "svm": ("sklearn.svm.SVC", {}),
    "tree": ("sklearn.tree.DecisionTreeClassifier", {}),
    "random-forest": ("sklearn.ensemble.RandomForestClassifier", {}),
    "extra-trees": ("sklearn.ensemble.ExtraTreesClassifier", {}),
    "gradient-boosting": ("sklearn.ensemble.HistGradientBoostingClassifier", {}),
}
_SPEC = re.compile(
    r"(?:(?P<name>(?:[^=()]|\([^=()]*\))+)=)?\s*(?P<path>[\w.:-]+)\s*(?:\((?P<arguments>.*)\))?", re.DOTALL
)
_WITHOUT_EFFECT = ("n_jobs", "verbose", "memory")


@dataclass(frozen=True, eq=False)
class Method:
    """A named, unfitted estimator."""

    name: str
    estimator: Any

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(_settings(self.estimator).encode()).hexdigest()

    @cached_property
    def _open_parameters(self) -> tuple[list[str], list[str]]:
        own = {name: (name.rpartition("__")[2], value) for name, value in self.estimator.get_params().items()}
        seeds = [name for name, (last, value) in own.items() if last == "random_state" and value is None]
        return seeds, [name for name, (last, value) in own.items() if last == "n_jobs" and value is not None]

    def fresh(self, seed: int) -> Any:
        """A copy for one split: seeded wherever the user left a seed open, and on one core."""
        seeds, jobs = self._open_parameters
        return clone(self.estimator).set_params(**dict.fromkeys(seeds, seed), **dict.fromkeys(jobs, 1))


def resolve_methods(methods: Any) -> list[Method]:
    """From 'a,b', from a list of names and estimators, or from a dict of either."""
    if isinstance(methods, Mapping):
        found = [_method(spec, clean_text(name)) for name, spec in methods.items()]
    else:
        items = methods if isinstance(methods, list | tuple) else [methods]
        found = [_method(spec) for item in items for spec in (_split(item) if isinstance(item, str) else [item])]
    names = [method.name for method in found]
    if not found:
        raise InputError(f"No method was given. {choices('', SHORT_NAMES)}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two methods are named '{twice[0]}'. Name each, as in 'small=svm(C=0.1),large=svm(C=10)'.")
    return found


def _split(text: str) -> Iterator[str]:
    """At the commas outside brackets."""
    depth, start = 0, 0
    for i, letter in enumerate(text + ","):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and (not depth or i == len(text)):
            if piece := text[start:i].strip():
                yield piece
            start = i + 1


def _method(spec: Any, name: str | None = None) -> Method:
    if isinstance(spec, str):
        if not (match := _SPEC.fullmatch(spec.strip())):
            raise InputError(f"'{spec}' is not a method. Write a short name, or 'name=module.Class(parameter=value)'.")
        short = spec.strip()[match.start("path") :]
        name = name or clean_text(
            match["name"] or short[len(match["path"]) - len(re.split("[.:]", match["path"])[-1]) :]
        )
        spec = _build(match["path"], _literals(match["arguments"] or "", spec))
    elif isinstance(spec, Mapping):
        spec = _from_table(spec)
    name = name or type(spec).__name__
    if isinstance(spec, type) or not all(hasattr(spec, part) for part in ("fit", "predict", "get_params")):
        raise InputError(f"Method '{name}' is not a scikit-learn estimator: it needs fit, predict and get_params.")
    if hasattr(spec, "__sklearn_tags__") and is_regressor(spec):
        raise InputError(f"Method '{name}' is a regressor. Give a classifier.")
    return Method(name, spec)


def _literals(arguments: str, spec: str) -> dict[str, Any]:
    with suppress(SyntaxError, ValueError):
        call = ast.parse(f"f({arguments})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    raise InputError(
        f"In '{spec}', write parameters as name=value, with quotes around text: svm(C=10, kernel='linear')."
    )


def _from_table(table: Mapping[str, Any]) -> Any:
    """A TOML table: `use` names the estimator and the other keys are its parameters; or `steps` makes a pipeline."""
    if "steps" in table:
        steps = [_build(step, {}) if isinstance(step, str) else _from_table(step) for step in table["steps"]]
        samplers = any(hasattr(step, "fit_resample") for step in steps)
        return resolve_name(f"{'imblearn' if samplers else 'sklearn'}.pipeline.make_pipeline")(*steps)
    if not isinstance(table.get("use"), str):
        raise InputError("A method's table needs 'use', with a short name or an import path, or a list of 'steps'.")
    nested = {key: _from_table(v) for key, v in table.items() if isinstance(v, Mapping) and v.keys() & {"use", "steps"}}
    return _build(table["use"], {key: value for key, value in table.items() if key != "use"} | nested)


def _build(path: str, parameters: dict[str, Any]) -> Any:
    path, defaults = SHORT_NAMES.get(path.casefold().replace("_", "-"), (path, {}))
    if not re.search("[.:]", path):
        raise InputError(f"There is no method '{path}'. {choices(path, SHORT_NAMES, 20)} Or give an import path.")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = resolve_name(path)
        if hasattr(found, "get_params") and not isinstance(found, type):
            return clone(found).set_params(**parameters)
        return found(**defaults | parameters)
    except Exception as error:  # the user's own code runs here
        raise InputError(f"Cannot make the method '{path}': {type(error).__name__}: {error}") from error


def _settings(value: Any) -> str:
    """A text that changes with an estimator's parameters and with the user's code, but not with library releases."""
    if inspect.isclass(value) or inspect.isfunction(value):
        package = value.__module__.partition(".")[0]
        with suppress(OSError, TypeError):
            if package != "mccstats" and "-packages" not in inspect.getfile(value):
                return inspect.getsource(value)
        return f"{package}.{value.__qualname__}"
    if hasattr(value, "get_params"):
        defaults = {name: p.default for name, p in inspect.signature(type(value)).parameters.items()}
        given = {name: _settings(v) for name, v in value.get_params(deep=False).items() if name not in _WITHOUT_EFFECT}
        changed = {name: text for name, text in given.items() if text != _settings(defaults.get(name))}
        return f"{_settings(type(value))}{sorted(changed.items())}"
    if isinstance(value, Mapping):
        return str(sorted((str(key), _settings(item)) for key, item in value.items()))
    if isinstance(value, list | tuple | np.ndarray | range):
        return str([_settings(item) for item in value])
    if isinstance(value, set | frozenset):
        return str(sorted(map(_settings, value)))
    if isinstance(value, np.random.RandomState):
        return str(value.get_state())
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value.item() if isinstance(value, np.generic) else value))
