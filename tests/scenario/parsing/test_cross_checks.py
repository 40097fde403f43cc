import pytest

from tests.worlds import small
from wrsn.errors import InputError
from wrsn.strategies import resolve_all

HOT_SPOTS = {"duration": "1 h", "radius": "9 m", "factor": 2}


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("reroute_every", lambda every: {"network.routing": "energy_aware", "network.reroute_every": every}),
        ("every", lambda every: {"network.traffic.hot_spots": {"every": every, **HOT_SPOTS}}),
        (
            "reroute_every",
            lambda every: {"strategies": {"fcm": {"routing": "priced", "reroute_every": every}}},
        ),
        ("recluster_every", lambda every: {"strategies": {"fcm": {"recluster_every": every}}}),
        ("recluster_every", lambda every: {"strategies": ["lp"], "strategy_defaults.recluster_every": every}),
    ],
)
def test_a_period_counts_toward_the_limit_on_events(key, changes):
    # A year has 31.5 million seconds.
    resolve_all(small({"horizon": "365 d", **changes("2 s")}))
    with pytest.raises(InputError, match=f"{key}: once every 1 s is more than the limit"):
        resolve_all(small({"horizon": "365 d", **changes("1 s")}))


def test_a_period_that_no_strategy_uses_does_not_count():
    changes = {"horizon": "365 d", "strategies": ["edf"], "strategy_defaults.recluster_every": "1 s"}
    assert [strategy.name for strategy in resolve_all(small(changes))] == ["edf"]
