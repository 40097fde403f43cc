"""Where chargers stop and in what order: a read-only view in, an action out."""

from wrsn.strategies.actions import Action, Charge, Move, Refill, Until, Wait
from wrsn.strategies.options import Options
from wrsn.strategies.presets import PRESETS
from wrsn.strategies.resolution import resolve, resolve_all
from wrsn.strategies.strategy import Registry, Strategy
from wrsn.strategies.view import Scheduler, View

__all__ = [
    "PRESETS",
    "Action",
    "Charge",
    "Move",
    "Options",
    "Refill",
    "Registry",
    "Scheduler",
    "Strategy",
    "Until",
    "View",
    "Wait",
    "resolve",
    "resolve_all",
]
