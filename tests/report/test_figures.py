"""What is drawn, read back from the artists, against the runs and against SciPy."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

import wrsn
from wrsn import report

HOUR = 3600


def labels(ticks):
    return [tick.get_text() for tick in ticks]


def markers(ax, hollow=False):
    """(k, 2) positions of the strategies' markers."""
    lines = [
        line for line in ax.lines if line.get_linestyle() == "None" and line.get_marker() not in ("|", 10, 11)
    ]
    found = [line.get_xydata() for line in lines if (line.get_markerfacecolor() == "white") == hollow]
    return np.vstack([np.empty((0, 2)), *found])


def curves(ax):
    return [line for line in ax.lines if line.get_linestyle() != "None" and line.get_color().startswith("#")]


def lifetimes(results):
    return results.runs.pivot(index="seed", columns="strategy", values="lifetime_s")


def geometric(values):
    logs = np.log(values)
    return np.exp([logs.mean(), *stats.t.interval(0.95, len(logs) - 1, logs.mean(), stats.sem(logs))])


def test_lifetime_has_every_seed_in_its_strategys_row_and_a_bar_at_the_median(finished):
    plot = report.lifetime(finished)
    (ax,), table = plot.axes, lifetimes(finished)
    table["bound"] = finished.runs.groupby("seed")["bound_s"].first()
    assert labels(ax.get_yticklabels()) == [
        "No charger",
        "K-means",
        "K-means, weighted",
        "HCM",
        "FCM",
        "Upper bound",
    ]
    assert ax.get_xlabel().startswith("Lifetime (h)")
    points, bars = markers(ax), [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "None"]
    for row, name in enumerate([*finished.strategies, "bound"]):
        assert_allclose(points[points[:, 1].round() == row, 0], table[name] / HOUR)
        assert_allclose(plot.data.query(f"strategy == {name!r}")["lifetime_s"], table[name])
        assert bars[row] == pytest.approx(table[name].median() / HOUR)
    assert len(np.unique(points[:, 1])) == len(points)


def test_censored_runs_are_hollow_and_stand_at_the_horizon(cut_short):
    (ax,) = report.lifetime(cut_short).axes
    censored = cut_short.runs["censored"]
    assert_allclose(markers(ax, hollow=True)[:, 0], [cut_short.horizon / HOUR] * censored.sum())
    assert len(markers(ax)) == (~censored).sum()


def test_the_bound_on_first_death_is_not_set_beside_another_lifetime(campaign):
    results = campaign(bound=True, lifetime={"dead": "30 %"}, seeds=1, strategies=["none"])
    assert results.runs["bound_s"].notna().all()
    assert list(report.lifetime(results).data["strategy"]) == ["none"]


@pytest.mark.parametrize("baseline", [None, "none"])
def test_ratios_are_students_interval_on_the_paired_logs(finished, baseline):
    plot, table, base = report.ratios(finished, baseline=baseline), lifetimes(finished), baseline or "kmeans"
    (ax,), names = plot.axes, [name for name in finished.strategies if name != base]
    expected = np.array([geometric(table[name] / table[base]) for name in names])
    assert_allclose(plot.data[["ratio", "ratio_low", "ratio_high"]], expected)
    assert_allclose(markers(ax), np.column_stack([expected[:, 0], range(len(names))]))
    assert_allclose([line.get_xdata() for line in ax.lines if line.get_marker() == "|"], expected[:, 1:])
    assert ax.get_xlim()[0] < min(expected.min(), 1) and expected.max() < ax.get_xlim()[1]


def test_a_one_sided_ratio_has_one_whisker_and_an_arrow_the_other_way(cut_short):
    (ax,) = report.ratios(cut_short, strategies=["fcm"]).axes
    ratio, low, _ = geometric(lifetimes(cut_short)["fcm"] / lifetimes(cut_short)["none"])
    assert_allclose(markers(ax, hollow=True), [[ratio, 0]])
    assert_allclose([line.get_xdata() for line in ax.lines if line.get_marker() == "|"], [[low]])
    (arrow,) = [text for text in ax.texts if text.arrow_patch]
    assert ratio < arrow.xy[0] < ax.get_xlim()[1]


def test_a_ratio_of_two_censored_lifetimes_is_not_drawn_as_a_tie(cut_short):
    (ax,) = report.ratios(cut_short, baseline="kmeans").axes
    assert labels(ax.child_axes[0].get_yticklabels())[1] == "undecided"
    assert [*markers(ax)[:, 1], *markers(ax, hollow=True)[:, 1]] == [0]


def test_the_ladder_pairs_strategies_that_differ_in_one_thing(finished):
    data, table = report.ladder(finished).data, lifetimes(finished)
    steps = [
        ("More features", "hcm", "kmeans-weighted"),
        ("Weighting", "kmeans-weighted", "kmeans"),
        ("Fuzziness", "fcm", "hcm"),
    ]
    assert list(data[["ingredient", "strategy", "baseline"]].itertuples(index=False, name=None)) == steps
    assert_allclose(data["ratio"], [stats.gmean(table[name] / table[base]) for _, name, base in steps])


def test_the_ladder_goes_by_options_and_not_by_names(campaign):
    strategies = {"hcm": {"clusters": 2}, "fcm": {}, "mine": {"from": "fcm", "method": "hard"}}
    data = report.ladder(campaign(seeds=1, horizon="3 d", strategies=strategies)).data
    assert data[["strategy", "baseline"]].to_numpy().tolist() == [["fcm", "mine"]]


def test_the_ladder_pairs_every_two_routings_once(campaign):
    strategies = {name: {"from": "none", "routing": name} for name in ("direct", "priced")} | {"none": {}}
    data = report.ladder(campaign(seeds=1, horizon="1 d", strategies=strategies)).data
    pairs = [["direct", "none"], ["priced", "direct"], ["priced", "none"]]
    assert data[["strategy", "baseline"]].to_numpy().tolist() == pairs


def test_survival_steps_down_at_each_death_and_not_at_the_horizon(cut_short):
    (ax,) = report.survival(cut_short).axes
    for line, name in zip(curves(ax), cut_short.strategies, strict=True):
        runs = cut_short.runs.query(f"strategy == {name!r}")
        times = np.unique(runs["lifetime_s"])
        living = [100 * (runs["censored"] | (runs["lifetime_s"] > time)).mean() for time in times]
        assert line.get_drawstyle() == "steps-post"
        assert_allclose(line.get_xydata()[1:], np.column_stack([times / HOUR, living]))


def test_timelines_follow_one_seed_when_runs_end_at_different_times(finished):
    runs = finished.runs.query("seed == 2")
    for line, run in zip(curves(report.alive(finished, seed=2).axes[0]), runs.itertuples(), strict=True):
        assert_allclose(line.get_xydata(), [[0, 12], [run.first_death_s / HOUR, 12 - run.dead_nodes]])
    mean, least = report.residual(finished, seed=2).axes
    for row, upper, lower in zip(runs.index, curves(mean), curves(least), strict=True):
        nodes = finished.detail(row)["nodes"]
        assert_allclose(upper.get_ydata()[[0, -1]], [nodes["initial_j"].mean(), nodes["final_j"].mean()])
        assert_allclose(lower.get_ydata()[[0, -1]], [nodes["initial_j"].min(), 10])


def test_timelines_average_the_seeds_when_all_run_to_the_horizon(hostile):
    plot = report.residual(hostile, of="mean", strategies=["../x"])
    finals = [
        hostile.detail(row)["nodes"]["final_j"].mean()
        for row in hostile.runs.query("strategy == '../x'").index
    ]
    assert_allclose(curves(plot.axes[0])[0].get_xydata()[-1], [3, np.mean(finals)])
    limits = stats.t.interval(0.95, 1, np.mean(finals), stats.sem(finals))
    assert_allclose(plot.data[["low_mean_j", "high_mean_j"]].iloc[-1], limits)


def test_the_default_seed_is_the_typical_one_in_every_figure(finished):
    logs = np.log(lifetimes(finished))
    typical = min(logs.index, key=lambda seed: sum((logs.loc[seed] - logs.median()) ** 2))
    assert {*report.maps(finished).data["seed"], *report.alive(finished).data["seed"]} == {typical}


def test_energy_bars_are_shares_of_all_that_was_spent(finished):
    plot = report.energy(finished)
    totals = finished.runs.query("strategy != 'none'").groupby("strategy", sort=False).sum(numeric_only=True)
    spent, bars = totals["travel_j"] + totals["transmitted_j"], plot.axes[0].containers
    assert_allclose([bar.get_width() for bar in bars[0]], 100 * totals["stored_j"] / spent)
    assert_allclose([bar.get_width() for bar in bars[-1]], 100 * totals["travel_j"] / spent)
    assert_allclose([bar.get_x() + bar.get_width() for bar in bars[-1]], 100)
    assert_allclose(plot.data["mean_power_w"], spent / totals["ended_s"])


def test_maps_show_the_stored_network_under_kmeans_and_fcm(finished):
    plot = report.maps(finished, seed=1, strategies=["kmeans", "fcm"], layers="all")
    for ax, name in zip(plot.axes, ["kmeans", "fcm"], strict=True):
        (row,) = finished.runs.query(f"strategy == {name!r} and seed == 1").index
        detail = finished.detail(row)
        nodes, stops = pd.DataFrame(detail["nodes"]), pd.DataFrame(detail["stops"]).query("time_s == 0")
        places, (rings, fills) = nodes[["x_m", "y_m"]].to_numpy(), ax.collections[:2]
        assert_allclose(rings.get_offsets(), places)
        assert_allclose(np.sqrt(fills.get_sizes() / rings.get_sizes()), nodes["membership"])
        routes = next(each for each in ax.collections if isinstance(each, LineCollection))
        assert_allclose(
            np.array(routes.get_segments())[:, 1], np.vstack([places, [40, 40]])[nodes["next_hop"]]
        )
        ranges = next(each for each in ax.collections if isinstance(each, EllipseCollection))
        assert_allclose(ranges.get_offsets(), stops[["x_m", "y_m"]])
        assert_allclose(ranges.get_widths(), 2 * 27)
        assert_allclose(ax.lines[-1].get_xydata()[0], places[nodes["died_s"].idxmin()])


def test_a_sweep_has_a_panel_for_each_value_of_the_second_key(swept):
    plot = report.sweep(swept)
    assert [ax.get_title() for ax in plot.axes] == ["Charger speed = 0.5 m/s", "Charger speed = 5 m/s"]
    unit = {"Lifetime (h)": HOUR, "Lifetime (d)": 24 * HOUR}[plot.figure.get_supylabel()]
    for ax, (_, at_speed) in zip(plot.axes, swept.runs.groupby("chargers.speed"), strict=True):
        bands = [each for each in ax.collections if not isinstance(each, LineCollection)]
        for line, band, (_, runs) in zip(
            curves(ax), bands, at_speed.groupby("strategy", sort=False), strict=True
        ):
            expected = np.array(
                [geometric(each) for _, each in runs.groupby("strategy_defaults.clusters")["lifetime_s"]]
            )
            assert_allclose(line.get_xydata(), np.column_stack([[1, 2, 4], expected[:, 0] / unit]))
            edge = pd.DataFrame(band.get_paths()[0].vertices).groupby(0)[1].agg(["min", "max"])
            assert_allclose(edge, expected[:, 1:] / unit)


def test_any_metric_against_either_key(swept):
    plot = report.sweep(swept, metric="visits", x="speed", at={"clusters": 2}, strategies=["fcm"])
    runs = swept.runs.query("strategy == 'fcm' and `strategy_defaults.clusters` == 2")
    assert_allclose(
        curves(plot.axes[0])[0].get_xydata(), runs.groupby("chargers.speed", as_index=False)["visits"].mean()
    )
    assert plot.axes[0].get_xlabel() == "Charger speed (m/s); at clusters = 2"


def test_a_sweep_marks_values_that_censoring_or_missing_events_bias(campaign, finished):
    horizon = lifetimes(finished)["fcm"].median()
    results = campaign(horizon=horizon, strategies=["fcm"], sweep={"chargers.speed": [5]})
    plot = report.sweep(results)
    assert plot.data["kind"].tolist() == ["at_least"] and plot.data["high"].isna().all()
    assert len(markers(plot.axes[0], hollow=True)) == 1
    assert report.sweep(results, metric="first_death_s").data["kind"].tolist() == ["at_least"]


@pytest.mark.parametrize("speed", [5, "5 m/s", "5m/s"])
def test_a_figure_of_one_sweep_point_says_which(swept, speed):
    plot = report.lifetime(swept, at={"chargers.speed": speed})
    runs = swept.runs.query("`chargers.speed` == 5 and `strategy_defaults.clusters` == 1")
    assert_allclose(plot.data["lifetime_s"], runs["lifetime_s"])
    assert plot.axes[0].get_xlabel().endswith("at charger speed = 5 m/s, clusters = 1")


@pytest.mark.thorough
def test_sustain_sets_the_strategies_against_the_bound(sustained):
    (ax,) = report.sustain(sustained).axes
    assert labels(ax.get_yticklabels()) == ["No charger", "K-means", "Upper bound"]
    assert_allclose(markers(ax)[:, 0], sustained.sustain["value"])


@pytest.mark.parametrize(
    "name", ["lifetime", "ratios", "ladder", "survival", "alive", "residual", "spread", "energy", "maps"]
)
def test_a_figure_draws_on_the_users_axes_and_leaves_the_rest_alone(finished, name):
    figure = Figure(figsize=(5, 4))
    mine, other = figure.subplots(1, 2)
    plot = getattr(report, name)(finished, mine)
    assert plot.axes == [mine] and plot.figure is figure
    assert mine.has_data() and not other.has_data() and not figure.legends
    assert tuple(figure.get_size_inches()) == (5, 4)


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("lifetime", {"strategies": ["fmc"]}, "Did you mean 'fcm'"),
        ("lifetime", {"labels": {"kmean": "K"}}, "Did you mean 'kmeans'"),
        ("lifetime", {"at": {"speed": 3}}, "Use one of: 0.5 m/s; 5 m/s"),
        ("lifetime", {"at": {"chargers.sped": 5}}, "Did you mean 'chargers.speed'"),
        ("lifetime", {"width": "wide"}, "single, double"),
        ("lifetime", {"style": "ggplo"}, "Did you mean 'ggplot'"),
        ("maps", {"seed": 9}, "Use one of: 0, 1, 2"),
        ("sweep", {"metric": "../travel"}, "Did you mean 'travel_"),
        ("sweep", {"ax": Figure().subplots()}, "has 2 panels"),
        ("sustain", {}, "Run wrsn sustain first"),
    ],
)
def test_bad_choices_get_a_remedy(swept, name, keywords, message):
    with pytest.raises(wrsn.InputError, match=message):
        getattr(report, name)(swept, **keywords)
