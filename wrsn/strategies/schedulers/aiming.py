"""Where built-in schedulers point a directional beam."""

import math
from dataclasses import replace

import numpy as np

from wrsn.common.arrays import Floats, Indices
from wrsn.models.beams import wrapped
from wrsn.strategies.actions import Action, Charge
from wrsn.strategies.view import View

# A place with more nodes in range gets this many evenly spaced headings, so that the LP stays small.
MOST_HEADINGS = 48


def aimed(view: View, action: Action) -> Action:
    """The action, with the best heading if it is a charge that needs one and has none."""
    if view.is_directional and isinstance(action, Charge) and action.heading is None:
        return replace(action, heading=view.best_heading(action.node))
    return action


def beams_from(view: View, places: Floats) -> tuple[Indices, Floats]:
    """Beams for a plan to choose among: the row of each one's place, and its heading.

    Any beam can be turned counterclockwise, and lose no node, until one lies on its clockwise edge. So
    there is a beam for each node in range, with that node on the edge.
    """
    pairs, half = view.gains(places).tocoo(), view.beam_angle / 2
    dx, dy = (view.positions[pairs.row] - places[pairs.col]).T
    edges = np.arctan2(dy, dx)
    is_crowded = np.bincount(pairs.col)[pairs.col] > MOST_HEADINGS
    step = min(math.tau / MOST_HEADINGS, half)
    edges[is_crowded] = np.floor(edges[is_crowded] / step) * step
    rows, headings = np.unique([pairs.col, wrapped(edges + half)], axis=1)
    return rows.astype(np.intp), headings
