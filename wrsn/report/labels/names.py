"""What figures and tables call each metric and each swept key."""

from collections.abc import Sequence

from wrsn.errors import InputError, Problem, suggest

# A column of runs.csv: its title and its unit, with "%" for a share.
_METRICS = {
    "lifetime_s": ("Lifetime", "s"),
    "first_death_s": ("Time of first death", "s"),
    "half_dead_s": ("Time until half are dead", "s"),
    "coverage_lost_s": ("Time until coverage is lost", "s"),
    "uncharged_s": ("First death with no charger", "s"),
    "bound_s": ("Upper bound", "s"),
    "ended_s": ("Simulated time", "s"),
    "downtime_s": ("Node downtime", "s"),
    "mean_wait_s": ("Mean wait for charge", "s"),
    "travel_m": ("Distance driven", "m"),
    "stored_j": ("Energy stored in nodes", "J"),
    "consumed_j": ("Energy used by nodes", "J"),
    "travel_j": ("Energy for travel", "J"),
    "hover_j": ("Energy for hovering", "J"),
    "transmitted_j": ("Energy transmitted", "J"),
    "overflow_j": ("Energy sent to full nodes", "J"),
    "lost_j": ("Energy lost in the air", "J"),
    "reach_share": ("Nodes in reach of a stop", "%"),
    "alive_share": ("Nodes alive", "%"),
    "delivered_share": ("Data delivered", "%"),
    "rest_share": ("Time at rest", "%"),
    "energy_effectiveness": ("Energy effectiveness", "%"),
    "ratio": ("Lifetime ratio", ""),
    "sustain_traffic": ("Sustainable traffic factor", ""),
    "sustain_chargers": ("Chargers needed", ""),
    "fairness": ("Jain's fairness", ""),
}
TOTALS = {column for column in _METRICS if column.endswith(("_j", "_m"))}
TOTALS |= {"visits", "depot_trips", "requests", "requests_served", "downtime_s"}
_SUFFIXES = {"s": "s", "m": "m", "j": "J", "w": "W", "share": "%"}

_KEYS = {
    "network.nodes.count": "Nodes",
    "network.targets.count": "Targets",
    "network.radio.range": "Radio range",
    "network.radio.idle": "Idle power",
    "network.battery.initial": "Initial energy",
    "network.traffic.scale": "Traffic factor",
    "network.traffic.rate.lognormal.mean": "Mean traffic rate",
    "network.traffic.rate.lognormal.sigma": "Sigma of the log traffic rate",
    "chargers.count": "Chargers",
    "chargers.transfer.range": "Charging range",
    "chargers.transfer.model": "Transfer model",
}


def metric_name(column: str) -> tuple[str, str]:
    """The title and the unit of a column of runs.csv."""
    stem, _, suffix = column.rpartition("_")
    if suffix not in _SUFFIXES:
        stem, suffix = column, ""
    return _METRICS.get(column, (stem.replace("_", " ").capitalize(), _SUFFIXES.get(suffix, "")))


def sustain_mean(quantity: str) -> str:
    """How the searches of `wrsn sustain` are averaged over seeds."""
    return "geometric mean" if quantity == "traffic" else "mean"


def key_name(key: str) -> str:
    """The title of a dotted scenario key: "Charger speed" for chargers.speed."""
    section, _, rest = key.partition(".")
    if section == "strategies" and "." in rest:
        name, _, option = rest.partition(".")
        return f"{key_name(option)} of {name}"
    words = {"network": rest, "strategy_defaults": rest, "chargers": f"charger {rest}"}.get(section) or key
    return _KEYS.get(key, words.replace(".", " ").replace("_", " ").strip().capitalize())


def lower(title: str) -> str:
    """A title as it reads inside a sentence."""
    return title[:1].lower() + title[1:]


def check_strategy(name: str, names: Sequence[str], place: str = "strategy") -> None:
    """Refuse a name that the results do not hold."""
    if name not in names:
        raise InputError(Problem(place, f"these results have no strategy '{name}'", suggest(name, names)))
