"""The placements of stops, a file for each. A strategy names one as its `method`."""

from wrsn.strategies.stops.methods.anywhere import Anywhere
from wrsn.strategies.stops.methods.equivalence import EquivalenceClasses
from wrsn.strategies.stops.methods.flow_lp import FlowLp
from wrsn.strategies.stops.methods.fuzzy import FuzzyCMeans
from wrsn.strategies.stops.methods.hard import HardCMeans
from wrsn.strategies.stops.methods.neediest_nodes import NeediestNodes
from wrsn.strategies.stops.methods.nodes import EveryNode
from wrsn.strategies.stops.placement import Placement
from wrsn.values.model import by_name

PLACEMENTS: dict[str, type[Placement]] = by_name(
    HardCMeans, FuzzyCMeans, EquivalenceClasses, EveryNode, NeediestNodes, Anywhere, FlowLp
)
