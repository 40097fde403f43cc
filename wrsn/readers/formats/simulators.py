"""The files of other research tools: TSPLIB, Cooja, ns-2 and Weka."""

import csv
import math
import re
from itertools import takewhile
from xml.etree import ElementTree

from wrsn.readers.cells import Stored, is_number, to_number
from wrsn.readers.source import Grid, Row, TableFile
from wrsn.readers.text import read_lines

_SECTIONS = ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")


def read_tsplib(source: TableFile) -> Grid:
    """Reads a TSPLIB file as id, x, y and perhaps z.

    The types GEO and GEOM give id, lat and lon in degrees.
    """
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
    """Decimal degrees from TSPLIB's form, in which 38° 24′ is 38.24."""
    if not is_number(cell):
        return cell
    minutes, degrees = math.modf(to_number(cell))
    return Stored.of(degrees + minutes * 100 / 60)


def read_cooja(source: TableFile) -> Grid:
    """Reads a Cooja simulation as id, x, y and z, with a row for each mote."""
    rows: list[Row] = []
    try:
        with source.path.open("rb") as file:
            for _, element in ElementTree.iterparse(file):
                # Plug-ins refer to motes by elements of the same name, which have no interfaces.
                if element.tag == "mote" and element.find("interface_config") is not None:
                    rows.append(Row(len(rows) + 1, _cells(element)))
                    source.check_rows(len(rows))
                    element.clear()
    except (ElementTree.ParseError, LookupError) as error:
        cause = f"the file cannot be read as a Cooja simulation ({error})"
        raise source.error(cause, "Save it again from Cooja.") from None
    header = ("id", "x_m", "y_m", "z_m")
    if not any(row.cells[0] for row in rows):
        rows = [Row(number, [str(number), *cells[1:]]) for number, cells in rows]
    return Grid(rows[source.skip_rows :], "a Cooja simulation", header=header)


def _cells(mote: ElementTree.Element) -> list[str]:
    """The cells of one mote. A position is <x>1</x> and so on, or in newer files <pos x="1" y="2"/>."""
    found = {part.tag: part.text or "" for part in mote.iterfind("interface_config/*")}
    for position in mote.iterfind("interface_config/pos"):
        found |= position.attrib
    return [Stored(found.get(name, "").strip()) for name in ("id", "x", "y", "z")]


POSITION = re.compile(r"(?:^|;)[ \t]*\$(\S+)[ \t]+set[ \t]+([XYZ])_[ \t]+([^;\r\n]*)", re.MULTILINE)
_MOVEMENT = re.compile(r"\s*\$\S+\s+at\s.*(setdest|set\s+[XY]_)")
_ELEMENT = re.compile(r"(.*)\((.*)\)")


def read_ns2(source: TableFile) -> Grid:
    """Reads an ns-2 script as id, x, y and z. As in Tcl, a later line overrides an earlier one."""
    nodes: dict[str, Row] = {}
    moves = False
    # A node takes a line for each axis, and any number for its movement.
    for number, line in read_lines(source, a_row_a_line=False):
        moves = moves or _MOVEMENT.match(line) is not None
        for node, axis, value in POSITION.findall(line.partition("#")[0]):
            value = value.strip(' \t"')
            if "$" in node or not is_number(value):
                remedy = "Have the script print each position as a line like $node_(0) set X_ 10.0."
                raise source.error("this position is computed, and ns-2 scripts are not run", remedy, number)
            row = nodes.setdefault(node, Row(number, [node, "", "", ""]))
            row.cells[1 + "XYZ".index(axis)] = Stored(value)
            source.check_rows(len(nodes))
    if not nodes:
        raise source.error(
            "no line is like $node_(0) set X_ 10.0", "Name the ns-2 file that places the nodes."
        )

    elements = [found for node in nodes if (found := _ELEMENT.fullmatch(node))]
    if len(elements) == len(nodes) and len({found[1] for found in elements}) == 1:
        for row, found in zip(nodes.values(), elements, strict=True):
            row.cells[0] = found[2]
    # As a column, the movements are named among what is not read.
    header = ("id", "x_m", "y_m", "z_m", *(["movements"] if moves else []))
    return Grid(list(nodes.values()), "an ns-2 scene", header=header)


_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{)?""", re.IGNORECASE)


def read_arff(source: TableFile) -> Grid:
    """Reads a Weka file.

    A nominal attribute gets "(category)" after its name, since its values may look like numbers.
    """
    names, rows = [], []
    for number, line in read_lines(source, a_row_a_line=False):
        line = line.strip()
        if attribute := _ATTRIBUTE.match(line):
            names.append(attribute[1].strip("'\"") + (" (category)" if attribute[2] else ""))
        elif line and line[0] not in "@%":
            quote = '"' if '"' in line and "'" not in line else "'"
            [cells] = csv.reader(
                [line.replace("\t", ",")], quotechar=quote, escapechar="\\", skipinitialspace=True
            )
            if len(cells) != len(names) or line[0] == "{":
                cause = f"the row does not have a value for each of the {len(names)} attributes"
                raise source.error(cause, "Save the data as dense ARFF, or as CSV.", number)
            rows.append(Row(number, [cell.strip() for cell in cells]))
    return Grid(rows, "an ARFF file", header=tuple(names))
