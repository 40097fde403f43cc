"""The output folder: its default name, and one command in it at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wrsn.errors import InputError, Problem
from wrsn.files import writing

_LOCK = ".lock"


def default_folder(name: str) -> Path:
    """results/NAME, where the name is one plain path segment whatever it holds."""
    return Path("results") / (re.sub(r"[^\w.+-]+", "-", name)[:80].strip(".-") or "unnamed")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Makes `folder` and keeps other commands out of it. The system frees the lock if we are killed."""
    lock = FileLock(folder / _LOCK, blocking=False)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / _LOCK).is_file() and (folder / _LOCK).stat().st_size:  # ours is empty
            cause = "wrsn did not write this file, and locking the folder would empty it"
            raise InputError(Problem(str(folder / _LOCK), cause, "Move it, or use another folder."))
        try:
            lock.acquire()
        except Timeout:
            cause = "another wrsn command is writing to this folder"
            raise InputError(
                Problem(str(folder), cause, "Wait for it to end, or use another folder.")
            ) from None
    try:
        yield
    finally:
        lock.release()
