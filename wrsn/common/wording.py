"""Plurals and lists in prose."""

import unicodedata
from collections.abc import Iterable, Sequence


def counted(number: int, one: str, many: str | None = None) -> str:
    """A number with its noun, such as "1 run" or "1,200 runs"."""
    noun = one if number == 1 else many or f"{one}s"
    return f"{number:,} {noun}"


def listed(items: Iterable[str], word: str = "and") -> str:
    """Distinct items as "a, b and c"."""
    *most, last = dict.fromkeys(items)
    return f"{', '.join(most)} {word} {last}" if most else last


def in_sentence(title: str) -> str:
    """A title as it reads inside a sentence. An abbreviation and a person's name keep their capitals."""
    first_word = title.partition(" ")[0]
    if first_word[1:2].isupper() or first_word.endswith("'s"):
        return title
    return title[:1].lower() + title[1:]


def name_some(noun: str, ids: Sequence[str], rows: Iterable[int], most: int = 10) -> str:
    """A few of many items by name, such as "nodes 4, 7 and 12 more"."""
    names = [ids[row] for row in rows]
    text = f"{noun if len(names) == 1 else f'{noun}s'} {', '.join(names[:most])}"
    if len(names) > most:
        text += f" and {len(names) - most} more"
    return text


def is_wide(character: str) -> bool:
    """Whether a character takes the room of two letters, as Chinese, Japanese and Korean ones do."""
    return unicodedata.east_asian_width(character) in ("W", "F")


def printed_width(text: str) -> int:
    """The width of a text on a terminal, in letters."""
    return len(text) + sum(map(is_wide, text))


def one_line(text: object) -> str:
    """A user's text with line breaks and control characters turned into spaces."""
    return "".join(character if character.isprintable() else " " for character in str(text))
