"""No figure shows a lifetime under buffered collection without the delay and the loss."""

import wrsn
from tests.worlds import by_hand, small
from wrsn import report
from wrsn.cli.summary import print_comparison
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.selection import Selection
from wrsn.report.text.tables import PaperTables

LOSSY = {
    "horizon": 3000,
    "network.radio.range": 100,
    "network.radio.loss": "50 %",
    "network.radio.retries": 1,
}


def test_each_figure_carries_the_delay_and_the_loss(tmp_path):
    strategies = {"edf": {}, "tours": {"from": "kmeans", "collect": "buffered", "tour_every": 600}}
    scenario = small({"horizon": 2000, "network.buffer": "20 kB", "strategies": strategies})
    results = wrsn.run(scenario, tmp_path, jobs=1, report=False)
    delay, loss = results.runs.loc[1, ["max_delay_s", "data_lost_share"]]
    expected = f"Buffered data: delay up to {delay / 60:.3g} min, loss up to {100 * loss:.3g} %"
    for figure in (report.lifetime, report.survival, report.maps):
        plot = figure(results)
        assert plot.figure.get_supxlabel().endswith(expected) and expected in plot.caption
    assert not report.lifetime(results, strategies=["edf"]).figure.get_supxlabel()


def test_loss_on_links_counts_in_the_note_the_table_and_the_footnote(tmp_path, capsys):
    # Of 3000 bits, three tours take 2100, and a quarter of those fail both attempts.
    mule = {"method": "nodes", "collect": "buffered", "tour_every": 1000}
    world = {**LOSSY, "network.radio.upload": 100, "strategies": {"mule": mule}}
    scenario = by_hand(tmp_path, {"x": [100], "y": [0], "rate": [1]}, world)
    results = wrsn.run(scenario, tmp_path / "out", jobs=1, report=False)
    print_comparison(results, results.compared, results.notes)
    printed = " ".join(capsys.readouterr().out.split())
    assert " 17.5 52.5 " in printed and "up to 17.5 % of it is lost" in printed
    assert report.lifetime(results).caption.endswith("loss up to 17.5 %.")


def test_links_that_drop_data_put_the_loss_beside_the_lifetime(tmp_path):
    scenario = by_hand(tmp_path, {"x": [100], "y": [0], "rate": [1]}, LOSSY)
    results = wrsn.run(scenario, tmp_path / "out", jobs=1, report=False)
    (table,) = PaperTables(Selection(results), styles_of(results.strategies)).lifetimes()
    assert (table.header[-2:], table.groups[0][0][-2:]) == (["Lost (%)", "Delivered (%)"], ["25", "75"])
