"""What the report says and shows of cluster heads, in rounds."""

import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.report.figures.replay import Film
from wrsn.report.plotting.canvas import open_canvas


@pytest.fixture(scope="module")
def turns(tmp_path_factory):
    """Two nodes take turns as head, at 0.3 W against 0.1 W, in rounds of 100 s. The emptier has 990 J."""
    folder = tmp_path_factory.mktemp("turns")
    nodes = {"x": [10, 20], "y": [0, 5], "rate": [10, 10], "energy": [1000, 990]}
    changes = {
        "network.round": 100,
        "network.aggregation": {"output": "max"},
        "network.routing": "direct",
        "run_until": "horizon",
        "horizon": "64 rounds",
        "strategies": {"kmeans-heads": {"clusters": 1}},
    }
    return wrsn.run(by_hand(folder, nodes, changes), folder / "out", jobs=1, report=False)


def test_live_nodes_against_rounds(turns):
    # After 49 rounds they hold 10 J and 20 J. The second is then head, for two thirds of a round.
    (axes,) = report.alive(turns).axes
    assert axes.get_xlabel().startswith("Time (rounds)")
    assert axes.lines[0].get_xdata()[1] == pytest.approx(49 + 2 / 3)


def test_the_map_marks_the_first_head(turns):
    heads = report.maps(turns).data.query("feature == 'head'")
    assert heads[["x_m", "y_m"]].to_numpy().tolist() == [[10, 0]]


def test_a_map_with_no_charger_shows_no_depot(turns):
    (legend,) = report.maps(turns).figure.legends
    labels = {text.get_text() for text in legend.get_texts()}
    assert "Sink" in labels and "Depot" not in labels


def test_the_replay_follows_the_heads(turns):
    with open_canvas(turns, None, {}) as canvas:
        replay = Film(canvas, None)
    for time, x in ((50, 10), (150, 20)):
        replay.show(time)
        assert replay.panels[0].heads.get_xdata().tolist() == [x]


def test_the_methods_paragraph(turns, tmp_path):
    report.write_report(turns, tmp_path, figures=["alive"], formats=["svg"])
    text = (tmp_path / "tables/methods.md").read_text(encoding="utf-8")
    for phrase in (
        "in each round of 100 s the heads are the members with the most energy",
        "sends at the rate of its fastest input",
        "uses hard c-means on position, for 1 cluster",
        "censored at 64 rounds",
    ):
        assert phrase in text
    assert "charger" not in text
