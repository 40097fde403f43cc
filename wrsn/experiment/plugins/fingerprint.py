"""A description of a user's code that changes whenever the code, or a value that it uses, changes.

Source text is not enough: a notebook's classes have none, and `partial(Mine, level=0.3)` has the
same source for every level. Pickles will not do either, since they differ from process to process.
Functions count by their compiled code, which differs between minor versions of Python.
"""

import copyreg
import hashlib
import pickle
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from types import BuiltinFunctionType, CodeType, FunctionType, GetSetDescriptorType, ModuleType, NoneType
from typing import Any

from wrsn.experiment.plugins.neighbors import late_imports
from wrsn.experiment.plugins.ownership import installed_packages, is_own, unloaded_sources

# What Python notes on a class about where it stands in its file, or caches there on use.
_BOOKKEEPING = {
    "__firstlineno__",
    "__module__",
    "__doc__",
    "__slotnames__",
    "_abc_impl",
    "__annotations_cache__",
}

_PLAIN = (NoneType, str, int, float, complex, bytes, tuple)
_CONTAINERS = (list, set, frozenset, Mapping)


def fingerprint(code: object) -> str:
    """A digest of `code`, and of every function, class and value of the user's own that it refers to."""
    return _digest(code, installed_packages(code), into_sets=True)


def _digest(root: object, packages: Collection[str], into_sets: bool) -> str:
    digest, waiting = hashlib.sha256(), [root]
    seen: dict[int, tuple[int, object]] = {}  # holding a value keeps its id from being used again
    while waiting:
        value = waiting.pop()
        kind = type(value)
        is_own_kind = kind.__module__ != "builtins" and is_own(kind.__module__, packages)
        if id(value) in seen:
            digest.update(f"again {seen[id(value)][0]}\0".encode())
            continue
        if is_own_kind or not isinstance(value, _PLAIN):
            seen[id(value)] = len(seen), value
        text, parts = _describe(value, packages, into_sets)
        # A named tuple, an IntEnum or a subclass of dict has methods and attributes beside its contents.
        if is_own_kind and (isinstance(value, _PLAIN + _CONTAINERS) or _wraps(value)):
            parts = *parts, kind, getattr(value, "__dict__", None)
        digest.update(f"{text} of {len(parts)}\0".encode(errors="backslashreplace"))
        waiting += reversed(parts)
    return digest.hexdigest()


def _describe(value: Any, packages: Collection[str], into_sets: bool) -> tuple[str, tuple[Any, ...]]:
    """A text that stands for the value itself, and the further values that it holds."""
    if value is None or isinstance(value, str | int | float | complex):
        return repr(value), ()
    if isinstance(value, bytes):
        return f"bytes {hashlib.sha256(value).hexdigest()}", ()
    if isinstance(value, tuple):
        return "tuple", value
    if not isinstance(value, set | frozenset):
        return type(value).__name__, _parts(value, packages)
    # A set's own order differs between processes. The digests that order it stop at any objects in further
    # sets, since those can lead back to this one.
    if into_sets:
        return "set", tuple(sorted(value, key=lambda item: _digest(item, packages, into_sets=False)))
    return "set", tuple(sorted(repr(item) for item in value if isinstance(item, _PLAIN)))


def _parts(value: Any, packages: Collection[str]) -> tuple[Any, ...]:
    """What an object is made of."""
    if isinstance(value, ModuleType):
        own = is_own(value.__name__, packages)
        return value.__name__, *((k, v) for k, v in vars(value).items() if own and not k.startswith("__"))
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
    if isinstance(value, FunctionType):
        return _function_parts(value, packages)
    if isinstance(value, type):
        return _class_parts(value, packages)
    if isinstance(value, BuiltinFunctionType):  # `weights.get` is one too, and holds its dictionary
        return value.__qualname__, value.__self__
    if isinstance(value, GetSetDescriptorType):
        return (value.__qualname__,)
    if isinstance(value, list):
        return tuple(value)
    if isinstance(value, defaultdict):
        return value.default_factory, *value.items()
    if isinstance(value, Mapping):
        return tuple(value.items())
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, cached_property):
        return (value.func,)
    if _wraps(value):
        return (value.__wrapped__,)
    return _pickled_parts(value)


def _wraps(value: object) -> bool:
    return "__wrapped__" in dir(value)


def _class_parts(kind: type, packages: Collection[str]) -> tuple[Any, ...]:
    if not is_own(kind.__module__, packages):
        return kind.__module__, kind.__qualname__
    attributes = {name: value for name, value in vars(kind).items() if name not in _BOOKKEEPING}
    for name in ("__annotations__", "__annotate_func__"):
        if not attributes.get(name):  # asking a class that has no annotations leaves an empty one
            attributes.pop(name, None)
    return type(kind), kind.__bases__, *attributes.items()


def _function_parts(function: FunctionType, packages: Collection[str]) -> tuple[Any, ...]:
    closure = []
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name == "__classdict__":  # annotations hold their class's attributes, bookkeeping and all
            continue
        with suppress(ValueError):  # a variable that is not assigned yet
            closure.append(cell.cell_contents)
    if not is_own(function.__globals__.get("__name__"), packages):
        # A library's decorator holds the user's function in its closure.
        wrapped = [item for item in closure if isinstance(item, FunctionType)]
        return function.__module__, function.__qualname__, *wrapped
    names = sorted(_names(function.__code__) & function.__globals__.keys() - {"__name__"})
    used = [(name, function.__globals__[name]) for name in names]
    neighbors, others = late_imports(function, packages)
    imported = [_imported(name, packages) for name in others]
    if neighbors:
        imported += [(name, source.text) for name, source in sorted(neighbors.sources.items())]
        imported += sorted(neighbors.modules.items())
    values = function.__defaults__, function.__kwdefaults__, *vars(function).items()
    return function.__code__, *values, *closure, *used, *imported


def _imported(module: str, packages: Collection[str]) -> object:
    if module in sys.modules:
        return sys.modules[module]
    return [file.read_bytes() for file in unloaded_sources(module, packages)]


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _pickled_parts(value: Any) -> tuple[Any, ...]:
    reducer: Any = copyreg.dispatch_table.get(type(value))
    try:
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except (TypeError, ValueError, RuntimeError, pickle.PicklingError):
        return ()  # such as a lock or a file, which holds nothing that decides a result
    if isinstance(reduced, str):
        return (reduced,)
    return tuple(tuple(part) if isinstance(part, Iterator) else part for part in reduced)
