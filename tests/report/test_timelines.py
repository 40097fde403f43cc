"""Live nodes that cannot reach a sink do not pass for a working network."""

import pytest
from matplotlib.figure import Figure

from tests.worlds import FRIIS, by_hand, play
from wrsn import report

# The relay drains 3 W and dies at 200 s. The other node has then used 200 J, and sends nothing more.
NODES = {"x": [10, 20], "y": [0, 0], "rate": [0, 100], "energy": [600, 1000]}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    world = {"network.radio.range": 10, "run_until": "horizon", "horizon": 512}
    return play(by_hand(tmp_path_factory.mktemp("relay"), NODES, world))


def test_a_second_panel_has_the_nodes_that_reach_a_sink(run):
    plot = report.alive(run)
    assert [axes.get_ylabel() for axes in plot.axes] == ["Nodes alive", "Nodes that reach a sink"]
    assert plot.axes[1].lines[0].get_ydata().tolist() == [2, 0, 0]
    assert plot.data[["time_s", "alive", "connected"]].to_numpy().tolist() == [
        [0, 2, 2],
        [200, 1, 0],
        [512, 1, 0],
    ]


def test_on_one_axes_they_are_a_faint_curve(run):
    (axes,) = report.alive(run, Figure().subplots()).axes
    assert axes.lines[-1].get_ydata().tolist() == [2, 0, 0]
    assert axes.get_legend().get_texts()[-1].get_text() == "Nodes that reach a sink"


def test_the_least_energy_leaves_out_the_dead(run):
    plot = report.residual(run, of="least")
    assert plot.data["least_j"].iloc[-1] == pytest.approx(800)
    assert plot.axes[0].get_ylabel() == "Least energy\nof live nodes (J)"
    assert "Some live nodes cannot reach a sink" in plot.caption


def test_chargers_whose_losses_are_unknown_get_watts_and_no_shares(tmp_path):
    # The charger drives 10 m for 10 J, and then gives 900 / 15^2 = 4 W for 90 s.
    nodes = {"x": [10], "y": [0], "drain": [0], "energy": [100]}
    run = play(by_hand(tmp_path, nodes, {"horizon": 100, "chargers.transfer": FRIIS}), "edf")
    row = report.energy(run).data.iloc[0].drop("strategy")
    assert row.to_dict() == pytest.approx({"stored_w": 3.6, "overflow_w": 0, "travel_w": 0.1, "hover_w": 0})
