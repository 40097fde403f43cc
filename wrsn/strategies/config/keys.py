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
        preset: str | None = Field(
            default=None,
            alias="from",
            description="The strategy starts from this preset, plug-in, or other strategy of the scenario."
            " The default is the strategy's own name.",
        )
        method: str | None = Field(
            default=None,
            description="This method or plug-in places the stops. `hard` and `fuzzy` use c-means, and"
            " `equivalence` uses fuzzy equivalence. `nodes` stops at every node, and `neediest_nodes` at"
            " those with the least time to live. `anywhere` and `flow_lp` let a linear program choose,"
            " with fixed or free routes.",
        )
        scheduler: str = Field(
            default="urgent",
            description="This built-in scheduler or plug-in decides where a charger goes next, and how"
            " long it stays. Chargers that collect buffered data use `tour`, and those that stand use a"
            " `standing` scheduler.",
        )
        service: Literal["center", "members"] = Field(
            default="center",
            description="A charger serves a cluster from its stop (`center`), or drives to its `members` one"
            " by one.",
        )
        routing: str | None = Field(
            default=None,
            description="This routing rule or plug-in chooses each node's next hop. The default is the"
            " network's rule.",
        )
        collect: one_of([NO_COLLECTION, *COLLECTIONS]) = Field(  # type: ignore[valid-type]
            default=NO_COLLECTION,
            description="With `live`, nodes also send data to a parked charger. With `buffered`, they keep"
            " it until a charger comes. With `none`, chargers collect no data.",
        )
        heads: str | None = Field(default=None, description="This rule or plug-in elects cluster heads.")
        awake: str = Field(
            default=ALL_AWAKE,
            description="This rule or plug-in says which nodes are awake. With `all`, no node sleeps."
            " With `cover`, enough nodes stay awake to sense the targets.",
        )
        aggregate: Literal["heads", "relays"] = Field(
            default="heads",
            description="Data is shrunk by the cluster `heads` alone, or by all `relays` on the way to a"
            " sink.",
        )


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
        keys[key] = {"type": "string", "examples": list(names), "description": keys[key]["description"]}
    by_name = {"type": "object", "additionalProperties": {"anyOf": [options, {"type": "null"}]}}
    as_list = {"type": "array", "items": {"type": "string", "examples": list(PRESETS)}}
    top = scenario["properties"]
    top["strategies"] = {"anyOf": [as_list, by_name], "description": top["strategies"]["description"]}
    top["strategy_defaults"] = {**options, "description": top["strategy_defaults"]["description"]}
    return {"$schema": _ForEditors.schema_dialect, **scenario, "$defs": definitions}
