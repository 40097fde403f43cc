"""One writer in a folder at a time, and no lock outlives its command."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

import wrsn
from wrsn.experiment.outputs import claim
from wrsn.report import write_replay, write_report, writer

KILLED_WITHOUT_FLOCK = """
import errno, fcntl, filelock, os
def flock(*_):
    raise OSError(errno.ENOSYS, "no flock")
fcntl.flock = flock
lock = filelock.FileLock("out/.lock")
lock.acquire()
os._exit(9)
"""
QUICKLY = {"figures": ["bars"], "metrics": ["deaths"], "formats": []}


@pytest.fixture
def results(tiny, run):
    return run(tiny(seeds=1, strategies=["none"]))


@pytest.fixture
def no_flock(monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "no flock")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)


def test_a_kill_without_flock_resumes(no_flock, results, tiny, run):
    subprocess.run([sys.executable, "-W", "ignore", "-c", KILLED_WITHOUT_FLOCK], check=False)
    assert Path("out/.lock").read_text()
    assert len(run(tiny(seeds=2, strategies=["none"])).runs) == 2


def test_a_folder_copied_to_a_disk_without_flock_resumes(results, no_flock, tiny, run):
    assert Path("out/.lock").read_text() == ""
    assert len(run(tiny(seeds=2, strategies=["none"])).runs) == 2


def test_without_flock_a_live_command_keeps_others_out(no_flock, tiny, run):
    with claim(Path("out")), pytest.raises(wrsn.InputError, match="another wrsn command"):
        run(tiny())


def test_the_marker_of_another_host_is_named(no_flock, results, tiny, run):
    Path("out/.lock").write_text("12\nnode7\n345\n")
    with pytest.raises(wrsn.InputError, match=r"no command is running on node7, delete out.\.lock"):
        run(tiny())


def test_a_report_is_refused_in_a_folder_in_use_but_can_go_elsewhere(results):
    with claim(results.folder):
        with pytest.raises(wrsn.InputError, match=r"another wrsn command.*--out"):
            write_report(results, **QUICKLY)
        write_report(results, "elsewhere", **QUICKLY)
    assert Path("elsewhere/metrics.csv").exists() and not Path("out/figures").exists()


def test_no_run_starts_while_a_report_is_drawn(results, tiny, run, monkeypatch):
    monkeypatch.setattr(writer, "report_files", lambda *_: run(tiny(seeds=2)))
    with pytest.raises(wrsn.InputError, match="another wrsn command"):
        write_report(results)


@pytest.mark.parametrize("write", [lambda results: write_report(results, **QUICKLY), write_replay])
def test_results_that_a_later_run_has_replaced_are_not_written_beside_it(results, tiny, run, write):
    run(tiny(seeds=2, strategies=["none"]))
    before = Path("out/metrics.csv").read_bytes()
    with pytest.raises(wrsn.InputError, match="a later command has changed the results"):
        write(results)
    assert Path("out/metrics.csv").read_bytes() == before
