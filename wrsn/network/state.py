"""The network as a run changes it: who is alive, how data flows, and what that drains."""

import math

import numpy as np

from wrsn.network.arrays import Floats
from wrsn.network.batteries import Batteries
from wrsn.network.deployment import Network
from wrsn.network.routing import NO_ROUTE
from wrsn.network.traffic import Traffic
from wrsn.network.transfer import Beams, Transfer


class NetworkState:
    """Arrays are changed in place, so a view of one stays current."""

    def __init__(self, network: Network) -> None:
        scenario, count = network.scenario, len(network.ids)
        self.network, self.now = network, 0.0
        self.batteries = Batteries(network.initial, network.capacity, network.floor)
        self.alive, self.chargeable = np.ones(count, bool), np.ones(count, bool)
        self.traffic = np.zeros(count)
        self.demand = np.zeros(count)  # the drain, or for a node that awaits revival, the last one it had
        self.transfer = Transfer(scenario)
        self.beams = Beams(self.transfer, network, self.chargeable)
        self.dead = 0  # how many are dead now
        self.extinct = False  # whether all are dead for good
        self.turnover = 0  # deaths and revivals so far

        revive_at = scenario.network.battery.revive_at
        self.revive_at = None if revive_at is None else revive_at.joules(network.capacity)
        self._rates = Traffic(scenario, network.sources, network.seed)
        self._routes = network.routes
        aware = scenario.network.routing == "energy_aware"
        self._reroute_every = scenario.network.reroute_every if aware else math.inf
        self._next_reroute = self._reroute_every
        # What was cut off from the start cannot be lost.
        self._watched = network.sources.watched & network.sources.heard(network.next_hop != NO_ROUTE)
        self._update_drains()

    def time_to_live(self) -> Floats:
        """Seconds left without charging: 0 for a node that awaits revival, infinite for one that is gone."""
        usable = self.batteries.energy - self.network.floor
        seconds: Floats = usable * self._seconds_per_joule + self._forever
        return seconds

    def kill_and_revive(self, dying: list[int], reviving: list[int]) -> None:
        batteries = self.batteries
        self.alive[dying], self.alive[reviving] = False, True
        batteries.energy[dying] = self.network.floor
        batteries.alarm[dying] = -math.inf
        self.dead += len(dying) - len(reviving)
        self.turnover += len(dying) + len(reviving)
        if self.revive_at is None:
            self.chargeable[dying] = False
            self.extinct = self.dead == len(self.alive)
            self.beams.forget()
        self._reroute()
        self._update_drains()

    def next_revival(self) -> tuple[float, list[int]]:
        """When dead nodes are next charged back to life, and which."""
        batteries = self.batteries
        if self.revive_at is None or not len(rising := np.flatnonzero(~self.alive & (batteries.fall < 0))):
            return math.inf, []
        missing = np.maximum(self.revive_at[rising] - batteries.energy[rising], 0)
        times = self.now + missing / -batteries.fall[rising]
        return float(times.min()), rising[times == times.min()].tolist()

    def apply_changes(self) -> bool:
        """Make the changes of rates and routes that were set for now, and say whether any differ."""
        rates, next_hop = self._rates.rates, self._routes.next_hop
        if self._rates.next_change <= self.now:
            self._rates.advance_to(self.now)
        if self._next_reroute <= self.now:
            self._next_reroute += self._reroute_every
            self._reroute()
        self._update_drains()
        return not (
            np.array_equal(rates, self._rates.rates) and np.array_equal(next_hop, self._routes.next_hop)
        )

    def _reroute(self) -> None:
        self._routes = self.network.router.route(self.alive, self.batteries.energy - self.network.floor)

    def _update_drains(self) -> None:
        rates = self._rates.rates
        self.traffic[:], drain = self.network.load(self._routes, rates, self.alive)
        self.batteries.set_drain(drain)
        self.demand[:] = np.where(self.alive, drain, self.demand * self.chargeable)
        draining = drain > 1e-200
        self._seconds_per_joule = np.divide(1, drain, out=np.zeros_like(drain), where=draining)
        self._forever = np.where(draining | (self.chargeable & ~self.alive), 0.0, math.inf)
        heard = self.network.sources.heard(self._routes.next_hop != NO_ROUTE)
        self.covered = bool(heard[self._watched].all())
        self.offered, self.delivered = float(rates.sum()), float((rates * heard).sum())  # bit/s
        self.next_change = min(self._rates.next_change, self._next_reroute)
