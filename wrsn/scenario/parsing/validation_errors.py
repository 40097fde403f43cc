"""pydantic's errors in this project's words: place, cause and remedy."""

import re
from collections.abc import Callable

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from wrsn.common.declarations import sections_of
from wrsn.common.wording import listed
from wrsn.errors import Problem, suggest
from wrsn.models.transfer import TRANSFER_MODELS, TRANSFERS_AND_PLUGIN
from wrsn.scenario.parsing.document import Document, Key

_LIMITS = {
    "greater_than": "above",
    "greater_than_equal": "of at least",
    "less_than": "below",
    "less_than_equal": "up to the limit of",
}
_WANTED = {
    "bool_type": "true or false",
    "string_type": "text",
    "dict_type": "keys with values, as `key: value`",
    "model_type": "keys with values, as `key: value`",
    "tuple_type": "a list, as [a, b]",
    "list_type": "a list, as [a, b]",
}


def problems_in(
    error: ValidationError, model: type[BaseModel], document: Document, key_of: Callable[[Key], Key] = tuple
) -> list[Problem]:
    problems = []
    for fault in error.errors():
        # pydantic's path also names the alternative that it tried, which the user never typed.
        path = fault["loc"]
        key = tuple(
            part
            for before, part in zip(("", *path), path, strict=False)
            if part not in ("constant", "points", "[key]")
            and not (before == "transfer" and part in TRANSFERS_AND_PLUGIN)
        )
        problems.append(document.problem(key_of(key), *_words(fault, model)))
    return problems


def _words(fault: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    kind, context, path = fault["type"], fault.get("ctx", {}), fault["loc"]
    shown = "nothing" if fault["input"] is None else f"{fault['input']!r:.60}"
    if kind == "value_error":
        cause, _, remedy = str(context["error"]).partition(". ")
        return cause, remedy
    if kind == "extra_forbidden":
        remedy = _for_chargers(path, fault["input"]) or _for_unknown_key(model, path)
        return f"unknown key {path[-1]!r}", remedy
    if kind == "missing" and path[-1] == "network":
        return "this is missing", "Add `network: {nodes: {count: 100}}`."
    if kind == "missing":
        return "this is missing", "Add it."
    if kind == "literal_error":
        choices = re.findall("'(.*?)'", context["expected"])
        return f"{shown} is not a choice here", suggest(str(fault["input"]), choices)
    if kind in _LIMITS:
        return f"{shown} is out of range", f"Give a value {_LIMITS[kind]} {next(iter(context.values())):,}."
    if kind == "too_long":
        return (
            f"there are {context['actual_length']} values",
            f"Give {context['max_length']}, with a point for decimals.",
        )
    return f"{shown} does not fit here", f"Give {_WANTED[kind]}." if kind in _WANTED else f"{fault['msg']}."


def _for_chargers(path: Key, value: object) -> str | None:
    """The remedy for a key of a paper's table that is no misspelling, but stands in the wrong place."""
    section, key = [part for part in path[:-1] if isinstance(part, str)], path[-1]
    takers = [name for name, model in TRANSFER_MODELS.items() if key in model.Keys.model_fields]
    if section == ["chargers"] and takers:
        return "Put it under `transfer`."
    if section[:2] == ["chargers", "transfer"] and takers:
        return f"Remove it, or use the model {listed(takers, 'or')}."
    if section == ["chargers"] and isinstance(value, dict) and "speed" in value:
        return "For unlike chargers, write a list of sections, with a dash in place of each name."
    return None


def _for_unknown_key(model: type[BaseModel], path: Key) -> str:
    section = model
    for before, part in zip(("", *path), path[:-1], strict=False):
        if before == "transfer":
            section = TRANSFERS_AND_PLUGIN[part].Keys
        elif isinstance(part, str) and before != "per_figure":  # whose keys are the user's own names
            section = sections_of(section.model_fields[part])[0]
    known = [about.alias or name for name, about in section.model_fields.items() if name != "constant"]
    return suggest(str(path[-1]), known)
