"""What a campaign writes beside its store: the resolved scenario and the tables."""

from collections.abc import Callable
from pathlib import Path

from wrsn.errors import InputError
from wrsn.experiment.planning import sweep
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.results.results import Results
from wrsn.experiment.results.sustain_table import sustain_rows
from wrsn.experiment.storage.store import Store
from wrsn.experiment.unrecorded_files import own_resolved, own_tables
from wrsn.files import Folder, writing
from wrsn.scenario import load
from wrsn.scenario.serialization import RESOLVED
from wrsn.simulation.recording.catalog import LIFETIME
from wrsn.tables import csv_bytes

METRICS_TABLE = "metrics.csv"
_TABLES = ("runs.csv", "comparison.csv", "sustain.csv", METRICS_TABLE)
_RESOLVED_AGAIN = "resolved.again.yaml"


def tables_folder(path: Path, inputs: tuple[Path, ...]) -> Folder:
    return Folder(path, "tables", inputs)


def leaves_metrics_table(results: Results, folder: Folder) -> bool:
    """Whether a user's own file has the name of that table, and the scenario does not need it."""
    owners = (folder, tables_folder(folder.path, folder.inputs))
    return results.compared == [LIFETIME] and all(each.foreign([METRICS_TABLE]) for each in owners)


class Outputs:
    def __init__(self, plan: Plan, folder: Path, search: str | None) -> None:
        self._plan, self._folder, self._search = plan, folder, search
        self._tables = tables_folder(folder, plan.inputs)
        given = [folder / name for name in (RESOLVED, _RESOLVED_AGAIN) if self._tables.is_input(name)]
        named = [path for file in given for path in _inputs_as_written(file)]
        self._scenario = Folder(folder, "scenario", (*plan.inputs, *named))
        self._resolved = plan.resolved_files()
        # Where resolved.yaml is itself the input, it stays as it is.
        if self._scenario.is_input(RESOLVED) and (folder / RESOLVED).read_bytes() != self._resolved[RESOLVED]:
            self._resolved[_RESOLVED_AGAIN] = self._resolved.pop(RESOLVED)

    def check(self, store: Store | None) -> None:
        """Refuses a folder in which a file of the user's is in the way. Call it before the store changes."""
        names = ["runs.csv", "comparison.csv"]
        if store is not None:
            with writing(self._folder):
                self._recognize(store)
        if self._search or (store is not None and any(sustain_rows(store, self._plan.manifest))):
            names.append("sustain.csv")
        if self._plan.manifest.compared != [LIFETIME]:
            names.append(METRICS_TABLE)
        self._tables.check(names)
        self._scenario.check_contents(self._resolved)

    def clear_tables(self) -> None:
        """Removes the tables of an earlier scenario. Its runs stay in the store."""
        self._tables.write({}, remove=_TABLES)

    def write_resolved(self, say: Callable[[str], None]) -> None:
        self._scenario.write(self._resolved, remove=[_RESOLVED_AGAIN])
        if _RESOLVED_AGAIN in self._resolved:
            say(f"{self._folder / RESOLVED} is the input, so this run is described in {_RESOLVED_AGAIN}.")

    def write_tables(self, results: Results) -> None:
        files = _contents(results)
        if leaves_metrics_table(results, self._tables):
            del files[METRICS_TABLE]
        self._tables.write(files, remove=_TABLES)

    def _recognize(self, store: Store) -> None:
        """Adopts the files of the scenario that was run last, if they were cut short or are unrecorded."""
        if (manifest := store.manifest()) is None:
            return
        if self._scenario.unknown([RESOLVED]):
            self._scenario.adopt(self._scenario.unknown(own_resolved(self._folder, manifest)))
        if foreign := self._tables.foreign(_TABLES):
            stored = _contents(Results(self._folder))
            cut = [
                name for name in foreign if name in stored and self._tables.is_start_of(name, stored[name])
            ]
            self._tables.adopt([*cut, *self._tables.unknown(own_tables(self._folder, stored))])


def _inputs_as_written(file: Path) -> list[Path]:
    """The files that a scenario names, even if a command has set others in their place."""
    try:
        scenario = load(file)
        points = [scenario.with_changes(changes) for changes in sweep.combinations(scenario)]
    except InputError:  # it is valid only with the command's changes
        return []
    return [path for point in (scenario, *points) for path in point.inputs()]


def _contents(results: Results) -> dict[str, bytes]:
    frames = zip(_TABLES, (results.runs, results.comparison, results.sustain, results.metrics), strict=True)
    return {name: csv_bytes(frame) for name, frame in frames if frame is not None}
