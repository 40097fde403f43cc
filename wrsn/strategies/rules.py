"""The literature's rules for whom to charge next. Each picks one of the nodes that are asking, which
come oldest request first; that order also breaks ties."""

import math
from collections.abc import Callable

import numpy as np

from wrsn.network.arrays import Floats
from wrsn.strategies.view import View

# (view, the nodes that are asking, the joules that each node is charged to) -> node
Rule = Callable[[View, list[int], Floats], int]


def first_come(view: View, asking: list[int], targets: Floats) -> int:
    return asking[0]


def earliest_deadline(view: View, asking: list[int], targets: Floats) -> int:
    return min(asking, key=view.time_to_live.item)


def nearest(view: View, asking: list[int], targets: Floats) -> int:
    return asking[_distances(view, asking).argmin()]


def fewest_lost(view: View, asking: list[int], targets: Floats) -> int:
    """INMA. Another requester is lost if it dies before the charger can get to it from the one served."""
    places, life = view.positions[asking], view.time_to_live[asking]
    done = service_ends(view, asking, targets, _distances(view, asking) / view.speed)

    def harm(row: int) -> tuple[int, float]:
        lost = life < done[row] + np.hypot(*(places - places[row]).T) / view.speed
        return int(np.count_nonzero(lost)) - int(lost[row]), done[row]

    return asking[min(range(len(asking)), key=harm)]


def mixed_priority(view: View, asking: list[int], targets: Floats) -> int:
    """MTS: the least `Ps + Pt + log10(Ps Pt + 1)`, with ranks by distance and time to live from 1."""
    space, time = _ranks(_distances(view, asking)), _ranks(view.time_to_live[asking])
    return asking[(space + time + np.log10(space * time + 1)).argmin()]


def service_ends(view: View, nodes: list[int], targets: Floats, arrival: Floats) -> Floats:
    """Seconds from now until each node is charged, if the charger gets there `arrival` seconds from now."""
    drain = view.drain[nodes]
    missing, gain = targets[nodes] - view.energy[nodes] + drain * arrival, view.peak_power - drain
    return np.asarray(arrival + np.divide(missing, gain, out=np.full(len(nodes), math.inf), where=gain > 0))


def _distances(view: View, nodes: list[int]) -> Floats:
    return np.asarray(np.hypot(*(view.positions[nodes] - view.position).T))


def _ranks(values: Floats) -> Floats:
    """From 1, with equal values sharing the better rank."""
    return np.asarray(np.searchsorted(np.sort(values), values) + 1, dtype=float)


RULES: dict[str, Rule] = {
    "fcfs": first_come,
    "edf": earliest_deadline,
    "njnp": nearest,
    "inma": fewest_lost,
    "mts": mixed_priority,
}
