"""Every release must open the stores of all earlier ones, so the files in stores/ are never made again.

format-1.sqlite holds two seeds of `none` and `fcm`, with bounds and both searches, on two nodes. Node
"007" holds 1900 J above its floor and drains 1 W, a charger can give it 0.5 W, and the horizon is 19000 s.

format-2.sqlite holds one seed with no charger, under `min_hop` and under `priced`, with bounds and a search.
Of two relays with 1000 J, one that carries a third node pays 0.4 W, and two that share it 0.25 W each.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import wrsn

STORES = Path(__file__).parents[1] / "stores"


@pytest.fixture
def results(tmp_path):
    shutil.copy(STORES / "format-1.sqlite", tmp_path / "results.sqlite")
    return wrsn.open_results(tmp_path)


def test_format_1_gives_its_tables(results):
    assert (results.name, results.strategies, results.baseline) == ("frozen", ["none", "fcm"], "none")
    assert (results.swept, results.horizon) == ({"network.traffic.scale": ""}, 19_000)
    assert (results.scenario["network"]["routing"], results.versions["wrsn"]) == ("direct", "0.1.0")
    assert results.runs.lifetime_s.tolist() == pytest.approx([1900, 1900, 3800, 3800], rel=0.01)
    assert results.runs.bound_s.tolist() == pytest.approx([3800] * 4)
    assert results.runs.first_dead_node.tolist() == ["007"] * 4
    assert results.comparison.ratio.tolist() == pytest.approx([1, 2], rel=0.01)
    assert results.sustain.value.tolist() == pytest.approx([0.1, 0.6, 0.6, 65, 2], rel=0.01)
    assert results.sustain.capped_runs.tolist() == [0, 0, 0, 2, 0]
    assert results.verdict.startswith("fcm") and results.notes


def test_format_1_gives_its_arrays(results):
    tables = results.detail(3)
    assert set(tables) >= {"nodes", "sinks", "site", "visits", "legs", "timeline", "frames", "stops"}
    assert tables["nodes"]["id"].tolist() == ["007", "b"]
    assert tables["nodes"]["initial_drain_w"] == pytest.approx([1, 0.025])
    assert tables["frames"]["charge"][[0, -1], 0].tolist() == [255, 0]


def test_format_1_gives_its_report(results):
    from wrsn.report import write_report

    assert "FCM lives longest: 1.99 times as long as the uncharged network" in write_report(
        results, formats=["svg"]
    ).read_text(encoding="utf-8")


def test_format_1_gives_the_tables_of_the_metrics_that_it_holds(results):
    from wrsn.report import write_report

    table = results.compare("first_death_s")
    assert table["difference"].tolist() == pytest.approx([0, 3800 - 1900], abs=0.01 * 3800)
    assert results.metrics["metric"].tolist() == ["lifetime_s"] * 2
    write_report(results, figures=["bars"], metrics=["first_death_s"], formats=[])
    assert "| No charger | 31.7 |" in (results.folder / "tables/metrics.md").read_text("utf-8")
    assert "first_death_s,fcm,none,2," in (results.folder / "metrics.csv").read_text("utf-8")
    with pytest.raises(wrsn.InputError, match="stored before wrsn recorded deaths"):
        results.compare("deaths")


def test_a_run_in_a_store_of_format_1_keeps_all_that_it_holds(results, tiny):
    def read(query):
        with closing(sqlite3.connect(results.folder / "results.sqlite")) as db:
            return db.execute(query).fetchall()

    before = read("SELECT * FROM results")
    assert read("PRAGMA user_version") == [(1,)]  # reading changed nothing
    with pytest.warns(UserWarning, match="stale"):
        wrsn.run(tiny(seeds=1, strategies=["none"]), results.folder, jobs=1, report=False)
    assert read("PRAGMA user_version") == [(3,)] and set(before) < set(read("SELECT * FROM results"))


def test_format_2_gives_each_strategy_its_bound(tmp_path):
    shutil.copy(STORES / "format-2.sqlite", tmp_path / "results.sqlite")
    results = wrsn.open_results(tmp_path)
    assert results.runs.lifetime_s.tolist() == pytest.approx([2500, 4000])
    assert results.runs.bound_s.tolist() == pytest.approx([1000 / 0.3, 4000])
    assert results.sustain.strategy[2:].tolist() == [
        "bound, min_hop routes",
        "bound, any routes in range, no charger",
    ]
    assert results.compare("deaths")["mean"].tolist() == [1, 2]
    assert results.detail(1)["nodes"]["final_j"] == pytest.approx([0, 0, 600], abs=1e-6)


@pytest.mark.parametrize("format", [1, 2])
def test_reading_an_old_store_writes_nothing(tmp_path, format):
    shutil.copy(STORES / f"format-{format}.sqlite", tmp_path / "results.sqlite")
    results = wrsn.open_results(tmp_path)
    assert results.manifest.model == format and not results.detail(0)["targets"]["x_m"].size
    assert results.runs.harvested_j.eq(0).all() and results.runs.data_lost_share.eq(0).all()
    assert [path.name for path in tmp_path.iterdir()] == ["results.sqlite"]
    assert (tmp_path / "results.sqlite").read_bytes() == (STORES / f"format-{format}.sqlite").read_bytes()
