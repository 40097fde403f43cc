"""The figures of one network and of its first clustering, and the strategies that they choose."""

import numpy as np
import pytest
from matplotlib.text import Annotation
from scipy.spatial import Delaunay

import wrsn
from tests.worlds import FRIIS, by_hand, small
from wrsn import report
from wrsn.clustering import fuzzy_cmeans
from wrsn.report.plotting.field_panels import cluster_colors

FIGURES = ["deployment", "clusters", "path", "memberships", "convergence", "validity"]


@pytest.fixture(scope="module")
def run():
    return wrsn.simulate(small({"strategy_defaults.clusters": 3}), "fcm", trace=True)


def test_the_figures_hold_the_clustering_that_ran(run):
    made, places = run.clusterings[0], run.nodes[["x_m", "y_m"]].to_numpy()
    assert report.deployment(run).axes[0].collections[0].get_offsets().tolist() == places.tolist()
    data = report.clusters(run).data
    assert data[data.feature == "stop"][["x_m", "y_m"]].to_numpy().tolist() == made.stops.tolist()
    assert data[data.feature == "node"].membership.tolist() == made.memberships.max(axis=1).tolist()
    matrix = (
        report.memberships(run).data.astype({"id": int}).pivot(index="id", columns="cluster")["membership"]
    )
    assert matrix.to_numpy().tolist() == made.memberships.tolist()
    assert report.convergence(run).axes[0].lines[0].get_ydata().tolist() == made.objective.tolist()


def test_validity_is_of_the_runs_points_or_is_its_own_record(run):
    made = run.clusterings[0]
    memberships = fuzzy_cmeans(made.points, 2, weights=made.weights).memberships
    data = report.validity(run, index="partition_coefficient").data
    by_hand = made.weights @ (memberships**2).sum(axis=1) / made.weights.sum()
    assert data.partition_coefficient[0] == pytest.approx(by_hand, rel=0.01)
    assert data.clusters[data.used].tolist() == [3] and not data.recorded.any()
    chosen = wrsn.simulate(small({"strategy_defaults.clusters": "fuzzy_entropy", "horizon": 1}), "fcm")
    data = report.validity(chosen).data
    assert dict(zip(data.clusters, data.fuzzy_entropy, strict=True)) == chosen.clusterings[0].scores


@pytest.mark.parametrize(("every", "other_stops"), [("never", 2), (1, 0)])
def test_the_path_numbers_its_visits_and_shows_no_stop_of_another_time(tmp_path, every, other_stops):
    nodes = {"x": [100, -100], "y": [0, 30], "energy": [300, 600], "drain": [1, 1]}
    keys = {"chargers.transfer": FRIIS, "chargers.speed": 50, "horizon": 400}
    scenario = by_hand(
        tmp_path, nodes, keys | {"strategy_defaults": {"clusters": 2, "recluster_every": every}}
    )
    run = wrsn.simulate(scenario, "kmeans")
    plot = report.path(run, visits=2)
    visits = plot.data[plot.data.feature == "visit"]
    assert visits[["order", "x_m"]].to_numpy(float).ravel() == pytest.approx([1, 100, 2, -100])
    assert (plot.data.feature == "stop").sum() == other_stops
    marks = plot.axes[0].findobj(Annotation)
    assert [mark.get_text() for mark in marks] == ["", "", "1", "2"]
    assert np.ravel([mark.xy for mark in marks]) == pytest.approx([100, 0, -100, 30] * 2)


@pytest.mark.parametrize("seed", range(3))
def test_neighboring_clusters_differ_in_color(seed):
    centers = np.random.default_rng(seed).uniform(0, 200, (60, 2))
    colors = cluster_colors(centers, centers + 0.1, np.arange(60))
    for triangle in Delaunay(centers).simplices:
        assert len(set(map(tuple, colors[triangle]))) == 3


def test_maps_show_few_layers_unless_more_are_asked_for(run):
    def legend(**options):
        return {text.get_text() for text in report.maps(run, **options).figure.legends[0].get_texts()}

    assert legend() == {"Node", "Route", "Stop", "Sink", "Depot"}
    assert legend(layers=["ranges", "path"]) == {"Node", "Charging range", "First drives", "Sink", "Depot"}
    with pytest.raises(wrsn.InputError, match="ranges"):
        legend(layers=["range"])


def test_one_network_is_shown_under_the_users_own_strategy_or_else_the_best(campaign, finished):
    best = np.log(finished.runs.set_index("strategy").lifetime_s).groupby("strategy").mean().idxmax()
    assert report.maps(finished).data.strategy.unique().tolist() == ["kmeans", best]
    weak = {"from": "fcm", "features": ["position", "degree"], "weighting": "none"}
    own = campaign(seeds=1, strategies={"kmeans": {}, "fcm": {}, "weak": weak})
    assert own.runs.lifetime_s[2] < own.runs.lifetime_s[1]
    for figure in (report.maps, report.clusters, report.path):
        assert figure(own).data.strategy.iloc[-1] == "weak"


def test_the_ladder_has_a_place_for_a_feature_and_a_method_of_ones_own(tmp_path):
    def method(points, clusters, weights, rng, fuzzifier):
        return fuzzy_cmeans(points, clusters, fuzzifier, weights, rng)

    more = ["position", "energy", "traffic", "hops"]
    strategies = {"hcm": {}, "fcm": {}, "own": {}, "more": {"from": "fcm", "features": more}}
    strategies["reweighted"] = {"from": "fcm", "features": more, "feature_weights": 3}
    scenario = small({"strategies": strategies, "network.traffic.scale": 8})
    data = report.ladder(wrsn.run(scenario, tmp_path, methods={"own": method}, jobs=1, report=False)).data
    assert data[["ingredient", "strategy", "baseline"]].to_numpy().tolist() == [
        ["More features", "more", "fcm"],
        ["Fuzziness", "fcm", "hcm"],
        ["Own method", "own", "fcm"],
    ]


@pytest.mark.parametrize("figure", ["clusters", "memberships", "convergence", "validity"])
def test_with_no_clusters_there_is_nothing_to_draw(figure):
    with pytest.raises(wrsn.InputError, match="Add a strategy such as fcm"):
        getattr(report, figure)(wrsn.simulate(small({"horizon": 1}), "edf"))


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        ({"clusters": 1}, {}),
        ({"clusters": 12, "from": "hcm"}, {}),
        ({"from": "equivalence"}, {}),
        ({"service": "members"}, {"chargers.transfer": "contact"}),
        ({"heads": "richest", "collect": "buffered", "tour_every": 600}, {}),
        ({}, {"chargers.count": 3, "chargers.transfer.angle": "60 deg"}),
        ({}, {"chargers.count": 2, "chargers.speed": 0}),
        ({"from": "fcm-heads"}, {"network.targets": {"count": 5, "sensing_range": 20}}),
        ({}, {"network.nodes": {"layout": "grid", "count": 3}, "network.field": [30, 1]}),
    ],
)
def test_every_figure_is_drawn_or_left_out_whatever_else_the_run_has(tmp_path, keys, changes):
    scenario = small(
        {"strategies": {"mine": {"from": "fcm", **keys}}, "report": {"figures": FIGURES}, **changes}
    )
    wrsn.run(scenario, tmp_path, jobs=1)
    assert {"deployment", "clusters", "memberships"} <= {path.stem for path in tmp_path.glob("figures/*.pdf")}


def test_a_rivals_convergence_does_not_stand_in_for_ones_own(tmp_path):
    def plain(points, clusters, weights, rng):
        fit = fuzzy_cmeans(points, clusters)
        return fit.centers, fit.memberships

    scenario = small({"strategies": ["kmeans", "plain"]})
    results = wrsn.run(scenario, tmp_path, methods={"plain": plain}, jobs=1, report=False)
    with pytest.raises(wrsn.InputError, match="the method of plain gives no objective"):
        report.convergence(results)
