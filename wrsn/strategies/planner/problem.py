"""From the view to the problem that the planner's search solves."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wrsn.common.arrays import Floats, Indices, Point
from wrsn.strategies.planner.records import CHARGER, NODE, Records, Terms
from wrsn.strategies.scheduler import draw_of, place_of
from wrsn.strategies.view import View


class Engagement(NamedTuple):
    """What a charger has set out to do, and so where and when its next plan starts."""

    place: Point
    ends: float
    energy: float  # on board by then
    node: int | None = None
    stay: float = 0.0  # seconds of charging it


def resting(view: View, seconds: float = 0.0) -> Engagement:
    return Engagement(view.position, view.now + seconds, view.charger_energy)


def charging(view: View, node: int, stay: float) -> Engagement:
    place = place_of(view.positions, node)
    arrival, energy = _on_arrival(view, place)
    return Engagement(place, arrival + stay, energy - stay * draw_of(view), node, stay)


def refilling(view: View, share: float) -> Engagement:
    """The engagement of a charger that refills. At a rate, it takes the `share` of what is missing."""
    arrival, energy = _on_arrival(view, view.depot)
    if view.refill_power == math.inf or view.refill_time is not None:
        return Engagement(view.depot, arrival + (view.refill_time or 0.0), view.charger_capacity)
    joules = share * (view.charger_capacity - energy)
    return Engagement(view.depot, arrival + joules / view.refill_power, energy + joules)


def _on_arrival(view: View, place: Point) -> tuple[float, float]:
    meters = view.travel.length(view.position, place)
    return view.now + meters / view.speed, view.charger_energy - meters * view.move_cost


# The estimate is made at this many times, evenly spaced in the logarithm,
_TIMES = 64
# up to this many times as long as the network would last on full batteries.
_FARTHEST = 200.0
# A node that needs anything needs a visit, which is charged as this share of a drive on top of the rest.
_FIRST_VISIT = 0.5
# A fleet rests only if it could do this many times the work.
_CAUTION = 1.15


class Workload(NamedTuple):
    """Whether the fleet can keep up, from an estimate of the work that keeping every node alive takes."""

    end: float  # the first time by which the work cannot be done, or infinity
    spare: float  # the seconds of all chargers together that are not needed


def workload(nodes: Records, fleet: Records, drives: Floats, soonest: float, window: float) -> Workload:
    """Estimates the work of keeping every node alive.

    To live until T, node i needs `drain (T - life)` joules. They take their time of charging and of
    refilling, and a drive of `drives[i]` seconds for each full battery.

    The end is never put before `soonest`, and the time to spare is what is left from `window` on.
    """
    farthest = _FARTHEST * max(float(nodes.usable.sum() / nodes.drain.sum()), window)
    times = np.geomspace(soonest, farthest, _TIMES)
    joules = np.maximum(times[:, None] - nodes.life, 0) * nodes.drain
    driving = (joules / nodes.usable + _FIRST_VISIT * (joules > 0)) @ drives
    needed = joules.sum(axis=1)
    charging = needed / fleet.power.mean()
    refilling = needed * (fleet.worth * fleet.draw / fleet.power).mean()
    supply = np.maximum(times[:, None] - fleet.free, 0).sum(axis=1)

    on_board = (fleet.energy * fleet.worth).sum()
    slack = supply - charging - driving - np.maximum(refilling - on_board, 0)
    if slack.min() >= 0:
        left = supply - _CAUTION * (charging + driving + refilling)
        return Workload(math.inf, max(float(left[times >= window].min()), 0.0))
    short = int((slack < 0).argmax())
    if short == 0:
        return Workload(soonest, 0.0)
    share = slack[short - 1] / (slack[short - 1] - slack[short])
    return Workload(float(times[short - 1] + share * (times[short] - times[short - 1])), 0.0)


# The search sees this many of the most urgent nodes, and more for each charger.
_MOST_NODES, _MORE_PER_CHARGER = 150, 25
# A visit's drive is judged among this many neighbors, and the search steps to one of this many.
_NEIGHBORS, _NEAR = 48, 16
# Stand-ins for no drain, as a share of the charging power, and for a battery without a limit, in joules.
_LEAST_DRAIN, _UNLIMITED = 1e-12, 1e30
# Reviving a node counts for this share of saving one that is about to die.
_REVIVAL = 0.01
# Charges aim at this share of the life that they are estimated to add. Too little can be topped up, and too
# much is lost.
_END_SHARE = 0.85
_PLANS_PER_WINDOW, _PLANS_TO_THE_END = 7, 4
# In typical visits: how long before its death a node is late, and what any step costs.
_MARGIN, _STEP = 0.03, 0.02
# In seconds of driving: a second of being late, and a second below the reserve.
_LATE, _LOW = 8.0, 0.05
# A reserve keeps deadlines from piling up beyond the window: so many visits, but at most this share of a
# battery. Where there is time to spare or drains have risen, it is at least the last share.
_RESERVE_VISITS, _MOST_RESERVE, _SAFE_RESERVE = 5, 0.3, 0.1


class PlanningProblem(NamedTuple):
    """What the search is asked to plan: the nodes, the chargers, the distances and the terms."""

    rows: Indices  # in the view, of the nodes that the search sees, the least life first
    nodes: Records
    fleet: Records
    meters: Floats  # between places
    near: Indices  # the nearest nodes to each place
    terms: Terms
    visit: float  # seconds that a typical visit takes, with its drive
    interval: float  # seconds until the next plan
    idle_seconds: float  # seconds for which nothing needs doing


class ProblemBuilder:
    """Builds the search's problem from each view, and keeps what holds for the whole run."""

    def __init__(self, view: View, look_ahead: float) -> None:
        self._look_ahead = look_ahead
        self._speed = float(np.mean([one.speed for one in view.fleet]))
        self._power = float(np.mean([one.peak_power for one in view.fleet]))
        self._usable = view.capacity - view.floor
        self._within_trip = np.any([one.within_trip(view.positions) for one in view.fleet], axis=0)
        from_depots = np.column_stack([one.travel.lengths(one.depot, view.positions) for one in view.fleet])
        self._from_depot = from_depots.min(axis=1)
        self._fleet = _fleet_records(view.fleet, from_depots.mean(axis=0))
        farthest = float(self._from_depot[self._within_trip].max(initial=0))
        refills = self._fleet.refill_fixed + self._fleet.refill_pace * self._fleet.capacity
        self._longest_errand = 2 * farthest / self._speed + float(refills.max())

        gaps, neighbors = view.travel.nearest(view.positions, min(_NEIGHBORS, len(view.positions)))
        others = slice(1 if len(view.positions) > 1 else 0, None)
        self._gaps, self._neighbors = gaps[:, others], neighbors[:, others]
        self._drain = view.drain.copy()  # for a dead node, the last that it had
        self._drives = self._visit_drives()
        self._drains_rise = False

    def build(self, view: View, engagements: Sequence[Engagement]) -> PlanningProblem | None:
        """The problem to plan for now, or None if there is no node to serve."""
        rows = np.flatnonzero(view.chargeable & self._within_trip)
        if not len(rows):
            return None
        self._note_drains(view)
        nodes, fleet = self._nodes(view, engagements)[rows], self._fleet.copy()
        fleet.free = [max(one.ends - view.now, 0) for one in engagements]
        fleet.energy = [min(one.energy, _UNLIMITED) for one in engagements]

        drives = self._drives[rows]
        visit = float(nodes.usable.mean() / self._power + drives.mean())
        full_window = self._look_ahead * visit + self._longest_errand
        end, spare = workload(nodes, fleet, drives, visit, full_window)
        first_death = min(float(nodes.life.min()), end)
        end = first_death + _END_SHARE * (end - first_death)
        window, margin = min(full_window, end), _MARGIN * visit
        if end <= window:
            fleet.worth = 0.0
        nodes.warning = self._warnings(nodes, visit, has_time=spare > 0)
        terms = Terms(window, end + margin, spare, margin, _LATE, _LOW, _STEP * visit)
        interval = min(full_window / _PLANS_PER_WINDOW, end / _PLANS_TO_THE_END)
        idle_seconds = min(float((nodes.life - nodes.warning).min()), spare / len(fleet)) - window

        seen = np.argsort(nodes.life, kind="stable")[: _MOST_NODES + _MORE_PER_CHARGER * len(fleet)]
        rows, nodes, count = rows[seen], nodes[seen], len(seen)
        depots, starts = [one.depot for one in view.fleet], [one.place for one in engagements]
        fleet.depot = count + np.arange(len(fleet))
        fleet.place = fleet.depot + len(fleet)
        places = np.vstack([view.positions[rows], depots, starts])
        meters = view.travel.table(places, places)
        to_others = np.where(np.eye(len(places), count, dtype=bool), math.inf, meters[:, :count])
        near = np.argsort(to_others, axis=1, kind="stable")[:, :_NEAR].copy()
        return PlanningProblem(rows, nodes, fleet, meters, near, terms, visit, interval, idle_seconds)

    def _warnings(self, nodes: Records, visit: float, has_time: bool) -> Floats:
        full_life: Floats = nodes.usable / nodes.drain
        against_piling = np.minimum(_RESERVE_VISITS * visit, _MOST_RESERVE * full_life)
        if self._drains_rise:
            return np.maximum(against_piling, _SAFE_RESERVE * full_life)
        return _SAFE_RESERVE * full_life if has_time else against_piling

    def _note_drains(self, view: View) -> None:
        drain = np.where(view.alive, view.drain, self._drain)
        if not np.array_equal(drain, self._drain):
            self._drains_rise |= bool((drain > self._drain).any())
            self._drain = drain
            self._drives = self._visit_drives()

    def _visit_drives(self) -> Floats:
        """The seconds of driving that a visit to each node costs: from and to the nearest places that are
        visited at least as often, which are hungrier nodes and the depot."""
        as_hungry = self._drain[self._neighbors] >= self._drain[:, None]
        gaps = np.column_stack(
            [np.where(as_hungry, self._gaps, math.inf), self._from_depot, self._from_depot]
        )
        return np.asarray(np.sort(gaps, axis=1)[:, :2].sum(axis=1) / self._speed)

    def _nodes(self, view: View, engagements: Sequence[Engagement]) -> Records:
        drain = np.maximum(self._drain, _LEAST_DRAIN * self._power)
        joules = np.where(view.alive, view.energy - view.floor, 0.0)
        nodes = np.zeros(len(drain), NODE).view(np.recarray)
        for one, engagement in zip(view.fleet, engagements, strict=True):
            left = engagement.ends - view.now
            if engagement.node is not None and left > 0:
                joules[engagement.node] += min(engagement.stay, left) * one.peak_power
                nodes.taken[engagement.node] = left
        nodes.drain, nodes.usable, nodes.life = drain, self._usable, joules / drain
        nodes.late_weight = np.where(view.alive, 1.0, _REVIVAL)
        nodes.worth = self._drives / self._usable
        return nodes


def _fleet_records(views: Sequence[View], to_depot: Floats) -> Records:
    """The chargers as records for the search.

    `to_depot` is the mean distance of the nodes from each charger's depot.
    """
    fleet = np.zeros(len(views), CHARGER).view(np.recarray)
    for charger, view, meters in zip(fleet, views, to_depot, strict=True):
        charger.speed, charger.move_cost, charger.flies = view.speed, view.move_cost, view.hover > 0
        charger.power, charger.draw = view.peak_power, draw_of(view)
        charger.capacity = min(view.charger_capacity, _UNLIMITED)
        if view.refill_time is None:
            charger.refill_pace = 1 / view.refill_power
        else:
            charger.refill_fixed = view.refill_time
        charger.worth = 1 / view.refill_power + meters / view.speed / view.charger_capacity
    return fleet
