"""Writing to the terminal so that a user's text stays text."""

import codecs
import io
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console

from wrsn.errors import InputWarning, MissingFontWarning

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FILE_WIDTH = 200
_SPANS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))


def printable(text: str) -> str:
    """`text` with its control characters spelled out, so that none can steer the terminal."""
    return as_shown(_CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text))


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup, and does not squeeze its tables when writing to a file."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = _FILE_WIDTH
    return made


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Shows our own warnings as messages, without the line of source that Python would add."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        is_from_a_run = category is UserWarning and Path(__file__).parents[1] in Path(where[0]).parents
        if is_from_a_run or category in (InputWarning, MissingFontWarning):
            print(printable(f"Warning: {message}"), file=sys.stderr)
        else:
            usual(message, category, *where, **more)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


def time_unit(seconds: float) -> tuple[str, int]:
    """The unit in which to print a time like this one, and its size in seconds."""
    return next((span for span in _SPANS if seconds >= 2 * span[1]), _SPANS[-1])


_HANDLER = "wrsn-spelled"
_PLAIN = {
    "≥": ">=", "≤": "<=", "×": "x", "−": "-", "–": "-", "…": "...", "∞": "inf", "±": "+/-", "·": "*",
    "µ": "u", "μ": "u", "²": "^2", "⁴": "^4", "°": " deg", "′": "'", "λ": "lambda", "Λ": "Lambda",
    "α": "alpha", "β": "beta", "σ": "sigma",
}  # fmt: skip


def spell_out_on_streams() -> None:
    """From now on, standard output and standard error spell out what they cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def as_shown(text: str) -> str:
    """`text` as standard output will show it, for a table that must know its width."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, _HANDLER).decode(encoding)


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    plain = error.object[error.start : error.end].translate(str.maketrans(_PLAIN))
    return plain.encode("ascii", "backslashreplace").decode("ascii"), error.end


codecs.register_error(_HANDLER, _spell)
