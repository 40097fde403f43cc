"""The runs as the page's script reads them: a line of JSON, and then the arrays that it points to."""

import json
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from wrsn.analysis.story import Stories, clock_of
from wrsn.common.scales import Scale
from wrsn.report.explorer.window import Window
from wrsn.report.plotting.field_panels import CLUSTER_COLORS, color_numbers
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.simulation import Run
from wrsn.simulation.recording.history import Places, Track
from wrsn.simulation.recording.run import traced
from wrsn.strategies.fcm import Clustering

MEMBERSHIPS_KEPT = 3  # of each node, the largest
_COLORED_BY_NEIGHBORS = 200_000  # pairs of a clustering and a node, beyond which colors go by number
# Times and places keep all their digits. Seven are enough for the other values.
_TYPES = {"next_hop": "<i4", "activity": "u1", "text": "<i4"} | dict.fromkeys(
    ("until", "x", "y", "to_x", "to_y"), "<f8"
)
_Dated = TypeVar("_Dated")


def contents_of(runs: Sequence[Run], window: Window) -> bytes:
    arrays, network = _Arrays(), runs[0]._network
    clock = clock_of(runs[0], max(run.summary["ended_s"] for run in runs))
    names = [run.summary["strategy"] for run in runs]
    labels = {name: style.label for name, style in styles_of(list(dict.fromkeys(names))).items()}
    labels |= network.scenario.report.labels or {}
    contents = {
        "start": window.start,
        "end": window.end,
        "clock": {"name": clock.name, "size": clock.size},
        "ids": network.ids,
        "clusterColors": CLUSTER_COLORS,
        "positions": arrays.add(network.positions),
        "runs": [
            _run(run, labels[name], window, clock, arrays) for run, name in zip(runs, names, strict=True)
        ],
    }
    head = json.dumps(contents, allow_nan=False).encode()
    return b"".join([head.ljust(len(head) + (7 - len(head)) % 8), b"\n", *arrays.parts])


class _Arrays:
    """The bytes of all arrays. Each starts at a multiple of 8, as JavaScript's typed arrays need."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self._size = 0

    def add(self, values: ArrayLike, kind: str = "<f8") -> dict[str, Any]:
        array = np.ascontiguousarray(values, dtype=kind)
        place = {"array": array.dtype.name, "at": self._size, "length": array.size}
        self.parts.append(array.tobytes() + bytes(-array.nbytes % 8))
        self._size += len(self.parts[-1])
        return place

    def track(self, track: Track, window: Window) -> dict[str, Any]:
        track = track.between(window.start, window.end)
        values = {
            name: self.add(column, "u1" if column.dtype == bool else _TYPES.get(name, "<f4"))
            for name, column in track.values.items()
        }
        return {"starts": self.add(track.starts, "<i4"), "times": self.add(track.times), **values}


def _run(run: Run, label: str, window: Window, clock: Scale, arrays: _Arrays) -> dict[str, Any]:
    history, network, summary = traced(run, "explore"), run._network, run.summary
    scenario, decisions = network.scenario, run.arrays["decisions"]
    tracks = dict(history.tracks)
    kinds = scenario.fleet.each if "chargers" in tracks else []
    texts: list[str] = []
    if kinds:
        held = (decisions["ended_s"] >= window.start) & (decisions["time_s"] <= window.end)
        texts = decisions["in_words"][held].tolist()
        values = {"text": np.arange(len(texts)), "until": decisions["ended_s"][held]}
        tracks["decisions"] = Track.of(
            len(kinds), decisions["charger"][held], decisions["time_s"][held], values
        )
    stories, clusterings = (
        Stories(run, clock),
        _within([(one.time_s, one) for one in run.clusterings], window),
    )
    has_colors = len(clusterings) * len(network.ids) <= _COLORED_BY_NEIGHBORS

    def places(recorded: Sequence[Places]) -> list[dict[str, Any]]:
        held = _within([(one.time, one) for one in recorded], window)
        return [{"time": one.time, "positions": arrays.add(one.positions)} for one in held]

    return {
        "label": label,
        "end": history.end,
        "lifetime": None if summary["censored"] else summary["lifetime_s"],
        "firstDeath": summary["first_death_s"],
        "firstDead": None
        if summary["first_dead_node"] is None
        else network.ids.index(summary["first_dead_node"]),
        "floor": network.floor,
        "capacity": arrays.add(network.capacity),
        "bufferSize": _finite(scenario.network.buffer or math.inf),
        "obstacles": scenario.network.obstacles or [],
        "fixedSinks": arrays.add(network.sinks),
        "targets": arrays.add(network.sources.positions if scenario.network.targets else []),
        "chargers": [
            {
                "depot": None if kind.is_placed else kind.depot,
                "range": _finite(kind.transfer_model().range),
                "angle": kind.transfer_model().angle,
            }
            for kind in kinds
        ],
        "stopRange": _finite(run.arrays["site"]["range_m"][0]),
        "tracks": {name: arrays.track(track, window) for name, track in tracks.items()},
        "texts": texts,
        "stories": [stories.of(node) for node in range(len(network.ids))],
        "stops": places(() if run._options.get("service") == "members" else history.stops),
        "sinks": places(history.sinks),
        "clusterings": [_clustering(one, network.positions, has_colors, arrays) for one in clusterings],
    }


def _clustering(made: Clustering, positions: np.ndarray, has_colors: bool, arrays: _Arrays) -> dict[str, Any]:
    """Each node's largest memberships, in thousandths. A node that was not clustered has only zeros."""
    memberships = made._memberships()  # not cached, since those of a large network would fill the memory
    largest = np.argsort(-memberships, axis=1, kind="stable")[:, :MEMBERSHIPS_KEPT]
    clusters, shares = np.zeros((2, len(positions), MEMBERSHIPS_KEPT))
    shares[made.nodes, : largest.shape[1]] = (1000 * np.take_along_axis(memberships, largest, axis=1)).round()
    clusters[made.nodes, : largest.shape[1]] = largest
    count = len(made.stops)
    return {
        "time": made.time_s,
        "positions": arrays.add(made.stops),
        "clusters": arrays.add(clusters * (shares > 0), "<i4"),
        "shares": arrays.add(shares, "<u2"),
        "colors": arrays.add(
            color_numbers(made.stops, positions[made.nodes], largest[:, 0])
            if has_colors
            else np.arange(count) % len(CLUSTER_COLORS),
            "u1",
        ),
    }


def _within(dated: Sequence[tuple[float, _Dated]], window: Window) -> list[_Dated]:
    """The things that hold at some time in the window, of those that each hold until the next."""
    first = max((row for row, (time, _) in enumerate(dated) if time <= window.start), default=0)
    return [thing for time, thing in dated[first:] if time <= window.end]


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
