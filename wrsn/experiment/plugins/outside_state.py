"""What a plug-in can reach that no copy of it holds: the global random generators, and files."""

# ruff: noqa: NPY002

import hashlib
import os
import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from wrsn.common.random_streams import Purpose, stream
from wrsn.experiment.plugins.ownership import is_installed, is_own

_SYSTEM_FOLDERS = ("/dev", "/proc", "/sys")
_watching = threading.local()


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seeds `random` and `numpy.random` for one run, and then gives the caller's states back."""
    python, numpy = random.getstate(), np.random.get_state()
    first, second = stream(seed, Purpose.GLOBAL_GENERATORS).integers(2**32, size=2).tolist()
    random.seed(first)
    np.random.seed(second)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


@contextmanager
def files_read() -> Iterator[dict[str, str]]:
    """Gives a mapping that gains the path and the digest of each input that the user's code reads."""
    _listen()
    _watching.reader = reader = _Reader()
    try:
        yield reader.inputs
    finally:
        _watching.reader = None


def file_digest(path: str) -> str | None:
    """The digest of a file that `files_read` has named, or None if it cannot be read."""
    with suppress(OSError), Path(path).expanduser().open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


class _Reader:
    """Tells a run's inputs from the other files that it opens."""

    def __init__(self) -> None:
        self.inputs: dict[str, str] = {}
        self._seen: set[Path] = set()
        self._start = time.time()

    def note(self, path: Path, flags: int) -> None:
        if path.parent.name == "__pycache__":  # Python's and Numba's compiled code stands for its source
            path = path.parent.with_name(f"{path.name.partition('.')[0]}.py")
        if path in self._seen or is_installed(path) or any(map(path.is_relative_to, _SYSTEM_FOLDERS)):
            return
        self._seen.add(path)
        # What the run has written, such as a log or the answer of a solver, is no input.
        if flags & (os.O_WRONLY | os.O_TRUNC) or not path.is_file():
            return
        is_new = self._start <= path.stat().st_mtime <= time.time()
        if not is_new and _is_in_users_code() and (digest := file_digest(str(path))):
            self.inputs[_portable(path)] = digest


@cache
def _listen() -> None:
    sys.addaudithook(_hear)  # Python has no way to remove one


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (reader := getattr(_watching, "reader", None)):
        path, _, flags = arguments
        if not isinstance(path, int):
            with suppress(OSError):  # the caller's own `open` is about to meet the same fault
                reader.note(Path(os.fsdecode(path)).absolute(), flags)


def _is_in_users_code() -> bool:
    """Whether the task has called the user's code, and that has not returned yet."""
    frame: FrameType | None = sys._getframe()
    while frame and (name := str(frame.f_globals.get("__name__"))) != "wrsn.experiment.execution.tasks":
        # A copy has globals of its own, even if it is of an installed package.
        if is_own(name) or frame.f_globals is not vars(sys.modules[name]):
            return True
        frame = frame.f_back
    return False


def _portable(path: Path) -> str:
    """The path without the user's name, where that can be done, since a store is passed on."""
    if path.is_relative_to(Path.cwd()):
        return f"./{path.relative_to(Path.cwd()).as_posix()}"
    home = Path.home()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
