"""The network as a run changes it: who is alive, how data flows, and what that drains."""

import math
from typing import Protocol

import numpy as np

from wrsn.arrays import NEGLIGIBLE, Floats, Indices
from wrsn.charging.beams import Beams
from wrsn.network.batteries import Batteries
from wrsn.network.deployment import Network
from wrsn.network.traffic import Traffic
from wrsn.routing.head_routes import NO_HEAD, HeadRoutes
from wrsn.routing.router import Router
from wrsn.routing.routes import Routes


class Heads(Protocol):
    """Cluster heads, which a strategy elects. Data goes by way of them."""

    next_change: float

    def hold(self) -> None:
        """The election that is due now."""

    def routes(self, to_sinks: Routes) -> Routes: ...

    def usual_drain(self, drain: Floats) -> Floats: ...


class NetworkState:
    """Only this class writes its attributes. It changes arrays in place, so a view of one stays current."""

    routes: Routes

    def __init__(self, network: Network, router: Router | None = None) -> None:
        scenario, count = network.scenario, len(network.ids)
        self.network, self.now = network, 0.0
        self.batteries = Batteries(network.initial, network.capacity, network.floor)
        self.alive = np.ones(count, bool)
        self.chargeable = np.ones(count, bool)  # alive, or able to be revived
        self.traffic = np.zeros(count)  # bit/s, own plus relayed
        # What strategies take for the drain. Of a harvest it counts only what can be had at any time, so
        # no battery falls faster, whatever the hour.
        self.net_drain = np.zeros(count) if network.harvest else self.batteries.drain
        self.demand = np.zeros(count)  # the net drain, or for a node that awaits revival, the last one it had
        self.dead = 0  # how many are dead now
        self.extinct = False  # whether all are dead for good
        self.turnover = 0  # deaths and revivals so far
        revive_at = scenario.network.battery.revive_at
        self.revive_at = None if revive_at is None else revive_at.joules(network.capacity)

        fleet = scenario.fleet
        beams = [
            Beams(kind.transfer_model(), kind.power, network.positions, network.capacity, self.chargeable)
            for kind in fleet.kinds
        ]
        self.beams = [beams[row] for row in fleet.first_alike]  # of each section of chargers
        # The model that stops are placed for.
        self.transfer = self.beams[fleet.kinds.index(fleet.farthest_reaching)].transfer

        self._harvest_watts, self._harvest_ends = 0.0, math.inf
        if network.harvest:
            self._harvest_steps = network.harvest.profile.steps()
            self._next_harvest()

        self._traffic = Traffic(scenario, network.sources, network.seed)
        self.router = router or network.router()
        self._heads: Heads | None = None
        self._reroute()
        self._update_drains()
        self._wind(routes_too=True)

    def use_heads(self, heads: Heads) -> None:
        """At time 0. Clusters are made from the drains that there would be without heads."""
        self._heads = heads
        self.apply_changes()

    def head_of(self) -> Indices | None:
        """Each node's head now, which for a head is itself, or NO_HEAD. None if the strategy elects none."""
        if isinstance(self.routes, HeadRoutes):
            return self.routes.head_of
        return np.full(len(self.alive), NO_HEAD) if self._heads else None

    def time_to_live(self) -> Floats:
        """Seconds left without charging: 0 for a node that awaits revival, infinite for one that is gone."""
        usable = self.batteries.energy - self.network.floor
        seconds: Floats = usable * self._seconds_per_joule + self._forever
        return seconds

    def first_death_with_no_charger(self) -> float | None:
        """When the first node would die with no charger, as seen at time 0, with all the harvest to come.

        It is None if no node ever dies, or if traffic, routes or heads may change the drains before that.
        """
        seconds = float(self.network.lifetimes(self.batteries.drain).min())
        drains_hold = math.inf
        if self.network.given_drain is None:
            drains_hold = min(self._traffic.next_change, self.router.next_change)
            if self._heads:  # chargers may have a say in who is elected
                return None
        return seconds if seconds < math.inf and seconds <= drains_hold else None

    def lives_of_the_living(self) -> Floats:
        """Times to live, but infinite for a node that awaits revival, since that gets no worse."""
        if not self.dead:
            return self.time_to_live()
        return np.where(self.alive, self.time_to_live(), np.inf)

    def next_revival(self) -> tuple[float, list[int]]:
        """When dead nodes are next charged back to life, and which."""
        if self.revive_at is None or not self.dead:
            return math.inf, []
        batteries = self.batteries
        rising = np.flatnonzero(~self.alive & (batteries.fall < 0))
        if not len(rising):
            return math.inf, []
        missing = np.maximum(self.revive_at[rising] - batteries.energy[rising], 0)
        times = self.now + missing / -batteries.fall[rising]
        return float(times.min()), rising[times == times.min()].tolist()

    def advance_to(self, time: float, to_alarm: bool) -> None:
        self.batteries.advance(time - self.now, to_alarm)
        self.now = time
        while self._harvest_ends <= time:
            self._next_harvest()

    def kill_and_revive(self, dying: list[int], reviving: list[int]) -> None:
        self.alive[dying], self.alive[reviving] = False, True
        self.batteries.empty(dying)
        self.dead += len(dying) - len(reviving)
        self.turnover += len(dying) + len(reviving)
        if self.revive_at is None:
            self.chargeable[dying] = False
            self.extinct = self.dead == len(self.alive)
            self._offer_harvest()
            for beams in self.beams:
                beams.forget()
        self._reroute()
        self._update_drains()

    def apply_changes(self) -> bool:
        """Make the changes of rates and routes that were set for now, and say whether any differ."""
        rates, next_hop = self._traffic.rates, self.routes.next_hop
        routes_are_due = self.router.next_change <= self.now
        if self._traffic.next_change <= self.now:
            self._traffic.advance_to(self.now)
        if routes_are_due:
            self._reroute()
        if self._heads and self._heads.next_change <= self.now:
            self._heads.hold()
            self.routes = self._heads.routes(self._to_sinks)
        self._update_drains()
        self._wind(routes_too=routes_are_due)
        same_rates = np.array_equal(rates, self._traffic.rates)
        return not (same_rates and np.array_equal(next_hop, self.routes.next_hop))

    def _wind(self, routes_too: bool) -> None:
        """Set `next_change`, the time at which the clock next changes rates, routes or the harvest."""
        if routes_too:
            self.router.wind(float(self.lives_of_the_living().min()))
        self.next_change = min(self._traffic.next_change, self.router.next_change, self._harvest_ends)
        if self._heads:
            self.next_change = min(self.next_change, self._heads.next_change)

    def _next_harvest(self) -> None:
        self._harvest_watts, self._harvest_ends = next(self._harvest_steps)
        self._offer_harvest()

    def _offer_harvest(self) -> None:
        if harvest := self.network.harvest:
            self.batteries.set_harvest(self._harvest_watts * harvest.factors * self.chargeable)

    def _set_drain(self, drain: Floats) -> None:
        self.batteries.set_drain(drain)
        if self.network.harvest:
            self.net_drain[:] = self._net(drain)

    def _net(self, drain: Floats) -> Floats:
        harvest = self.network.harvest
        return np.maximum(drain - harvest.sure, 0.0) if harvest else drain

    def _reroute(self) -> None:
        own = self.network.sources.own_rates(self._traffic.rates, len(self.alive))
        usable = self.batteries.energy - self.network.floor
        self._to_sinks = self.router.route(self.now, self.alive, usable, own)
        self.routes = self._heads.routes(self._to_sinks) if self._heads else self._to_sinks

    def _update_drains(self) -> None:
        rates = self._traffic.rates
        self.traffic[:], drain = self.network.load(self.routes, rates, self.alive)
        self._set_drain(drain)
        if self._heads:  # a head's drain lasts one round, and says little of how urgent the node is
            usual = self._net(self._heads.usual_drain(drain))
            drain = np.where(usual > NEGLIGIBLE, usual, self._net(drain))  # no node that falls lives for ever
        else:
            drain = self._net(drain)
        self.demand[:] = np.where(self.alive, drain, self.demand * self.chargeable)

        # Times to live are read at every decision, so all of them that holds until now is worked out here.
        draining, awaiting_revival = drain > NEGLIGIBLE, self.chargeable & ~self.alive
        self._seconds_per_joule = np.divide(1, drain, out=np.zeros_like(drain), where=draining)
        self._forever = np.where(draining | awaiting_revival, 0.0, math.inf)

        heard = self.network.sources.heard(self.routes.routed)
        self.covered = bool(heard[self.network.to_cover].all())
        watched = self.network.sources.watched
        self.covered_share = float(np.count_nonzero(heard & watched) / np.count_nonzero(watched))
        shares = self.network.sources.delivered(self.routes.arriving()) if self.routes.lossy else heard
        self.offered, self.delivered = float(rates.sum()), float((rates * shares).sum())  # bit/s
