"""The schedulers, a file for each. Each sees the view and nothing else, as a plug-in does."""

from wrsn.strategies.schedulers.base import Scheduler
from wrsn.strategies.schedulers.following.periodic import PeriodicTour
from wrsn.strategies.schedulers.following.planned import Planned
from wrsn.strategies.schedulers.learned.scheduler import Learned
from wrsn.strategies.schedulers.no_charger import NoCharger
from wrsn.strategies.schedulers.on_demand.edf import EarliestDeadline
from wrsn.strategies.schedulers.on_demand.fcfs import FirstCome
from wrsn.strategies.schedulers.on_demand.inma import FewestLost
from wrsn.strategies.schedulers.on_demand.mts import MixedPriority
from wrsn.strategies.schedulers.on_demand.njnp import NearestNext
from wrsn.strategies.schedulers.planner.scheduler import Planner
from wrsn.strategies.schedulers.priced import PricedStops
from wrsn.strategies.schedulers.q_charging import QCharging
from wrsn.strategies.schedulers.standing import Standing, StandingAtCenters
from wrsn.strategies.schedulers.tour.scheduler import Tour
from wrsn.strategies.schedulers.urgent import Urgent
from wrsn.values.model import by_name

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
    Planner,
    QCharging,
    Learned,
    Standing,
    StandingAtCenters,
    NoCharger,
)
