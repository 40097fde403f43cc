"""The title, the unit and the definition of each column of runs.csv, and which way is better."""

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


@dataclass(frozen=True, kw_only=True)
class BuiltInMetric(MetricInfo):
    """A metric with its definition for the manual. `MetricInfo` has none, because stores hold its fields."""

    meaning: str


# The columns of runs.csv that cannot be compared, with their definitions.
OTHER_COLUMNS = {
    "strategy": "The run used the strategy of this name.",
    "seed": "The run used the network of this seed.",
    "censored": "This is true if the network outlived the horizon. `lifetime_s` is then only a lower limit.",
    "first_dead_node": "This is the id of the first node that died.",
}
BUILT_IN_METRICS = {
    LIFETIME: BuiltInMetric(
        "Lifetime",
        "s",
        "higher",
        meaning="This is the time at which the scenario's `lifetime` ended, or the horizon if the network"
        " outlived it.",
    ),
    "first_death_s": BuiltInMetric(
        "Time of first death",
        "s",
        "higher",
        event=True,
        meaning="This is the time at which a node first died.",
    ),
    "dead_nodes": BuiltInMetric(
        "Dead nodes", "", "lower", at_end=True, meaning="This many nodes are dead at the end of the run."
    ),
    "ended_s": BuiltInMetric("Simulated time", "s", meaning="The run stopped at this time."),
    "visits": BuiltInMetric(
        "Visits",
        total=True,
        meaning="A visit is an unbroken stay of charging at one place, with one heading. Waiting and trips"
        " to the depot are not visits.",
    ),
    "travel_m": BuiltInMetric(
        "Distance driven", "m", "lower", total=True, meaning="All chargers together drove this distance."
    ),
    "stored_j": BuiltInMetric(
        "Energy stored in nodes",
        "J",
        "higher",
        total=True,
        meaning="The chargers put this energy into the nodes' batteries.",
    ),
    "reach_share": BuiltInMetric(
        "Nodes in reach of a stop",
        "%",
        meaning="This share of the nodes is in range of a stop, averaged over the clusterings. It is 1 for"
        " a strategy that visits nodes. A low share alone is no fault.",
    ),
    "ledger_error_j": BuiltInMetric(
        "Ledger error", "J", meaning="The energy accounts fail to balance by this rounding error."
    ),
    "half_dead_s": BuiltInMetric(
        "Time until half are dead",
        "s",
        "higher",
        event=True,
        meaning="This is the first time at which half of the nodes were dead at once.",
    ),
    "coverage_lost_s": BuiltInMetric(
        "Time until coverage is lost",
        "s",
        "higher",
        event=True,
        meaning="This is the time at which coverage was first lost.",
    ),
    "alive_share": BuiltInMetric(
        "Nodes alive",
        "%",
        "higher",
        at_end=True,
        meaning="This share of the nodes is alive at the end of the run.",
    ),
    "downtime_s": BuiltInMetric(
        "Node downtime",
        "s",
        "lower",
        total=True,
        meaning="This is the time that nodes spent dead, summed over the nodes.",
    ),
    "delivered_share": BuiltInMetric(
        "Data delivered",
        "%",
        "higher",
        meaning="This is the data that reached a sink, divided by the data that would have reached one"
        " with every node alive and connected and no loss.",
    ),
    "depot_trips": BuiltInMetric(
        "Depot trips",
        "",
        "lower",
        total=True,
        meaning="The chargers drove to the depot to refill this many times.",
    ),
    "requests": BuiltInMetric(
        "Requests",
        total=True,
        meaning="The nodes asked for charge this many times. It is empty for a strategy without a threshold.",
    ),
    "requests_served": BuiltInMetric(
        "Requests served",
        "",
        "higher",
        total=True,
        meaning="This many requests were served. A request is served when a charger starts on that node,"
        " or lifts it over the threshold while it charges a neighbor.",
    ),
    "mean_wait_s": BuiltInMetric(
        "Mean wait for charge",
        "s",
        "lower",
        meaning="This is the mean time from a served request to the start of the visit that served it. If"
        " that visit had already begun, the wait is 0.",
    ),
    "energy_effectiveness": BuiltInMetric(
        "Energy effectiveness",
        "%",
        "higher",
        meaning="This is `stored_j / (travel_j + hover_j + transmitted_j)`. It is empty for a charger that"
        " has a range but no `power`.",
    ),
    "rest_share": BuiltInMetric(
        "Time at rest",
        "%",
        "higher",
        meaning="The chargers neither drove nor transmitted for this share of their time.",
    ),
    "fairness": BuiltInMetric(
        "Jain's fairness",
        "",
        "higher",
        at_end=True,
        meaning="This is Jain's index `(Σe)² / (n Σe²)` of the final energies e above the floor. A dead"
        " node has e = 0.",
    ),
    "consumed_j": BuiltInMetric(
        "Energy used by nodes", "J", total=True, meaning="The nodes used this energy."
    ),
    "travel_j": BuiltInMetric(
        "Energy for travel", "J", "lower", total=True, meaning="The chargers used this energy to drive."
    ),
    "hover_j": BuiltInMetric(
        "Energy for hovering", "J", "lower", total=True, meaning="The chargers used this energy to hover."
    ),
    "transmitted_j": BuiltInMetric(
        "Energy transmitted",
        "J",
        total=True,
        meaning="The chargers transmitted this energy. It is `stored_j + overflow_j + lost_j`.",
    ),
    "overflow_j": BuiltInMetric(
        "Energy sent to full nodes",
        "J",
        "lower",
        total=True,
        meaning="This energy reached batteries that were already full.",
    ),
    "lost_j": BuiltInMetric(
        "Energy lost in the air",
        "J",
        "lower",
        total=True,
        meaning="This energy was transmitted and reached no node. It is empty for a charger that has a"
        " range but no `power`.",
    ),
    "uncharged_s": BuiltInMetric(
        "First death with no charger",
        "s",
        meaning="The first node would die at this time with no charger. For a strategy with a charger, it"
        " is empty if drains would change before then, as with cluster heads or changing routes.",
    ),
    "deaths": BuiltInMetric(
        "Deaths",
        "",
        "lower",
        total=True,
        meaning="This counts all deaths. A revived node counts each time that it dies.",
    ),
    "last_death_s": BuiltInMetric(
        "Time of last death",
        "s",
        "higher",
        event=True,
        meaning="The last node died at this time. It is empty if any node is alive at the end.",
    ),
    "never_died_share": BuiltInMetric(
        "Nodes that never died",
        "%",
        "higher",
        at_end=True,
        meaning="This share of the nodes was alive during the whole run.",
    ),
    "mean_wait_to_end_s": BuiltInMetric(
        "Mean wait to the end of a charge",
        "s",
        "lower",
        meaning="This is the mean time from a served request to the end of the visit that served it. A"
        " visit that is still under way ends with the run.",
    ),
    "covered_share": BuiltInMetric(
        "Mean coverage",
        "%",
        "higher",
        meaning="This share of the targets had its data reach a sink, averaged over time. Without targets,"
        " the nodes that make data count instead.",
    ),
    "mean_delay_s": BuiltInMetric(
        "Mean delay",
        "s",
        "lower",
        meaning="Delivered data took this mean time from sensing to a sink. It is 0 unless data waits for"
        " a charger.",
    ),
    "max_delay_s": BuiltInMetric(
        "Longest delay",
        "s",
        "lower",
        meaning="This is the longest delay, or the age of the oldest data that is still under way at the"
        " end. It is 0 unless data waits for a charger.",
    ),
    "buffer_lost_share": BuiltInMetric(
        "Data lost in buffers",
        "%",
        "lower",
        meaning="This share of the data was dropped by full buffers or lost with nodes that died. It is 0"
        " unless data waits for a charger.",
    ),
    "made_bit": BuiltInMetric(
        "Data made",
        "bit",
        total=True,
        meaning="Where data waits for a charger, this much was made. It is"
        " `delivered_bit + lost_bit + waiting_bit + on_board_bit`.",
    ),
    "delivered_bit": BuiltInMetric(
        "Data that reached a sink",
        "bit",
        "higher",
        total=True,
        meaning="This part of `made_bit` reached a sink.",
    ),
    "lost_bit": BuiltInMetric(
        "Data lost",
        "bit",
        "lower",
        total=True,
        meaning="This part of `made_bit` was lost in buffers, with nodes that died, or on links.",
    ),
    "waiting_bit": BuiltInMetric(
        "Data left in nodes",
        "bit",
        "lower",
        at_end=True,
        meaning="This part of `made_bit` is still in the nodes at the end.",
    ),
    "on_board_bit": BuiltInMetric(
        "Data left on board",
        "bit",
        "lower",
        at_end=True,
        meaning="This part of `made_bit` is still on a charger at the end.",
    ),
    "harvested_j": BuiltInMetric(
        "Energy harvested", "J", total=True, meaning="The batteries stored this much of the harvest."
    ),
    "harvest_spilled_j": BuiltInMetric(
        "Harvest that found no room",
        "J",
        total=True,
        meaning="This much of the harvest was wasted because batteries were full.",
    ),
    "data_lost_share": BuiltInMetric(
        "Share of data lost",
        "%",
        "lower",
        meaning="This share of the data that was made will never reach a sink. It was lost on links, in"
        " full buffers or with nodes that died, or it had no route.",
    ),
    "connected_share": BuiltInMetric(
        "Nodes that reach a sink",
        "%",
        "higher",
        at_end=True,
        meaning="This share of the nodes is alive and reaches a sink at the end of the run.",
    ),
}
# These are columns only with `bound: true`.
BOUND_METRICS = {
    "bound_s": BuiltInMetric(
        "Upper bound", "s", meaning="No schedule can put off the first death beyond this time."
    ),
    "bound_share": BuiltInMetric(
        "Share of the bound",
        "%",
        "higher",
        meaning="This is the time of the first death, divided by the bound or by the horizon,"
        " whichever is less. If no node died, the end of the run counts.",
    ),
    "dead_bound": BuiltInMetric(
        "Lower bound on dead nodes",
        meaning="At least this many nodes are dead at the horizon under any schedule. This column also"
        " needs `run_until: horizon`.",
    ),
}


def info_from_name(column: str) -> MetricInfo:
    """What a name tells by itself: `longest_drive_m` is "Longest drive", in meters."""
    stem, _, suffix = column.rpartition("_")
    if not stem or suffix not in _UNIT_OF_SUFFIX:
        stem, suffix = column, ""
    return MetricInfo(stem.replace("_", " ").capitalize(), _UNIT_OF_SUFFIX.get(suffix, ""))
