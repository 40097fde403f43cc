"""Symbols in plain letters, for a terminal or a pipe whose encoding lacks them."""

import codecs
import io
import sys
import unicodedata

_HANDLER = "wrsn-spelled"
_PLAIN = {
    "≥": ">=", "≤": "<=", "×": "x", "−": "-", "–": "-", "…": "...", "∞": "inf", "±": "+/-", "·": "*",
    "µ": "u", "μ": "u", "²": "^2", "⁴": "^4", "°": " deg", "′": "'", "λ": "lambda", "Λ": "Lambda",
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
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


def _spelled(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    match unicodedata.name(character, "").split():
        case ["GREEK", "SMALL", "LETTER", name]:
            return name.lower()
        case ["GREEK", "CAPITAL", "LETTER", name]:
            return name.title()
    return character.encode("ascii", "backslashreplace").decode("ascii")


codecs.register_error(_HANDLER, _spell)
