"""A node file against the scenario's battery and radio."""

from collections.abc import Iterator

import numpy as np

from wrsn.common.arrays import INCLUSIVE, Floats
from wrsn.errors import Problem
from wrsn.readers.nodes.table import NodeTable
from wrsn.readers.source import capped, column_label

# Of more rows than this, only so many have their links counted: the highest, the lowest and some between.
_MOST_ROWS_COUNTED = 2000


def check_batteries(table: NodeTable, capacity: float, floor: float) -> list[Problem]:
    """What is wrong with the file's batteries, given the scenario's `capacity` and `floor` in J."""
    capacities = np.full(len(table.ids), capacity) if table.capacity is None else table.capacity

    def problem(row: int, ours: str, cause: str, remedy: str) -> Problem:
        remedy += f" To leave the column out, write {table.leave_out[ours]}."
        return Problem(table.place(row, ours), cause, remedy)

    def problems() -> Iterator[Problem]:
        for ours, joules in (("capacity", table.capacity), ("energy", table.energy)):
            if joules is None:
                continue
            for row in np.flatnonzero(joules <= floor).tolist():
                cause = f"{joules[row]:.12g} J is not above the floor of {floor:.12g} J, at which a node dies"
                remedy = (
                    "Write `floor: 0` under `battery`, or if the column is not in J, head it with its unit."
                )
                yield problem(row, ours, cause, remedy)
        if table.energy is not None:
            remedy = "Lower it, or raise the capacity."
            if table.capacity is None:
                remedy = f"Lower it, or write `capacity: {table.energy.max():.17g} J` under `battery`."
            for row in np.flatnonzero(table.energy > capacities).tolist():
                cause = f"{table.energy[row]:.12g} J is above the capacity of {capacities[row]:.12g} J"
                yield problem(row, "energy", cause, remedy)

    return capped(problems(), table.source)


def check_heights(table: NodeTable, radio_range: float) -> Iterator[Problem]:
    """Asks about heights that would put a link out of range."""
    if table.heights is not None and _changes_links(table.heights, radio_range):
        cause = (
            f"the model is flat, but these heights differ by {np.ptp(table.heights[:, 2]):.4g} m and would"
            f" break links at a range of {radio_range:g} m"
        )
        place = f"{table.source}, {column_label(table.headers['z'])}"
        yield Problem(place, cause, f"To accept a flat network, write {table.leave_out['z']}.")


def _changes_links(places: Floats, radio_range: float) -> bool:
    from scipy.spatial import KDTree

    if not np.ptp(places[:, 2]) or np.linalg.norm(np.ptp(places, axis=0)) <= radio_range:
        return False
    ranks = np.linspace(0, len(places) - 1, min(len(places), _MOST_ROWS_COUNTED)).round().astype(int)
    counted = places[places[:, 2].argsort()[ranks]]
    flat, solid = (
        KDTree(places[:, :axes]).count_neighbors(KDTree(counted[:, :axes]), radio_range * INCLUSIVE)
        for axes in (2, 3)
    )
    return bool(flat != solid)
