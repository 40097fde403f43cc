"""The stay LP: how to divide the chargers' time among given stops so that the first death comes last."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from wrsn.common.arrays import Floats, Indices, seconds_to_use

# HiGHS's own tolerance. A reserve below it, as a share of the largest, would count as none at all.
LEAST_RESERVE = 1e-7
# A node whose drain is met to within this share is served.
_MET = 1e-9
# Past twice this many nodes, the LP is first tried on this many, since most need no charge in time.
NEEDIEST = 60


class Stays(NamedTuple):
    shares: Floats  # of one charger's time, at each stop
    lifetime: float  # seconds; infinite if the stops can keep every node alive
    prices: Floats  # what a watt more is worth at each node, on no particular scale


def longest_life(gains: csr_array, drain: Floats, usable: Floats, chargers: float) -> Stays:
    """Maximize T such that `drain T <= usable + gains @ shares T` and `sum(shares) <= chargers`.

    `gains` is (nodes, stops) in watts. Dividing by T makes this linear in 1/T and the shares, and
    bounded even where the network can live forever. Travel and battery capacity are left out.
    """
    if len(drain) <= 2 * NEEDIEST:
        return _solve(gains, drain, usable, chargers)
    # Fewer nodes can only live longer, and a node that outlives them uncharged changes nothing.
    lives = seconds_to_use(usable, drain)
    neediest = np.argsort(lives, kind="stable")
    stays = _solve_for(neediest[:NEEDIEST], gains, drain, usable, chargers)
    needy = np.count_nonzero(lives < stays.lifetime)
    return stays if needy <= NEEDIEST else _solve_for(neediest[:needy], gains, drain, usable, chargers)


def _solve_for(nodes: Indices, gains: csr_array, drain: Floats, usable: Floats, chargers: float) -> Stays:
    """Solves the LP for some nodes only.

    The others get no price, and a stop that reaches none of these gets no time.
    """
    rows = gains[nodes]
    stops = np.unique(rows.indices)
    found = _solve(rows[:, stops], drain[nodes], usable[nodes], chargers)
    shares, prices = np.zeros(gains.shape[1]), np.zeros(len(drain))
    shares[stops], prices[nodes] = found.shares, found.prices
    return Stays(shares, found.lifetime, prices)


def _solve(gains: csr_array, drain: Floats, usable: Floats, chargers: float) -> Stays:
    from scipy.optimize import linprog

    nodes, stops = gains.shape
    if not drain.any():
        return Stays(np.zeros(stops), math.inf, np.zeros(nodes))
    # The solver's tolerances are absolute, so both watts and joules are brought near 1.
    watts, joules = float(drain.max()), float(usable.max()) or 1.0
    reserve = np.maximum(usable / joules, LEAST_RESERVE)
    needs = hstack([csr_array(-reserve[:, None]), gains * (-1 / watts)])
    budget = csr_array(np.append(0.0, np.ones(stops))[None, :])
    solution = linprog(
        np.append(1.0, np.zeros(stops)),
        A_ub=vstack([needs, budget]),
        b_ub=np.append(-drain / watts, chargers),
        method="highs-ds",
        options={"presolve": False},
    )
    if not solution.success:
        raise ArithmeticError(f"the stay LP was not solved: {solution.message}")
    pace = solution.x[0] * watts / joules
    prices = np.maximum(-solution.ineqlin.marginals[:nodes], 0)
    return Stays(solution.x[1:], 1 / pace if pace > 0 else math.inf, prices)


class Demand(Protocol):
    """What the nodes must drain, as far as a bound needs to know."""

    def longest_life(self, gains: csr_array, usable: Floats, chargers: int) -> Stays: ...

    def least_cost(self, prices: Floats) -> float:
        """The least that `prices @ drain` can be."""


class FixedDemand(NamedTuple):
    drain: Floats

    def longest_life(self, gains: csr_array, usable: Floats, chargers: int) -> Stays:
        return longest_life(gains, self.drain, usable, chargers)

    def least_cost(self, prices: Floats) -> float:
        return float(prices @ self.drain)


def least_time(gains: csr_array, drain: Floats) -> Floats:
    """The shares of time at each stop, least in sum, that give every node its drain. All must be in reach."""
    from scipy.optimize import linprog

    if not drain.any():
        return np.zeros(gains.shape[1])
    # The solver's tolerances are absolute, so both gains and drains are brought near 1.
    strongest, hungriest = float(gains.max()), float(drain.max())
    solution = linprog(np.ones(gains.shape[1]), A_ub=gains * (-1 / strongest), b_ub=-drain / hungriest)
    if not solution.success:
        raise ArithmeticError(f"the stay LP was not solved: {solution.message}")
    shares: Floats = np.maximum(solution.x, 0) * (hungriest / strongest)

    # A drain far below the largest is still within the tolerance. Its best stop makes up what is short.
    short = np.flatnonzero(gains @ shares < drain * (1 - _MET))
    for node in short:
        watts = gains[[node]].toarray().ravel()
        shares[watts.argmax()] += max(drain[node] - watts @ shares, 0) / watts.max()
    return shares
