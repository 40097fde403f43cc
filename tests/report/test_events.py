"""The time of an event that some runs never saw is censored, wherever it is shown."""

import pandas as pd
import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.cli.summary import print_comparison
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.selection import Selection
from wrsn.report.text.tables import PaperTables

# With no charger the nodes die at 40, 60 and 1000 s. A charger that comes at 10 s keeps all alive to 100 s.
NODES = {"x": [10, 11, 12], "y": [0, 0, 0], "drain": [1, 1, 1], "energy": [40, 60, 1000]}
WORLD = {
    "horizon": 100,
    "seeds": 2,
    "strategies": {"none": {}, "edf": {"charge_to": "12 %", "threshold": "7 %"}},
    "baseline": "none",
    "metrics": ["first_death_s", "half_dead_s", "travel_m"],
}


def emptied(run):
    return run.nodes.died_s[1]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    metrics = {"emptied_s": wrsn.Metric(emptied, event=True)}
    return wrsn.run(by_hand(folder, NODES, WORLD), folder / "out", metrics=metrics, jobs=1, report=False)


def test_a_run_that_outlives_the_horizon_counts_as_a_lower_limit(results):
    row = pd.read_csv(results.folder / "metrics.csv").iloc[1]
    assert row[["runs", "censored_runs", "mean", "difference", "wins"]].tolist() == [2, 2, 100, 60, 2]
    assert row["difference_kind"] == "at_least"
    assert "edf does best: at least 100 s against 40 s for none" in results.verdict


@pytest.mark.parametrize("column", ["half_dead_s", "last_death_s", "emptied_s"])
def test_a_run_that_ends_at_its_lifetime_is_censored_there(results, column):
    table = results.compare(column)
    assert table[["mean", "censored_runs"]].to_numpy().tolist() == [[40, 2], [100, 2]]
    assert table.loc[1, ["difference_kind", "wins", "losses"]].tolist() == ["undecided", 0, 0]
    assert "cannot be ranked" in results.verdict_on(column)


def test_the_terminal_and_the_notebook_mark_lower_limits(results, capsys):
    print_comparison(results, results.compared, [])
    printed = " ".join(capsys.readouterr().out.split())
    assert "edf ≥ 100.0 ≥ 60.0 2 2–0" in printed and "edf ≥ 100.0 undecided 2" in printed
    assert "Distance driven (m) (2 seeds). The runs ended at different times" in printed
    assert "<td>≥ 100.0</td><td>≥ 60.0</td>" in results._repr_html_()


def test_tables_and_figures_mark_lower_limits(results):
    overview, first, *_ = PaperTables(Selection(results), styles_of(results.strategies)).metrics(
        results.compared
    )
    assert overview.groups[0][1][1] == "≥ 100.0" and overview.header[-1] == "Distance driven (m)‡"
    assert first.groups[0][1][1:4] == ["≥ 100.0", "≥ 60.0", "2"]
    drawn = report.bars(results).data
    assert drawn[["value", "kind"]].to_numpy().tolist() == [[40, "exact"], [100, "at_least"]]
