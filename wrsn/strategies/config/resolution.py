"""From a strategy as the scenario writes it to a validated `Strategy`."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from wrsn.common.model import Code, Conflict, Model, Plugin, too_many_events
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem, suggest
from wrsn.scenario import Scenario
from wrsn.strategies.config.conflicts import (
    collection_conflicts,
    feature_conflicts,
    hardware_conflicts,
    hardware_warnings,
    head_conflicts,
    implied_by_heads,
    implied_by_standing,
    implied_scheduler,
    unknown_transfers,
)
from wrsn.strategies.config.key_use import CHOICES, KeyUse
from wrsn.strategies.config.keys import Choices, StrategyKeys
from wrsn.strategies.config.registry import NO_HEADS, Registry
from wrsn.strategies.fcm import FEATURE_WEIGHT, FEATURES, POSITION, FeatureKeys
from wrsn.strategies.levels import LEVEL_KEYS
from wrsn.strategies.presets import PRESETS, implied_method
from wrsn.strategies.sleep import ALL_AWAKE
from wrsn.strategies.stops import StrategyModel
from wrsn.strategies.strategy import Part, Strategy

_KEYS = [key for key in StrategyKeys.model_fields if key != "preset"]
_PLUGIN_HINT = " A plug-in's names are known once it is loaded with --plugin FILE."


def resolve(scenario: Scenario, name: str, registry: Registry | None = None) -> Strategy:
    """Settles and checks all keys of a strategy.

    `name` is one of the scenario's strategies, a preset, or a plug-in.
    """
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


def lineage(scenario: Scenario, name: str, registry: Registry) -> list[str]:
    """A strategy's name, and those of the scenario's other strategies that it starts from, in turn."""
    names, own = [name], [other for other in scenario.strategies if other not in registry.presets]
    while (parent := scenario.strategies.get(names[-1], {}).get("from")) in own:
        if parent in names:
            cause = f"'{parent}' would start from itself"
            raise InputError(scenario.problem(("strategies", parent, "from"), cause, "Start from a preset."))
        names.append(parent)
    return names


def written_keys(scenario: Scenario, name: str, registry: Registry) -> dict[str, Any]:
    """The keys that the scenario writes on a strategy, or on those that it starts from."""
    names = reversed(lineage(scenario, name, registry))
    keys = {key: value for one in names for key, value in scenario.strategies.get(one, {}).items()}
    keys.pop("from", None)
    return keys


class _Resolution:
    def __init__(self, scenario: Scenario, name: str, registry: Registry) -> None:
        self._scenario, self._name, self._registry = scenario, name, registry
        self._own = dict(scenario.strategies.get(name) or {})
        self._lineage = lineage(scenario, name, registry)
        self._keys = KeyUse(scenario, name, self._own, registry)

    def strategy(self) -> Strategy:
        _refuse([*self._unknown_keys(), *unknown_transfers(self._scenario, self._registry)])
        preset = self._preset()
        written = written_keys(self._scenario, self._name, self._registry)
        scenario, registry = self._scenario, self._registry
        chosen = {**registry.presets.get(preset or "", {}), **implied_method(preset, written), **written}
        defaults = {**CHOICES, **scenario.strategy_defaults}
        given = {**defaults, **registry.keys_of_scheduler({**defaults, **chosen}["scheduler"]), **chosen}
        _refuse(self._other_than_its_name(preset, given))
        given |= implied_scheduler(given, chosen, "method" in registry.presets.get(preset or "", {}))
        if given["heads"] == NO_HEADS:
            given["heads"] = None
        _refuse(self._unknown_names(given))
        if registry.scheduler_models[given["scheduler"]].charges:
            _refuse(self._problem(*conflict) for conflict in collection_conflicts(given))
        _refuse(self._problem(*conflict) for conflict in head_conflicts(given, scenario, registry))
        doubts = list(hardware_warnings(self._name, self._keys.complete(given), scenario, registry))
        given |= implied_by_standing(given, scenario, registry)
        given |= implied_by_heads(given, scenario, registry)
        _refuse(self._problem(*conflict) for conflict in self._keys.unused_clusters(given))
        idle = [self._problem(*conflict) for conflict in self._keys.idle(given)]
        if not scenario.sweep:  # in a sweep, the plan refuses the keys that no point uses
            _refuse(idle)
        several = scenario.fleet.moving_count > 1
        complete, used = self._keys.complete(given), self._keys.used(given, fleet=several)
        conflicts = hardware_conflicts(self._name, complete, scenario, registry)
        _refuse(self._problem(*conflict) for conflict in conflicts)

        typed = {key: complete[key] for key in _KEYS if key in used}
        scheduler, placement = registry.choose(given)
        codes: dict[type[Model], Code | None] = {
            Choices: None,
            scheduler: registry.schedulers.get(given["scheduler"]),
        }
        heads, heads_placement = registry.choose_heads(given)
        if method := placement or heads_placement:
            codes[method] = registry.methods.get(given["method"])
        if heads:
            codes[heads] = registry.heads.get(given["heads"])
        if sleep := registry.sleep_models.get(given["awake"]):
            codes[sleep] = registry.sleep.get(given["awake"])
        rule = self._keys.rule(given)
        codes[rule] = registry.routers.get(complete["routing"])
        typed |= self._by_name(typed, codes)
        parts = self._validated(codes, typed)
        _refuse(self._problem(*conflict) for conflict in self._conflicts(list(parts.values())))

        # The scenario's own routing is part of its identity already, and follows it along a sweep.
        own_rule = scenario.network.routing_rule()
        routing = None
        if rule is type(own_rule) and parts[rule].keys.model_dump() == own_rule.keys.model_dump():
            others = self._keys.besides_routing(given, fleet=several)
            typed = {key: value for key, value in typed.items() if key in others}
        else:
            routing = with_own_parameters(parts[rule])

        values = {key: value for part in parts.values() for key, value in _set_in(part.keys).items()}
        features = values.get("features", ())
        if isinstance(values.get("feature_weights"), dict):  # a weight that is not used is no part of a run
            values["feature_weights"] = {k: v for k, v in values["feature_weights"].items() if k in features}
            typed["feature_weights"] = values["feature_weights"]
        has_code = any(codes.values()) or any(key in values for key in LEVEL_KEYS)
        reads_columns = has_code or any(name not in (POSITION, *FEATURES) for name in features)
        if "policy" in typed:  # what its file holds, so that the strategy as written stands alone
            typed["policy"] = values["policy"]
        ignored = tuple(self._problem(*conflict) for conflict in self._keys.ignored(given))
        return Strategy(
            self._name,
            {key: values[key] for key in typed},
            (
                *(self._problem(*doubt) for doubt in doubts),
                *self._not_inherited(preset, typed),
                *ignored,
                *idle,
            ),
            ignored,
            tuple(idle),
            {"from": preset, **typed} if preset else typed,
            with_own_parameters(parts[scheduler]),
            with_own_parameters(parts[placement]) if placement else None,
            routing,
            with_own_parameters(parts[heads]) if heads else None,
            with_own_parameters(parts[heads_placement]) if heads_placement else None,
            with_own_parameters(parts[sleep]) if sleep else None,
            tuple(
                registry.transfers[kind.transfer.model] for kind in scenario.fleet.kinds if kind.has_plugin
            ),
            {key: registry.level_rules[values[key]] for key in LEVEL_KEYS if key in values},
            {name: registry.features[name] for name in features if name in registry.features},
            scenario.digest_of_further_columns() if reads_columns else "",
        )

    def _not_inherited(self, preset: str | None, used: Collection[str]) -> Iterator[Problem]:
        """A warning where `from` names a preset to which the scenario gives keys that this strategy lacks."""
        scenario, name = self._scenario, self._name
        own = {*written_keys(scenario, name, self._registry), "from"}
        keys = [key for key in scenario.strategies.get(preset or "", {}) if key in used and key not in own]
        if keys and self._lineage == [name]:
            cause = f"'{name}' starts from the preset, and so does not get {listed(keys)} from your {preset}"
            remedy = f"Give '{name}' a value of its own, or move the key to strategy_defaults."
            yield scenario.problem(("strategies", name, "from"), cause, remedy)

    def _preset(self) -> str | None:
        """The preset that it starts from, directly or by way of the scenario's other strategies."""
        self._own.pop("from", None)
        name, presets = self._lineage[-1], self._registry.presets
        own = self._scenario.strategies.get(name) or {}
        preset = own.get("from")
        key: tuple[str, ...] = ("strategies", name, "from")
        if preset is None:
            if {"method", "scheduler"} & own.keys() and name not in presets:
                return None
            preset, key = name, ("strategies", name)
        if not isinstance(preset, str) or preset not in presets:
            known = [*presets, *(other for other in self._scenario.strategies if other != name)]
            remedy = f"{suggest(str(preset), known)} A name of your own needs `from: PRESET`.{_PLUGIN_HINT}"
            raise InputError(self._scenario.problem(key, f"no strategy is called {preset!r}", remedy))
        return preset

    def _other_than_its_name(self, preset: str | None, given: Mapping[str, Any]) -> Iterator[Problem]:
        """The problem of a strategy that has one preset's name and starts from another.

        Figures would show it as the first.
        """
        name = self._name
        if preset != name and any(given.get(key) != value for key, value in PRESETS.get(name, {}).items()):
            cause = f"'{name}' is the name of a preset, and this strategy starts from {preset}"
            yield self._problem("from", cause, "Give it a name of its own, or remove `from`.")

    def _by_name(self, typed: Mapping[str, Any], codes: Mapping[type[Model], Code | None]) -> dict[str, Any]:
        """Feature weights and parameters, each name from the nearest place that gives it.

        So to set or sweep one feature's weight leaves the others as `strategy_defaults` has them.
        """
        scenario, found = self._scenario, dict[str, Any]()
        places = [*(scenario.strategies.get(name, {}) for name in self._lineage), scenario.strategy_defaults]
        if isinstance(own := typed.get("feature_weights"), dict) and isinstance(
            typed["features"], list | tuple
        ):
            names = [name for name in typed["features"] if name != POSITION and isinstance(name, str)]
            given = [place["feature_weights"] for place in places if "feature_weights" in place]
            each = [one if isinstance(one, dict) else dict.fromkeys(names, one) for one in given]
            nearest = ChainMap(*each, dict.fromkeys(names, FEATURE_WEIGHT))
            found["feature_weights"] = {name: nearest[name] for name in names} | own
        if isinstance(own := typed.get("parameters"), dict):
            taken = [model.takes(code) for model, code in codes.items() if code and issubclass(model, Plugin)]
            given = [place["parameters"] for place in places if isinstance(place.get("parameters"), dict)]
            usable = [
                name for name in ChainMap(*given) if any(keys is None or name in keys for keys in taken)
            ]
            found["parameters"] = {name: ChainMap(*given)[name] for name in usable} | own
        return found

    def _validated(
        self, codes: Mapping[type[Model], Code | None], typed: Mapping[str, Any]
    ) -> dict[type[Model], Part[Any]]:
        """The validated keys of each model. The faults of all are reported together."""
        parts, problems = {}, list[Problem]()
        for model, code in codes.items():
            own = {key: value for key, value in typed.items() if key in model.Keys.model_fields}
            try:
                parts[model] = Part(model, self._scenario.validate_keys(model.Keys, own, self._key_of), code)
            except InputError as error:
                problems += error.problems
        _refuse(problems)
        return parts

    def _unknown_keys(self) -> Iterator[Problem]:
        for place, keys, known in (
            (("strategy_defaults",), self._scenario.strategy_defaults, _KEYS),
            (("strategies", self._name), self._own, ["from", *_KEYS]),
        ):
            for key in keys:
                if key not in known:
                    yield self._scenario.problem(
                        (*place, key), f"unknown key {key!r}", suggest(str(key), known)
                    )

    def _unknown_names(self, given: Mapping[str, Any]) -> Iterator[Problem]:
        schedulers, placements = self._registry.scheduler_models, self._registry.placement_models
        scheduler, method = given["scheduler"], given["method"]
        if scheduler not in list(schedulers):
            yield self._unknown_name("scheduler", scheduler, schedulers)
        elif schedulers[scheduler].stops == "needed" and method is None:
            yield self._problem(
                "scheduler", f"{scheduler} needs stops to go to", "Add `from: fcm`, or a method."
            )
        if method not in [None, *placements]:
            yield self._unknown_name("method", method, placements)
        if given["routing"] not in [None, *self._registry.routing_models]:
            yield self._unknown_name("routing", given["routing"], self._registry.routing_models)
        if given["awake"] not in (known := [ALL_AWAKE, *self._registry.sleep_models]):
            cause = f"no rule for who is awake is called {given['awake']!r}"
            yield self._problem("awake", cause, suggest(str(given["awake"]), known) + _PLUGIN_HINT)
        for key in LEVEL_KEYS:
            if given.get(key) not in [None, *self._registry.level_rules]:
                cause = f"no plug-in has a function called {given[key]!r} in its LEVEL_RULES"
                yield self._problem(
                    key, cause, suggest(str(given[key]), self._registry.level_rules) + _PLUGIN_HINT
                )
        if given["heads"] not in [None, *self._registry.head_models]:
            cause = f"no rule for heads is called {given['heads']!r}"
            yield self._problem(
                "heads", cause, suggest(str(given["heads"]), self._registry.head_models) + _PLUGIN_HINT
            )

    def _unknown_name(self, key: str, name: object, known: Iterable[str]) -> Problem:
        return self._problem(key, f"no {key} is called {name!r}", suggest(str(name), known) + _PLUGIN_HINT)

    def _conflicts(self, parts: list[Part[Any]]) -> Iterator[Conflict]:
        for part in parts:
            yield from part.model.conflicts(part.keys)
            if issubclass(part.model, StrategyModel):
                yield from part.model.conflicts_in(self._scenario, part.keys)
            yield from too_many_events(part.model.periods(part.keys), self._scenario.horizon)
            if isinstance(part.keys, FeatureKeys) and "features" in part.keys.model_fields_set:
                has_own_weights = "feature_weights" in self._own
                for scenario in self._scenario.replicates:
                    yield from feature_conflicts(part.keys, scenario, self._registry, has_own_weights)
        yield from parameter_conflicts(parts)

    def _key_of(self, key: str) -> tuple[str, ...]:
        for name in self._lineage:
            if key in self._scenario.strategies.get(name, ()):
                return "strategies", name, key
        if key in self._scenario.strategy_defaults:
            return "strategy_defaults", key
        return "strategies", self._name, key

    def _problem(self, key: str, cause: str, remedy: str) -> Problem:
        return self._scenario.problem(self._key_of(key), cause, remedy)


def _set_in(keys: Any) -> dict[str, Any]:
    values: dict[str, Any] = keys.model_dump(mode="json", exclude_unset=True)
    return values


def _refuse(found: Iterable[Problem]) -> None:
    if problems := list(dict.fromkeys(found)):
        raise InputError(*problems)


def with_own_parameters(part: Part[Any]) -> Part[Any]:
    """The part with only those of the parameters that its code takes."""
    taken = None if part.code is None else part.model.takes(part.code)
    if taken is None:
        return part
    own = {key: value for key, value in part.keys.parameters.items() if key in taken}
    return replace(part, keys=part.keys.model_copy(update={"parameters": own}))


def parameter_conflicts(parts: list[Part[Any]]) -> Iterator[Conflict]:
    plugins = [(part, part.model.takes(part.code)) for part in parts if part.code is not None]
    if not plugins:
        return
    given = plugins[0][0].keys.parameters
    taken = [(key, needed) for _, keys in plugins for key, needed in (keys or {}).items()]
    known = [key for key, _ in taken]
    unknown = [key for key in given if key not in known]
    if unknown and all(keys is not None for _, keys in plugins):
        for key in unknown:
            remedy = suggest(key, known) if known else "Remove it."
            yield Conflict("parameters", f"no plug-in of this strategy takes {key!r}", remedy)
        return
    for key, needed in taken:
        if needed and key not in given:
            yield Conflict("parameters", f"the plug-in needs {key!r}", f"Add `parameters: {{{key}: ...}}`.")
