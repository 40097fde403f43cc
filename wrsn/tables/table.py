"""A user's table, with every cell as it was typed."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wrsn.errors import InputError, Problem
from wrsn.tables.cells import is_number, to_number


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    names: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    rows: tuple[int, ...]

    def text(self, name: str) -> list[str]:
        return list(self.cells[self.names.index(name)])

    def is_numeric(self, name: str) -> bool:
        return all(map(is_number, self.text(name)))

    def numbers(self, name: str) -> NDArray[np.float64]:
        for row, cell in zip(self.rows, self.text(name), strict=True):
            if not is_number(cell):
                place = f"{self.path}, row {row}, column '{name}'"
                raise InputError(Problem(place, f"'{cell}' is not a number", "Write a number."))
        return np.array([to_number(cell) for cell in self.text(name)])
