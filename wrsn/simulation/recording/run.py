"""The result of one simulation."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wrsn.common import notebook
from wrsn.common.arrays import Floats
from wrsn.errors import InputError, Problem
from wrsn.network import Network
from wrsn.network.collection import Buffered
from wrsn.network.state import NetworkState
from wrsn.scenario.sections.chargers import Fleet
from wrsn.simulation.recording.frames import Frames
from wrsn.simulation.recording.history import History
from wrsn.simulation.recording.log import Log
from wrsn.strategies import Strategy, View
from wrsn.strategies.fcm import Clustering
from wrsn.strategies.stops import StopKeeper

if TYPE_CHECKING:
    import networkx
    import pandas

    from wrsn.report.explorer.page import Page

Columns = dict[str, NDArray[Any]]

_NO_NODE = -1
# A frame holds each node's charge in a byte: 0 if it is dead, and from 1 at the floor to 255 when full.
_EMPTY, _FULL = 1, 255


@dataclass(frozen=True, eq=False)
class Run:
    """The outcome of one strategy on one network. docs/reference/metrics.md describes its metrics.

    Attributes:
        summary: the run's metrics by name, which are its row in runs.csv. Each name ends in its unit.
        arrays: its tables as NumPy arrays, as {table: {column: array}}.
        clusterings: the first clustering that it used, or with `trace=True` all of them.
    """

    summary: Mapping[str, Any]
    arrays: dict[str, Columns] = field(repr=False)
    clusterings: tuple[Clustering, ...] = field(repr=False)
    _network: Network = field(repr=False)
    _options: Mapping[str, Any] = field(repr=False)  # the strategy's
    _history: History | None = field(default=None, repr=False)
    _strategy: Strategy | None = field(default=None, repr=False)  # if it is sure to give the same run again

    def _repr_html_(self) -> str:
        rows = dict(self.summary)
        title = f"Run of {rows.pop('strategy')}, seed {rows.pop('seed')}"
        return notebook.card(title, notebook.table(rows.items()))

    @cached_property
    def nodes(self) -> "pandas.DataFrame":
        """A row for each node: its place, its first and last energy, and when it died.

        - `id`, `x_m`, `y_m`, `capacity_j`, `initial_j`, `initial_drain_w` and `final_j` describe the node.
        - `died_s` is the time of its first death.
        - `next_hop` is its next hop at time 0: a row, n + k for sink k, or −1 for none.
        - `cluster` and `membership` are its cluster and its largest membership in the first clustering.
        - With cluster heads, `head` is the row of its head in the first round, or −1.
        - With a harvest, `harvest_factor` is its factor.
        - With lossy links, `hop_loss` is the chance that one attempt fails on the link to its next hop.
        """
        return self._frame("nodes")

    @cached_property
    def visits(self) -> "pandas.DataFrame":
        """A row for each stay at which a charger transmitted. It transmits during the whole stay.

        - `charger`, `x_m`, `y_m`, `arrived_s` and `left_s` say who stayed where and when.
        - `node` is the row of the first node that the scheduler named for the stay, or −1.
        - With a beam, `heading_rad` is its direction.
        - If any visit had less than full power, `power_share` is the share of full power.
        """
        return self._frame("visits")

    @cached_property
    def legs(self) -> "pandas.DataFrame":
        """A row for each drive of a charger.

        The columns are `charger`, `start_s`, `end_s`, `from_x_m`, `from_y_m`, `to_x_m` and `to_y_m`.
        """
        return self._frame("legs")

    @cached_property
    def timeline(self) -> "pandas.DataFrame":
        """The live nodes and their energy, at up to 128 evenly spaced instants and the last.

        - `time_s` is the instant.
        - `alive` counts the live nodes, and `connected` those of them that reach a sink.
        - `mean_j` is the mean energy of all nodes, and `least_j` the least energy of a live node.
        - `covered_share` is the share of the targets whose data reaches a sink.
        """
        return self._frame("timeline")

    @cached_property
    def decisions(self) -> "pandas.DataFrame":
        """A row for each action that a scheduler chose. It needs `trace=True`.

        - `time_s`, `charger`, `x_m`, `y_m` and `charger_j` describe the charger when the choice was made.
        - `asked` is the action as text.
        - `did` is what the charger did: `move`, `charge`, `wait`, `refill` or `wait, then refill`.
        - `ended_s` and `ended_by` say when and why the action ended.
        - `travel_m`, `transmitted_j` and `refilled_j` are the totals of the action.
        - `in_words` says all this in a sentence.
        """
        traced(self, "decisions")
        return self._frame("decisions")

    def column(self, name: str) -> Floats:
        """The (n,) numbers in a column of the node file, in the order of `nodes`."""
        return self._network.column(name)

    def energy_at(self, times: ArrayLike) -> Floats:
        """Gives the exact energy of every node at any times. It needs `trace=True`.

        Args:
            times: (k,) seconds, from 0 to the end of the run. One number will do too.

        Returns:
            (k, n) joules, with a column for each row of `nodes`. For one number, (n,).
        """
        history, seconds = traced(self, "energy_at"), np.asarray(times)
        if (
            seconds.ndim > 1
            or seconds.dtype.kind not in "iuf"
            or not ((seconds >= 0) & (seconds <= history.end)).all()
        ):
            remedy = f"Give a list of seconds from 0 to {history.end!r}, when the run ended."
            raise InputError(Problem("times", "these are not times of the run", remedy))
        return history.energy_at(seconds.ravel()).reshape(*seconds.shape, len(history.capacity))

    def explore(
        self,
        out: str | os.PathLike[str] = "explore.html",
        *,
        beside: "Run | None" = None,
        start: float | str | None = None,
        end: float | str | None = None,
    ) -> "Page":
        """Writes a web page in which the run can be played and examined. It is one file, and works offline.

        Args:
            out: the file.
            beside: a run of another strategy on the same network, to show under the same clock.
            start, end: the part of the run to hold, in seconds or as "3 d". By default as much as fits.

        Returns:
            The page, which has its `path` and which a notebook shows.
        """
        from wrsn.report.explorer.page import write_page

        if not isinstance(beside, Run | None):
            raise InputError(Problem("beside", "this is not a run", "Give what `wrsn.simulate` returns."))
        return write_page([self, *filter(None, [beside])], out, start, end)

    @cached_property
    def graph(self) -> "networkx.Graph":
        """The radio links at the start. Vertices 0..n-1 are the rows of `nodes`, and n.. the sinks."""
        return self._network.graph()

    def _frame(self, table: str) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.arrays[table])


def traced(run: Run, wanted: str) -> History:
    """The history of a run, or an error that says that what is `wanted` needs a trace."""
    if run._history is None:
        raise InputError(Problem(wanted, "this run has no trace", "Simulate it with trace=True."))
    return run._history


def tabulate(state: NetworkState, stops: StopKeeper | None, log: Log, frames: Frames) -> dict[str, Columns]:
    network = state.network
    targets = network.sources.positions.tolist() if network.scenario.network.targets else []
    rows = [
        (v.charger, *v.place, v.arrived, v.left, _NO_NODE if v.node is None else v.node) for v in log.visits
    ]
    visits = _table(rows, "charger", "x_m", "y_m", "arrived_s", "left_s", "node")
    if _has_beams(network):
        visits["heading_rad"] = np.array([visit.heading for visit in log.visits], dtype=float)
    if any(visit.power < 1 for visit in log.visits):
        visits["power_share"] = np.array([visit.power for visit in log.visits])
    polygons = enumerate(network.scenario.network.obstacles or ())
    corners = [(number, *corner) for number, polygon in polygons for corner in polygon]
    order = np.lexsort([visits["charger"], visits["arrived_s"]])
    return {
        "nodes": _nodes(state, stops, log),
        "sinks": _table(network.sinks.tolist(), "x_m", "y_m"),
        "targets": _table(targets, "x_m", "y_m"),
        "site": _site(state),
        "visits": {name: column[order] for name, column in visits.items()},
        "legs": _table(log.legs, "charger", "start_s", "end_s", "from_x_m", "from_y_m", "to_x_m", "to_y_m"),
        **_over_time(network, frames, log),
        "stops": _stops(stops, frames),
        **({"buffers": buffer_table(state, state.buffered)} if state.buffered else {}),
        **({"obstacles": _table(corners, "obstacle", "x_m", "y_m")} if corners else {}),
    }


def _site(state: NetworkState) -> Columns:
    """A row for each depot, with the range that stops are placed for. Standing chargers may have none."""
    kinds = state.network.scenario.fleet.kinds
    depots = dict.fromkeys(kind.depot for kind in kinds if not kind.is_placed) or [(math.nan, math.nan)]
    rows = [[*depot, state.transfer.range, state.network.floor] for depot in depots]
    return _table(rows, "depot_x_m", "depot_y_m", "range_m", "floor_j")


def _has_beams(network: Network) -> bool:
    return any(kind.transfer_model().is_directional for kind in network.scenario.fleet.kinds)


def _table(rows: Sequence[Sequence[float]] | Sequence[float], *names: str) -> Columns:
    columns = np.array(rows, dtype=float).reshape(-1, len(names)).T
    return {
        name: column.astype(np.int64 if name in ("charger", "node", "obstacle") else float)
        for name, column in zip(names, columns, strict=True)
    }


def _nodes(state: NetworkState, stops: StopKeeper | None, log: Log) -> Columns:
    network, count = state.network, len(state.alive)
    cluster, membership = np.full(count, -1), np.full(count, np.nan)
    if stops and (first := stops.first) and first.memberships is not None:
        cluster[first.nodes] = first.memberships.argmax(axis=1)
        membership[first.nodes] = first.memberships.max(axis=1)
    columns = {
        "id": np.array(network.ids, dtype=str),
        "x_m": network.positions[:, 0].copy(),
        "y_m": network.positions[:, 1].copy(),
        "initial_j": network.initial.copy(),
        "initial_drain_w": state.initial_drain,
        "final_j": state.batteries.energy.copy(),
        "died_s": log.died,
        "capacity_j": network.capacity.copy(),
        "next_hop": state.initial_routes.next_hop.copy(),
        "cluster": cluster,
        "membership": membership,
    }
    if state.initial_routes.lossy:
        columns["hop_loss"] = state.initial_routes.lossy.loss
    if network.harvest:
        columns["harvest_factor"] = network.harvest.factors.copy()
    return columns if state.head_of() is None else columns | {"head": state.initial_routes.head_of}


def _over_time(network: Network, frames: Frames, log: Log) -> dict[str, Columns]:
    time = np.array([frame.time for frame in frames.taken])
    energy = np.array([frame.energy for frame in frames.taken])
    alive = np.array([frame.alive for frame in frames.taken])
    chargers = np.array([frame.chargers for frame in frames.taken]).reshape(len(time), -1, 2)
    transmitting = np.array([frame.transmitting for frame in frames.taken], dtype=bool)
    # A node counts up to the instant of its death, so a run that ends there shows it reach the floor.
    living = alive | (log.died == time[:, None])
    timeline = {
        "time_s": time,
        "alive": alive.sum(axis=1),
        "mean_j": energy.mean(axis=1),
        "least_j": np.fmin.reduce(energy, axis=1, where=living, initial=np.nan),
        "covered_share": np.array([frame.covered_share for frame in frames.taken]),
        "connected": np.array([frame.connected for frame in frames.taken]),
    }
    energy -= network.floor
    energy *= (_FULL - _EMPTY) / (network.capacity - network.floor)
    pictures = {
        "charge": (energy + (_EMPTY + 0.5)).astype(np.uint8) * alive,
        "charger_x_m": chargers[:, :, 0],
        "charger_y_m": chargers[:, :, 1],
        "transmitting": transmitting,
    }
    if _has_beams(network):
        pictures["heading_rad"] = np.array([frame.headings for frame in frames.taken])
    if frames.taken[0].head_of is not None:
        pictures["head"] = np.array([frame.head_of for frame in frames.taken], dtype=np.int32)
    if frames.taken[0].asleep is not None:
        pictures["asleep"] = np.array([frame.asleep for frame in frames.taken])
    if frames.taken[0].buffered is not None:
        pictures["buffered_bit"] = np.array([frame.buffered for frame in frames.taken], dtype=np.float32)
    return {"timeline": timeline, "frames": pictures}


def _stops(stops: StopKeeper | None, frames: Frames) -> Columns:
    """The first cluster centers, and those in force at a frame."""
    if not (stops and stops.first and stops.first.memberships is not None):
        return _table([], "time_s", "x_m", "y_m")
    shown = dict(frame.stops for frame in frames.taken if frame.stops)
    shown = dict(sorted({**shown, stops.first.placed: stops.first.positions}.items()))
    x, y = np.vstack(list(shown.values())).T
    return {"time_s": np.repeat(list(shown), [len(places) for places in shown.values()]), "x_m": x, "y_m": y}


def buffer_table(state: NetworkState, buffered: Buffered) -> dict[str, Floats]:
    """The table of buffers, with a row for each node.

    It has the most bits that the node held, and the place of its next hop on the first tour, or NaN. Where
    links are lossy, it also has the loss on that hop.
    """
    hops = np.full((len(state.alive), 2), np.nan)
    lossy = None
    if buffered.first_tour:
        stops, routes = buffered.first_tour
        hops = np.vstack([state.network.positions, stops, [np.nan, np.nan]])[routes.next_hop]
        lossy = routes.lossy
    table = {"fullest_bit": buffered.buffers.fullest(state.now), "to_x_m": hops[:, 0], "to_y_m": hops[:, 1]}
    return table | {"hop_loss": lossy.loss} if lossy else table


def charger_table(fleet: Fleet, views: Sequence[View]) -> dict[str, Columns]:
    """A row for each charger. There is no table where `site` says it all."""
    if fleet.is_plain:
        return {}
    rows = [(*view.depot, view.speed, view.charging_range, view.beam_angle) for view in views]
    names = ("depot_x_m", "depot_y_m", "speed_m_s", "range_m", "angle_rad")
    return {"chargers": dict(zip(names, np.reshape(rows, (-1, len(names))).T, strict=True))}
