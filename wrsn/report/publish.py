"""Keeps a report's files true to its results."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from wrsn.experiment import Results
from wrsn.files import Folder, writing
from wrsn.files.record import digest_of
from wrsn.simulation.recording.catalog import BOUND_METRICS, BUILT_IN_METRICS

PAGE = "report.html"
_BUILT_IN = BUILT_IN_METRICS | BOUND_METRICS


def report_folder(path: Path, inputs: tuple[Path, ...] = ()) -> Folder:
    return Folder(path, "report", inputs)


def stamp_of(results: Results) -> str:
    """Two digests: of all that a figure of these results can show, and of what only the page shows."""
    tables = [table.to_csv() for table in (results.runs, results.sustain) if table is not None]
    tables += [repr(results.about(name)) for name in results.comparable if name not in _BUILT_IN]
    parts = [tables, results.baseline, results.scenario], [results.notes, results.failures, results.versions]
    return " ".join(digest_of(json.dumps(part).encode()) for part in parts)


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
    return bool(pages) and not any(stamp.startswith(page.stamp) for page in pages if page.stamp)


def adopt_cut_files(folder: Folder, files: Mapping[str, bytes]) -> None:
    """Takes back the unrecorded or cut files of a report, given the `files` of the stored results."""
    cut = [name for name in folder.foreign(files) if folder.is_start_of(name, files[name])]
    page = folder.path / PAGE
    with writing(page):
        if PAGE in files and folder.foreign([PAGE]) and _is_cut_page(page, files[PAGE]):
            cut.append(PAGE)
            # Version 0.1.0 wrote the page last and then its record, so what it wrote before is unrecorded.
            for name in folder.unknown(files) if folder.unknown([PAGE]) else ():
                if (folder.path / name).stat().st_mtime_ns <= page.stat().st_mtime_ns:
                    cut.append(name)
    folder.adopt(cut)


def _is_cut_page(path: Path, whole: bytes) -> bool:
    """Another version draws other pictures, so a cut page is known by its head and by lacking an end."""
    page = path.read_bytes() if path.is_file() else b""
    return page.startswith(whole.partition(b"<title>")[0]) and b"</html>" not in page


def publish(folder: Folder, files: Mapping[str, bytes], stamp: str) -> None:
    """Write `files`, made from the results that `stamp` identifies.

    A file of an earlier report stays while it is still true. It goes when the results have changed, or when
    the CSV beside it now holds other numbers.
    """
    earlier = folder.recorded()
    digests = {file.name: file.digest for file in earlier}
    untrue = []
    for file in earlier:
        numbers = PurePosixPath(file.name).with_suffix(".csv").as_posix()
        other_results = file.stamp.split()[:1] != stamp.split()[:1]
        other_numbers = numbers in files and digest_of(files[numbers]) != digests.get(numbers)
        # A file that is gone stays on record, and the report incomplete, until there is a new page.
        forgotten = PAGE in files and not folder.is_intact(file)
        if other_results or other_numbers or forgotten:
            untrue.append(file.name)
    folder.write(files, remove=untrue, stamp=stamp)
