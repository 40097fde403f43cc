"""A plug-in file imports the modules and packages beside it, wherever it is run."""

import importlib
import shutil
import sys
from pathlib import Path

import pytest

import wrsn
from wrsn.cli import main
from wrsn.experiment.execution.tasks import Task, perform
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.experiment.plugins.packing import pack
from wrsn.experiment.storage.store import Address
from wrsn.learning import train
from wrsn.strategies import resolve

PLUGIN = """
import wrsn
{top}
class Mine:
    def decide(self, view):
        {inside}
        return wrsn.Wait() if view.now else wrsn.Move((view.depot[0] + helper.meters(), view.depot[1]))
SCHEDULERS = {{"{name}": Mine}}
"""
# It gives a meter more for each earlier run that has left a trace in it.
HELPER = """
from __future__ import annotations
import dataclasses
@dataclasses.dataclass
class Trip:
    meters: float = {meters}
runs = set()
def meters():
    return Trip().meters + len(runs)
"""
# The plug-in's imports at its top and in its method, the helper's file, and other files.
WAYS = {
    "module": ("import helper", "", "helper.py", {}),
    "in a function": ("", "import helper", "helper.py", {}),
    "in a nested function": (
        "",
        "def load():\n            import helper\n            return helper\n        helper = load()",
        "helper.py",
        {},
    ),
    "by name": ("import importlib; helper = importlib.import_module('helper')", "", "helper.py", {}),
    "package": ("import lab as helper", "", "lab/trip.py", {"lab/__init__.py": "from .trip import meters"}),
    "folder": ("", "from lab.deep import helper", "lab/deep/helper.py", {}),
    "relative, in a function": (
        "import lab as helper",
        "",
        "lab/trip.py",
        {"lab/__init__.py": "def meters():\n    from . import trip\n    return trip.meters()"},
    ),
    "through another": ("", "import helper", "far.py", {"helper.py": "from far import meters"}),
}


def write(way="module", meters=3, folder="code", name="mine"):
    top, inside, helper, others = WAYS[way]
    plugin = PLUGIN.format(top=top, inside=inside, name=name)
    for file, source in {"plugin.py": plugin, helper: HELPER.format(meters=meters), **others}.items():
        Path(folder, file).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, file).write_text(source)
    return f"{folder}/plugin.py"


def meters_of(results):
    return results.runs.travel_m.round(6).tolist()


@pytest.mark.parametrize("way", WAYS)
def test_a_neighbor_loads_and_counts_in_the_key(tiny, run, simulated, way):
    scenario, plugin = tiny(seeds=1, strategies=["mine"]), write(way)
    before = list(sys.path), list(sys.meta_path)
    assert wrsn.simulate(scenario, "mine", plugins=[plugin]).summary["travel_m"] == pytest.approx(3)
    assert meters_of(run(scenario, plugins=[plugin])) == [3]

    shutil.move("code", "moved")
    Path("moved/unrelated.py").write_text("raise SystemExit")
    assert meters_of(run(scenario, plugins=["moved/plugin.py"])) == [3] and len(simulated) == 1
    assert meters_of(run(scenario, plugins=[write(way, 4, "moved")])) == [4]
    assert (sys.path, sys.meta_path) == before and not {"helper", "lab", "far"} & sys.modules.keys()


@pytest.mark.parametrize("way", WAYS)
def test_a_neighbor_travels_to_a_worker_that_has_no_files(tiny, way):
    packed = pack(tiny(), resolve(tiny(), "mine", load_plugins(write(way)).registry))
    shutil.rmtree("code")
    outcome = perform(Task(Address("run", "key", 0), "mine", "", packed))
    assert outcome.failure is None and outcome.values["summary"]["travel_m"] == pytest.approx(3)


@pytest.mark.parametrize("top", ["", "import helper"])
def test_each_run_has_its_own_copy_of_a_neighbor(tiny, run, top):
    write()
    inside = "import helper; helper.runs.add(self)"
    Path("code/plugin.py").write_text(PLUGIN.format(top=top, inside=inside, name="mine"))
    assert meters_of(run(tiny(strategies=["mine"]), plugins=["code/plugin.py"])) == [4, 4, 4]


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.thorough)])
def test_neighbors_of_one_name_stay_apart(tiny, run, monkeypatch, jobs):
    ways = {"a": ("module", 3), "b": ("module", 4), "c": ("in a function", 5), "d": ("in a function", 6)}
    plugins = [write(way, meters, name, name) for name, (way, meters) in ways.items()]
    monkeypatch.setitem(sys.modules, "helper", theirs := type(sys)("helper"))
    assert meters_of(run(tiny(seeds=1, strategies=list(ways)), plugins=plugins, jobs=jobs)) == [3, 4, 5, 6]
    assert sys.modules["helper"] is theirs


def test_a_notebook_in_the_same_folder_sees_each_edit_unless_it_imports_the_module(tiny, monkeypatch):
    def driven():
        return wrsn.simulate(tiny(), "mine", plugins=["code/plugin.py"]).summary["travel_m"]

    write()
    monkeypatch.syspath_prepend("code")
    assert driven() == pytest.approx(3)
    write(meters=4)
    assert driven() == pytest.approx(4)
    try:
        importlib.import_module("helper").runs.add("set in the notebook")
        assert driven() == pytest.approx(5)
    finally:
        del sys.modules["helper"]


def test_libraries_keep_their_names(tiny):
    plugin = write()
    Path("code/dataclasses.py").write_text("raise SystemExit")
    Path("code/scipy").mkdir()
    Path("code/numpy.py").write_text("raise SystemExit")
    Path(plugin).write_text(f"import scipy.sparse\n{Path(plugin).read_text()}")
    assert wrsn.simulate(tiny(), "mine", plugins=[plugin]).summary["travel_m"] == pytest.approx(3)
    Path(plugin).write_text("import numpy")
    with pytest.raises(wrsn.InputError, match=r"plugin\.py:1.*'numpy' is both beside the plug-in and"):
        load_plugins(plugin)


@pytest.mark.parametrize("fault", ["1 / 0", "def"])
def test_a_fault_in_a_neighbor_is_named_with_its_line(tiny, fault):
    plugin = write()
    Path("code/helper.py").write_text(f"import math\n{fault}\n")
    with pytest.raises(wrsn.InputError, match=r"^code.helper\.py:2"):
        load_plugins(plugin)
    assert "helper" not in sys.modules


@pytest.mark.parametrize(
    ("command", "shown"), [(["check"], "is valid"), (["trace", "--strategy", "mine"], "(33")]
)
def test_commands_find_neighbors(tiny, capsys, command, shown):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "tiny.yaml", "--plugin", write("in a function"), "--set", "strategies=[mine]"])
    assert shown in capsys.readouterr().out


@pytest.mark.thorough
def test_training_finds_neighbors_and_starts_each_run_afresh(tiny):
    Path("code").mkdir()
    Path("code/helper.py").write_text("built = []\n")
    Path("code/plugin.py").write_text(
        "class Short:\n    def __init__(self):\n        import helper\n"
        "        assert not helper.built\n        helper.built.append(1)\n"
        "    def link_costs(self, view): return view.length\nROUTERS = {'short': Short}\n"
    )
    scenario = tiny(horizon="1 h", strategies={"learned": {"routing": "short"}})
    curve = train(scenario, generations=1, population=4, networks=1, plugins=["code/plugin.py"]).curve
    assert curve.runs.tolist() == [0, 4]
