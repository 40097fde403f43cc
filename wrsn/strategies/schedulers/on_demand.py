"""The literature's schemes that visit nodes as they ask for charge: FCFS, EDF, NJNP, INMA and MTS."""

import itertools
from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field, StrictBool

from wrsn.common.arrays import Floats, seconds_to_use
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Share, Tunable
from wrsn.models.vehicle import CRUMB
from wrsn.scenario import Scenario
from wrsn.strategies.actions import Action, Charge, Refill, Until
from wrsn.strategies.fleet import FleetKeys, FleetScheduler
from wrsn.strategies.levels import LEAST_CHARGE
from wrsn.strategies.scheduler import PlacementClass, RequestKeys, draw_of, idle, set_out
from wrsn.strategies.schedulers.itinerary import watts_drawn
from wrsn.strategies.view import View


class OnDemand(FleetScheduler):
    """Drive to the requester that `pick` names, and charge it to its target. Nothing interrupts a charge."""

    fixed_drains = True
    visits_nodes = True
    supports_mixed_fleet = supports_beams = True
    redirected_by: ClassVar[Until | None] = None  # what makes a charger that is driving choose again

    class Keys(FleetKeys, RequestKeys):
        charge_to: Annotated[Share, Tunable(0.1, 1, above="threshold")] = Field(
            default=1.0,
            title="Level that a node is charged to",
            description="A charger fills a node to this share of its capacity.",
        )
        refill_first: StrictBool = Field(
            default=False,
            description="With `true`, a charger that is not full refills before a job that it could not"
            " finish.",
        )
        skip_doomed: StrictBool = Field(
            default=False,
            description="With `true`, a charger skips a node that would die before the charger arrives.",
        )

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        self._targets = view.capacity * keys.charge_to
        # A node that was passed over goes on asking after its death, if it can be revived.
        self._news = Until(request=True, handover=True, death=keys.skip_doomed)
        own, shared = self.territories(view)
        within_trip = view.within_trip(view.positions)
        self._own, self._shared = own & within_trip, shared & within_trip
        self._open_to = list(zip(self._own, self._shared, strict=True))  # each charger's rows of those
        self._places = [(x, y) for x, y in view.positions.tolist()]
        self._planned: dict[int, int] = {}  # charger -> the node that it is on its way to, or reviving

    @abstractmethod
    def pick(self, view: View, asking: list[int]) -> int:
        """Chooses among the nodes that are asking. They come oldest request first, which also breaks ties."""

    def decide(self, view: View) -> Action:
        node = self._planned.pop(view.charger, None)
        if node is None or view.position != self._places[node] or not view.chargeable.item(node):
            node = self._choose(view)
            if node is None:
                return idle(view, self._news)
            if self.keys.refill_first and self._does_not_fit(view, node):
                return Refill()
            if view.position != self._places[node]:
                self._planned[view.charger] = node
                return set_out(view, self._places[node], node, self.redirected_by)
        if not view.alive.item(node):  # first revive it, for which its target may be too low
            self._planned[view.charger] = node
            return Charge(node, Until(death=True))
        return Charge(node, Until(above={node: self._targets.item(node)}))

    def _choose(self, view: View) -> int | None:
        if not view.requests:
            return None
        asking = self._asking(view, view.claimed if view.chargers > 1 else [])
        if len(asking) > 1:
            return self.pick(view, asking)
        return asking[0] if asking else None

    def _asking(self, view: View, taken: list[int]) -> list[int]:
        """The requests open to this charger: from its own territory or, if it is free, a neighbor's."""
        for served in self._open_to[view.charger]:
            asking = list(filter(served.item, view.requests))
            if taken:
                claimed = set(taken)
                asking = [node for node in asking if node not in claimed]
            if asking and self.keys.skip_doomed:
                in_time = view.time_to_live[asking] > distances(view, asking) / view.speed
                asking = list(itertools.compress(asking, in_time | ~view.alive[asking]))
            if not view.refill_power:
                asking = [
                    node
                    for node in asking
                    if view.spare_at(self._places[node]) > CRUMB * view.charger_capacity
                ]
            if asking:
                return asking
        return []

    def _does_not_fit(self, view: View, node: int) -> bool:
        """Whether the charger would run low in this job, and a refill would help."""
        if not view.refill_power or view.charger_energy >= view.charger_capacity:
            return False
        drive = distances(view, [node]) / view.speed
        seconds = (self._service_ends(view, [node], drive) - drive).item()
        draw = (
            draw_of(view) if view.serves_one else watts_drawn(view, view.gains(view.positions[[node]])).item()
        )
        return view.spare_at(self._places[node]) < draw * seconds

    def _service_ends(self, view: View, nodes: list[int], arrival: Floats) -> Floats:
        """Seconds from now until each node is charged, if the charger is there in `arrival` seconds."""
        drain = view.drain[nodes]
        missing = self._targets[nodes] - view.energy[nodes] + drain * arrival
        return np.asarray(arrival + seconds_to_use(missing, view.peak_power - drain))

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        text = super().describe(keys, placement)
        if keys.value("skip_doomed"):
            text += ", passing over nodes that would die before the charger came"
        return (
            f"{text}, and refill before a job that they could not finish"
            if keys.value("refill_first")
            else text
        )

    @classmethod
    def conflicts_in(cls, scenario: Scenario, keys: Keys) -> Iterator[Conflict]:
        yield from keys.threshold_conflicts(scenario)
        if not keys.ask_level and keys.charge_to < keys.threshold + LEAST_CHARGE:
            cause = f"a node charged to {100 * keys.charge_to:g} % would still be asking"
            remedy = f"Keep charge_to above the threshold of {100 * keys.threshold:g} %."
            yield Conflict("charge_to" if keys.charge_to < 1 else "threshold", cause, remedy)


def distances(view: View, nodes: list[int]) -> Floats:
    """The meters that the charger would drive to each of these nodes."""
    return view.travel.lengths(view.position, view.positions[nodes])


class FirstCome(OnDemand):
    """First come, first served: the charger serves the oldest request."""

    name = "fcfs"
    sentence = "serve requests oldest first"

    def pick(self, view: View, asking: list[int]) -> int:
        return asking[0]


class EarliestDeadline(OnDemand):
    """Earliest deadline first: the charger serves the request with the least time to live."""

    name = "edf"
    sentence = "serve requests by least time to live"

    def pick(self, view: View, asking: list[int]) -> int:
        return min(asking, key=view.time_to_live.item)


class NearestNext(OnDemand):
    """Nearest job next with preemption: the charger serves the nearest request, and may turn on its way."""

    name = "njnp"
    sentence = "serve requests nearest first, with redirection on the way"
    redirected_by = Until(request=True)

    def pick(self, view: View, asking: list[int]) -> int:
        return asking[distances(view, asking).argmin()]


class FewestLost(OnDemand):
    """The charger serves the request after which the fewest other requesters would die before their turn."""

    name = "inma"
    sentence = "serve requests so that the fewest other nodes die"

    def pick(self, view: View, asking: list[int]) -> int:
        places, life = view.positions[asking], view.time_to_live[asking]
        done = self._service_ends(view, asking, distances(view, asking) / view.speed)

        def harm(row: int) -> tuple[int, float]:
            lost = life < done[row] + view.travel.lengths(places[row], places) / view.speed
            lost[row] = False
            return int(np.count_nonzero(lost)), done[row]

        return asking[min(range(len(asking)), key=harm)]


class MixedPriority(OnDemand):
    """The charger ranks the requests by distance and by time to live, and serves the best mix of the two.

    With the ranks `Ps` and `Pt`, that is the least `Ps + Pt + log10(Ps Pt + 1)`.
    """

    name = "mts"
    sentence = "serve requests by a mix of ranks in distance and time to live"

    def pick(self, view: View, asking: list[int]) -> int:
        space, time = _ranks(distances(view, asking)), _ranks(view.time_to_live[asking])
        return asking[(space + time + np.log10(space * time + 1)).argmin()]


def _ranks(values: Floats) -> Floats:
    """The rank of each value, from 1. Equal values share the better rank."""
    return np.asarray(np.searchsorted(np.sort(values), values) + 1, dtype=float)
