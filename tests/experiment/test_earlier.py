"""A run under a new model moves the old results to earlier/, and loses nothing.

stores/folder-0.1.0 is what `wrsn sustain --no-report` of that release wrote, and is never made again.
"""

import os
import shutil
import sqlite3
from contextlib import suppress
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

import wrsn
from wrsn.experiment.planning import plan
from wrsn.report.publish import publish, report_folder

STORES = Path(__file__).parent / "stores"
OLD_REPORT = {"report.html": b"page", "figures/maps.pdf": b"maps", "tables/methods.md": b"rules"}

pytestmark = pytest.mark.filterwarnings("ignore:The model is now")


def contents(folder):
    """The visible files of a folder, but for its earlier/."""
    files = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith((".", "earlier/"))}


def write(files):
    for name, content in files.items():
        Path("out", name).parent.mkdir(exist_ok=True)
        Path("out", name).write_bytes(content)


@pytest.fixture
def quick(tiny):
    return tiny(seeds=1, strategies=["none"])


@pytest.fixture(params=["with a record", "of 0.1.0"])
def old(request, tiny, run, monkeypatch):
    """Fills out/ with the results and the report of an older model, and gives their subfolder to be."""
    if request.param == "of 0.1.0":
        shutil.copytree(STORES / "folder-0.1.0", "out")
        write(OLD_REPORT)
        return Path("out/earlier/model-1")
    with monkeypatch.context() as patch:
        patch.setattr(plan, "MODEL_VERSION", 3)
        run(tiny(seeds=2, strategies=["none"]))
    publish(report_folder(Path("out")), OLD_REPORT, "stamp")
    return Path("out/earlier/model-3")


def test_all_moves_byte_for_byte_and_opens(old, quick, run):
    before, runs = contents("out"), wrsn.open_results("out").runs
    with pytest.warns(UserWarning, match=rf"have moved to out.earlier.{old.name}, with a copy of the store"):
        run(quick)
    assert contents(old) == before
    pd.testing.assert_frame_equal(wrsn.open_results(old).runs, runs)
    assert set(contents("out")) == {
        "results.sqlite",
        "resolved.yaml",
        "runs.csv",
        "comparison.csv",
        "metrics.csv",
    }
    assert pd.read_csv("out/runs.csv").seed.tolist() == [0]


@pytest.mark.parametrize(("format", "lifetimes"), [(1, [1900, 1900, 3800, 3800]), (2, [2500, 4000])])
def test_a_frozen_store_gets_its_tables_there_even_with_prune(quick, format, lifetimes):
    from wrsn.cli import main

    write({"results.sqlite": (STORES / f"format-{format}.sqlite").read_bytes()})
    with suppress(SystemExit):
        main(
            [
                "run",
                "tiny.yaml",
                "--out",
                "out",
                "--seeds",
                "1",
                "--set",
                "strategies=[none]",
                "--jobs",
                "1",
                "--no-report",
                "--prune",
            ]
        )
    earlier = Path(f"out/earlier/model-{format}")
    assert pd.read_csv(earlier / "runs.csv").lifetime_s.tolist() == pytest.approx(lifetimes, rel=0.01)
    assert (earlier / "results.sqlite").read_bytes() == (STORES / f"format-{format}.sqlite").read_bytes()


def test_each_model_has_a_subfolder_and_none_is_written_over(tiny, run, monkeypatch):
    for seeds, model in enumerate([2, 3, 2, 4], 1):
        monkeypatch.setattr(plan, "MODEL_VERSION", model)
        run(tiny(seeds=seeds, strategies=["none"]))
    found = {path.name: len(wrsn.open_results(path).runs) for path in Path("out/earlier").iterdir()}
    assert found == {"model-2": 1, "model-3": 2, "model-2-2": 3}


def test_the_users_files_stay(old, quick, run):
    mine = dict.fromkeys(
        ["notes.txt", "resolved-questions.txt", "figures/photo.png", "tables/mine.tex"], b"mine"
    )
    write(mine)
    run(quick)
    assert mine.items() <= contents("out").items() and not mine.keys() & contents(old).keys()


def test_the_old_resolved_scenario_runs_again_in_its_own_folder(old, run):
    before = contents("out")
    with pytest.warns(UserWarning, match="have moved|resolved.again"):
        assert run(wrsn.load("out/resolved.yaml")).seeds == [0, 1]
    assert contents(old) == before and Path("out/resolved.yaml").read_bytes() == before["resolved.yaml"]


@pytest.mark.parametrize(
    ("old", "name"), [("with a record", "runs.csv"), ("of 0.1.0", "metrics.csv")], indirect=["old"]
)
def test_nothing_moves_while_a_file_of_the_users_is_in_the_way(old, tiny, run, name):
    write({name: b"mine"})
    before = contents("out")
    with pytest.raises(wrsn.InputError, match=f"{name}: the results would overwrite.*--out"):
        run(tiny(seeds=1, metrics=["deaths"]))
    assert contents("out") == before and not old.parent.exists()


def test_nothing_moves_if_the_store_is_read_only(old, quick, run, monkeypatch):
    before, connect = contents("out"), sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda name, **_: connect(f"{name.partition('?')[0]}?mode=ro", uri=True)
    )
    with pytest.raises(wrsn.InputError, match="read-only"):
        run(quick)
    assert contents("out") == before


@pytest.mark.thorough
def test_a_kill_at_any_step_resumes_to_the_same_folders(old, quick, run, monkeypatch):
    shutil.copytree("out", "start")
    before = contents("out")
    run(quick)
    after = contents("out") | {"results.sqlite": b""}
    for step in count():
        shutil.rmtree("out")
        shutil.copytree("start", "out")
        if not killed_at(step, lambda: run(quick), monkeypatch):
            break
        run(quick)
        assert list(old.parent.iterdir()) == [old] and contents(old) == before, step
        assert contents("out") | {"results.sqlite": b""} == after, step
    assert step > 20


def killed_at(step, command, monkeypatch):
    """Runs `command`, and leaves out/ as it was just before its change on disk with this number."""
    steps = count()

    def watched(change):
        def call(*arguments, **options):
            if next(steps) == step:
                shutil.copytree("out", "killed")
            return change(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        for name in ("fsync", "rename", "replace", "unlink"):
            patch.setattr(os, name, watched(getattr(os, name)))
        command()
    if was_reached := Path("killed").exists():
        shutil.rmtree("out")
        Path("killed").rename("out")
    return was_reached
