"""The output folder: its name, its lock, and what a campaign writes there beside the store."""

import re
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from wrsn.common.files import Folder, writing
from wrsn.errors import InputError, Problem
from wrsn.experiment.planning import sweep
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.results.results import Results
from wrsn.experiment.results.sustain_table import sustain_rows
from wrsn.experiment.storage.store import Store
from wrsn.readers import csv_bytes
from wrsn.scenario import load
from wrsn.scenario.serialization import RESOLVED
from wrsn.simulation.recording.catalog import LIFETIME

_LOCK = ".lock"
# Where the file system has no flock, the lock is a marker with its holder's process, host and start time.
_MARKER = re.compile(rb"\d+\r?\n(?P<host>[^\r\n]+)\r?\n(\d+\r?\n)?")
_PATIENCE = 0.2  # seconds, in which filelock clears away the marker of a process that has ended


def default_folder(name: str) -> Path:
    """results/NAME, where the name is one plain path segment whatever it holds."""
    return Path("results") / path_segment(name)


def path_segment(name: str) -> str:
    """A user's name as part of a file's name."""
    return re.sub(r"[^\w.+-]+", "-", name)[:80].strip(".-") or "unnamed"


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Makes `folder` and keeps other commands out of it. A command that was killed holds it no longer."""
    path = folder / _LOCK
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if (content := _content(path)) and not _MARKER.fullmatch(content):
            cause = "wrsn did not write this file, and locking the folder could replace it"
            raise InputError(Problem(str(path), cause, "Move it, or give another folder with --out."))
        lock = FileLock(path, timeout=_PATIENCE)
        if not _acquire(lock) and hasattr(lock, "pid") and not _content(path):
            # An empty marker has no holder: it was copied from another disk, or cut short by a kill.
            path.unlink(missing_ok=True)
            _acquire(lock)
        if not lock.is_locked:
            raise InputError(_in_use(path))
    try:
        yield
    finally:
        lock.release()


def _acquire(lock: BaseFileLock) -> bool:
    with warnings.catch_warnings(), suppress(Timeout):
        warnings.filterwarnings("ignore", "flock not supported")
        lock.acquire()
    return lock.is_locked


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.stat().st_size else b""  # Windows lets nobody read a held lock
    except FileNotFoundError:
        return b""


def _in_use(path: Path) -> Problem:
    remedy = "Wait for it to end, or give another folder with --out."
    if marker := _MARKER.fullmatch(_content(path)):  # nobody can tell whether another host's process lives
        remedy += f" If no command is running on {marker['host'].decode(errors='replace')}, delete {path}."
    return Problem(str(path.parent), "another wrsn command is writing to this folder", remedy)


METRICS_TABLE = "metrics.csv"
_TABLES = ("runs.csv", "comparison.csv", "sustain.csv", METRICS_TABLE)
_RESOLVED_AGAIN = "resolved.again.yaml"


def tables_folder(path: Path, inputs: tuple[Path, ...]) -> Folder:
    return Folder(path, "tables", inputs)


def leaves_metrics_table(results: Results, folder: Folder) -> bool:
    """Whether metrics.csv is a user's own file that the scenario does not need to replace."""
    owners = (folder, tables_folder(folder.path, folder.inputs))
    return results.compared == [LIFETIME] and all(each.foreign([METRICS_TABLE]) for each in owners)


class Outputs:
    """What a campaign writes beside its store: the resolved scenario and the tables."""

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
