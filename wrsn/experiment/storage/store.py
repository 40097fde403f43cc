"""results.sqlite: every finished piece of work, under the key of all that decided it."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote
from zipfile import BadZipFile

from wrsn.errors import InputError, Problem, RunError
from wrsn.experiment.storage.arrays import Tables, unpack
from wrsn.experiment.storage.file_names import text_without_folders, values_without_folders
from wrsn.experiment.storage.manifest import Manifest
from wrsn.experiment.storage.migration import migrated_arrays, migrated_manifest, migrated_values

FILE_NAME = "results.sqlite"
FORMAT = 3
_APPLICATION = int.from_bytes(b"WRSN")

_SCHEMA = f"""
BEGIN;
CREATE TABLE manifest (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE versions (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);
CREATE TABLE results (
    kind TEXT NOT NULL, key TEXT NOT NULL, seed TEXT NOT NULL,
    versions INTEGER NOT NULL REFERENCES versions, json TEXT NOT NULL, crc INTEGER NOT NULL, detail BLOB,
    PRIMARY KEY (kind, key, seed)
);
CREATE TABLE failures (
    kind TEXT NOT NULL, key TEXT NOT NULL, seed TEXT NOT NULL, message TEXT NOT NULL,
    PRIMARY KEY (kind, key, seed)
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class Outcome:
    """What came of one piece of work: `values`, or else a `failure`."""

    values: dict[str, Any] | None = None
    detail: bytes | None = None
    versions: str = "{}"
    failure: str | None = None


@dataclass(frozen=True)
class Address:
    """The name of one piece of work. `kind` is "run", "bound", or the quantity of a sustain search."""

    kind: str
    key: str
    seed: int

    @property
    def row(self) -> tuple[str, str, str]:
        return self.kind, self.key, str(self.seed)  # as text, since a seed may outgrow SQLite's integers


class Store:
    """An open store. `open_store` makes one, and turns SQLite's errors into ours."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._format: int = connection.execute("PRAGMA user_version").fetchone()[0]

    def manifest(self) -> Manifest | None:
        if not (row := self._db.execute("SELECT json, crc FROM manifest").fetchone()):
            return None
        data = json.loads(_checked(*row))
        if self._format < FORMAT:
            return migrated_manifest(data, self._format, self._model_of)
        return Manifest.from_data(data)

    def set_manifest(self, manifest: Manifest) -> None:
        """Stores the manifest, and raises the format to today's.

        Rows of an older format stay as they are, since no new manifest names them.
        """
        text = manifest.to_json()
        with self._db:
            self._db.execute("REPLACE INTO manifest VALUES (1, ?, ?)", (text, _crc(text)))
            if self._format < FORMAT:  # their messages may name folders
                self._db.execute("DELETE FROM failures")
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
        self._format = FORMAT

    def check_writable(self) -> None:
        """Fails as a write would, and changes nothing."""
        self._db.execute("DELETE FROM manifest WHERE id = 0")
        self._db.rollback()

    def checksums(self) -> list[int]:
        """The checksums of the manifest and of all results. A copy of the store has the same."""
        rows = self._db.execute("SELECT crc FROM manifest UNION ALL SELECT crc FROM results ORDER BY crc")
        return [crc for (crc,) in rows]

    def record(self, outcomes: Iterable[tuple[Address, Outcome]]) -> None:
        """Stores these outcomes, all of them or none."""
        with self._db:
            for address, outcome in outcomes:
                if outcome.values is None:
                    message = text_without_folders(outcome.failure or "")
                    self._db.execute("REPLACE INTO failures VALUES (?, ?, ?, ?)", (*address.row, message))
                    continue
                text = json.dumps(values_without_folders(outcome.values))
                self._db.execute("INSERT OR IGNORE INTO versions (json) VALUES (?)", (outcome.versions,))
                self._db.execute(
                    "REPLACE INTO results"
                    " VALUES (?, ?, ?, (SELECT id FROM versions WHERE json = ?), ?, ?, ?)",
                    (*address.row, outcome.versions, text, _crc(text), outcome.detail),
                )
                self._db.execute("DELETE FROM failures WHERE kind = ? AND key = ? AND seed = ?", address.row)

    def seeds(self, kind: str, key: str) -> set[int]:
        """The seeds that are finished."""
        rows = self._db.execute("SELECT seed FROM results WHERE kind = ? AND key = ?", (kind, key))
        return {int(seed) for (seed,) in rows}

    def values(self, kind: str, key: str, seeds: Iterable[int]) -> Iterator[tuple[int, dict[str, Any], str]]:
        """(seed, values, package versions as JSON) for those of `seeds` that are finished, in order."""
        for seed in seeds:
            row = self._db.execute(
                "SELECT results.json, crc, versions.json FROM results JOIN versions ON id = versions"
                " WHERE kind = ? AND key = ? AND seed = ?",
                Address(kind, key, seed).row,
            ).fetchone()
            if row:
                values = json.loads(_checked(row[0], row[1]))
                yield seed, migrated_values(kind, values) if self._format < FORMAT else values, row[2]

    def arrays(self, address: Address) -> Tables | None:
        """The arrays of a run, or None if it is not stored."""
        query = "SELECT detail FROM results WHERE kind = ? AND key = ? AND seed = ?"
        if not (row := self._db.execute(query, address.row).fetchone()):
            return None
        try:
            tables = unpack(row[0])
        except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error) as error:
            raise sqlite3.DatabaseError(error) from error
        return migrated_arrays(tables) if self._format < FORMAT else tables

    def failures(self) -> dict[Address, str]:
        rows = self._db.execute("SELECT kind, key, seed, message FROM failures")
        return {Address(kind, key, int(seed)): text_without_folders(text) for kind, key, seed, text in rows}

    def prune(self, manifest: Manifest) -> None:
        """Deletes all that `manifest` does not name, and gives the space back."""
        keys = manifest.keys
        seeds = set(map(str, manifest.seeds))
        self._db.create_function("named", 2, lambda key, seed: key in keys and seed in seeds)
        with self._db:
            self._db.execute("DELETE FROM results WHERE NOT named(key, seed)")
            self._db.execute("DELETE FROM failures WHERE NOT named(key, seed)")
        self._db.execute("VACUUM")

    def _model_of(self, keys: set[str]) -> int | None:
        """The version of the model that computed the results with these keys, or None if there are none."""
        rows = self._db.execute(
            "SELECT DISTINCT key, versions.json FROM results JOIN versions ON id = versions"
        )
        return next((int(json.loads(versions)["model"]) for key, versions in rows if key in keys), None)


@contextmanager
def open_store(folder: Path, *, write: bool = False, name: str = FILE_NAME) -> Iterator[Store]:
    """The store in `folder`. With `write` it is made if missing, and checked whole before it grows."""
    path = folder / name
    if not write and not path.is_file():
        raise no_results(folder)
    # Readers ask for "rw" too: after a kill, SQLite must roll back the write that was cut short.
    # It falls back to reading where the file is protected.
    uri = f"{sqlite_uri(path.absolute())}?mode={'rwc' if write else 'rw'}"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=60)) as db:
            db.text_factory = lambda raw: raw.decode(errors="replace")  # the checksum reports the damage
            _prepare(db, path, write)
            yield Store(db)
    except sqlite3.DatabaseError as error:
        raise _explain(path, error) from error


def sqlite_uri(path: PurePath) -> str:
    """The URI of a database file.

    SQLite takes no host in a URI, so the server of a Windows share stays in the path.
    """
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"


def no_results(folder: Path) -> InputError:
    return InputError(
        Problem(str(folder), "no results are stored here", "Name a folder that `wrsn run` has written.")
    )


def damaged(path: Path, cause: object) -> InputError:
    remedy = (
        "It was left as it is. Restore a copy, or move it away and run again;"
        " the `.recover` command of the sqlite3 program can salvage its runs."
    )
    return InputError(Problem(str(path), f"the store is damaged ({cause})", remedy))


def _prepare(db: sqlite3.Connection, path: Path, write: bool) -> None:
    if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        if not write:
            raise no_results(path.parent)
        db.executescript(_SCHEMA)
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise InputError(Problem(str(path), "this database is not a wrsn store", "Use another folder."))
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        cause = f"a newer wrsn wrote this store (format {found}; this one reads up to {FORMAT})"
        raise InputError(Problem(str(path), cause, "Upgrade wrsn, or use another folder."))
    if write:
        # The default rollback journal, unlike WAL, keeps the store one file and works on network disks.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")  # so that a replaced manifest leaves no text behind
        if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise damaged(path, "it fails SQLite's own check")
        for text, crc in db.execute("SELECT json, crc FROM results"):
            _checked(text, crc)


def _explain(path: Path, error: sqlite3.DatabaseError) -> Exception:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return RunError(
                f"{path}: the disk is full or failing ({error}). Every finished run is kept."
                " Free some space and run the same command again."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            cause = f"the store is read-only or closed to you ({error})"
            return InputError(
                Problem(str(path), cause, "Change its permissions, or use a copy of the folder.")
            )
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return InputError(
                Problem(str(path), "another program holds the store", "Close it and try again.")
            )
        case _:
            return damaged(path, error)


def _crc(text: str) -> int:
    return zlib.crc32(text.encode())


def _checked(text: object, crc: int) -> str:
    """A row's text, if it matches its checksum.

    SQLite checks only its own structure, and a changed digit is still JSON.
    """
    if not isinstance(text, str) or _crc(text) != crc:
        raise sqlite3.DatabaseError("a record fails its checksum")
    return text
