"""No output tells in which folders its author works."""

import shutil
from pathlib import Path

import pytest

import wrsn
from wrsn.experiment.storage.file_names import text_without_folders

PLUGIN = """
import warnings
from wrsn import Charge

class Mine:
    def __init__(self, weights):
        warnings.warn(f"no scale in {weights}")

    def decide(self, view):
        return Charge()

def broken(run):
    if run.summary["seed"]:
        open(__file__ + ".missing")
    return 1.0

SCHEDULERS, METRICS = {"mine": Mine}, {"broken": broken}
"""


@pytest.fixture
def private(tiny, tmp_path):
    """A folder with node files, whose path must show nowhere."""
    folder = tmp_path / "Jane Doe" / "secret plans"
    for name, x in {"nodes.csv": 9, "a/nodes.csv": 10, "b/nodes.csv": 11, "b/wide.csv": 12}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"x,y\n0,0\n{x},0\n")
    return folder


def leaks(but=()):
    files = [path for path in Path("out").rglob("*") if path.is_file() and path.name not in but]
    words = [b"Jane ", b" Doe", b"secret", Path.cwd().name.encode()]
    return [(path.name, word) for path in files for word in words if word in path.read_bytes()]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("/home/jane/n.csv, line 3: no x", "n.csv, line 3: no x"),
        ("KeyError (/home/jane/lib/mine.py:12)", "KeyError (mine.py:12)"),
        ("No such file: '/home/Jane Doe/my data/w.npy'", "No such file: 'w.npy'"),
        (r"C:\Users\jane\w.npy and 'C:\\Users\\Jane Doe\\v.npy'", "w.npy and 'v.npy'"),
        (r"see \\server\jane\w.npy, ~/thesis/a.csv or ../../jane/s.yaml", "see w.npy, a.csv or s.yaml"),
        ("cannot list /scratch/jane.", "cannot list ~."),
        ("file=/a/b.csv at 5 m/s", "file=b.csv at 5 m/s"),
        *[
            (text, text)
            for text in ("5 J/bit/m^2", "1 / 2 / 3", "https://a.org/b/c", "(a)/b/c", "data/n.csv")
        ],
    ],
)
def test_a_message_keeps_all_but_folders(monkeypatch, text, right):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, "/home/jane")
    assert text_without_folders(text) == right


@pytest.mark.thorough
def test_nodes_targets_and_traces_go_by_their_names(private, tiny, run):
    (private / "sun.csv").write_text("time (s),power (mW)\n0,1\n43200,2\n")
    network = {
        "network.nodes": {"file": str(private / "nodes.csv")},
        "network.targets": {"file": str(private / "b/wide.csv"), "sensing_range": 20},
        "network.harvest": {"file": str(private / "sun.csv"), "repeat_every": "1 d"},
    }
    results = run(tiny(network, seeds=1, strategies=["none"], report={"formats": ["svg"]}), report=True)
    assert [results.scenario["network"][part]["file"] for part in ("nodes", "targets", "harvest")] == [
        "nodes.csv",
        "wide.csv",
        "sun.csv",
    ]
    assert leaks() == []


@pytest.mark.parametrize("key", ["network.nodes.file", "network.nodes"])
def test_swept_files_stay_apart(private, tiny, run, key):
    paths = [str(private / name) for name in ("a/nodes.csv", "b/nodes.csv", "b/wide.csv")]
    values = paths if key.endswith("file") else [{"file": path} for path in paths]
    results = run(
        tiny({"network.nodes": {"file": paths[0]}}, seeds=1, strategies=["none"], sweep={key: values})
    )
    names = ["a/nodes.csv", "b/nodes.csv", "wide.csv"]
    assert results.runs[key].tolist() == (
        names if key.endswith("file") else [f'{{"file": "{n}"}}' for n in names]
    )
    assert leaks() == []


@pytest.mark.filterwarnings("ignore:Warning|Failed")
def test_plugins_their_warnings_and_their_failures(private, tiny, run):
    (private / "mine.py").write_text(PLUGIN)
    mine = {"scheduler": "mine", "parameters": {"weights": str(private / "w.npy")}}
    with pytest.raises(wrsn.RunError):
        run(tiny(seeds=2, strategies={"ours": mine}), plugins=[private / "mine.py"])
    results = wrsn.open_results("out")
    assert "'mine.py.missing' (mine.py:" in results.failures[0]
    assert "Warning in 1 run of ours: no scale in w.npy" in results.notes
    assert leaks(but=["resolved.yaml"]) == []  # which needs the parameter as it is, to run again


def test_a_warning_of_the_plan_is_stored_with_the_name_of_its_scenario(private, run):
    scenario = shutil.copy("tiny.yaml", private)
    with pytest.warns(UserWarning, match="threshold"):
        run(wrsn.load(scenario, {"seeds": 1, "strategies": {"kmeans": {"threshold": "50 %"}}}))
    note = wrsn.open_results("out").notes[0]
    assert note.startswith("tiny.yaml") and "threshold" in note and leaks() == []
