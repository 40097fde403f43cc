"""How long batteries last on their harvest alone, at fixed drains."""

import math

import numpy as np

from wrsn.arrays import Floats, seconds_to_use
from wrsn.harvest.profile import Profile

# Nodes are taken in batches of about this many nodes times steps, to bound the memory.
_CELLS = 500_000


def lifetimes(profile: Profile, factors: Floats, drain: Floats, usable: Floats, most: Floats) -> Floats:
    """Seconds from time 0 until each has used its `usable` joules. It can hold `most` above the floor."""
    size = math.ceil(_CELLS / len(profile.watts))
    batches = (slice(start, start + size) for start in range(0, len(drain), size))
    return np.concatenate(
        [
            _lifetimes(
                profile, drain[rows, None] - factors[rows, None] * profile.watts, usable[rows], most[rows]
            )
            for rows in batches
        ]
    )


def _lifetimes(profile: Profile, fall: Floats, usable: Floats, most: Floats) -> Floats:
    """`fall` is (nodes, steps), in watts."""
    if profile.period == math.inf:
        return _one_pass(profile, fall, usable, most)[0]
    first, left = _one_pass(profile, fall, usable, most)

    # From now on a battery that gains over a period starts each no lower, and one that loses starts each
    # lower by the same amount. So the periods that it is sure to outlast need not be gone through.
    used = np.cumsum(fall * profile.seconds, axis=1)
    losing = used[:, -1] > 0
    spare = np.maximum(left - used.max(axis=1), 0)
    skipped = np.floor(np.divide(spare, used[:, -1], out=np.zeros(len(left)), where=losing))
    second, left = _one_pass(profile, fall, left - skipped * used[:, -1], most)
    third, _ = _one_pass(profile, fall, left, most)
    # One that loses is empty by now, unless a period's loss is so small that rounding swallows it.
    third = np.where(losing, np.minimum(third, profile.period), third)
    later = (1 + skipped) * profile.period + np.minimum(second, profile.period + third)
    return np.asarray(np.minimum(first, later))


def _one_pass(profile: Profile, fall: Floats, usable: Floats, most: Floats) -> tuple[Floats, Floats]:
    """When each battery is empty within one period, or infinity, and what it holds at the end."""
    seconds = profile.seconds
    gained = np.cumsum(-fall * np.where(seconds < math.inf, seconds, 0), axis=1)
    # What a full battery has spilled by the end of each step.
    spilled = np.maximum.accumulate(np.maximum(usable[:, None] + gained - most[:, None], 0), axis=1)
    held = np.column_stack([usable, usable[:, None] + gained - spilled])
    lasts = seconds_to_use(held[:, :-1].ravel(), fall.ravel()).reshape(fall.shape)
    empty = np.where((lasts <= seconds) | (held[:, 1:] <= 0), profile.starts + np.maximum(lasts, 0), math.inf)
    return empty.min(axis=1), held[:, -1]
