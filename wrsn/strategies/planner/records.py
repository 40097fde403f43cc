"""What the search is given and what it returns, as record arrays, which compiled code can read.

Times are seconds from the instant of planning. Places are numbered: the nodes, and then for each charger its
depot and the place where its plan starts.
"""

from typing import Any, NamedTuple

import numpy as np

Records = Any  # a record array, or one row of it

NODE = np.dtype(
    [
        ("drain", float),
        ("usable", float),  # joules in a full battery, above the floor
        ("life", float),  # when it dies, if it gets no more than it has been promised
        ("taken", float),  # until when a charger has it
        ("warning", float),  # how long before its death it is down to its reserve
        ("late_weight", float),  # what its being late counts for, 1 as a rule
        ("worth", float),  # the later driving that a joule given to it saves, in seconds
    ]
)
CHARGER = np.dtype(
    [
        ("speed", float),
        ("move_cost", float),
        ("power", float),  # that a node receives
        ("draw", float),  # on its own battery while it charges
        ("capacity", float),
        ("refill_fixed", float),  # seconds for any refill
        ("refill_pace", float),  # and for each joule
        ("worth", float),  # the later driving and refilling that a joule on board saves, in seconds
        ("depot", np.int64),
        ("place", np.int64),
        ("free", float),  # when it can begin the next step
        ("energy", float),
        ("done", np.int64),  # steps so far
        ("flies", bool),  # and so rests at its depot
    ],
    align=True,
)
STEP = np.dtype(
    [
        ("target", np.int16),  # a node, REFILL or REST
        ("portion", np.int16),  # an index into SHARES
        ("refills_first", bool),  # this and the rest are worked out by `play`
        ("start", float),
        ("seconds", float),  # of charging, refilling or resting
    ],
    align=True,
)
REFILL, REST = -1, -2
# A step is this share of a full charge, of a full refill, or of the longest rest.
SHARES = (1.0, 0.7, 0.45, 0.2)
MOST_STEPS = 120  # for one charger


class Terms(NamedTuple):
    """What a plan is judged by."""

    window: float  # how far it looks
    end: float  # the network's estimated end, which no node needs to outlive
    spare: float  # the seconds that the fleet may idle away
    margin: float  # a node counts as late this long before it dies
    lateness: float  # what a second of that costs, in seconds of driving
    low: float  # and a second below its reserve
    step: float  # what any step costs, so that plans gather none that do nothing


class Plan(NamedTuple):
    steps: Records  # (chargers, MOST_STEPS)
    lengths: Any  # how many of each row are in use


def empty_plan(chargers: int) -> Plan:
    return Plan(np.zeros((chargers, MOST_STEPS), STEP).view(np.recarray), np.zeros(chargers, np.int64))
