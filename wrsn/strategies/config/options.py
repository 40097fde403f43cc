"""Every key that a strategy can have, gathered from the models. docs/strategies.md describes each."""

from typing import Literal

from pydantic import Field

from wrsn.network.collection import COLLECTIONS
from wrsn.routing.rules import ROUTING_RULES
from wrsn.strategies.config.collecting import NO_COLLECTION
from wrsn.strategies.heads import HEAD_RULES
from wrsn.strategies.schedulers import SCHEDULERS
from wrsn.strategies.schedulers.following.members import Members
from wrsn.strategies.schedulers.plugin import PluginScheduler
from wrsn.strategies.stops.methods import PLACEMENTS
from wrsn.values.model import Model, all_keys
from wrsn.values.quantities import Section, one_of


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
    ],
)
