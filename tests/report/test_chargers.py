"""Beams, unlike and standing chargers in a report."""

import math

import numpy as np
import pytest
from matplotlib.text import Text

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.experiment.storage.manifest import label
from wrsn.report.figures.replay import Film
from wrsn.report.plotting.canvas import open_canvas

FRIIS = {"alpha": 400, "beta": 10, "range": 20}
FLEET = [
    {"depot": [90, 0], "refill": "5 min", "transfer": {**FRIIS, "range": "unlimited"}},
    {"speed": 0, "depot": [0, 0], "transfer": {**FRIIS, "angle": "90 deg"}},
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chargers")
    nodes = {"x": [0, 80], "y": [10, 0], "drain": [2, 0.1], "energy": [500, 1000]}
    sweep = {"chargers.1.transfer.angle": ["90 deg", "120 deg"]}
    keys = {"chargers": FLEET, "strategies": ["edf"], "horizon": 100, "sweep": sweep}
    return wrsn.run(by_hand(folder, nodes, keys), folder / "out", jobs=1, report=False)


def test_the_methods_and_the_parameters_give_each_kind(results, tmp_path):
    report.write_report(results, tmp_path, figures=["energy"], formats=[])
    methods, table = (
        (tmp_path / f"tables/{name}.md").read_text("utf-8") for name in ("methods", "parameters")
    )
    for words in (
        "Of kind 0, one charger moves at 5 m/s from a depot at (90 m, 0 m)",
        "refills there in 5 min",
        "each node, however far, receives",
        "Of kind 1, one charger stands at (0 m, 0 m), with unlimited energy",
        "a beam 90 deg or 120 deg wide",
        "We varied beam width of kind 1 (90 deg; 120 deg)",
    ):
        assert words in methods
    standing = table.partition("| Kind of charger | 1 |")[2]
    assert "| Beam width | 90 deg or 120 deg |" in standing and "Refill" not in standing


def test_a_sweep_point_is_named_in_degrees(results):
    assert label(results.points[1].values, results.swept) == "chargers.1.transfer.angle = 120 deg"


@pytest.mark.filterwarnings("ignore:No installed font")
def test_the_map_has_the_standing_charger_and_its_beam(results):
    plot = report.maps(results, layers=["beams"], language="zh")
    beam = plot.data.query("feature == 'beam'").iloc[0]
    assert [beam.x_m, beam.range_m, beam.angle_rad, beam.heading_rad] == pytest.approx(
        [0, 20, *[math.pi / 2] * 2]
    )
    assert plot.data.query("feature == 'depot'").x_m.tolist() == [90, 0]
    assert {"静态充电器", "初始波束"} <= {text.get_text() for text in plot.figure.findobj(Text)}


def test_the_replay_draws_the_sector(results):
    with open_canvas(results, None, {}) as canvas:
        film = Film(canvas, None)
        film.show(0)
    (outline,) = film.panels[0].beams.get_paths()
    inside = outline.contains_points(np.array([[0, 19], [9, 10], [11, 10], [0, 21], [0, -5]]))
    assert inside.tolist() == [True, True, False, False, False]
