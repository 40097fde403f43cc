"""Networks that are made to fit a random schedule, so that it only just keeps them alive.

A random schedule on a random network stays far below any bound, and so would not show a wrong one.
"""

import itertools

import numpy as np

from tests.worlds import by_hand, play
from wrsn import Charge, Move, Refill, Until

HORIZON, LONGEST_STAY = 20_000, 300
WATTS = 5
HOME = -1


class Rounds:
    """Each charger repeats a list of (node or HOME, seconds). It takes no notice of the nodes' batteries."""

    def __init__(self, rounds):
        self._rounds = [itertools.cycle(stays) for stays in rounds]
        self._next = [next(stays) for stays in self._rounds]
        self._charging = {}
        self.charges = []  # node, start and end

    def __call__(self):
        return self

    def decide(self, view):
        me = view.charger
        if (begun := self._charging.pop(me, None)) and view.ended_by != "forced_refill":
            self.charges.append((*begun, view.now))
        node, seconds = self._next[me]
        if node != HOME and tuple(view.positions[node]) != tuple(view.position):
            return Move(view.positions[node])
        self._next[me] = next(self._rounds[me])
        if node == HOME:
            return Refill()
        self._charging[me] = node, view.now
        return Charge(node, Until(time=view.now + seconds))


def planted(folder, seed):
    """A scenario, and a scheduler under which no node of it dies."""
    rng = np.random.default_rng(seed)
    positions, chargers = _positions(rng), _chargers(rng)
    count, keys = len(positions), {f"chargers.{key}": value for key, value in chargers.items()}
    rounds = [_round(rng, positions, share) for share in np.array_split(np.arange(count), chargers["count"])]
    nodes = {"x_m": positions[:, 0], "y_m": positions[:, 1], "drain": np.zeros(count)}
    keys |= {"horizon": HORIZON, "network.routing": "direct"}
    play(by_hand(folder, nodes, keys | {"horizon": HORIZON + LONGEST_STAY}), rehearsal := Rounds(rounds))

    fitted = np.array([_fitted(rng, node, rehearsal.charges) for node in range(count)])
    nodes |= dict(zip(("drain", "energy", "capacity"), fitted.T, strict=True))
    return by_hand(folder, nodes, keys), Rounds(rounds)


def _positions(rng):
    """In groups, of which some are a single point, and one may be at the depot."""
    centers = rng.uniform(-40, 40, (rng.integers(1, 5), 2))
    centers[0] *= rng.random() < 0.7
    spreads = rng.choice([0, 1e-6, 1e-3, 1, 10, 10], len(centers))
    group = np.sort(rng.integers(len(centers), size=rng.integers(3, 10)))
    return centers[group] + rng.uniform(-1, 1, (len(group), 2)) * spreads[group, None]


def _chargers(rng):
    keys = {"count": int(rng.choice([1, 1, 2, 3])), "speed": float(rng.choice([0.5, 2]))}
    if rng.random() < 0.6:
        keys |= {"capacity": rng.uniform(500, 3000), "move_cost": float(rng.choice([0, 1, 3]))}
        keys |= {"refill": [10, 100, "30 s"][rng.integers(3)], "hover": float(rng.choice([0, 0, 2]))}
        keys |= {"power": 8} if rng.random() < 0.3 else {}
    return keys


def _round(rng, positions, own):
    """Its own nodes in order, at times with a return to one node in between, and a call at the depot."""
    stays, hub = [], int(rng.integers(len(positions)))
    returns, longest = rng.choice([0, 0, 0.4]), rng.choice([100, LONGEST_STAY])
    for node in own.tolist():
        stays += [node, hub] if rng.random() < returns else [node]
    stays += [HOME] if rng.random() < 0.2 else []
    return [(node, rng.uniform(0.2, 1) * longest) for node in stays]


def _fitted(rng, node, charges):
    """A drain that about uses up what the node gets, and the least energy and capacity that then do."""
    spans = np.minimum([charge[1:] for charge in charges if charge[0] == node], HORIZON).reshape(-1, 2)
    times = np.unique([0, HORIZON, *spans.ravel()])
    received = WATTS * (np.clip(times[:, None], spans[:, 0], spans[:, 1]) - spans[:, 0]).sum(axis=1)
    drain = (received[-1] + 1) / HORIZON * rng.choice([1, 1.02])
    deficit = drain * times - received
    return drain, deficit.max() + 1e-5, (deficit - np.minimum.accumulate(deficit)).max() + 1e-5
