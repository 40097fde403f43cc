"""Earliest deadline first."""

from wrsn.strategies.schedulers.on_demand.base import OnDemand
from wrsn.strategies.view import View


class EarliestDeadline(OnDemand):
    name = "edf"
    sentence = "serve requests by least time to live"

    def pick(self, view: View, asking: list[int]) -> int:
        return min(asking, key=view.time_to_live.item)
