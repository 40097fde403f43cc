"""A user's routing rule: an object with `link_costs(view)` or `next_hops(view)`."""

import numpy as np

from wrsn.common.arrays import Floats, Indices
from wrsn.common.model import Code, KeysInResults, Plugin, PluginKeys, describe_parameters
from wrsn.errors import RunError
from wrsn.models.routing.links import LinkGraph
from wrsn.models.routing.paths import Paths
from wrsn.models.routing.routes import NO_ROUTE, Routes, on_loops
from wrsn.models.routing.rules import RenewedRule, RoutingView


class PluginRule(RenewedRule, Plugin):
    """A user's routing rule.

    Data that the rule leaves without a way to a sink takes the way of least energy, if there is any.

    Otherwise a rule could lengthen a network's life by dropping its data.
    """

    delivers_all = True
    _costs: Floats | None = None

    class Keys(PluginKeys, RenewedRule.Keys):
        pass

    def __init__(self, keys: Keys, code: Code) -> None:
        super().__init__(keys)
        self._theirs = code(**keys.fresh_parameters())
        if hasattr(self._theirs, "link_costs") == hasattr(self._theirs, "next_hops"):
            raise RunError("a routing rule needs either link_costs(view) or next_hops(view). Give it one.")

    def link_costs(self, view: RoutingView) -> Floats:
        costs = np.array(self._theirs.link_costs(view), dtype=float)
        if costs.shape != view.sender.shape:
            raise RunError(
                f"link_costs() gave the shape {costs.shape}. "
                f"Give one cost for each of the {len(view.sender)} links."
            )
        up = view.is_up
        for link in np.flatnonzero(~(costs >= 0) & up[view.sender] & up[view.receiver])[:1]:
            raise RunError(
                f"link_costs() gave {costs[link]} for the link from {view.sender[link]} to"
                f" {view.receiver[link]}. Give 0 or more, or infinity for a link that is not to be used."
            )
        self._costs = costs
        return costs

    def costs_in_force(self, view: RoutingView) -> Floats:
        """The link costs of the latest routes, without asking the user's code again.

        A rule that gives next hops has none, so energy is used.
        """
        return view.send_cost + view.receive_cost if self._costs is None else self._costs

    def route(self, view: RoutingView, graph: LinkGraph) -> Routes:
        if hasattr(self._theirs, "link_costs"):
            routes = super().route(view, graph)
        else:
            routes = graph.routes_over(_checked_links(view, self._theirs.next_hops(view)))
        _refuse_loops(routes)
        arrives = routes.next_hop[routes.ends()] >= graph.nodes
        if arrives[view.alive].all():
            return routes
        overruled = arrives[graph.sender] & (routes.next_hop[graph.sender] != graph.receiver)
        costs = np.where(overruled, np.inf, graph.send_cost + graph.receive_cost)
        return Paths.search(graph, costs, view.alive).routes

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        rule = f"the rule {keys.value('routing')}{describe_parameters(keys)}"
        return rule + cls.filled(
            ", or of least energy where it gives none, renewed every {reroute_every}", keys
        )


def _checked_links(view: RoutingView, answer: object) -> Indices:
    """The link of each live node that has a next hop."""
    nodes, vertices = len(view.positions), len(view.places)
    hops = np.asarray(answer)
    if hops.shape != (nodes,) or hops.dtype.kind not in "iu":
        raise RunError(
            f"next_hops() gave {hops.dtype} of the shape {hops.shape}. Give a whole number for each of the"
            f" {nodes} nodes: a node, {nodes} + k for sink k, or {NO_ROUTE} for none."
        )
    sending = view.alive & (hops != NO_ROUTE)
    links = np.flatnonzero(sending[view.sender] & (hops[view.sender] == view.receiver))
    sending[view.sender[links]] = False
    for node in np.flatnonzero(sending)[:1]:
        hop = hops[node]
        why = f"there is no vertex {hop}"
        if hop == node:
            why = "that is a loop"
        elif 0 <= hop < vertices:
            why = f"that is {np.hypot(*(view.places[hop] - view.places[node])):.6g} m away, out of range"
        raise RunError(
            f"next_hops() sends node {node} to {hop}, but {why}. Choose among view.neighbors({node})."
        )
    dead = ~view.is_up
    for link in links[dead[view.receiver[links]]][:1]:
        node, hop = view.sender[link], view.receiver[link]
        raise RunError(
            f"next_hops() sends node {node} to {hop}, which is dead. Choose among view.neighbors({node})."
        )
    return links


def _refuse_loops(routes: Routes) -> None:
    for start in on_loops(routes.next_hop)[:1]:
        loop = [start]
        while routes.next_hop[loop[-1]] != start:
            loop.append(routes.next_hop[loop[-1]])
        path = " to ".join(map(str, [*loop[:10], *(["..."] if len(loop) > 10 else []), start]))
        raise RunError(f"next_hops() makes a loop, from node {path}. Every route must lead toward a sink.")
