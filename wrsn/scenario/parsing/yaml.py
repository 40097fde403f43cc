"""YAML 1.2 text to plain values and their lines. Nothing in it is ever run."""

import re
import unicodedata
import warnings
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarbool import ScalarBoolean

from wrsn.common.limits import MAX_NESTING, MAX_VALUES
from wrsn.errors import InputError, Problem
from wrsn.scenario.parsing.document import Key

# Text pasted from a web page or typed in an Asian layout has these. YAML takes them for letters.
_ODD = r"[\xa0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]"
_QUOTED_OR_COMMENT = re.compile(r"""(?<![^\s\[{,])(?:"[^"]*"|'[^']*'|#.*)""")
_AT_A_KEY = rf"(?:({_ODD})|[\w.-]+ *(?:({_ODD}) *:|:({_ODD})|(：)[^:]*$))"
_ODD_IN_BLOCK = re.compile(rf"[ -]*{_AT_A_KEY}")
_ODD_IN_FLOW = re.compile(rf"[\[{{,] *{_AT_A_KEY}")


def parse_yaml(text: str, name: str) -> tuple[Any, dict[Key, int]]:
    _check_spaces(text, name)
    lines: dict[Key, int] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_size(text, name)
            # Round-trip mode, since safe mode lets some duplicate keys pass.
            return _plain(YAML().load(text), (), lines), lines
    except InputError:
        raise
    except (YAMLError, ValueError, TypeError, AssertionError) as error:
        raise InputError(_unreadable(error, text, name)) from None


def _check_spaces(text: str, name: str) -> None:
    """Refuses an unusual space character where it breaks the structure.

    Inside a value, such as 45 m, it does no harm.
    """
    for number, typed in enumerate(text.split("\n"), 1):
        line = _QUOTED_OR_COMMENT.sub("''", typed)
        flow = re.search(r"(?:^|: |- ) *(?=[\[{])", line)
        found = _ODD_IN_BLOCK.match(line) or (flow and _ODD_IN_FLOW.search(line, flow.end()))
        if found:
            character = "".join(filter(None, found.groups()))
            cause = f"there is a {unicodedata.name(character).lower()} (U+{ord(character):04X}) in this line"
            remedy = (
                "Type a plain colon and a space." if character == "：" else "Type a plain space in its place."
            )
            raise InputError(Problem(f"{name}, line {number}", cause, remedy))


def _unreadable(error: Exception, text: str, name: str) -> Problem:
    mark = getattr(error, "problem_mark", None)
    place = f"{name}, line {mark.line + 1}" if mark else name
    cause = str(getattr(error, "problem", None) or error).partition("\n")[0]
    if isinstance(error, DuplicateKeyError):
        return Problem(
            place, cause.partition(" with value")[0].removeprefix("found "), "Keep only one of the two."
        )
    if mark and "\t" in "".join(text.splitlines()[mark.line : mark.line + 1]):
        return Problem(place, "YAML does not allow this tab", "Use spaces.")
    if start := getattr(error, "context_mark", None):
        cause += f" (in what begins on line {start.line + 1})"
    return Problem(
        place, f"this is not valid YAML: {cause}", "Check indentation, brackets, quotes and colons."
    )


def _check_size(text: str, name: str) -> None:
    """Measure the document with its aliases expanded, without building it."""
    anchored: dict[str, tuple[int, int]] = {}  # anchor -> values, depth
    open_collections: list[list[Any]] = []  # anchor, values before it, deepest level within
    values = 0
    for event in YAML().parse(text):
        depth, fault = len(open_collections), None
        if isinstance(event, events.AliasEvent):
            if any(event.anchor == anchor for anchor, _, _ in open_collections):
                fault = "this alias is inside what it stands for", "Remove it."
            size, height = anchored.get(event.anchor, (1, 0))
            values, depth = values + size, depth + height
        elif isinstance(event, events.NodeEvent):
            if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
                fault = "a scenario takes no YAML tags", "Remove the tag, or quote text that starts with '!'."
            if isinstance(event, events.CollectionStartEvent):
                depth += 1
                open_collections.append([event.anchor, values, depth])
            values += 1
        elif isinstance(event, events.CollectionEndEvent):
            anchor, before, depth = open_collections.pop()
            anchored[anchor] = values - before, depth - len(open_collections)
        if open_collections:
            open_collections[-1][2] = max(open_collections[-1][2], depth)

        if depth > MAX_NESTING:
            fault = f"values are nested deeper than the limit of {MAX_NESTING} levels", "Flatten them."
        if values > MAX_VALUES:
            fault = (
                f"with aliases expanded there are more values than the limit of {MAX_VALUES:,}",
                "Use fewer.",
            )
        if fault:
            raise InputError(Problem(f"{name}, line {event.start_mark.line + 1}", *fault))


def _plain(value: Any, key: Key, lines: dict[Key, int]) -> Any:
    if isinstance(value, dict | list):
        positions = getattr(getattr(value, "lc", None), "data", None) or {}
        items = {}
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            name = str(part) if isinstance(value, dict) else part
            if part in positions:
                lines[(*key, name)] = positions[part][0] + 1
            items[name] = _plain(item, (*key, name), lines)
        if isinstance(value, dict):
            return items
        lines.update(
            {(*key, item): lines.get((*key, row), 1) for row, item in items.items() if isinstance(item, str)}
        )
        return list(items.values())
    if value is None or isinstance(value, bool | ScalarBoolean):
        return None if value is None else bool(value)
    if isinstance(value, int):
        # An id is text: 007 is not 7.
        return str(value).zfill(getattr(value, "_width", 0) or 0) if key[-1:] == ("id",) else int(value)
    return float(value) if isinstance(value, float) else str(value)
