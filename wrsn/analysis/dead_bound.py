"""A proven lower bound on the number of dead nodes at the horizon. docs/bounds.md has the proof."""

import math

import numpy as np

from wrsn.analysis.bound import Terms
from wrsn.common.arrays import INCLUSIVE, Floats
from wrsn.models.routing.rules import ROUTING_RULES
from wrsn.network import Network
from wrsn.scenario.sections.chargers import ChargersSection


def dead_bound(network: Network, terms: Terms) -> int | None:
    """The fewest dead that any schedule can have at the horizon, or None where the proof does not hold."""
    scenario = network.scenario
    if terms.obstacle or scenario.network.battery.revive_at is not None:
        return None
    # No death may change another node's drain.
    rule = ROUTING_RULES.get(terms.rule or "")
    if scenario.network.has_given_drains:
        drain = network.drain
    elif rule and rule.sends_direct(scenario.network.radio.range):
        drain = network.drain_along(network.routes_under(rule(rule.Keys.model_construct(**terms.rule_keys))))
    else:
        return None

    horizon, kinds = scenario.horizon, scenario.fleet.kinds
    needs = drain * horizon - (network.initial - network.floor)
    if network.harvest:
        needs -= network.harvest.mean_until(horizon) * horizon
    at_risk = needs > (INCLUSIVE - 1) * network.capacity
    places, needs = network.positions[at_risk], np.sort(needs[at_risk])
    supply = sum(kind.count * _most_joules(kind, places, horizon) for kind in kinds)
    can_get = needs <= INCLUSIVE * scenario.fleet.peak_power * horizon
    return len(needs) - int((can_get & (np.cumsum(needs) <= INCLUSIVE * supply)).sum())


def _most_joules(kind: ChargersSection, places: Floats, horizon: float) -> float:
    """The most that one charger can deliver in all to the nodes at these places."""
    transfer = kind.transfer_model()
    watts = transfer.peak
    if not transfer.serves_one:
        # A charger is at least half as far from each node as the node that is nearest to it is.
        sums = (transfer.power(np.hypot(*(places - nearest).T) / 2).sum() for nearest in places)
        watts = float(max(sums, default=0))
    joules = min(watts, kind.power or math.inf) * horizon
    return min(joules, kind.capacity) if kind.has_one_battery else joules
