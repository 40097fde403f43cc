"""The keys of a scenario that decide nothing in a run. They are in no table, and cannot be swept.

A key is idle where the model has no use for it, whatever its value and the seed. A limit that a run happens
not to reach is not idle. Runs are stored under all keys, so a mistake here cannot change a number.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from wrsn.models.routing.rules import MinHop, RoutingRule
from wrsn.models.traffic import TRAFFIC_PATTERNS
from wrsn.network.collection.buffered import Buffered
from wrsn.scenario import Scenario
from wrsn.scenario.parsing.document import is_within
from wrsn.scenario.sections.network import RoutingKeys
from wrsn.scenario.serialization import without_keys
from wrsn.strategies import Strategy

_RADIO = "network.radio"
_SENDING = (f"{_RADIO}.transmit", f"{_RADIO}.free_space", f"{_RADIO}.multipath")
_RANGE, _RECEIVE, _ROUTING = f"{_RADIO}.range", f"{_RADIO}.receive", "network.routing"
_RATE = "network.traffic.rate"
_READ_BY_FEATURES = {"degree": _RANGE, "sink_distance": "network.sink"}

# What a key needs in order to have an effect. The first entry that holds the key speaks for it.
_NEEDS = {
    (f"{_RADIO}.retries",): "network.radio.loss",
    (f"{_RADIO}.sleep",): "a strategy with `awake: cover`, or with your own rule",
    (f"{_RADIO}.upload", "network.buffer"): "a strategy with `collect: buffered`",
    ("network.aggregation",): "a strategy with `heads` or `aggregate: relays`",
    ("network.battery.revive_at",): "runs that go on after the first death, and a charger or a harvest",
    (_RANGE,): "routes that relay, and not `routing: direct`",
    (f"{_RADIO}.multipath",): "links that are long enough for it, and drains that are not fixed",
    (_RECEIVE,): "routes that relay, and drains that are not fixed",
    (_RADIO, "network.traffic", "network.sink"): "drains that are not fixed",
    (_ROUTING,): "a strategy with no routing of its own, and drains that are not fixed",
    ("network.allow_disconnected",): "a random layout, and routes that relay",
    ("network.obstacles",): "a charger on the ground, or generated nodes",
    ("network.round",): "a value in rounds, or a strategy with heads",
    ("chargers",): "a strategy that charges. A refill also needs a limited capacity",
}


def remedy_for(swept: str) -> str:
    """What to do about a swept key that changes no run."""
    for keys, need in _NEEDS.items():
        if any(is_within(swept, key) for key in keys):
            return f"Remove it from the sweep. To have an effect, it needs {need}."
    return "Remove it, or add a strategy that uses it and does not set it itself."


def idle_keys_of_all(scenario: Scenario, strategies: Sequence[Strategy]) -> set[str]:
    """The dotted keys that decide nothing for any of these strategies, nor for the load's factor."""
    idle = set.intersection(*(idle_keys(scenario, strategy) for strategy in strategies))
    if scenario.network.traffic.load:  # which is measured along the scenario's own routes
        idle -= {_ROUTING} if scenario.network.routing_rule().ignores_range else {_ROUTING, _RANGE, _RECEIVE}
    return idle


def deciding_keys(scenario: Scenario, strategy: Strategy) -> dict[str, Any]:
    """All the keys that decide a strategy's runs at a sweep point.

    Two points with equal keys have equal runs.
    """
    network, world, options = scenario.network, scenario.identity(), dict(strategy.options)
    # A rule is the same whether the network or the strategy names it.
    if strategy.routing is None:
        options |= {"routing": network.routing, **network.routing_rule().keys.model_dump(mode="json")}
    if not _rule_matters(scenario, strategy):
        options = without_keys(options, ["routing", "reroute_every"])
    # A round is only a unit, and the load's basis does not vary with a key that it keeps as written.
    spare = ["load_basis", "network.round", _ROUTING, *(f"network.{key}" for key in RoutingKeys.model_fields)]
    if not isinstance(network.radio.retries, int):
        spare.append(f"{_RADIO}.retries")
    if network.traffic.load and network.traffic.rate.constant and scenario.load_basis() is scenario:
        spare.append(_RATE)  # the factor undoes it
    if _is_short_of_multipath(scenario, strategy):
        spare.append(f"{_RADIO}.multipath")
    return without_keys(world, [*spare, *idle_keys(scenario, strategy)]) | {"strategy": options}


def _is_short_of_multipath(scenario: Scenario, strategy: Strategy) -> bool:
    """Whether no link is long enough for the d⁴ term of the amplifier to be the larger one."""
    radio = scenario.network.radio
    may_send_farther = (
        _rule(scenario, strategy).ignores_range or scenario.network.routing_rule().ignores_range
    )
    return not may_send_farther and radio.multipath * radio.range**2 <= radio.free_space


def idle_keys(scenario: Scenario, strategy: Strategy) -> set[str]:
    """The dotted keys that a sweep could change with no effect on this strategy's runs, or on its bound."""
    idle = {*_of_unused_features(scenario, strategy), *_of_links(scenario, strategy)}
    if scenario.network.has_given_drains:
        idle.update(_under_fixed_drains(scenario, strategy))
    return idle - {_READ_BY_FEATURES.get(name) for name in strategy.options.get("features", ())}


def _of_unused_features(scenario: Scenario, strategy: Strategy) -> Iterator[str]:
    network = scenario.network
    if network.radio.link_loss() is None:
        yield f"{_RADIO}.retries"
    if strategy.collection is not Buffered:
        yield from (f"{_RADIO}.upload", "network.buffer")
    are_drones = all(kind.hover and not kind.stands for kind in scenario.fleet.kinds)
    if network.nodes.file and (are_drones or not _has_chargers(scenario, strategy)):
        yield "network.obstacles"
    if not strategy.sleeps:
        yield f"{_RADIO}.sleep"
    if not strategy.aggregates:
        yield "network.aggregation"
    if _ends_at_first_death(scenario) or not (strategy.charges or network.harvest):
        yield "network.battery.revive_at"
    if not _has_chargers(scenario, strategy):
        yield "chargers"
    for place, kind in scenario.fleet.by_key():
        if kind.capacity == float("inf"):
            yield ".".join(map(str, (*place, "refill")))


def _of_links(scenario: Scenario, strategy: Strategy) -> Iterator[str]:
    network = scenario.network
    network_relays = not network.routing_rule().ignores_range
    can_be_redrawn = network_relays and network.nodes.file is None and network.nodes.layout != "grid"
    if not can_be_redrawn:
        yield "network.allow_disconnected"
    if _rule(scenario, strategy).ignores_range and not strategy.code:
        has_heads = "heads" in strategy.options
        # Under heads, the range decides whether the strategy sends direct.
        if not ((can_be_redrawn and not network.allow_disconnected) or (has_heads and network_relays)):
            yield _RANGE
        if not has_heads:
            yield _RECEIVE
    if strategy.routing is not None or not _rule_matters(scenario, strategy):
        yield _ROUTING


def _under_fixed_drains(scenario: Scenario, strategy: Strategy) -> Iterator[str]:
    network, rule = scenario.network, _rule(scenario, strategy)
    yield f"{_RADIO}.idle"
    if strategy.code or strategy.sleeps:
        return
    if not _routes_matter(scenario, strategy):
        if _ends_at_first_death(scenario) and not network.allow_disconnected:  # so all data arrives
            yield _RATE
            if not _has_chargers(scenario, strategy):  # a change of traffic ends a charger's stay
                yield from (f"network.traffic.{pattern}" for pattern in TRAFFIC_PATTERNS)
        yield from (*_SENDING, _RECEIVE, f"{_RADIO}.loss")
        follows_sink = _has_chargers(scenario, strategy) and any(
            "depot" not in kind.model_fields_set for kind in scenario.fleet.moving
        )
        if rule.ignores_range and network.routing_rule().ignores_range and not follows_sink:
            yield "network.sink"
    elif rule is MinHop or rule.ignores_range:
        yield from (*_SENDING, _RECEIVE)
    if strategy.collection is not Buffered:
        # Only the proportions of the rates count, in the share of the data that arrives.
        yield "network.traffic.scale"
        table = (network.targets or network.nodes).table
        if network.traffic.rate.constant is not None and (table is None or table.rate is None):
            yield _RATE


def _rule_matters(scenario: Scenario, strategy: Strategy) -> bool:
    """Whether another rule could change the run. Relaying or not always decides who reaches a sink."""
    return _routes_matter(scenario, strategy) or _rule(scenario, strategy).ignores_range


def _routes_matter(scenario: Scenario, strategy: Strategy) -> bool:
    """Whether it matters which way data takes. Under fixed drains, few strategies look at that."""
    options = strategy.options
    return bool(
        not scenario.network.has_given_drains
        or scenario.network.radio.drops_data
        or strategy.code
        or strategy.collection
        or {"traffic", "hops"} & set(options.get("features", ()))
        or options.get("scheduler") == "q-charging"
        or options.get("method") == "flow_lp"
        # New routes end a charger's stay.
        or (_has_chargers(scenario, strategy) and not _rule(scenario, strategy).fixed_drains)
    )


def _ends_at_first_death(scenario: Scenario) -> bool:
    return scenario.lifetime == "first_death" and scenario.run_until == "lifetime"


def _has_chargers(scenario: Scenario, strategy: Strategy) -> bool:
    """Whether chargers are in the strategy's runs or in its bound."""
    return strategy.charges or scenario.bound


def _rule(scenario: Scenario, strategy: Strategy) -> type[RoutingRule]:
    return strategy.routing.model if strategy.routing else type(scenario.network.routing_rule())
