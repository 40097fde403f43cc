"""The network as a run changes it: who is alive, how data flows, and what that drains."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from wrsn.common.arrays import NEGLIGIBLE, Floats, Indices, Mask, Point
from wrsn.models.beams import Beams
from wrsn.models.routing.router import Router
from wrsn.models.routing.routes import Routes
from wrsn.models.vehicle import Vehicle
from wrsn.network.batteries import Batteries
from wrsn.network.collection import Buffered, Collection
from wrsn.network.deployment import Network
from wrsn.network.drain import node_load
from wrsn.network.harvest import HarvestClock
from wrsn.network.sources import Traffic


class Heads(Protocol):
    """Cluster heads, which a strategy elects. Data goes by way of them."""

    next_change: float

    def hold(self) -> None:
        """Hold the election that is due now."""

    def routes(self, to_sinks: Routes) -> Routes:
        """The routes through the present heads, which send on along `to_sinks`."""

    def usual_drain(self, drain: Floats) -> Floats:
        """Each node's mean drain over recent rounds, given the present one."""


class Sleep(Protocol):
    """A strategy's rule for who is awake. A node that sleeps neither senses nor relays."""

    next_change: float

    def asleep(self) -> Mask:
        """The live nodes that sleep from now on."""


class NetworkState:
    """The nodes during one run. Harvest, collection, heads and sleep are parts that it holds.

    Only this class writes its attributes. It changes arrays in place, so a view of one stays current.
    """

    routes: Routes

    def __init__(
        self,
        network: Network,
        router: Router | None = None,
        collection: type[Collection] | None = None,
        has_chargers: bool = True,
    ) -> None:
        scenario, count = network.scenario, len(network.ids)
        self.network, self.now = network, 0.0
        self.batteries = Batteries(network.initial, network.capacity, network.floor)
        self.alive = np.ones(count, bool)
        self.chargeable = np.ones(count, bool)  # alive, or able to be revived
        self.traffic = np.zeros(count)  # bit/s, own plus relayed
        # What strategies take for the drain. Of a harvest it counts only what can be had at any time, so
        # no battery falls faster, whatever the hour.
        self.net_drain = np.zeros(count) if network.harvest else self.batteries.drain
        # The net drain, averaged over heads' rounds and uploads. A node that awaits revival keeps its last.
        self.demand = np.zeros(count)
        self.dead = 0  # how many are dead now
        self.extinct = False  # whether all are dead for good
        self.turnover = 0  # deaths and revivals so far
        revive_at = scenario.network.battery.revive_at if has_chargers or network.harvest else None
        self.revive_at = None if revive_at is None else revive_at.joules(network.capacity)

        fleet = scenario.fleet
        beams = [
            Beams(kind.transfer_model(), kind.power, network.positions, network.capacity, self.chargeable)
            for kind in fleet.kinds
        ]
        self.beams = [beams[row] for row in fleet.first_alike]  # of each section of chargers
        # The model that stops are placed for.
        self.transfer = self.beams[fleet.kinds.index(fleet.farthest_reaching)].transfer

        self.router = router or network.router()
        self._traffic = Traffic(scenario, network.sources, network.seed)
        self._harvest = HarvestClock(network.harvest) if network.harvest else None
        self._heads: Heads | None = None
        self._sleep: Sleep | None = None
        self.asleep: Mask | None = None  # if the strategy has a rule for that
        self.collection: Collection | None = None
        self.buffered: Buffered | None = None  # the collection, if data waits for it

        # The run begins as one with no charger, so that these two describe the network itself.
        self._offer_harvest()
        self._reroute()
        self._update_drains()
        self.initial_routes, self.initial_drain = self.routes, self.batteries.drain.copy()
        self.first_death_uncharged = self._first_death_with_no_charger()

        self.collection = collection(network, self.router) if collection else None
        if isinstance(self.collection, Buffered):
            self.buffered = self.collection
            self._reroute()
            self._update_drains()
        self._schedule_next_change(routes_too=not self.buffered)

    def use_sleep(self, sleep: Sleep) -> None:
        """Let the first nodes go to sleep."""
        self._sleep = sleep
        self.apply_changes()
        self.initial_routes, self.initial_drain = self.routes, self.batteries.drain.copy()
        self.first_death_uncharged = None

    def use_heads(self, heads: Heads) -> None:
        """Hold the first election. Its clusters are made from the drains that there are without heads."""
        self._heads = heads
        self.apply_changes()
        self.initial_routes, self.initial_drain = self.routes, self.batteries.drain.copy()
        if self.network.hardware.fixed is None:
            self.first_death_uncharged = None

    # Reading

    @property
    def rates(self) -> Floats:
        """The bit/s of each source."""
        return self._traffic.rates

    @property
    def working(self) -> Mask:
        """The nodes that are alive and awake."""
        return self.alive if self.asleep is None else self.alive & ~self.asleep

    def connected(self) -> Mask:
        """The live nodes whose data has a way to a sink. Where nodes sleep, those that would if all woke."""
        if self.asleep is None:
            return self.alive & self.routes.routed
        return self.network.link_graph(type(self.router.rule)).connected(self.alive)

    def head_of(self) -> Indices | None:
        """Each node's head now, which for a head is itself, or NO_HEAD. None if the strategy elects none."""
        return self.routes.head_of if self._heads else None

    def time_to_live(self) -> Floats:
        """Seconds left without charging: 0 for a node that awaits revival, infinite for one that is gone."""
        usable = self.batteries.energy - self.network.floor
        seconds: Floats = usable * self._seconds_per_joule + self._forever
        return seconds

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

    def _first_death_with_no_charger(self) -> float | None:
        """When the first node would die with no charger, counting all the harvest to come.

        It is None if no node ever dies, or if traffic or routes may change the drains before that.
        """
        seconds, drains_hold = float(self.network.lifetimes(self.batteries.drain).min()), math.inf
        if self.network.hardware.fixed is None:
            drains_hold = min(self._traffic.next_change, self.router.rule.lasts(self._least_time_to_live()))
        return seconds if seconds < math.inf and seconds <= drains_hold else None

    def _least_time_to_live(self) -> float:
        return float(self.lives_of_the_living().min())

    # What the clock does

    def advance_to(self, time: float, to_alarm: bool) -> None:
        """Let time pass up to the next event. `to_alarm` says that this is a battery's alarm."""
        if self.buffered:
            self.buffered.advance(time - self.now)
        self.batteries.advance(time - self.now, to_alarm)
        self.now = time
        if self._harvest and self._harvest.next_change <= time:
            self._harvest.advance_to(time)
            self._offer_harvest()

    def kill_and_revive(self, dying: list[int], reviving: list[int]) -> None:
        """Change who is alive, and with that the routes and the drains."""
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
        if self._sleep:
            self.asleep = self._sleep.asleep()
        self._reroute()
        if self.buffered:
            self.buffered.on_deaths(dying, self.now)
        self._update_drains()

    def apply_changes(self) -> bool:
        """Make the changes that were set for now, and say whether the rates or the routes differ."""
        rates, next_hop, working = self.rates, self.routes.next_hop, self.working
        # Where data is buffered, routes that are due wait for the next tour.
        routes_are_due = self.router.next_change <= self.now and not self.buffered
        if self.buffered:
            self.buffered.end_uploads(self.now)
        if self._traffic.next_change <= self.now:
            self._traffic.advance_to(self.now)
        if self._sleep and self._sleep.next_change <= self.now:
            self.asleep = self._sleep.asleep()
        woke_or_slept = self._sleep is not None and not np.array_equal(working, self.working)
        if routes_are_due or woke_or_slept:
            self._reroute()
        if self._heads and self._heads.next_change <= self.now:
            self._heads.hold()
            self.routes = self._heads.routes(self._to_sinks)
        self._update_drains()
        self._schedule_next_change(routes_too=routes_are_due)
        return woke_or_slept or not (
            np.array_equal(rates, self.rates) and np.array_equal(next_hop, self.routes.next_hop)
        )

    def _schedule_next_change(self, routes_too: bool = False) -> None:
        """Set `next_change`: when the clock next changes rates, routes, heads, sleep, uploads or harvest."""
        if routes_too:
            self.router.schedule_next_change(self._least_time_to_live())
        parts = self._traffic, self.buffered or self.router, self._heads, self._sleep, self._harvest
        self.next_change = min(part.next_change for part in parts if part)

    def _offer_harvest(self) -> None:
        if self._harvest:
            self.batteries.set_harvest(self._harvest.watts * self.chargeable)

    # What chargers that collect data do

    def follow_chargers(self, vehicles: Sequence[Vehicle]) -> None:
        """Take note of where the chargers are, at the start and whenever some have begun an action."""
        assert self.collection is not None
        if self.collection.follow(vehicles, self.now):
            self._reroute()
            self._update_drains()
        elif self.buffered:
            self._drain_by_uploads(self.buffered)

    def begin_tour(self, stops: Floats) -> None:
        """Send buffered data toward these stops, and renew the routes if they are due.

        Routes wait for this, since a node that changed stops in mid-tour could be missed.
        """
        assert self.buffered is not None
        if self.buffered.begin_tour(stops, self.now) or self.router.next_change <= self.now:
            self._reroute()
            self._update_drains()
            self.buffered.first_tour = self.buffered.first_tour or (stops, self.routes)
            while self.router.next_change <= self.now:
                self.router.schedule_next_change(self._least_time_to_live())
        else:
            self._drain_by_uploads(self.buffered)

    def begin_upload(self, charger: int, place: Point, stop: int) -> None:
        """The nodes of this stop begin to send their buffers to the charger."""
        assert self.buffered is not None
        self.buffered.begin_upload(charger, place, stop, self.now)
        self._drain_by_uploads(self.buffered)

    # Routes and drains

    def _own_rates(self) -> Floats:
        own = self.network.sources.own_rates(self.rates, len(self.alive))
        return own if self.asleep is None else own * ~self.asleep

    def _reroute(self) -> None:
        router = self.buffered or self.router
        usable = self.batteries.energy - self.network.floor
        self._to_sinks = router.route(self.now, self.working, usable, self._own_rates())
        self.routes = self._heads.routes(self._to_sinks) if self._heads else self._to_sinks

    def _update_drains(self) -> None:
        own = self._own_rates()
        self.traffic[:], drain = node_load(self.routes, own, self.network.hardware, asleep=self.asleep)
        drain = drain * self.alive
        if self.buffered:  # then `drain` is only the mean, since batteries pay in bursts
            self.buffered.fill_from(self.routes, own, self.alive, self.now)
            self._drain_by_uploads(self.buffered)
        else:
            self._set_drain(drain)
        self._update_demand(drain)
        self._update_coverage()

    def _drain_by_uploads(self, buffered: Buffered) -> None:
        load = node_load(self.routes, self._own_rates(), self.network.hardware, buffered.flows())
        self._set_drain(load.drain * self.alive)
        self._schedule_next_change()

    def _set_drain(self, drain: Floats) -> None:
        self.batteries.set_drain(drain)
        if self._harvest:
            self.net_drain[:] = self._net(drain)

    def _net(self, drain: Floats) -> Floats:
        harvest = self.network.harvest
        return np.maximum(drain - harvest.guaranteed, 0.0) if harvest else drain

    def _update_demand(self, drain: Floats) -> None:
        net = self._net(drain)
        if self._heads:  # a head's drain lasts one round, and says little of how urgent the node is
            usual = self._net(self._heads.usual_drain(drain))
            net = np.where(usual > NEGLIGIBLE, usual, net)  # no node that falls lives for ever
        self.demand[:] = np.where(self.alive, net, self.demand * self.chargeable)

        # Times to live are read at every decision, so all of them that holds until now is worked out here.
        draining, awaiting_revival = net > NEGLIGIBLE, self.chargeable & ~self.alive
        self._seconds_per_joule = np.divide(1, net, out=np.zeros_like(net), where=draining)
        self._forever = np.where(draining | awaiting_revival, 0.0, math.inf)

    def _update_coverage(self) -> None:
        sources, rates = self.network.sources, self.rates
        heard = sources.heard(self.routes.routed)
        self.covered = bool(heard[self.network.to_cover].all())
        watched = sources.watched
        self.covered_share = float(np.count_nonzero(heard & watched) / np.count_nonzero(watched))
        shares = sources.delivered(self.routes.arriving()) if self.routes.lossy else heard
        self.offered, self.delivered = float(rates.sum()), float((rates * shares).sum())  # bit/s
