"""The scenario as tables for a paper: its parameters, and what each strategy does."""

from collections.abc import Mapping

from wrsn.experiment import Results
from wrsn.report import rules
from wrsn.report.looks import Look
from wrsn.report.markup import Table
from wrsn.report.methods import field, lifetime, routing
from wrsn.report.selection import Selection
from wrsn.report.settings import Settings, listed

# Title, key and unit. A key that is unset at every point has no row.
_NETWORK = [
    ("Nodes", "network.nodes.count", ""),
    ("Layout", "network.nodes.layout", ""),
    ("Sink", "network.sink", "m"),
    ("Targets", "network.targets.count", ""),
    ("Sensing range", "network.targets.sensing_range", "m"),
    ("Battery capacity", "network.battery.capacity", "J"),
    ("Battery floor", "network.battery.floor", "J"),
    ("Initial energy", "network.battery.initial", "J"),
    ("Revival level", "network.battery.revive_at", "J"),
    ("Traffic rate", "network.traffic.rate", "bit/s"),
    ("Traffic factor", "network.traffic.scale", ""),
    ("Time between hot spots", "network.traffic.hot_spots.every", "s"),
    ("Hot spot duration", "network.traffic.hot_spots.duration", "s"),
    ("Hot spot radius", "network.traffic.hot_spots.radius", "m"),
    ("Hot spot factor", "network.traffic.hot_spots.factor", ""),
    ("Radio range", "network.radio.range", "m"),
    ("Transmit electronics", "network.radio.transmit", "J/bit"),
    ("Receive electronics", "network.radio.receive", "J/bit"),
    ("Free-space amplifier", "network.radio.free_space", "J/bit/m²"),
    ("Multipath amplifier", "network.radio.multipath", "J/bit/m⁴"),
    ("Idle power", "network.radio.idle", "W"),
]
_CHARGERS = [
    ("Chargers", "chargers.count", ""),
    ("Depot", "chargers.depot", "m"),
    ("Speed", "chargers.speed", "m/s"),
    ("Charger capacity", "chargers.capacity", "J"),
    ("Travel cost", "chargers.move_cost", "J/m"),
    ("Hovering power", "chargers.hover", "W"),
    ("Transmit power", "chargers.power", "W"),
    ("Refill", "chargers.refill", "W"),
    ("Transfer model", "chargers.transfer.model", ""),
    ("α", "chargers.transfer.alpha", "W m²"),
    ("β", "chargers.transfer.beta", "m"),
    ("Charging range", "chargers.transfer.range", "m"),
    ("Received power", "chargers.transfer.received", "W"),
    ("Output power", "chargers.transfer.power", "W"),
    ("Least useful power", "chargers.transfer.least", "W"),
]
# Unset only where a file gives a value for each row.
_IN_FILES = ("network.battery.capacity", "network.battery.initial", "network.traffic.rate")
_NO_EFFECT = {"network.traffic.scale": 1, "chargers.hover": 0}


def parameter_table(results: Results) -> Table:
    """The values that the runs used. A swept key lists all of its own."""
    settings = Settings.of(results)

    def rows(keys: list[tuple[str, str, str]]) -> list[list[str]]:
        return [
            [title, settings.text(key, unit, "from the file" if key in _IN_FILES else "none")]
            for title, key, unit in keys
            if key in _IN_FILES
            or any(value not in (None, _NO_EFFECT.get(key)) for value in settings.values(key))
        ]

    network = rows(_NETWORK)
    if settings.has("network.nodes.layout"):
        network.insert(0, ["Field", field(settings)])
    if paths := [path for path in settings.values("network.nodes.file") if path]:
        network.insert(0, ["Node file", listed(paths, "or")])
    network.append(["Routing", settings.either(routing, "network.routing")])
    study = [
        ["Lifetime ends when", settings.either(lifetime, "lifetime")],
        ["Horizon", settings.text("horizon", "s")],
        ["Seeds", str(len(results.seeds))],
    ]
    return Table(
        "parameters",
        "Simulation parameters.",
        ["Parameter", "Value"],
        [network, rows(_CHARGERS), study],
        "ll",
    )


def strategy_table(shown: Selection, looks: Mapping[str, Look]) -> Table:
    """Each strategy in a sentence, from the options that it ran with."""
    rows = [
        [looks[name].label, rules.describe(rules.options_of(shown.results, name))]
        for name in shown.strategies
    ]
    return Table("strategies", "The strategies compared.", ["Strategy", "Definition"], [rows], "ll")
