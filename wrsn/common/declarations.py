"""What a section says about its keys: their titles, their units and their ranges for tuning."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from wrsn.common.quantities import Measured, ShownIn, Tunable, as_percent

_IN_PROSE = {"*": " ", "^2": "²", "^4": "⁴"}


class Declaration(NamedTuple):
    key: str  # dotted, from the section that was asked
    title: str | None  # a key with a title is a parameter that a paper should give
    unit: str  # as prose writes it, with "%" for a share


def declarations(section: type[BaseModel]) -> Iterator[Declaration]:
    """Every key of a section and of the sections within it, in order."""
    for name, field in section.model_fields.items():
        key = field.alias or name
        yield Declaration(key, field.title, _shown_unit(field))
        for inner in sections_of(field):
            for declared in declarations(inner):
                yield declared._replace(key=f"{key}.{declared.key}")


@cache
def defaults_as_typed(section: type[BaseModel]) -> Mapping[str, Any]:
    """The defaults as a scenario would give them: in SI, but a share with its sign."""
    defaults = section().model_dump(mode="json")
    shares = [declared.key for declared in declarations(section) if declared.unit == "%"]
    return defaults | {key: as_percent(defaults[key]) for key in shares}


def tunable_keys(section: type[BaseModel]) -> dict[str, Tunable]:
    """The keys of a section that declare a range for tuning."""
    fields = section.model_fields.items()
    return {key: part for key, field in fields for part in _parts(field) if isinstance(part, Tunable)}


def sections_of(field: FieldInfo) -> list[type[BaseModel]]:
    """The sections that a key may hold."""
    found = (part for part in _parts(field) if isinstance(part, type) and issubclass(part, BaseModel))
    return list(dict.fromkeys(found))


def unit_of(dotted: str, section: type[BaseModel]) -> str:
    """The SI unit of a key, or "" if it has none or may be either a share or an energy."""
    name, _, rest = dotted.partition(".")
    if name.isdigit():  # a row of a list of such sections
        return unit_of(rest, section)
    field = section.model_fields.get(name or "constant")
    if field is None:
        return ""
    units = [part.unit for part in _parts(field) if isinstance(part, Measured)]
    units += [unit_of(rest, inner) for inner in sections_of(field)]
    return next(filter(None, units), "")


def _shown_unit(field: FieldInfo) -> str:
    for part in _parts(field):
        if isinstance(part, Measured | ShownIn):
            unit = part.unit
            for typed, shown in _IN_PROSE.items():
                unit = unit.replace(typed, shown)
            return unit
    for inner in sections_of(field):
        if "constant" in inner.model_fields:  # a distribution has the unit of its values
            return _shown_unit(inner.model_fields["constant"])
    return ""


def _parts(field: FieldInfo) -> list[Any]:
    """The types and markers in a key's annotation, however deeply they are nested."""
    parts = [*field.metadata, field.annotation]
    for part in parts:
        parts += get_args(part)
    return parts
