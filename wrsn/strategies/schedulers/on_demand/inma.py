"""INMA: the node after which the fewest other requesters die before the charger can get to them."""

import numpy as np

from wrsn.strategies.schedulers.on_demand.base import OnDemand, distances
from wrsn.strategies.view import View


class FewestLost(OnDemand):
    name = "inma"
    sentence = "serve requests so that the fewest other nodes die"

    def pick(self, view: View, asking: list[int]) -> int:
        places, life = view.positions[asking], view.time_to_live[asking]
        done = self._service_ends(view, asking, distances(view, asking) / view.speed)

        def harm(row: int) -> tuple[int, float]:
            lost = life < done[row] + view.travel.lengths(places[row], places) / view.speed
            lost[row] = False
            return int(np.count_nonzero(lost)), done[row]

        return asking[min(range(len(asking)), key=harm)]
