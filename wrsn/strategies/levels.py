"""Battery levels that a user's function computes: where nodes ask, and what Q-charging counts as safe."""

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.common.model import Code
from wrsn.errors import RunError
from wrsn.strategies.view import View

LEVEL_KEYS = {"ask_level": "threshold", "safe_level": "safety_margin"}  # and the keys that they replace
# `charge_to` must be this far above a threshold, or the node would ask again at once.
LEAST_CHARGE = 0.001


def level_by(key: str, code: Code, view: View) -> Floats:
    """The (n,) joules that the function of this key gives now. More than a battery holds means full."""
    given, count = code(view), len(view.capacity)
    joules = np.asarray(given)
    if joules.dtype.kind not in "iuf" or joules.shape not in ((), (count,)) or np.isnan(joules).any():
        raise RunError(f"the function of {key} gave {given!r:.60}. Give joules: one number, or {count}.")
    if (joules <= view.floor).all():
        cause = f"the function of {key} gave no level above the floor of {view.floor:g} J"
        raise RunError(f"{cause}. Give joules, such as 0.4 * view.capacity.")
    return np.asarray(np.minimum(joules, view.capacity))
