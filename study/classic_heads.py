"""The classic set-ups for cluster heads, against reference numbers: `python -m study.classic_heads`.

The references are means and standard deviations, in rounds, of the first death, half of the nodes and the
last death. They are from a separate round-by-round simulation of 200 layouts (12 for LEACH-C).
"""

from pathlib import Path

import wrsn

ROOT = Path(__file__).parents[1]
MILESTONES = ("first_death_s", "half_dead_s", "last_death_s")

_CENTRAL = {"network.sink": [50, 50], "strategy_defaults": {"clusters": 10}, "horizon": "3000 rounds"}
_SMALL = {
    "network.field": [50, 50],
    "network.sink": [25, -100],
    "network.traffic.rate": "2000 bit/round",
    "network.radio.free_space": "100 pJ/bit/m^2",
    "network.radio.multipath": 0,
}
_TWO_LEVELS = {"network.battery.advanced": {"share": "20 %", "factor": 4}, "run_until": "lifetime"}
ROWS = [
    ("Central sink", "none", _CENTRAL, [(1326, 40), (1894, 43), (2484, 17)]),
    ("Central sink", "leach", _CENTRAL, [(982, 25), (1164, 8), (1403, 36)]),
    ("Central sink", "leach-c", _CENTRAL, [(1196, 3), (1203, 2), (1257, 15)]),
    ("Central sink, two levels", "sep", _CENTRAL | _TWO_LEVELS, [(1232, 46)]),
    ("Distant sink", "none", {}, [(93, 4), (308, 38), (1132, 29)]),
    ("Distant sink", "leach", {}, [(711, 24), (891, 21), (1218, 29)]),
    ("Small field", "none", _SMALL, [(108.5, 1.1), (154, 6), (234, 3)]),
    ("Small field", "leach", _SMALL, [(980, 29), (1129, 26), (1238, 25)]),
]


def main():
    for index, (title, preset, changes, references) in enumerate(ROWS):
        alone = {"seeds": 30, "strategies": [preset], "baseline": None}
        scenario = wrsn.load(ROOT / "scenarios/leach.yaml", changes | alone)
        runs = wrsn.run(scenario, ROOT / f"results/study-runs/classic-heads-{index}", report=False).runs
        cells = [
            f"{runs[column].mean():.1f} ({mean} ± {deviation})"
            for column, (mean, deviation) in zip(MILESTONES, references, strict=False)
        ]
        print(f"| {title} | `{preset}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
