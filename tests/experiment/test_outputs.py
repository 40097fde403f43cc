"""No file of the user's is lost, and no folder of ours is refused."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import wrsn
from wrsn.common import files as folder
from wrsn.experiment.planning.plan import make_plan
from wrsn.report.upkeep import expected_names
from wrsn.report.writer import FIGURES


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
    assert {figure.stem.partition("-")[0] for figure in figures} >= set(FIGURES) - {"heatmap"}  # two keys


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


def test_a_copy_without_the_record_resumes_but_takes_no_other_scenario(quick, run):
    run(quick())
    shutil.copytree("out", "copy", ignore=shutil.ignore_patterns(".*"))
    with pytest.raises(wrsn.InputError, match=r"resolved\.yaml: the results would overwrite.*--out"):
        run(quick(seeds=2), "copy")
    run(quick(), "copy")
    assert len(run(quick(seeds=2), "copy").runs) == 2
