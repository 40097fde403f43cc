import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import wrsn
from wrsn.experiment.execution import tasks

SCENARIO = """
name: tiny
seeds: 3
horizon: 20 d
network:
  field: [60 m, 60 m]
  nodes: {layout: uniform, count: 8}
  battery: {capacity: 2 kJ, floor: 100 J, initial: {uniform: [50 %, 100 %]}}
  traffic: {rate: {uniform: [200 kbit/s, 600 kbit/s]}}
  radio: {range: 45 m}
chargers:
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}
strategy_defaults: {clusters: 2}
strategies: [none, kmeans, fcm]
"""

# Stands at the depot and transmits. Each run leaves a mark in the folder WRSN_TEST_MARKS, and the
# other variables make it misbehave in ways that are no part of a run's identity.
PLUGIN = """
import os, time, uuid
from wrsn import Charge

class Parked:
    def __init__(self):
        if marks := os.environ.get("WRSN_TEST_MARKS"):
            open(os.path.join(marks, f"{os.getpid()}-{uuid.uuid4().hex}"), "w").close()
            if len(os.listdir(marks)) > 1:
                time.sleep(120)

    def decide(self, view):
        if str(view.positions[0, 0]) == os.environ.get("WRSN_TEST_CRASH_AT"):
            os._exit(9)
        if os.environ.get("WRSN_TEST_RAISE"):
            raise ValueError("out of ideas")
        return Charge()

SCHEDULERS = {"parked": Parked}
"""


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Loads a scenario whose runs take milliseconds, with changes, in a scratch folder with plugin.py."""
    monkeypatch.chdir(tmp_path)
    Path("tiny.yaml").write_text(SCENARIO)
    Path("plugin.py").write_text(PLUGIN)
    return lambda changes=None, **top: wrsn.load("tiny.yaml", {**(changes or {}), **top})


@pytest.fixture
def run(tiny):
    """Runs a scenario into out/, in this process and without a report unless told otherwise."""

    def run(scenario, out="out", **options):
        workers = {} if "executor" in options else {"jobs": 1}
        return wrsn.run(scenario, out, **{"report": False, **workers, **options})

    return run


@pytest.fixture
def simulated(monkeypatch):
    """The (strategy, seed) of every run that this process simulates for a campaign."""
    calls, real = [], tasks.simulate

    def simulate(scenario, strategy, seed, **options):
        calls.append((strategy.name, seed))
        return real(scenario, strategy, seed, **options)

    monkeypatch.setattr(tasks, "simulate", simulate)
    return calls


@pytest.fixture
def start():
    """Starts `python -m ...` in a process group of its own, which ends with the test."""
    if os.name != "posix":
        pytest.skip("needs POSIX signals")
    started = []

    def start(*arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        command, environment = [sys.executable, "-m", *arguments], os.environ | (env or {})
        started.append(subprocess.Popen(command, env=environment, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def eventually():
    """Waits for a condition and gives its value."""

    def eventually(condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.05)
        return value

    return eventually
