"""What can end an action. docs/plugins.md describes each."""

from typing import Literal

Ending = Literal[
    # The action was done.
    "arrival",
    "full",
    "refill",
    "at_once",
    # Its `Until` held: the name of the field.
    "time",
    "above",
    "below",
    "death",
    "traffic_change",
    "request",
    "handover",
    # The engine stepped in.
    "node_death",
    "low_battery",
    "forced_refill",
    # The run is over.
    "lifetime",
    "horizon",
]
