"""How chargers share the nodes, and what every built-in scheduler does about its own battery."""

import math

import numpy as np

from wrsn.network.arrays import Floats, Mask, Point
from wrsn.strategies.actions import Action, Move, Refill, Until, Wait
from wrsn.strategies.options import Options
from wrsn.strategies.placement import cmeans
from wrsn.strategies.view import View


def territories(view: View, options: Options) -> tuple[Mask, Mask]:
    """Each charger's own nodes, and those with the ones that it may help with: both (chargers, n).

    Pooled chargers own every node. Otherwise positions are clustered once, weighted by drain. Only
    fuzzy c-means leaves nodes that belong enough to a second territory.
    """
    if options.fleet == "pooled" or view.chargers == 1:
        everything = np.ones((view.chargers, len(view.positions)), bool)
        return everything, everything
    count = min(view.chargers, len(np.unique(view.positions, axis=0)))
    fit = cmeans(options, view.positions, count, view.drain, view.rng)
    clusters = np.arange(view.chargers) % count
    own = fit.labels == clusters[:, None]
    return own, own | (fit.memberships.T[clusters] >= options.min_membership)


def place_of(places: Floats, row: int) -> Point:
    return places.item(row, 0), places.item(row, 1)


def set_out(view: View, place: Point, node: int, until: Until | None = None) -> Action:
    """Drive to `place`, by way of the depot if the charger would arrive with next to nothing."""
    spare, capacity = view.spare_at(place), view.charger_capacity
    if spare < 0.02 * capacity and spare < 0.02 * (
        capacity - 2 * math.dist(view.depot, place) * view.move_cost
    ):
        return Refill()
    return Move(place, node, until)


def idle(view: View, until: Until) -> Action:
    """Wait here. But a drone waits on the ground at the depot, and a slow refill is best done while idle."""
    if view.refill_power < math.inf and view.charger_energy < view.charger_capacity / 2:
        return Refill(until)
    if view.hover and (view.position != view.depot or view.charger_energy < view.charger_capacity):
        return Refill(until)
    return Wait(until)
