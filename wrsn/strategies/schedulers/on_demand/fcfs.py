"""First come, first served."""

from wrsn.strategies.schedulers.on_demand.base import OnDemand
from wrsn.strategies.view import View


class FirstCome(OnDemand):
    name = "fcfs"
    sentence = "serve requests oldest first"

    def pick(self, view: View, asking: list[int]) -> int:
        return asking[0]
