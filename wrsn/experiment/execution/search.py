"""The most traffic, or the fewest chargers, with which one network outlives the horizon.

Both searches double until the outcome flips and then bisect. They take a strategy, or the terms of an upper
bound, and give {"value", "capped", "reason"}. `capped` means "at least `value`". A strategy's result also
has the delay and loss of its run at that value, and how much that run drew on the initial charge.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from math import sqrt
from typing import Any

from wrsn.analysis.bound import Terms, parked_bound, travel_workload
from wrsn.analysis.travel.limits import lifetime_by_closed_form, ruled_out_by_sets, traffic_by_travel_lp
from wrsn.analysis.travel.workload import Workload
from wrsn.errors import InputError
from wrsn.experiment.plugins.outside_state import seeded_globals
from wrsn.experiment.plugins.packing import pack, unpacked
from wrsn.network import deploy
from wrsn.scenario import Scenario
from wrsn.simulation import simulate
from wrsn.simulation.recording.catalog import DATA_COST, INITIAL_SHARE
from wrsn.strategies import Registry, Strategy, resolve_all

TOLERANCE = 0.01
WIDEST_FACTOR = 2.0**12
MOST_CHARGERS = 64


class _NoBoundError(Exception):
    """The bound's assumptions fail, for the reason given."""


@dataclass(frozen=True, eq=False, kw_only=True)
class FleetStrategy(Strategy):
    """A strategy as several chargers run it. One charger uses fewer of its keys, and runs it as `alone`."""

    alone: Strategy


def fleet_strategies(scenario: Scenario, registry: Registry) -> dict[str, FleetStrategy]:
    """What a search for the fewest chargers runs, by name, however many the scenario itself has."""
    if scenario.fleet.is_listed:
        cause = "the fewest chargers can be found only for one kind, and this is a list"
        raise InputError(scenario.problem("chargers", cause, "Sweep a count, such as chargers.0.count."))
    one, several = (resolve_all(scenario.with_changes({"chargers.count": n}), registry) for n in (1, 2))
    return {
        fleet.name: FleetStrategy(**{f.name: getattr(fleet, f.name) for f in fields(fleet)}, alone=alone)
        for alone, fleet in zip(one, several, strict=True)
    }


def most_traffic(outlives: Callable[[float], bool]) -> tuple[float, float]:
    """Two factors on the traffic within 1 % of each other.

    The network outlives the horizon at the first (or it is 0), and not at the second (or it is infinite).
    """
    low, high = 0.0, float("inf")
    factor = 1.0
    while high > low * (1 + TOLERANCE) and 1 / WIDEST_FACTOR <= factor <= WIDEST_FACTOR:
        low, high = (factor, high) if outlives(factor) else (low, factor)
        factor = high / 2 if low == 0 else min(2 * low, sqrt(low * high))
    return low, high


def fewest_chargers(outlives: Callable[[int], bool]) -> int:
    """The least count that is enough, or one more than `MOST_CHARGERS` if none is."""
    too_few, enough = 0, MOST_CHARGERS + 1
    while enough - too_few > 1:
        count = max(1, 2 * too_few) if enough > MOST_CHARGERS else (too_few + enough) // 2
        too_few, enough = (too_few, count) if outlives(count) else (count, enough)
    return enough


def _traffic(scenario: Scenario, subject: Strategy | Terms, seed: int) -> dict[str, Any]:
    scale, cost = scenario.network.traffic.scale, dict[str, Any]()
    try:
        low, high = most_traffic(
            lambda factor: _outlives(scenario, {"network.traffic.scale": scale * factor}, subject, seed, cost)
        )
    except _NoBoundError as reason:
        return {"value": None, "capped": False, "reason": str(reason)}
    if isinstance(subject, Terms):
        high = min(high, _traffic_by_travel_lp(scenario, subject, seed, min(high, WIDEST_FACTOR)))
    capped = high == float("inf")
    # Each side of the bracket is the safe one: a strategy has shown `low`, and nothing reaches `high`.
    value = high if isinstance(subject, Terms) and not capped else low
    return {"value": value, "capped": capped, "reason": None, **cost}


def _traffic_by_travel_lp(scenario: Scenario, terms: Terms, seed: int, start: float) -> float:
    """Tightens the bound on traffic by the travel LP.

    That is too slow to bisect with, so it starts from the other bounds.
    """

    def work_at(factor: float) -> Workload:
        trial = scenario.with_changes({"network.traffic.scale": scenario.network.traffic.scale * factor})
        work = _workload(trial, terms, seed)
        assert work is not None
        return work

    if _workload(scenario, terms, seed) is None:
        return float("inf")
    return traffic_by_travel_lp(work_at, scenario.horizon, 1 / WIDEST_FACTOR, start)


def _workload(scenario: Scenario, terms: Terms, seed: int) -> Workload | None:
    return travel_workload(scenario, deploy(scenario, seed), terms)


def _chargers(scenario: Scenario, subject: Strategy | Terms, seed: int) -> dict[str, Any]:
    cost: dict[str, Any] = {}
    # A load would grow with the count. The traffic stays what it is for the scenario's own chargers.
    scale = deploy(scenario, seed).load_factor * scenario.network.traffic.scale
    traffic = {"network.traffic.load": None, "network.traffic.scale": scale}

    def outlives(count: int) -> bool:
        tried = subject.alone if count == 1 and isinstance(subject, FleetStrategy) else subject
        changes = traffic | {"chargers.count": count}
        if not _outlives(scenario, changes, tried, seed, cost):
            return False
        work = _workload(scenario.with_changes(changes), tried, seed) if isinstance(tried, Terms) else None
        return work is None or not ruled_out_by_sets(work, scenario.horizon)

    try:
        count = fewest_chargers(outlives)
    except _NoBoundError as reason:
        return {"value": None, "capped": False, "reason": str(reason)}
    return {"value": count, "capped": count > MOST_CHARGERS, "reason": None, **cost}


def _outlives(
    scenario: Scenario, changes: dict[str, Any], subject: Strategy | Terms, seed: int, cost: dict[str, Any]
) -> bool:
    """Whether the network outlives the horizon.

    If it does, `cost` gets that run's figures. For a bound, the LP over sets of places is left out.
    """
    trial = scenario.with_changes(changes | {"run_until": "lifetime"})
    if isinstance(subject, Strategy):
        # Each trial gets its own copy of a plug-in.
        with unpacked(pack(trial, subject)) as (_, fresh, _), seeded_globals(seed):
            assert fresh is not None
            network = deploy(trial, seed)
            if fresh.problem_with(network):  # more data than these chargers can collect
                return False
            summary = simulate(trial, fresh, seed, network).summary
        if summary["censored"]:
            cost.update({name: summary[name] for name in DATA_COST})
            cost[INITIAL_SHARE] = _initial_share(summary)
        return bool(summary["censored"])
    if scenario.lifetime != "first_death":
        raise _NoBoundError("the bound is on the first death, and this lifetime can go on after it")
    network = deploy(trial, seed)
    bound = parked_bound(trial, network, subject)
    if bound.seconds is None:
        raise _NoBoundError(bound.reason)
    work = travel_workload(trial, network, subject)
    return (lifetime_by_closed_form(work, bound.seconds) if work else bound.seconds) >= scenario.horizon


def _initial_share(summary: Mapping[str, Any]) -> float:
    """The share of all that the nodes consumed which came from their initial charge."""
    consumed = summary["consumed_j"]
    lost = consumed - summary["stored_j"] - summary["harvested_j"]
    return float(lost / consumed) if lost > 0 else 0.0


SEARCHES = {"traffic": _traffic, "chargers": _chargers}
