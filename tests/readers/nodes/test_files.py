import pickle

import numpy as np
import pytest

from wrsn.errors import InputError
from wrsn.readers.nodes import reader as node_files
from wrsn.readers.nodes.checks import check_batteries
from wrsn.readers.nodes.reader import read_nodes


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "n.csv").write_text(text, encoding="utf-8")
        return read_nodes(tmp_path / "n.csv", **options)

    return read


@pytest.mark.parametrize(
    "header",
    [
        "id,x,y",
        "ID, X , Y",
        "Node ID,X (m),Y [m]",
        "moteid,x_location,y_location",
        "nodeId,posX,posY",
        "MAC,X_M,Y_M",
        "#,Easting,Northing",
        "Name,x/m,y in meters",
        "编号,X坐标（m）,Y坐标（m）",
        "# id x y",
    ],
)
def test_header_names(read, header):
    nodes = read(f"{header}\n007,1,2\n7,3,4\n")
    assert (nodes.ids, nodes.positions.tolist()) == (("007", "7"), [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("header", "quantity", "value"),
    [
        ("rate", "rate", 1.1),
        ("rate_kbps", "rate", 1100),
        ("RATE_KBPS", "rate", 1100),
        ("Data rate (kB/s)", "rate", 8800),
        ("rate_mbps", "rate", 1.1e6),
        ("rate_bits_per_s", "rate", 1.1),
        ("energy (kJ)", "energy", 1100),
        ("INITIAL_ENERGY_KJ", "energy", 1100),
        ("energy_mj", "energy", 0.0011),
        ("Capacity [Wh]", "capacity", 3960),
        ("capacity_mah", "capacity", 11.88),
        ("Power consumption (µW)", "drain", 1.1e-6),
        ("DRAIN_MW", "drain", 0.0011),
        ("drain (mA)", "drain", 0.0033),
    ],
)
def test_units_convert_to_the_nearest_float(read, header, quantity, value):
    assert getattr(read(f"x,y,{header}\n0,0,1.1\n", voltage=3.0), quantity).tolist() == [value]


def test_columns_as_a_list(read):
    nodes = read(
        "0 0\n1 2 9 3 4\n5 6 9 7 8\n", columns=["y", "x_km", "_", "drain", "energy (kJ)"], skip_rows=1
    )
    assert (nodes.ids, nodes.positions.tolist()) == (("0", "1"), [[2000, 1], [6000, 5]])
    assert (nodes.drain.tolist(), nodes.energy.tolist(), nodes.rate) == ([3, 7], [4000, 8000], None)


def test_columns_as_a_mapping_keep_the_units_of_the_header(read):
    text = "Lab A,north,2020\nid,Ost_km,y,Akku (kJ),Last,rate\na,1,2,3,4,5\n"
    nodes = read(text, columns={"x": "ost_km", "energy": "Akku (kJ)", "drain_mw": 5, "rate": "_"})
    assert (nodes.ids, nodes.positions.tolist()) == (("a",), [[1000, 2]])
    assert (nodes.energy.tolist(), nodes.drain.tolist(), nodes.rate) == ([3000], [0.004], None)


def test_a_row_of_units_under_unknown_names_is_not_lost(read):
    nodes = read("p,q,r,s\nm,km,kJ,-\n1,2,3,4\n", columns=["x", "y", "energy", "drain"], voltage=3.0)
    assert (nodes.positions.tolist(), nodes.energy.tolist(), nodes.drain.tolist()) == (
        [[1, 2000]],
        [3000],
        [4],
    )


def test_two_bare_columns_are_x_and_y_unless_a_comment_names_them(read):
    assert read("# seed one\n1 2\n3 4\n").positions.tolist() == [[1, 2], [3, 4]]
    assert read("# y x\n1 2\n3 4\n").positions.tolist() == [[2, 1], [4, 3]]


def test_the_reading_says_what_became_of_each_column(read):
    assert read("name,ID,x,Y (km),x_error\nroof,BS,1,2,3\n").reading == (
        "Read as text with commas between cells; the header in row 1.",
        "id: 'ID'",
        "x: 'x', in m (no unit is stated)",
        "y: 'Y (km)', in km",
        "ignored: 'name', 'x_error' (unless a strategy's features or a plug-in use them)",
    )


def test_rows_named_as_sinks_need_only_a_position(read):
    nodes = read("id,x,y,rate\na,1,2,/\nb,3,4,5\nc,6,7,\n", sink_ids=["c", "a"])
    assert (nodes.ids, nodes.rate.tolist(), nodes.sinks) == (("b",), [5], ((6, 7), (1, 2)))
    assert nodes.place(0, "rate").endswith("n.csv, row 3, column 'rate'")


@pytest.mark.parametrize(("west", "east"), [(10, 10.01), (179.995, -179.995)])
def test_degrees_become_meters(read, west, east):
    # At 60° on WGS 84, a degree is 55,800 m along the parallel and 111,412 m along the meridian.
    nodes = read(f"Longitude,Latitude (°)\n{west},60\n{east},60\n{west},60.01\n")
    assert nodes.positions[1:] - nodes.positions[0] == pytest.approx(np.diag([558.0, 1114.12]), abs=0.1)
    projection = pickle.loads(pickle.dumps(nodes)).projection
    assert projection.to_meters(60, east) == tuple(nodes.positions[1])
    targets = read(f"x,y,lat,lon,energy\n0,0,60,{east},high\n", targets=True, projection=projection)
    assert (targets.positions.tolist(), targets.energy) == ([nodes.positions[1].tolist()], None)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,x,y\na,1,2\nb,,4\n", {}, "row 3, column 'x': the cell is empty"),
        ("id,X,Y\na,1,2\n\nb,3,four\n", {}, "row 4, column 'Y': 'four' is not a number"),
        ("id,x,y\na,1,2\na,3,4\n", {}, "row 3, column 'id': the id 'a' is also in row 2"),
        ("id,x,y\na,1,2\n,3,4\n", {}, "row 3, column 'id': the cell is empty"),
        ("lat,lon\n40,10\n200,10\n", {}, "row 3, column 'lat': '200' is out of range"),
        ("lat,lon\n40,100\n40,100.1\n0,0\n", {}, "row 4: this place is .* km from the center"),
        ("x,y,rate\n1,2,-3\n", {}, "row 2, column 'rate': '-3' is negative"),
        ("x,y\n1e200,2\n", {}, "row 2, column 'x': '1e200' is out of range"),
        ("1,2,3\n4,5,6\n", {}, r"`columns: \[id, x, y\]` under `nodes`"),
        ("1,2,3\n4,5,6\n", {"columns": ["x", "y"]}, "2 names, but the table has 3"),
        ("1,2,3\n4,5,6\n", {"columns": ["x", "y", "enrgy"]}, "Did you mean 'energy'"),
        ("1,2,3\n4,5,6\n", {"columns": ["x", "y", "x"]}, "names x twice"),
        ("1,2,3\n4,5,6\n", {"columns": ["id", "x", "lat"]}, "x and y, or else lat and lon"),
        ("a,b\n1,2\n", {}, '`columns: {x: "a", y: "b"}`'),
        ("east_m,y\n1,2\n", {"columns": {"x": "est_m"}}, "Did you mean 'east_m'"),
        ("x,y,x\n1,2,3\n", {}, "may each be x"),
        ("x,y,rate (%)\n1,2,3\n", {}, "column 'rate \\(%\\)'.*Convert the column"),
        ("x,y,energy_kcal\n1,2,3\n", {}, "'kcal' is not a known unit"),
        ("x,y,ENERGY_MJ\n1,2,3\n", {}, "millijoules or megajoules"),
        ("x,y,capacity_mah\n1,2,3\n", {}, "network.battery.voltage"),
        ("x,y,battery\n1,2,3\n", {}, '`columns: {energy: "battery"}`.*`columns: {energy: _}`'),
        ("xd,yd,E\n1,2,3\n", {}, "may or may not be the nodes' energy"),
        ("x,y,enrgy\n1,2,3\n", {}, "may or may not be the nodes' energy"),
        ("x,y\n-87.62767,41.87837\n-87.61605,41.85813\n", {}, 'look like degrees.*{lon: "x", lat: "y"}'),
        ("lat,lon\n1,2\n", {"targets": True}, "the targets are in degrees, but the nodes are not"),
        ("id,x,y\n007,1,2\nb,3,4\n", {"sink_ids": ["7"]}, '{id: "007"}'),
        ("id,x,y\na,1,2\n", {"sink_ids": ["a"]}, "no nodes"),
    ],
)
def test_refusals(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_all_faults_are_shown_at_once(read):
    with pytest.raises(InputError) as caught:
        read("id,x,y,rate\na,1,2,3\na,?,2,3\nb,1,2,-1\n")
    places = [problem.place.partition(", ")[2] for problem in caught.value.problems]
    assert places == ["row 3, column 'id'", "row 3, column 'x'", "row 4, column 'rate'"]


def test_too_many_nodes(read, monkeypatch):
    monkeypatch.setattr(node_files, "MAX_NODES", 2)
    with pytest.raises(InputError, match="limit of 2 rows"):
        read("x,y\n1,2\n3,4\n5,6\n")


def test_batteries(read):
    def faults(text):
        return [str(problem).partition(", ")[2] for problem in check_batteries(read(text), 1100, 50)]

    above, low = sorted(faults("x,y,E0 (kJ)\n0,0,1.1\n0,0,1.2\n0,0,0.05\n"))
    assert above.startswith("row 3, column 'E0 (kJ)': 1200 J is above the capacity of 1100 J")
    assert low.startswith("row 4, column 'E0 (kJ)': 50 J is not above the floor")
    assert faults("x,y,energy,capacity\n0,0,1500,2000\n") == []
    assert faults("x,y,capacity\n0,0,50\n")[0].startswith("row 2, column 'capacity'")
