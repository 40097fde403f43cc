"""What twenty obstacles add to the time of a run on the sparse field."""

import time
from pathlib import Path

import wrsn
from benchmarks.verdict import at_most

SPARSE = Path(__file__).parents[1] / "scenarios/sparse.yaml"
CORNERS = (0, 0), (70, 0), (70, 50), (0, 50)
TWENTY = [[[60 + 190 * i + x, 110 + 230 * j + y] for x, y in CORNERS] for i in range(5) for j in range(4)]


def seconds(scenario, name, seeds):
    """No seed is run twice, so no length between its nodes is known beforehand."""
    started = time.process_time()
    for seed in seeds:
        wrsn.simulate(scenario, name, seed)
    return time.process_time() - started


def main():
    plain, blocked = wrsn.load(SPARSE), wrsn.load(SPARSE, {"network.obstacles": TWENTY})
    for row, name in enumerate(("fcm", "edf", "njnp", "inma", "periodic-tsp")):
        seeds = range(10 * row, 10 * row + 4)
        wrsn.simulate(blocked, name, 99 - row)  # for the imports
        at_most(
            f"time with obstacles over without, {name}",
            seconds(blocked, name, seeds) / seconds(plain, name, seeds),
            1.5,
        )


if __name__ == "__main__":
    main()
