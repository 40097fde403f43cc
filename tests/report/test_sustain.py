"""What a search finds depends on its horizon, so every heading and label names it."""

import pandas as pd
import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.cli.summary import print_sustained
from wrsn.report.writer import contents_of, report_files

# 1000 J at 0.01 J/bit last an hour at 27.8 bit/s, and two hours at half of that.
NODES = {"x": [10], "y": [0], "rate": [1]}


def searched(folder, world):
    return wrsn.sustain(by_hand(folder, NODES, world), folder / "out", jobs=1, report=False)


@pytest.mark.parametrize(
    ("world", "horizon"),
    [({"horizon": "1 h"}, "1 h"), ({"horizon": "1 h", "network.round": 60}, "60 rounds")],
)
def test_the_terminal_the_notebook_and_the_csv_name_the_horizon(tmp_path, capsys, world, horizon):
    results = searched(tmp_path, world)
    print_sustained(results, "traffic")
    assert f"Sustainable traffic factor for {horizon}" in capsys.readouterr().out
    assert f"<th>Mean for {horizon}</th>" in results._repr_html_()
    assert set(pd.read_csv(tmp_path / "out/sustain.csv")["horizon_s"]) == {3600}


@pytest.mark.thorough
def test_the_report_names_the_horizon(tmp_path):
    results = searched(tmp_path, {"horizon": "1 h"})
    title = "Sustainable traffic factor for 1 h"
    assert report.sustain(results).axes[0].get_xlabel() == title
    assert report.bars(results, metric="sustain_traffic").axes[0].get_ylabel().replace("\n", " ") == title
    files = report_files(results, contents_of(results))
    assert f"<h3>{title}</h3>" in files["report.html"].decode()
    assert all(words in files["tables/sustain-traffic.md"].decode() for words in (title, "Mean for 1 h"))


def test_each_point_of_a_sweep_has_its_own_horizon(tmp_path):
    results = searched(tmp_path, {"sweep": {"horizon": ["1 h", "2 h"]}})
    found = results.sustain.query("not is_bound").set_index("horizon_s")["value"]
    assert found.to_dict() == pytest.approx({3600: 27.78, 7200: 13.89}, rel=0.011)
    label = report.sustain(results, at={"horizon": 7200}).axes[0].get_xlabel()
    assert label.startswith("Sustainable traffic factor for 2 h")
