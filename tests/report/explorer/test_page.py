"""Writing the explorer's page. What it shows is tested in a browser."""

from html import unescape
from pathlib import Path

import pytest

import wrsn
from tests.worlds import Script, far_and_near, small
from wrsn.cli import main
from wrsn.report.explorer import window


def test_a_run_without_a_trace_is_run_again_and_gives_the_same_page(tmp_path):
    plain, traced = (wrsn.simulate(small(), "fcm", trace=trace) for trace in (False, True))
    assert plain.explore(tmp_path / "a.html").html == traced.explore(tmp_path / "b.html").html


def test_a_users_code_is_not_run_again(tmp_path):
    with pytest.raises(wrsn.InputError, match="trace=True"):
        wrsn.simulate(small(), Script([])).explore(tmp_path / "a.html")


def test_a_notebook_shows_the_whole_page(tmp_path):
    page = far_and_near(tmp_path).explore(tmp_path / "a.html")
    assert unescape(page._repr_html_().split('srcdoc="')[1].split('"')[0]) == Path(page).read_text("utf-8")


def test_runs_on_other_networks_do_not_go_side_by_side(tmp_path):
    first, second = (wrsn.simulate(small(), "edf", seed) for seed in (0, 1))
    with pytest.raises(wrsn.InputError, match="same scenario and seed"):
        first.explore(tmp_path / "a.html", beside=second)


def test_it_never_replaces_a_users_file(tmp_path):
    run, mine = far_and_near(tmp_path), tmp_path / "mine.html"
    mine.write_text("mine")
    with pytest.raises(wrsn.InputError):
        run.explore(mine)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(("start", "end"), [("9 min", None), (200, 100), ("3 m", None), (-5, None)])
def test_times_outside_the_run_are_refused(tmp_path, start, end):
    with pytest.raises(wrsn.InputError, match="the times of the page"):
        far_and_near(tmp_path).explore(tmp_path / "a.html", start=start, end=end)


def test_a_run_that_is_too_large_is_cut_to_the_time_before_its_first_death(monkeypatch):
    run = wrsn.simulate(small({"network.traffic.scale": 4}), "fcm", trace=True)
    assert window.window_of([run], None, None) == (0, 6000, "")
    monkeypatch.setattr(window, "MOST_ENTRIES", 200)
    start, end, notice = window.window_of([run], None, None)
    assert 0 < start < run.summary["first_death_s"] < end < 6000
    assert notice.startswith("The run is too large for one page.")
    assert window.window_of([run], "1 min", None).start == pytest.approx(60)
    assert window.window_of([run], None, "90 min").end == pytest.approx(5400)


def test_the_main_scenarios_page_is_small(tmp_path, capsys):
    scenario, out = Path(__file__).parents[3] / "scenarios/fcm_vs_kmeans.yaml", tmp_path / "a.html"
    with pytest.raises(SystemExit, match="0"):
        main(["explore", str(scenario), "--strategy", "fcm", "--strategy", "kmeans", "--out", str(out)])
    assert capsys.readouterr().out == f"Open {out} in a browser.\n"
    assert out.stat().st_size < 5e6
