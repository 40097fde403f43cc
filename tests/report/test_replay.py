import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageSequence

import wrsn
from wrsn.report import write_replay
from wrsn.report.figures.replay import Film
from wrsn.report.plotting.canvas import open_canvas


def test_each_panel_shows_its_run_at_the_clocks_time(finished):
    runs = finished.runs.query("seed == 0 and strategy in ['none', 'fcm']")
    with open_canvas(finished, None, {"strategies": ["none", "fcm"]}) as canvas:
        film = Film(canvas, 0)
    alone, charged = film.panels
    assert film.times[-1] == runs["ended_s"].max()

    film.show(0)
    nodes = finished.detail(runs.index[0])["nodes"]
    assert_allclose(alone.nodes.get_array(), 100 * (nodes["initial_j"] - 10) / 990, atol=0.2)
    assert alone.status.get_text() == "12 of 12 alive"

    visits, driven = finished.detail(runs.index[1])["visits"], 0
    for time in film.times:
        film.show(time)
        driven += sum(np.hypot(*np.diff(segment, axis=0)[0]) for segment in charged.trail.get_segments())
        for visit in np.flatnonzero((visits["arrived_s"] < time) & (time < visits["left_s"])):
            assert_allclose(charged.chargers.get_xydata(), [[visits["x_m"][visit], visits["y_m"][visit]]])
    assert driven == pytest.approx(runs["travel_m"].iloc[1])
    assert film.clock.get_text().startswith(f"t = {film.times[-1] / 3600:.1f} h")
    first = np.nanargmin(nodes["died_s"])
    assert_allclose(alone.dead.get_xydata(), [[nodes["x_m"][first], nodes["y_m"][first]]])
    assert alone.status.get_text().startswith("11 of 12 alive, lifetime")


@pytest.mark.thorough
def test_the_gif_has_a_frame_for_each_stored_instant(finished, tmp_path):
    path = write_replay(finished, tmp_path / "new" / "one.gif", strategies=["none"], seed=0, fps=10)
    with Image.open(path) as gif:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert durations == [100] * (len(finished.detail(0)["timeline"]["time_s"]) - 1) + [2500]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"out": "results.sqlite"}, "ends in .gif"),
        ({"fps": 0}, "0.5 to 50"),
        ({"strategies": ["none", "hcm", "fcm"]}, "one or two"),
    ],
)
def test_bad_choices_get_a_remedy(finished, keywords, message):
    with pytest.raises(wrsn.InputError, match=message):
        write_replay(finished, **keywords)
