"""Another baseline, and a sweep as a wide table, a ranking and a heat map."""

import re

import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.cli import main
from wrsn.cli.summary import print_comparison


def parked(seconds):
    class Parked:
        def decide(self, view):
            return wrsn.Charge(0, wrsn.Until(time=seconds)) if view.now < seconds else wrsn.Wait()

    return Parked()


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One node with 400 J or 600 J drains 1 to 4 W. Two chargers give it 5 W for 20 s and for 40 s."""
    folder = tmp_path_factory.mktemp("wide")
    strategies = {
        "none": {},
        **{name: {"from": "parked", "parameters": {"seconds": s}} for name, s in (("a", 20), ("b", 40))},
    }
    sweep = {"network.drain": [4, 2, 1, 3], "network.battery.initial": [400, 600]}
    scenario = by_hand(
        folder,
        {"x": [0], "y": [0]},
        {"name": "two keys", "strategies": strategies, "sweep": sweep, "network.drain": 1},
    )
    return wrsn.run(scenario, folder / "out", schedulers={"parked": parked}, jobs=1, report=False)


def test_any_baseline_without_a_run(results, tmp_path, capsys):
    rows = results.compare("lifetime_s", baseline="b")
    assert rows.difference[:3].tolist() == [-50, -25, 0] and results.baseline == "a"
    with pytest.raises(SystemExit):
        main(["report", str(results.folder), "--baseline", "b", "--figure", "ratios", "--out", str(tmp_path)])
    assert "ratios to b" in (tmp_path / "tables/comparison.md").read_text("utf-8")
    assert "0.67" in (tmp_path / "tables/comparison.md").read_text("utf-8")  # 400 J over 600 J
    with pytest.raises(wrsn.InputError, match="no strategy 'c'"):
        results.compare("lifetime_s", baseline="c")


def test_the_wide_table_has_the_best_in_bold_and_a_label_of_its_own(results, tmp_path):
    page = report.write_report(results, tmp_path, units=["s"], formats=["svg"], strategies=["none", "a"])
    assert "| 4 W | 400 J | 100 | **125** |" in (tmp_path / "tables/wide.md").read_text("utf-8")
    latex = (tmp_path / "tables/wide.tex").read_text("utf-8")
    assert r"600 & \textbf{700}" in latex and r"\label{tab:two-keys:wide}" in latex
    assert "<b>700</b>" in page.read_text("utf-8") and (tmp_path / "figures/heatmap-lifetime_s.svg").exists()


def test_a_large_sweep_prints_one_ranking(results, capsys):
    print_comparison(results, ["lifetime_s"], [])
    rows = re.findall(r"^(\d) W +(\d+) J", capsys.readouterr().out, re.MULTILINE)
    by_hand = sorted(
        ((drain, joules) for drain in (4, 2, 1, 3) for joules in (400, 600)),
        key=lambda p: -(p[1] + 200) / p[0],
    )
    assert [(int(drain), int(joules)) for drain, joules in rows] == by_hand


def test_the_heat_map_has_each_value_in_its_cell(results):
    plot = report.heatmap(results, strategies=["none", "b"], units=["s"])
    for axes, gift in zip(plot.axes, (0, 200), strict=True):
        expected = (np.array([[400], [600]]) + gift) / np.array([4, 2, 1, 3])
        assert axes.collections[0].get_array().reshape(2, 4).data == pytest.approx(expected)
    assert [label.get_text() for label in plot.axes[0].get_xticklabels()] == ["4", "2", "1", "3"]
    with pytest.raises(wrsn.InputError, match="two swept keys"):
        report.heatmap(results, at={"drain": 1})


def test_intervals_are_whole_and_bars_do_not_cover_each_other(swept):
    plot = report.sweep(swept, metric="travel_m", errors="bars", units=["m"], at={"speed": 5})
    (axes,) = plot.axes
    assert axes.get_ylim()[1] >= plot.data.high.max()
    first, second = (bars.get_transform().transform(bars.get_segments()[0]) for bars in axes.collections)
    assert second[0, 0] - first[0, 0] > 2
