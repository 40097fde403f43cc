"""Strategies and chargers that cannot work together are refused by name."""

import pytest

from tests.worlds import FRIIS, small
from wrsn import InputError
from wrsn.learning import ChargingEnv, as_scheduler
from wrsn.strategies import Registry, resolve
from wrsn.strategies.schedulers.urgent import Urgent

STANDING, PLACED, MOVING = {"speed": 0, "depot": [5, 5]}, {"speed": 0}, {"speed": 1}


@pytest.mark.parametrize(
    ("chargers", "keys", "message"),
    [
        (STANDING, {"from": "edf"}, r"'mine' \(scheduler: edf\) sends chargers to places"),
        (PLACED, {"from": "kmeans-members"}, r"\(service: members\) sends chargers to places"),
        (PLACED, {"from": "every-node"}, "'mine' forms no clusters"),
        ([PLACED, MOVING], {"from": "edf"}, "'mine' forms no clusters"),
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


def test_a_scheduler_that_does_not_declare_beams_is_refused(monkeypatch):
    monkeypatch.setattr(Urgent, "aims_beams", False)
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
