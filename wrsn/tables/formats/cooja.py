"""The motes of a simulation of Contiki's Cooja."""

from xml.etree import ElementTree

from wrsn.tables.cells import Stored
from wrsn.tables.source import Grid, Row, TableFile


def read_cooja(source: TableFile) -> Grid:
    """Columns id, x, y and z, with a row for each mote."""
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
    """A position is <x>1</x> and so on, or in newer files <pos x="1" y="2"/>."""
    found = {part.tag: part.text or "" for part in mote.iterfind("interface_config/*")}
    for position in mote.iterfind("interface_config/pos"):
        found |= position.attrib
    return [Stored(found.get(name, "").strip()) for name in ("id", "x", "y", "z")]
