"""Every run starts from the plug-in as it was at the call, and leaves the caller's objects alone."""

# ruff: noqa: NPY002

import importlib
import multiprocessing
import random
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import wrsn
from wrsn.experiment.plugins import copying

# Drives METERS, and one meter more for each trace of an earlier run, wherever that was left.
SCHEME = """
import enum, functools
import wrsn
import own_notes

METERS = 3
built = 0

class Gear(enum.Enum):
    LOW = FIRST = 1, 2
    def __init__(self, teeth, turns):
        self.ratio, self.uses = turns / teeth, []

@functools.cache
def remembered():
    return []

def counter():
    calls = []
    return lambda: calls

class Mine:
    made = []
    closed_over = staticmethod(counter())

    def __init__(self, default=[]):
        global built
        import own_late
        from own_folder import unloaded
        places = [self.made, Gear.LOW.uses, remembered(), self.closed_over(), default]
        places += [own_notes.seen, own_late.seen, unloaded.seen]
        self.traces = built + sum(map(len, places)) + hasattr(Mine, "marked")
        for place in places:
            place.append(1)
        built += 1
        Mine.marked = True
        own_notes.level = self.ratio

    @functools.cached_property
    def ratio(self):
        return Gear["FIRST"].ratio

    def decide(self, view):
        import own_late
        meters = (METERS + own_late.extra) * own_notes.read_level() / 2 + self.traces
        return wrsn.Wait() if view.now else wrsn.Move((view.depot[0] + meters, view.depot[1]))
"""
FILES = {
    "own_scheme.py": SCHEME,
    "own_notes.py": "seen = []\nlevel = 0\ndef read_level(): return level\n",
    "own_late.py": "seen = []\nextra = 0\n",
    "own_folder/unloaded.py": "seen = []\n",
}


@pytest.fixture
def imported(tiny, tmp_path, monkeypatch):
    """Writes files to a folder on the path, and imports the first. Modules named own_* end with the test."""

    def imported(files, folder="."):
        for name, source in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(source)
        monkeypatch.syspath_prepend(tmp_path / folder)
        return importlib.import_module(Path(next(iter(files))).stem)

    yield imported
    for name in [name for name in sys.modules if name.startswith("own_")]:
        del sys.modules[name]


@pytest.fixture(params=["one job", "two jobs", "threads", "processes"])
def workers(request):
    if request.param == "threads":
        with ThreadPoolExecutor(2) as executor:
            yield {"executor": executor}
    elif request.param == "processes":
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
            yield {"executor": executor}
    else:
        yield {"jobs": 1 if request.param == "one job" else 2}


@pytest.fixture
def driven(tiny, run):
    """The meters that a scheduler drives on each of three seeds."""

    def driven(scheduler, out="out", **options):
        runs = run(tiny(strategies=["mine"]), out, schedulers={"mine": scheduler}, **options).runs
        return runs.travel_m.round(6).tolist()

    return driven


@pytest.mark.thorough
def test_jobs_and_earlier_calls_change_nothing(imported, driven, workers):
    scheme = imported(FILES)
    late = importlib.import_module("own_late")
    before = [dict(vars(owner)) for owner in (scheme.Mine, scheme.Gear)]

    assert driven(scheme.Mine, **workers) == [3, 3, 3]
    scheme.METERS, late.extra = 5, 2
    assert driven(scheme.Mine, **workers) == [7, 7, 7]

    assert [dict(vars(owner)) for owner in (scheme.Mine, scheme.Gear)] == before
    assert (scheme.built, scheme.own_notes.level, scheme.remembered.cache_info().misses) == (0, 0, 0)
    assert scheme.Mine.made == scheme.Gear.LOW.uses == scheme.own_notes.seen == late.seen == []
    assert sys.modules["own_late"] is late and "own_folder.unloaded" not in sys.modules


def test_a_notebook_s_class_follows_its_globals_after_a_campaign(tiny, driven):
    cell = {"__name__": "__main__", "wrsn": wrsn}
    exec(
        "class Mine:\n    def decide(self, view):\n"
        "        return wrsn.Wait() if view.now else wrsn.Move((view.depot[0] + METERS, view.depot[1]))",
        cell,
    )
    for meters in (3, 7):
        cell["METERS"] = meters
        assert driven(cell["Mine"]) == [meters] * 3
    cell["METERS"] = 9
    assert wrsn.simulate(tiny(), cell["Mine"]).summary["travel_m"] == pytest.approx(9)


def test_editing_a_module_that_a_run_imports_makes_its_runs_stale(imported, driven):
    scheme = imported(FILES)
    assert driven(scheme.Mine) == [3, 3, 3]
    Path("own_late.py").write_text("seen = []\nextra = 10\n")
    assert driven(scheme.Mine) == [13, 13, 13]


INSTALLED = """
import wrsn
METERS = 3
class Mine:
    made = []
    def __init__(self):
        self.made.append(1)
    def decide(self, view):
        meters = METERS * len(self.made)
        return wrsn.Wait() if view.now else wrsn.Move((view.depot[0] + meters, view.depot[1]))
"""


def test_an_installed_plugin_starts_afresh_too(imported, driven):
    package = imported({"own_lab.py": INSTALLED}, "site-packages")
    assert driven(package.Mine) == [3, 3, 3]
    package.METERS = 7
    assert driven(package.Mine) == [7, 7, 7]
    assert package.Mine.made == []


@pytest.mark.parametrize("lock", ["Lock", "RLock"])
def test_a_plugin_with_a_lock_starts_afresh(imported, driven, lock):
    locked = INSTALLED + f"import threading\nMine.lock = threading.{lock}()\n"
    assert driven(imported({"own_lab.py": locked}, "site-packages").Mine) == [3, 3, 3]


def test_an_installed_plugin_that_cannot_be_copied_is_refused(imported, driven):
    held = INSTALLED + "Mine.stream = (number for number in range(3))\n"
    with pytest.raises(wrsn.InputError, match=r"cannot be copied for each run.*generator"):
        driven(imported({"own_lab.py": held}, "site-packages").Mine)


def test_looking_for_subclasses_is_refused(driven):
    class Mine:
        def decide(self, view):
            return wrsn.Charge() if [kind.__subclasses__() for kind in [Mine]] else wrsn.Wait()

    with pytest.raises(wrsn.InputError, match="Keep the classes in a list"):
        driven(Mine)


def test_the_global_generators_follow_the_seed_and_are_given_back(tiny, driven):
    class Mine:
        def decide(self, view):
            meters = random.random() + np.random.random()
            return wrsn.Wait() if view.now else wrsn.Move((view.depot[0] + meters, view.depot[1]))

    before = random.getstate(), np.random.get_state()[1].tolist()
    first = driven(Mine)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    random.random(), np.random.random()
    assert driven(Mine, "again") == first and len(set(first)) == 3
    assert wrsn.simulate(tiny(), Mine, seed=2).summary["travel_m"] == pytest.approx(first[2], abs=1e-6)


def test_runs_are_not_reused_after_a_file_that_they_read_has_changed(driven, simulated, tmp_path):
    class Mine:
        def __init__(self):
            self.meters = float(np.loadtxt(Path("meters.txt").absolute()))
            Path("scratch.txt").write_text(str(random.random()))
            Path("scratch.txt").read_text()

        def decide(self, view):
            return wrsn.Wait() if view.now else wrsn.Move((view.depot[0] + self.meters, view.depot[1]))

    Path("meters.txt").write_text("3")
    assert driven(Mine) == driven(Mine) == [3, 3, 3] and len(simulated) == 3
    assert str(tmp_path).encode() not in Path("out/results.sqlite").read_bytes()
    Path("meters.txt").write_text("4")
    with pytest.raises(wrsn.InputError, match=r"meters\.txt.*stored runs of 'mine', and it has changed"):
        driven(Mine)
    assert driven(Mine, "other") == [4, 4, 4]
    Path("meters.txt").write_text("3")
    assert driven(Mine) == [3, 3, 3] and len(simulated) == 6


def test_nor_after_an_edit_to_a_module_that_only_another_imports(imported, driven):
    scheme = imported(FILES | {"own_late.py": "from own_deep import *", "own_deep.py": FILES["own_late.py"]})
    assert driven(scheme.Mine) == [3, 3, 3]
    Path("own_deep.py").write_text("seen = []\nextra = 10\n")
    with pytest.raises(wrsn.InputError, match=r"own_deep\.py.*has changed"):
        driven(scheme.Mine)


def test_a_worker_on_another_python_refuses_plugins_and_runs_the_rest(tiny, run, monkeypatch):
    class Elsewhere(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            with monkeypatch.context() as there:
                there.setattr(copying, "_PYTHON", "cpython 4.0")
                future = super().submit(function, *arguments)
                future.result()
            return future

    with (
        Elsewhere(1) as executor,
        pytest.warns(UserWarning),
        pytest.raises(wrsn.RunError, match=r"a worker runs cpython 4\.0"),
    ):
        run(tiny(seeds=1, strategies=["fcm", "parked"]), executor=executor, plugins=["plugin.py"])
    assert wrsn.open_results("out").runs.strategy.tolist() == ["fcm"]


def test_each_trial_of_a_search_starts_afresh(tiny):
    class Once:
        used = False

        def __init__(self):
            if Once.used:
                raise ValueError("an earlier trial shows")
            Once.used = True

        def decide(self, view):
            return wrsn.Wait()

    scenario = tiny(seeds=1, strategies=["once"])
    found = wrsn.sustain(scenario, "out", jobs=1, schedulers={"once": Once}, report=False).sustain
    idle = wrsn.sustain(tiny(seeds=1, strategies=["none"]), "idle", jobs=1, report=False).sustain
    assert found.value[0] == idle.value[0] > 0
