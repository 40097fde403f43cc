"""The whole course of a traced run, exact at every instant. Only changes are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wrsn.common.arrays import Floats, Indices, Mask
from wrsn.models.vehicle import Vehicle
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.strategies.stops import StopKeeper

ACTIVITIES = ("waiting", "driving", "charging", "refilling")


@dataclass(frozen=True, eq=False)
class Track:
    """How some values change for each of several things, such as nodes. Each entry holds until the next.

    The entries of row i are those from `starts[i]` up to `starts[i + 1]`, in the order of their `times`.
    """

    starts: Indices
    times: Floats
    values: Mapping[str, NDArray[Any]]

    @classmethod
    def of(cls, count: int, rows: Indices, times: Floats, values: Mapping[str, NDArray[Any]]) -> "Track":
        """The track of `count` rows, from entries in the order of time."""
        order = np.argsort(rows, kind="stable")
        starts = np.searchsorted(rows[order], np.arange(count + 1))
        return cls(starts, times[order], {name: column[order] for name, column in values.items()})

    def row(self, row: int) -> tuple[Floats, dict[str, NDArray[Any]]]:
        """The times and the values of one row."""
        own = slice(self.starts[row], self.starts[row + 1])
        return self.times[own], {name: column[own] for name, column in self.values.items()}

    def between(self, start: float, end: float) -> "Track":
        """The entries that hold at some time from `start` to `end`."""
        rows = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        is_replaced = np.append((rows[1:] == rows[:-1]) & (self.times[1:] <= start), False)[: len(rows)]
        kept = ~is_replaced & (self.times <= end)
        values = {name: column[kept] for name, column in self.values.items()}
        return Track.of(len(self.starts) - 1, rows[kept], self.times[kept], values)


class Places(NamedTuple):
    """(k, 2) places that hold from `time` on."""

    time: float
    positions: Floats


@dataclass(frozen=True, eq=False)
class History:
    """A run from 0 to `end` seconds.

    The `tracks` that it may have, with their values:

    - batteries: each node's `energy`, and the watts of its `fall`, its `drain` and what it has `received`;
    - nodes: whether each is `alive`, `asking` for charge and a cluster `head`;
    - sleep: whether each node is `asleep`;
    - routes: each node's `next_hop`, where n + k is place k of `sinks`;
    - buffers: the `bits` in each, and the `rate` at which it fills;
    - targets: whether each is `covered`;
    - chargers: each one's `activity` and `heading`, and its place and joules at both ends of that.
    """

    end: float
    capacity: Floats
    tracks: Mapping[str, Track]
    stops: Sequence[Places]
    sinks: Sequence[Places]

    def energy_at(self, times: Floats) -> Floats:
        """The (times, nodes) joules. Each battery is a straight line, cut off at its capacity."""
        energy = np.empty((len(times), len(self.capacity)))
        for node in range(len(self.capacity)):
            starts, line = self.tracks["batteries"].row(node)
            last = np.searchsorted(starts, times, side="right") - 1
            energy[:, node] = line["energy"][last] - line["fall"][last] * (times - starts[last])
        return np.minimum(energy, self.capacity)


class _Changes:
    """Gathers the entries of a track."""

    def __init__(self) -> None:
        self._last: dict[str, NDArray[Any]] = {}
        self._entries: list[tuple[Indices, Floats, dict[str, NDArray[Any]]]] = []

    def note(
        self,
        now: float,
        watched: dict[str, NDArray[Any]],
        also: Mapping[str, Floats] | None = None,
        jumped: Mask | bool = False,
    ) -> None:
        """Adds an entry for each row in which a `watched` value has changed, or which has `jumped`."""
        changed = jumped
        for name, column in watched.items():
            changed = changed | (column != self._last.get(name, np.nan))
        if len(rows := np.flatnonzero(changed)):
            values = {name: column[rows] for name, column in {**watched, **(also or {})}.items()}
            self._entries.append((rows, np.full(len(rows), now), values))
            self._last = {name: column.copy() for name, column in watched.items()}

    def track(self) -> Track:
        rows, times, values = zip(*self._entries, strict=True)
        columns = {name: np.concatenate([part[name] for part in values]) for name in values[0]}
        return Track.of(len(rows[0]), np.concatenate(rows), np.concatenate(times), columns)


_OF_A_CHARGER = ("activity", "heading", "x", "y", "energy", "until", "to_x", "to_y", "to_energy")


class Recorder:
    """Reads the state between each two events. It changes nothing."""

    def __init__(
        self, state: NetworkState, requests: Requests, vehicles: list[Vehicle], stops: StopKeeper | None
    ) -> None:
        self._state, self._requests, self._vehicles, self._keeper = state, requests, vehicles, stops
        self._changes: dict[str, _Changes] = {}
        self._stops: list[Places] = []
        self._sinks: list[Places] = []
        self._buffered: Floats | float = 0.0  # the bits that were foreseen for now
        self._activities: list[list[tuple[float, ...]]] = [[] for _ in vehicles]

    def record_until(self, time: float) -> None:
        """Records what holds from now until the next event, at `time`."""
        state, batteries, count = self._state, self._state.batteries, len(self._state.alive)
        received, asking = np.zeros(count), np.zeros(count, bool)
        asking[list(self._requests.open)] = True
        for number, vehicle in enumerate(self._vehicles):
            self._record_charger(number, vehicle, time)
            if vehicle.beam:
                received[vehicle.beam.nodes] += vehicle.beam.watts
        watts = {"fall": batteries.fall, "drain": batteries.drain, "received": received}
        self._note("batteries", watts, {"energy": batteries.energy})
        is_head = state.routes.head_of == np.arange(count)
        self._note("nodes", {"alive": state.alive, "asking": asking, "head": is_head})
        if state.asleep is not None:
            self._note("sleep", {"asleep": state.asleep})
        self._note("routes", {"next_hop": state.routes.next_hop})
        if state.network.scenario.network.targets:
            self._note("targets", {"covered": state.network.sources.heard(state.routes.routed)})
        if state.buffered:
            buffers = state.buffered.buffers
            bits = buffers.held(state.now).size
            self._note("buffers", {"rate": buffers.rates}, {"bits": bits}, ~np.isclose(bits, self._buffered))
            self._buffered = buffers.held(time).size
        self._note_places(self._sinks, state.router.sinks)
        if self._keeper and self._keeper.latest:
            self._note_places(self._stops, self._keeper.latest.positions)

    def history(self) -> History:
        """Records the last instant, and gives the whole."""
        self.record_until(self._state.now)
        tracks = {name: changes.track() for name, changes in self._changes.items()}
        if self._vehicles:
            rows = np.repeat(np.arange(len(self._vehicles)), list(map(len, self._activities)))
            times, *columns = np.concatenate(self._activities).T
            values = dict(zip(_OF_A_CHARGER, columns, strict=True))
            tracks["chargers"] = Track.of(len(self._vehicles), rows, times, values)
        return History(self._state.now, self._state.network.capacity, tracks, self._stops, self._sinks)

    def _note(self, track: str, *values: Any) -> None:
        self._changes.setdefault(track, _Changes()).note(self._state.now, *values)

    def _note_places(self, recorded: list[Places], positions: Floats) -> None:
        if not recorded or not np.array_equal(recorded[-1].positions, positions):
            recorded.append(Places(self._state.now, np.array(positions)))

    def _record_charger(self, number: int, vehicle: Vehicle, until: float) -> None:
        """Records the charger's activity from its beginning. A drive has an entry for each straight part."""
        entries, activity = self._activities[number], ACTIVITIES.index(vehicle.activity)
        while entries and entries[-1][0] >= vehicle.since:  # the same activity goes on
            entries.pop()
        is_swap = (
            vehicle.activity == "refilling" and vehicle.refill_time is not None
        )  # it gains all at its end
        bends = (
            [end for _, end, _, _ in vehicle.legs_until(until)[:-1]] if vehicle.activity == "driving" else []
        )
        before = vehicle
        for time in (*bends, until):
            later = vehicle.as_of(time)
            joules = [one.capacity - one.used for one in (before, before if is_swap else later)]
            begin = before.since, activity, vehicle.heading, *before.position
            entries.append((*begin, joules[0], time, *later.position, joules[1]))
            before = later
