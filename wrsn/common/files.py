"""Writing files: whole or not at all, and never over one of the user's."""

import errno
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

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


_RECORD = ".wrsn-files.json"


class Written(NamedTuple):
    """The record of a written file: its relative path, its digest, its `group`, and its source."""

    name: str
    digest: str
    group: str
    stamp: str = ""


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def digest_at(path: Path) -> str | None:
    """The digest of the file at `path`, if there is one that can be read."""
    try:
        return digest_of(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None


def read_record(folder: Path) -> set[Written]:
    """The record of the files that wrsn wrote in a folder.

    A damaged record is empty, and paths outside the folder are dropped.
    """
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


_MOST_LISTED = 5  # files that are in the way


@dataclass(frozen=True)
class Folder:
    """One `group` of outputs in the folder `path`, each named by its relative path.

    A file is ours while it is byte for byte as the record has it. No other file is replaced or deleted,
    and nor is any of the command's `inputs`.
    """

    path: Path
    group: str
    inputs: tuple[Path, ...] = ()

    def recorded(self) -> list[Written]:
        """The files that wrsn wrote here, whether or not they are still there."""
        return [file for file in read_record(self.path) if file.group == self.group]

    def is_intact(self, file: Written) -> bool:
        path = self.path / file.name
        return not os.path.islink(path) and digest_at(path) == file.digest  # noqa: PTH114, which never raises

    def is_input(self, name: str) -> bool:
        with writing(self.path / name):
            path = self.path / name
            return path.exists() and any(given.exists() and given.samefile(path) for given in self.inputs)

    def foreign(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that are taken by something that is not ours."""
        ours = {file.name for file in self.recorded() if self.is_intact(file)}
        return [name for name in names if name not in ours and os.path.lexists(self.path / name)]

    def check(self, names: Iterable[str]) -> None:
        """Refuses if writing any of `names` would replace an input, or a file that is not ours."""
        names = list(names)
        foreign, problems = self.foreign(names), []
        remedy = "Move or rename it, or write elsewhere, as with --out."
        for name in names:
            path = self.path / name
            if self.is_input(name):
                problems.append(Problem(str(path), "the results would overwrite this input", remedy))
            elif name in foreign:
                cause = (
                    "the results would overwrite this file, which was edited or which this version of wrsn"
                    " did not write"
                )
                problems.append(Problem(str(path), cause, remedy))
            elif os.path.lexists(path.parent) and not path.parent.is_dir():
                problems.append(Problem(str(path.parent), "cannot write here, as it is no folder", remedy))
        problems = list(dict.fromkeys(problems))
        if len(problems) > _MOST_LISTED + 1:
            cause = f"{len(problems) - _MOST_LISTED} more files are in the way"
            problems[_MOST_LISTED:] = [Problem(str(self.path), cause, "Give another folder with --out.")]
        if problems:
            raise InputError(*problems)

    def check_contents(self, files: Mapping[str, bytes]) -> None:
        """Like `check`, but a file may stay if it is right already, and be completed if it was cut short."""
        cut = self._cut_short(files)
        self.check(name for name in self._changing(files) if name not in cut or self.is_input(name))

    def mend(self, files: Mapping[str, bytes]) -> None:
        """Completes those of `files` that were cut short, and records those that are right already."""
        stamps = {file.name: file.stamp for file in self.recorded()}
        mendable = self._cut_short(files) | (files.keys() - self._changing(files))
        for name in self.foreign(files):
            if name in mendable and not self.is_input(name):
                self.write({name: files[name]}, stamp=stamps.get(name, ""))

    def write(self, files: Mapping[str, bytes], *, remove: Iterable[str] = (), stamp: str = "") -> None:
        """Writes `files`, or none if one is refused. Deletes those of `remove` that are ours."""
        self.check_contents(files)
        before = read_record(self.path)
        leaving = {name for name in remove if name not in files and not self.is_input(name)}
        new = {
            Written(name, digest_of(content), self.group, stamp)
            for name, content in files.items()
            if not self.is_input(name)
        }
        ended = leaving | {file.name for file in new}
        old = {file for file in before if file.group == self.group and file.name in ended}
        # While files change the record holds both contents, so that a kill leaves each of them ours.
        if not new <= before:
            write_record(self.path, before | new)
        for file in old:
            if file.name in leaving and self.is_intact(file):
                with writing(self.path / file.name):
                    (self.path / file.name).unlink()
        for name in self._changing(files):
            write_whole(self.path / name, files[name])
        if old - new:  # read again, in case a figure was saved here meanwhile
            write_record(self.path, read_record(self.path) - (old - new))

    def _cut_short(self, files: Mapping[str, bytes]) -> set[str]:
        """The recorded files that hold only the start of their content, as after an interrupted copy."""
        paths = {file.name: self.path / file.name for file in self.recorded() if file.name in files}
        with writing(self.path):
            found = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
        return {name for name, content in found.items() if files[name].startswith(content)}

    def _changing(self, files: Mapping[str, bytes]) -> list[str]:
        return [name for name, content in files.items() if digest_at(self.path / name) != digest_of(content)]
