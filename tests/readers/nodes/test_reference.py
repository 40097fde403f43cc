import numpy as np
import pandas as pd
import pytest
from pyproj import Geod

import wrsn
from tests.worlds import play
from wrsn.errors import InputError
from wrsn.readers.nodes.reader import read_nodes
from wrsn.scenario import from_mapping

FIVE = ["x", "y", "energy", "capacity", "drain"]


@pytest.mark.parametrize(
    ("name", "options", "count", "first"),
    [
        ("intel_mote_locs.txt", {"columns": ["id", "x", "y"]}, 54, ("1", 21.5, 23)),
        ("intel_mote_locs_header.txt", {}, 54, ("1", 21.5, 23)),
        ("iotlab_grenoble.csv", {}, 250, ("14-15-92-00-12-91-b2-ce", 4.25, 27.67)),
        ("depot_first.txt", {"columns": ["x", "y", "drain", "energy"], "skip_rows": 1}, 100, ("0", 18, 28)),
        ("five_columns_crlf.txt", {"columns": FIVE}, 50, ("0", 681.268, 372.536)),
        ("numpy_savetxt.txt", {}, 100, ("0", 135.895141, 393.218171)),
        ("matlab_nx2.mat", {}, 100, ("0", 96.190278, 23.001761)),
        ("three_columns.txt", {"columns": ["x", "y", "z"]}, 100, ("0", 22, 8)),
    ],
)
def test_files_in_meters(reference, name, options, count, first):
    nodes = read_nodes(reference / "node_files" / name, **options)
    assert (len(nodes.ids), nodes.ids[0]) == (count, first[0])
    assert nodes.positions[0] == pytest.approx(first[1:])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("three_columns.txt", "`columns: "),
        ("depot_first.txt", "`skip_rows: 1`"),
        ("mixed_sections.txt", "row 10"),
    ],
)
def test_files_that_need_a_word_from_their_owner(reference, name, message):
    with pytest.raises(InputError, match=message):
        read_nodes(reference / "node_files" / name)


def test_chicago_keeps_its_geodesic_distances(reference):

    path = reference / "node_files/aot_chicago_nodes.csv"
    nodes, frame = read_nodes(path), pd.read_csv(path)
    assert (len(nodes.ids), nodes.ids) == (126, tuple(frame.node_id))
    places = frame[["lon", "lat"]].to_numpy()
    geodesic = Geod(ellps="WGS84").inv(*places[:-1].T, *places[1:].T)[2]
    assert np.hypot(*np.diff(nodes.positions, axis=0).T) == pytest.approx(geodesic, rel=1e-5)


def test_shenzhen_gets_its_drains(reference):
    path = reference / "node_files/shenzhen_cup_2020.xlsx"
    nodes = read_nodes(path, sink_ids=["数据中心"], voltage=3.0)
    assert nodes.drain[:3] == pytest.approx([0.0162, 0.0234, 0.0135])
    with pytest.raises(InputError, match=r"network\.battery\.voltage"):
        read_nodes(path, sink_ids=["数据中心"])


@pytest.mark.parametrize(
    ("nodes", "network", "count"),
    [
        ({"file": "intel_mote_locs.txt", "columns": ["id", "x", "y"]}, {"radio": {"range": "10 m"}}, 54),
        (
            {"file": "aot_chicago_nodes.csv"},
            {
                "sink": {"lat": 41.88, "lon": -87.63},
                "radio": {"range": "8 km", "free_space": 1e-14, "multipath": 0},
            },
            126,
        ),
        (
            {"file": "shenzhen_cup_2020.xlsx", "columns": {"drain": "_"}},
            {"sink": {"id": "数据中心"}, "radio": {"range": "1 km"}},
            29,
        ),
    ],
    ids=["intel", "chicago", "shenzhen"],
)
@pytest.mark.thorough
def test_real_networks_compare_fcm_with_kmeans(reference, tmp_path, nodes, network, count):

    scenario = {
        "seeds": 2,
        "horizon": "10 d",
        "network": {**network, "nodes": nodes, "battery": {"capacity": "500 J", "floor": 0}},
        "chargers": {"capacity": "unlimited", "transfer": {"model": "contact", "received": "5 W"}},
        "strategy_defaults": {"clusters": 4, "service": "members"},
        "strategies": ["none", "kmeans", "fcm"],
    }
    scenario = from_mapping(scenario, reference / "node_files")
    assert scenario.network.nodes.count == count
    results = wrsn.run(scenario, out=tmp_path, jobs=1, report=False)
    lifetimes = results.runs.groupby("strategy").lifetime_s
    assert min(lifetimes.min()[["kmeans", "fcm"]]) > lifetimes.max()["none"]
    assert results.comparison.set_index("strategy").baseline["fcm"] == "kmeans"


@pytest.mark.parametrize(
    ("rows", "seconds"),
    [("5,0,100", 1000), ("5,0,100\n5,0,200", 500), ("0,0,100\n5,0,50", 1000), ("5,0,0\n9,0,0", 5000)],
    ids=["one node", "coincident nodes", "a node on the sink", "no traffic"],
)
def test_degenerate_files_run(tmp_path, rows, seconds):
    (tmp_path / "n.csv").write_text(f"x,y,rate\n{rows}\n")
    radio = {"range": 20, "transmit": 0.01, "free_space": 0, "multipath": 0, "idle": 0}
    network = {"nodes": {"file": "n.csv"}, "sink": [0, 0], "battery": {"capacity": 1000, "floor": 0}}
    scenario = from_mapping(
        {
            "horizon": 5000,
            "network": {**network, "radio": radio, "routing": "min_hop"},
            "strategy_defaults": {"clusters": 1},
            "strategies": ["none", "kmeans", "fcm"],
        },
        tmp_path,
    )
    assert play(scenario).summary["lifetime_s"] == pytest.approx(seconds)
    assert all(play(scenario, name).summary["lifetime_s"] >= seconds for name in ("kmeans", "fcm"))
