import math

import numpy as np
import pytest

from tests.worlds import by_hand, play
from wrsn.network import deploy
from wrsn.network.sources import Traffic


def test_steps_and_scale(tmp_path):
    # 2 W for 100 s, 6 W for 100 s, and the last 200 J at 1 W.
    traffic = {"scale": 2, "steps": [{"at": 100, "factor": 3}, {"at": 200, "factor": 0.5}]}
    run = play(by_hand(tmp_path, {"x": [1], "y": [0], "rate": [100]}, {"network.traffic": traffic}))
    assert run.summary["lifetime_s"] == pytest.approx(400)


def test_hot_spots_are_local_and_burn_as_long_as_queueing_theory_says(tmp_path):
    # Each of the two places is an M/M/∞ queue with load 50 / 200, so it is hot 1 - exp(-0.25) of the time.
    spots = {"every": 100, "duration": 50, "radius": 5, "factor": 4}
    nodes = {"x": [0, 1, 100, 101], "y": [0] * 4, "rate": [1] * 4}
    scenario = by_hand(tmp_path, nodes, {"network.traffic.hot_spots": spots})
    traffic, now, hot = Traffic(scenario, deploy(scenario, 0).sources, 0), 0, np.zeros(4)
    while now < 400_000:
        assert traffic.rates[0] == traffic.rates[1] and set(traffic.rates) <= {1, 4}
        hot += (traffic.rates == 4) * (traffic.next_change - now)
        now = traffic.next_change
        traffic.advance_to(now)
    assert hot / now == pytest.approx([1 - math.exp(-0.25)] * 4, rel=0.08)
