"""A folder that is given with --out keeps the report of one experiment."""

import shutil

import pytest

import wrsn
from tests.worlds import small


def run(folder, seeds):
    keys = {"seeds": seeds, "strategies": ["none", "edf"], "baseline": "edf"}
    return wrsn.run(small(keys), folder, jobs=1, report=False)


def draw(results, folder, figure):
    wrsn.report.write_report(results, folder, figures=[figure], formats=["svg"])
    return {path.name: path.read_bytes() for path in folder.glob("*/*")}


def test_another_experiment_is_refused_and_nothing_is_lost(tmp_path):
    before = draw(run(tmp_path / "first", 2), tmp_path / "paper", "lifetime")
    with pytest.raises(wrsn.InputError, match="report of other results"):
        draw(run(tmp_path / "second", 3), tmp_path / "paper", "survival")
    assert {path.name: path.read_bytes() for path in tmp_path.glob("paper/*/*")} == before


def test_the_same_experiment_renews_its_report_even_after_the_project_has_moved(tmp_path):
    before = draw(run(tmp_path / "a/results", 2), tmp_path / "a/paper", "lifetime")
    shutil.move(tmp_path / "a", tmp_path / "b")
    after = draw(run(tmp_path / "b/results", 3), tmp_path / "b/paper", "lifetime")
    assert after["lifetime.csv"] != before["lifetime.csv"]


@pytest.mark.thorough
def test_new_results_of_the_same_experiment_replace_its_report_but_not_the_users_files(tmp_path):
    out = wrsn.report.write_report(run(tmp_path / "results", 2), tmp_path / "paper", formats=["pdf"]).parent
    (out / "figures/mine.pdf").write_text("mine")
    (out / "figures/maps.pdf").write_text("retouched")
    draw(run(tmp_path / "results", 3), out, "ratios")
    assert {path.name for path in out.glob("figures/*")} == {
        "ratios.svg",
        "ratios.csv",
        "mine.pdf",
        "maps.pdf",
    }
    assert not (out / "report.html").exists()
