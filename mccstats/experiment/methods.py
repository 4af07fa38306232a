"""From a short name, an import path, an estimator or a crossing of factors to a `Method`."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import cloudpickle
from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.experiment.identity import Identity, identify
from mccstats.experiment.outputs import COLUMNS
from mccstats.limits import MAX_METHODS, within
from mccstats.metrics.catalog import known_metric
from mccstats.sheets.headings import role_of, squash
from mccstats.sheets.sheet import clean_text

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
_NOTHING = ("none", "passthrough")
_HOLD_LABELS = ("class_weight", "sampling_strategy")  # where they are dicts
_ARE_LABELS = ("pos_label", "constant", "outlier_label")


@dataclass(frozen=True, eq=False)
class Method:
    """A named, unfitted estimator. `levels` has its level of each factor."""

    name: str
    estimator: Any
    levels: dict[str, str] = field(default_factory=dict)

    @cached_property
    def identity(self) -> Identity:
        return identify(self.estimator)

    @cached_property
    def pickled(self) -> bytes:
        """The estimator as bytes, with the user's own code in them, so that a worker runs what `identity` saw."""
        own = [sys.modules[name] for name in self.identity.modules - {"__main__"}] if self.identity.digest else []
        own = [module for module in own if module.__name__ not in cloudpickle.list_registry_pickle_by_value()]
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(self.estimator))
        except Exception as error:  # the user's own code runs here
            raise InputError(
                f"Method '{self.name}' cannot be sent to a worker process ({error}). Open files and connections in fit."
            ) from error
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)

    @cached_property
    def tags(self) -> Tags | None:
        """What the estimator tells scikit-learn that it can take, if it tells."""
        return get_tags(self.estimator) if isinstance(self.estimator, BaseEstimator) else None

    @cached_property
    def names_labels(self) -> bool:
        """Whether a parameter may speak of particular labels, as class weights do."""
        return any(_names_labels("", part.get_params(deep=False)) for part in parts_of(self.estimator))

    @cached_property
    def _open_parameters(self) -> tuple[list[str], list[str]]:
        own = {name: (name.rpartition("__")[2], value) for name, value in self.estimator.get_params().items()}
        seeds = [name for name, (last, value) in own.items() if last == "random_state" and value is None]
        return seeds, [name for name, (last, value) in own.items() if last == "n_jobs" and value is not None]

    def fresh(self, seed: int) -> Any:
        """A copy for one split: seeded wherever the user left a seed open, and on one core."""
        seeds, jobs = self._open_parameters
        model = clone(self.estimator)
        if seeds or jobs:
            model.set_params(**dict.fromkeys(seeds, seed), **dict.fromkeys(jobs, 1))
        return model


def _names_labels(parameter: str, value: Any) -> bool:
    """Whether this parameter's value may name a class's label. Grids of parameters are searched too."""
    last = parameter.rpartition("__")[2]
    if isinstance(value, list | tuple):
        return any(_names_labels(parameter, item) for item in value)
    if isinstance(value, Mapping):
        return last in _HOLD_LABELS or any(_names_labels(str(key), item) for key, item in value.items())
    scorer_options = getattr(value, "_kwargs", None) or getattr(value, "options", None)
    return (last in _ARE_LABELS and value is not None) or (
        isinstance(scorer_options, dict) and _names_labels("", scorer_options)
    )


def parts_of(value: Any) -> Iterator[Any]:
    """Every estimator in this one that a fit would fit, the candidates of a search among them."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from parts_of(item)
    elif hasattr(type(value), "get_params") and hasattr(value, "fit") and not isinstance(value, FrozenEstimator):
        yield value
        yield from parts_of(value.get_params(deep=False))


def resolve_methods(methods: Any) -> list[Method]:
    """The methods in a text such as 'a,b', in a list of names and estimators, or in a dict of either."""
    return [as_method(name, estimator) for name, estimator in named_estimators(methods)]


def checked_methods(methods: list[Method]) -> list[Method]:
    if not methods:
        raise InputError(f"No method was given. {choices('', SHORT_NAMES)}")
    if twice := [name for name, n in Counter(method.name for method in methods).items() if n > 1]:
        raise InputError(f"Two methods are named '{twice[0]}'. Name each, as in 'small=svm(C=0.1),large=svm(C=10)'.")
    return methods


def named_estimators(given: Any) -> list[tuple[str, Any]]:
    """Each name and estimator in what `resolve_methods` takes. They need not be classifiers, and 'none' is None."""
    if isinstance(given, Mapping):
        return [_named(spec, clean_text(name)) for name, spec in given.items()]
    items = given if isinstance(given, list | tuple) else [given]
    return [_named(spec) for item in items for spec in (_split(item) if isinstance(item, str) else [item])]


def _split(text: str) -> Iterator[str]:
    """Split a list of methods at the commas outside brackets."""
    depth, start = 0, 0
    for i, letter in enumerate(text + ","):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and (not depth or i == len(text)):
            if piece := text[start:i].strip():
                yield piece
            start = i + 1


def _named(spec: Any, name: str | None = None) -> tuple[str, Any]:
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
    return name or (_NOTHING[0] if spec is None else type(spec).__name__), spec


def as_method(name: str, spec: Any, levels: dict[str, str] | None = None) -> Method:
    predicts = hasattr(spec, "predict") or isinstance(spec, ClassifierMixin)  # a stack has predict only once fitted
    if isinstance(spec, type) or not (predicts and hasattr(spec, "fit") and hasattr(spec, "get_params")):
        raise InputError(f"Method '{name}' is not a scikit-learn estimator: it needs fit, predict and get_params.")
    if hasattr(spec, "__sklearn_tags__") and is_regressor(spec):
        raise InputError(f"Method '{name}' is a regressor. Give a classifier.")
    return Method(name, spec, levels or {})


def _literals(arguments: str, spec: str) -> dict[str, Any]:
    with suppress(SyntaxError, ValueError):
        call = ast.parse(f"f({arguments})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    raise InputError(
        f"In '{spec}', write parameters as name=value, with quotes around text: svm(C=10, kernel='linear')."
    )


def _from_table(table: Mapping[str, Any]) -> Any:
    """Build the estimator of a TOML table.

    `use` names it and the other keys are its parameters, or else `steps` makes a pipeline.
    """
    if "steps" in table:
        steps = [_named(step)[1] for step in table["steps"]]
        return make_pipeline([step for step in steps if step is not None], always=True)
    if not isinstance(table.get("use"), str):
        raise InputError("A method's table needs 'use', with a short name or an import path, or a list of 'steps'.")
    return _build(table["use"], {key: _parameter(value) for key, value in table.items() if key != "use"})


def _parameter(value: Any) -> Any:
    """Build a parameter's value from TOML, where a table is an estimator or a dict.

    TOML's keys are always text, so whole numbers are turned back into labels.
    """
    if not isinstance(value, Mapping):
        return value
    if value.keys() & {"use", "steps"}:
        return _from_table(value)
    return {int(key) if re.fullmatch("-?[0-9]+", str(key)) else key: item for key, item in value.items()}


def make_pipeline(steps: list[Any], *, always: bool = False) -> Any:
    """A pipeline of the steps. If one resamples it is imbalanced-learn's, which allows no pipeline as a step."""
    if len(steps) == 1 and not always:
        return steps[0]
    flat = [inner for step in steps for _, inner in getattr(step, "steps", [("", step)])]
    if samplers := any(hasattr(step, "fit_resample") for step in flat):
        steps = flat
    return resolve_name(f"{'imblearn' if samplers else 'sklearn'}.pipeline.make_pipeline")(*steps)


def _build(path: str, parameters: dict[str, Any]) -> Any:
    if path.casefold() in _NOTHING:
        return None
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


def crossed_methods(factors: Any) -> list[Method]:
    """A pipeline for each combination, with a step from each factor in turn. The last factor holds the classifiers."""
    if not isinstance(factors, Mapping) or len(factors) < 2:
        raise InputError("'factors' needs two or more tables of levels, such as 'resampler' and then 'classifier'.")
    levels = {clean_text(factor): named_estimators(given) for factor, given in factors.items()}
    for factor, own in levels.items():
        taken = (
            squash(factor) in map(squash, COLUMNS) or role_of(factor) not in (None, "method") or known_metric(factor)
        )
        if taken or not factor[:1].isalpha():
            raise InputError(f"The results cannot have a column '{factor}' for a factor. Give it another name.")
        if not own:
            raise InputError(f"The factor '{factor}' has no levels. Give it some, as for 'methods'.")
    within(prod(map(len, levels.values())), MAX_METHODS, "methods", "factors", "Give fewer levels.")
    methods = []
    for combination in product(*levels.values()):
        names = [name for name, _ in combination]
        steps = [step for _, step in combination if step is not None]
        estimator = make_pipeline(steps) if combination[-1][1] is not None else None
        methods.append(as_method(" + ".join(names), estimator, dict(zip(levels, names, strict=True))))
    return methods
