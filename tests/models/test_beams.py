"""The best heading, against trying every tenth of a degree."""

import math

import numpy as np
import pytest

from wrsn.models.beams import best_heading


def good_at(heading, offsets, watts, worth, angle, power):
    axis = np.array([np.cos(heading), np.sin(heading)])
    lit = offsets @ axis >= np.hypot(*offsets.T)[:, None] * math.cos(angle / 2 + 1e-9)
    return (watts * worth) @ lit * np.minimum(1, power / np.maximum(watts @ lit, 1e-12)), lit


@pytest.mark.parametrize("degrees", [20, 90, 200, 350])
def test_no_heading_that_reaches_the_node_does_more_good(degrees):
    rng, angle = np.random.default_rng(degrees), math.radians(degrees)
    for served in [None, *range(7)]:
        offsets, (watts, worth) = rng.uniform(-10, 10, (7, 2)), rng.uniform(0.1, 1, (2, 7))
        offsets[6] = 0  # at the charger
        for power in (None, 1.5):
            heading = best_heading(offsets, watts, worth, angle, power, served)
            tried = np.append(np.linspace(0, math.tau, 3600), heading)
            good, lit = good_at(tried, offsets, watts, worth, angle, power or math.inf)
            if served is not None:
                good *= lit[served]
            assert good[-1] == pytest.approx(good.max())


def test_two_nodes_exactly_a_beam_apart_are_both_covered():
    offsets, ones = np.array([[5.0, 0], [0, 5]]), np.ones(2)
    assert best_heading(offsets, ones, ones, math.pi / 2, None, 0) == pytest.approx(math.pi / 4)


def test_with_nothing_to_gain_it_points_straight_at_the_node():
    offsets = np.array([[-3.0, 3], [0, 5]])
    heading = best_heading(offsets, np.ones(2), np.zeros(2), math.pi / 3, None, 0)
    assert heading == pytest.approx(3 * math.pi / 4)
