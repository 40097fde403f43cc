"""A strategy that starts from another, and the keys that hold a value for each of several names."""

import pytest

import wrsn
from tests.worlds import small
from wrsn import InputError
from wrsn.strategies import Registry, resolve

STRATEGIES = {
    "base": {"from": "fcm", "fuzzifier": 3, "clusters": 4},
    "child": {"from": "base", "clusters": 2},
    "hard": {"from": "child", "method": "hard"},
    "fcm": {"fuzzifier": 1.5},
    "plain": {"from": "fcm"},
}


def test_from_may_name_another_strategy_but_a_presets_name_means_the_preset():
    scenario = small({"strategies": STRATEGIES})
    found = {name: resolve(scenario, name).options for name in STRATEGIES}
    assert (found["child"]["fuzzifier"], found["child"]["clusters"]) == (3, 2)
    assert (found["hard"]["clusters"], found["hard"]["weighting"]) == (2, "urgency")
    assert "fuzzifier" not in found["hard"] and found["plain"]["fuzzifier"] == 2


def test_a_sweep_of_the_first_reaches_the_others_also_in_the_resolved_scenario(tmp_path):
    scenario = small({"strategies": STRATEGIES, "sweep": {"strategies.base.fuzzifier": [2.5, 4]}})
    wrsn.run(scenario, tmp_path / "a", jobs=1, report=False)
    again = wrsn.run(tmp_path / "a/resolved.yaml", tmp_path / "b", jobs=1, report=False)
    assert [point.entries[1].options["fuzzifier"] for point in again.points] == [2.5, 4]


@pytest.mark.parametrize(
    ("strategies", "words"),
    [
        ({"a": {"from": "b"}, "b": {"from": "a"}}, "would start from itself"),
        ({"a": {"from": "bsae"}, "base": {"from": "fcm"}}, "Did you mean 'base'"),
        ({"a": {"from": "b"}, "b": {"from": "fcm", "fuzzifier": 0}}, "strategies.b.fuzzifier"),
    ],
)
def test_faults_are_named_where_they_stand(strategies, words):
    with pytest.raises(InputError, match=words):
        resolve(small({"strategies": strategies}), "a")


@pytest.mark.parametrize(("default", "traffic"), [(1, 1), ({"traffic": 2}, 2), ({"drain": 2}, 0.3)])
def test_setting_one_features_weight_keeps_the_defaults_of_the_others(default, traffic):
    keys = {
        "strategy_defaults.feature_weights": default,
        "strategies": {"fcm": {"feature_weights": {"energy": 0}}},
    }
    assert resolve(small(keys), "fcm").options["feature_weights"] == {"energy": 0, "traffic": traffic}


def test_setting_one_parameter_keeps_the_defaults_of_the_others_that_the_code_takes():
    keys = {
        "strategy_defaults.parameters": {"a": 1, "b": 2, "c": 3},
        "strategies": {"mine": {"parameters": {"b": 5}}},
    }
    registry = Registry(schedulers={"mine": lambda a=0, b=0: None})
    assert resolve(small(keys), "mine", registry).parameters == {"a": 1, "b": 5}
