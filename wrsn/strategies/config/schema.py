"""The JSON Schema of a whole scenario file: the scenario's own keys, and the strategies'."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from wrsn.charging.transfer import TRANSFER_MODELS
from wrsn.routing.rules import ROUTING_RULES
from wrsn.scenario import Scenario
from wrsn.strategies.config.options import StrategyKeys
from wrsn.strategies.config.presets import PRESETS
from wrsn.strategies.config.registry import NO_HEADS
from wrsn.strategies.heads import HEAD_RULES
from wrsn.strategies.schedulers import SCHEDULERS
from wrsn.strategies.stops.methods import PLACEMENTS


class _ForEditors(GenerateJsonSchema):
    def default_schema(self, schema: Any) -> dict[str, Any]:
        """Without defaults: ours are in SI or follow other keys, and editors would type them in."""
        return self.generate_inner(schema["schema"])

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        """A transfer model's name may be left out, or stand alone."""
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
    ):
        keys[key] = {"type": "string", "examples": list(names)}
    by_name = {"type": "object", "additionalProperties": {"anyOf": [options, {"type": "null"}]}}
    scenario["properties"]["strategies"] = {"anyOf": [{"type": "array", "items": keys["from"]}, by_name]}
    scenario["properties"]["strategy_defaults"] = options
    return {"$schema": _ForEditors.schema_dialect, **scenario, "$defs": definitions}
