"""Positions from map programs, other simulators and workbooks."""

import json
import re
import sqlite3
import struct
import sys
import zipfile
from contextlib import closing

import numpy as np
import openpyxl
import pyogrio
import pytest
from pyogrio import raw
from scipy.io import savemat

import wrsn

THREE = [[10, 20], [30, 20], [10, 40]]


def write_points(path, places, crs, **options):
    shapes = np.array([struct.pack("<BIdd", 1, 1, *place) for place in places], dtype=object)
    columns = [np.array(list("abc"[: len(places)]), dtype=object), np.arange(len(places)) + 1.5]
    raw.write(path, shapes, columns, ["name", "energy_kj"], geometry_type="Point", crs=crs, **options)
    return path


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"


def feature(kind, coordinates, properties=None, **more):
    geometry = kind and {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties or {}, **more}


@pytest.mark.parametrize("name", ["points.geojson", "points.kml", "points.gpx"])
def test_map_files(owner, name):
    nodes = owner(name).nodes
    assert nodes.ids == ("a", "b")
    assert nodes.positions[0].tolist() == pytest.approx(nodes.projection.to_meters(46.2, 7.1))


def test_a_shapefile_in_web_mercator_gives_true_meters_and_is_copied_whole(owner, tmp_path):
    places = [(1113194.91, 8399737.89), (1113250.57, 8399804.68)]
    mine = owner(write_points(tmp_path / "n.shp", places, "EPSG:3857"))
    assert np.ptp(mine.nodes.positions, axis=0) == pytest.approx([27.9, 33.42], rel=1e-3)
    assert (mine.nodes.ids, mine.nodes.energy.tolist()) == (("a", "b"), [1500, 2500])
    assert tmp_path / "n.dbf" in mine.scenario.inputs()
    copy = wrsn.load(mine.scenario.write_resolved(tmp_path / "out"))
    assert copy.identity() == mine.scenario.identity()

    (tmp_path / "n.prj").unlink()
    assert owner(tmp_path / "n.shp").nodes.positions.tolist() == list(map(list, places))
    (tmp_path / "n.shx").unlink()
    assert "Keep its .shx" in owner(tmp_path / "n.shp").told


def test_each_layer_of_a_geopackage_can_be_chosen(owner, tmp_path):
    write_points(tmp_path / "n.gpkg", [(7, 46)], "EPSG:4326", layer="old")
    path = write_points(tmp_path / "n.gpkg", [(7, 46), (7.001, 46)], "EPSG:4326", layer="Bob's")
    assert [len(owner(path).paste(choice).nodes.ids) for choice in (0, 1)] == [1, 2]


def test_geojson_with_a_boundary_numbered_features_and_repeated_coordinates(owner):
    text = collection(
        feature("LineString", [[7, 46], [8, 46]], id=1),
        feature("Point", [7, 46], {"lat": 46, "x": 3, "y": 4}, id=17),
        feature("MultiPoint", [[7.0003, 46]], {"lat": 46, "x": 9, "y": 4}, id=18),
    )
    nodes = owner(text, "n.json").nodes
    assert nodes.ids == ("17", "18") and "1 line or area passed over" in nodes.reading[0]
    assert np.ptp(nodes.positions[:, 0]) == pytest.approx(23.24, abs=0.01)


def test_a_point_in_a_collection_is_not_passed_over_as_a_line(owner):
    def mixed(*shapes):
        grouped = {"type": "GeometryCollection", "geometries": [shape["geometry"] for shape in shapes]}
        return owner(collection(POINT, POINT | {"geometry": grouped}), "n.geojson")

    line = feature("LineString", [[7, 46], [8, 46]])
    assert [len(mixed(*shapes).nodes.ids) for shapes in ([POINT], [line, line])] == [2, 1]
    assert "row 2: this feature has 2 shapes" in mixed(line, POINT).told


def test_the_folders_of_kml_are_read_together_and_its_heights_count(owner):
    folder = "<Folder><name>{0}</name><Placemark><name>{0}</name><Point><coordinates>7,46,{1}</coordinates></Point></Placemark></Folder>"  # noqa: E501
    mine = owner(
        f"<kml><Document>{folder.format('a', 0)}{folder.format('b', 90)}</Document></kml>\n", "n.kml"
    )
    assert "would break links" in mine.told
    assert mine.paste().nodes.ids == ("a", "b")


def test_a_packed_kml_file_and_the_limit_on_features(owner, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "n.kmz", "w") as archive:
        archive.write(owner("points.kml").folder / "points.kml", "doc.kml")
    assert owner(tmp_path / "n.kmz").nodes.ids == ("a", "b")
    monkeypatch.setattr("wrsn.readers.nodes.reader.MAX_NODES", 1)
    monkeypatch.delattr("pyogrio.list_layers")
    for file in (tmp_path / "n.kmz", "points.kml", "points.gpx", "points.geojson"):
        assert "over the limit" in owner(file).told


def test_a_packed_kml_file_with_points_in_two_parts(owner, tmp_path):
    mark = "<Placemark><name>{}</name><Point><coordinates>7,46</coordinates></Point></Placemark>"
    link = "<NetworkLink><Link><href>files/inner.kml</href></Link></NetworkLink>"
    with zipfile.ZipFile(tmp_path / "n.kmz", "w") as archive:
        archive.writestr(
            "doc.kml", f"<kml><Document>{link}{''.join(map(mark.format, 'abc'))}</Document></kml>"
        )
        archive.writestr("files/inner.kml", f"<kml><Document>{mark.format('d')}</Document></kml>")
    assert [owner(tmp_path / "n.kmz").paste(choice).nodes.ids for choice in (0, 1)] == [tuple("abc"), ("d",)]


def test_a_local_system_in_feet(owner, tmp_path):
    system = 'LOCAL_CS["Site",LOCAL_DATUM["Site",0],UNIT["foot",0.3048],AXIS["X",EAST],AXIS["Y",NORTH]]'
    nodes = owner(write_points(tmp_path / "n.shp", [(0, 0), (100, 50)], system)).nodes
    assert nodes.positions[1] == pytest.approx([30.48, 15.24])


def test_a_damaged_feature_is_not_lost_in_silence(owner):
    text = collection(feature("Point", [7, 46]), feature("Point", [7, 46.001], type="Feture"))
    assert "1 entry with a geometry cannot be read" in owner(text, "n.geojson").told


@pytest.mark.parametrize("name", ["节点 1.geojson", "a#b?c;d.geojson"])
def test_a_map_files_name_is_only_a_name(owner, name):
    assert owner(collection(feature("Point", [7, 46])), name).nodes.ids == ("0",)


def test_the_attributes_of_kml(owner):
    data = '<ExtendedData><Data name="energy_kj"><value>2</value></Data></ExtendedData>'
    mark = f"<Placemark>{data}<Point><coordinates>7,46</coordinates></Point></Placemark>"
    assert owner(f"<kml><Document>{mark}</Document></kml>\n", "n.kml").nodes.energy.tolist() == [2000]


def test_a_track_is_read_only_on_request(owner):
    track = '<gpx version="1.1"><trk><trkseg><trkpt lat="46" lon="7"/><trkpt lat="46" lon="7.001"/></trkseg></trk></gpx>'  # noqa: E501
    assert len(owner(track + "\n", "n.gpx").paste().nodes.ids) == 2


LINK = {"type": "link", "properties": {"href": "n.crs", "type": "proj4"}}
POINT = feature("Point", [7, 46])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n.geojson", json.dumps({"type": "FeatureCollection", "features": [POINT], "crs": LINK})),
        ("n.json", collection(POINT | {"geometry": POINT["geometry"] | {"CRS": LINK}})),
        ("n.geojson", json.dumps(POINT | {"crs": LINK}).replace("link", "\\u004cink")),
        ("n.geojson", json.dumps(POINT | {"crs": {"type": "name", "properties": {"name": "+init=./n:1"}}})),
        ("n.kml", '<OGRVRTDataSource><OGRVRTLayer name="kml"/></OGRVRTDataSource>'),
        ("n.kml", "<OGRWFSDataSource><!-- kml --></OGRWFSDataSource>"),
        ("n.gpx", '<gpx xmlns:gml="http://www.opengis.net/gml"/>'),
    ],
)
def test_gdal_never_sees_a_file_that_refers_to_another(owner, monkeypatch, name, text):
    monkeypatch.delattr("pyogrio.list_layers")
    assert "refers to another file" in owner(text + "\n", name).told


def test_nor_a_grid_file_or_a_virtual_table(owner, tmp_path, monkeypatch):
    monkeypatch.delattr("pyogrio.list_layers")
    write_points(tmp_path / "n.shp", [(7, 46)], "EPSG:4326")
    system = (tmp_path / "n.prj").read_text()
    (tmp_path / "n.prj").write_text(system.replace("]]", '],EXTENSION["PROJ4_GRIDS","n.gsb"]]', 1))
    with closing(sqlite3.connect(write_points(tmp_path / "n.gpkg", [(7, 46)], "EPSG:4326"))) as package:
        package.execute("CREATE VIRTUAL TABLE other USING fts5(text)")
    for name in ("n.shp", "n.gpkg"):
        assert "refers to another file" in owner(tmp_path / name).told


def test_links_that_are_only_text_or_are_not_followed(owner, tmp_path):
    text = collection(feature("Point", [7, 46], {"type": "link", "name": "model=Z1"}))
    assert owner(text, "n.geojson").nodes.ids == ("model=Z1",)
    mark = "<Placemark><name>{}</name><Point><coordinates>7,46</coordinates></Point></Placemark>"
    (tmp_path / "other.kml").write_text(f"<kml><Document>{mark.format('b')}</Document></kml>")
    link = "<NetworkLink><Link><href>other.kml</href></Link></NetworkLink>"
    assert owner(f"<kml><Document>{link}{mark.format('a')}</Document></kml>\n", "n.kml").nodes.ids == ("a",)


def test_downloads_and_side_files_are_off_only_while_a_map_is_read(owner, monkeypatch):
    online, seen, list_layers = [True], [], pyogrio.list_layers
    monkeypatch.setattr("pyproj.network.is_network_enabled", lambda: online[-1])
    monkeypatch.setattr("pyproj.network.set_network_enabled", online.append)

    def note():
        seen.append((online[-1], pyogrio.get_gdal_config_option("GDAL_PAM_ENABLED")))

    monkeypatch.setattr("pyogrio.list_layers", lambda path: note() or list_layers(path))
    assert owner("points.geojson").nodes.ids == ("a", "b")
    note()
    assert seen == [(False, False), (True, None)]


def test_without_the_extra(owner, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    assert 'pip install "wrsn[geo]"' in owner("points.kml").told


@pytest.mark.parametrize("name", ["n.ini", "n.xml"])
def test_a_plain_table_under_another_formats_suffix(owner, name):
    assert owner("10 20\n30 20\n10 40\n", name).nodes.positions.tolist() == THREE


def test_other_simulators(owner):
    assert owner("cooja.csc").nodes.positions.tolist() == owner("ns2.tcl").nodes.positions.tolist() == THREE
    assert (owner("cooja.csc").nodes.ids, owner("ns2.tcl").nodes.ids) == (("1", "2", "3"), ("0", "1", "2"))
    newer = (
        '<simconf><simulation><motetype><mote><interface_config>Position<pos x="1.250" y="2"/>'
        "</interface_config><interface_config><id>7</id></interface_config></mote></motetype></simulation>"
        "<plugin><mote>0</mote></plugin></simconf>\n"
    )
    nodes = owner(newer, "n.csc").nodes
    assert (nodes.ids, nodes.positions.tolist()) == (("7",), [[1.25, 2]])


def test_an_ns2_scene_is_known_by_its_lines(owner):
    text = "# $n0 set X_ 99\n$n0 set X_ 5; $n0 set Y_ 2 ;# the first\n$n0 set X_ 1\n"
    nodes = owner(text, "scen-20").nodes
    assert (nodes.ids, nodes.positions.tolist()) == (("n0",), [[1, 2]])
    moving = owner(text + '$ns_ at 2.0 "$n0 setdest 5 5 1"\n', "scen-20")
    assert "movements" in moving.nodes.unread


@pytest.mark.parametrize(
    ("file", "name", "message"),
    [
        ("castalia.ini", "", "Castalia configurations are not read. Export"),
        ("formula_rows.xlsx", "", "row 5, column 'x': the cell is a formula with no saved value. Open"),
        ("zh_gbk.csv", "", "cp1252 (Western Europe and the Americas), cp932 (Japanese), cp949 (Korean), gbk"),
        ("$node_($i) set X_ [expr $i * 5]\n", "n.tcl", "row 1: this position is computed"),
        ("$node_(0) set X_ 5\n", "n.tcl", "column 'y_m': the cell is empty"),
        ("<simconf>\n", "n.csc", "cannot be read as a Cooja simulation"),
        ('[{"x": 1}]\n', "n.json", "JSON files other than GeoJSON"),
        ("x,y\n1,2\n", "n.geojson", "cannot be read as GeoJSON"),
        ('{"type": "FeatureCollection", "features": [\n', "n.geojson", "cannot be read as GeoJSON"),
        (collection(feature("Point", [7, 46]), feature(None, None)), "n.geojson", "row 2, column 'lon'"),
        (collection(feature("MultiPoint", [[7, 46], [7, 47]])), "n.geojson", "has 2 points"),
        (collection(), "n.geojson", "no points"),
        (collection(), "new!.geojson", "Rename the file"),
    ],
)
def test_refusals(owner, file, name, message):
    assert message in owner(file, name).told


def workbook(path, rows, value="<v/>"):
    """`value` is the XML of every formula's result, which openpyxl does not write."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, re.sub("<v ?/>|<v></v>", value, text))
    return path


def test_formulas_count_once_they_have_values(owner, tmp_path):
    rows = [["x", "y"], [1, 2], ["=A2+6", "=B2+5"]]
    saved = workbook(tmp_path / "n.xlsx", rows, value="<v>7</v>")
    assert owner(saved).nodes.positions.tolist() == [[1, 2], [7, 7]]
    assert "no saved value" in owner(workbook(tmp_path / "n.xlsx", rows, value="<v>0</v>")).told
    unused = workbook(tmp_path / "n.xlsx", [["x", "y", "distance"], [1, 2, "=A2+B2"]])
    assert owner(unused).nodes.positions.tolist() == [[1, 2]]


def test_positions_that_are_formatted_as_kilometers(owner, tmp_path):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [0.2, 1.234]):
        book.active.append(row)
    for cell in book.active[2]:
        cell.number_format = '0.0 "km"'
    book.save(tmp_path / "n.xlsx")
    assert owner(tmp_path / "n.xlsx").nodes.positions.tolist() == [[200, 1234]]


def test_each_sheet_can_be_chosen(owner, tmp_path):
    book = openpyxl.Workbook()
    for x, title in enumerate(["Bob's #1", "2020", "1", "no"]):
        sheet = book.create_sheet(title)
        sheet.append(["x", "y"])
        sheet.append([x, 5])
    book.save(tmp_path / "n.xlsx")
    assert [owner(tmp_path / "n.xlsx").paste(x).nodes.positions[0, 0] for x in range(4)] == [0, 1, 2, 3]


def test_a_matlab_vector_beside_the_matrix_is_not_lost_in_silence(owner, tmp_path):
    savemat(tmp_path / "n.mat", {"pos": np.array(THREE), "E": np.ones(3)})
    mine = owner(tmp_path / "n.mat")
    assert "may be the table: pos, E" in mine.told
    assert mine.paste().nodes.positions.tolist() == THREE


def test_each_nested_matlab_table_can_be_chosen(owner, tmp_path):
    savemat(tmp_path / "n.mat", {"net": {"old": np.ones((2, 2)), "new": np.array(THREE)}})
    assert owner(tmp_path / "n.mat").paste(1).nodes.positions.tolist() == THREE
