"""The models by name: the built-in ones and a user's own alike."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wrsn.common.model import Code
from wrsn.errors import InputError, Problem
from wrsn.models.routing.plugin import PluginRule
from wrsn.models.routing.rules import ROUTING_RULES, RoutingRule
from wrsn.models.transfer import TRANSFER_MODELS, Transfer, transfer_called
from wrsn.strategies.built_in import HEAD_RULES, PLACEMENTS, SCHEDULERS
from wrsn.strategies.fcm import FEATURES, POSITION
from wrsn.strategies.heads.rules import HeadRule, PluginHeads, PluginHeadsOfClusters
from wrsn.strategies.methods.plugin import PluginMethod
from wrsn.strategies.presets import PRESETS
from wrsn.strategies.scheduler import Scheduler
from wrsn.strategies.schedulers.members import Members
from wrsn.strategies.schedulers.plugin import PluginScheduler, keys_of
from wrsn.strategies.sleep import ALL_AWAKE, SLEEP_RULES, PluginSleep, SleepRule
from wrsn.strategies.stops import Placement

NO_HEADS = "none"


@dataclass(frozen=True)
class Registry:
    """All models by the names that scenarios call them, with the user's own code among them."""

    schedulers: Mapping[str, Code] = field(default_factory=dict)
    methods: Mapping[str, Code] = field(default_factory=dict)
    routers: Mapping[str, Code] = field(default_factory=dict)
    heads: Mapping[str, Code] = field(default_factory=dict)
    transfers: Mapping[str, Code] = field(default_factory=dict)
    features: Mapping[str, Code] = field(default_factory=dict)
    level_rules: Mapping[str, Code] = field(default_factory=dict)
    sleep: Mapping[str, Code] = field(default_factory=dict)

    def __post_init__(self) -> None:
        problems = []
        strategies = {*PRESETS, *SCHEDULERS, *PLACEMENTS}
        for plugins, built_in in (
            (self.schedulers, strategies),
            (self.methods, strategies),
            (self.routers, ROUTING_RULES),
            (self.heads, {NO_HEADS, *HEAD_RULES}),
            (self.transfers, TRANSFER_MODELS),
            (self.features, {POSITION, "x", "y", *FEATURES}),
            (self.level_rules, ()),
            (self.sleep, {ALL_AWAKE, *SLEEP_RULES}),
        ):
            for name, code in plugins.items():
                place = f"plug-in {name!r}"
                if name in built_in:
                    problems.append(Problem(place, "that name is built in", "Choose another."))
                elif not callable(code):
                    remedy = "Give the class or function itself, so that each run starts afresh."
                    problems.append(Problem(place, f"{code!r} cannot be called", remedy))
        for name, code in self.features.items():
            try:
                inspect.signature(code).bind("nodes")
            except (TypeError, ValueError) as error:
                if callable(code) and isinstance(error, TypeError):
                    cause = "a feature takes one argument, the nodes"
                    problems.append(Problem(f"plug-in {name!r}", cause, "Write it as `def feature(nodes)`."))
        if problems:
            raise InputError(*problems)

    @property
    def scheduler_models(self) -> dict[str, type[Scheduler]]:
        return SCHEDULERS | dict.fromkeys(self.schedulers, PluginScheduler)

    @property
    def placement_models(self) -> dict[str, type[Placement]]:
        return PLACEMENTS | dict.fromkeys(self.methods, PluginMethod)

    @property
    def routing_models(self) -> dict[str, type[RoutingRule]]:
        return ROUTING_RULES | dict.fromkeys(self.routers, PluginRule)

    @property
    def head_models(self) -> dict[str, type[HeadRule]]:
        return HEAD_RULES | {
            name: PluginHeadsOfClusters if getattr(code, "needs_clusters", False) is True else PluginHeads
            for name, code in self.heads.items()
        }

    @property
    def sleep_models(self) -> dict[str, type[SleepRule]]:
        return SLEEP_RULES | dict.fromkeys(self.sleep, PluginSleep)

    @property
    def transfer_models(self) -> dict[str, type[Transfer]]:
        return {name: transfer_called(name) for name in (*TRANSFER_MODELS, *self.transfers)}

    @property
    def presets(self) -> dict[str, Mapping[str, Any]]:
        """The presets, and one for each plug-in.

        That of a clustering method differs from `fcm` in the method alone.
        """
        return {
            **PRESETS,
            **{name: {**PRESETS["fcm"], "method": name} for name in self.methods},
            **{name: {**keys_of(code), "scheduler": name} for name, code in self.schedulers.items()},
        }

    def keys_of_scheduler(self, name: object) -> Mapping[str, Any]:
        """The strategy keys that a user's scheduler brings along, as a trained policy does."""
        return keys_of(self.schedulers[name]) if isinstance(name, str) and name in self.schedulers else {}

    def choose(self, keys: Mapping[str, Any]) -> tuple[type[Scheduler], type[Placement] | None]:
        """The models that a strategy's `scheduler`, `method` and `service` pick."""
        scheduler = self.scheduler_models[keys["scheduler"]]
        if scheduler.stops == "unused" or keys["method"] is None:
            return scheduler, None
        placement = self.placement_models[keys["method"]]
        if has_service(scheduler, placement) and keys["service"] == "members":
            return Members, placement
        return scheduler, placement

    def choose_heads(self, keys: Mapping[str, Any]) -> tuple[type[HeadRule] | None, type[Placement] | None]:
        """The rule for heads, and the placement that makes its clusters where the chargers' does not."""
        rule = self.head_models.get(keys["heads"])
        if rule is None or not rule.needs_clusters or self.choose(keys)[1]:
            return rule, None
        return rule, self.placement_models.get(keys["method"])


def has_service(scheduler: type[Scheduler], placement: type[Placement] | None) -> bool:
    """Whether there are clusters that can be served either from their stops or member by member."""
    return scheduler.stops == "needed" and placement is not None and placement.makes_clusters


def models_in_results(options: Mapping[str, Any]) -> tuple[type[Scheduler], type[Placement] | None]:
    """The models of a stored strategy, whose plug-ins are known only by name."""
    scheduler = SCHEDULERS.get(options.get("scheduler", ""), PluginScheduler)
    if options.get("service") == "members":
        scheduler = Members
    if scheduler.stops == "unused" or options.get("method") is None:
        return scheduler, None
    return scheduler, PLACEMENTS.get(options["method"], PluginMethod)


def rule_in_results(options: Mapping[str, Any]) -> type[RoutingRule] | None:
    """The routing rule of a stored strategy, unless it is the scenario's own."""
    return ROUTING_RULES.get(options["routing"], PluginRule) if "routing" in options else None


def heads_in_results(options: Mapping[str, Any]) -> tuple[type[HeadRule] | None, type[Placement] | None]:
    """The rule for heads of a stored strategy, and the placement that makes its clusters."""
    if "heads" not in options:
        return None, None
    rule = HEAD_RULES.get(
        options["heads"], PluginHeadsOfClusters if "recluster_every" in options else PluginHeads
    )
    return rule, PLACEMENTS.get(options["method"], PluginMethod) if rule.needs_clusters else None


def sleep_in_results(options: Mapping[str, Any]) -> type[SleepRule] | None:
    """The rule for who is awake of a stored strategy."""
    return SLEEP_RULES.get(options["awake"], PluginSleep) if "awake" in options else None
