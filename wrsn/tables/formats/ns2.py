"""The starting positions in an ns-2 scene, which ns-3 reads too."""

import re

from wrsn.tables.cells import Stored, is_number
from wrsn.tables.source import Grid, Row, TableFile
from wrsn.tables.text import read_lines

POSITION = re.compile(r"(?:^|;)[ \t]*\$(\S+)[ \t]+set[ \t]+([XYZ])_[ \t]+([^;\r\n]*)", re.MULTILINE)
_MOVEMENT = re.compile(r"\s*\$\S+\s+at\s.*(setdest|set\s+[XY]_)")
_ELEMENT = re.compile(r"(.*)\((.*)\)")


def read_ns2(source: TableFile) -> Grid:
    """Columns id, x, y and z. As in Tcl, a later line overrides an earlier one."""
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
