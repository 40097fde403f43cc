"""Where built-in schedulers point a directional beam."""

from dataclasses import replace

from wrsn.strategies.actions import Action, Charge
from wrsn.strategies.view import View


def aimed(view: View, action: Action) -> Action:
    """The action, with the best heading if it is a charge that needs one and has none."""
    if view.is_directional and isinstance(action, Charge) and action.heading is None:
        return replace(action, heading=view.best_heading(action.node))
    return action
