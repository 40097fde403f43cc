"""Everything that a campaign found, read from results.sqlite alone."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wrsn.common import notebook
from wrsn.common.language import Locale
from wrsn.common.wording import counted
from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment.results.caveats import caveats, dead_bound_notes, ends_differ, idle_charger_notes
from wrsn.experiment.results.comparison import compare, compare_on
from wrsn.experiment.results.data_cost import data_cost_note, dropped_data_note, has_data_cost
from wrsn.experiment.results.key_words import point_text
from wrsn.experiment.results.runs_table import RunsTable
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.results.similar_messages import tally
from wrsn.experiment.results.sustain_table import QUANTITIES, initial_charge_note, sustain_rows
from wrsn.experiment.results.tables import Table, TableWriter
from wrsn.experiment.results.verdict import Verdict
from wrsn.experiment.results.wide import WideTable
from wrsn.experiment.storage.arrays import Tables
from wrsn.experiment.storage.manifest import Manifest, SweepPoint, shared_round
from wrsn.experiment.storage.store import FILE_NAME, Address, no_results, open_store
from wrsn.simulation.recording.catalog import COLUMN_NAME, LIFETIME, MetricInfo, info_from_name
from wrsn.simulation.recording.clusterings import CLUSTERING, stored_clustering
from wrsn.strategies.fcm import Clustering

if TYPE_CHECKING:
    import pandas as pd

_MOST_NOTEBOOK_ROWS = 60  # a longer sweep is for the figures


class Results:
    """The runs of the scenario that was last run in a folder, and their statistics.

    Attributes:
        folder: where results.sqlite is.
        name: the scenario's name.
        scenario: the resolved scenario, as a mapping in SI units.
        horizon: in seconds; the longest one if it is swept.
        strategies: their names, in order.
        baseline: the strategy that ratios are relative to; by default the scenario's.
        seeds: those of the scenario, finished or not.
        points: each sweep point, with its swept `values`, its `horizon` and its strategies as `entries`.
        swept: each swept key, with its SI unit.
        versions: of Python and of the packages that computed the runs.
        compared: the scenario's `metrics`. The first is the subject of the verdict.
        runs: runs.csv as a DataFrame.
        failures: a message for each run that failed when it was last tried.
    """

    def __init__(self, folder: str | PathLike[str], baseline: str | None = None) -> None:
        self.folder = Path(folder)
        self._home = self.folder.absolute()  # a notebook may change directory before it asks for detail
        with open_store(self.folder) as store:
            manifest = store.manifest()
            if manifest is None:
                raise no_results(self.folder)
            if baseline is not None:
                points = [_with_baseline(point, baseline) for point in manifest.points]
                manifest = replace(
                    manifest, points=points, scenario=manifest.scenario | {"baseline": baseline}
                )
            self._reading = RunsTable(store, manifest)
            self._sustain = list(sustain_rows(store, manifest))
            self.failures: list[str] = _current(store.failures(), manifest)
        self.manifest = manifest
        self._samples = self._reading.samples()
        self.name: str = manifest.name
        self.scenario: dict[str, Any] = manifest.scenario
        self.horizon: float = max(point.horizon for point in manifest.points)
        self.strategies: list[str] = [entry.name for entry in manifest.points[0].entries]
        self.baseline: str = manifest.points[0].baseline
        self.seeds: list[int] = manifest.seeds
        self.points: list[SweepPoint] = manifest.points
        self.swept: dict[str, str] = manifest.swept
        self.versions: dict[str, str] = _merged(self._reading.versions)
        self.compared: list[str] = manifest.compared
        self.runs: pd.DataFrame = self._reading.runs

    def __repr__(self) -> str:
        return f"<Results of {self.name}: {len(self.runs)} runs in {self.folder}>"

    def _repr_html_(self) -> str:
        tables = [self.table(self.compared[0]), *self.search_tables()] if len(self.runs) else []
        notes = [notebook.paragraph(f"Note: {note}") for note in self.notes]
        parts = notebook.paragraph(self.verdict), *map(self._html_of, tables), *notes
        return notebook.card(f"Results of {self.name}", *parts)

    def _html_of(self, table: Table) -> str:
        rows = [
            [*point.values(), *cells]
            for point, strategies in table.by_point(list(self.swept))
            for cells in strategies.values()
        ]
        caption = " ".join(table.caption)
        if len(rows) > _MOST_NOTEBOOK_ROWS:
            caption += f" These are the first {_MOST_NOTEBOOK_ROWS} of {len(rows):,} rows."
        header = [*self.swept, *table.columns]
        return notebook.table(rows[:_MOST_NOTEBOOK_ROWS], header) + notebook.paragraph(caption)

    def table(self, column: str, labels: Mapping[str, str] | None = None) -> Table:
        """The comparison on a metric, as the terminal and a notebook show it."""
        labels = self.labels(labels)
        writer = replace(self._writer, label=lambda row: labels.get(row.strategy, row.strategy))
        if column == LIFETIME:
            return writer.lifetimes(self.comparison)
        info = self.about(column)
        unequal = ends_differ(info, self.runs, list(self.swept))
        return writer.metric(column, info, self.compare(column), unequal)

    def labels(self, more: Mapping[str, str] | None = None) -> dict[str, str]:
        """The user's labels for strategies: those of the scenario's `report`, and then `more`."""
        return {**(self.scenario["report"].get("labels") or {}), **(more or {})}

    def wide_table(self, column: str) -> WideTable:
        """The means of a metric, with a row for each sweep point and a column for each strategy."""
        info = self.about(column)
        return WideTable.of(
            column, info, self._samples_of(column), ends_differ(info, self.runs, list(self.swept))
        )

    def search_tables(self) -> list[Table]:
        """What `wrsn sustain` found, as a table for each quantity that it searched."""
        searched = () if self.sustain is None else self.sustain.groupby("quantity", sort=False)
        return [self._writer.search(str(find), rows) for find, rows in searched]

    @property
    def _writer(self) -> TableWriter:
        return TableWriter(self.manifest, Locale(one_round=shared_round(self.points)))

    def _searches(self) -> list[list[dict[str, Any]]]:
        """The rows of sustain.csv for each quantity that was searched."""
        return [list(rows) for _, rows in groupby(self._sustain, lambda row: row["quantity"])]

    @cached_property
    def comparison(self) -> "pd.DataFrame":
        """comparison.csv: a row for each sweep point and strategy."""
        import pandas as pd

        with_data_cost = has_data_cost(self.points)
        return pd.DataFrame([row for samples in self._samples for row in compare(samples, with_data_cost)])

    @cached_property
    def metrics(self) -> "pd.DataFrame":
        """metrics.csv: `compare` for each of the scenario's metrics."""
        return self.compare(*self.compared)

    def compare(self, column: str, *more: str, baseline: str | None = None) -> "pd.DataFrame":
        """Compares each strategy with the baseline, seed by seed.

        Args:
            column, *more: numeric columns of `runs`.
            baseline: the strategy to compare with; by default the scenario's.

        Returns:
            A row for each metric, sweep point and strategy, laid out as metrics.csv.
        """
        import pandas as pd

        rows = []
        for name in dict.fromkeys([column, *more]):
            info = self.about(name)
            for samples in self._samples_of(name):
                point = _with_baseline(samples[0].point, baseline or samples[0].point.baseline)
                rows += compare_on(name, info, [replace(sample, point=point) for sample in samples])
        return pd.DataFrame(rows)

    @cached_property
    def comparable(self) -> list[str]:
        """The columns that `compare` takes."""
        if self.runs.empty:
            return list(self.manifest.metrics)
        numeric = self.runs.select_dtypes("number").columns.drop(["seed", *self.swept], errors="ignore")
        return [name for name in numeric if re.fullmatch(COLUMN_NAME, name)]

    def about(self, column: str) -> MetricInfo:
        """A metric's `title`, its `unit`, and which way is `better`."""
        known = self.manifest.metrics
        if column in self.comparable:
            return known.get(column) or info_from_name(column)
        if column in known:
            cause = f"these runs were stored before wrsn recorded {column}"
            raise InputError(Problem("metric", cause, "Run the scenario again."))
        raise InputError(Problem("metric", f"'{column}' is not a metric", suggest(column, self.comparable)))

    def verdict_on(self, column: str, labels: Mapping[str, str] | None = None) -> str:
        """Who does best on a metric, in a few sentences. `labels` are by default those of the `report`."""
        words = Verdict(column, self.about(column), self.labels(labels), partial(point_text, self.manifest))
        return words.of(self._samples_of(column))

    def notes_on(self, column: str) -> list[str]:
        """Notes on what is easy to misread in a comparison on this metric."""
        return caveats(column, self.about(column), self.runs, list(self.swept))

    def _samples_of(self, column: str) -> list[list[Sample]]:
        return self._samples if column == LIFETIME else self._reading.samples_of(column, self.about(column))

    @cached_property
    def sustain(self) -> "pd.DataFrame | None":
        """sustain.csv, or None if no search was run for this scenario."""
        import pandas as pd

        return pd.DataFrame(self._sustain) if self._sustain else None

    @cached_property
    def verdict(self) -> str:
        """The answer on the scenario's first metric, in a sentence or two."""
        return self.verdict_on(self.compared[0])

    @cached_property
    def notes(self) -> list[str]:
        """Warnings and caveats that belong beside the numbers."""
        reading, planned = self._reading, self.manifest.runs
        samples = [sample for point in self._samples for sample in point]
        finished = sum(len(sample.seeds) for sample in samples)
        notes = list(self.manifest.warnings)
        if finished < planned:
            notes.append(
                f"{planned - finished} of {planned} runs are missing ({len(self.failures)} failed), which can"
                " bias the comparison. Running the scenario again does only those."
            )
        for column in self.compared:
            notes += [note for note in self.notes_on(column) if note not in notes]
        if waiting := data_cost_note(samples):
            notes.append(waiting)
        on_lifetime = LIFETIME in self.compared
        if on_lifetime:
            notes += idle_charger_notes(self._samples)
        if on_lifetime and (dropped := dropped_data_note(samples)):
            notes.append(dropped)
        if on_lifetime and (censored := sum(int(sample.censored.sum()) for sample in samples)):
            notes.append(
                f"{censored} of {finished} runs were still alive at the horizon. Their lifetimes are lower"
                " limits (≥), and a ratio that rests on them is one-sided or undecided."
            )
        notes += filter(
            None, (initial_charge_note(rows, shared_round(self.points)) for rows in self._searches())
        )
        if len(self.seeds) == 1:
            notes.append("One seed gives no intervals or tests. Use more seeds before drawing conclusions.")
        elif (
            on_lifetime
            and finished
            and all(len(set(sample.values)) == 1 and not sample.censored.any() for sample in samples)
        ):
            notes.append("Every seed gives the same lifetimes, so there are no intervals or tests.")
        if "dead_nodes" in self.compared:
            notes += dead_bound_notes(self.runs, list(self.swept))
        notes += [
            f"No upper bound for {counted(count, 'network')}: {reason.rstrip('.')}."
            for reason, count in reading.no_bound.items()
        ]
        notes += [
            f"Warning in {counted(count, 'run')} of {name}: {text}"
            for name in self.strategies
            for text, count in tally(text for owner, text in reading.warnings.elements() if owner == name)
        ]
        if mixed := [f"{package} {seen}" for package, seen in self.versions.items() if "," in seen]:
            notes.append(f"The runs were computed with different versions: {'; '.join(mixed)}.")
        return notes

    def detail(self, row: int) -> Tables:
        """The stored arrays, as {table: {column: array}}, of the run with this label in `runs`."""
        address = self._addresses[row]
        with open_store(self._home) as store:
            arrays = store.arrays(address)
        if arrays is None:
            raise no_results(self.folder)
        return arrays

    def clustering(self, row: int) -> Clustering | None:
        """The first clustering of the run with this label in `runs`. None if the store holds none for it."""
        table = self.detail(row).get(CLUSTERING)
        return stored_clustering(table) if table else None

    @cached_property
    def _addresses(self) -> list[Address]:
        return [
            Address("run", sample.entry.key, seed)
            for samples in self._samples
            for sample in samples
            for seed in sample.seeds
        ]


def open_results(folder: str | PathLike[str]) -> Results:
    """Opens stored results, without running anything.

    Args:
        folder: a results folder, or the results.sqlite in it.

    Returns:
        The results of the scenario that was last run there.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> _ = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> len(wrsn.open_results("example").runs)
        6
    """
    path = Path(folder)
    return Results(path.parent if path.name == FILE_NAME else path)


def _with_baseline(point: SweepPoint, baseline: str) -> SweepPoint:
    if baseline not in (names := [entry.name for entry in point.entries]):
        cause = f"these results have no strategy '{baseline}'"
        raise InputError(Problem("baseline", cause, suggest(str(baseline), names)))
    return replace(point, baseline=baseline)


def _current(failures: dict[Address, str], manifest: Manifest) -> list[str]:
    keys = manifest.keys
    seeds, kinds = set(manifest.seeds), {"run", *QUANTITIES}
    if manifest.bound:
        kinds.add("bound")
    return [
        message
        for address, message in failures.items()
        if address.key in keys and address.seed in seeds and address.kind in kinds
    ]


def _merged(records: set[str]) -> dict[str, str]:
    seen: dict[str, set[str]] = {}
    for record in sorted(records):
        for package, version in json.loads(record).items():
            seen.setdefault(package, set()).add(version)
    return {package: ", ".join(sorted(versions)) for package, versions in seen.items()}
