"""Writing one file whole or not at all."""

import errno
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wrsn.errors import InputError, Problem, RunError


@contextmanager
def writing(place: Path) -> Iterator[None]:
    """Turns the system's refusal to write into a message."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise RunError(
                f"{place}: the disk is full ({error.strerror}). All finished work is kept."
                " Free some space and run the same command again."
            ) from error
        remedy = "Use a folder that you may write to, and close any program that has its files open."
        raise InputError(
            Problem(str(place), f"cannot write here ({error.strerror or error})", remedy)
        ) from error


def write_whole(path: Path, content: bytes) -> None:
    """Makes `path` hold `content`, or leaves it as it was."""
    with writing(path):
        target = Path(os.path.realpath(path))
        # Always the same name, so that the next try clears away what a kill left.
        partial = target.with_name(f".wrsn-{zlib.crc32(os.fsencode(target.name)):08x}.partial")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
