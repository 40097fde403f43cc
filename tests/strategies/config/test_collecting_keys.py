"""How `collect` goes with a strategy's other keys."""

import pytest

from tests.worlds import by_hand, play, small
from wrsn.analysis.bound import terms_of
from wrsn.errors import InputError
from wrsn.experiment.planning.plan import make_plan
from wrsn.strategies import resolve


def options(keys, changes=None):
    return resolve(small({"strategies": {"mine": keys}, **(changes or {})}), "mine").options


def test_buffered_collection_brings_the_tour_in_place_of_a_default_scheduler():
    found = options({"from": "fcm", "collect": "buffered"}, {"strategy_defaults.scheduler": "urgent"})
    assert (found["scheduler"], found["tour_every"]) == ("tour", 3600)


@pytest.mark.parametrize("keys", [{"from": "none"}, {"from": "edf", "collect": "none"}])
def test_a_strategy_that_does_not_collect_keeps_its_identity(keys):
    assert options(keys, {"strategy_defaults.collect": "buffered"}) == options({"from": keys["from"]})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"from": "edf", "collect": "buffered"},
            "collect: buffered data needs a visit to every stop, and edf",
        ),
        ({"from": "fcm", "collect": "buffered", "scheduler": "urgent"}, "Set `scheduler: tour`"),
        ({"from": "kmeans-members", "collect": "buffered"}, "`service: members` leaves them"),
        ({"from": "none", "collect": "live"}, "collect has no effect"),
        ({"from": "fcm", "collect": "live", "tour_every": "1 h"}, "tour_every has no effect"),
        ({"from": "fcm", "collect": "bufered"}, "buffered"),
        ({"from": "fcm", "collect": ["live"]}, "collect"),
        ({"from": "fcm", "collect": "buffered", "tour_every": "1e-5 s"}, "limit of .* events"),
        ({"scheduler": "tour"}, "tour needs stops"),
    ],
)
def test_what_cannot_work_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        options(keys)


def test_a_sink_out_of_the_chargers_range_is_refused():
    with pytest.raises(InputError, match="cannot get to one and back"):
        options({"from": "fcm", "collect": "buffered"}, {"chargers.depot": [2000, 0]})


def test_the_way_of_collecting_can_be_swept():
    sweep = {"strategies.mine.collect": ["none", "live", "buffered"]}
    plan = make_plan(small({"strategies": {"mine": {"from": "fcm", "tour_every": 500}}, "sweep": sweep}))
    assert [point[0].options.get("tour_every") for point in plan.strategies] == [None, None, 500]


@pytest.mark.parametrize("how", ["live", "buffered"])
def test_a_strategy_that_collects_gets_no_bound(how):
    scenario = small({"strategies": {"fcm": {"collect": how}}})
    assert "chargers collect it" in terms_of(scenario, resolve(scenario, "fcm")).obstacle


def test_the_rival_without_clusters_stops_at_the_least_times_to_live(tmp_path):
    # They live for 4000, 2000, 10,000 and 3000 s.
    nodes = {
        "x": [10, 20, 30, 40],
        "y": [0] * 4,
        "drain": [0.1, 0.4, 0.01, 0.1],
        "energy": [400, 800, 100, 300],
    }
    keys = {"method": "neediest_nodes", "clusters": 2, "scheduler": "tour"}
    run = play(by_hand(tmp_path, nodes, {"horizon": 1000}), "mine", **keys)
    assert sorted(run.visits.x_m) == [20, 40]
