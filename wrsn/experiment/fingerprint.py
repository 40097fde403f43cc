"""A description of a user's code that changes whenever the code, or a value that it uses, changes.

Source text is not enough: a notebook's classes have none, and `partial(Mine, level=0.3)` has the
same source for every level. Pickles will not do either, since they differ from process to process.
"""

import copyreg
import hashlib
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, GetSetDescriptorType, ModuleType
from typing import Any

_STANDARD_LIBRARY = Path(copyreg.__file__).parent

# What Python notes on a class about where it stands in its file, or caches there on use.
_BOOKKEEPING = {"__firstlineno__", "__module__", "__doc__", "__slotnames__", "_abc_impl"}


def fingerprint(code: object) -> str:
    """A digest of `code`, and of every function, class and value of the user's own that it refers to."""
    digest = hashlib.sha256()
    for part in _describe(code, {}):
        digest.update(part if isinstance(part, bytes) else part.encode(errors="backslashreplace"))
        digest.update(b"\0")
    return digest.hexdigest()


def is_own(module: str | None) -> bool:
    """Whether a module is the user's own work, as opposed to Python, wrsn or an installed package."""
    if module == "__main__" or module not in sys.modules:
        return True
    file = getattr(sys.modules[module], "__file__", None)
    if file is None or module.partition(".")[0] == "wrsn":
        return False
    path = Path(file)
    installed = path.is_relative_to(_STANDARD_LIBRARY) or {"site-packages", "dist-packages"} & set(path.parts)
    return path.suffix == ".py" and not installed


def _describe(value: Any, seen: dict[int, Any]) -> Iterator[str | bytes]:
    if value is None or isinstance(value, str | int | float | complex):
        yield repr(value)
    elif isinstance(value, bytes):
        yield value
    elif isinstance(value, tuple):
        yield f"tuple of {len(value)}"
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, set | frozenset):
        yield from sorted(map(fingerprint, value))
    elif id(value) in seen:
        yield f"again {seen[id(value)][0]}"
    else:
        seen[id(value)] = len(seen), value  # holding the value keeps its id from being used again
        yield type(value).__name__
        yield from _describe(_parts(value), seen)


def _parts(value: Any) -> tuple[Any, ...]:
    """What an object is made of."""
    if isinstance(value, ModuleType):
        own = is_own(value.__name__)
        return value.__name__, *((k, v) for k, v in vars(value).items() if own and not k.startswith("__"))
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_varnames
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, type):
        if not is_own(value.__module__):
            return value.__module__, value.__qualname__
        return value.__bases__, *((k, v) for k, v in vars(value).items() if k not in _BOOKKEEPING)
    if isinstance(value, BuiltinFunctionType | GetSetDescriptorType):
        return (value.__qualname__,)
    if isinstance(value, list):
        return tuple(value)
    if isinstance(value, Mapping):
        return tuple(value.items())
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, cached_property):
        return (value.func,)
    if "__wrapped__" in dir(value):
        return (value.__wrapped__,)
    return _pickled_parts(value)


def _function_parts(function: FunctionType) -> tuple[Any, ...]:
    closure = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that is not assigned yet
            closure.append(cell.cell_contents)
    if not is_own(function.__globals__.get("__name__")):
        # A library's decorator holds the user's function in its closure.
        wrapped = [item for item in closure if isinstance(item, FunctionType)]
        return function.__module__, function.__qualname__, *wrapped
    names = sorted(_names(function.__code__) & function.__globals__.keys() - {"__name__"})
    used = [(name, function.__globals__[name]) for name in names]
    return function.__code__, function.__defaults__, function.__kwdefaults__, *closure, *used


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _pickled_parts(value: Any) -> tuple[Any, ...]:
    reducer: Any = copyreg.dispatch_table.get(type(value))
    try:
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except TypeError:
        return ()  # such as a lock or a file, which holds nothing that decides a result
    if isinstance(reduced, str):
        return (reduced,)
    return tuple(tuple(part) if isinstance(part, Iterator) else part for part in reduced)
