"""A run's row in runs.csv. What did not happen is None.

Each number has its title and its definition in catalog.py.
"""

import math
from typing import Any

import numpy as np

from wrsn.models.vehicle import Vehicle
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.simulation.recording.ledgers import balance, data_metrics, lost_share
from wrsn.simulation.recording.log import Log
from wrsn.strategies import Strategy
from wrsn.strategies.stops import StopKeeper


def summarize(
    strategy: Strategy,
    state: NetworkState,
    vehicles: list[Vehicle],
    requests: Requests,
    stops: StopKeeper | None,
    log: Log,
) -> dict[str, Any]:
    network, count = state.network, len(state.alive)
    totals, visits = log.totals(), log.count_visits(vehicles)
    waited_to_end = log.waited_to_end(vehicles)
    vehicles = [vehicle.as_of(state.now) for vehicle in vehicles]
    ledger = balance(state, vehicles)
    residual = (state.batteries.energy - network.floor) * state.alive
    asks = strategy.asks
    knows_losses = not vehicles or all(kind.has_known_losses for kind in network.scenario.fleet.kinds)
    fleet_time = state.now * len(vehicles)
    rest = max(fleet_time - math.fsum(vehicle.busy for vehicle in vehicles), 0.0)
    return {
        "strategy": strategy.name,
        "seed": network.seed,
        "lifetime_s": state.now if log.lifetime is None else log.lifetime,
        "censored": log.lifetime is None,
        "first_death_s": log.first_death,
        "first_dead_node": None if log.first_dead is None else network.ids[log.first_dead],
        "dead_nodes": state.dead,
        "ended_s": state.now,
        "visits": visits,
        "travel_m": math.fsum(vehicle.distance for vehicle in vehicles),
        "stored_j": ledger.stored,
        "reach_share": _reach_share(strategy, stops),
        "ledger_error_j": ledger.error,
        "half_dead_s": log.half_dead,
        "coverage_lost_s": log.coverage_lost,
        "alive_share": (count - state.dead) / count,
        "downtime_s": totals.downtime,
        "delivered_share": _ratio(totals.delivered, totals.offered),
        "depot_trips": log.depot_trips,
        "requests": requests.made if asks else None,
        "requests_served": requests.served if asks else None,
        "mean_wait_s": _ratio(requests.waited, requests.served),
        "energy_effectiveness": _ratio(ledger.stored, ledger.spent) if knows_losses else None,
        "rest_share": _ratio(rest, fleet_time),
        "fairness": _ratio(float(residual.sum()) ** 2, count * float((residual**2).sum())),
        "consumed_j": ledger.consumed,
        "travel_j": ledger.travel,
        "hover_j": ledger.hover,
        "transmitted_j": ledger.transmitted,
        "overflow_j": ledger.overflow,
        "lost_j": ledger.lost if knows_losses else None,
        "uncharged_s": state.first_death_uncharged
        if vehicles or log.first_death is None
        else log.first_death,
        "deaths": log.deaths,
        "last_death_s": log.last_death if state.dead == count else None,
        "never_died_share": int(np.isnan(log.died).sum()) / count,
        "mean_wait_to_end_s": _ratio(waited_to_end, requests.served),
        "covered_share": _ratio(totals.covered, state.now),
        **data_metrics(state),
        "harvested_j": ledger.harvested,
        "harvest_spilled_j": ledger.spilled,
        "data_lost_share": lost_share(state, totals),
        "connected_share": int(state.connected().sum()) / count,
    }


def _reach_share(strategy: Strategy, stops: StopKeeper | None) -> float | None:
    if strategy.visits_nodes:
        return 1.0
    return _ratio(math.fsum(stops.reach_shares), len(stops.reach_shares)) if stops else None


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
