"""The built-in methods, schedulers and rules for heads, by the names that scenarios call them."""

from wrsn.common.model import by_name
from wrsn.strategies.heads.rules import HeadRule, Leach, LeachC, Richest, Sep
from wrsn.strategies.methods.at_nodes import EveryNode, NeediestNodes
from wrsn.strategies.methods.by_lp import Anywhere, FlowLp
from wrsn.strategies.methods.clustered import FuzzyCMeans, HardCMeans
from wrsn.strategies.methods.equivalence import EquivalenceClasses
from wrsn.strategies.planner.scheduler import Planner
from wrsn.strategies.scheduler import NoCharger, Scheduler
from wrsn.strategies.schedulers.collecting import Tour
from wrsn.strategies.schedulers.learned import Learned
from wrsn.strategies.schedulers.on_demand import (
    EarliestDeadline,
    FewestLost,
    FirstCome,
    MixedPriority,
    NearestNext,
)
from wrsn.strategies.schedulers.periodic import PeriodicStops, PeriodicTour
from wrsn.strategies.schedulers.planned import Planned
from wrsn.strategies.schedulers.priced import PricedStops
from wrsn.strategies.schedulers.q_charging import QCharging
from wrsn.strategies.schedulers.standing import Standing, StandingAtCenters
from wrsn.strategies.stops import Placement
from wrsn.strategies.triage.scheduler import Triage
from wrsn.strategies.urgent import Urgent

PLACEMENTS: dict[str, type[Placement]] = by_name(
    HardCMeans, FuzzyCMeans, EquivalenceClasses, EveryNode, NeediestNodes, Anywhere, FlowLp
)


SCHEDULERS: dict[str, type[Scheduler]] = by_name(
    Urgent,
    Planned,
    PricedStops,
    Tour,
    FirstCome,
    EarliestDeadline,
    NearestNext,
    FewestLost,
    MixedPriority,
    PeriodicTour,
    PeriodicStops,
    Planner,
    Triage,
    QCharging,
    Learned,
    Standing,
    StandingAtCenters,
    NoCharger,
)


HEAD_RULES: dict[str, type[HeadRule]] = by_name(Leach, Sep, LeachC, Richest)
