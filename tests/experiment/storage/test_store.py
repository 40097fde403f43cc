"""Whatever happens to the folder: a clear message, and no finished run lost."""

import errno
import os
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path, PurePosixPath, PureWindowsPath

import numpy as np
import pytest

import wrsn
from wrsn.experiment.storage import arrays as detail
from wrsn.experiment.storage.store import sqlite_uri

STORE = Path("out/results.sqlite")


def alter(statement):
    with closing(sqlite3.connect(STORE)) as db, db:
        db.execute(statement)


def connect_with(monkeypatch, pragma):
    """Makes SQLite itself refuse writes, which file permissions cannot do to root."""
    real = sqlite3.connect

    def connect(*arguments, **options):
        db = real(*arguments, **options)
        db.execute(f"PRAGMA {pragma}")
        return db

    monkeypatch.setattr(sqlite3, "connect", connect)


def test_the_store_alone_gives_the_arrays_and_versions(tiny, run):
    run(tiny(seeds=2))
    Path("elsewhere #1?").mkdir()
    shutil.copy(STORE, "elsewhere #1?")
    results = wrsn.open_results("elsewhere #1?/results.sqlite")
    row = results.runs.query("strategy == 'fcm' and seed == 1").index[0]
    np.testing.assert_equal(results.detail(row), wrsn.simulate(tiny(), "fcm", 1).arrays)
    assert results.versions["numpy"] == np.__version__ and results.versions["wrsn"] == version("wrsn")
    assert results.versions["numba"] == version("numba")


def test_the_size_of_a_run_does_not_grow_with_its_visits():
    def packed(rows):
        return detail.pack({"visits": {"x_m": np.random.default_rng(0).random(rows)}})

    assert packed(1_000) == packed(100_000)
    assert len(detail.unpack(packed(1_000))["visits"]["x_m"]) == 500


def test_a_full_disk_keeps_what_was_finished(tiny, run, monkeypatch):
    run(tiny(), "whole")
    with monkeypatch.context() as full:
        connect_with(full, f"max_page_count = {Path('whole/results.sqlite').stat().st_size // 4096 - 6}")
        with pytest.raises(wrsn.RunError, match=r"disk is full.*finished run is kept"):
            run(tiny())
    assert 0 < len(wrsn.open_results("out").runs) < 9
    run(tiny())
    assert Path("out/runs.csv").read_bytes() == Path("whole/runs.csv").read_bytes()


def test_a_full_disk_leaves_no_half_written_table(tiny, run, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    run(tiny(seeds=1))
    Path("out/runs.csv").unlink()
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(wrsn.RunError, match="disk is full"):
        run(tiny(seeds=1))
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_a_read_only_store_is_refused_before_any_run_and_still_opens(tiny, run, monkeypatch, simulated):
    run(tiny(seeds=1))
    connect_with(monkeypatch, "query_only = ON")
    with pytest.raises(wrsn.InputError, match="read-only"):
        run(tiny(seeds=2))
    assert len(simulated) == len(wrsn.open_results("out").runs) == 3


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b"), "file:////server/share/a%20b"),
        (PureWindowsPath(r"C:\a#b"), "file:///C:/a%23b"),
        (PurePosixPath("/a?b%"), "file:///a%3Fb%25"),
    ],
)
def test_the_uri_of_a_store_has_no_host(path, uri):
    assert sqlite_uri(path) == uri


def test_a_read_only_disk_is_refused(tiny, run, monkeypatch):
    def refuse(path, *arguments, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(wrsn.InputError, match=r"out: cannot write here \(Read-only"):
        run(tiny())


def test_a_file_is_no_folder(tiny, run):
    with pytest.raises(wrsn.InputError, match=r"plugin\.py: cannot write here"):
        run(tiny(), "plugin.py")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"not a database\n" * 100,
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(b'"dead_nodes": 1', b'"dead_nodes": 7'),
    ],
    ids=["cut short", "overwritten", "zeroed", "one digit"],
)
def test_a_damaged_store_is_named_and_left_as_it_is(tiny, run, damage):
    run(tiny(seeds=1))
    STORE.write_bytes(damaged := damage(STORE.read_bytes()))
    for attempt in (lambda: wrsn.open_results("out"), lambda: run(tiny(seeds=2))):
        with pytest.raises(wrsn.InputError, match=r"results\.sqlite: the store is damaged"):
            attempt()
    assert STORE.read_bytes() == damaged


def test_damaged_arrays_are_named(tiny, run):
    results = run(tiny(seeds=1))
    alter("UPDATE results SET detail = substr(detail, 1, 2000)")
    with pytest.raises(wrsn.InputError, match="damaged"):
        results.detail(0)


@pytest.mark.parametrize(
    ("pragma", "complaint"),
    [("user_version = 99", "newer wrsn.*Upgrade"), ("application_id = 0", "not a wrsn store")],
)
def test_a_store_that_is_not_ours_to_read_is_left_as_it_is(tiny, run, pragma, complaint):
    run(tiny(seeds=1))
    alter(f"PRAGMA {pragma}")
    before = STORE.read_bytes()
    for attempt in (lambda: wrsn.open_results("out"), lambda: run(tiny())):
        with pytest.raises(wrsn.InputError, match=complaint):
            attempt()
    assert STORE.read_bytes() == before


def test_a_folder_without_results_says_so_and_stays_empty(tmp_path):
    with pytest.raises(wrsn.InputError, match="no results"):
        wrsn.open_results(tmp_path)
    assert not list(tmp_path.iterdir())
