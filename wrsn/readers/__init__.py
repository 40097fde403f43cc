"""Reading users' tables, and writing ours."""

from wrsn.readers.formats import companions
from wrsn.readers.reader import read_table
from wrsn.readers.table import Table
from wrsn.readers.writer import csv_bytes, write_csv

__all__ = ["Table", "companions", "csv_bytes", "read_table", "write_csv"]
