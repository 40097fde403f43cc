"""Limits on a table, far above real use."""

MAX_FILE_BYTES = 200_000_000
"""The size of a table file, and of a workbook once unpacked."""

MAX_CELLS = 20_000_000
"""Rows times columns."""

MAX_PROBLEMS = 20
"""How many faults of one table are listed."""

MAX_SHEET_COLUMNS = 16_384
"""The cells in one row of a workbook. Excel itself has no more."""

CHUNK = 1 << 20
"""How much of a file is held at a time while its size is measured."""
