"""Where every joule went. Batteries and vehicles keep separate books, so that balancing them is a check."""

import math
from dataclasses import dataclass

from wrsn.charging.vehicle import Vehicle
from wrsn.network.state import NetworkState


@dataclass(frozen=True)
class Ledger:
    """Joules, summed over nodes and chargers."""

    stored: float
    harvested: float  # as far as batteries had room
    spilled: float  # the rest of the harvest
    consumed: float
    travel: float
    hover: float
    transmitted: float
    overflow: float
    lost: float
    error: float  # the three balances' errors, added without their signs

    @property
    def spent(self) -> float:
        return self.travel + self.hover + self.transmitted


def balance(state: NetworkState, vehicles: list[Vehicle]) -> Ledger:
    batteries = state.batteries
    stored = max(batteries.received - batteries.overflow, 0.0)
    harvested = max(batteries.harvested - batteries.spilled, 0.0)
    travel = math.fsum(vehicle.distance * vehicle.move_cost for vehicle in vehicles)
    hover = math.fsum(vehicle.hovered for vehicle in vehicles)
    transmitted = math.fsum(vehicle.transmitted for vehicle in vehicles)
    lost = math.fsum(vehicle.lost for vehicle in vehicles)
    refilled = math.fsum(vehicle.refilled for vehicle in vehicles)
    used = math.fsum(vehicle.used for vehicle in vehicles)

    nodes = float((state.network.initial - batteries.energy).sum()) + stored + harvested - batteries.consumed
    chargers = used + refilled - travel - hover - transmitted
    air = transmitted - stored - batteries.overflow - lost
    error = abs(nodes) + abs(chargers) + abs(air)
    return Ledger(
        stored,
        harvested,
        batteries.spilled,
        batteries.consumed,
        travel,
        hover,
        transmitted,
        batteries.overflow,
        lost,
        error,
    )
