"""Where chargers stop and in what order: a read-only view in, an action out."""

from wrsn.strategies.actions import Action, Charge, Move, Refill, Until, Wait
from wrsn.strategies.config.keys import StrategyKeys
from wrsn.strategies.config.registry import Registry
from wrsn.strategies.config.resolution import resolve, resolve_all
from wrsn.strategies.presets import PRESETS
from wrsn.strategies.schedulers.itinerary import Itinerary, Visit
from wrsn.strategies.strategy import Strategy
from wrsn.strategies.view import View

__all__ = [
    "PRESETS",
    "Action",
    "Charge",
    "Itinerary",
    "Move",
    "Refill",
    "Registry",
    "Strategy",
    "StrategyKeys",
    "Until",
    "View",
    "Visit",
    "Wait",
    "resolve",
    "resolve_all",
]
