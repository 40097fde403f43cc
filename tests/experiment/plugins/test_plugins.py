import importlib
import os
import pickle
import sys
from pathlib import Path

import pytest

import wrsn
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.experiment.plugins.packing import pack
from wrsn.strategies import resolve


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (None, r"mine\.py: there is no such plug-in file"),
        ("x = 1\ndef broken(:\n", r"mine\.py:2: .*SyntaxError"),
        ("\n\nimport no_such_module\n", r"mine\.py:3: .*no_such_module"),
        ("raise SystemExit\n", r"mine\.py:1: .*SystemExit"),
        ("class Mine: ...\n", "declares nothing"),
        ("class Mine: ...\nSCHEDULERS = {'mine': Mine()}\n", "SCHEDULERS must map names to classes"),
        ("SCHEDULERS = {'parked': dict}\n", r"'parked' is also defined in plugin\.py"),
    ],
)
def test_a_faulty_plugin_is_named_with_its_line(tiny, source, complaint):
    if source:
        Path("mine.py").write_text(source)
    with pytest.raises(wrsn.InputError, match=complaint):
        load_plugins(["plugin.py", "mine.py"])


def test_an_entry_point_is_found(tiny, run, tmp_path, monkeypatch):
    Path("site/lab-1.0.dist-info").mkdir(parents=True)
    Path("site/lab-1.0.dist-info/METADATA").write_text("Name: lab\nVersion: 1.0\n")
    Path("site/lab-1.0.dist-info/entry_points.txt").write_text("[wrsn.schedulers]\nlab = wrsn_lab:Parked\n")
    Path("site/wrsn_lab.py").write_text(Path("plugin.py").read_text())
    monkeypatch.syspath_prepend(tmp_path / "site")
    runs = run(tiny(seeds=1, strategies=["lab", "parked"]), plugins=["plugin.py"]).runs
    assert runs.stored_j[0] == runs.stored_j[1] > 0


def test_a_package_that_is_installed_between_two_runs_is_found(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    os.utime(tmp_path, (0, 0))  # the clock of a file system is coarse
    assert "late" not in load_plugins().registry.methods
    (tmp_path / "late-1.0.dist-info").mkdir()
    (tmp_path / "late-1.0.dist-info/METADATA").write_text("Name: late\nVersion: 1.0\n")
    (tmp_path / "late-1.0.dist-info/entry_points.txt").write_text("[wrsn.methods]\nlate = json:loads\n")
    assert "late" in load_plugins().registry.methods


def test_a_module_beside_the_script_travels_by_value(tiny, tmp_path, monkeypatch):
    Path("own_helper.py").write_text("import functools\n@functools.cache\ndef level(): return 7\n")
    Path("own_scheme.py").write_text("import own_helper\ndef make(): return own_helper.level()\n")
    with monkeypatch.context() as here:
        here.syspath_prepend(tmp_path)
        plugins = load_plugins(schedulers={"mine": importlib.import_module("own_scheme").make})
        packed = pack(tiny(), resolve(tiny(), "mine", plugins.registry))
    for name in ("own_helper", "own_scheme"):
        del sys.modules[name]
        Path(f"{name}.py").unlink()
    assert pickle.loads(packed)[1].code[0]() == 7


def test_no_run_sees_what_another_left_in_a_plugin(tiny, run):
    Path("mine.py").write_text(
        "from wrsn import Charge, Wait\nbuilt = []\n"
        "class Mine:\n    def __init__(self): built.append(1)\n"
        "    def decide(self, view): return Charge() if len(built) == 1 else Wait()\n"
        "SCHEDULERS = {'mine': Mine}\n"
    )
    assert (run(tiny(strategies=["mine"]), plugins=["mine.py"]).runs.transmitted_j > 0).all()


def test_code_that_cannot_travel_is_refused_before_any_run(tiny, run):
    stream = (number for number in range(3))
    with pytest.raises(wrsn.InputError, match="cannot be copied for each run"):
        run(tiny(strategies=["mine"]), schedulers={"mine": lambda: stream})
    assert not Path("out").exists()
