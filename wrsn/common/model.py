"""The base of everything that a scenario picks by name: a routing rule, a transfer model, a traffic
pattern, a placement of stops or a scheduler. Each is one class, and all the rest of wrsn asks the class."""

import copy
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from pydantic import Field, create_model

from wrsn.common.declarations import declarations
from wrsn.common.limits import MAX_EVENTS
from wrsn.common.quantities import Section

_PLACEHOLDER = re.compile(r"\{([\w.]+)\}")


class Conflict(NamedTuple):
    """A key that is sound alone, but not with the others."""

    key: str
    cause: str
    remedy: str


def too_many_events(periods: Mapping[str, float], horizon: float) -> Iterator[Conflict]:
    for key, every in periods.items():
        if horizon / every > MAX_EVENTS:
            cause = f"once every {every:g} s is more than the limit of {MAX_EVENTS:,} events in a run"
            yield Conflict(key, cause, "Lengthen it, or shorten the horizon.")


class KeysInResults(Protocol):
    """A model's keys as stored results have them. Over a sweep, a text reads as "50 m or 100 m"."""

    def value(self, key: str) -> Any: ...

    def text(self, key: str, unit: str = "", unset: str = "unset") -> str: ...


class Model:
    """A named choice in a scenario.

    The class declares its keys and its words, and an instance serves one run.
    """

    name: ClassVar[str]
    # Its words in the methods paragraph. `{key}` stands for that key's value, with its unit.
    sentence: ClassVar[str] = ""
    # Whether every drain stays as it starts until the first death. The upper bound holds only then.
    fixed_drains: ClassVar[bool] = False

    class Keys(Section):
        """What a scenario may set. A key with a `title` is listed among the parameters of a report."""

    def __init__(self, keys: Any) -> None:
        self.keys = keys

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        """The model's keys that have an effect, given the values of all keys before validation.

        The others are no part of a run's identity.
        """
        return set(cls.Keys.model_fields)

    @classmethod
    def conflicts(cls, keys: Any) -> Iterator[Conflict]:
        yield from ()

    @classmethod
    def periods(cls, keys: Any) -> dict[str, float]:
        """The keys that bring an event every so many seconds, which count toward the limit on events."""
        return {}

    @classmethod
    def fixes_drains(cls, keys: Any) -> bool:
        return cls.fixed_drains

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        return cls.filled(cls.sentence, keys)

    @classmethod
    def definitions(cls, keys: KeysInResults) -> list[str]:
        """Whole sentences that explain its terms. A methods paragraph gives each once."""
        return []

    @classmethod
    def filled(cls, template: str, keys: KeysInResults) -> str:
        """A template with the values of this model's keys. Other placeholders are left as they are."""
        units = {declared.key: declared.unit for declared in declarations(cls.Keys)}
        return _PLACEHOLDER.sub(
            lambda found: keys.text(found[1], units[found[1]]) if found[1] in units else found[0], template
        )


_Kind = TypeVar("_Kind", bound=Model)


def by_name(*models: type[_Kind]) -> dict[str, type[_Kind]]:
    return {model.name: model for model in models}


def all_keys(name: str, module: str, models: Iterable[type[Model]]) -> Any:
    """A section with the keys of all these models. Of two that declare one key, the first speaks for both."""
    fields: dict[str, Any] = {}
    for model in models:
        for key, field in model.Keys.model_fields.items():
            fields.setdefault(key, (field.annotation, field))
    return create_model(name, __base__=Section, __module__=module, **fields)


Code = Callable[..., Any]


class PluginKeys(Section):
    parameters: dict[str, Any] = Field(
        default={}, description="A plug-in gets these values as keyword arguments."
    )

    def fresh_parameters(self) -> dict[str, Any]:
        """A copy of the parameters, so that what a plug-in does to them ends with its run."""
        return copy.deepcopy(self.parameters)


class Plugin:
    """Marks a model that is built with `code`, and passes the strategy's `parameters` on to it."""

    fixed_arguments: ClassVar[int] = 0  # how many arguments wrsn itself gives the code, before the parameters

    @classmethod
    def takes(cls, code: Code) -> dict[str, bool] | None:
        """The keywords that `code` takes, and whether it needs each. None if any may do."""
        try:
            found = list(inspect.signature(code).parameters.values())
        except (TypeError, ValueError):
            return None
        if any(one.kind is one.VAR_KEYWORD for one in found):
            return None
        ours = [one for one in found if one.kind <= one.POSITIONAL_OR_KEYWORD][: cls.fixed_arguments]
        theirs = [one for one in found if one not in ours and one.kind is not one.VAR_POSITIONAL]
        return {one.name: one.default is one.empty for one in theirs}

    @classmethod
    def defaults_of(cls, code: Code) -> dict[str, Any]:
        """The keywords for which `code` has a default of its own, with those defaults."""
        optional = [name for name, needed in (cls.takes(code) or {}).items() if not needed]
        found = {name: inspect.signature(code).parameters[name].default for name in optional}
        return {name: value for name, value in found.items() if value is not inspect.Parameter.empty}


def describe_parameters(keys: KeysInResults) -> str:
    return f" ({keys.text('parameters')})" if keys.value("parameters") else ""
