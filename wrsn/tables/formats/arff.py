"""Weka's ARFF files."""

import csv
import re

from wrsn.tables.source import Grid, Row, TableFile
from wrsn.tables.text import read_lines

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{)?""", re.IGNORECASE)


def read_arff(source: TableFile) -> Grid:
    """A nominal attribute has "(category)" after its name, since its values may look like numbers."""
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
