"""An extension of Griffe, which reads the docstrings for the pages of the Python API."""

from collections.abc import Iterator
from importlib import import_module

import griffe


class DefaultsAsValues(griffe.Extension):
    """Shows `fuzzifier=2.0` in a signature where the source has `fuzzifier=FUZZIFIER`."""

    def on_package(self, *, pkg: griffe.Module, **_: object) -> None:
        for function in functions_in(pkg):
            for parameter in function.parameters:
                default = parameter.default
                if isinstance(default, griffe.ExprName) and default.name.isupper():
                    value = getattr(import_module(function.module.path), default.name)
                    if isinstance(value, int | float | str | tuple):
                        parameter.default = repr(value)


def functions_in(parent: griffe.Object) -> Iterator[griffe.Function]:
    for member in parent.members.values():
        if isinstance(member, griffe.Function):
            yield member
        elif isinstance(member, griffe.Module | griffe.Class):
            yield from functions_in(member)
