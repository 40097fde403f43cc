"""Which keys of a strategy have an effect, and what to say of those that have none."""

from collections.abc import Iterator, Mapping
from typing import Any

from wrsn.routing.rule import RoutingRule
from wrsn.scenario import Scenario
from wrsn.scenario.sections.network import RoutingKeys
from wrsn.strategies.config.collecting import NO_COLLECTION
from wrsn.strategies.config.heads import HEAD_KEYS, head_keys
from wrsn.strategies.config.options import Choices
from wrsn.strategies.config.registry import Registry, has_service
from wrsn.strategies.schedulers.following.members import Members
from wrsn.strategies.schedulers.standing import Standing
from wrsn.values.declarations import defaults_as_typed
from wrsn.values.model import Conflict

CHOICES = defaults_as_typed(Choices.Keys)
# These are unused only where they overrule a default, or where a sweep turns their model off.
_NEVER_WARNED_OF = {"scheduler", "collect", "tour_every", *HEAD_KEYS, *RoutingKeys.model_fields}


class KeyUse:
    """`own` are the keys written on the strategy itself. `given` has its preset's and the defaults too."""

    def __init__(self, scenario: Scenario, name: str, own: Mapping[str, Any], registry: Registry) -> None:
        self._scenario, self._name, self._own, self._registry = scenario, name, own, registry

    def rule(self, given: Mapping[str, Any]) -> type[RoutingRule]:
        return self._registry.routing_models[given["routing"] or self._scenario.network.routing]

    def complete(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """With the defaults of the models that they pick, and those that the network sets for routing."""
        network = self._scenario.network
        defaults = dict(defaults_as_typed(self.rule(given).Keys))
        for model in (*self._registry.choose(given), *self._registry.choose_heads(given)):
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
        """Those that have an effect on anything but routing."""
        scheduler, placement = self._registry.choose(given)
        used = scheduler.used_keys(self.complete(given), placement, fleet)
        if scheduler is not Members:
            used.add("scheduler")
        if placement:
            used.add("method")
        if has_service(scheduler, placement):
            used.add("service")
        if scheduler.charges and given["collect"] != NO_COLLECTION:
            used.add("collect")
        return used | head_keys(self.complete(given), self._registry)

    def idle(self, given: Mapping[str, Any]) -> Iterator[Conflict]:
        """A key written on the strategy itself that can have no effect is a mistake, not a default."""
        # What another service or fleet would use stays allowed, so that those can be swept.
        might_use = set[str]()
        for service in ("center", "members"):
            might_use |= self.used({**given, "service": service, "fleet": "territory"}, fleet=True)
            if self._stands(given) and given["method"]:
                moving = {"scheduler": CHOICES["scheduler"], "service": service, "fleet": "territory"}
                might_use |= self.used({**given, **moving}, fleet=True)
        if "network.routing" in self._scenario.sweep or self._is_swept("routing"):
            might_use |= RoutingKeys.model_fields.keys()
        if given["collect"] == NO_COLLECTION:  # which overrules a default
            might_use.add("collect")
        if self._is_swept("collect"):
            might_use.add("tour_every")
        might_use |= {"heads", "aggregate"}  # which may overrule a default
        might_use |= self._used_by_swept_heads(given)
        for key in self._own:
            if key not in might_use:
                yield Conflict(key, f"{key} has no effect on this strategy", "Remove it.")

        scheduler = self._registry.scheduler_models[given["scheduler"]]
        from_preset = given["method"] and "method" not in {*self._own, *self._scenario.strategy_defaults}
        if scheduler.visits_nodes and from_preset and not self._registry.choose_heads(given)[1]:
            cause = f"{given['scheduler']} visits nodes, so '{self._name}' would never use its clusters"
            yield Conflict("scheduler", cause, "Use urgent or planned, or `service: members`.")

    def _used_by_swept_heads(self, given: Mapping[str, Any]) -> set[str]:
        """The keys that another point of a sweep over `heads` or `join` may use."""
        used = set[str]()
        if self._is_swept("heads"):
            for rule in self._registry.head_models:
                used |= head_keys(self.complete({**given, "heads": rule}), self._registry)
        if self._is_swept("join"):
            used.add("min_membership")
        return used

    def _stands(self, given: Mapping[str, Any]) -> bool:
        return issubclass(self._registry.scheduler_models[given["scheduler"]], Standing)

    def _is_swept(self, key: str) -> bool:
        return bool(
            {f"strategy_defaults.{key}", f"strategies.{self._name}.{key}"} & set(self._scenario.sweep)
        )

    def ignored(self, given: Mapping[str, Any]) -> Iterator[Conflict]:
        """Keys that only another service, territories, or chargers that move would use."""
        used = self.used(given, fleet=True)
        asked_for = {**self._scenario.strategy_defaults, **self._own}.get("scheduler") == given["scheduler"]
        if "scheduler" not in used and asked_for and given["scheduler"] != CHOICES["scheduler"]:
            cause = (
                f"'{self._name}' has `service: members`, so the scheduler {given['scheduler']} is not used"
            )
            yield Conflict("scheduler", cause, "Remove it, or set `service: center`.")
        other = "members" if given["service"] == "center" else "center"
        used |= self._used_by_swept_heads(given)
        for key in self._own:
            if key in used or key in _NEVER_WARNED_OF:
                continue
            if self._stands(given):
                yield Conflict(key, f"{key} has no effect where no charger moves", "Remove it.")
            else:
                with_other = key in self.used({**given, "service": other}, fleet=True)
                needed = f"service: {other}" if with_other else "fleet: territory"
                yield Conflict(key, f"{key} has no effect without `{needed}`", "Remove it, or set that.")
