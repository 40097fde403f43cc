"""The same bytes wherever the runs happen, and whatever happens to the processes."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from pathlib import Path

import loky
import psutil
import pytest

import wrsn
from tests.experiment.plugins.test_neighbors import meters_of, write
from wrsn.cli import main
from wrsn.experiment.execution import tasks

STRATEGIES = ["none", "fcm", "parked"]
COMMAND = ["run", "tiny.yaml", "--set", f"strategies={STRATEGIES}", "--plugin", "plugin.py", "--no-report"]


@pytest.fixture(autouse=True)
def hearing_ctrl_c():
    """A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def expected(tiny, run):
    """runs.csv from one job."""
    run(tiny(strategies=STRATEGIES), "serial", plugins=["plugin.py"])
    return Path("serial/runs.csv").read_bytes()


@pytest.fixture
def midway(tiny, start, eventually):
    """`wrsn run` on two jobs, with seven runs stored and both workers stuck in the last two."""
    Path("marks").mkdir()
    command = start("wrsn", *COMMAND, "--out", "out", "--jobs", "2", env={"WRSN_TEST_MARKS": "marks"})
    eventually(lambda: len(list(Path("marks").iterdir())) == 3 or command.poll() is not None)
    eventually(lambda: len(wrsn.open_results("out").runs) == 7)
    return command


def running(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.thorough
def test_a_script_without_a_main_guard_runs_its_own_classes_on_two_jobs(expected):
    Path("script.py").write_text(
        "import wrsn\nprint('once')\n"
        "class Parked:\n    def decide(self, view):\n        return wrsn.Charge()\n"
        f"scenario = wrsn.load('tiny.yaml', {{'strategies': {STRATEGIES}}})\n"
        "wrsn.run(scenario, 'out', jobs=2, schedulers={'parked': Parked}, report=False)\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("once\n", "")
    assert Path("out/runs.csv").read_bytes() == expected


def test_any_executor_will_do_and_stays_open(tiny, run, expected):
    with ThreadPoolExecutor(3) as executor:
        run(tiny(strategies=STRATEGIES), executor=executor, plugins=["plugin.py"])
        assert executor.submit(abs, -1).result() == 1
    assert Path("out/runs.csv").read_bytes() == expected


@pytest.mark.thorough
def test_a_killed_campaign_resumes_to_the_same_bytes(tiny, run, expected, midway, eventually, simulated):
    with pytest.raises(wrsn.InputError, match="another wrsn command is writing"):
        run(tiny())

    workers = psutil.Process(midway.pid).children()
    midway.send_signal(signal.SIGKILL)
    eventually(lambda: not running(workers))
    midway.wait()

    run(tiny(strategies=STRATEGIES), plugins=["plugin.py"])
    assert [name for name, _ in simulated] == ["parked", "parked"]
    assert Path("out/runs.csv").read_bytes() == expected


@pytest.mark.thorough
def test_ctrl_c_stops_the_workers_and_says_what_is_kept(midway, eventually):
    workers = psutil.Process(midway.pid).children()
    os.killpg(midway.pid, signal.SIGINT)
    _, said = midway.communicate(timeout=60)
    assert midway.returncode == 130
    assert said.splitlines()[1:] == [
        "Interrupted. 7 of 9 runs are stored in out. Run the same command again to go on."
    ]
    assert len(wrsn.open_results("out").runs) == 7
    eventually(lambda: not running(workers))


def test_ctrl_c_while_the_workers_start_is_not_lost(tiny, run, monkeypatch):
    submit, workers = loky.ProcessPoolExecutor.submit, []

    def interrupted(pool, *arguments):
        future = submit(pool, *arguments)
        workers.extend(map(psutil.Process, pool._processes))
        monkeypatch.setattr(loky.ProcessPoolExecutor, "submit", submit)
        signal.raise_signal(signal.SIGINT)
        return future

    monkeypatch.setattr(loky.ProcessPoolExecutor, "submit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(tiny(), jobs=2)
    assert len(workers) == 2 and not running(workers)


def test_the_versions_say_when_pyvrp_is_absent(tiny, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyvrp", None)
    monkeypatch.setattr(tasks, "_versions", tasks._versions.__wrapped__)
    assert run(tiny(seeds=1, strategies=["none"])).versions["pyvrp"] == "absent (tours by 2-opt)"


@pytest.mark.thorough
def test_a_run_that_kills_its_worker_fails_alone(tiny, run, expected, monkeypatch):
    scenario = tiny(strategies=STRATEGIES)
    monkeypatch.setenv("WRSN_TEST_CRASH_AT", str(wrsn.simulate(scenario, "none", 2).nodes.x_m[0]))
    with (
        pytest.warns(UserWarning),
        pytest.raises(wrsn.RunError, match="parked, seed 2: the worker process died"),
    ):
        run(scenario, jobs=2, plugins=["plugin.py"])
    assert Path("out/runs.csv").read_bytes().splitlines() == expected.splitlines()[:-1]


@pytest.mark.parametrize("ending", ["broken", "cancelled"])
def test_an_executor_that_fails_keeps_what_was_finished(tiny, run, ending):
    class Failing(ThreadPoolExecutor):
        left = 4

        def submit(self, function, *arguments):
            self.left -= 1
            future = Future()
            if self.left >= 0:
                future.set_result(function(*arguments))
            elif ending == "broken":
                raise BrokenExecutor
            else:
                future.cancel()
                future.set_running_or_notify_cancel()
            return future

    with pytest.raises(wrsn.RunError, match="Every finished run is kept"):
        run(tiny(), executor=Failing())
    assert len(wrsn.open_results("out").runs) == 4


@pytest.mark.thorough
def test_a_dask_cluster_that_has_none_of_our_files_gives_the_same_bytes(expected, start, eventually):
    Path("remote").mkdir()
    remote = {"cwd": "remote", "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", "scheduler.json"]
    start("distributed.cli.dask_scheduler", "--port", "0", *local, **remote)
    for _ in range(2):
        start("distributed.cli.dask_worker", "--nthreads", "1", "--no-nanny", *local, **remote)
    file = Path("remote/scheduler.json")
    eventually(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]

    from distributed import Client

    with Client(address) as client:
        client.wait_for_workers(2, timeout=90)
        with pytest.raises(SystemExit, match="0"):
            main([*COMMAND, "--out", "out", "--dask", address])
        assert list(client.run(lambda: "wrsn.simulation" in sys.modules).values()) == [True, True]
        plugin = write("through another")
        with pytest.raises(SystemExit, match="0"):
            own = ["--plugin", plugin, "--set", "strategies=[mine]", "--no-report"]
            main(["run", "tiny.yaml", *own, "--out", "own", "--dask", address])
    assert Path("out/runs.csv").read_bytes() == expected
    assert meters_of(wrsn.open_results("own")) == [3, 3, 3]


def test_a_dask_address_where_nobody_listens(tiny, capsys):
    import dask

    with socket.socket() as reserved, dask.config.set({"distributed.comm.timeouts.connect": "100ms"}):
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(SystemExit, match="2"):
            main(["run", "tiny.yaml", "--dask", f"tcp://127.0.0.1:{reserved.getsockname()[1]}"])
    assert "no Dask scheduler answers" in capsys.readouterr().err
