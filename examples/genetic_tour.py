"""A scheduler that breeds its next tour: an order of needy nodes, and a partial charge for each.

wrsn run examples/papers.yaml --plugin examples/genetic_tour.py --plugin examples/fuzzy_priority.py
"""

from collections import defaultdict

import numpy as np

from wrsn import Itinerary, Until, Visit, Wait


class GeneticTour:
    def __init__(self, length=12, population=60, generations=30):
        self.length, self.population, self.generations = length, population, generations
        self.itineraries = defaultdict(Itinerary)

    def decide(self, view):
        itinerary = self.itineraries[view.charger]
        if action := itinerary.next_action(view):
            return action
        taken = [step.node for other in self.itineraries.values() for step in other.upcoming] + view.claimed
        is_open = view.alive & (view.energy < 0.8 * view.capacity) & view.within_trip(view.positions)
        nodes = np.setdiff1d(np.flatnonzero(is_open), taken)
        nodes = nodes[view.time_to_live[nodes].argsort()[: self.length]]
        if len(nodes):
            itinerary.replace(
                Visit(node, seconds=stay) for node, stay in zip(*self.breed(view, nodes), strict=True)
            )
        return itinerary.next_action(view) or Wait(Until(time=view.now + 600))

    def breed(self, view, nodes):
        """Each node has two genes from 0 to 1: its place in the order, and its share of a full charge."""
        rng, size = view.rng, self.population
        genes, filling = rng.random((size, 2, len(nodes))), (view.capacity - view.energy) / view.peak_power
        for _ in range(self.generations):
            turns = genes[:, 0].argsort(axis=1)
            orders = nodes[turns]
            stays = filling[orders] * (0.1 + 0.9 * np.take_along_axis(genes[:, 1], turns, axis=1))
            then = view.evaluate(orders, stays)
            driving = then.travel_m / view.speed / (then.end_s - view.now)
            ranked = np.lexsort([driving, then.dead])  # the fewest dead, and then the least share of driving
            mothers, fathers = genes[ranked[rng.integers(size // 4, size=(2, size))]]
            children = np.where(rng.random(genes.shape) < 0.5, mothers, fathers)
            children = np.where(rng.random(genes.shape) < 0.05, rng.random(genes.shape), children)
            children[0], genes = genes[ranked[0]], children  # the best goes on unchanged
        return orders[ranked[0]], stays[ranked[0]]


SCHEDULERS = {"genetic-tour": GeneticTour}
