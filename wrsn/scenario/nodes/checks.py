"""A node file against the scenario's battery and radio."""

from collections.abc import Iterator

import numpy as np

from wrsn.arrays import INCLUSIVE, Floats
from wrsn.errors import Problem
from wrsn.scenario.nodes.table import NodeTable
from wrsn.tables.source import capped

# Of more rows than this, only so many have their links counted: the highest, the lowest and some between.
_MOST_ROWS_COUNTED = 2000


def check_batteries(table: NodeTable, capacity: float, floor: float) -> list[Problem]:
    """What is wrong with the file's batteries, given the scenario's `capacity` and `floor` in J."""
    capacities = np.full(len(table.ids), capacity) if table.capacity is None else table.capacity

    def problems() -> Iterator[Problem]:
        for ours, joules in (("capacity", table.capacity), ("energy", table.energy)):
            if joules is None:
                continue
            for row in np.flatnonzero(joules <= floor).tolist():
                cause = f"{joules[row]:.12g} J is not above the floor of {floor:.12g} J, at which a node dies"
                remedy = (
                    "Lower the floor, as with `floor: 0` under `battery`, or if the column is not in J, put"
                    " its unit in the header."
                )
                yield Problem(table.place(row, ours), cause, remedy)
        if table.energy is not None:
            remedy = "Lower it, or raise the capacity."
            if table.capacity is None:
                remedy = f"Lower it, or write `capacity: {table.energy.max():.17g} J` under `battery`."
            for row in np.flatnonzero(table.energy > capacities).tolist():
                cause = f"{table.energy[row]:.12g} J is above the capacity of {capacities[row]:.12g} J"
                yield Problem(table.place(row, "energy"), cause, remedy)

    return capped(problems(), table.source)


def doubts_about(table: NodeTable, radio_range: float) -> list[Problem]:
    """What the file's owner should know before trusting the results."""
    heights = table.heights
    if heights is None or not _changes_links(heights.places, radio_range):
        return list(table.doubts)
    cause = (
        f"heights are ignored, though they differ by {np.ptp(heights.places[:, 2]):.4g} m and would break"
        f" links at a range of {radio_range:g} m"
    )
    return [*table.doubts, Problem(heights.column, cause, f"To accept a flat network, write {heights.line}.")]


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
