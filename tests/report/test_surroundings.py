"""What the report and `wrsn check` say and show of harvest, loss and fixed drains."""

import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.cli.diagnosis import print_diagnosis
from wrsn.common.language import Locale
from wrsn.experiment.planning.plan import make_plan
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.report.text import surroundings
from wrsn.report.text.parameters import parameter_table


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    """Two nodes drain 1 W each, and send straight to the sink. The first harvests 0.5 W."""
    changes = {
        "horizon": 900,
        "network.drain": "1 W",
        "network.harvest": {"power": "500 mW", "factor": {"column": "sun"}},
        "network.radio.loss": [{"distance": 0, "loss": "0 %"}, {"distance": 20, "loss": "50 %"}],
        "network.radio.retries": 0,
        "strategies": ["edf"],
    }
    nodes = {"x": [10, 20], "y": [0, 0], "rate": [1, 1], "sun": [1, 0]}
    return by_hand(tmp_path_factory.mktemp("field"), nodes, changes)


@pytest.fixture(scope="module")
def results(scenario, tmp_path_factory):
    return wrsn.run(scenario, tmp_path_factory.mktemp("out"), jobs=1, report=False)


def test_the_map_shows_harvest_and_loss(results):
    plot = report.maps(results, layers=["all"])
    nodes = plot.data.query("feature == 'node'")
    assert nodes[["harvest_factor", "hop_loss"]].to_numpy().tolist() == [[1, 0.25], [0, 0.5]]
    assert {"Harvest", "Route, loss 50 %"} <= {text.get_text() for text in plot.figure.legends[0].texts}


def test_the_energy_figure_gives_the_harvest(results):
    assert report.energy(results).data.mean_harvest_w.tolist() == [0.5]


def test_lifetimes_come_with_the_share_delivered(results):
    assert any("62.5 % of it is delivered" in note for note in results.notes)


def test_the_methods_and_the_parameters(results):
    settings = StoredKeys.of(results)
    text = ". ".join([*surroundings.harvest(settings), *surroundings.loss(settings)])
    for phrase in (
        "a constant 500 mW",
        "given by the node file",
        "0 % at 0 m and 50 % at 20 m",
        "retries is 0",
        "Attempts add nothing to a fixed drain",
    ):
        assert phrase in text
    rows = parameter_table(results, Locale("zh")).groups[0]
    for row in (["固定能耗率", "1 W"], ["采集功率", "500 mW"], ["最大重传次数", "0"]):
        assert row in rows


def test_check(scenario, capsys):
    print_diagnosis(make_plan(scenario))
    text = " ".join(capsys.readouterr().out.split())
    for phrase in (
        "harvest factor: 'sun'",
        "62.5 % of the data reaches a sink",
        "offered 0.5 W in all",
        "less than the drain of nodes 0, 1, by 1.5 W",
    ):
        assert phrase in text


def test_check_names_only_the_nodes_that_charger_and_harvest_cannot_supply(scenario, capsys):
    print_diagnosis(make_plan(scenario.with_changes({"chargers.transfer.received": 0.75})))
    assert "what the harvest leaves of the drain of node 1." in " ".join(capsys.readouterr().out.split())
