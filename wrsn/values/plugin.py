"""A user's own code, in the place of a built-in model."""

import copy
import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from pydantic import Field

from wrsn.values.model import KeysInResults
from wrsn.values.quantities import Section

Code = Callable[..., Any]


class PluginKeys(Section):
    parameters: dict[str, Any] = Field(default={}, description="Keywords for a plug-in")

    def fresh_parameters(self) -> dict[str, Any]:
        """A copy, so that what a plug-in does to them ends with its run."""
        return copy.deepcopy(self.parameters)


class Plugin:
    """Marks a model that is built with `code`, and passes the strategy's `parameters` on to it."""

    handed: ClassVar[int] = 0  # how many arguments wrsn itself gives the code, before the parameters

    @classmethod
    def takes(cls, code: Code) -> dict[str, bool] | None:
        """The keywords that `code` takes, and whether it needs each. None if any may do."""
        try:
            found = list(inspect.signature(code).parameters.values())
        except (TypeError, ValueError):
            return None
        if any(one.kind is one.VAR_KEYWORD for one in found):
            return None
        ours = [one for one in found if one.kind <= one.POSITIONAL_OR_KEYWORD][: cls.handed]
        theirs = [one for one in found if one not in ours and one.kind is not one.VAR_POSITIONAL]
        return {one.name: one.default is one.empty for one in theirs}


def describe_parameters(keys: KeysInResults) -> str:
    return f" ({keys.text('parameters')})" if keys.value("parameters") else ""
