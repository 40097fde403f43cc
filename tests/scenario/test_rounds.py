"""Rounds as a unit, and two-level batteries: what papers on cluster heads state their set-ups in."""

import pytest

import wrsn
from tests.worlds import small
from wrsn.network import deploy
from wrsn.strategies import resolve


def test_times_rates_and_powers_in_rounds():
    changes = {
        "network.round": "20 s",
        "horizon": "3000 rounds",
        "network.traffic.rate": "500 B/round",
        "network.radio.idle": "1 mJ per round",
        "strategies": {"fcm": {"recluster_every": "1 round"}, "leach": {}},
    }
    scenario = small(changes)
    assert (scenario.horizon, scenario.network.radio.idle) == (60_000, 5e-5)
    assert scenario.network.traffic.rate.constant == 200
    assert (
        resolve(scenario, "fcm").options["recluster_every"]
        == 20
        == resolve(scenario, "leach").options["round"]
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"horizon": "10 rounds"}, "horizon: no length is set for a round. Set network.round"),
        ({"network.round": "1 round"}, "network.round: .*such as 1 s"),
        ({"network.round": 1, "network.radio.range": "5 rounds"}, "'rounds' is not a unit of length"),
        ({"network.round": 1, "horizon": "5 bit/round"}, "'bit/round' is not a unit of duration"),
        ({"network.aggregation": {"output": 0.1}}, "not a share.*Or write max"),
    ],
)
def test_what_could_be_misread_is_refused(changes, message):
    with pytest.raises(wrsn.InputError, match=message):
        small(changes)


def test_advanced_nodes_have_a_multiple_of_the_energy_and_change_nothing_else():
    advanced = {"network.battery.advanced": {"share": "25 %", "factor": 4}}
    plain, mixed = deploy(small(), 0), deploy(small(advanced), 0)
    assert sorted(mixed.initial / plain.initial) == [1] * 9 + [4] * 3
    assert (mixed.capacity / 1000).tolist() == (mixed.initial / plain.initial).tolist()
    assert small(advanced).resolved()["network"]["battery"]["advanced"] == {"share": "25 %", "factor": 4}
