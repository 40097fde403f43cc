"""Which keys of a strategy have an effect, and what to say of those that have none."""

from collections.abc import Iterator, Mapping
from typing import Any

from wrsn.common.declarations import defaults_as_typed
from wrsn.common.model import Conflict
from wrsn.models.routing.rules import RoutingRule
from wrsn.scenario import Scenario
from wrsn.strategies.config.conflicts import NO_COLLECTION, head_keys
from wrsn.strategies.config.keys import Choices
from wrsn.strategies.config.registry import Registry, has_service
from wrsn.strategies.methods.plugin import PluginMethod
from wrsn.strategies.schedulers.members import Members
from wrsn.strategies.schedulers.standing import Standing

CHOICES = defaults_as_typed(Choices.Keys)


class KeyUse:
    """Tells which keys of a strategy have an effect.

    `own` are the keys written on the strategy itself. `given` has its preset's and the defaults too.
    """

    def __init__(self, scenario: Scenario, name: str, own: Mapping[str, Any], registry: Registry) -> None:
        self._scenario, self._name, self._own, self._registry = scenario, name, own, registry

    def rule(self, given: Mapping[str, Any]) -> type[RoutingRule]:
        return self._registry.routing_models[given["routing"] or self._scenario.network.routing]

    def complete(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The keys, with the defaults of the models that they pick and of the network's routing."""
        network = self._scenario.network
        defaults = dict(defaults_as_typed(self.rule(given).Keys))
        sleep = self._registry.sleep_models.get(given["awake"])
        for model in (*self._registry.choose(given), *self._registry.choose_heads(given), sleep):
            if model:
                defaults |= {**defaults_as_typed(model.Keys), **model.defaults_in(self._scenario)}
        for key in network.model_fields_set & defaults.keys():
            defaults[key] = getattr(network, key) or defaults[key]
        return {**defaults, **given, "routing": given["routing"] or network.routing}

    def used(self, given: Mapping[str, Any], fleet: bool) -> set[str]:
        """The keys that have an effect. The others are no part of the strategy's validation or identity."""
        return {
            "routing",
            *self.rule(given).used_keys(self.complete(given)),
            *self.besides_routing(given, fleet),
        }

    def besides_routing(self, given: Mapping[str, Any], fleet: bool) -> set[str]:
        """The keys that have an effect on anything but routing."""
        scheduler, placement = self._registry.choose(given)
        used = scheduler.used_keys(self.complete(given), placement, fleet)
        if scheduler is not Members:
            used.add("scheduler")
        if placement:
            used.add("method")
        if self._method_takes_fuzzifier(given):
            used.add("fuzzifier")
        if has_service(scheduler, placement):
            used.add("service")
        if scheduler.charges and given["collect"] != NO_COLLECTION:
            used.add("collect")
        if sleep := self._registry.sleep_models.get(given["awake"]):
            used |= {"awake", *sleep.used_keys(given)}
        return used | head_keys(self.complete(given), self._registry)

    def idle(self, given: Mapping[str, Any]) -> Iterator[Conflict]:
        """The keys written on the strategy itself that it could never use. They are mistakes."""
        for key in self._unused(given):
            if self._why_ignored(key, given) is None:
                yield Conflict(key, f"{key} has no effect on this strategy", "Remove it.")

    def ignored(self, given: Mapping[str, Any]) -> Iterator[Conflict]:
        """The keys that only another service, territories, or chargers that move would use."""
        keys = self._unused(given)
        by_default = self._scenario.strategy_defaults.get("scheduler") == given["scheduler"]
        if by_default and "scheduler" not in {*self._own, *self._used_or_overruling(given)}:
            keys.append("scheduler")
        return filter(None, (self._why_ignored(key, given) for key in keys))

    def unused_clusters(self, given: Mapping[str, Any]) -> Iterator[Conflict]:
        """The problem, if any, that the scheduler ignores the clusters of the strategy's preset."""
        scheduler = self._registry.scheduler_models[given["scheduler"]]
        from_preset = given["method"] and "method" not in {*self._own, *self._scenario.strategy_defaults}
        if scheduler.visits_nodes and from_preset and not self._registry.choose_heads(given)[1]:
            cause = f"{given['scheduler']} visits nodes, so '{self._name}' would never use its clusters"
            yield Conflict("scheduler", cause, "Use urgent or planned, or `service: members`.")

    def _method_takes_fuzzifier(self, given: Mapping[str, Any]) -> bool:
        """Whether a user's method runs, and asks for the strategy's `fuzzifier`."""
        if PluginMethod not in (self._registry.choose(given)[1], self._registry.choose_heads(given)[1]):
            return False
        parameters = given.get("parameters")
        is_a_parameter = isinstance(parameters, Mapping) and "fuzzifier" in parameters
        return (
            "fuzzifier" in PluginMethod.asks_for(self._registry.methods[given["method"]])
            and not is_a_parameter
        )

    def _unused(self, given: Mapping[str, Any]) -> list[str]:
        used = self._used_or_overruling(given)
        return [key for key in self._own if key not in used]

    def _used_or_overruling(self, given: Mapping[str, Any]) -> set[str]:
        """The keys that have an effect with any number of chargers, or that switch a default off."""
        used = self.used(given, fleet=True) | {"heads", "aggregate"}
        return used | {key for key in ("awake", "collect", "scheduler") if given[key] == CHOICES[key]}

    def _why_ignored(self, key: str, given: Mapping[str, Any]) -> Conflict | None:
        """What the key lacks in order to have an effect. None if nothing would give it one."""
        if key == "scheduler":
            cause = f"'{self._name}' has `service: members`, so the scheduler {given[key]} is not used"
            return Conflict(key, cause, "Remove it, or set `service: center`.")
        stands = issubclass(self._registry.scheduler_models[given["scheduler"]], Standing) and given["method"]
        moving = {**given, "scheduler": CHOICES["scheduler"]} if stands else given
        for other, value in (("service", "center"), ("service", "members"), ("fleet", "territory")):
            if key in self.used({**moving, other: value}, fleet=True):
                if stands:
                    return Conflict(key, f"{key} has no effect where no charger moves", "Remove it.")
                cause = f"{key} has no effect without `{other}: {value}`"
                return Conflict(key, cause, "Remove it, or set that.")
        return None
