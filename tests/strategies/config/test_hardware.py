"""Strategies and chargers that cannot work together are refused by name."""

import numpy as np
import pytest

from tests.worlds import CONTACT, FRIIS, small
from wrsn import InputError, RunError, simulate
from wrsn.learning import ChargingEnv, as_scheduler
from wrsn.strategies import Registry, resolve
from wrsn.strategies.urgent import Urgent

STANDING, PLACED, MOVING = {"speed": 0, "depot": [5, 5]}, {"speed": 0}, {"speed": 1}


@pytest.mark.parametrize(
    ("chargers", "keys", "message"),
    [
        (STANDING, {"from": "edf"}, r"'mine' \(scheduler: edf\) sends chargers to places"),
        (PLACED, {"from": "kmeans-members"}, r"\(service: members\) sends chargers to places"),
        (PLACED, {"from": "every-node"}, "'mine' forms no clusters"),
        ([PLACED, MOVING], {"from": "edf"}, "'mine' forms no clusters"),
        (PLACED, {"from": "equivalence", "cut": 0.9}, "'mine' finds its own number of clusters"),
        (MOVING, {"scheduler": "standing"}, "drives no charger"),
        ([STANDING, MOVING], {"from": "fcm", "collect": "buffered"}, "tour for buffered data"),
        ([{"speed": 2}, MOVING], {"from": "fcm", "collect": "buffered"}, r"\(scheduler: tour\) needs.*alike"),
        ([{"speed": 2}, MOVING], {"from": "lp"}, r"\(scheduler: planned\) needs.*alike"),
        ([{"speed": 2}, MOVING], {"from": "policy"}, "a policy chooses places"),
    ],
)
def test_what_cannot_work_is_refused(chargers, keys, message):
    scenario = small({"chargers": chargers, "strategies": {"mine": keys}})
    with pytest.raises(InputError, match=message):
        resolve(scenario, "mine", Registry(schedulers={"policy": as_scheduler(min)}))


@pytest.mark.parametrize(
    ("chargers", "keys", "causes"),
    [
        (STANDING, {"from": "fcm"}, ["'mine' places none"]),
        (STANDING, {"scheduler": "standing"}, []),
        ([STANDING, PLACED], {"from": "fcm"}, []),
        ([{"transfer": CONTACT}, {"transfer": FRIIS}], {"from": "fcm"}, ["is left idle"]),
        ([{"transfer": CONTACT}, {"transfer": FRIIS}], {"from": "kmeans-neediest"}, []),
        ([{"transfer": CONTACT}, {"transfer": FRIIS}], {"from": "kmeans-members"}, []),
    ],
)
def test_a_method_or_a_charger_with_nothing_to_do_is_warned_of(chargers, keys, causes):
    warnings = resolve(small({"chargers": chargers, "strategies": {"mine": keys}}), "mine").warnings
    assert all(warning.cause.endswith(cause) for warning, cause in zip(warnings, causes, strict=True))


def test_a_method_that_gives_more_clusters_than_chargers_fails_the_run():
    def singles(points, clusters, weights, rng):
        return points, np.eye(len(points))

    scenario = small({"chargers": PLACED, "network.nodes.count": 5, "network.field": [20, 20]})
    with pytest.raises(RunError, match="gave 5 clusters for 1 standing charger"):
        simulate(scenario, "singles", methods={"singles": singles})


def test_heads_beside_chargers_at_depots_form_their_own_clusters_in_each_round():
    keys = {"from": "fcm", "heads": "richest", "round": 70}
    options = resolve(small({"chargers": STANDING, "strategies": {"mine": keys}}), "mine").options
    assert options["recluster_every"] == 70


def test_a_scheduler_that_does_not_declare_beams_is_refused(monkeypatch):
    monkeypatch.setattr(Urgent, "supports_beams", False)
    with pytest.raises(InputError, match=r"'fcm'.*counts on charging in all directions"):
        resolve(small({"chargers.transfer": {**FRIIS, "angle": 1}}), "fcm")


def test_an_environment_refuses_standing_chargers():
    with pytest.raises(InputError, match="a policy chooses places"):
        ChargingEnv(small({"chargers": STANDING}))


def test_where_all_stand_a_strategy_keeps_just_the_keys_that_place_them():
    assert resolve(small({"chargers": STANDING}), "fcm").options == {"scheduler": "standing"}
    placing = resolve(small({"chargers": PLACED}), "fcm").options
    assert {"method", "fuzzifier", "stop"} <= placing.keys()
    assert not {"clusters", "recluster_every", "service"} & placing.keys()
