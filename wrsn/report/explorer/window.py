"""The part of the runs that a page holds: all of them if they fit, and otherwise a window of time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wrsn.analysis.story import clock_of
from wrsn.common.units import to_si
from wrsn.errors import InputError, Problem
from wrsn.simulation import Run
from wrsn.simulation.recording.run import traced

# A change of one node is one entry, of some ten bytes on the page. A browser opens this many in seconds.
MOST_ENTRIES = 1_500_000
_ENTRIES_OF_A_DECISION = 4
_AFTER_DEATH = 0.1  # the share of the entries that a window spends on the time after the first death


class Window(NamedTuple):
    """The seconds that a page holds, and what it says about that."""

    start: float
    end: float
    notice: str


def window_of(runs: Sequence[Run], start: float | str | None, end: float | str | None) -> Window:
    """The window from `start` to `end`, or as much of it as fits.

    Where it must be cut, a given `start` stays, or else a given `end`, or else the time before the first
    death.
    """
    whole, network = max(traced(run, "explore").end for run in runs), runs[0]._network.scenario.network
    clock = clock_of(runs[0], whole)
    try:
        low, high = (
            usual if given is None else to_si(str(given), "duration", None, network.round)
            for given, usual in ((start, 0.0), (end, whole))
        )
    except ValueError as error:
        cause, _, remedy = str(error).partition(". ")
        raise InputError(Problem("the times of the page", cause, remedy)) from None
    high = min(high, whole)
    if not 0 <= low <= high or (low == high and whole):
        cause = f"there is nothing from {clock.text(low, 4)} to {clock.text(high, 4)}"
        raise InputError(Problem("the times of the page", cause, f"The run ends at {clock.text(whole, 4)}."))

    times, totals = _entries_so_far(runs)
    first, last = np.interp([low, high], times, totals)
    is_cut = last - first > MOST_ENTRIES
    if is_cut:
        deaths = [run.summary["first_death_s"] for run in runs if run.summary["first_death_s"] is not None]
        if start is None and (deaths or end is not None):
            anchor = (
                last
                if end is not None
                else np.interp(min(deaths), times, totals) + _AFTER_DEATH * MOST_ENTRIES
            )
            first = max(first, min(anchor, last) - MOST_ENTRIES)
        low, high = np.interp([first, first + MOST_ENTRIES], totals, times).tolist()
    if low == 0 and high == whole:
        return Window(low, high, "")
    notice = "The run is too large for one page. " if is_cut else ""
    notice += f"This page shows the time from {clock.text(low, 4)} to {clock.text(high, 4)}."
    return Window(
        low,
        high,
        f"{notice} The whole run lasts {clock.text(whole, 4)}: choose another part with --from and --to.",
    )


def _entries_so_far(runs: Sequence[Run]) -> tuple[np.ndarray, np.ndarray]:
    """The times at which something changes, and the entries that a page needs up to each."""
    parts = []
    for run in runs:
        history = traced(run, "explore")
        parts += [(track.times, np.ones(len(track.times))) for track in history.tracks.values()]
        decided = run.arrays["decisions"]["time_s"]
        parts.append((decided, np.full(len(decided), _ENTRIES_OF_A_DECISION)))
        sizes = [(one.time_s, len(one.nodes)) for one in run.clusterings]
        sizes += [(one.time, len(one.positions)) for one in (*history.stops, *history.sinks)]
        parts.append(tuple(np.array([*sizes, (history.end, 1)], dtype=float).T))
    times, places = np.unique(np.concatenate([times for times, _ in parts]), return_inverse=True)
    return times, np.cumsum(np.bincount(places, np.concatenate([counts for _, counts in parts])))
