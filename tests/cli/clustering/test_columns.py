import pytest

from wrsn.cli.clustering.columns import pick_columns
from wrsn.readers import read_table


@pytest.fixture
def pick(tmp_path):
    def pick(text):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return pick_columns(read_table(tmp_path / "t.csv"))

    return pick


@pytest.mark.parametrize(
    "name",
    ["Sensor No", "node_number", "station_code", "serial", "mote", "ID#", "uid", "OBJECTID", "FID", "节点"],
)
def test_whole_numbers_that_name_things_are_not_clustered_by(pick, name):
    picked = pick(f"{name},x\n107,1.5\n103,2.5\n")
    assert (picked.names, picked.ids) == (["x"], ["107", "103"])


@pytest.mark.parametrize(
    ("name", "cell"), [("sensor", "20.5"), ("NO", "0.4"), ("humid", "40"), ("grid", "4")]
)
def test_measurements_under_such_names_are(pick, name, cell):
    assert pick(f"{name},x\n{cell},1.5\n3,2.5\n").names == [name, "x"]
