"""What a campaign writes beside its store: the resolved scenario and the tables."""

from collections.abc import Callable, Collection
from pathlib import Path

from wrsn.errors import InputError
from wrsn.experiment.planning import sweep
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.results.results import Results
from wrsn.experiment.results.sustain_table import sustain_rows
from wrsn.experiment.storage.store import Store
from wrsn.files import Folder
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

    def is_input(self, name: str) -> bool:
        """Whether the campaign reads the file of this name in its folder."""
        return self._scenario.is_input(name)

    def check(self, store: Store | None, leaving: Collection[str] = ()) -> None:
        """Refuses a folder in which a file of the user's is in the way. Call it before the store changes.

        The files named in `leaving` are about to move to `earlier/`.
        """
        names = ["runs.csv", "comparison.csv"]
        if store is not None and not leaving and self._tables.foreign(_TABLES) and store.manifest():
            self._tables.mend(table_files(Results(self._folder)))
        if self._search or (store is not None and any(sustain_rows(store, self._plan.manifest))):
            names.append("sustain.csv")
        if self._plan.manifest.compared != [LIFETIME]:
            names.append(METRICS_TABLE)
        self._tables.check(name for name in names if name not in leaving)
        self._scenario.check_contents(
            {name: content for name, content in self._resolved.items() if name not in leaving}
        )

    def clear_tables(self) -> None:
        """Removes the tables of an earlier scenario. Its runs stay in the store."""
        self._tables.write({}, remove=_TABLES)

    def write_resolved(self, say: Callable[[str], None]) -> None:
        self._scenario.write(self._resolved, remove=[_RESOLVED_AGAIN])
        if _RESOLVED_AGAIN in self._resolved:
            say(f"{self._folder / RESOLVED} is the input, so this run is described in {_RESOLVED_AGAIN}.")

    def write_tables(self, results: Results) -> None:
        files = table_files(results)
        if leaves_metrics_table(results, self._tables):
            del files[METRICS_TABLE]
        self._tables.write(files, remove=_TABLES)


def _inputs_as_written(file: Path) -> list[Path]:
    """The files that a scenario names, even if a command has set others in their place."""
    try:
        scenario = load(file)
        points = [scenario.with_changes(changes) for changes in sweep.combinations(scenario)]
    except InputError:  # it is valid only with the command's changes
        return []
    return [path for point in (scenario, *points) for path in point.inputs()]


def table_files(results: Results) -> dict[str, bytes]:
    """The CSV files of these results, by their names."""
    frames = zip(_TABLES, (results.runs, results.comparison, results.sustain, results.metrics), strict=True)
    return {name: csv_bytes(frame) for name, frame in frames if frame is not None}
