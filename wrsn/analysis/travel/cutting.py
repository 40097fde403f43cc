"""The travel bound over sets of places: solve the LP, add the cuts and legs that it lacks, and repeat."""

import numpy as np

from wrsn.analysis.travel.cuts import FAMILIES, whole_loads, whole_revisits
from wrsn.analysis.travel.leg_lp import solve
from wrsn.analysis.travel.places import DEPOT, Places, places_of
from wrsn.analysis.travel.separation import Cuts, broken_cuts
from wrsn.analysis.travel.workload import Workload
from wrsn.arrays import Mask

# Limits on the effort. Reaching one loosens the bound, but never makes it wrong.
MOST_ROUNDS = 40
# No more cuts are looked for once two rounds have added less than this share of the chargers' time.
STALLED = 2e-4
# The LP begins with the legs from each place to the depot and to this many of its nearest.
NEAREST = 5


class SetBound:
    """For one network. It keeps the cuts and legs that mattered, for the next trial."""

    def __init__(self, nodes: int) -> None:
        # Over the depot and all nodes, since the places differ from one call to the next.
        self._cuts = Cuts(np.zeros((0, 1 + nodes), bool), np.zeros(0, np.intp))
        self._legs = np.zeros((1 + nodes, 1 + nodes), bool)

    def shortfall(self, work: Workload, until: float) -> float:
        """The seconds that the chargers lack. If this is above 0, some node dies before `until`."""
        return self.least_overhead(work, until) - work.spare_time(until)

    def least_overhead(self, work: Workload, until: float) -> float:
        """Seconds of driving, lingering and refilling without which some node dies before `until`."""
        places = places_of(work, until)
        refilling = float(places.work.sum() - work.charging(until).sum())
        if len(places.work) == 1:
            return refilling
        known = Cuts(self._cuts.members[:, places.points], self._cuts.family)
        cuts = _first_cuts(places).joined(known.only(known.members.sum(axis=1) > 0))
        among = np.ix_(places.points, places.points)
        legs = self._legs[among] | _first_legs(places)
        proven, values, stalled = 0.0, [], False
        solved, last_program = None, None
        for round_number in range(MOST_ROUNDS):
            program = [part.tobytes() for part in (*cuts, legs)]
            if program != last_program:  # a round may have found nothing to add
                solved, last_program = solve(places, cuts, legs), program
            if solved is None:
                break
            proven = max(proven, solved.proven)
            values.append(solved.seconds)
            self._remember(places, cuts.only(solved.binding))
            self._legs[among] |= solved.solution.legs > 0
            if len(values) > 2 and values[-1] - values[-3] < STALLED * places.chargers.count * until:
                stalled = True
            wanted = solved.wanted & ~(legs | legs.T)
            if stalled and not wanted.any():
                break
            legs |= wanted
            if not stalled:
                cuts = cuts.joined(broken_cuts(places, solved.solution, shun_hungrier=round_number % 2 == 0))
        return refilling + proven

    def _remember(self, places: Places, cuts: Cuts) -> None:
        members = np.zeros((len(cuts.family), len(self._legs)), bool)
        members[:, places.points] = cuts.members
        self._cuts = Cuts(members, cuts.family)


def _first_cuts(places: Places) -> Cuts:
    count = len(places.work)
    alone = np.eye(count, dtype=bool)
    families = [FAMILIES.index(family) for family in (whole_revisits, whole_loads)]
    return Cuts(np.vstack([alone] * len(families)), np.repeat(families, count))


def _first_legs(places: Places) -> Mask:
    legs = np.argsort(np.argsort(places.drives, axis=1, kind="stable"), axis=1) <= NEAREST
    legs[:, DEPOT] = True
    return legs
