"""What counts as a number in a cell."""

import re

_NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?")


def is_number(cell: str) -> bool:
    """Whether `cell` is a decimal number, with a point or a comma."""
    return _NUMBER.fullmatch(cell) is not None


def to_number(cell: str) -> float:
    """The value of a cell for which `is_number` holds."""
    return float(cell.replace(",", ".").replace("−", "-"))
