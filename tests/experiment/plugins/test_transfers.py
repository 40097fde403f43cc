"""A user's own transfer model."""

import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand

PLUGIN = """
def ramp(distance, watts):
    return watts * (1 - distance / 20)

TRANSFERS = {"ramp": ramp}
"""
NODES = {"x": [10, 16], "y": [0, 0], "drain": [1.5, 0.1]}
RAMP = {"model": "ramp", "range": "15 m", "parameters": {"watts": 2}}
POST = {"post": {"scheduler": "standing"}}


def standing(folder, **changes):
    keys = {"chargers.speed": 0, "chargers.transfer": RAMP, "strategies": POST, "bound": True}
    return by_hand(folder, NODES, keys | changes)


def test_it_runs_from_a_file_gets_no_bound_and_an_edit_makes_its_runs_stale(tmp_path):
    plugin = tmp_path / "ramp.py"
    scenario = standing(tmp_path, sweep={"chargers.transfer.parameters.watts": [2, 1]})
    for slope, lifetimes in (("20", [2000, 1000]), ("40", [10_000, 4000 / 3])):
        plugin.write_text(PLUGIN.replace("20", slope))
        results = wrsn.run(scenario, tmp_path / "out", jobs=1, plugins=[plugin], report=False)
        assert results.runs.lifetime_s.tolist() == pytest.approx(lifetimes)
    assert "the transfer model ramp does not promise" in " ".join(results.notes)


def test_no_node_beyond_its_range_is_charged_and_the_load_follows_its_peak(tmp_path):
    transfers = {"ramp": lambda distance, watts: watts + 0 * distance}
    run = wrsn.simulate(standing(tmp_path, horizon=100), "post", transfers=transfers)
    assert run.nodes.final_j.tolist() == pytest.approx([1000, 990])
    keys = {"chargers.transfer": RAMP, "network.traffic.load": "50 %", "horizon": 1}
    loaded = by_hand(tmp_path, {"x": [10], "y": [0]}, keys)
    assert wrsn.simulate(loaded, "none", transfers=transfers).summary["consumed_j"] == pytest.approx(1)


def test_it_is_not_asked_where_no_node_is_in_range(tmp_path):
    transfers = {"ramp": np.vectorize(lambda distance, watts: watts)}  # which fails on an empty array
    run = wrsn.simulate(standing(tmp_path, **{"chargers.depot": [90, 0]}), "post", transfers=transfers)
    assert run.summary["lifetime_s"] == pytest.approx(1000 / 1.5)


@pytest.mark.parametrize(
    ("transfers", "message"),
    [
        ({}, "chargers.transfer: no transfer model is called 'ramp'"),
        ({"ramp": lambda distance: distance}, "ramp fails: TypeError"),
        ({"ramp": lambda distance, watts: watts}, "watts of 0 or more for each distance"),
        ({"ramp": lambda distance, watts: 1 - distance}, "watts of 0 or more for each distance"),
        ({"ramp": lambda distance, watts: 1 + distance}, "not strongest at the charger's own position"),
        ({"friis": min}, "that name is built in"),
    ],
)
def test_a_faulty_one_is_refused_before_any_run(tmp_path, transfers, message):
    with pytest.raises(wrsn.InputError, match=message):
        wrsn.run(standing(tmp_path), tmp_path / "out", transfers=transfers)
    assert not (tmp_path / "out").exists()
