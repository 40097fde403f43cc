"""How heads go with defaults, sweeps, node files and `wrsn check`."""

import pytest

import wrsn
from tests.worlds import by_hand, small
from wrsn.cli.diagnosis import print_diagnosis
from wrsn.experiment.planning.plan import make_plan
from wrsn.strategies import resolve

MERGE = {"network.aggregation": {"output": "max"}}


def swept(keys, key, values):
    plan = make_plan(small({**MERGE, "strategies": {"mine": keys}, "sweep": {key: values}}))
    assert not plan.warnings
    return plan, [strategy.options for (strategy,) in plan.strategies]


def test_none_turns_off_the_heads_of_a_default_or_a_preset():
    strategies = {"a": {"from": "none", "heads": "none"}, "b": {"from": "leach", "heads": "none"}}
    scenario = small({**MERGE, "strategy_defaults.heads": "sep", "strategies": strategies})
    plain = resolve(small(), "none").options
    assert resolve(scenario, "a").options == plain == resolve(scenario, "b").options


def test_a_sweep_over_heads_keeps_the_keys_that_only_some_rules_use(tmp_path):
    keys = {"from": "none", "method": "fuzzy", "fuzzifier": 3, "clusters": 2}
    plan, options = swept(keys, "strategies.mine.heads", ["none", "leach", "richest"])
    used = [(each.get("clusters"), each.get("fuzzifier")) for each in options]
    assert used == [(None, None), (2, None), (2, 3)]

    (tmp_path / "resolved.yaml").write_bytes(plan.resolved_files()["resolved.yaml"])
    again = make_plan(wrsn.load(tmp_path / "resolved.yaml"))
    assert [strategy.options for (strategy,) in again.strategies] == options


def test_a_sweep_over_join_keeps_the_least_membership():
    keys = {"from": "fcm-heads", "min_membership": 0.2}
    options = swept(keys, "strategy_defaults.join", ["nearest", "split"])[1]
    assert [each.get("min_membership") for each in options] == [None, 0.2]


@pytest.mark.parametrize("keys", [{"heads": "leach"}, {"aggregate": "relays"}])
def test_drains_from_a_file_are_refused(tmp_path, keys):
    nodes = {"x": [10, 20], "y": [0, 0], "drain": [1, 1]}
    scenario = by_hand(tmp_path, nodes, {**MERGE, "strategies": {"mine": {"from": "none", **keys}}})
    with pytest.raises(wrsn.InputError, match="the node file fixes each drain"):
        wrsn.simulate(scenario, "mine")


def test_check_says_for_whom_its_drains_and_bounds_do_not_hold(capsys):
    strategies = {"none": {}, "leach": {}, "tree": {"from": "none", "aggregate": "relays"}}
    print_diagnosis(make_plan(small({**MERGE, "strategies": strategies})))
    assert "They do not hold for leach and tree." in " ".join(capsys.readouterr().out.split())
