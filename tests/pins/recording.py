"""Recorded summaries of every preset on every shipped scenario, which show when a change moves a number.

They say that results have not changed, not that they are right: that is for the cases worked by hand.
"""

import json
import math
from pathlib import Path

import wrsn
from tests.worlds import POLICY
from wrsn.strategies import PRESETS as ALL_PRESETS

PRESETS = list(ALL_PRESETS)

FILE = Path(__file__).with_name("summaries.json")
SCENARIOS = sorted(path.stem for path in (Path(__file__).parents[2] / "scenarios").glob("*.yaml"))

# Platforms round differently in the last digits. A changed rule moves a number by far more than this.
RELATIVE, ABSOLUTE = 1e-6, 1e-6
_NOT_PINNED = ("strategy", "seed", "ledger_error_j")  # the last is nothing but rounding

# A quarter of each network, with more traffic, for just long enough that some nodes die. Short runs also
# give rounding no time to grow into another decision.
_EVERY_SCENARIO = {"network.nodes.count": 25, "strategy_defaults.clusters": 4, "run_until": "horizon"}
_SLEEP = {"strategy_defaults.awake": "cover", "strategy_defaults.awake_every": "1 h"}
_SMALL = {
    "collector": {"network.field": [100, 100], "network.traffic.scale": 8, "horizon": "3 h"},
    "directional": {"network.field": [50, 50], "network.battery.capacity": 150, "horizon": "4 h"},
    "drone": {"network.field": [200, 200], "network.traffic.scale": 12, "horizon": "8 h"},
    "fcm_vs_kmeans": {
        "network.field": [100, 100],
        "network.sink": [50, 50],
        "chargers.depot": [50, 50],
        "network.traffic.scale": 8,
        "horizon": "6 d",
    },
    "fleet": {"network.field": [300, 300], "horizon": "8 h"},
    "hot_spots": {"network.field": [100, 100], "network.traffic.scale": 4, "horizon": "12 d"},
    "heads_and_charger": {"network.field": [100, 100], "network.traffic.scale": 10, "horizon": "6 h"},
    "leach": {"network.battery.capacity": 0.02, "horizon": "20 rounds"},
    "joint": {"network.field": [100, 100], "network.traffic.scale": 40, "horizon": "10 h"},
    "solar": {
        "network.field": [100, 100],
        "network.traffic.scale": 30,
        "network.harvest.sunrise": "0 h",
        "network.harvest.sunset": "2 h",
        "horizon": "3 h",
    },
    "overload": {"network.drain.lognormal.mean": 3, "horizon": "2 h", "sweep": {}},
    "sleep": {"network.field": [75, 75], "network.battery.capacity": 1500, "horizon": "12 h"} | _SLEEP,
    "obstacles": {"network.radio.range": 400, "horizon": "8 h"},
    "planner": {"network.field": [500, 500], "horizon": "2 h"},
    "sparse": {"network.field": [500, 500], "horizon": "12 h"},
}


def summaries(name, changes=None):
    """{preset: summary} on the small form of a shipped scenario."""
    path = Path(__file__).parents[2] / "scenarios" / f"{name}.yaml"
    small = {**_EVERY_SCENARIO, **_SMALL[name], "strategies": ["none"], "baseline": None}
    scenario = wrsn.load(path, small | {"strategy_defaults.policy": POLICY} | (changes or {}))
    found = {}
    for preset in PRESETS:
        if scenario.network.has_given_drains and "heads" in ALL_PRESETS[preset]:  # which is refused
            continue
        summary = wrsn.simulate(scenario, preset, seed=0).summary
        found[preset] = {key: value for key, value in summary.items() if key not in _NOT_PINNED}
    return found


def moved(recorded, found):
    """A line for each recorded number that `found` no longer gives."""
    return [
        f"{preset}, {column}: {value} became {found[preset].get(column)}"
        for preset, summary in recorded.items()
        for column, value in summary.items()
        if not _same(value, found[preset].get(column))
    ]


def _same(recorded, found):
    if isinstance(recorded, float) and isinstance(found, float):
        return math.isclose(recorded, found, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return recorded == found


def read():
    return json.loads(FILE.read_text(encoding="utf-8"))


def write(version, by_scenario):
    """A line for each run, so that a diff shows which ones moved."""
    blocks = []
    for name, by_preset in by_scenario.items():
        lines = [f'  "{preset}": {json.dumps(_rounded(summary))}' for preset, summary in by_preset.items()]
        blocks.append(f' "{name}": {{\n' + ",\n".join(lines) + "\n }")
    text = f'{{"model_version": {version}, "scenarios": {{\n' + ",\n".join(blocks) + "\n}}\n"
    FILE.write_text(text, encoding="utf-8", newline="\n")


def _rounded(summary):
    return {
        key: float(f"{value:.9g}") if isinstance(value, float) else value for key, value in summary.items()
    }
