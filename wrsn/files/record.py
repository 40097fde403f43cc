"""A folder's record of the files that wrsn wrote in it."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from wrsn.files.whole import write_whole, writing

_RECORD = ".wrsn-files.json"
# Version 0.1.0 kept these two instead.
_REPORT_RECORD = ".report.json"
_CLUSTER_RECORD = ".wrsn-cluster"
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError)


class Written(NamedTuple):
    """A file by its relative path and content, the `group` of outputs it is in, and what it was made from."""

    name: str
    digest: str
    group: str
    stamp: str = ""


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def digest_at(path: Path) -> str | None:
    """Of the file at `path`, if there is one that can be read."""
    try:
        return digest_of(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None


def read_record(folder: Path) -> set[Written]:
    """A damaged record names nothing, and none names a file outside its folder."""
    listed = [*_current(folder), *_of_report(folder), *_of_cluster(folder)]
    return {file for file in listed if _is_inside(file.name)}


def write_record(folder: Path, files: Iterable[Written]) -> None:
    text = json.dumps([file._asdict() for file in sorted(files)], indent=1)
    write_whole(folder / _RECORD, f"{text}\n".encode())
    with writing(folder):
        if _of_report(folder):
            (folder / _REPORT_RECORD).unlink()
        (folder / _CLUSTER_RECORD).unlink(missing_ok=True)


def _current(folder: Path) -> list[Written]:
    try:
        listed = json.loads((folder / _RECORD).read_bytes())
        return [Written(*(str(file[key]) for key in Written._fields)) for file in listed]
    except _UNREADABLE:
        return []


def _of_report(folder: Path) -> list[Written]:
    try:
        record = json.loads((folder / _REPORT_RECORD).read_bytes())
        stamp = str(record["results"])
        return [Written(name, str(digest), "report", stamp) for name, digest in record["files"].items()]
    except _UNREADABLE:
        return []


def _of_cluster(folder: Path) -> list[Written]:
    """It holds names only, so the files count as they are found."""
    try:
        names = (folder / _CLUSTER_RECORD).read_text(encoding="utf-8").split()
    except _UNREADABLE:
        return []
    return [Written(name, digest_at(folder / name) or "", "cluster") for name in filter(_is_inside, names)]


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both kinds of slash
    return not path.anchor and ".." not in path.parts
