"""Sharing a strategy's `parameters` among its plug-ins, so that a misspelled one shows before any run."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wrsn.errors import suggest
from wrsn.strategies.strategy import Part
from wrsn.values.model import Conflict


def with_own_parameters(part: Part[Any]) -> Part[Any]:
    """The part with only those of the parameters that its code takes."""
    taken = None if part.code is None else part.model.takes(part.code)
    if taken is None:
        return part
    own = {key: value for key, value in part.keys.parameters.items() if key in taken}
    return replace(part, keys=part.keys.model_copy(update={"parameters": own}))


def parameter_conflicts(parts: list[Part[Any]]) -> Iterator[Conflict]:
    plugins = [(part, part.model.takes(part.code)) for part in parts if part.code is not None]
    if not plugins:
        return
    given = plugins[0][0].keys.parameters
    taken = [(key, needed) for _, keys in plugins for key, needed in (keys or {}).items()]
    known = [key for key, _ in taken]
    unknown = [key for key in given if key not in known]
    if unknown and all(keys is not None for _, keys in plugins):
        for key in unknown:
            remedy = suggest(key, known) if known else "Remove it."
            yield Conflict("parameters", f"no plug-in of this strategy takes {key!r}", remedy)
        return
    for key, needed in taken:
        if needed and key not in given:
            yield Conflict("parameters", f"the plug-in needs {key!r}", f"Add `parameters: {{{key}: ...}}`.")
