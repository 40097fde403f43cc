"""Points in GeoJSON, KML, GPX, GeoPackage and shapefiles, through pyogrio."""

import math
import re
import sqlite3
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

import numpy as np

from wrsn.common.limits import CHUNK, MAX_FILE_BYTES
from wrsn.common.wording import counted
from wrsn.errors import InputError, suggest
from wrsn.readers.cells import Stored
from wrsn.readers.formats.references import only_the_file, refers_elsewhere
from wrsn.readers.source import Grid, Row, TableFile, quoted

# GDAL picks a driver by content, so the content has to be what the suffix says.
SIGNATURES = {
    ".geojson": re.compile(rb"\s*\{"),
    ".kml": re.compile(rb"\s*<.*kml", re.DOTALL),
    ".gpx": re.compile(rb"\s*<.*gpx", re.DOTALL),
    ".kmz": re.compile(rb"\s*<.*kml", re.DOTALL),  # of the file inside
    ".gpkg": re.compile(rb"SQLite format 3\0"),
    ".shp": re.compile(rb"\0\0\x27\x0a"),
}
SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")
_NAMES = {
    ".geojson": "GeoJSON",
    ".kml": "KML",
    ".gpx": "GPX",
    ".kmz": "KML",
    ".gpkg": "GeoPackage",
    ".shp": "Shapefile",
}
_HEAD = 1 << 16
# What each feature has once, in the formats that GDAL reads through before it can count them.
_FEATURE = {".geojson": b'"geometry"', ".kml": b"<Placemark", ".kmz": b"<Placemark", ".gpx": b"<wpt"}
_GPX_PATHS = ("route_points", "track_points")
# How a placemark is drawn. Its `id` is a handle for styles, and its `Name` is what people see.
_KML_FIELDS = ("id", "altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon")
_POINT, _MULTIPOINT, _COLLECTION = 1, 4, 7  # in well-known binary
_START_OF_POINT = re.compile(rb"\x01\x01\0\0[\0\x80]")
_HAS_HEIGHT = 0x80000000
_DAMAGE = (RuntimeError, ValueError, LookupError, struct.error, sqlite3.Error, zipfile.BadZipFile, zlib.error)


class _Layer(NamedTuple):
    """The points of one map layer. Each record maps column names to cells, with the position first."""

    records: list[dict[str, str]]
    other_shapes: int


def read_geographic(source: TableFile) -> Grid:
    """Reads a map's points as the columns lon, lat and z, and then their attributes.

    With no coordinate system, the first are x, y and z.
    """
    suffix = source.path.suffix.lower().replace(".json", ".geojson")
    kind = _NAMES[suffix]
    try:
        import pyogrio
    except ImportError:
        raise source.error(f"{kind} files need pyogrio", 'Install it with pip install "wrsn[geo]".') from None

    if "!" in str(source.path.absolute()):
        raise source.error(
            "pyogrio takes the ! in this path for an archive's", "Rename the file or its folder."
        )
    remedy = "Export it again, or as CSV."
    if suffix == ".shp":
        remedy = "Keep its .shx, .dbf and .prj files beside it, or export it as CSV."
    unreadable = source.error(f"the file cannot be read as {kind}", remedy)
    try:
        # GDAL remarks on versions and schemas. A geometry that it gives up on is refused below.
        with warnings.catch_warnings(action="ignore"), only_the_file(), _unpacked(source) as (source, path):
            with path.open("rb") as file:
                head = file.read(_HEAD).removeprefix(b"\xef\xbb\xbf")
            if not SIGNATURES[suffix].match(head):
                raise unreadable
            features = _count(path.open("rb"), _FEATURE[suffix]) if suffix in _FEATURE else 0
            source.check_rows(features - source.skip_rows)
            if refers_elsewhere(path, kind, head):
                cause = "the file refers to another file or an address, which wrsn does not open"
                raise source.error(cause, "Export the points again in WGS 84 (EPSG:4326), or as CSV.")
            # With its driver's name before it, no other driver can claim a GeoJSON file.
            address = f"{'GeoJSON:' if kind == 'GeoJSON' else ''}{path.absolute()}"
            names = _wanted(source, pyogrio.list_layers(address)[:, 0].tolist(), kind)
            layers = {name: _read_layer(source, address, name, kind) for name in names}
    except InputError:
        raise
    except _DAMAGE as error:
        raise unreadable from error
    # GDAL passes over an entry whose type is missing or misspelled, without a word.
    lost = features - sum(len(layer.records) + layer.other_shapes for layer in layers.values())
    if kind == "GeoJSON" and lost > 0:
        cause = f"{counted(lost, 'entry', 'entries')} with a geometry cannot be read"
        raise source.error(cause, 'Give each "type": "Feature".')
    return _grid(source, layers, kind)


@contextmanager
def _unpacked(source: TableFile) -> Iterator[tuple[TableFile, Path]]:
    """The file to read. Of a KMZ that is one KML file, since GDAL would follow the links among them."""
    if source.path.suffix.lower() != ".kmz":
        yield source, source.path
        return
    with zipfile.ZipFile(source.path) as archive, TemporaryDirectory() as folder:
        parts = [part for part in archive.infolist() if part.filename.lower().endswith(".kml")]
        if sum(part.file_size for part in parts) > MAX_FILE_BYTES:
            cause = f"unpacked, the file is over the limit of {MAX_FILE_BYTES // 10**6} MB"
            raise source.error(cause, "Export only the nodes.")
        names = [part.filename for part in parts if _count(archive.open(part), b"Point>")]
        if source.sheet in names:
            names, source = [str(source.sheet)], replace(source, sheet=None)
        if len(names) > 1:
            raise source.several("files inside it hold points", names)
        (path := Path(folder, "doc.kml")).write_bytes(archive.read(names[0] if names else parts[0]))
        yield source, path


def _count(file: IO[bytes], mark: bytes) -> int:
    count, rest = 0, b""
    with file:
        while chunk := file.read(CHUNK):
            count += (rest + chunk).count(mark)
            rest = (rest + chunk)[1 - len(mark) :]
    return count


def _wanted(source: TableFile, names: list[str], kind: str) -> list[str]:
    if source.sheet is None:
        return [name for name in names if kind != "GPX" or name not in _GPX_PATHS]
    if str(source.sheet) not in names:
        raise source.error(
            f"there is no layer {quoted(str(source.sheet))}", suggest(str(source.sheet), names)
        )
    return [str(source.sheet)]


def _grid(source: TableFile, layers: dict[str, _Layer], kind: str) -> Grid:
    full = [name for name, layer in layers.items() if layer.records]
    if not full:
        remedy = "Export the nodes as points."
        if kind == "GPX":
            remedy = (
                f"Export waypoints, or for a track's points add {source.setting('sheet', 'track_points')}."
            )
        raise source.error("there are no points", remedy)
    # The layers of KML are only folders.
    if len(full) > 1 and kind != "KML":
        raise source.several("layers hold points", full)
    records = [record for name in full for record in layers[name].records]
    header = tuple(dict.fromkeys(name for record in records for name in record))
    source.check_cells(len(records) * len(header))
    rows = [
        Row(number, [record.get(name, "") for name in header]) for number, record in enumerate(records, 1)
    ]
    form = f"the points of {', '.join(map(quoted, full))} in a {kind} file"
    if others := sum(layer.other_shapes for layer in layers.values()):
        form += f"; {counted(others, 'line or area', 'lines or areas')} passed over"
    return Grid(rows[source.skip_rows :], form, header=header, located=True)


def _read_layer(source: TableFile, path: str, name: str, kind: str) -> _Layer:
    from pyogrio import raw, read_info

    about = read_info(path, layer=name, encoding=source.encoding)
    source.check_rows(about["features"] - source.skip_rows)
    source.check_cells(about["features"] * len(about["fields"]))
    about, numbers, shapes, columns = raw.read(
        path, layer=name, encoding=source.encoding, return_fids=True, datetime_as_string=True
    )
    if shapes is None:
        return _Layer([], 0)
    source.check_rows(len(shapes) - source.skip_rows)
    fields = {field: column.tolist() for field, column in zip(about["fields"], columns, strict=True)}
    if kind == "KML":
        fields = {field: cells for field, cells in fields.items() if field not in _KML_FIELDS}
    if kind == "GeoJSON" and "id" not in fields and numbers.tolist() != list(range(len(numbers))):
        fields["id"] = numbers.tolist()  # GDAL keeps a feature's id apart if it is a whole number

    points = {index: point for index, shape in enumerate(shapes) if (point := _point(source, shape, index))}
    if not points:
        return _Layer([], len(shapes))
    axes, places = _located(np.array(list(points.values())), about["crs"])
    records = []
    for index, place in zip(points, places.tolist(), strict=True):
        record = dict(zip(axes, map(_text, place), strict=True))
        if not record["z"]:
            del record["z"]
        for field, cells in fields.items():
            if text := _text(cells[index]):
                record[f"{field} attribute" if field in record else field] = text
        records.append(record)
    return _Layer(records, len(shapes) - len(points))


def _point(source: TableFile, shape: bytes | None, index: int) -> tuple[float, ...] | None:
    """(x, y, z) from well-known binary, with NaN for what is missing, or None for a line or an area."""
    if shape is None:
        return math.nan, math.nan, math.nan
    order = "<" if shape[0] else ">"
    kind, count = struct.unpack_from(f"{order}II", shape, 1)
    plain = kind & ~_HAS_HEIGHT
    if plain == _MULTIPOINT or (plain == _COLLECTION and _START_OF_POINT.search(shape, 9)):
        if count != 1:
            cause = f"this feature has {count} {'points' if plain == _MULTIPOINT else 'shapes'}"
            raise source.error(cause, "Give each its own feature.", index + 1)
        return _point(source, shape[9:], index)
    if kind == _POINT:
        return *struct.unpack_from(f"{order}2d", shape, 5), math.nan
    return struct.unpack_from(f"{order}3d", shape, 5) if kind == _POINT | _HAS_HEIGHT else None


def _located(places: Any, system: str | None) -> tuple[tuple[str, ...], Any]:
    """The axes' names, and the places. A map's own units need not be true meters, so they become degrees."""
    from pyproj import CRS, Transformer

    if system is None:
        return ("x", "y", "z"), places
    if CRS(system).is_engineering:
        return ("x (m)", "y (m)", "z"), places * CRS(system).axis_info[0].unit_conversion_factor
    to_degrees = Transformer.from_crs(system, "EPSG:4326", always_xy=True)
    places[:, 0], places[:, 1] = to_degrees.transform(places[:, 0].tolist(), places[:, 1].tolist())
    return ("lon", "lat", "z"), places


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return Stored.of(value) if isinstance(value, int | float) else str(value).strip()
