"""From a strategy as the scenario writes it to a validated `Strategy`."""

import inspect
import math
from collections.abc import Iterator, Mapping
from typing import Any

from wrsn.errors import InputError, Problem, suggest
from wrsn.scenario import Scenario
from wrsn.strategies.options import Options
from wrsn.strategies.presets import LATER_PRESETS, METHODS, NODE_VISITING, PRESETS, STOP_VISITING
from wrsn.strategies.relevance import used_keys
from wrsn.strategies.strategy import Registry, Strategy

_DEFAULTS = Options().model_dump(mode="json", exclude={"preset"})
_SHARES = ("threshold", "charge_to", "join_below")
_PLUGIN_HINT = " A plug-in's names are known once it is loaded with --plugin FILE."


def resolve(scenario: Scenario, name: str, registry: Registry | None = None) -> Strategy:
    """`name` is one of the scenario's strategies, a preset, or a plug-in."""
    return _Resolution(scenario, name, registry or Registry()).strategy()


def resolve_all(scenario: Scenario, registry: Registry | None = None) -> list[Strategy]:
    strategies, problems = [], list[Problem]()
    for name in scenario.strategies:
        try:
            strategies.append(resolve(scenario, name, registry))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*dict.fromkeys(problems))  # a bad default is one fault, however many use it
    return strategies


class _Resolution:
    def __init__(self, scenario: Scenario, name: str, registry: Registry) -> None:
        self._scenario, self._name, self._registry = scenario, name, registry
        self._own = dict(scenario.strategies.get(name) or {})
        self._presets: dict[str, Mapping[str, Any]] = {
            **PRESETS,
            **{method: {"method": method} for method in registry.methods},
            **{scheduler: {"scheduler": scheduler} for scheduler in registry.schedulers},
        }

    def strategy(self) -> Strategy:
        scenario, registry = self._scenario, self._registry
        self._refuse(self._unknown_keys())
        preset = self._preset()
        given = {**scenario.strategy_defaults, **self._presets.get(preset or "", {}), **self._own}
        keys = {**_DEFAULTS, "clusters": math.isqrt(scenario.network.nodes.count), **given}
        self._refuse(self._unknown_names(keys))
        used = self._used(keys, fleet=scenario.chargers.count > 1)
        self._refuse(self._idle_keys(keys, used))

        typed = {key: keys[key] for key in _DEFAULTS if key in used}
        typed |= {key: f"{100 * keys[key]:g} %" for key in _SHARES if key in used and key not in given}
        settings = scenario.validate_keys(Options, typed, self._key_of)
        self._refuse(self._conflicts(settings, used))
        self._refuse(self._unfit_parameters(settings, used))
        return Strategy(
            self._name,
            settings.model_dump(mode="json", include=used),
            tuple(self._ignored_keys(keys)),
            {**({"from": preset} if preset else {}), **typed},
            settings,
            registry.schedulers.get(settings.scheduler),
            registry.methods.get(settings.method or ""),
        )

    def _preset(self) -> str | None:
        preset = self._own.pop("from", None)
        is_plugin = self._name in {*self._registry.methods, *self._registry.schedulers}
        is_free = not is_plugin and (self._name not in PRESETS or self._name in LATER_PRESETS)
        if preset is None and is_free and {"method", "scheduler"} & set(self._own):
            return None
        key = ("strategies", self._name) if preset is None else ("strategies", self._name, "from")
        preset = self._name if preset is None else preset
        if not isinstance(preset, str) or preset not in self._presets:
            remedy = suggest(str(preset), self._presets) + " A name of your own needs `from: PRESET`."
            raise InputError(
                self._scenario.problem(key, f"no strategy is called {preset!r}", remedy + _PLUGIN_HINT)
            )
        return preset

    def _used(self, keys: Mapping[str, Any], fleet: bool) -> set[str]:
        return used_keys(keys, fleet, custom_method=keys["method"] in self._registry.methods)

    def _unknown_keys(self) -> Iterator[Problem]:
        for place, keys, known in (
            (("strategy_defaults",), self._scenario.strategy_defaults, [*_DEFAULTS]),
            (("strategies", self._name), self._own, ["from", *_DEFAULTS]),
        ):
            for key in keys:
                if key not in known:
                    yield self._scenario.problem(
                        (*place, key), f"unknown key {key!r}", suggest(str(key), known)
                    )

    def _unknown_names(self, keys: Mapping[str, Any]) -> Iterator[Problem]:
        schedulers = (*STOP_VISITING, *NODE_VISITING, "none", *self._registry.schedulers)
        for key, known in (("scheduler", schedulers), ("method", (*METHODS, *self._registry.methods))):
            if keys[key] not in known and (key == "scheduler" or keys[key] is not None):
                remedy = suggest(str(keys[key]), known) + _PLUGIN_HINT
                yield self._problem(key, f"no {key} is called {keys[key]!r}", remedy)
        if keys["scheduler"] in STOP_VISITING and keys["method"] is None:
            yield self._problem(
                "scheduler", f"{keys['scheduler']} needs stops to go to", "Add `from: fcm`, or a method."
            )

    def _idle_keys(self, keys: Mapping[str, Any], used: set[str]) -> Iterator[Problem]:
        """A key written on the strategy itself that can have no effect is a mistake, not a default."""
        # What another service or fleet would use stays allowed, so that those can be swept.
        might_use = used.union(
            *(
                self._used({**keys, "service": way, "fleet": "territory"}, True)
                for way in ("center", "members")
            )
        )
        for key in self._own:
            if key not in might_use:
                yield self._problem(key, f"{key} has no effect on this strategy", "Remove it.")
        visits_nodes = keys["scheduler"] in NODE_VISITING
        inherited = keys["method"] and "method" not in {*self._own, *self._scenario.strategy_defaults}
        if visits_nodes and inherited:
            cause = f"{keys['scheduler']} visits nodes, so '{self._name}' would never use its clusters"
            yield self._problem("scheduler", cause, "Use urgent or planned, or `service: members`.")

    def _ignored_keys(self, keys: Mapping[str, Any]) -> Iterator[Problem]:
        """Keys that only another service, or territories, would use."""
        used = self._used(keys, fleet=True)
        if "scheduler" not in used and keys["scheduler"] != _DEFAULTS["scheduler"]:
            cause = f"'{self._name}' has `service: members`, so the scheduler {keys['scheduler']} is not used"
            yield self._problem("scheduler", cause, "Remove it, or set `service: center`.")
        for key in self._own:
            if key not in used and key != "scheduler":
                other = "members" if keys["service"] == "center" else "center"
                needed = f"service: {other}"
                if key not in self._used({**keys, "service": other}, fleet=True):
                    needed = "fleet: territory"
                yield self._problem(key, f"{key} has no effect without `{needed}`", "Remove it, or set that.")

    def _unfit_parameters(self, settings: Options, used: set[str]) -> Iterator[Problem]:
        """A plug-in must take the strategy's `parameters`, after what wrsn itself hands it."""
        calls = [(settings.scheduler, self._registry.schedulers.get(settings.scheduler), 0)]
        if "recluster_every" in used:
            calls.append((settings.method or "", self._registry.methods.get(settings.method or ""), 4))
        for name, code, handed in calls:
            try:
                signature = inspect.signature(code)  # type: ignore[arg-type]
            except (TypeError, ValueError):  # built in, or compiled code that does not say
                continue
            try:
                signature.bind(*[None] * handed, **settings.parameters)
            except TypeError as error:
                known = list(signature.parameters)[handed:]
                unknown = [key for key in settings.parameters if key not in known]
                remedy = f"It takes {signature}."
                if unknown and known:
                    remedy = suggest(unknown[0], known)
                yield self._problem("parameters", f"the plug-in {name} cannot be called: {error}", remedy)

    def _conflicts(self, settings: Options, used: set[str]) -> Iterator[Problem]:
        network = self._scenario.network
        nodes, table = network.nodes.count, network.nodes.table
        if "feature_weights" in self._own and isinstance(settings.feature_weights, dict):
            for feature in sorted(set(settings.feature_weights) - set(settings.features)):
                yield self._problem(
                    "feature_weights", f"{feature} is not a feature here", "Add it to features."
                )
        if settings.similarity == "correlation" and len(settings.features) < 2:
            yield self._problem("similarity", "correlation needs more than x and y", "Add a feature.")
        if isinstance(settings.clusters, int) and settings.clusters > nodes:
            cause = f"{settings.clusters} clusters are more than the {nodes} nodes"
            yield self._problem("clusters", cause, f"Use at most {nodes}.")
        capacity = (
            network.battery.capacity if table is None or table.capacity is None else table.capacity.min()
        )
        if "threshold" in used and settings.threshold * capacity <= network.battery.floor:
            cause = f"at {100 * settings.threshold:g} % a node is already dead, so it would never ask"
            yield self._problem(
                "threshold", cause, f"Raise it above {100 * network.battery.floor / capacity:g} %."
            )
        if "charge_to" in used and settings.charge_to < settings.threshold + 0.001:
            cause = f"a node charged to {100 * settings.charge_to:g} % would still be asking"
            key = "charge_to" if settings.charge_to < 1 else "threshold"
            yield self._problem(
                key, cause, f"Keep charge_to above the threshold of {100 * settings.threshold:g} %."
            )

    def _key_of(self, key: str) -> tuple[str, ...]:
        if key not in self._own and key in self._scenario.strategy_defaults:
            return "strategy_defaults", key
        return "strategies", self._name, key

    def _problem(self, key: str, cause: str, remedy: str) -> Problem:
        return self._scenario.problem(self._key_of(key), cause, remedy)

    @staticmethod
    def _refuse(found: Iterator[Problem]) -> None:
        if problems := list(found):
            raise InputError(*problems)
