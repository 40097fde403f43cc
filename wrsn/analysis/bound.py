"""Proven upper bounds on the time of the first death, and which of them fits a strategy."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wrsn.analysis.travel.limits import lifetime_by_closed_form, lifetime_by_travel_lp
from wrsn.analysis.travel.workload import Workload
from wrsn.common.arrays import Floats
from wrsn.models.routing.rules import ROUTING_RULES
from wrsn.models.transfer import Transfer
from wrsn.network import Network
from wrsn.network.flow_lp import demand_of
from wrsn.network.parking import best_parking
from wrsn.network.stay_lp import Demand, FixedDemand
from wrsn.scenario import Scenario
from wrsn.scenario.sections.chargers import ChargersSection, Fleet
from wrsn.strategies import Strategy

# The bound is tightened until it is this close to the same LP over real parking points.
GAP = 0.002
# The LP over all routings has a variable for each link. Past this many, it takes minutes for each network.
MOST_LINKS = 100_000
_DROPS_DATA = "the bound over all routings needs every bit to arrive, and limited retries drop some"


@dataclass(frozen=True)
class Bound:
    """An upper bound on the time of the first death.

    `seconds` is infinite where living forever is not ruled out, and None, for `reason`, where the bound does
    not apply.
    """

    seconds: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Terms:
    """What a bound takes as given. Strategies with equal terms share a bound."""

    rule: str | None = None  # whose routes stand until the first death, or None for any routes
    rule_keys: dict[str, Any] = field(default_factory=dict)
    charges: bool = True
    obstacle: str | None = None  # why there is no bound

    @property
    def words(self) -> str:
        """The words that tell this bound from the other bounds of an experiment."""
        if self.obstacle:
            return "not known"
        routes = f"{self.rule} routes" if self.rule else "any routes in range"
        return routes if self.charges else f"{routes}, no charger"


def changing_drains(scenario: Scenario) -> bool:
    """Whether some model of the scenario does not promise that drains stay as they are until a death."""
    rule = scenario.network.routing_rule()
    return not (_has_steady_traffic(scenario) and rule.fixes_drains(rule.keys))


def terms_of(scenario: Scenario, strategy: Strategy | None = None) -> Terms:
    """The terms of the bound for a strategy, or for any that charges and keeps the scenario's routing."""
    own = scenario.network.routing_rule()
    rule, keys = type(own), own.keys
    if strategy and strategy.routing:
        rule, keys = strategy.routing.model, strategy.routing.keys
    if obstacle := _obstacle(scenario, strategy):
        return Terms(obstacle=obstacle)
    if rule.fixes_drains(keys):
        # With no charger either, the bound would be the run itself. The chargers' bound says more.
        return Terms(rule.name, keys.model_dump())
    if not rule.delivers_all or rule.sends_direct(scenario.network.radio.range):
        return Terms(obstacle=f"the bound needs fixed drains, and {rule.name} routes change over time")
    if scenario.network.radio.drops_data and not scenario.network.has_given_drains:
        return Terms(obstacle=_DROPS_DATA)
    return Terms(charges=strategy is None or strategy.charges)


def counts_travel(scenario: Scenario) -> bool:
    """Whether the bound counts travel, capacity and refills where drains are fixed."""
    fleet = scenario.fleet
    return (
        fleet.moving_count == fleet.count and fleet.moves_alike and fleet.kinds[0].transfer_model().serves_one
    )


def upper_bound(
    scenario: Scenario, network: Network, terms: Terms | None = None, latest: float = math.inf
) -> Bound:
    """The tightest bound that is proven. A bound beyond the time `latest` is worked out only roughly."""
    terms = terms or terms_of(scenario)
    parked = parked_bound(scenario, network, terms)
    if parked.seconds is None or (work := travel_workload(scenario, network, terms)) is None:
        return parked
    return Bound(lifetime_by_travel_lp(work, lifetime_by_closed_form(work, parked.seconds), latest))


def travel_workload(scenario: Scenario, network: Network, terms: Terms) -> Workload | None:
    """What the bound that counts travel starts from, or None where that does not apply."""
    if terms.obstacle or not (terms.charges and counts_travel(scenario)):
        return None
    # A mean would not do: the proof is about every stretch between two visits.
    harvest = np.zeros(len(network.ids))
    if network.harvest:
        harvest = network.harvest.factors * network.harvest.profile.watts.max()
    demand = _demand(network, terms, harvest)
    return Workload.of(network, demand.drain) if isinstance(demand, FixedDemand) else None


def parked_bound(scenario: Scenario, network: Network, terms: Terms | None = None) -> Bound:
    """The best that the chargers could do if they moved in no time and batteries never overflowed."""
    terms = terms or terms_of(scenario)
    if terms.obstacle:
        return Bound(None, terms.obstacle)
    steady, ahead = _harvest_ceiling(network)
    if terms.charges:
        steady = steady + fixed_supply(network)
    demand = _demand(network, terms, steady)
    if scenario.network.radio.drops_data and not isinstance(demand, FixedDemand):
        return Bound(None, _DROPS_DATA)
    if demand is None:
        return Bound(None, f"the bound over all routings takes {MOST_LINKS:,} links at most")
    usable = network.initial - network.floor + ahead
    transfer, free = free_chargers(scenario.fleet)
    chargers = free if terms.charges else 0
    return Bound(best_parking(network.positions, demand, usable, transfer, chargers, GAP).ceiling)


def _demand(network: Network, terms: Terms, harvest: Floats) -> Demand | None:
    routes = network.routes
    if terms.rule:
        rule = ROUTING_RULES[terms.rule]
        routes = network.routes_under(rule(rule.Keys.model_construct(**terms.rule_keys)))
    drain = np.maximum(network.drain_along(routes) - harvest, 0)
    return demand_of(network, drain, harvest, reroutes=not terms.rule, most_links=MOST_LINKS)


def _harvest_ceiling(network: Network) -> tuple[Floats, Floats]:
    """Watts and joules for each node, such that by any time t it has harvested at most watts × t + joules."""
    if network.harvest is None:
        return np.zeros(len(network.ids)), np.zeros(len(network.ids))
    watts, joules = network.harvest.profile.ceiling()
    return watts * network.harvest.factors, joules * network.harvest.factors


def _has_steady_traffic(scenario: Scenario) -> bool:
    traffic = scenario.network.traffic
    return all(pattern.fixes_drains(traffic) for pattern in traffic.patterns)


def _obstacle(scenario: Scenario, strategy: Strategy | None) -> str | None:
    if strategy and strategy.collection:
        return "the bound needs data to flow to fixed sinks, and these chargers collect it"
    if strategy and strategy.aggregates:
        return "the bound does not hold for cluster heads, or for relays that shrink data"
    if strategy and strategy.sleeps:
        return "the bound needs every node to be awake"
    if not _has_steady_traffic(scenario):
        return "the bound needs fixed drains, and this traffic changes over time"
    for kind in scenario.fleet.kinds:
        transfer = kind.transfer_model()
        if not (transfer.fades and transfer.fixes_drains(transfer.keys)):
            return f"the transfer model {kind.transfer.model} does not promise that power fades with distance"
    for part in strategy.charging_parts if strategy else ():
        if not part.model.fixes_drains(part.keys):
            return f"the bound needs fixed drains, which {part.model.name} does not promise"
    return None


class Strongest(Transfer):
    """A transfer model that gives, at each distance, the most that any of several models gives."""

    name = "strongest"
    fades = True

    def __init__(self, models: list[Transfer]) -> None:
        super().__init__(self.Keys())
        self._models = models

    @property
    def range(self) -> float:
        return max(model.range for model in self._models)

    def within_range(self, distance: Floats) -> Floats:
        return np.asarray(np.max([model.power(distance) for model in self._models], axis=0))


def free_chargers(fleet: Fleet) -> tuple[Transfer, int]:
    """The chargers that the bound may put anywhere, each as strong as the strongest.

    They are those that move, and those that a strategy places. Beams count as if they went in all directions,
    which gives no node less.
    """
    free = [kind for kind in fleet.kinds if not _is_fixed(kind)]
    models = [kind.transfer_model() for kind in free or fleet.kinds]
    count = sum(kind.count for kind in free)
    if all(model.keys == models[0].keys for model in models):
        return models[0], count
    if all(model.serves_one and not model.range for model in models):
        return max(models, key=lambda model: model.peak), count
    return Strongest(models), count


def fixed_supply(network: Network) -> Floats:
    """The most watts that each node can get from the chargers that stand at their depots."""
    watts = np.zeros(len(network.ids))
    for kind in filter(_is_fixed, network.scenario.fleet.kinds):
        watts += kind.count * kind.transfer_model().power(np.hypot(*(network.positions - kind.depot).T))
    return watts


def _is_fixed(kind: ChargersSection) -> bool:
    return kind.stands and not kind.is_placed
