"""The `network.harvest` section."""

from typing import Any, Self

from pydantic import Field, SerializerFunctionWrapHandler, ValidationInfo, model_serializer, model_validator

from wrsn.common.distributions import Factors
from wrsn.common.quantities import Section, Text
from wrsn.common.wording import listed
from wrsn.models.harvest import HARVEST_SOURCES, HarvestSource
from wrsn.models.harvest.profile import Profile

_ONE_SOURCE = (
    f"this needs just one of {listed(HARVEST_SOURCES, 'or')}. Write {{power: 5 mW}},"
    " {peak: 20 mW, sunrise: 6 h, sunset: 18 h} or {file: sun.csv}."
)


class HarvestFactors(Factors):
    column: Text | None = Field(
        default=None, description="This column of the node file holds each node's factor."
    )

    @property
    def typical(self) -> float:
        """The mean factor, or 1 where the node file has the factors."""
        if self.uniform:
            return sum(self.uniform) / 2
        return self.lognormal.mean if self.lognormal else 1.0 if self.constant is None else self.constant


class _EachNode(Section):
    factor: HarvestFactors = Field(
        default_factory=lambda: HarvestFactors.model_validate(1),
        title="Harvest factor",
        description="This factor multiplies a node's harvest. Give one number, a distribution, or"
        " `{column: NAME}` for a column of the node file.",
    )


# pydantic lists the keys of the last base first.
_SOURCE_KEYS = [source.Keys for source in reversed(HARVEST_SOURCES.values())]


class HarvestSection(_EachNode, *_SOURCE_KEYS):  # type: ignore[misc]
    """The keys of one source, and the factor."""

    @property
    def source(self) -> type[HarvestSource]:
        return next(source for name, source in HARVEST_SOURCES.items() if getattr(self, name) is not None)

    def profile(self) -> Profile:
        return self.source(self).profile()

    def _own_keys(self) -> list[str]:
        return [*self.source.Keys.model_fields, *_EachNode.model_fields]

    @model_validator(mode="before")
    @classmethod
    def _has_keys(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str | int | float | list):
            raise ValueError(_ONE_SOURCE)
        table = (info.context or {}).get("harvest")
        if table and table.period and isinstance(value, dict) and value.get("repeat_every") is None:
            return {**value, "repeat_every": table.period}
        return value

    @model_validator(mode="after")
    def _one_source(self, info: ValidationInfo) -> Self:
        if sum(getattr(self, name) is not None for name in HARVEST_SOURCES) != 1:
            raise ValueError(_ONE_SOURCE)
        given = {key for key in self.model_fields_set if getattr(self, key) is not None}
        for key in sorted(given.difference(self._own_keys())):
            raise ValueError(f"{key} does not go with {self.source.name}. Remove one of the two.")
        self._table = (info.context or {}).get("harvest")
        return self

    @model_serializer(mode="wrap")
    def _in_force(self, handler: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in handler(self).items() if key in self._own_keys()}
