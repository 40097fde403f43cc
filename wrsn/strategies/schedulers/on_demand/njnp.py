"""Nearest job next, with preemption."""

from wrsn.strategies.actions import Until
from wrsn.strategies.schedulers.on_demand.base import OnDemand, distances
from wrsn.strategies.view import View


class NearestNext(OnDemand):
    name = "njnp"
    sentence = "serve requests nearest first, with redirection on the way"
    redirected_by = Until(request=True)

    def pick(self, view: View, asking: list[int]) -> int:
        return asking[distances(view, asking).argmin()]
