"""A user's own rule, on a chain of three nodes that leads to the sink, which is vertex 3."""

from pathlib import Path

import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def routed(tmp_path):
    def run(rule, energy=(1000, 1000, 1000), **keys):
        nodes = {"x": [10, 20, 30], "y": [0] * 3, "rate": [1] * 3, "energy": energy}
        strategies = {"mine": {"from": "none", "routing": "own", **keys}}
        changes = {"network.radio.range": 25, "run_until": "horizon", "strategies": strategies}
        return wrsn.simulate(by_hand(tmp_path, nodes, changes), "mine", routers={"own": rule})

    return run


def hops(answer):
    return type("Hops", (), {"next_hops": lambda self, view: answer})


def costs(answer):
    return type("Costs", (), {"link_costs": lambda self, view: answer(view)})


def test_next_hops_are_followed(routed):
    nodes = routed(hops([3, 0, 1])).nodes
    assert nodes.initial_drain_w.tolist() == pytest.approx([0.07, 0.04, 0.01])


def test_link_costs_take_parameters(routed):
    class Lengths:
        def __init__(self, power):
            self.power = power

        def link_costs(self, view):
            return view.length**self.power

    assert routed(Lengths, parameters={"power": 2}).nodes.next_hop.tolist() == [3, 0, 1]
    assert routed(Lengths, parameters={"power": 0}).nodes.next_hop.tolist() == [3, 3, 0]


def test_a_rule_cannot_save_energy_by_dropping_data(routed):
    run = routed(hops([3, -1, 1]))
    assert run.nodes.next_hop.tolist() == [3, 3, 0] and run.summary["delivered_share"] == 1


def test_it_is_asked_again_by_the_clock_and_at_a_death(routed):
    asked = []

    def note(view):
        asked.append(view.now)
        return np.ones(len(view.sender))

    routed(costs(note), energy=(1000, 1000, 50), reroute_every=4000)
    assert asked == pytest.approx([0, 4000, 5000, 8000])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (hops([3, 2, 1]), "makes a loop, from node [12] to [12] to [12]"),
        (hops([3, 1, 1]), "node 1 to 1, but that is a loop"),
        (hops([3, 3, 3]), "node 2 to 3, but that is 30 m away, out of range"),
        (hops([3, 0, 9]), "there is no vertex 9"),
        (hops([3, 0, 1]), "at 1000 s: .*node 2 to 1, which is dead"),
        (hops([3, 0]), "a whole number for each of the 3 nodes"),
        (hops([3.0, 0.0, 1.0]), "a whole number for each"),
        (costs(lambda view: [1]), "one cost for each of the 8 links"),
        (costs(lambda view: -view.length), "gave -10.0 for the link from 0 to 3"),
        (costs(lambda view: view.length * np.nan), "gave nan"),
        (costs(lambda view: view.usable.fill(0)), "read-only"),
        (object, "either link_costs"),
    ],
)
def test_a_bad_answer_is_a_clear_error(routed, rule, message):
    with pytest.raises(wrsn.RunError, match=f"(?s)strategy 'mine', seed 0.*{message}"):
        routed(rule, energy=(1000, 40, 1000))


def test_greedy_forwarding_from_its_file_in_a_campaign(tmp_path):
    nodes = {"x": [10, 20, 30], "y": [0] * 3, "rate": [10] * 3}
    strategies = {"none": {}, "greedy": {"from": "none", "routing": "greedy"}}
    scenario = by_hand(tmp_path, nodes, {"network.radio.range": 25, "strategies": strategies, "bound": True})
    results = wrsn.run(scenario, tmp_path / "out", jobs=1, plugins=[EXAMPLES / "greedy.py"], report=False)
    # The last node goes by the nearest neighbor under min_hop, and by the farthest under greedy.
    assert [results.detail(row)["nodes"]["next_hop"].tolist() for row in (0, 1)] == [[3, 3, 1], [3, 3, 0]]
    assert results.runs.bound_s[1] == pytest.approx(1000 / 0.25)
