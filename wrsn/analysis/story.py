"""What happened to one node of a traced run, in words. `wrsn trace --node` and the explorer both tell it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from wrsn.common.arrays import Floats
from wrsn.common.scales import Scale, number, scale_of
from wrsn.common.wording import counted, listed
from wrsn.simulation import Run
from wrsn.simulation.recording.history import ACTIVITIES
from wrsn.simulation.recording.run import traced

_LOW = 0.1  # of the usable battery


class Charging(NamedTuple):
    """An unbroken time in which chargers sent a node power. A full battery does not take all `joules`."""

    start: float
    end: float
    joules: float


def clock_of(run: Run, end: float | None = None) -> Scale:
    """The unit for the times of a run, or of runs that last until `end`."""
    return scale_of(end or run.summary["ended_s"], "s", one_round=run._network.scenario.network.round)


def _text(value: float, unit: str) -> str:
    return scale_of(value, unit).text(value)


class Stories:
    """The stories of the nodes of one run. Each ends at the node's first death, or with the run."""

    def __init__(self, run: Run, clock: Scale | None = None) -> None:
        self._run, self._history, self._network = run, traced(run, "node"), run._network
        self._clock = clock or clock_of(run)
        self._died = run.arrays["nodes"]["died_s"]
        self._lived = np.where(np.isnan(self._died), self._history.end, self._died)
        batteries = self._history.tracks["batteries"]
        rows = np.repeat(np.arange(len(self._died)), np.diff(batteries.starts))
        ends = np.append(batteries.times[1:], 0)
        ends[batteries.starts[1:] - 1] = self._history.end
        seconds = np.maximum(np.minimum(ends, self._lived[rows]) - batteries.times, 0)
        self._used = np.bincount(rows, batteries.values["drain"] * seconds)
        self._drain = self._used / np.maximum(self._lived, 1e-300)
        at_most = np.searchsorted(np.sort(self._drain), self._drain * (1 + 1e-9), side="right")
        self._hungrier = len(self._died) - at_most  # for each node, how many others use more power

    def chargings(self, node: int) -> list[Charging]:
        """All the times of the run in which the node was in a transmitting charger's range."""
        times, line = self._history.tracks["batteries"].row(node)
        ends, found = np.append(times[1:], self._history.end), list[Charging]()
        for index in np.flatnonzero((line["received"] > 0) & (ends > times)).tolist():
            start, end = times.item(index), ends.item(index)
            joules = line["received"].item(index) * (end - start)
            if found and found[-1].end == start:
                start, joules = found[-1].start, joules + found.pop().joules
            found.append(Charging(start, end, joules))
        return found

    def of(self, node: int) -> list[str]:
        """The node's story, in a few short paragraphs."""
        parts = self._fate, self._spending, self._supply, self._at_death
        return [paragraph for part in parts if (paragraph := " ".join(part(node)))]

    def _when(self, seconds: float) -> str:
        return self._clock.text(seconds, 4)

    def _fate(self, node: int) -> Iterator[str]:
        name, died = f"Node {self._network.ids[node]}", self._died[node]
        if np.isnan(died):
            left = _text(self._run.arrays["nodes"]["final_j"][node] - self._network.floor, "J")
            yield f"{name} lived to the end at {self._when(self._history.end)}, with {left} of usable energy."
            return
        first = ""
        if died == self._run.summary["first_death_s"]:
            others = int((self._died == died).sum()) - 1
            first = f", together with {counted(others, 'other')}" if others else ", and was the first to die"
        yield f"{name} died at {self._when(died)}{first}."
        alive = self._history.tracks["nodes"].row(node)[1]["alive"]
        if revivals := int((alive[1:] & ~alive[:-1]).sum()):
            yield f"It was later revived {counted(revivals, 'time')}. What follows is about its first life."

    def _spending(self, node: int) -> Iterator[str]:
        network, hungrier = self._network, int(self._hungrier[node])
        yield (
            f"It began with {_text(network.initial[node] - network.floor, 'J')} of usable energy, and used"
            f" {_text(self._used[node], 'J')}."
        )
        if self._used[node] and len(self._hungrier) > 1:
            others = counted(hungrier, "other node") if hungrier else "no other node"
            yield f"That is {_text(self._drain[node], 'W')} on average, and {others} used more power."
        if (sleep := self._history.tracks.get("sleep")) and (lived := self._lived[node]):
            times, state = sleep.row(node)
            share = np.diff(np.append(times, lived).clip(max=lived)) @ state["asleep"] / lived
            yield f"It slept for {100 * share:.0f} % of its life."
        if relayed := self._relayed[node]:
            yield f"At the start it relayed the data of {counted(relayed, 'other node')}."
        if network.harvest and self._lived[node]:
            offered = network.harvest.profile.mean_until(self._lived[node]) * network.harvest.factors[node]
            yield f"It was offered a harvest of {_text(offered, 'W')} on average."

    def _supply(self, node: int) -> Iterator[str]:
        lived = self._lived[node]
        if "chargers" not in self._history.tracks:
            yield "This strategy has no charger."
            return
        if not (own := [one for one in self.chargings(node) if one.start < lived]):
            yield "No charger ever sent it power."
        else:
            times, line = self._history.tracks["batteries"].row(node)
            seconds = np.diff(np.append(times, lived).clip(max=lived)) * (line["received"] > 0)
            joules, span = float(seconds @ line["received"]), float(seconds.sum())
            yield (
                f"It was charged {counted(len(own), 'time')}, for {number(100 * span / lived, 2)} % of its"
                " life."
            )
            yield f"Chargers sent it {_text(joules, 'J')}, which is {_text(joules / lived, 'W')} on average."
            peak, *other_peaks = {kind.transfer_model().peak for kind in self._network.scenario.fleet.kinds}
            if not other_peaks and joules / span < 0.99 * peak:
                yield (
                    f"While it was charged it got {_text(joules / span, 'W')}. Right beside a"
                    f" charger it would get {_text(peak, 'W')}."
                )
            if own[-1].end < lived and not np.isnan(self._died[node]):
                yield f"No charger sent it power after {self._when(own[-1].end)}."
        if self._parks and (share := self._unreached[node] / max(lived, 1e-300)) >= 0.005:
            yield f"For {number(100 * share, 2)} % of its life, no stop was within charging range of it."

    def _at_death(self, node: int) -> Iterator[str]:
        if np.isnan(died := self._died[node]) or not died:
            return
        times, line = self._history.tracks["batteries"].row(node)
        last = int(np.searchsorted(times, died)) - 1
        drain, received = line["drain"][last], line["received"][last]
        text = f"When it died, it was using {_text(drain, 'W')}"
        yield f"{text}, and a charger gave it only {_text(received, 'W')}." if received else f"{text}."
        if "buffers" in self._history.tracks and drain > 2 * self._drain[node]:
            yield "Buffered data is sent in short uploads, which take much power."
        if self._parks and (stops := [one for one in self._history.stops if one.time < died]):
            meters = float(np.hypot(*(stops[-1].positions - self._network.positions[node]).T).min())
            reach = f", beyond the charging range of {self._range:g} m" * (meters > self._range * (1 + 1e-9))
            yield f"Its nearest stop was then {meters:.1f} m away{reach}."
        asked, state = self._history.tracks["nodes"].row(node)
        asking = state["asking"][asked < died]
        if len(asking) and asking[-1]:
            since = asked[len(asking) - int(np.append(asking[::-1], False).argmin())]
            yield f"It had been asking for charge since {self._when(since)}."
        if died == self._run.summary["first_death_s"]:
            yield from self._at_first_death

    @cached_property
    def _at_first_death(self) -> list[str]:
        """How the rest of the network was. This tells chargers that are too few from chargers that err."""
        died, network = self._run.summary["first_death_s"], self._network
        left = (self._history.energy_at(np.array([died]))[0] - network.floor) / (
            network.capacity - network.floor
        )
        low = int(((left < _LOW) & (self._died != died)).sum())
        others = counted(low, "living node") if low else "no living node"
        sentences = [f"At that time, {others} had less than {100 * _LOW:g} % left."]
        moves = np.array([not kind.stands for kind in network.scenario.fleet.each])
        if (chargers := self._history.tracks.get("chargers")) and moves.any():
            seconds = (np.minimum(chargers.values["until"], died) - chargers.times).clip(min=0)
            seconds *= np.repeat(moves, np.diff(chargers.starts))
            shares = np.bincount(chargers.values["activity"].astype(int), seconds) / seconds.sum()
            parts = [
                f"{100 * share:.1f} % {activity}"
                for activity, share in zip(ACTIVITIES, shares, strict=False)
                if share >= 0.0005
            ]
            whose = ("" if moves.all() else "moving ") + ("charger's" if moves.sum() == 1 else "chargers'")
            sentences.append(f"Until then, the {whose} time was {listed(parts)}.")
        return sentences

    @cached_property
    def _relayed(self) -> list[int]:
        """For each node, how many others send their data through it at the start. Heads change too often."""
        routes, counts = self._history.tracks["routes"], np.zeros(len(self._lived), int)
        if not self._history.tracks["nodes"].values["head"].any():
            hops = next_hop = routes.values["next_hop"][routes.starts[:-1]]
            while len(hops := hops[(hops >= 0) & (hops < len(counts))]):
                counts += np.bincount(hops, minlength=len(counts))
                hops = next_hop[hops]
        return list(map(int, counts))

    @cached_property
    def _range(self) -> float:
        return float(self._run.arrays["site"]["range_m"][0])

    @cached_property
    def _parks(self) -> bool:
        """Whether all chargers charge from the stops with one range, and do not go to the nodes."""
        kinds = self._network.scenario.fleet.kinds
        is_alike = len({(kind.stands, kind.is_placed, kind.transfer_model().range) for kind in kinds}) == 1
        uses_stops = bool(self._history.stops) and is_alike and (kinds[0].is_placed or not kinds[0].stands)
        return uses_stops and self._run._options.get("service") != "members"

    @cached_property
    def _unreached(self) -> Floats:
        """The seconds of each node's life in which no stop had it in range."""
        stops, seconds = self._history.stops, np.zeros(len(self._lived))
        for one, until in zip(stops, [*(later.time for later in stops[1:]), self._history.end], strict=True):
            meters = KDTree(one.positions).query(self._network.positions)[0]
            span = np.maximum(np.minimum(until, self._lived) - one.time, 0)
            seconds += span * (meters > self._range * (1 + 1e-9))
        return seconds
