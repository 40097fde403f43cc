"""What twenty obstacles add to the time of a run on the sparse field."""

import time
from pathlib import Path

import wrsn
from benchmarks.verdict import at_most

SPARSE = Path(__file__).parents[1] / "scenarios/sparse.yaml"
CORNERS = (0, 0), (70, 0), (70, 50), (0, 50)
TWENTY = [[[60 + 190 * i + x, 110 + 230 * j + y] for x, y in CORNERS] for i in range(5) for j in range(4)]


def seconds(scenario, names, seeds):
    """No seed is used twice, so no length between its nodes is known beforehand."""
    started = time.process_time()
    for seed in seeds:
        for name in names:
            wrsn.simulate(scenario, name, seed)
    return time.process_time() - started


def main():
    plain, blocked = wrsn.load(SPARSE), wrsn.load(SPARSE, {"network.obstacles": TWENTY})
    seconds(blocked, plain.strategies, [999])  # for the imports
    for row, names in enumerate([list(plain.strategies), ["fcm"], ["edf"], ["inma"]]):
        seeds, label = range(30 * row, 30 * row + 30), "all strategies" if names[1:] else f"{names[0]} alone"
        ratio = seconds(blocked, names, seeds) / seconds(plain, names, seeds)
        at_most(f"time with obstacles over without, {label}", ratio, 1.5)


if __name__ == "__main__":
    main()
