"""Limits on a table, far above real use."""

MAX_FILE_BYTES = 200_000_000
"""The size of a table file, and of a workbook once unpacked."""

MAX_CELLS = 20_000_000
"""Rows times columns."""

MAX_PROBLEMS = 20
"""How many faults of one table are listed."""
