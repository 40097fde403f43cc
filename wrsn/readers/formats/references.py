"""Keeping GDAL and PROJ from other files and addresses than the map file itself."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

# GDAL picks a driver by a file's first bytes. These marks call the drivers that follow references.
_OTHER_DRIVERS = re.compile(
    rb"<OGRVRT|<OGRWFS|WFS_Capabilities|opengis\.net/gml"
    rb"|pds\.nasa\.gov|PDS_VERSION_ID|LBLSIZE|gdal_streamed_alg"
)
# How a coordinate system names a file. Web Mercator is often given the grid @null, which is none.
_SYSTEM_FILE = re.compile(
    r"PARAMETERFILE|PROJ4_GRIDS|(grids|init|file|model)\s*=(?!@null[\s\"])", re.IGNORECASE
)
_SPATIAL_INDEX = re.compile(r'CREATE VIRTUAL TABLE ("[^"]+"|\w+) USING rtree ?\(', re.IGNORECASE)


@contextmanager
def only_the_file() -> Iterator[None]:
    """Keeps GDAL from reading an .aux.xml file beside the map, and PROJ from downloading grids."""
    from pyogrio import get_gdal_config_option, set_gdal_config_options
    from pyproj.network import is_network_enabled, set_network_enabled  # type: ignore[attr-defined]

    side_files, online = get_gdal_config_option("GDAL_PAM_ENABLED"), is_network_enabled()
    set_gdal_config_options({"GDAL_PAM_ENABLED": False})
    set_network_enabled(False)
    try:
        yield
    finally:
        set_gdal_config_options({"GDAL_PAM_ENABLED": side_files})
        set_network_enabled(online)


def refers_elsewhere(path: Path, kind: str, head: bytes) -> bool:
    """Whether a map file points to another file or address.

    `head` is its start. Raises ValueError or sqlite3.Error for a damaged one.
    """
    if kind == "GeoJSON":
        return _in_geojson(path)
    if kind == "GeoPackage":
        return _in_geopackage(path)
    if kind == "Shapefile":
        systems = (path.with_suffix(suffix) for suffix in (".prj", ".PRJ"))
        return any(_SYSTEM_FILE.search(file.read_text("latin-1")) for file in systems if file.is_file())
    return _OTHER_DRIVERS.search(head) is not None


def _in_geojson(path: Path) -> bool:
    """Whether a GeoJSON file has a `crs` of the type link, which GDAL would fetch.

    Each geometry may have one too.
    """
    found = []

    def look_at(pairs: list[tuple[str, Any]]) -> str:
        """Looks at one JSON object, and keeps only its own texts."""
        members = [(key.lower(), value) for key, value in pairs if isinstance(value, str)]
        kinds = [value.lower() for key, value in members if key.startswith("type")]
        details = [value for key, value in members if key.startswith("properties")]
        if details and any(kind.startswith(("link", "url")) for kind in kinds):
            found.append(True)
        elif any(kind.startswith("name") for kind in kinds):
            found.append(any(map(_SYSTEM_FILE.search, details)))
        return " ".join(value for key, value in members if key.startswith("name"))

    # Every byte is a letter of Latin-1, and only ASCII matters here.
    text = path.read_text("latin-1").removeprefix("\xef\xbb\xbf")
    json.loads(text, object_pairs_hook=look_at, strict=False)
    return any(found)


def _in_geopackage(path: Path) -> bool:
    """Whether a GeoPackage has a virtual table, which may stand for any file."""
    with closing(sqlite3.connect(f"file:{quote(str(path))}?mode=ro", uri=True)) as package:
        virtual = package.execute("SELECT sql FROM sqlite_master WHERE type = 'table' AND NOT rootpage")
        if not all(_SPATIAL_INDEX.match(statement) for (statement,) in virtual):
            return True
        return any(
            _SYSTEM_FILE.search(str(row)) for row in package.execute("SELECT * FROM gpkg_spatial_ref_sys")
        )
