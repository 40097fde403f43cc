"""Keeps a report's files true to its results."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath

from wrsn.common.files import Folder, digest_of, writing
from wrsn.errors import InputError, Problem
from wrsn.experiment import Results
from wrsn.experiment.outputs import claim
from wrsn.experiment.storage.store import FILE_NAME
from wrsn.simulation import MODEL_VERSION
from wrsn.simulation.recording.catalog import BOUND_METRICS, BUILT_IN_METRICS

PAGE = "report.html"
_BUILT_IN = BUILT_IN_METRICS | BOUND_METRICS
_DRAWN_UNDER = f" model-{MODEL_VERSION}"


def report_folder(path: Path, inputs: tuple[Path, ...] = ()) -> Folder:
    return Folder(path, "report", inputs)


def stamp_of(results: Results) -> str:
    """What a report was made from: a digest for the figures, one for the page, and the model's version."""
    tables = [table.to_csv() for table in (results.runs, results.sustain) if table is not None]
    tables += [repr(results.about(name)) for name in results.comparable if name not in _BUILT_IN]
    page = [results.notes, results.failures, results.versions, repr(results.manifest.description)]
    parts = [tables, results.baseline, results.scenario], page
    return " ".join(digest_of(json.dumps(part).encode()) for part in parts) + _DRAWN_UNDER


def is_current(results: Results) -> bool:
    """Whether report.html is of these results, and it and all its other files are as they were written."""
    folder, stamp = report_folder(results.folder), stamp_of(results)
    files = folder.recorded()
    has_page = any((file.name, file.stamp) == (PAGE, stamp) for file in files)
    return has_page and all(map(folder.is_intact, files))


def has_stale_page(results: Results) -> bool:
    """Whether report.html is wrsn's own, and of other results than these."""
    folder, stamp = report_folder(results.folder), stamp_of(results)
    pages = [file for file in folder.recorded() if file.name == PAGE and folder.is_intact(file)]
    return bool(pages) and all(page.stamp != stamp for page in pages)


@contextmanager
def locked(folder: Path, results: Results) -> Iterator[None]:
    """Holds the lock of a folder that has a store, to write there what is drawn from `results`.

    In their own folder they must still be what the store holds, or old numbers would stand beside new ones.
    """
    with writing(folder):
        has_store = (folder / FILE_NAME).is_file()
    with claim(folder) if has_store else nullcontext():
        if has_store and is_home(folder, results) and not _are_alike(results, Results(folder)):
            cause = "a later command has changed the results in this folder"
            remedy = "Open them again with wrsn.open_results, or write elsewhere, as with --out."
            raise InputError(Problem(str(folder), cause, remedy))
        yield


def is_home(folder: Path, results: Results) -> bool:
    """Whether this is the results' own folder."""
    return folder.resolve() == results.folder.resolve()


def drawn_under_other_model(folder: Folder) -> set[str]:
    """The files of a report that a wrsn with another model has written, and that are still there."""
    files = [file for file in folder.recorded() if not file.stamp.endswith(_DRAWN_UNDER)]
    return {file.name for file in files if os.path.lexists(folder.path / file.name)}


def publish(folder: Folder, files: Mapping[str, bytes], stamp: str, *, keep: Collection[str] = ()) -> None:
    """Write `files`, made from the results that `stamp` identifies.

    A file of an earlier report stays while it is still true. It goes when the results have changed, or when
    the CSV beside it now holds other numbers. Those in `keep` are of these results, whatever their stamps.
    """
    earlier = folder.recorded()
    digests = {file.name: file.digest for file in earlier}
    untrue = []
    for file in earlier:
        numbers = PurePosixPath(file.name).with_suffix(".csv").as_posix()
        other_results = file.name not in keep and file.stamp.split()[:1] != stamp.split()[:1]
        other_numbers = numbers in files and digest_of(files[numbers]) != digests.get(numbers)
        # A file that is gone stays on record, and the report incomplete, until there is a new page.
        forgotten = PAGE in files and file.name not in keep and not folder.is_intact(file)
        if other_results or other_numbers or forgotten:
            untrue.append(file.name)
    folder.write(files, remove=untrue, stamp=stamp)


def publish_elsewhere(folder: Folder, files: Mapping[str, bytes], results: Results) -> None:
    """Writes a report outside the results' own folder, unless another experiment's report is there.

    An experiment is known by the way to its folder, so a project can be moved as a whole.
    """
    here, home = folder.path.resolve(), results.folder.resolve()
    way = os.path.relpath(home, here) if home.anchor == here.anchor else home
    source, stamp = f"from-{digest_of(os.fsencode(way))}", stamp_of(results)
    numbers = stamp.split()[0]
    for file in sorted(folder.recorded()):
        if not {source, numbers} & set(file.stamp.split()) and folder.is_intact(file):
            cause = f"this folder holds a report of other results, such as {file.name}, which would be lost"
            remedy = "Give each experiment its own folder with --out, or delete that report first."
            raise InputError(Problem(str(folder.path), cause, remedy))
    publish(folder, files, stamp.replace(_DRAWN_UNDER, f" {source}{_DRAWN_UNDER}"))


def _are_alike(results: Results, stored: Results) -> bool:
    sizes = [
        (len(each.runs), None if each.sustain is None else each.sustain["runs"].sum())
        for each in (results, stored)
    ]
    return results.manifest.has_plan_of(stored.manifest) and sizes[0] == sizes[1]
