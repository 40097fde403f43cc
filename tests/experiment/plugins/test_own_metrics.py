from pathlib import Path

import pytest

import wrsn

PLUGIN = """
import wrsn

def east(run):
    run.arrays["nodes"]["x_m"] += {shift}
    return run.nodes.x_m.max()

METRICS = {{"east_m": wrsn.Metric(east, title="Farthest east", better="lower"), "nothing": lambda run: None}}
"""


def test_a_metric_becomes_a_column_that_needs_no_plugin_to_be_read(tiny, run, simulated):
    scenario = tiny(strategies=["none"], seeds=1, metrics=["east_m"])
    for shift in (1, 1, 2):  # only the edit makes the run stale
        Path("east.py").write_text(PLUGIN.format(shift=shift))
        run(scenario, plugins=["east.py"])
    assert len(simulated) == 2
    results = wrsn.open_results("out")
    assert results.runs["east_m"][0] == results.detail(0)["nodes"]["x_m"].max() + 2
    info = results.about("east_m")
    assert (info.title, info.unit, info.better) == ("Farthest east", "m", "lower")
    assert results.compare("nothing")["runs"].tolist() == [0]


def test_a_new_metric_keeps_the_searches(tiny):
    scenario = tiny(strategies=["none"], seeds=1, horizon="1 h")
    before = wrsn.sustain(scenario, "out", jobs=1, report=False).sustain
    after = wrsn.run(scenario, "out", jobs=1, report=False, metrics={"one": lambda run: 1})
    assert after.sustain.equals(before) and after.runs["one"].tolist() == [1]


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (lambda run: 1 / 0, r"failed: ZeroDivisionError.*test_own_metrics\.py"),
        (lambda run: [1], "gave a list"),
    ],
)
def test_a_broken_metric_fails_the_run_by_name(tiny, measure, message):
    with pytest.raises(wrsn.RunError, match=f"none, seed 0: the metric 'mine' {message}"):
        wrsn.simulate(tiny(), "none", metrics={"mine": measure})


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ({"../x": len}, "cannot name a metric"),
        ({"Deaths": len}, "a name that wrsn uses"),
        ({"mine": wrsn.Metric(len, better="less")}, "better='less'"),
        ({"mine": wrsn.Metric("Title")}, "has no function"),
    ],
)
def test_a_metric_that_cannot_be_a_column_is_refused(tiny, run, metrics, message):
    with pytest.raises(wrsn.InputError, match=message):
        run(tiny(), metrics=metrics)
