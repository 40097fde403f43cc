"""What the report says and shows of strategies that choose their own routes."""

import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.report.text.strategy_descriptions import routing


@pytest.fixture(scope="module")
def relays(tmp_path_factory):
    """One relay that carries the far node's data pays 0.4 W, and two that take turns 0.25 W each."""
    folder = tmp_path_factory.mktemp("relays")
    nodes = {"x": [10, 0, 10], "y": [0, 10, 10], "rate": [10] * 3}
    strategies = {"none": {}, "priced": {"from": "none", "routing": "priced", "reroute_every": 100}}
    scenario = by_hand(folder, nodes, {"network.radio.range": 11, "strategies": strategies})
    return wrsn.run(scenario, folder / "out", jobs=1, report=False)


def test_the_energy_left_by_hand(relays):
    left = report.spread(relays).data.query("nodes_percent in (0, 50, 100)").left_percent
    assert left.tolist() == pytest.approx([0, 75, 75, 0, 0, 60], abs=1e-6)


def test_a_strategy_that_sends_direct_is_said_to_ignore_the_range():
    assert routing(StoredKeys([{"routing": "direct"}])).endswith("whatever the radio range")


def test_the_methods_paragraph_names_each_routing(relays, tmp_path):
    report.write_report(relays, tmp_path, figures=["spread"], formats=["svg"])
    text = (tmp_path / "tables/methods.md").read_text(encoding="utf-8")
    assert "Unless a strategy sends it another way, data flows to a sink along routes of" in text
    assert "Under priced, data follows routes of least priced energy, renewed at least every 100 s" in text
    assert "price is the least usable energy" in text and "the price exponent is 4" in text
