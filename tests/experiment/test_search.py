from math import inf
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wrsn
from wrsn.experiment import search
from wrsn.experiment.search import fewest_chargers, most_traffic


@given(st.floats(1e-3, 1e3))
def test_the_traffic_search_brackets_the_threshold_within_a_percent(threshold):
    low, high = most_traffic(lambda factor: factor <= threshold)
    assert low <= threshold < high <= 1.01 * low


def test_the_traffic_search_ends_when_nothing_or_everything_is_outlived():
    assert most_traffic(lambda factor: False)[0] == 0
    assert most_traffic(lambda factor: True) == (4096, inf)


def test_the_charger_search_finds_every_count():
    found = [fewest_chargers(lambda count, needed=needed: count >= needed) for needed in range(1, 70)]
    assert found == [*range(1, 65), *[65] * 5]


def sustain(scenario, **options):
    return wrsn.sustain(scenario, "out", jobs=1, report=False, plugins=["plugin.py"], **options)


@pytest.fixture
def one_node(tiny):
    """A node at the depot that holds 1900 J above its floor, drains 1 W and can receive 0.4 W a charger."""
    Path("one.csv").write_text("x,y,rate,energy\n0,0,1000000,2000\n")
    changes = {
        "network.nodes": {"file": "one.csv"},
        "network.radio": {"transmit": "1 uJ/bit", "idle": 0},
        "chargers": {
            "capacity": "unlimited",
            "transfer": {"model": "friis", "alpha": 0.4, "beta": 1, "range": 5},
        },
    }
    top = {"seeds": 1, "horizon": 19_000, "strategies": ["none", "parked"]}
    return lambda **more: tiny(changes, **top | more)


def test_the_most_traffic_by_hand(one_node):
    # The battery gives 0.1 W over the horizon, and the charger 0.4 W more.
    table = sustain(one_node()).sustain.set_index("strategy")
    assert 0.1 / 1.01 <= table.value["none"] <= 0.1
    assert 0.5 / 1.01 <= table.value["parked"] <= 0.5 <= table.value["bound"] <= 0.5 * 1.011
    assert table.ratio["none"] == pytest.approx(0.2, rel=0.011)
    assert table.is_bound.tolist() == [False, False, True]
    assert Path("out/sustain.csv").read_text().startswith("strategy,is_bound,quantity")


def test_the_fewest_chargers_by_hand(one_node):
    table = sustain(one_node(), find="chargers").sustain  # 0.9 W are missing
    assert dict(zip(table.strategy, table.value, strict=True)) == {"parked": 3, "bound": 3}


def test_searches_resume_and_go_stale_like_runs(one_node, run, monkeypatch):
    first = sustain(one_node()).sustain
    monkeypatch.setattr(search, "simulate", None)
    assert sustain(one_node()).sustain.equals(first)
    assert run(one_node(), plugins=["plugin.py"]).sustain.equals(first)
    assert run(one_node(horizon=100), plugins=["plugin.py"]).sustain is None
    assert not Path("out/sustain.csv").exists()


def test_over_seeds_the_figure_has_an_interval(tiny):
    scenario = tiny(strategies=["none"], lifetime={"dead": "10 %"})  # one of eight nodes
    none, bound = sustain(scenario).sustain.to_dict("records")
    assert none["runs"] == 3 and none["low"] < none["value"] < none["high"]
    assert bound["runs"] == 0 and "first death" in bound["note"]


def test_a_search_that_reaches_its_limit_is_a_lower_limit(one_node):
    scenario = one_node(strategies=["none"])
    table = sustain(scenario.with_changes({"network.radio.transmit": 0})).sustain
    assert (table.kind[0], table.capped_runs[0], table.value[0]) == ("at_least", 1, pytest.approx(4096))


def test_a_network_that_dies_with_no_traffic_sustains_none(one_node):
    table = sustain(one_node(strategies=["none"]).with_changes({"network.radio.idle": "1 W"})).sustain
    assert (table.value[0], table.note[0]) == (0, "no traffic is low enough on 1 of 1 seeds")


def test_the_charger_search_uses_the_way_that_a_fleet_would_share_its_work(tiny, monkeypatch):
    tried = set()

    def outlives(scenario, changes, strategy, seed):
        tried.add(strategy and strategy.options["fleet"])
        return True

    monkeypatch.setattr(search, "_outlives", outlives)
    strategies = {"fcm": {}, "split": {"from": "fcm", "fleet": "territory"}}
    sustain(tiny(seeds=1, strategies=strategies), find="chargers")
    assert tried == {None, "pooled", "territory"}
