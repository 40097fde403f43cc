"""Reading users' tables, and writing ours."""

from wrsn.tables.formats import companions
from wrsn.tables.reader import read_table
from wrsn.tables.table import Table
from wrsn.tables.writer import csv_bytes, write_csv

__all__ = ["Table", "companions", "csv_bytes", "read_table", "write_csv"]
