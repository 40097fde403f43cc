"""The engine against the usual way to simulate LEACH: round by round, a packet from each node."""

import math
from pathlib import Path

import numpy as np
import pytest

import wrsn
from wrsn.common.random_streams import Purpose, stream
from wrsn.network import deploy

SCENARIO = Path(__file__).parents[3] / "scenarios/leach.yaml"
BITS, SINK, NODES, HEADS = 4000, (50, 175), 30, 3


def to_send(here, there):
    meters = math.dist(here, there)
    return BITS * (50e-9 + max(10e-12 * meters**2, 0.0013e-12 * meters**4))


def rounds_of_packets(places, energy, draws, rounds):
    """The energies after some rounds in which no node dies."""
    energy, served, epoch, p = list(energy), set(), NODES // HEADS, HEADS / NODES
    for number in range(rounds):
        if number % epoch == 0:
            served = set()
        drawn = draws.random(NODES)
        heads = [n for n in range(NODES) if n not in served and drawn[n] < p / (1 - p * (number % epoch))]
        served |= set(heads)
        for node, here in enumerate(places):
            head = min(heads, key=lambda head: math.dist(here, places[head]), default=None)
            if head == node:
                energy[node] -= BITS * 5e-9 + to_send(here, SINK)
            elif head is None or math.dist(here, SINK) < math.dist(here, places[head]):
                energy[node] -= to_send(here, SINK)
            else:
                energy[node] -= to_send(here, places[head])
                energy[head] -= BITS * (50e-9 + 5e-9)
    return energy


@pytest.mark.parametrize(("seed", "round"), [(0, "1 s"), (1, "20 s"), (2, "0.1 s")])
def test_energies_agree_whatever_the_length_of_a_round(seed, round):
    changes = {"network.nodes.count": NODES, "strategy_defaults.clusters": HEADS, "network.round": round}
    scenario = wrsn.load(SCENARIO, changes | {"horizon": "95 rounds"})
    run, network = wrsn.simulate(scenario, "leach", seed), deploy(scenario, seed)
    expected = rounds_of_packets(
        network.positions.tolist(), [0.5] * NODES, stream(seed, Purpose.ELECTIONS), 95
    )
    assert run.nodes.final_j.tolist() == pytest.approx(expected, rel=1e-9)
    assert np.ptp(expected) > 0.01 and run.summary["ledger_error_j"] < 1e-12
