"""The engine from outside, one decision at a time."""

import pytest

from tests.worlds import by_hand, play, small
from wrsn.errors import RunError
from wrsn.network import deploy
from wrsn.simulation import Engine
from wrsn.strategies import Charge, Move, Until, Wait, resolve


def engine_for(scenario, strategy, **options):
    return Engine(deploy(scenario, 0), resolve(scenario, strategy), **options)


def test_metrics_in_mid_run_count_what_is_under_way(tmp_path):
    # At 130 s charger 0 has driven 100 m and transmitted 5 W for 30 s.
    scenario = by_hand(tmp_path, {"x": [100], "y": [0], "drain": [1], "energy": [500]}, {"chargers.count": 2})
    engine = engine_for(scenario, "edf")
    actions = [[Move((100, 0)), Charge(0)], [Wait(Until(time=130))]]
    for view in engine.decisions():
        if view.now == 130:
            break
        engine.act(actions[view.charger].pop(0))
    expected = {"ended_s": 130, "travel_m": 100, "visits": 1, "transmitted_j": 150, "ledger_error_j": 0}
    assert {key: engine.summary()[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("strategy", ["fcm", "njnp", "periodic-tsp"])
def test_reading_metrics_and_leaving_out_frames_change_nothing(strategy):
    scenario = small({"chargers.count": 2, "network.traffic.scale": 6, "horizon": 2000})
    engine = engine_for(scenario, strategy, frames=False)
    scheduler = resolve(scenario, strategy).scheduler(engine.views[0])
    for view in engine.decisions():
        engine.summary()
        engine.act(scheduler.decide(view))
    run = engine.result()
    assert run.summary == play(scenario, strategy).summary
    assert run.timeline.time_s.tolist() == [2000]


def test_each_decision_takes_exactly_one_action():
    engine = engine_for(small(), "edf")
    with pytest.raises(RunError, match="no charger is waiting"):
        engine.act(Wait())
    with pytest.raises(RunError, match="left open"):
        list(engine.decisions())


def test_runs_that_share_a_network_do_not_share_a_router():
    scenario = small({"network.routing": "energy_aware", "network.reroute_every": 300})
    network, summaries = deploy(scenario, 0), []
    for _ in range(2):
        engine = Engine(network, resolve(scenario, "none"))
        assert list(engine.decisions()) == []
        summaries.append(engine.result().summary)
    assert summaries[0] == summaries[1] == play(scenario).summary
