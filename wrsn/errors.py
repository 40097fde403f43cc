"""The two ways in which work is refused or fails, and the checks of a function's arguments."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Integral


@dataclass(frozen=True)
class Problem:
    """One fault in the user's input: where it is, what is wrong, and what to do about it."""

    place: str
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause.rstrip('.')}. {self.remedy}"


class InputError(ValueError):
    """Bad input. The message gives the place, the cause and the remedy of every problem that was found.

    Args:
        *problems: the problems, which it keeps as `problems`.
    """

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RunError(RuntimeError):
    """A run could not finish. The message names the strategy, the seed and the simulated time."""


class MissingFontWarning(UserWarning):
    """A figure has characters that no installed font can draw."""


class InputWarning(UserWarning):
    """Input that is used, but may not mean what the user thinks."""


def warn_of(doubts: Iterable[Problem], stacklevel: int) -> None:
    """Raises an `InputWarning` for each problem.

    `stacklevel` counts from the caller, as for `warnings.warn`.
    """
    for doubt in doubts:
        warnings.warn(str(doubt), InputWarning, stacklevel=stacklevel + 1)


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    if nearest := get_close_matches(name.lower(), names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Use one of: {', '.join(names)}."


def whole_number(value: object, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(Problem(name, f"{value!r} is not allowed", f"Give a whole number from {least} up."))
    return int(value)


class NothingToDraw(InputError):
    """The results hold nothing for a figure. A full report leaves such a figure out without complaint."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(Problem("figure", cause, remedy))
