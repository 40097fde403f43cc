"""No figure shows a lifetime under buffered collection without the delay and the loss."""

import wrsn
from tests.worlds import small
from wrsn import report


def test_each_figure_carries_the_delay_and_the_loss(tmp_path):
    strategies = {"edf": {}, "tours": {"from": "kmeans", "collect": "buffered", "tour_every": 600}}
    scenario = small({"horizon": 2000, "network.buffer": "20 kB", "strategies": strategies})
    results = wrsn.run(scenario, tmp_path, jobs=1, report=False)
    delay, loss = results.runs.loc[1, ["max_delay_s", "buffer_lost_share"]]
    expected = f"Buffered data: delay up to {delay / 60:.3g} min, loss up to {100 * loss:.3g} %"
    for figure in (report.lifetime, report.survival, report.maps):
        plot = figure(results)
        assert plot.figure.get_supxlabel().endswith(expected) and expected in plot.caption
    assert not report.lifetime(results, strategies=["edf"]).figure.get_supxlabel()
