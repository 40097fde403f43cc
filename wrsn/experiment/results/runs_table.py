"""One pass over the store that gathers the current scenario's runs into columns."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from wrsn.experiment.results.caveats import ended_before
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.storage.manifest import Entry, Manifest, SweepPoint
from wrsn.experiment.storage.store import Store
from wrsn.simulation.recording.catalog import DATA_COST, MetricInfo

_SAMPLED = (
    "first_death_s", "uncharged_s", "reach_share", "bound_share", "ended_s", "requests", "requests_served",
    "deaths", *DATA_COST,
)  # fmt: skip
# These times can be infinite, and a mean of the finite ones alone would be too early.
_MAY_NEVER_COME = ("uncharged_s", "bound_s")
_TEXT = ("strategy", "first_dead_node")
# Scripts count columns, so the bound's keep their place when metrics are added.
_BOUND_FOLLOWS = "uncharged_s"
_BATCH = 256  # rows held as Python objects at a time, which take ten times the room of arrays


class RunsTable:
    """The finished runs in the order of runs.csv: by sweep point, then strategy, then seed."""

    def __init__(self, store: Store, manifest: Manifest) -> None:
        self.versions: set[str] = set()
        self.warnings: Counter[tuple[str, str]] = Counter()
        self.no_bound: Counter[str] = Counter()
        self._groups: list[list[tuple[Entry, list[int]]]] = []
        self._manifest = manifest
        self.runs = self._frame(self._rows(store))

    def samples(self) -> list[list[Sample]]:
        """For each sweep point, a sample for each strategy."""
        table = self.runs.reindex(columns=["lifetime_s", "censored", *_SAMPLED])
        lifetimes, censored = table["lifetime_s"].to_numpy(float), table["censored"].to_numpy(bool)
        columns = {name: table[name].to_numpy(float) for name in _SAMPLED}
        points, start = [], 0
        for point, groups in zip(self._manifest.points, self._groups, strict=True):
            samples = []
            for entry, seeds in groups:
                rows = slice(start, start := start + len(seeds))
                sliced = {name: column[rows] for name, column in columns.items()}
                samples.append(Sample(point, entry, seeds, lifetimes[rows], censored[rows], sliced))
            points.append(samples)
        return points

    def samples_of(self, column: str, info: MetricInfo) -> list[list[Sample]]:
        """Like `samples`, for another metric. An event that did not come is censored where its run ended."""
        table = self.runs.reindex(columns=[*{column, "ended_s", "alive_share"}])
        censored = ended_before(column, info, table).to_numpy()
        values = np.where(censored, table["ended_s"], table[column]).astype(float)
        points, start = [], 0
        for samples in self.samples():
            measured = []
            for sample in samples:
                rows = slice(start, start := start + len(sample.seeds))
                if column in _MAY_NEVER_COME and not np.isfinite(values[rows]).all():
                    values[rows] = np.nan
                measured.append(sample.of(values[rows], censored[rows]))
            points.append(measured)
        return points

    def _rows(self, store: Store) -> Iterator[dict[str, Any]]:
        for point in self._manifest.points:
            keys = dict.fromkeys(point.bound_of(entry).key for entry in point.entries)
            all_bounds = {key: self._bounds(store, key) for key in keys}
            self._groups.append([(entry, []) for entry in point.entries])
            for entry, seeds in self._groups[-1]:
                bounds = all_bounds[point.bound_of(entry).key]
                for seed, values, versions in store.values("run", entry.key, self._manifest.seeds):
                    seeds.append(seed)
                    self.versions.add(versions)
                    self.warnings.update((entry.name, sys.intern(text)) for text in values["warnings"])
                    # Strategies that differ only in name share their stored runs.
                    row = point.values | values["summary"] | {"strategy": entry.name}
                    if self._manifest.bound:
                        row = _with_bound(row, bounds.get(seed, {}), point)
                    yield row

    def _bounds(self, store: Store, key: str) -> dict[int, dict[str, Any]]:
        bounds: dict[int, dict[str, Any]] = {}
        if not self._manifest.bound:
            return bounds
        for seed, values, _ in store.values("bound", key, self._manifest.seeds):
            bounds[seed] = values
            if values["seconds"] is None:
                self.no_bound[values["reason"]] += 1
        return bounds

    def _frame(self, rows: Iterator[dict[str, Any]]) -> Any:
        import pandas as pd

        parts = []
        while batch := [row for _, row in zip(range(_BATCH), rows, strict=False)]:
            part = pd.DataFrame(batch)
            # A column's type must not depend on whether its rows in this batch happen to be empty.
            empty = [name for name in part.columns[part.isna().all()] if name not in _TEXT]
            parts.append(part.astype(dict.fromkeys(empty, float) | {"first_dead_node": object}))
        if not parts:
            return pd.DataFrame(columns=[*self._manifest.swept, "strategy", "seed", "lifetime_s", "censored"])
        return pd.concat(parts, ignore_index=True).infer_objects()


def _with_bound(row: dict[str, Any], stored: dict[str, Any], point: SweepPoint) -> dict[str, Any]:
    columns, bound = list(row.items()), stored.get("seconds")
    place = list(row).index(_BOUND_FOLLOWS) + 1
    columns[place:place] = [("bound_s", bound), ("bound_share", _share(row, bound, point))]
    return dict(columns) | ({"dead_bound": stored["dead"]} if "dead" in stored else {})


def _share(row: dict[str, Any], bound: float | None, point: SweepPoint) -> float:
    """The time of the first death as a share of the bound or of the horizon, whichever is less."""
    if not bound:
        return np.nan
    alive = row["ended_s"] if row["first_death_s"] is None else row["first_death_s"]
    return float(alive / min(bound, point.horizon))
