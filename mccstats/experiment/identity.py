"""A digest of all that an estimator is made of, which tells whether its earlier fits still stand.

A library's class or function counts by its name and the library's release. Anything else counts by its content: code,
and every constant, closure, helper and object that the code can reach.
"""

import copyreg
import dis
import hashlib
import inspect
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...), type(NotImplemented))
_KNOWN_BY_VERSION = {"numpy", "scipy", "sklearn", "pandas"}  # no user edits and reinstalls these
_READ_NO_FILES = {*_KNOWN_BY_VERSION, "mccstats", "imblearn"}
_WITHOUT_EFFECT = {"n_jobs", "verbose", "memory", "_random_state"}  # of a library's objects; a search seeds the last
_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__module__", "__slotnames__", "__firstlineno__", "_abc_impl"}
_BOOKKEEPING |= {"__annotations__", "__annotate_func__", "__annotations_cache__", "__static_attributes__"}
_BY_NAME = {"globals", "eval", "exec", "__import__"}
_CYCLE = "cycle"


@dataclass(frozen=True)
class Identity:
    """`digest` is None where some part cannot be looked into, such as an open file.

    `libraries` are the installed packages that the estimator uses, and `modules` the user's own modules.
    `own_code` says whether any of its code is the user's, in a module or not.
    """

    digest: str | None
    libraries: frozenset[str]
    modules: frozenset[str]
    own_code: bool

    @property
    def may_read_files(self) -> bool:
        return self.own_code or not self.libraries <= _READ_NO_FILES


def identify(estimator: Any) -> Identity:
    walk = _Walk()
    try:
        digest = walk.digest(clone(estimator))
    except Exception:  # the user's own code runs in a clone
        digest, walk.complete = "", False
    return Identity(
        digest if walk.complete else None, frozenset(walk.libraries), frozenset(walk.modules), walk.own_code
    )


def is_library(module: str | None) -> bool:
    """Whether a module is mccstats, installed, or Python's own."""
    package = (module or "").partition(".")[0]
    if package in ("", "__main__") or package not in sys.modules:
        return False
    file = _location(sys.modules[package])
    if package in sys.stdlib_module_names:
        return file is None or file.is_relative_to(Path(inspect.__file__).parent) or file.suffix != ".py"
    return package == "mccstats" or (file is not None and any(part.endswith("-packages") for part in file.parts))


def is_library_name(value: Any) -> bool:
    """Whether this very class or function is the one that a library has under its name."""
    module = getattr(value, "__module__", None)
    found: Any = sys.modules[str(module)] if module in sys.modules and is_library(module) else None
    for name in str(getattr(value, "__qualname__", "")).split("."):
        found = getattr(found, name, None)
    compiled = isinstance(value, type) and not value.__flags__ & (1 << 9)  # not a heap type, as NoneType is not
    return found is value or (compiled and is_library(module))


def _location(module: types.ModuleType) -> Path | None:
    file = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
    return Path(file) if file else None


@cache
def _release(package: str) -> str:
    """A digest of a package's version, and of its code, since a user's own may change under one version."""
    if package == "mccstats" or package in sys.stdlib_module_names:
        return ""
    module = sys.modules[package]
    digest = hashlib.sha256(str(getattr(module, "__version__", "")).encode())
    if package not in _KNOWN_BY_VERSION:
        files = [file for folder in vars(module).get("__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
        for file in files or filter(Path.is_file, filter(None, [_location(module)])):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _looks_names_up(function: types.FunctionType, names: list[str]) -> bool:
    """Whether it finds values by names that are known only as it runs. `names` are the globals that it loads."""
    steps = list(_instructions(function.__code__))
    used = {step.argval for step in steps if isinstance(step.argval, str)}
    in_query = not used.isdisjoint({"query", "eval"}) and any("@" in text for text in used)  # pandas reads '@name'
    return in_query or not _BY_NAME.isdisjoint(names) or "import_module" in used or {"sys", "modules"} <= used


def _imported_by(function: types.FunctionType) -> Iterator[types.ModuleType | str]:
    """The modules that a function imports as it runs, or the names of those that are missing."""
    steps = [step for step in _instructions(function.__code__) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            try:
                module = __import__(step.argval, function.__globals__, None, names.argval, level.argval)
            except ImportError:
                module = step.argval
            yield module


class _Walk:
    def __init__(self) -> None:
        self.libraries: set[str] = set()
        self.modules: set[str] = set()
        self.complete = True
        self.own_code = False
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each object, so that its id is not used again

    def digest(self, value: Any) -> str:
        if type(value) in _PLAIN:
            return ascii(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, _CYCLE
            try:
                kind, *parts = self._parts(value)
            except Exception:  # whatever cannot be pickled; the walk goes on, to find all the libraries
                kind, parts, self.complete = "unknown", [], False
            text = ascii([kind, *map(self.digest, parts)])
            self._seen[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        """A word for the kind of value, then the values that make it up."""
        if type(value) in (list, tuple):
            return [type(value).__name__, *value]
        if type(value) in (dict, types.MappingProxyType):
            return ["dict", *value.keys(), *value.values()]
        if type(value) in (set, frozenset):
            return ["set", *sorted(map(self.digest, value))]
        if type(value) is np.ndarray:
            return _parts_of_array(value)
        if isinstance(value, types.ModuleType):
            return self._parts_of_module(value)
        if isinstance(value, types.CodeType):
            signature = value.co_varnames, value.co_argcount, value.co_kwonlyargcount, value.co_flags
            return ["code", value.co_code, value.co_consts, value.co_names, value.co_freevars, signature]
        if isinstance(value, type | types.FunctionType) and is_library_name(value):
            return ["name", self._library(value.__module__), value.__qualname__]
        if isinstance(value, types.FunctionType):
            return self._parts_of_function(value)
        if isinstance(value, type):
            members = {name: member for name, member in vars(value).items() if name not in _BOOKKEEPING}
            return ["class", value.__qualname__, value.__bases__, members, self._own_module(value.__module__)]
        if isinstance(value, property):
            return ["property", value.fget, value.fset, value.fdel]
        if isinstance(value, cached_property):
            return ["cached property", value.func]
        if isinstance(value, staticmethod | classmethod):
            return [type(value).__name__, value.__func__]
        return self._parts_of_object(value)

    def _library(self, module: str) -> str:
        package = module.partition(".")[0]
        if package not in sys.stdlib_module_names:
            self.libraries.add(package)
        return f"{package} {_release(package)}"

    def _own_module(self, name: str | None) -> bytes:
        """Note a module of the user's. A compiled one counts by its file, since its code cannot be walked."""
        self.own_code |= not is_library(name)
        if name not in sys.modules or is_library(name):
            return b""
        self.modules.add(str(name))
        file = _location(sys.modules[str(name)])
        return hashlib.sha256(file.read_bytes()).digest() if file and file.suffix in (".so", ".pyd") else b""

    def _parts_of_module(self, module: types.ModuleType) -> list[Any]:
        if is_library(module.__name__):
            return ["library", self._library(module.__name__), module.__name__]
        members = {name: member for name, member in vars(module).items() if not name.startswith("__")}
        return ["module", members, self._own_module(module.__name__)]

    def _parts_of_function(self, function: types.FunctionType) -> list[Any]:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        own = [function.__defaults__, function.__kwdefaults__, cells, vars(function)]
        space = function.__globals__
        if is_library(home := space.get("__name__")):  # a function that a library made, such as a decorator's wrapper
            return ["made", self._library(str(home)), function.__qualname__, function.__code__, *own]
        names = [
            step.argval for step in _instructions(function.__code__) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
        ]
        self.complete &= not _looks_names_up(function, names)
        reached = {name: space[name] for name in names if name in space}
        return ["function", function.__code__, *own, reached, [*_imported_by(function)], self._own_module(home)]

    def _parts_of_object(self, value: Any) -> list[Any]:
        kind = type(value)
        if hasattr(kind, "get_params") and hasattr(value, "__dict__"):
            return ["estimator", kind, sorted(self._settings(value).items())]
        reducer: Any = copyreg.dispatch_table.get(kind)
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(reduced, str):  # a compiled or wrapped function, which is pickled by its name
            home = getattr(value, "__module__", None) or kind.__module__
            source = self._library(home) if is_library(home) else self._own_module(home)
            return ["named", reduced, source, getattr(value, "__wrapped__", None)]
        maker, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
        if isinstance(state, dict) and kind.__module__.startswith("scipy."):
            state = {name: part for name, part in state.items() if name not in _WITHOUT_EFFECT}
        return ["object", maker, arguments, state, list(items or ()), list(pairs or ())]

    def _settings(self, estimator: Any) -> dict[str, Any]:
        """Give the attributes that differ from their defaults, so that a parameter added later changes no identity."""
        kind = type(estimator)
        defaults = {name: parameter.default for name, parameter in inspect.signature(kind).parameters.items()}
        ignored = _WITHOUT_EFFECT if is_library_name(kind) else set()
        return {
            name: value
            for name, value in vars(estimator).items()
            if name not in ignored and (name not in defaults or self.digest(value) != self.digest(defaults[name]))
        }


def _parts_of_array(values: np.ndarray) -> list[Any]:
    if values.dtype.names:  # the bytes between fields are arbitrary
        return ["records", *(values[name] for name in values.dtype.names)]
    content = values.tolist() if values.dtype.kind in "OT" else hashlib.sha256(values.tobytes()).digest()
    return ["array", str(values.dtype), values.shape, content]
