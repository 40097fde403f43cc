"""What each numeric column of runs.csv is called, its unit, and which way is better."""

from dataclasses import dataclass
from typing import Literal

Better = Literal["higher", "lower"] | None

LIFETIME = "lifetime_s"
# What goes with every lifetime where chargers collect data, since data that is held back costs no energy.
DATA_COST = ("mean_delay_s", "max_delay_s", "buffer_lost_share", "delivered_share", "data_lost_share")
# In sustain.csv: the share of the consumed energy that came out of the batteries' initial charge.
INITIAL_SHARE = "initial_share"
COLUMN_NAME = r"[A-Za-z][A-Za-z0-9_]{0,63}"  # it also names files, and labels in LaTeX
_UNIT_OF_SUFFIX = {"s": "s", "m": "m", "j": "J", "w": "W", "share": "%"}


@dataclass(frozen=True)
class MetricInfo:
    """What tables need to know of a metric.

    `unit` is the SI unit of the values, or "%" for a share from 0 to 1.
    """

    title: str
    unit: str = ""
    better: Better = None
    total: bool = False  # it adds up over a run, so a longer run has more of it
    event: bool = False  # it is the time of something that may not happen before the run ends
    at_end: bool = False  # it is read where the run ends

    @property
    def depends_on_end(self) -> bool:
        """Whether two runs that ended at different times cannot be ranked by it."""
        return self.total or self.at_end


BUILT_IN_METRICS = {
    LIFETIME: MetricInfo("Lifetime", "s", "higher"),
    "first_death_s": MetricInfo("Time of first death", "s", "higher", event=True),
    "dead_nodes": MetricInfo("Dead nodes", "", "lower", at_end=True),
    "ended_s": MetricInfo("Simulated time", "s"),
    "visits": MetricInfo("Visits", total=True),
    "travel_m": MetricInfo("Distance driven", "m", "lower", total=True),
    "stored_j": MetricInfo("Energy stored in nodes", "J", "higher", total=True),
    "reach_share": MetricInfo("Nodes in reach of a stop", "%"),
    "ledger_error_j": MetricInfo("Ledger error", "J"),
    "half_dead_s": MetricInfo("Time until half are dead", "s", "higher", event=True),
    "coverage_lost_s": MetricInfo("Time until coverage is lost", "s", "higher", event=True),
    "alive_share": MetricInfo("Nodes alive", "%", "higher", at_end=True),
    "downtime_s": MetricInfo("Node downtime", "s", "lower", total=True),
    "delivered_share": MetricInfo("Data delivered", "%", "higher"),
    "depot_trips": MetricInfo("Depot trips", "", "lower", total=True),
    "requests": MetricInfo("Requests", total=True),
    "requests_served": MetricInfo("Requests served", "", "higher", total=True),
    "mean_wait_s": MetricInfo("Mean wait for charge", "s", "lower"),
    "energy_effectiveness": MetricInfo("Energy effectiveness", "%", "higher"),
    "rest_share": MetricInfo("Time at rest", "%", "higher"),
    "fairness": MetricInfo("Jain's fairness", "", "higher", at_end=True),
    "consumed_j": MetricInfo("Energy used by nodes", "J", total=True),
    "travel_j": MetricInfo("Energy for travel", "J", "lower", total=True),
    "hover_j": MetricInfo("Energy for hovering", "J", "lower", total=True),
    "transmitted_j": MetricInfo("Energy transmitted", "J", total=True),
    "overflow_j": MetricInfo("Energy sent to full nodes", "J", "lower", total=True),
    "lost_j": MetricInfo("Energy lost in the air", "J", "lower", total=True),
    "uncharged_s": MetricInfo("First death with no charger", "s"),
    "deaths": MetricInfo("Deaths", "", "lower", total=True),
    "last_death_s": MetricInfo("Time of last death", "s", "higher", event=True),
    "never_died_share": MetricInfo("Nodes that never died", "%", "higher", at_end=True),
    "mean_wait_to_end_s": MetricInfo("Mean wait to the end of a charge", "s", "lower"),
    "covered_share": MetricInfo("Mean coverage", "%", "higher"),
    "mean_delay_s": MetricInfo("Mean delay", "s", "lower"),
    "max_delay_s": MetricInfo("Longest delay", "s", "lower"),
    "buffer_lost_share": MetricInfo("Data lost in buffers", "%", "lower"),
    "made_bit": MetricInfo("Data made", "bit", total=True),
    "delivered_bit": MetricInfo("Data that reached a sink", "bit", "higher", total=True),
    "lost_bit": MetricInfo("Data lost", "bit", "lower", total=True),
    "waiting_bit": MetricInfo("Data left in nodes", "bit", "lower", at_end=True),
    "on_board_bit": MetricInfo("Data left on board", "bit", "lower", at_end=True),
    "harvested_j": MetricInfo("Energy harvested", "J", total=True),
    "harvest_spilled_j": MetricInfo("Harvest that found no room", "J", total=True),
    "data_lost_share": MetricInfo("Share of data lost", "%", "lower"),
    "connected_share": MetricInfo("Nodes that reach a sink", "%", "higher", at_end=True),
}
# These are columns only with `bound: true`.
BOUND_METRICS = {
    "bound_s": MetricInfo("Upper bound", "s"),
    "bound_share": MetricInfo("Share of the bound", "%", "higher"),
    "dead_bound": MetricInfo("Lower bound on dead nodes"),  # it also needs `run_until: horizon`
}


def info_from_name(column: str) -> MetricInfo:
    """What a name tells by itself: `longest_drive_m` is "Longest drive", in meters."""
    stem, _, suffix = column.rpartition("_")
    if not stem or suffix not in _UNIT_OF_SUFFIX:
        stem, suffix = column, ""
    return MetricInfo(stem.replace("_", " ").capitalize(), _UNIT_OF_SUFFIX.get(suffix, ""))
