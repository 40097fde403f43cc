"""Moving what another model wrote into earlier/, so that a new run never replaces a paper's numbers.

All is copied first, and the copy appears in one step. Only then are the originals deleted, and only after
that does the store turn to the new model. So after a kill at any moment the same steps are taken again.
"""

import filecmp
import os
import re
import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path

from wrsn.common.files import Folder, Written, write_record, writing
from wrsn.errors import InputError
from wrsn.experiment.outputs import METRICS_TABLE, table_files, tables_folder
from wrsn.experiment.results.results import Results
from wrsn.experiment.storage.store import FILE_NAME, Store, open_store
from wrsn.scenario.serialization import RESOLVED

_EARLIER = "earlier"
_UNFINISHED_COPY = ".wrsn-partial"
_GROUPS = ("tables", "scenario", "report", "replay")  # of the record, as far as they come from the store

_METHODS = "tables/methods.md"  # every report has it
_REPORT_FILE = re.compile(
    r"figures/(alive|bars|coverage|energy|ladder|lifetime|maps|ratios|residual|spread|survival|sustain|sweep)"
    r"(-\w+)*\.(csv|eps|pdf|png|svg|tiff)"
    r"|tables/(comparison|methods|metrics|parameters|strategies|(metric|sustain)-\w+)\.(md|tex)"
    r"|report\.html|\.report\.json"
)


class EarlierResults:
    """The results of another model in `folder`, whose store is open and whose lock is held.

    Attributes:
        leaving: the files that will move. An input of the new campaign is copied, and stays.
    """

    def __init__(self, folder: Path, store: Store, is_input: Callable[[str], bool]) -> None:
        self._folder, self._store, self.results = folder, store, Results(folder)
        groups = [Folder(folder, group) for group in _GROUPS]
        recorded = {file.name for group in groups for file in group.recorded()}
        self._record: list[Written] = [
            file for group in groups for file in group.recorded() if group.is_intact(file)
        ]
        self._names = [file.name for file in self._record]
        if not recorded & {"runs.csv", RESOLVED}:
            with writing(folder):
                self._names += [name for name in self._named_like_outputs() if name not in recorded]
        self.leaving = [name for name in dict.fromkeys(self._names) if not is_input(name)]

    def move(self) -> Path:
        """Moves the files, with a copy of the store, and gives the subfolder that now holds them."""
        self._store.check_writable()
        with writing(self._folder / _EARLIER):
            target = self._target()
            if not target.exists():
                self._copy_to(target)
            for name in self.leaving:
                (self._folder / name).unlink()
        return target

    def _named_like_outputs(self) -> list[str]:
        """The files to move from a folder that has no record. Their contents do not matter, as none is lost.

        A file by which others are found comes after those, so that it is still there after a kill.
        """
        folder = self._folder
        names = ["runs.csv", "comparison.csv", "replay.gif"]
        if self.results.sustain is not None:
            names.append("sustain.csv")
        if self.results.manifest.model > 1:
            names.append(METRICS_TABLE)
        if (folder / RESOLVED).is_file():
            scenario = (folder / RESOLVED).read_text("utf-8", errors="replace")
            names += [path.name for path in folder.glob("resolved-*") if f"{path.stem}." in scenario]
        if (folder / _METHODS).is_file():
            paths = [*folder.glob("*"), *folder.glob("figures/*"), *folder.glob("tables/*")]
            found = {path.relative_to(folder).as_posix() for path in paths} - {_METHODS}
            names += sorted(filter(_REPORT_FILE.fullmatch, found))
        names += [RESOLVED, _METHODS]
        return [name for name in names if (folder / name).is_file() and not (folder / name).is_symlink()]

    def _target(self) -> Path:
        """The model's subfolder. If that holds something else than a copy of all this, a numbered one."""
        name = f"model-{self.results.manifest.model}"
        paths = (self._folder / _EARLIER / (f"{name}-{n}" if n > 1 else name) for n in count(1))
        return next(path for path in paths if not os.path.lexists(path) or self._is_copy(path))

    def _is_copy(self, path: Path) -> bool:
        try:
            with open_store(path) as copy:
                has_runs = copy.checksums() == self._store.checksums()
        except InputError:
            return False
        _, differing, missing = filecmp.cmpfiles(self._folder, path, self._names, shallow=False)
        return has_runs and not differing and not missing

    def _copy_to(self, target: Path) -> None:
        unfinished = target.with_name(_UNFINISHED_COPY)
        shutil.rmtree(unfinished, ignore_errors=True)
        try:
            for name in (FILE_NAME, *dict.fromkeys(self._names)):
                (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
                with (self._folder / name).open("rb") as original, (unfinished / name).open("xb") as copy:
                    shutil.copyfileobj(original, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
            write_record(unfinished, self._record)
            if "runs.csv" not in self._names:  # the store was passed on alone, or its campaign was killed
                tables = table_files(self.results)
                tables_folder(unfinished, ()).write({n: tables[n] for n in tables.keys() - self._names})
            unfinished.rename(target)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
