"""The output folder: one command at a time, and files that are whole or absent."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wrsn.errors import InputError, Problem, RunError
from wrsn.experiment.results import Results
from wrsn.tables import write_csv

_LOCK = ".lock"
_TABLES = ("runs", "comparison", "sustain")


def default_folder(name: str) -> Path:
    """results/NAME, where the name is one plain path segment whatever it holds."""
    return Path("results") / (re.sub(r"[^\w.+-]+", "-", name)[:80].strip(".-") or "unnamed")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Makes `folder` and keeps other commands out of it. The system frees the lock if we are killed."""
    lock = FileLock(folder / _LOCK, blocking=False)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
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


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turns the system's refusal to write into a message."""
    try:
        yield
    except OSError as error:
        place = error.filename2 or error.filename or folder
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise RunError(
                f"{place}: the disk is full ({error.strerror}). Every finished run is kept."
                " Free some space and run the same command again."
            ) from error
        remedy = "Use a folder that you may write to, and close any program that has its files open."
        raise InputError(
            Problem(str(place), f"cannot write here ({error.strerror or error})", remedy)
        ) from error


def clear_tables(folder: Path) -> None:
    """Removes the tables of an earlier scenario. Its runs stay in the store."""
    for name in _TABLES:
        (folder / f"{name}.csv").unlink(missing_ok=True)


def write_tables(results: Results) -> None:
    for name in _TABLES:
        if (frame := getattr(results, name)) is not None:
            partial = results.folder / f".{name}.partial"
            try:
                write_csv(frame, partial)
                partial.replace(results.folder / f"{name}.csv")
            finally:
                partial.unlink(missing_ok=True)
