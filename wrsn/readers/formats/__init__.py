"""Which reader a file's suffix calls for, and the known formats that have none."""

import re
from collections.abc import Callable
from pathlib import Path

from wrsn.readers.formats.delimited import read_delimited
from wrsn.readers.formats.maps import SHAPEFILE_PARTS, SIGNATURES, read_geographic
from wrsn.readers.formats.matlab import read_matlab
from wrsn.readers.formats.simulators import POSITION, read_arff, read_cooja, read_ns2, read_tsplib
from wrsn.readers.formats.workbook import read_workbook
from wrsn.readers.source import Grid, TableFile

Reader = Callable[[TableFile], Grid]

WITH_SHEETS = (read_workbook, read_matlab, read_geographic)
_READERS: dict[str, Reader] = {
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
    ".mat": read_matlab,
    ".tsp": read_tsplib,
    ".csc": read_cooja,
    ".tcl": read_ns2,
    **dict.fromkeys(SIGNATURES, read_geographic),
}
_SAVE = "Save the table as .csv or .xlsx."
_EXPORT = "Export the positions as CSV, with the columns id, x and y."
_NOT_READ = {
    suffix: (name, remedy)
    for suffixes, name, remedy in (
        (".xls .xlsb", "Excel's binary workbooks", _SAVE),
        (".ods .numbers", "OpenDocument and Numbers spreadsheets", _SAVE),
        (".json .jsonl", "JSON files other than GeoJSON", _EXPORT),
        (".npy .npz", "NumPy's binary arrays", "Write the array with numpy.savetxt."),
        (".pkl .pickle .parquet .feather", "Pickle, Parquet and Feather files", "Write it with to_csv."),
        (".h5 .hdf5 .nc", "HDF5 and NetCDF files", _EXPORT),
        (".rds .rdata", "R's data files", "Write the table with write.csv."),
        (".fig", "MATLAB figures", "Save the positions with writematrix."),
        (".ini .ned", "OMNeT++ and Castalia configurations", _EXPORT),
        (".graphml .gml .gexf", "GraphML, GML and GEXF files", _EXPORT),
        (".xml .osm", "XML files other than KML, GPX and Cooja's", _EXPORT),
        (".dxf .dwg", "CAD drawings", _EXPORT),
        (".pdf .doc .docx", "PDF and Word documents", _SAVE),
        (".dbf .shx .prj", "a shapefile's other parts", "Name the .shp file."),
        (".zip .gz .7z .rar", "archives", "Unpack it, and name the file inside."),
    )
    for suffix in suffixes.split()
}
_ALSO_FOR_TABLES = (".ini", ".xml")  # without a tag or a setting, such a file is plain text
_HEAD = 1 << 16  # bytes in which a format is looked for where the suffix does not tell it


def reader_for(source: TableFile) -> Reader:
    suffix = source.path.suffix.lower()
    if suffix in _READERS:
        return _READERS[suffix]
    with source.path.open("rb") as file:
        head = file.read(_HEAD)
    if suffix == ".json" and b'"Feature' in head:
        return read_geographic
    only_a_table = suffix in _ALSO_FOR_TABLES and not (b"<" in head or b"=" in head)
    if suffix in _NOT_READ and not only_a_table:
        name, remedy = _NOT_READ[suffix]
        raise source.error(f"{name} are not read", remedy)
    # The scenes of ns-2 have no suffix of their own, and TSPLIB's relatives have many.
    if POSITION.search(head.decode("ascii", "ignore")):
        return read_ns2
    if b"\nNODE_COORD_SECTION" in head and not source.skip_rows:
        return read_tsplib
    return read_arff if re.search(rb"(?im)^@attribute\s", head) else read_delimited


def companions(path: Path) -> list[Path]:
    """The files that are read together with `path`."""
    if path.suffix.lower() != ".shp":
        return []
    case = str.upper if path.suffix.isupper() else str.lower
    return [part for suffix in SHAPEFILE_PARTS if (part := path.with_suffix(case(suffix))).is_file()]
