"""Messages that differ only in their numbers, such as seed and time, are one message."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"0x[0-9a-f]+|-?\d[\d.,]*(?:e[-+]?\d+)?(?: (?:ms|s|min|h|d|y)\b)?")


def gist(message: str) -> str:
    return _NUMBER.sub("#", message)


def tally(messages: Iterable[str]) -> list[tuple[str, int]]:
    """The first message of each kind, and how many are like it."""
    kinds: dict[str, tuple[str, int]] = {}
    for message in messages:
        first, count = kinds.get(kind := gist(message), (message, 0))
        kinds[kind] = first, count + 1
    return list(kinds.values())
