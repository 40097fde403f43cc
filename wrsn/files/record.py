"""A folder's record of the files that wrsn wrote in it."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from wrsn.files.whole import write_whole

_RECORD = ".wrsn-files.json"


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
    try:
        listed = json.loads((folder / _RECORD).read_bytes())
        files = [Written(*(str(file[key]) for key in Written._fields)) for file in listed]
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    return {file for file in files if _is_inside(file.name)}


def write_record(folder: Path, files: Iterable[Written]) -> None:
    text = json.dumps([file._asdict() for file in sorted(files)], indent=1)
    write_whole(folder / _RECORD, f"{text}\n".encode())


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both kinds of slash
    return not path.anchor and ".." not in path.parts
