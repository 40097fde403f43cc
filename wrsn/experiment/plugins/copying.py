"""Pickling a user's code so that each load gives a whole new copy, which shares nothing with the original.

cloudpickle alone does not. It hands back a class that the process already has, after overwriting its
attributes, and it parts a module from the globals of its functions.
"""

import builtins
import functools
import marshal
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import EnumType
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import cloudpickle

from wrsn.errors import InputError, Problem
from wrsn.experiment.plugins.neighbors import Neighbors, late_imports, neighbors_of
from wrsn.experiment.plugins.ownership import is_own

_PYTHON = f"{sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}"
_CACHED_FUNCTION = type(functools.cache(len))
_LOCKS = {type(threading.Lock()): threading.Lock, type(threading.RLock()): threading.RLock}


class _Call:
    """Stands in a pickle for the result of a call, which is made once for each load."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._recipe = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe


class Copier(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends by value whatever comes from the user's own modules, or from the installed `packages`.

    `imports` gathers the own modules that the functions sent so far import in their bodies.
    """

    def __init__(self, file: BytesIO, packages: Collection[str]) -> None:
        super().__init__(file)
        self.imports: set[str] = set()
        self._packages = packages
        self._modules: dict[int, _Call] = {}
        self._builtins: dict[Neighbors, _Call] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which a failure must give
            return _load_code, (_PYTHON, marshal.dumps(value))
        if type(value) is functools.cached_property:  # it holds a lock in Python 3.11
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if type(value) in _LOCKS:  # it guards the original, so the copy gets a new one
            return _LOCKS[type(value)], ()
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if not isinstance(name, str) or not is_own(name, self._packages):
            return self._reduce(value)
        if isinstance(value, ModuleType):
            contents = {key: item for key, item in vars(value).items() if key != "__builtins__"}
            return _same, (self._module(vars(value)),), contents, None, None, _fill
        if isinstance(value, _CACHED_FUNCTION):  # pickle would look it up by name
            return _cache_again, (value.__wrapped__, value.cache_parameters())
        with _by_value(name):
            return self._reduce(value)

    def _reduce(self, value: Any) -> Any:
        if isinstance(value, TypeVar):
            return self.dispatch_table[TypeVar](value)
        recipe = super().reducer_override(value)
        if recipe is NotImplemented:
            return recipe
        make, arguments, *filling = recipe
        if isinstance(value, FunctionType):
            return self._reduce_function(value, recipe)
        if not filling:  # one of Python's own types
            return recipe
        if isinstance(value, EnumType):
            return _reduce_enum(value, recipe)
        *definition, _tracking_id, extra = arguments  # with no id, cloudpickle makes a new class
        return make, (*definition, None, extra), *filling

    def _reduce_function(self, function: FunctionType, recipe: tuple[Any, ...]) -> tuple[Any, ...]:
        make, (code, basics, *others), state, _, _, set_state = recipe
        imported = None
        if is_own(function.__globals__.get("__name__"), self._packages):
            imported, modules = late_imports(function, self._packages)
            self.imports.update(modules)
            _refuse_subclasses(function)
        namespace = _Call(_fill, self._module(function.__globals__), basics)
        if (neighbors := neighbors_of(function)) is None:
            return make, (code, namespace, *others), state, None, None, set_state
        # cloudpickle would give it Python's own builtins, whose __import__ knows no neighbors.
        own_builtins = self._builtins.setdefault(neighbors, _Call(_new_builtins))
        arguments = own_builtins, code, namespace, *others
        return _new_function, arguments, (set_state, state, imported), None, None, _fill_function

    def _module(self, namespace: dict[str, Any]) -> _Call:
        """The one module, empty at first, that holds the copy of `namespace`."""
        return self._modules.setdefault(id(namespace), _Call(_new_module, str(namespace.get("__name__"))))


def _reduce_enum(enum: Any, recipe: tuple[Any, ...]) -> tuple[Any, ...]:
    """Pickles an enum as cloudpickle does, but with no tracking id.

    It keeps the members' aliases and attributes.
    """
    make, (bases, name, qualified_name, _, module, _, extra), (contents, slots), _, _, set_state = recipe
    members = enum.__members__
    values = {key: member.value for key, member in members.items()}
    attributes = {key: vars(member) for key, member in members.items()}
    state = {key: item for key, item in contents.items() if key not in members}, slots
    arguments = bases, name, qualified_name, values, module, None, extra
    return make, arguments, (set_state, state, attributes), None, None, _fill_enum


def _refuse_subclasses(function: FunctionType) -> None:
    if _uses_subclasses(function.__code__):
        cause = (
            f"{function.__qualname__} calls __subclasses__(), which in a run would find only the classes that"
            " the plug-in names"
        )
        raise InputError(Problem("plug-in", cause, "Keep the classes in a list instead."))


def _uses_subclasses(code: CodeType) -> bool:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return "__subclasses__" in code.co_names or any(map(_uses_subclasses, inner))


@contextmanager
def _by_value(name: str) -> Iterator[None]:
    if name not in sys.modules or name in cloudpickle.list_registry_pickle_by_value():
        yield
        return
    cloudpickle.register_pickle_by_value(sys.modules[name])
    try:
        yield
    finally:
        cloudpickle.unregister_pickle_by_value(sys.modules[name])


def _load_code(python: str, compiled: bytes) -> Any:
    """Loads compiled code, unless another version of Python compiled it.

    Such code could crash, or compute something else.
    """
    if python != _PYTHON:
        cause = f"its code was compiled by {python}, and a worker runs {_PYTHON}"
        raise InputError(Problem("plug-in", cause, "Use the same version of Python on every worker."))
    return marshal.loads(compiled)


def _new_module(name: str) -> ModuleType:
    return ModuleType(name)


def _new_builtins() -> dict[str, Any]:
    return dict(vars(builtins))


def _new_function(
    own_builtins: dict[str, Any], code: CodeType, namespace: dict[str, Any], *others: Any
) -> FunctionType:
    namespace["__builtins__"] = own_builtins
    return FunctionType(code, namespace, *others)


def _fill_function(function: FunctionType, filling: tuple[Any, ...]) -> None:
    set_state, state, neighbors = filling
    set_state(function, state)
    builtins = function.__globals__["__builtins__"] = cast(Any, function).__builtins__
    if neighbors is not None:
        builtins["__import__"] = neighbors


def _same(module: ModuleType) -> ModuleType:
    return module


def _fill(module: ModuleType, contents: dict[str, Any]) -> dict[str, Any]:
    vars(module).update(contents)
    return vars(module)


def _fill_enum(enum: Any, filling: tuple[Any, ...]) -> None:
    """Completes a copied enum. cloudpickle makes the members before their class has its __init__."""
    set_state, state, attributes = filling
    set_state(enum, state)
    for name, values in attributes.items():
        vars(getattr(enum, name)).update(values)


def _cache_again(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
