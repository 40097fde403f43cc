"""The cost of `view.evaluate`, in visits of the engine."""

import timeit

import numpy as np

import wrsn
from benchmarks.engine import MAIN
from benchmarks.verdict import at_most

CONTACT = {"chargers.transfer": {"model": "contact", "received": 5}, "chargers.power": None}


def least_seconds(work):
    return min(timeit.repeat(work, number=1, repeat=15))


def main():
    scenario = wrsn.load(MAIN, CONTACT)
    visit = (
        least_seconds(lambda: wrsn.simulate(scenario, "edf"))
        / wrsn.simulate(scenario, "edf").summary["visits"]
    )

    class Planning:
        def decide(self, view):
            rng = np.random.default_rng(0)
            orders = rng.permuted(np.tile(np.arange(100), (100, 1)), axis=1)
            stays = rng.uniform(0, 600, orders.shape)  # so each plan needs a refill
            cost = least_seconds(lambda: view.evaluate(orders, stays))
            at_most("visits for 100 plans of 100 steps, contact", cost / visit, 100)
            return wrsn.Wait()

    wrsn.simulate(scenario, Planning)


if __name__ == "__main__":
    main()
