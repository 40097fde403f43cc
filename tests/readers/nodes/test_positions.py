"""Positions are read as they were meant or asked about, and each suggested line does what it says."""

import numpy as np
import pytest


def size(nodes):
    return pytest.approx(np.ptp(nodes.positions, axis=0).tolist(), rel=1e-3)


def first_is_at(nodes, lat, lon):
    return nodes.positions[0].tolist() == pytest.approx(nodes.projection.to_meters(lat, lon), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "lat", "lon"),
    [
        ("dms.csv", 48.5, -9.25),
        ("degree_sign.csv", 48.5, 9.25),
        ("north_header.csv", 33.9, 70.6),
        ("geom.tsp", 38.24, 10.42),
    ],
)
def test_samples_in_degrees(owner, name, lat, lon):
    assert first_is_at(owner(name).nodes, lat, lon)


@pytest.mark.parametrize(
    "text",
    [
        "lat,lon\n48.5 S,9.25W",
        "lat;lon\nS 48° 30,0′;W 9° 15,0′",
        "Survey of May\nlat,lon\n-48:30:00,−9°15'\n48d30m01s S,9-15-01W\n48°30'2\"S,9°15'2\"W",
        "Latitude (°S),Longitude (degrees_west)\n48.5,9.25",
        "lat_S,Lon W\n48.5,9.25",
        "S_lat,W_lon\n48.5,9.25",
        "s_lat,s_lon\n-48.5,-9.25",
        "lat,lon\n°S,°W\n48.5,9.25",
        "SLat,WLon\n48.5,9.25",
        "lat,NS,lon,EW\n48.5,S,9.25,W",
        "lat,lon,N/S,E/W\n48.5,9.25,S,W",
        "lat_ref,lat,lon_ref,lon\nS,48.5,W,9.25",
        "lat,NS,lon,EW\n48.5S,S,9.25W,W",
        "South latitude,West longitude\n48.5,9.25",
        "lat_deg,lat_min,lat_sec,lon_deg,lon_min,hemisphere\n-48,29,60,9,15,W",
        "纬度,经度\n南纬48度30分,西经9.25度",
        "site_lat,Site Long\n-48.5,-9.25",
        "南纬,西经\n48.5,9.25",
        "decimalLatitude,decimalLongitude\n-48.5,-9.25",
        "X,Y,lat,lon\n-9.25,-48.5,-48.5,-9.25\n-9.251,-48.501,-48.501,-9.251",
    ],
)
def test_degrees_as_people_write_them(owner, text):
    assert first_is_at(owner(text + "\n").nodes, -48.5, -9.25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lat,lon\n9.25E,48.5N", "swapped"),
        ("lat (°E),lon\n9.25,48.5", "swapped"),
        ("lat,lon\n-48.5 S,9", "not an angle"),
        ("lat,lon\n48°75',9", "not an angle"),
        ("lat,lon\n48.5°30',9", "not an angle"),
        ("id,lat,lon\n1,12-05-20,9", "not an angle"),
        ("lat,lon (°W)\n48.5,-9", "negative in degrees west"),
        ("lat (rad),lon\n0.5,0.1", "not degrees"),
    ],
)
def test_degrees_that_contradict_themselves(owner, text, message):
    assert message in owner(text + "\n").told


def test_letters_beside_degrees_are_hemispheres_only_where_they_can_be(owner):
    assert first_is_at(owner("lon,lat,type\n9,48,S\n9,48.001,N\n").nodes, 48, 9)
    assert first_is_at(owner("lat,lon,side\n51,0.001,W\n51,0.001,E\n").nodes, 51, -0.001)


def test_degrees_minutes_and_seconds_under_their_initials(owner):
    text = "lat_d,lat_m,lat_s,lon_d,lon_m,lon_s\n48,30,36,9,15,0\n"
    assert first_is_at(owner(text).paste().nodes, 48.51, 9.25)


def test_each_of_two_positions_can_be_chosen_whole(owner):
    text = "X,Y,Easting,Northing\n1,2,30,40\n"
    assert [owner(text).paste(i).nodes.positions.tolist() for i in (0, 1)] == [[[1, 2]], [[30, 40]]]
    one_axis = owner("x,pos_x,b\n1,2,3\n", nodes={"columns": {"y": "b"}})
    assert one_axis.paste(1).nodes.positions.tolist() == [[2, 3]]


def test_a_sink_in_minutes_and_seconds(owner):
    scenario = owner("dms.csv", sink={"lat": "48°30'N", "lon": "9.25 W"}).scenario
    assert scenario.network.sinks[0] == tuple(scenario.network.nodes.table.positions[0])


def test_degrees_under_x_and_y_are_refused_with_both_orders(owner):
    assert size(owner("xy_degrees_3dp.csv").paste(0).nodes) == [151.2, 333.5]
    assert first_is_at(owner("xy_degrees_3dp.csv").paste(1).nodes, 8.512, 47.312)
    assert size(owner("xy_degrees_3dp.csv").paste(2).nodes) == [0.002, 0.003]


def test_a_region_in_degrees_may_also_be_a_room(owner):
    text = "x,y\n113.25,22.51\n114.75,23.02\n"
    assert len(owner(text).lines) == 2
    assert first_is_at(owner(text).paste(0).nodes, 22.51, 113.25)
    assert size(owner(text).paste(1).nodes) == [1.5, 0.51]


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b\n7,35.1001,-110.2001\n8,35.1003,-110.2004",
        "id,x (deg),y (deg)\n7,-110.2001,35.1001\n8,-110,35",
        "id,x,y\n7,35.1001°N,110.2001°W\n8,35°N,110°W",
        "7,35°6.006'N,110°12.006'W\n8,35°N,110°W",
        "7,35.1001,-110.2001\n8,35.1003,-110.2004",
    ],
)
def test_only_an_order_that_is_possible_is_offered(owner, text):
    nodes = owner(text + "\n").paste().nodes
    assert nodes.ids == ("7", "8") and first_is_at(nodes, 35.1001, -110.2001)


def test_the_headerless_sample_keeps_its_ids(owner):
    nodes = owner("id_lat_lon.csv").paste().nodes
    assert nodes.ids == ("11", "12", "13") and first_is_at(nodes, 35.1001, -110.2001)


@pytest.mark.parametrize(
    "text",
    [
        "Nr.,Ost,Nord\n1,30,20\n2,10,40",
        "Punkt,Ost,Nord\n1,30,20\n2,10,40",
        'Ost_km,"N ""true"": a_km"\n0.03,0.02\n0.01,0.04',
        "N,E\n20,30\n40,10",
        'rssi,true_y,true_x,placed\n-70,20,30,"May 5, 2020"\n-80,40,10,"May 6, 2020"',
        "7,30,20\n9,10,40",
        "7,30.0,20\n3,10,40\n5,0.5,1",
        "a 30 20\nb 10 40",
        "30,20,5\n10,40,5",
        "Lab,3\n1,30,20\n2,10,40\n3,10,40",
        "2\n30,20\n10,40\n10,40",
    ],
)
def test_following_each_first_line_finds_x_and_y(owner, text):
    asked = owner(text + "\n")
    for _ in range(2):
        if asked.told:
            asked.paste()
    assert asked.nodes.positions[:2].tolist() == [[30, 20], [10, 40]]


def test_whole_numbers_may_be_ids_or_x(owner):
    text = "10,20,5\n30,40,5\n"
    assert [owner(text).paste(choice).nodes.positions[0].tolist() for choice in (0, 1)] == [[20, 5], [10, 20]]


def test_a_map_that_is_not_to_scale(owner):
    assert size(owner("mercator_and_degrees.csv").paste(0).nodes) == [27.9, 33.42]
    assert size(owner("mercator_and_degrees.csv").paste(1).nodes) == [55.66, 66.79]


def test_a_second_position_that_agrees_or_is_the_sites(owner):
    assert owner("x,y,lat,lon\n0,0,60,10\n0,558,60,10.01\n").nodes.projection is None
    assert owner("x,y,lat,lon\n0,0,60.12345,10\n0,558,60.12345,10\n").nodes.projection is None
    assert owner("utm_easting,utm_northing,lat,lon\n0,0,60,10\n0,558,60,10.01\n").nodes.projection


def test_utm_names(owner):
    assert owner("utm_names.csv").nodes.positions[0].tolist() == [500_010, 5_400_000]


@pytest.mark.parametrize(
    "file", ["wkt.csv", "pair_cell.csv", "id;where;rate\n1;48.5, 9.25;4\n2;48.6, 9.3;4\n"]
)
def test_a_packed_position_is_named(owner, file):
    assert "the position is packed in one cell" in owner(file).told


def test_heights_matter_only_where_they_change_links(owner):
    sink = {"id": "sink"}
    assert "would break links" in owner("three_d.csv", sink=sink).told
    assert len(owner("three_d.csv", sink=sink).paste().nodes.ids) == 3
    assert not owner("three_d.csv", sink=sink, radio={"range": 161}).told
    assert not owner("x,y,altitude\n0,0,900\n40,0,920\n90,0,?\n").told
    listed = owner("0 0 0\n40 0 30\n", nodes={"columns": ["x", "y", "z"]})
    assert listed.lines == [("columns: [x, y, _]", "nodes")]


def test_the_header_that_pandas_writes_for_unnamed_columns(owner):
    assert [len(owner("pandas_nohead.csv").paste(choice).nodes.ids) for choice in (0, 1)] == [3, 4]
    assert owner(",0,1\n0,10,20\n1,30,20\n", nodes={"columns": ["id", "x", "y"]}).nodes.ids == ("0", "1")
    assert len(owner("0.0,1\n10.5,20\n30.5,20\n").nodes.ids) == 3


@pytest.mark.parametrize(("choice", "x"), [(0, 1.25), (1, 1250)])
def test_either_decimal_mark_can_be_pasted(owner, choice, x):
    assert owner("x;y\n1.250;2\n").paste(choice).nodes.positions[0, 0] == x
