"""The node coordinates of a TSPLIB file."""

import math
from itertools import takewhile

from wrsn.tables.cells import Stored, is_number, to_number
from wrsn.tables.source import Grid, Row, TableFile
from wrsn.tables.text import read_lines

_SECTIONS = ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")


def read_tsplib(source: TableFile) -> Grid:
    """Columns id, x, y and perhaps z; for the types GEO and GEOM, id, lat and lon in decimal degrees."""
    lines = [(number, line.strip()) for number, line in read_lines(source) if line.strip()]
    start = next((index for index, (_, line) in enumerate(lines) if line.upper().startswith(_SECTIONS)), None)
    if start is None:
        raise source.error("there is no NODE_COORD_SECTION", "Use a TSPLIB file that has coordinates.")
    pairs = (line.upper().partition(":") for _, line in lines[:start])
    keys = {key.strip(): value.strip() for key, _, value in pairs}
    section = takewhile(lambda line: not _ends_section(line[1].upper()), lines[start + 1 :])
    rows = [Row(number, line.split()) for number, line in section]
    if keys.get("DIMENSION", str(len(rows))) != str(len(rows)):
        cause = f"DIMENSION is {keys['DIMENSION']}, but {len(rows)} nodes follow"
        raise source.error(cause, "Restore the missing rows, or correct DIMENSION.")
    kind = keys.get("EDGE_WEIGHT_TYPE", "")
    if kind == "GEO":
        rows = [Row(number, [cells[0], *map(_degrees, cells[1:])]) for number, cells in rows]
        return Grid(rows, "a TSPLIB file in degrees and minutes", " ", header=("id", "lat", "lon"))
    if kind == "GEOM":
        return Grid(rows, "a TSPLIB file in degrees", " ", header=("id", "lat", "lon"))
    header = ("id", "x", "y", "z") if kind.endswith("3D") else ("id", "x", "y")
    return Grid(rows, "a TSPLIB file", " ", header=header)


def _ends_section(line: str) -> bool:
    return line == "EOF" or "_SECTION" in line


def _degrees(cell: str) -> str:
    """TSPLIB writes 38° 24′ as 38.24."""
    if not is_number(cell):
        return cell
    minutes, degrees = math.modf(to_number(cell))
    return Stored.of(degrees + minutes * 100 / 60)
