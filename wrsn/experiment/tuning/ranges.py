"""Which keys of a strategy are tuned, in which ranges, and the values that its trials give them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wrsn.common.declarations import declarations, tunable_keys
from wrsn.common.quantities import as_percent, read_share
from wrsn.common.scales import scale_of
from wrsn.errors import InputError, suggest
from wrsn.scenario import Scenario
from wrsn.scenario.parsing.document import is_within
from wrsn.scenario.sections.tuning import BY_NAME, FIXED
from wrsn.strategies import Registry, Strategy, StrategyKeys, resolve
from wrsn.strategies.config.resolution import lineage, written_keys
from wrsn.strategies.fcm import FEATURE_WEIGHT

_DECLARED = tunable_keys(StrategyKeys)
UNITS = {declared.key: declared.unit for declared in declarations(StrategyKeys)}
_DIGITS = 3  # of a trial's values, so that they can stand in a paper
_LEAST_GAP = 0.01  # between a share and the one that it must exceed
_DRAWS_FOR_A_TRIAL = 50  # at most, where the strategy refuses some combinations of values
_FORMS = "Give two limits, as [5, 40], or {range: [5, 40], scale: log}, {choices: [5, 10]} or fixed."


@dataclass(frozen=True)
class Range:
    """The values that trials may give one key: `choices` as typed, or else `low` to `high` in SI."""

    low: float = 0
    high: float = 0
    log: bool = False
    whole: bool = False
    unit: str = ""
    above: str | None = None  # a key that this one must exceed
    choices: tuple[Any, ...] = ()
    is_given: bool = False  # by the scenario's `tune`, so that no value outside it may be chosen

    def at(self, share: float) -> Any:
        """The value at this share of the range, from 0 to 1, as a scenario would give it."""
        if self.choices:
            return self.choices[int(share * len(self.choices))]
        low, high = self.low, self.high + self.whole
        value = low * (high / low) ** share if self.log else low + share * (high - low)
        if self.whole:
            return math.floor(value)
        if self.unit == "s":
            return scale_of(value, "s").text(value, _DIGITS)
        value = min(max(float(f"{value:.{_DIGITS}g}"), self.low), self.high)
        return as_percent(value) if self.unit == "%" else value


def ranges_of_all(
    scenario: Scenario, strategies: list[Strategy], registry: Registry
) -> dict[str, dict[str, Range]]:
    """For each strategy, the range of each key that is tuned, by its dotted name."""
    usable = {key for strategy in strategies for key in _keys_in_use(strategy)}
    for key, value in (scenario.tune or {}).items():
        if not any(is_within(used, key) for used in usable):
            cause = f"none of the strategies uses {key}"
            raise InputError(scenario.problem(("tune", key), cause, suggest(key, sorted(usable))))
        if value != FIXED and any(_is_swept(scenario, strategy, key, registry) for strategy in strategies):
            cause = f"{key} is both swept and tuned"
            raise InputError(scenario.problem(("tune", key), cause, "Remove it from one of the two."))
    return {strategy.name: dict(_ranges(scenario, strategy, registry)) for strategy in strategies}


def _keys_in_use(strategy: Strategy) -> Iterator[str]:
    """The dotted keys that decide a strategy's runs, with one for each weight and each parameter."""
    for key in strategy.options:
        if key == "feature_weights":
            yield from (f"{key}.{name}" for name in strategy.options["features"][1:])
        elif key == "parameters":
            yield from (f"{key}.{name}" for name in strategy.parameters)
        else:
            yield key


def _is_swept(scenario: Scenario, strategy: Strategy, key: str, registry: Registry) -> bool:
    own = (f"strategies.{name}.{key}" for name in lineage(scenario, strategy.name, registry))
    places = f"strategy_defaults.{key}", f"network.{key}", *own
    return any(is_within(one, swept) or is_within(swept, one) for one in places for swept in scenario.sweep)


def _ranges(scenario: Scenario, strategy: Strategy, registry: Registry) -> Iterator[tuple[str, Range]]:
    """A key that the preset or the strategy itself sets is part of what it is, unless `tune` names it."""
    tune = scenario.tune or {}
    preset = registry.presets.get(strategy.written().get("from", ""), {})
    written = {**preset, **written_keys(scenario, strategy.name, registry)}
    for key in sorted(
        _keys_in_use(strategy), key=lambda key: key in _DECLARED and bool(_DECLARED[key].above)
    ):
        top, _, name = key.partition(".")
        own, usual = _DECLARED.get(top), None
        if own:
            above = own.above if own.above in strategy.options else None
            usual = Range(own.low, own.high, own.log, unit=UNITS[top], above=above)
        is_written = top in written and (not isinstance(written[top], dict) or name in written[top])
        if named := next((each for each in (key, top) if each in tune), None):
            if tune[named] != FIXED:
                yield key, _given_range(scenario, named, usual, value_of(strategy, key))
        elif usual and not is_written and not _is_swept(scenario, strategy, key, registry):
            yield key, usual


def _given_range(scenario: Scenario, key: str, usual: Range | None, default: Any) -> Range:
    """The range that the scenario's `tune` gives a key. `default` is the key's value without tuning."""

    def refusal(cause: str, remedy: str = _FORMS) -> InputError:
        return InputError(scenario.problem(("tune", key), cause, remedy))

    given, top = (scenario.tune or {})[key], key.partition(".")[0]
    form = given if isinstance(given, dict) else {"values": given}
    values = form.get("range", form.get("choices", form.get("values")))
    known = ({"values"}, {"choices"}, {"range"}, {"range", "scale"})
    if form.keys() not in known or not isinstance(values, list) or len(values) < 2:
        raise refusal(f"{given!r:.60} is not a range")
    if top != "parameters":
        checked = (
            scenario.validate_keys(StrategyKeys, {top: one}, lambda _: ("tune", key)) for one in values
        )
        limits = [getattr(keys, top) for keys in checked]
    else:
        limits = values
    are_limits = len(limits) == 2 and all(type(one) in (int, float) and math.isfinite(one) for one in limits)
    if "choices" in form or not (are_limits or "range" in form):
        return Range(choices=tuple(values), is_given=True)
    if not are_limits or limits[0] >= limits[1]:
        raise refusal("these are not two limits", "Give two numbers, the lower one first.")
    low, high = limits
    scale = form.get("scale", "log" if low > 0 and (usual.log if usual else high >= 10 * low) else "linear")
    if scale not in ("log", "linear") or (scale == "log" and low <= 0):
        raise refusal(f"the scale cannot be {scale!r}", "Use linear, or log with limits above 0.")
    whole = type(low) is type(high) is int and not isinstance(default, float)
    return Range(low, high, scale == "log", whole, UNITS[top], usual.above if usual else None, is_given=True)


def value_of(strategy: Strategy, key: str) -> Any:
    """The value that a dotted key has for a strategy, in SI. A plug-in's unknown default is None."""
    top, _, name = key.partition(".")
    if top == "parameters":
        return strategy.parameters[name]
    value = strategy.options.get(top)
    return value.get(name, FEATURE_WEIGHT) if name and isinstance(value, dict) else value


def with_values(strategy: Strategy, values: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that give a strategy these values of dotted keys. A mapping keeps its other entries."""
    keys: dict[str, Any] = {}
    for key, value in values.items():
        top, _, name = key.partition(".")
        if top == "feature_weights" and top not in keys:
            others = strategy.options["features"][1:]
            keys[top] = {other: value_of(strategy, f"{top}.{other}") for other in others}
        if top in BY_NAME:
            keys.setdefault(top, strategy.written().get(top, {}))[name] = value
        else:
            keys[key] = value
    return keys


def _defaults(strategy: Strategy, ranges: Mapping[str, Range]) -> dict[str, Any]:
    """The tuned keys as they are without tuning.

    A plug-in's own defaults are written out, since it could otherwise inherit another strategy's tuned ones.
    """
    written = strategy.written()
    keys = {top: written.get(top, {}) for top in (key.partition(".")[0] for key in ranges)}
    for key in ranges:
        top, _, name = key.partition(".")
        if top == "parameters" and isinstance(value := value_of(strategy, key), int | float | str | None):
            keys[top][name] = value
        elif UNITS[top] == "s" and isinstance(seconds := keys[top], float) and seconds % 3600 == 0:
            keys[top] = f"{seconds / 3600:.0f} h"
    return keys


def trials_of(
    settings: Sequence[tuple[Scenario, Strategy]], ranges: Mapping[str, Range], count: int, registry: Registry
) -> list[dict[str, Any]]:
    """The tuned keys of each trial: first the defaults, and then the points of a Sobol sequence.

    `settings` has the strategy in the scenario as it is written, and then at each sweep point. Values that it
    refuses in any of them are passed over. A larger `count` only adds trials at the end.
    """
    from scipy.stats import qmc

    scenario, strategy = settings[0]
    written, trials, refusal = strategy.written(), [_defaults(strategy, ranges)], None
    points = qmc.Sobol(len(ranges), seed=0).random_base2(math.ceil(math.log2(count * _DRAWS_FOR_A_TRIAL)))
    for point in points.tolist():
        if len(trials) == count:
            return trials
        values: dict[str, Any] = {}
        for (key, span), share in zip(ranges.items(), point, strict=True):
            if span.above:
                least = read_share(values.get(span.above, written[span.above])) + _LEAST_GAP
                span = replace(span, low=min(max(span.low, least), span.high))
            values[key] = span.at(share)
        keys = with_values(strategy, values)
        try:
            for setting, own in settings:
                strategies = {"trial": own.written() | keys}
                resolve(setting.model_copy(update={"strategies": strategies}), "trial", registry)
        except InputError as error:
            refusal = error.problems[0]
        else:
            trials.append(keys)
    assert refusal is not None
    cause = f"'{strategy.name}' refuses nearly all values in these ranges: {refusal.cause}"
    raise InputError(scenario.problem("tune", cause, "Narrow the ranges."))
