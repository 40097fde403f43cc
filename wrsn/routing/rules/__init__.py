"""The routing rules, a file for each."""

from wrsn.routing.rule import RoutingRule
from wrsn.routing.rules.direct import Direct
from wrsn.routing.rules.energy_aware import EnergyAware
from wrsn.routing.rules.min_energy import MinEnergy
from wrsn.routing.rules.min_hop import MinHop
from wrsn.routing.rules.priced import PricedRoutes
from wrsn.routing.rules.spanning_tree import SpanningTree
from wrsn.values.model import by_name

ROUTING_RULES: dict[str, type[RoutingRule]] = by_name(
    MinHop, MinEnergy, Direct, EnergyAware, PricedRoutes, SpanningTree
)
