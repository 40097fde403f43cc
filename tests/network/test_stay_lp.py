import math

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array

from wrsn.network.stay_lp import longest_life

NODES, STOPS = 130, 40


@pytest.mark.parametrize("watts", [0, 0.5, 30, 1e4], ids=["no stop", "few needy", "many needy", "for ever"])
def test_a_large_lp_that_starts_from_the_neediest_nodes_has_the_optimum_of_the_whole(watts):
    rng = np.random.default_rng(0)
    gains = watts * rng.random((NODES, STOPS)) * (rng.random((NODES, STOPS)) < 0.2)
    drain, usable = rng.uniform(0.5, 2, NODES) * (np.arange(NODES) > 4), rng.uniform(10, 100, NODES)
    stays = longest_life(csr_array(gains), drain, usable, chargers=1)

    # The same LP in seconds: the lifetime, and the time at each stop.
    limits = np.vstack([np.c_[drain, -gains], np.r_[-1, np.ones(STOPS)]])
    whole = linprog(np.r_[-1, np.zeros(STOPS)], limits, np.r_[usable, 0])
    assert stays.lifetime == pytest.approx(-whole.fun if whole.success else math.inf)
    assert stays.shares.sum() <= 1 + 1e-9
    assert (drain - gains @ stays.shares <= usable / stays.lifetime + 1e-6).all()
    if whole.success:  # the prices prove that no plan is better
        most_worth = (stays.prices @ gains).max()
        assert stays.prices @ usable / (stays.prices @ drain - most_worth) == pytest.approx(stays.lifetime)
