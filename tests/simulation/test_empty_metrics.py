"""A metric that cannot be known is left empty."""

import pytest

from tests.worlds import CONTACT, FRIIS, RESONANT, by_hand, play

# Each sends straight to the sink at 0.01 J/bit, so the second drains 0.5 W and lasts 2000 s.
NODES = {"x": [10, 20], "y": [0, 0], "rate": [10, 50]}
FASTER = {"network.traffic.steps": [{"at": 1000, "factor": 2}]}


def test_with_no_charger_the_uncharged_time_is_the_first_death(tmp_path):
    summary = play(by_hand(tmp_path, NODES, FASTER)).summary
    assert summary["uncharged_s"] == summary["first_death_s"] == 1000 + 500 / 1.0


@pytest.mark.parametrize(
    ("changes", "keys", "seconds"),
    [
        ({}, {}, 2000),
        ({"network.traffic.steps": [{"at": 3000, "factor": 2}]}, {}, 2000),
        (FASTER, {}, None),
        ({}, {"routing": "energy_aware", "reroute_every": 100}, None),
        ({"network.aggregation": {"output": "max"}}, {"heads": "leach"}, None),
        ({"network.drain": 0.25}, {"routing": "energy_aware", "reroute_every": 100}, 4000),
    ],
)
def test_beside_a_charger_it_is_given_only_if_the_drains_hold_until_then(tmp_path, changes, keys, seconds):
    summary = play(by_hand(tmp_path, NODES, changes), "edf", **keys).summary
    assert summary["uncharged_s"] == (None if seconds is None else pytest.approx(seconds))


@pytest.mark.parametrize("transfer", [FRIIS, RESONANT])
def test_a_charger_with_a_range_and_no_power_has_no_losses_to_report(tmp_path, transfer):
    summary = play(by_hand(tmp_path, NODES, {"chargers.transfer": transfer}), "edf").summary
    assert summary["stored_j"] > 0
    assert summary["lost_j"] is summary["energy_effectiveness"] is None


@pytest.mark.parametrize(("power", "lost_for_each_joule"), [(None, 0), (20, 3)])
def test_a_contact_loses_what_its_power_says(tmp_path, power, lost_for_each_joule):
    summary = play(by_hand(tmp_path, NODES, {"chargers.transfer": CONTACT, "chargers.power": power}), "edf")
    assert summary.summary["lost_j"] == pytest.approx(lost_for_each_joule * summary.summary["stored_j"])
