"""The output folder: its default name, and one command in it at a time."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from wrsn.errors import InputError, Problem
from wrsn.files import writing

_LOCK = ".lock"
# Where the file system has no flock, the lock is a marker with its holder's process, host and start time.
_MARKER = re.compile(rb"\d+\r?\n(?P<host>[^\r\n]+)\r?\n(\d+\r?\n)?")
_PATIENCE = 0.2  # seconds, in which filelock clears away the marker of a process that has ended


def default_folder(name: str) -> Path:
    """results/NAME, where the name is one plain path segment whatever it holds."""
    return Path("results") / (re.sub(r"[^\w.+-]+", "-", name)[:80].strip(".-") or "unnamed")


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
