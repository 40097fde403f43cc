"""Every key that a strategy can have, gathered from the models, and the JSON Schema of a scenario file."""

from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from wrsn.common.model import Model, all_keys
from wrsn.common.quantities import Section, one_of
from wrsn.models.routing.rules import ROUTING_RULES
from wrsn.models.transfer import TRANSFER_MODELS
from wrsn.network.collection import COLLECTIONS
from wrsn.scenario import Scenario
from wrsn.strategies.built_in import HEAD_RULES, PLACEMENTS, SCHEDULERS
from wrsn.strategies.config.conflicts import NO_COLLECTION
from wrsn.strategies.config.registry import NO_HEADS
from wrsn.strategies.presets import PRESETS
from wrsn.strategies.schedulers.members import Members
from wrsn.strategies.schedulers.plugin import PluginScheduler
from wrsn.strategies.sleep import ALL_AWAKE, SLEEP_RULES


class Choices(Model):
    """The keys that pick the models."""

    class Keys(Section):
        preset: str | None = Field(default=None, alias="from", description="The preset to start from")
        method: str | None = None
        scheduler: str = "urgent"
        service: Literal["center", "members"] = "center"
        routing: str | None = Field(default=None, description="By default the network's")
        collect: one_of([NO_COLLECTION, *COLLECTIONS]) = NO_COLLECTION  # type: ignore[valid-type]
        heads: str | None = Field(default=None, description="The rule that elects cluster heads")
        awake: str = Field(default=ALL_AWAKE, description="The rule for who is awake")
        aggregate: Literal["heads", "relays"] = "heads"


StrategyKeys = all_keys(
    "StrategyKeys",
    __name__,
    [
        Choices,
        *PLACEMENTS.values(),
        *SCHEDULERS.values(),
        Members,
        PluginScheduler,
        *ROUTING_RULES.values(),
        *HEAD_RULES.values(),
        *SLEEP_RULES.values(),
    ],
)


class _ForEditors(GenerateJsonSchema):
    def default_schema(self, schema: Any) -> dict[str, Any]:
        """A key's schema without its default.

        Ours are in SI or follow other keys, and editors would type them in.
        """
        return self.generate_inner(schema["schema"])

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        """The schema of `transfer`, in which the model's name may be left out or stand alone."""
        choices = [self.generate_inner(choice) for choice in schema["choices"].values()]
        return {"anyOf": [*choices, {"enum": list(TRANSFER_MODELS)}]}


def scenario_schema() -> dict[str, Any]:
    both = models_json_schema(
        [(Scenario, "validation"), (StrategyKeys, "validation")], schema_generator=_ForEditors
    )
    definitions = both[1]["$defs"]
    scenario, options = definitions.pop("Scenario"), {"$ref": "#/$defs/StrategyKeys"}

    # Plug-ins add names, so the built-in ones are offered but not required.
    keys = definitions["StrategyKeys"]["properties"]
    for key, names in (
        ("from", PRESETS),
        ("method", PLACEMENTS),
        ("scheduler", SCHEDULERS),
        ("routing", ROUTING_RULES),
        ("heads", [NO_HEADS, *HEAD_RULES]),
        ("awake", [ALL_AWAKE, *SLEEP_RULES]),
    ):
        keys[key] = {"type": "string", "examples": list(names)}
    by_name = {"type": "object", "additionalProperties": {"anyOf": [options, {"type": "null"}]}}
    scenario["properties"]["strategies"] = {"anyOf": [{"type": "array", "items": keys["from"]}, by_name]}
    scenario["properties"]["strategy_defaults"] = options
    return {"$schema": _ForEditors.schema_dialect, **scenario, "$defs": definitions}
