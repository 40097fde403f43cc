"""No file of the user's is lost, and no folder of ours is refused.

stores/folder-0.1.0 is what `wrsn sustain --no-report` of that release wrote, and is never made again.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import wrsn
from wrsn.experiment.planning.plan import make_plan
from wrsn.files import folder
from wrsn.report.upkeep import expected_names
from wrsn.report.writer import FIGURES

pytestmark = pytest.mark.filterwarnings("ignore:The model is now")


def contents(path="out"):
    return {file: file.read_bytes() for file in Path(path).rglob("*") if file.is_file()}


def edit(name, old, new):
    content = Path(name).read_bytes()
    assert old.encode() in content
    Path(name).write_bytes(content.replace(old.encode(), new.encode(), 1))


@pytest.fixture
def quick(tiny):
    Path("nodes.csv").write_text("x,y\n0,0\n9,0\n")
    return lambda **top: tiny(
        {"network.nodes": {"file": "nodes.csv"}}, **{"seeds": 1, "strategies": ["none"], **top}
    )


@pytest.fixture
def released(tiny):
    shutil.copytree(Path(__file__).parent / "stores/folder-0.1.0", "out")


@pytest.mark.parametrize(
    "name",
    [
        *["runs.csv", "comparison.csv", "sustain.csv", "resolved.yaml", "resolved-nodes.csv"],
        *["report.html", "figures/maps.pdf", "tables/sustain-traffic.tex", "figures", ".lock"],
    ],
)
def test_a_file_in_the_way_is_refused_before_any_run(quick, simulated, name):
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).write_text("mine")
    with pytest.raises(wrsn.InputError, match=name.rpartition("/")[2]):
        wrsn.sustain(quick(), "out", jobs=1)
    assert contents() == {Path("out", name): b"mine"} and not simulated


def test_room_is_checked_for_every_kind_of_figure(quick):
    swept = quick(strategies=["none", "edf"], sweep={"chargers.speed": [1, 2]})
    watched = quick(metrics=["deaths"]).with_changes({"network.targets": {"count": 2, "sensing_range": 5}})
    names = [
        name for each in (swept, watched) for name in expected_names(make_plan(each).manifest, "traffic")
    ]
    figures = [Path(name) for name in names if name.startswith("figures/")]
    assert {figure.stem.partition("-")[0] for figure in figures} >= set(FIGURES)


def test_a_node_file_called_sustain_csv_outlives_a_change_of_scenario(tiny, run):
    Path("sustain.csv").write_text("x,y\n0,0\n")
    for seeds in (1, 2):
        run(tiny({"network.nodes": {"file": "sustain.csv"}}, seeds=seeds, strategies=["none"]), ".")
    assert Path("sustain.csv").read_text() == "x,y\n0,0\n"


def test_a_file_that_was_edited_is_the_users(quick, run):
    run(quick())
    edit("out/runs.csv", "none", "None")
    before = contents()
    with pytest.raises(wrsn.InputError, match=r"runs\.csv.*edited"):
        run(quick(seeds=2))
    assert contents() == before


def test_resolved_yaml_as_the_input_stays_as_it_is(quick, run):
    run(quick())
    before = Path("out/resolved.yaml").read_bytes()
    with pytest.warns(UserWarning, match=r"resolved\.again\.yaml"):
        assert len(run(wrsn.load("out/resolved.yaml", {"seeds": 2})).runs) == 2
    assert Path("out/resolved.yaml").read_bytes() == before
    assert wrsn.load("out/resolved.again.yaml").seeds == (0, 1)
    run(quick(seeds=3))
    assert not Path("out/resolved.again.yaml").exists()


def test_the_node_file_of_resolved_yaml_stays_when_a_namesake_is_set_in_its_place(quick, run):
    run(quick())
    Path("nodes.csv").write_text("x,y\n5,5\n")
    with pytest.raises(wrsn.InputError, match=r"resolved-nodes\.csv: the results would overwrite this input"):
        run(wrsn.load("out/resolved.yaml", {"network.nodes.file": str(Path("nodes.csv").absolute())}))
    assert wrsn.load("out/resolved.yaml").network.nodes.table.positions.tolist() == [[0, 0], [9, 0]]


def test_a_cut_table_is_repaired(quick, run):
    run(quick())
    Path("out/runs.csv").write_bytes(Path("out/runs.csv").read_bytes()[:-20])
    run(quick(seeds=2))
    assert pd.read_csv("out/runs.csv").seed.tolist() == [0, 1]


@pytest.mark.parametrize("done", range(1, 4))
def test_a_kill_between_any_two_writes_leaves_every_file_ours(tmp_path, monkeypatch, done):
    ours, real, calls = folder.Folder(tmp_path, "tables"), Path.replace, []
    ours.write({"a": b"1", "b": b"1"})

    def replace(path, target):
        if len(calls) == done:
            raise KeyboardInterrupt
        calls.append(real(path, target))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace)
        ours.write({"a": b"2", "b": b"2"})
    ours.write({"a": b"3"}, remove=["b"])
    assert {path.name: path.read_bytes() for path in tmp_path.glob("[ab]")} == {"a": b"3"}


@pytest.mark.parametrize("state", ["finished", "killed early", "killed while trying failed runs again"])
def test_a_folder_of_the_first_release_takes_another_scenario(released, quick, run, state):
    if state == "killed early":
        for name in ("runs", "comparison", "sustain"):
            Path(f"out/{name}.csv").unlink()
        with closing(sqlite3.connect("out/results.sqlite")) as db, db:
            db.execute("DELETE FROM results WHERE seed = '1'")
    elif state != "finished":
        Path("out/runs.csv").write_bytes(b"".join(Path("out/runs.csv").read_bytes().splitlines(True)[:-1]))
        edit("out/comparison.csv", "none,Δ-edf,2,", "none,Δ-edf,1,")
    run(quick())
    assert pd.read_csv("out/runs.csv").strategy.tolist() == ["none"]
    assert wrsn.load("out/resolved.yaml").network.nodes.table.positions.tolist() == [[0, 0], [9, 0]]
    assert not Path("out/sustain.csv").exists()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("runs.csv", "none,0", "none,7"),
        ("comparison.csv", "none", "No charger"),
        ("resolved.yaml", "40 %", "45 %"),
        *[("resolved.yaml", "seeds: 2", new) for new in ("seeds: 5", "seeds: 2  # enough")],
        ("resolved-nodes.csv", "5,0", "6,0"),
    ],
)
def test_an_edit_in_a_folder_of_the_first_release_is_kept(released, quick, run, name, old, new):
    edit(f"out/{name}", old, new)
    with pytest.raises(wrsn.InputError, match=f"{name}: the results would overwrite"):
        run(quick())
    assert new in Path("out", name).read_text("utf-8")
