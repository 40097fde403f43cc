"""How the parts of the search are compiled."""

from collections.abc import Callable
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Marks a function that compiled code may call.

    To Python it stays a plain function. It cannot make arrays, which spares it the counting of references.
    """
    return register_jitable(_nrt=False, error_model="numpy")(function)


def entry_point(function: _Function, *parts: Any) -> _Function:
    """Compiles a function that Python calls.

    That happens at its first call, and the result is kept on disk. `parts` has a function or class from each
    other file that it is compiled from.
    """
    register_jitable(error_model="numpy")(function)
    sources = b"".join(Path(getfile(part)).read_bytes() for part in (function, *parts))
    digest = sha256(sources).hexdigest()

    def call(*arguments: Any) -> Any:
        # Numba's cache notices a change to this file, or to what this closure holds, but to no other file.
        _ = digest
        return function(*arguments)

    try:
        return cast(_Function, njit(cache=True)(call))
    except RuntimeError:  # Numba can write neither beside this file nor in the user's cache folder
        return cast(_Function, njit(call))
