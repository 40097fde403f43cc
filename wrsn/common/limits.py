"""Limits, well above real use, past which input is refused at once instead of exhausting the machine."""

MAX_SCENARIO_BYTES = 1_000_000
MAX_NESTING = 20
MAX_VALUES = 200_000  # in a scenario file, with its aliases expanded
MAX_NODES = 1_000_000
MAX_LINKS = 40_000_000
MAX_SENSING_PAIRS = 20_000_000  # of a target and a node that senses it
MAX_TRACE_ROWS = 1_000_000
MAX_CHARGERS = 1000
MAX_RUNS = 1_000_000
SEED_LIMIT = 2**53  # a scenario's seeds are below this, so that a spreadsheet's floats hold them
MAX_EVENTS = 20_000_000
# Sizes of a nonzero quantity in SI. Products of a few of them still fit in a float.
SMALLEST, LARGEST = 1e-30, 1e18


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
