"""Where chargers collect data, a lifetime comes with its delay and loss."""

import pytest

import wrsn
from tests.worlds import by_hand
from wrsn.cli.diagnosis import print_diagnosis
from wrsn.cli.summary import print_comparison, print_sustained
from wrsn.errors import InputError
from wrsn.experiment.planning.plan import make_plan
from wrsn.report import figures, write_report
from wrsn.report.figures.replay import Film
from wrsn.report.plotting.canvas import open_canvas

# The case of a full buffer in tests/simulation/test_collection.py: 1700 of 3000 bits are lost.
NODES = {"x": [100], "y": [0], "rate": [1]}
WORLD = {
    "horizon": 3000,
    "bound": True,
    "network.buffer": "50 B",
    "network.radio.upload": 100,
    "strategies": {"edf": {}, "mule": {"method": "nodes", "collect": "buffered", "tour_every": 1000}},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    return wrsn.sustain(by_hand(folder, NODES, WORLD), folder / "out", jobs=1, report=False)


@pytest.mark.thorough
def test_the_comparison_and_its_notes(results, capsys):
    mule = results.comparison.set_index("strategy").loc["mule"]
    assert [mule.max_delay_s, mule.buffer_lost_share] == pytest.approx([1104, 17 / 30])
    print_comparison(results, results.compared, results.notes)
    printed = " ".join(capsys.readouterr().out.split())
    assert "Delay (min) Lost (%) Delivered (%) Longest delay (min)" in printed
    assert " 0 0 100 0 mule " in printed and " 13.7 56.7 30 18.4 " in printed
    assert "its delay is up to 18.4 min, and up to 56.7 % of it is lost" in printed
    assert "No upper bound for 1 network: the bound needs data to flow to fixed sinks" in printed


def test_traffic_that_is_sustained_by_dropping_it_shows_as_lost(results, capsys):
    # The buffer caps what the node sends, so only the upload rate ends the search.
    mule = results.sustain.set_index("strategy").loc["mule"]
    assert mule.value == pytest.approx(100, rel=0.01)
    assert mule.buffer_lost_share == pytest.approx(1 - 1600 / (3000 * mule.value))
    print_sustained(results, "traffic")
    assert " 99.5 " in capsys.readouterr().out
    assert figures.sustain(results).caption.endswith("loss up to 99.5 %.")


def test_tables_and_the_methods_paragraph(results, tmp_path):
    write_report(results, tmp_path, figures=["lifetime"], formats=["png"])
    for name in ("comparison", "sustain-traffic"):
        assert "Delay (min)" in (tmp_path / f"tables/{name}.md").read_text("utf-8")
    assert "13.7|56.7|30|" in (tmp_path / "tables/comparison.md").read_text("utf-8").replace(" ", "")
    methods = (tmp_path / "tables/methods.md").read_text("utf-8")
    for words in ("Under mule, data waits in the nodes", "buffer holds 400 bit", "upload of 100 bit/s"):
        assert words in methods


def test_an_upload_that_is_too_slow_is_refused_before_any_run(tmp_path):
    scenario = by_hand(tmp_path, NODES, {**WORLD, "sweep": {"network.traffic.scale": [1, 200]}})
    with pytest.raises(InputError, match="make 200 bit/s"):
        wrsn.run(scenario, tmp_path / "out", jobs=1, report=False)
    assert not (tmp_path / "out/runs.csv").exists()


def test_check_says_that_its_bound_does_not_hold_and_which_buffers_are_too_small(tmp_path, capsys):
    print_diagnosis(make_plan(by_hand(tmp_path, NODES, WORLD)))
    printed = " ".join(capsys.readouterr().out.split())
    assert "They do not hold for mule. Uploads take 1 % of the chargers' time" in printed
    assert "A buffer is too small for what node" in printed


def test_the_map_shows_the_route_to_the_stop_and_the_fullest_buffer(results):
    plot = figures.maps(results, strategies=["mule"], layers=["routes", "buffers"])
    node = plot.data.set_index("feature").loc["node"]
    assert (node.to_x_m, node.fullest_bit) == (100, 400)
    assert "Buffer, 100 bit" in [text.get_text() for text in plot.figure.legends[0].get_texts()]


def test_the_replay_shows_a_buffer_filling(results):
    with open_canvas(results, None, {"strategies": ["mule"]}) as canvas:
        film = Film(canvas, 0)
        areas = []
        for time in (375, 750):  # 275 s after the first upload began, and when the buffer is full
            film.show(time)
            areas.append(film.panels[0].buffers.squares.get_sizes()[0])
    assert areas[0] / areas[1] == pytest.approx(275 / 400)
