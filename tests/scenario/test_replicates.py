"""A list of node files: seed i uses file i."""

import pytest

import wrsn
from tests.worlds import CONTACT, write_table
from wrsn import InputError


@pytest.fixture
def keys(tmp_path):
    """The first node of file i lives 100 (i + 1) s, and the nodes lie around x = 1000 i."""
    columns = [
        {"x": [1000 * i - 10, 1000 * i + 10], "y": [0, 0], "energy": [100 * (i + 1), 900]} for i in range(3)
    ]
    files = [write_table(tmp_path / f"{name}.csv", table) for name, table in zip("abc", columns, strict=True)]
    network = {"nodes": {"file": files}, "drain": 1, "battery": {"capacity": 1000, "floor": 0}}
    chargers = {"transfer": CONTACT | {"received": 0.5}, "speed": 1}
    return {"network": network, "chargers": chargers, "strategies": ["none", "edf"], "bound": True}


def test_each_seed_is_its_own_file_with_its_own_sink_depot_and_bound(keys, tmp_path):
    results = wrsn.run(keys, tmp_path / "out", jobs=1)
    assert results.runs.query("strategy == 'none'").lifetime_s.tolist() == [100, 200, 300]
    for seed, file in enumerate(keys["network"]["nodes"]["file"]):
        alone = wrsn.load(keys, {"network.nodes.file": file, "seeds": [seed]})
        expected = wrsn.run(alone, tmp_path / "alone", jobs=1, report=False).runs
        assert results.runs.query("seed == @seed").reset_index(drop=True).equals(expected)
    methods = (tmp_path / "out/tables/methods.md").read_text("utf-8")
    assert "a.csv, b.csv and c.csv" in methods and "Each seed used a different node file" in methods
    assert "depends on the file" in (tmp_path / "out/tables/parameters.md").read_text("utf-8")
    assert results.scenario["network"]["nodes"]["file"] == ["a.csv", "b.csv", "c.csv"]
    assert wrsn.run(tmp_path / "out/resolved.yaml", tmp_path / "again", jobs=1, report=False).runs.equals(
        results.runs
    )


def test_an_edit_to_any_file_is_noticed(keys, tmp_path):
    wrsn.run(keys, tmp_path / "out", jobs=1, report=False)
    write_table(tmp_path / "c.csv", {"x": [0, 5], "y": [0, 0], "energy": [77, 900]})
    assert wrsn.run(keys, tmp_path / "out", jobs=1, report=False).runs.lifetime_s[2] == 77


@pytest.mark.parametrize(
    ("table", "changes", "words"),
    [
        (None, {"seeds": 4}, "no file for seed 3"),
        (None, {"network.nodes.file": []}, "these are not files"),
        ({"x": [0], "y": [0], "energy": [5]}, {}, "has 2 nodes.*has 1 node"),
        ({"x": [0, 1], "y": [0, 0]}, {}, "positions, energy, but"),
        ({"x": [-10, 10], "y": [0, 0], "energy": [100, 900]}, {}, "the same nodes as"),
    ],
)
def test_what_is_no_set_of_replicates_is_refused(keys, tmp_path, table, changes, words):
    if table:
        write_table(tmp_path / "c.csv", table)
    with pytest.raises(InputError, match=words):
        wrsn.load(keys, changes)
