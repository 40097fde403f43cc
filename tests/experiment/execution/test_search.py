from math import inf
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wrsn
from wrsn.cli.summary import print_sustained
from wrsn.experiment.execution import search
from wrsn.experiment.execution.search import fewest_chargers, most_traffic
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.selection import Selection
from wrsn.report.text.tables import PaperTables
from wrsn.strategies import resolve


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


@pytest.mark.parametrize(("horizon", "share", "leans"), [(19_000, 0.2, True), (190_000, 0.01 / 0.41, False)])
def test_it_says_when_the_answer_leans_on_the_initial_charge(one_node, capsys, horizon, share, leans):
    # The battery's 1900 J stand beside 0.4 W from the charger. The search stops within 1 % of their sum.
    results = sustain(one_node(horizon=horizon))
    found = results.sustain.set_index("strategy").initial_share
    assert share - 0.01 <= found["parked"] <= share and found[["none", "bound"]].isna().all()
    print_sustained(results, "traffic")
    assert ("came from their initial charge" in capsys.readouterr().out) == leans
    _, table = PaperTables(Selection(results), styles_of(results.strategies)).lifetimes()
    assert ("initial charge" in table.caption) == leans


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


@pytest.mark.parametrize("count", [1, 3])
def test_the_charger_search_runs_what_a_plain_run_with_that_many_would(tiny, monkeypatch, count):
    tried = []

    def outlives(scenario, changes, strategy, seed, *others):
        if isinstance(strategy, search.Strategy):
            tried.append((strategy.name, changes["chargers.count"], strategy.options))
        return changes["chargers.count"] == 2

    monkeypatch.setattr(search, "_outlives", outlives)
    split = {"from": "edf", "fleet": "territory"}
    strategies = {"edf": {}, "hard": split | {"method": "hard"}, "fuzzy": split | {"method": "fuzzy"}}
    scenario = tiny({"chargers.count": count}, seeds=1, horizon="1 h", strategies=strategies)
    sustain(scenario, find="chargers")
    assert tried == [
        (name, chargers, resolve(scenario.with_changes({"chargers.count": chargers}), name).options)
        for name in strategies
        for chargers in (1, 2)
    ]
