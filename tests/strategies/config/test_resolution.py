import re

import pytest

from tests.worlds import POLICY, small
from wrsn.errors import InputError
from wrsn.strategies import PRESETS, Registry, resolve, resolve_all


def options(own, **defaults):
    return resolve(small({"strategies": {"it": own}, "strategy_defaults": defaults}), "it").options


def test_own_keys_win_over_the_preset_and_that_over_defaults():
    found = options({"from": "fcm", "weighting": "drain"}, method="hard", weighting="none", fuzzifier=1.5)
    assert (found["method"], found["weighting"], found["fuzzifier"], found["clusters"]) == (
        "fuzzy",
        "drain",
        1.5,
        3,
    )


def test_an_unused_default_is_no_part_of_validation_or_identity():
    assert options({"from": "edf"}, clusters=500, fuzzifier=0) == {
        "scheduler": "edf",
        "threshold": 0.4,
        "charge_to": 1,
        "refill_first": False,
        "skip_doomed": False,
    }
    assert options({"from": "kmeans"}, fuzzifier=3, feature_weights=1, threshold="9 %") == options(
        {"from": "kmeans"}
    )
    assert options({"from": "none"}, scheduler="planned") == {"scheduler": "none"}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_strategy_as_written_resolves_to_itself(preset):
    defaults = {"service": "members", "charge_to": "77.7 %", "policy": POLICY}
    strategy = resolve(small({"strategy_defaults": defaults}), preset)
    assert options(strategy.written()) == strategy.options


@pytest.mark.parametrize(
    ("own", "defaults", "message"),
    [
        ({"from": "fmc"}, {}, "strategies.it.from.*Did you mean 'fcm'"),
        ({}, {}, "no strategy is called 'it'.*from: PRESET"),
        ({"from": ["fcm"]}, {}, "no strategy is called"),
        ({"from": "fcm", "fuzzifer": 2}, {}, "strategies.it.fuzzifer.*Did you mean 'fuzzifier'"),
        ({"from": "none"}, {"cluster": 2}, "strategy_defaults.cluster.*Did you mean 'clusters'"),
        ({"from": "fcm"}, {"clusters": 13}, "strategy_defaults.clusters.*more than the 12 nodes.*at most 12"),
        ({"from": "fcm", "clusters": "covr"}, {}, "Did you mean 'cover'"),
        ({"from": "fcm", "clusters": 0}, {}, "clusters.*at least 1"),
        ({"from": "fcm", "clusters": True}, {}, "clusters.*whole number"),
        ({"from": "fcm", "fuzzifier": 1}, {}, "fuzzifier"),
        ({"from": "fcm", "fuzzifier": float("nan")}, {}, "fuzzifier"),
        ({"from": "fcm", "features": ["energy"]}, {}, "position must be a feature"),
        ({"from": "fcm", "feature_weights": {"energy": -1}}, {}, "feature_weights"),
        ({"from": "fcm", "feature_weights": {"drain": 1}}, {}, "drain is not a feature"),
        ({"from": "fcm", "recluster_every": "3 m"}, {}, "recluster_every"),
        ({"from": "fcm", "scheduler": "urgnt"}, {}, "Did you mean 'urgent'"),
        ({"from": "fcm", "method": {"a": 1}}, {}, "no method is called"),
        ({"from": "fcm"}, {"scheduler": "edf"}, "would never use its clusters"),
        ({"scheduler": "urgent"}, {}, "needs stops"),
        ({"from": "kmeans", "fuzzifier": 1.5}, {}, "fuzzifier has no effect"),
        ({"from": "edf", "threshold": "5 %"}, {}, "never ask.*above 5 %"),
        ({"from": "edf", "threshold": 0.4}, {}, "threshold.*%"),
        ({"from": "edf", "charge_to": "40 %"}, {}, "would still be asking"),
    ],
)
def test_bad_options(own, defaults, message):
    with pytest.raises(InputError, match=message):
        options(own, **defaults)


def test_every_fault_is_shown_once():
    with pytest.raises(InputError) as refusal:
        resolve_all(small({"strategies": ["fcm", "hcm", "nope"], "strategy_defaults.clusters": 99}))
    assert len(refusal.value.problems) == 2


@pytest.mark.parametrize(
    ("schedulers", "message"), [({"edf": dict}, "built in"), ({"it": 3}, "cannot be called")]
)
def test_bad_plugins(schedulers, message):
    with pytest.raises(InputError, match=message):
        Registry(schedulers)


@pytest.mark.parametrize(
    ("own", "defaults", "message"),
    [
        ({"scheduler": "planned", "service": "members"}, {}, "it.scheduler: .* planned is not used"),
        ({"service": "members"}, {"scheduler": "planned"}, "defaults.scheduler: .* planned is not used"),
        ({"threshold": "60 %"}, {}, "threshold has no effect without `service: members`"),
        ({"stop": "neediest"}, {"service": "members"}, "stop has no effect without `service: center`"),
        ({"from": "edf", "restarts": 3}, {}, "restarts has no effect without `fleet: territory`"),
    ],
)
def test_a_key_that_only_other_settings_would_use_gets_a_warning(own, defaults, message):
    scenario = small({"strategies": {"it": {"from": "fcm", **own}}, "strategy_defaults": defaults})
    (warning,) = resolve(scenario, "it").warnings
    assert re.search(message, str(warning))


def test_a_default_that_a_strategy_does_not_use_gets_no_warning():
    defaults = {"scheduler": "urgent", "service": "members", "stop": "neediest"}
    assert resolve(small({"strategy_defaults": defaults}), "fcm").warnings == ()


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("mine", {"fil": 1}, "parameters.*Did you mean 'fill'"),
        ("cut", {"widht": 1}, "Did you mean 'width'"),
        ("cut", {}, "needs 'width'"),
    ],
)
def test_parameters_that_a_plugin_does_not_take_are_refused_before_any_run(name, parameters, message):
    registry = Registry(
        {"mine": lambda fill=1: None}, {"cut": lambda points, count, weights, rng, width: None}
    )
    with pytest.raises(InputError, match=message):
        resolve(small({"strategies": {name: {"parameters": parameters}}}), name, registry)


@pytest.mark.parametrize(
    ("name", "keys", "kept"),
    [
        ("q-charging", {"method": "hard"}, {"scheduler": "q-charging"}),
        ("joint", {"method": "nodes"}, {"routing": "priced", "scheduler": "priced"}),
        ("leach", {"scheduler": "edf"}, {"heads": "leach"}),
        ("kmeans-neediest", {"method": "fuzzy"}, {"stop": "neediest"}),
    ],
)
def test_a_presets_name_always_means_the_preset(name, keys, kept):
    strategy = resolve(small({"strategies": {name: keys}}), name)
    assert strategy.options.items() >= (keys | kept).items() and strategy.warnings == ()


def test_a_presets_name_cannot_stand_for_something_else():
    with pytest.raises(InputError, match=r"'joint' is the name of a preset, .* starts from fcm"):
        resolve(small({"strategies": {"joint": {"from": "fcm"}}}), "joint")
    with pytest.raises(InputError, match="that name is built in"):
        Registry({"kmeans-members": dict})


def test_a_method_listed_by_its_name_differs_from_fcm_in_the_method_alone():
    registry = Registry(methods={"mine": lambda points, clusters, weights, rng: None})
    mine = resolve(small(), "mine", registry).options
    assert (mine["features"], mine["weighting"]) == (["position", "energy", "traffic"], "urgency")
