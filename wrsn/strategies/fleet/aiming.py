"""Where built-in schedulers point a directional beam."""

from dataclasses import replace

import numpy as np

from wrsn.arrays import Floats, Indices
from wrsn.strategies.actions import Action, Charge
from wrsn.strategies.view import View


def aimed(view: View, action: Action) -> Action:
    """The action, with the best heading if it is a charge that needs one and has none."""
    if view.is_directional and isinstance(action, Charge) and action.heading is None:
        return replace(action, heading=view.best_heading(action.node))
    return action


def beams_from(view: View, places: Floats) -> tuple[Indices, Floats]:
    """Beams for a plan to choose among: the row of each one's place, and its heading.

    Headings are half a beam apart. Those nearest to no node in range are left out.
    """
    pairs, step = view.gains(places).tocoo(), view.beam_angle / 2
    dx, dy = (view.positions[pairs.row] - places[pairs.col]).T
    rows, steps = np.unique([pairs.col, np.rint(np.arctan2(dy, dx) / step).astype(np.intp)], axis=1)
    return rows, steps * step
