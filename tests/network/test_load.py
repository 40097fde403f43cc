"""`network.traffic.load`."""

import numpy as np
import pytest

import wrsn
from tests.worlds import CONTACT, by_hand, small
from wrsn.cli.diagnosis import print_diagnosis
from wrsn.errors import InputError
from wrsn.experiment.execution.search import SEARCHES
from wrsn.experiment.planning.plan import make_plan
from wrsn.network import deploy
from wrsn.report.text.parameters import parameter_table
from wrsn.strategies import Registry, resolve

# A chain: the far node sends 10 bit/s for 0.1 W, and the near one sends 30 and receives 10 for 0.5 W.
CHAIN = {"x": [10, 20], "y": [0, 0], "rate": [20, 10]}
LOADED = {"network.radio.range": 12, "network.radio.idle": 0.5, "network.traffic.load": "80 %"}


@pytest.mark.parametrize(
    ("changes", "drains"),
    [
        ({}, [3, 1]),  # of 4 W, 1 W is idle, and 3 W is five times the traffic
        ({"chargers.count": 2, "network.traffic.load": "130 %"}, [10.5, 2.5]),
        ({"network.traffic.scale": 2}, [5.5, 1.5]),
        ({"network.traffic.scale": 0}, [0.5, 0.5]),
        ({"network.traffic.steps": [{"at": 0, "factor": 2}]}, [5.5, 1.5]),
    ],
)
def test_the_load_sets_the_rates_that_scale_and_steps_multiply(tmp_path, changes, drains):
    assert deploy(by_hand(tmp_path, CHAIN, LOADED | changes), 0).drain == pytest.approx(drains)


@pytest.mark.parametrize("changes", [{}, {"network.targets": {"count": 5, "sensing_range": 15}}])
def test_every_seed_has_the_load_and_keeps_its_network(changes):
    plain = small({"chargers.transfer": CONTACT} | changes)
    for seed in range(3):
        before, after = (
            deploy(plain, seed),
            deploy(plain.with_changes({"network.traffic.load": "93 %"}), seed),
        )
        assert after.drain.sum() == pytest.approx(4.65)
        assert np.array_equal(before.positions, after.positions)
        assert np.array_equal(before.initial, after.initial)
        assert np.ptp(after.rates / before.rates) < 1e-12


@pytest.mark.parametrize(
    ("nodes", "load", "message"),
    [
        (CHAIN, "15 %", r"leaves nothing for traffic(.|\n)*above 20 %"),
        (CHAIN | {"rate": [0, 0]}, "80 %", "traffic drains nothing"),
        (CHAIN | {"drain": [1, 1]}, "80 %", "not fixed"),
        (CHAIN, 0.8, "with its sign"),
        (CHAIN, "0 %", "above 0 %"),
    ],
)
def test_a_load_that_cannot_be_met_is_refused(tmp_path, nodes, load, message):
    with pytest.raises(InputError, match=message) as refusal:
        deploy(by_hand(tmp_path, nodes, LOADED | {"network.traffic.load": load}), 0)
    assert "network.traffic.load" in str(refusal.value)


def test_sustain_gives_a_multiple_of_the_loaded_traffic(tmp_path):
    # Uncharged, the near node lasts 100 s at 10 W, which is 3.8 times its loaded 2.5 W of traffic.
    scenario = by_hand(tmp_path, CHAIN, LOADED | {"horizon": 100})
    found = SEARCHES["traffic"](scenario, resolve(scenario, "none", Registry()), 0)
    assert 3.8 / 1.01 <= found["value"] <= 3.8


def test_more_chargers_bring_no_more_traffic_in_a_search_for_the_fewest(tmp_path):
    # The nodes drain 12.5 W. Were the load kept, no number of 5 W chargers would do.
    scenario = by_hand(tmp_path, CHAIN, LOADED | {"network.traffic.load": "250 %", "horizon": 1e5})
    assert SEARCHES["chargers"](scenario, wrsn.analysis.bound.terms_of(scenario), 0)["value"] == 3


def test_a_load_is_written_swept_and_reported(tmp_path, capsys):
    assert "load" not in by_hand(tmp_path, CHAIN).identity()["network"]["traffic"]
    scenario = by_hand(tmp_path, CHAIN, LOADED | {"sweep": {"network.traffic.load": ["80 %", "140 %"]}})
    results = wrsn.run(scenario, tmp_path / "out", jobs=1, report=False)
    assert results.runs.lifetime_s.tolist() == pytest.approx([1000 / 3, 1000 / 5.5])
    assert wrsn.load(tmp_path / "out/resolved.yaml").identity() == scenario.identity()
    assert ["Load", "80 % or 140 %"] in parameter_table(results).groups[0]
    print_diagnosis(make_plan(scenario))
    assert "A load of 80 % multiplies this seed's rates by 5." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("sweep", "near_drains"),
    [
        # As written, the factor is 5: the near node pays 0.5 W idle, 1.5 W to send and 1 W to receive.
        ({"chargers.count": [1, 2, 4]}, [3, 3, 3]),
        ({"chargers.transfer.received": [10, 20]}, [3, 3]),
        ({"network.radio.transmit": [0.01, 0.02]}, [3, 4.5]),
        ({"network.radio.idle": [0, 5]}, [2.5, 7.5]),
        ({"network.radio.loss": ["0 %", "50 %"]}, [3, 5.5]),
        ({"network.routing": ["min_hop", "direct"]}, [3, 1.5]),
        # At 140 % the factor is 10.
        ({"network.traffic.load": ["80 %", "140 %"], "chargers.count": [1, 2]}, [3, 3, 5.5, 5.5]),
    ],
)
def test_a_sweep_of_supply_or_costs_keeps_the_factor_as_written(tmp_path, sweep, near_drains):
    plan = make_plan(by_hand(tmp_path, CHAIN, LOADED | {"strategies": ["edf"], "sweep": sweep}))
    assert [deploy(point, 0).drain[0] for point in plan.scenarios] == pytest.approx(near_drains)
    assert not plan.warnings


def test_a_swept_rate_scales_the_loaded_traffic_in_runs_and_searches(tmp_path):
    # At 10 bit/s each, traffic costs 0.4 W and 0.1 W, so the factor is 6.
    changes = {"network.traffic.rate": 10, "horizon": 100, "sweep": {"network.traffic.rate": [10, 40, 80]}}
    scenario = by_hand(tmp_path, {"x": [10, 20], "y": [0, 0]}, LOADED | changes)
    results = wrsn.sustain(scenario, tmp_path / "out", jobs=1, report=False)
    assert results.runs.lifetime_s.tolist() == pytest.approx([100, 1000 / 10.1, 1000 / 19.7])
    last = make_plan(scenario).scenarios[-1]
    found = SEARCHES["traffic"](last, resolve(last, "none"), 0)["value"]
    assert 9.5 / 19.2 / 1.01 <= found <= 9.5 / 19.2


@pytest.mark.parametrize(("key", "value"), [("chargers.count", 2), ("network.radio.transmit", 1e-4)])
def test_runs_under_another_factor_are_not_taken_from_the_store(key, value):
    def run_key(changes):
        plan = make_plan(small({"network.traffic.load": "80 %", "strategies": ["edf"], **changes}))
        return plan.manifest.points[0].entries[0].key

    swept = {"sweep": {key: [value]}}
    assert run_key(swept) != run_key({key: value}) == run_key({key: value, **swept})


def test_a_sweep_of_the_network_gives_each_point_the_load():
    sweep = {"network.nodes.count": [10, 14], "chargers.count": [1, 3]}
    changes = {"network.traffic.load": "80 %", "chargers.transfer": CONTACT, "strategies": ["edf"]}
    points = make_plan(small(changes | {"sweep": sweep})).scenarios
    assert [deploy(point, 0).drain.sum() for point in points] == pytest.approx([4] * 4)


def test_a_sweep_says_why_the_scenario_as_written_must_be_sound(tmp_path):
    changes = {"network.radio.range": 5, "sweep": {"network.radio.range": [12, 25]}}
    with pytest.raises(InputError, match=r"disconnected(.|\n)*factor of the scenario as written"):
        make_plan(by_hand(tmp_path, CHAIN, LOADED | changes)).check_networks()
