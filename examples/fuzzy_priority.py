"""A scheduler that ranks the nodes that ask by fuzzy rules on their time to live and their distance.

wrsn run examples/papers.yaml --plugin examples/genetic_tour.py --plugin examples/fuzzy_priority.py
"""

import numpy as np

from wrsn import Charge, Mamdani, Move, Until, Wait

THREE = {"low": (0, 0, 0.1, 0.5), "medium": (0.1, 0.5, 0.9), "high": (0.5, 0.9, 1, 1)}
PRIORITY = Mamdani(
    inputs={"life": THREE, "distance": THREE},
    output=THREE,
    rules={
        ("low", "low"): "high",
        ("low", "medium"): "high",
        ("low", "high"): "medium",
        ("medium", "low"): "medium",
        ("medium", "medium"): "medium",
        ("medium", "high"): "low",
        ("high", None): "low",
    },
)


class FuzzyPriority:
    def __init__(self, long_life=4 * 3600.0):
        self.long_life = long_life

    def decide(self, view):
        asking = np.setdiff1d(list(view.requests), view.claimed).astype(int)
        if not len(asking):
            return Wait(Until(request=True, handover=True))
        meters = view.travel.lengths(view.position, view.positions[asking])
        if meters.min() == 0:  # it has arrived
            return Charge(asking[meters.argmin()])
        priority = PRIORITY(life=view.time_to_live[asking] / self.long_life, distance=meters / meters.max())
        node = asking[priority.argmax()]
        return Move(view.positions[node], node)


SCHEDULERS = {"fuzzy-priority": FuzzyPriority}
