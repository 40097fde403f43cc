"""Comparisons on any metric: the statistics against SciPy, and the sentences from values made up here."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wrsn
from wrsn.experiment.results.caveats import caveats
from wrsn.experiment.results.comparison import compare_on
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.results.verdict import Verdict
from wrsn.experiment.storage.manifest import Entry, SweepPoint
from wrsn.simulation.recording.catalog import BUILT_IN_METRICS

BASE = np.array([60.0, 70, 50, 60])
TEST = "(paired test, Holm-corrected p ≥ 0.05)"
NOISE = np.array([1, -1, 0.5, -0.5])


def point(**values):
    """Samples whose baseline is the first; NaN is a run without a value."""
    place, samples = SweepPoint({}, "", 100, next(iter(values)), []), []
    for name, own in values.items():
        count = len(own)
        columns = {key: np.full(count, 100.0) for key in ("ended_s", "requests", "requests_served")}
        entry = Entry(name, name, True, {})
        runs = Sample(place, entry, list(range(count)), np.ones(count), np.zeros(count, bool), columns)
        samples.append(runs.of(np.array(own, dtype=float)))
    return samples


def rows(column, samples):
    return compare_on(column, BUILT_IN_METRICS[column], samples)


def said(*points, column="dead_nodes"):
    return Verdict(column, BUILT_IN_METRICS[column], where=lambda point: "a point").of(list(points))


def test_a_campaigns_table_agrees_with_scipy(tiny, run):
    results = run(tiny(metrics=["stored_j", "travel_m"], seeds=4, sweep={"chargers.speed": [1, 5]}))
    table = pd.read_csv("out/metrics.csv")
    assert " ".join(table.columns[:14]) == (
        "chargers.speed metric strategy baseline runs mean mean_low mean_high"
        " difference difference_low difference_high wins losses p_value"
    )
    assert len(table) == 2 * 2 * 3
    for (speed, metric), family in table.groupby(["chargers.speed", "metric"]):
        runs = results.runs[results.runs["chargers.speed"] == speed]
        values, family = (
            runs.pivot(index="seed", columns="strategy", values=metric),
            family.set_index("strategy"),
        )
        tests = {name: stats.ttest_rel(values[name], values["kmeans"]) for name in ("none", "fcm")}
        first, second = sorted(tests, key=lambda name: tests[name].pvalue)
        holm = {first: min(2 * tests[first].pvalue, 1)}
        holm[second] = max(holm[first], tests[second].pvalue)
        for name, test in tests.items():
            found = family.loc[name, ["difference_low", "difference_high", "p_value", "p_holm"]]
            assert found.tolist() == pytest.approx([*test.confidence_interval(), test.pvalue, holm[name]])
        interval = stats.ttest_1samp(values["fcm"], 0).confidence_interval()
        assert family.loc["fcm", ["mean_low", "mean_high"]].tolist() == pytest.approx(list(interval))
        assert family.loc["kmeans", ["p_value", "p_holm"]].isna().all()
    assert results.verdict.startswith("The strategies cannot be ranked on energy stored in nodes: ")
    assert any(note.startswith("travel_m is a total over runs that ended at") for note in results.notes)


@pytest.mark.parametrize(
    ("column", "wins"), [("dead_nodes", (1, 2)), ("alive_share", (2, 1)), ("visits", (2, 1))]
)
def test_a_win_goes_the_way_that_is_better(column, wins):
    _, row = rows(column, point(a=[5, 5, 5, 5], b=[6, 9, 3, 5]))
    assert (row["wins"], row["losses"], row["difference"]) == (*wins, 0.75)


def test_only_seeds_on_which_both_have_a_value_are_paired():
    _, row = rows("mean_wait_s", point(a=[10, np.nan, 30, 40], b=[20, 100, 90, np.nan]))
    assert (row["runs"], row["pairs"], row["mean"], row["difference"]) == (3, 2, 70, 35)


def test_a_censored_lifetime_keeps_one_limit_and_gets_the_sign_test():
    base, ours = point(a=[10, 20, 30, 40], b=[50, 100, 100, 60])
    ours.censored[1:3] = True
    _, row = rows("lifetime_s", [base, ours])
    assert np.isnan([row["mean_high"], row["difference_high"]]).all() and row["difference_low"] > 0
    assert (row["difference_kind"], row["p_value"]) == ("at_least", pytest.approx(2 / 2**4))


def test_the_verdict_gives_the_leader_its_margin_and_who_is_close():
    samples = point(a=BASE, b=BASE - 30 + NOISE, c=BASE - 29.9 - NOISE)
    assert said(samples) == (
        f"On dead nodes, b has the best mean: 30 against 60 for a (50 % lower)."
        f" It is not significantly better than c {TEST}."
    )
    assert said(samples, column="requests_served") == (
        "On requests served, a does best: 60 against 30.1 for c (99 % higher)."
    )


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"a": BASE, "b": BASE}, "The best mean is 60, for a. It ties on every seed with b."),
        ({"a": BASE, "b": BASE - 1 + 9 * NOISE}, "no strategy is clearly best. The best mean is 59, for b."),
        ({"a": BASE, "b": BASE - 6}, "b does best: 54 against 60 for a (10 % lower)."),
        ({"a": [4], "none": [0]}, "the strategy none does best"),
        ({"a": [4], "b": [2]}, "One seed cannot show whether a difference is chance."),
        ({"a": BASE}, "the mean is 60 for a, which has no rival."),
        ({"a": [np.nan], "b": [np.nan]}, "No run has a value for dead nodes."),
    ],
)
def test_the_verdict_claims_no_more_than_the_seeds_show(values, words):
    assert words in said(point(**values))


def test_the_verdict_of_a_sweep_counts_its_points():
    clear, unsure = point(a=BASE, b=BASE - 30 + NOISE), point(a=BASE, b=BASE - 6 + 20 * NOISE)
    assert said(clear, unsure) == (
        "On dead nodes, b has the best mean at 1 of the 2 sweep points. At 1 point, the best is not clearly"
        " ahead of any other. b is ahead at a point, where it has 30 against 60 for a."
    )
    mixed = said(clear, clear, point(a=BASE, b=BASE + 9), point(a=BASE, b=BASE))
    assert mixed.startswith("On dead nodes, b has the best mean at 2 of the 4 sweep points and a at 1. At 1 ")


def test_a_sweep_that_separates_nothing_names_no_leader():
    unsure, alone = point(a=BASE, b=BASE - 6 + 20 * NOISE), point(a=[4], b=[2])
    assert said(unsure, unsure) == "On dead nodes, no strategy is clearly best at any of the 2 sweep points."
    assert said(alone, alone).endswith("One seed cannot show whether a difference is chance.")


def test_a_mean_that_is_best_only_by_lacking_the_hard_seed_does_not_win():
    samples = point(a=[10, 20, 30, 400], b=[20, 31, 39, np.nan])  # b waits longer on every shared seed
    assert "cannot be ranked" in said(samples, column="mean_wait_s")


def test_a_censored_time_can_lead_and_cannot_trail():
    base, ours = samples = point(a=[10, 20, 30, 40, 50, 60], b=[100] * 6)
    ours.censored[:] = True
    assert said(samples, column="first_death_s") == (
        "On time of first death, b does best: at least 100 s against 35 s for a (at least 186 % higher)."
    )
    base.censored[0] = True
    assert said(samples, column="first_death_s").endswith("some runs of b and a ended before the event.")


def test_a_network_that_dies_early_does_not_win_on_a_total():
    _, short_lived = samples = point(a=BASE, b=BASE - 30 + NOISE)
    short_lived.columns["ended_s"][1:] = 50
    _, row = rows("travel_m", samples)
    assert (row["difference"], row["wins"], row["losses"]) == (-30, 1, 0)
    assert said(samples, column="travel_m").startswith("The strategies cannot be ranked on distance driven")


def test_a_wait_that_is_short_by_ignoring_requests_does_not_win():
    _, choosy = samples = point(a=BASE, b=BASE - 30 + NOISE)
    assert "b does best" in said(samples, column="mean_wait_s")
    choosy.columns["requests_served"][:] = 10
    assert said(samples, column="mean_wait_s").endswith("but served only 10 % of its requests.")


@pytest.mark.parametrize(
    ("column", "changes", "words"),
    [
        ("travel_m", {}, None),
        ("travel_m", {"ended_s": [60, 90]}, "a total over runs that ended at different times (60 s to 90 s)"),
        ("dead_nodes", {"ended_s": [60, 90]}, "is taken where each run ended"),
        ("mean_wait_s", {"ended_s": [60, 90]}, None),
        ("mean_wait_s", {"requests_served": [80, 3]}, "that were served: 3 of 160 under b. Leaving"),
        ("mean_wait_s", {"mean_wait_s": [np.nan, 1]}, "has no value in 1 of 2 runs (under a)"),
        ("deaths", {"dead_nodes": 1}, None),
        ("deaths", {"deaths": [4, 7], "dead_nodes": [4, 2]}, "In 1 of 2 runs nodes were revived"),
        ("last_death_s", {"alive_share": [0, 0.5]}, "1 of 2 runs (under b) ended before last_death_s"),
        ("half_dead_s", {"half_dead_s": [5, None], "lifetime_s": 60}, "Set `run_until: horizon`"),
        ("half_dead_s", {"half_dead_s": [5, None]}, "Lengthen the horizon"),
        ("alive_share", {"connected_share": [1, 0.5]}, "In 1 of 2 runs, some live nodes could not reach"),
        ("alive_share", {"connected_share": [1, 0.5], "first_death_s": 60}, None),
    ],
)
def test_a_metric_that_would_mislead_gets_a_warning(column, changes, words):
    sound = {"strategy": ["a", "b"], "seed": 0, "ended_s": 60, "requests": 160, "requests_served": 80}
    sound |= {"first_death_s": 10, "lifetime_s": 10, "censored": False, "connected_share": 1}
    runs = pd.DataFrame({**sound, "alive_share": 0, column: 1, **changes})
    notes = caveats(column, BUILT_IN_METRICS[column], runs, [])
    assert [words in note for note in notes] == ([] if words is None else [True])


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        (["dead_node"], "Did you mean 'dead_nodes'"),
        (["bound_share"], "with `bound: true`"),
        (["deaths", "deaths"], "listed 2 times"),
        ([], "these are not metrics"),
    ],
)
def test_a_wrong_metric_is_refused_before_any_run(tiny, run, simulated, metrics, message):
    with pytest.raises(wrsn.InputError, match=message):
        run(tiny(metrics=metrics))
    assert not simulated


def test_metrics_and_the_report_section_are_no_part_of_a_runs_key(tiny, run, simulated):
    run(tiny(strategies=["none"]))
    results = run(tiny(strategies=["none"], metrics="deaths", report={"language": "zh"}))
    assert len(simulated) == 3 and results.metrics["mean"].tolist() == [1]
    assert wrsn.load("out/resolved.yaml").report.language == "zh"


def test_a_users_own_metrics_csv_stops_only_a_scenario_that_needs_the_name(tiny, run):
    Path("out").mkdir()
    Path("out/metrics.csv").write_text("mine")
    results = run(tiny(strategies=["none"]))
    wrsn.report.write_report(results, figures=["bars"], metrics=["deaths"], formats=[])
    with pytest.raises(wrsn.InputError, match=r"metrics\.csv"):
        run(tiny(strategies=["none"], metrics=["deaths"]))
    assert Path("out/metrics.csv").read_text() == "mine"


def test_a_notebook_shows_the_table_of_the_metric_that_the_verdict_is_on(tiny, run):
    html = run(tiny(strategies=["none"], metrics=["deaths"]))._repr_html_()
    assert "<p>Deaths (3 seeds).</p>" in html and "lifetime" not in html
    assert "<td>none</td><td>1.00</td>" in html  # a run ends at its first death
