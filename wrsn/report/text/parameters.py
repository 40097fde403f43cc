"""The scenario as tables for a paper: its parameters, and what each strategy does."""

from collections.abc import Mapping

from wrsn.common.declarations import declarations
from wrsn.common.language import ENGLISH, Locale
from wrsn.common.wording import listed
from wrsn.experiment import Results
from wrsn.experiment.storage.manifest import idle_everywhere
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.report.plotting.strategy_styles import StrategyStyle
from wrsn.report.selection import Selection
from wrsn.report.text import strategy_descriptions
from wrsn.report.text.chargers import kinds_of
from wrsn.report.text.markup import PaperTable
from wrsn.report.text.methods import deciding_keys, field, horizon, lifetime, routing
from wrsn.scenario import Scenario

# Unset only where a file gives a value for each row.
_IN_FILES = ("network.battery.capacity", "network.battery.initial", "network.traffic.rate")
# These values are the same as having no such key.
_NO_EFFECT = {
    "network.traffic.scale": 1,
    "network.harvest.factor": 1,
    "network.radio.retries": "unlimited",
    "chargers.hover": 0,
}


def parameter_table(results: Results, locale: Locale = ENGLISH) -> PaperTable:
    """The values that decided the runs, and no others. A swept key lists all of its own."""
    settings, idle = deciding_keys(results), idle_everywhere(results.points)

    def rows(section: str, settings: StoredKeys) -> list[list[str]]:
        """A row for each key that has a title, unless it is unset at every point."""
        titled = {key: (title, unit) for key, title, unit in declarations(Scenario) if title}
        return [
            [title, settings.text(key, unit, "from the file" if key in _IN_FILES else "none")]
            for key, (title, unit) in titled.items()
            if key.startswith(f"{section}.") and key not in idle
            if key in _IN_FILES
            or any(value not in (None, _NO_EFFECT.get(key)) for value in settings.values(key))
        ]

    network = rows("network", settings)
    if settings.has("network.nodes.layout"):
        network.insert(0, ["Field", field(settings)])
    if paths := [path for path in settings.values("network.nodes.file") if path]:
        network.insert(0, ["Node file", listed(paths, "or")])
    if any(obstacles := settings.values("network.obstacles")):
        counts = dict.fromkeys(str(len(polygons or ())) for polygons in obstacles)
        network.append(["Obstacles", listed(counts, "or")])
    if settings.has("network.routing"):
        network.append(["Routing", settings.either(routing, "network.routing")])
    if settings.has("load_power"):
        network.append(["Power at a load of 100 %", settings.text("load_power", "W", "none")])
    study = [
        ["Lifetime ends when", settings.either(lifetime, "lifetime")],
        ["Horizon", horizon(settings, results)],
        ["Seeds", str(len(results.seeds))],
    ]
    say = locale.say
    kinds = [StoredKeys({"chargers": keys} for keys in kind.variants) for kind in kinds_of(settings)]
    chargers = [rows("chargers", kind) for kind in kinds]
    if len(kinds) > 1:
        chargers = [[["Kind of charger", str(row)], *group] for row, group in enumerate(chargers)]
    groups = [
        [[say(title), value] for title, value in group] for group in (network, *chargers, study) if group
    ]
    return PaperTable(
        "parameters", say("Simulation parameters."), [say("Parameter"), say("Value")], groups, "ll"
    )


def strategy_table(shown: Selection, styles: Mapping[str, StrategyStyle]) -> PaperTable:
    """Each strategy in a sentence, from the options that it ran with."""
    rows = [
        [
            styles[name].label,
            strategy_descriptions.describe(strategy_descriptions.options_of(shown.results, name)),
        ]
        for name in shown.strategies
    ]
    say = shown.locale.say
    header = [say("Strategy"), say("Definition")]
    return PaperTable("strategies", say("The strategies compared."), header, [rows], "ll")
