"""Where every joule went. Batteries and vehicles keep separate books, so that balancing them is a check."""

import math
from dataclasses import dataclass

from wrsn.network.state import NetworkState
from wrsn.network.vehicle import Vehicle


@dataclass(frozen=True)
class Ledger:
    """Joules, summed over nodes and chargers."""

    stored: float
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
    travel = math.fsum(vehicle.distance * vehicle.move_cost for vehicle in vehicles)
    hover, transmitted, lost, refilled, used = (
        math.fsum(getattr(vehicle, account) for vehicle in vehicles)
        for account in ("hovered", "transmitted", "lost", "refilled", "used")
    )
    nodes = float((state.network.initial - batteries.energy).sum()) + stored - batteries.consumed
    chargers = used + refilled - travel - hover - transmitted
    air = transmitted - stored - batteries.overflow - lost
    error = abs(nodes) + abs(chargers) + abs(air)
    return Ledger(stored, batteries.consumed, travel, hover, transmitted, batteries.overflow, lost, error)
