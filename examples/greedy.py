"""A routing rule of your own: send to the neighbor that is nearest to a sink, if it is nearer than you are.

wrsn run examples/routing.yaml --plugin examples/greedy.py
"""

import numpy as np


class Greedy:
    def next_hops(self, view):
        to_sink = np.linalg.norm(view.places[:, None] - view.sinks, axis=2).min(axis=1)
        hops = np.full(len(view.positions), -1)  # -1 is a dead end, which wrsn routes around
        for node in np.flatnonzero(view.alive):
            nearer = [other for other in view.neighbors(node) if to_sink[other] < to_sink[node]]
            if nearer:
                hops[node] = min(nearer, key=lambda other: to_sink[other])
        return hops


ROUTERS = {"greedy": Greedy}
