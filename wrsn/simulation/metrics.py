"""A run's row in runs.csv. docs/metrics.md defines each column; what did not happen is None."""

import math
from typing import Any

from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.network.vehicle import Vehicle
from wrsn.simulation.ledger import balance
from wrsn.simulation.log import Log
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
    log.close_span()
    ledger = balance(state, vehicles)
    residual = (state.batteries.energy - network.floor) * state.alive
    reach_shares = [1.0] if strategy.visits_nodes else stops.reach_shares if stops else []
    asks, fleet_time = strategy.threshold is not None, state.now * len(vehicles)
    return {
        "strategy": strategy.name,
        "seed": network.seed,
        "lifetime_s": network.scenario.horizon if log.lifetime is None else log.lifetime,
        "censored": log.lifetime is None,
        "first_death_s": log.first_death,
        "first_dead_node": None if log.first_dead is None else network.ids[log.first_dead],
        "dead_nodes": state.dead,
        "ended_s": state.now,
        "visits": len(log.visits),
        "travel_m": math.fsum(vehicle.distance for vehicle in vehicles),
        "stored_j": ledger.stored,
        "reach_share": _ratio(math.fsum(reach_shares), len(reach_shares)),
        "ledger_error_j": ledger.error,
        "half_dead_s": log.half_dead,
        "coverage_lost_s": log.coverage_lost,
        "alive_share": (count - state.dead) / count,
        "downtime_s": log.downtime,
        "delivered_share": _ratio(log.delivered, log.offered),
        "depot_trips": log.depot_trips,
        "requests": requests.made if asks else None,
        "requests_served": requests.served if asks else None,
        "mean_wait_s": _ratio(requests.waited, requests.served),
        "energy_effectiveness": _ratio(ledger.stored, ledger.spent),
        "rest_share": _ratio(
            max(fleet_time - math.fsum(vehicle.busy for vehicle in vehicles), 0.0), fleet_time
        ),
        "fairness": _ratio(float(residual.sum()) ** 2, count * float((residual**2).sum())),
        "consumed_j": ledger.consumed,
        "travel_j": ledger.travel,
        "hover_j": ledger.hover,
        "transmitted_j": ledger.transmitted,
        "overflow_j": ledger.overflow,
        "lost_j": ledger.lost,
        "uncharged_s": network.uncharged_lifetime if network.uncharged_lifetime < math.inf else None,
    }


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
