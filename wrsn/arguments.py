"""Checking the arguments of public functions."""

from numbers import Integral

from wrsn.errors import InputError, Problem


def whole_number(value: object, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(Problem(name, f"{value!r} is not allowed", f"Give a whole number from {least} up."))
    return int(value)
