"""The arrays of one run as the bytes that the store keeps: a NumPy .npz archive of bounded size."""

from io import BytesIO
from typing import Any

import numpy as np

Tables = dict[str, dict[str, np.ndarray]]

KEPT_ROWS = 500
_GROWING = ("visits", "legs")  # the other tables do not grow with the length of a run


def pack(tables: Tables) -> bytes:
    """An archive with a member "table/column" for each array, cut to the first visits and legs."""
    members: dict[str, Any] = {
        f"{table}/{column}": values[:KEPT_ROWS] if table in _GROWING else values
        for table, columns in tables.items()
        for column, values in columns.items()
    }
    archive = BytesIO()
    np.savez_compressed(archive, **members)
    return archive.getvalue()


def unpack(packed: bytes) -> Tables:
    tables: Tables = {}
    with np.load(BytesIO(packed), allow_pickle=False) as archive:
        for member in archive.files:
            table, column = member.split("/")
            tables.setdefault(table, {})[column] = archive[member]
    return tables
