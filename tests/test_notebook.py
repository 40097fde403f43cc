"""Python without files: how our objects show in a notebook, and figures of a single run."""

import re
from html import unescape

import pytest
from PIL import Image

import wrsn
from tests.worlds import by_hand
from wrsn import report

NAME = "<b>$x$ & y"
# With no charger the second node dies at 500 s. Under edf both outlive the horizon.
NODES = {"x": [10, 0], "y": [0, 5], "drain": [1, 2]}


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    strategies = {"none": {}, NAME: {"from": "edf"}}
    return by_hand(
        tmp_path, NODES, {"name": NAME, "horizon": "1 h", "strategies": strategies, "baseline": "none"}
    )


def rows_of(shown):
    html = shown._repr_html_()
    assert NAME not in html and NAME in unescape(html)
    rows = re.findall("<tr>(.*?)</tr>", html)
    return [[unescape(cell) for cell in re.findall("<t[dh]>(.*?)</t", row)] for row in rows]


def test_a_scenario(scenario):
    assert repr(scenario) == f"<Scenario {NAME}: 2 nodes, 1 charger, 1 seed, horizon 1 h>"
    assert rows_of(scenario) == [["Strategies", f"none, {NAME}"]]
    assert "capacity: 1000.0" in scenario._repr_html_()


def test_a_run(scenario):
    rows = dict(rows_of(wrsn.simulate(scenario, NAME)))
    assert (rows["lifetime_s"], rows["censored"], rows["first_death_s"]) == ("3600", "True", "")


def test_results(scenario):
    assert rows_of(wrsn.run(scenario, jobs=1, report=False)) == [
        ["Strategy", "Median (min)", "Censored", "Ratio", "Wins–losses"],
        ["none", "8.33", "0", "baseline", ""],
        [NAME, "≥ 60.0", "1", "≥ 7.20", "1–0"],
    ]


def test_a_single_run_can_be_drawn_and_no_file_is_left(scenario, tmp_path):
    run = wrsn.simulate(scenario.with_changes({"run_until": "horizon"}), "none", seed=7, trace=True)
    assert report.alive(run).data[["seed", "time_s", "alive"]].to_numpy().tolist() == [
        [7, 0, 2],
        [7, 500, 1],
        [7, 1000, 0],
        [7, 3600, 0],
    ]
    nodes = report.maps(run).data.query("feature == 'node'")
    assert nodes[["x_m", "y_m", "first_dead"]].to_numpy().tolist() == [[10, 0, False], [0, 5, True]]
    assert [path.name for path in tmp_path.iterdir()] == ["nodes.csv"]


@pytest.mark.thorough
def test_a_single_run_can_be_replayed(scenario, tmp_path):
    path = report.write_replay(wrsn.simulate(scenario, "none"))
    assert path.samefile(tmp_path / "replay.gif")
    with Image.open(path) as film:
        assert film.n_frames > 1


def test_what_cannot_be_drawn_is_named(scenario):
    with pytest.raises(wrsn.InputError, match="a Scenario cannot be drawn"):
        report.maps(scenario)
