"""Independent random streams, so that drawing more from one never shifts another."""

from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    """What a stream is for. The numbers decide every seeded result: add to them, never change them."""

    LAYOUT = 0
    TRAFFIC = 1
    ENERGY = 2
    STRATEGY = 3
    TARGETS = 4
    HOT_SPOTS = 5
    ROUTING = 6
    ADVANCED_NODES = 7
    ELECTIONS = 8
    HEADS = 9
    HEAD_CLUSTERS = 10
    SLEEP = 11
    HARVEST = 20
    DRAIN = 21
    STANDING_CHARGERS = 30
    GLOBAL_GENERATORS = 50


def stream(seed: int, purpose: Purpose) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(int(purpose),)))
