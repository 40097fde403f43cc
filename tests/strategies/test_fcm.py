"""Features, methods of one's own, and the record of the clusterings that a run used."""

from pathlib import Path

import numpy as np
import pytest

import wrsn
from tests.worlds import FRIIS, by_hand, small
from wrsn.clustering import Fit, fuzzy_cmeans

EXAMPLES = Path(__file__).parents[2] / "examples"
# A chain from the sink at the origin, with a radio range of 15 m. The last node hears two others.
CHAIN = {"x": [10, 20, 30, 25], "y": [0, 0, 0, 8], "rate": [1, 2, 3, 4], "Soil (kg)": [5, 1, 1, 1]}
RANGE = {"network.radio.range": 15, "horizon": 1}


def first(scenario, plugins=None, **keys):
    mine = scenario.with_changes({"strategies": {"mine": {"from": "fcm", "clusters": 2, **keys}}})
    return wrsn.simulate(mine, "mine", **(plugins or {})).clusterings[0]


def z_scores(values):
    return (np.array(values) - np.mean(values)) / np.std(values)


@pytest.mark.parametrize("method", ["hard", "fuzzy"])
@pytest.mark.parametrize(
    ("feature", "values"),
    [
        ("sink_distance", [10, 20, 30, 689**0.5]),
        ("hops", [1, 2, 3, 3]),
        ("degree", [1, 3, 2, 2]),
        ("Soil (kg)", [5, 1, 1, 1]),
        ("soil", [5, 1, 1, 1]),
        ("rate", [1, 2, 3, 4]),
        ("relayed", [9, 7, 0, 0]),
    ],
)
def test_a_feature_is_scaled_and_weighted_like_the_others(tmp_path, feature, values, method):
    own = {"features": {"relayed": lambda nodes: nodes.traffic - nodes.column("rate")}}
    keys = {"features": [feature, "position"], "feature_weights": {feature: 2}, "method": method}
    made = first(by_hand(tmp_path, CHAIN, RANGE), own, **keys)
    assert made.feature_names == ("x", "y", feature)
    assert made.points[:, 2] == pytest.approx(2 * z_scores(values))


def test_the_nodes_follow_deaths_and_a_node_with_no_route_has_the_most_hops(tmp_path):
    seen = []

    def spy(nodes):
        seen.append((nodes.ids, nodes.hops.tolist(), nodes.degree.tolist()))
        assert not nodes.energy.flags.writeable and nodes.radio_range == 15
        return nodes.hops

    # Node 1 dies after 1 s, which cuts off nodes 2 and 3.
    nodes = CHAIN | {"drain": [0.1, 1000, 0.1, 0.1]}
    scenario = by_hand(
        tmp_path, nodes, RANGE | {"horizon": 5, "run_until": "horizon", "chargers.transfer": FRIIS}
    )
    first(
        scenario.with_changes({"chargers.speed": 1000}),
        {"features": {"spy": spy}},
        features=["position", "spy"],
    )
    assert seen[-1] == (["0", "2", "3"], [1, 2, 2], [0, 1, 1])


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        (lambda nodes: np.where(nodes.hops == 2, np.inf, 1), "the feature 'mine' is inf for node 1"),
        (lambda nodes: nodes.positions, r"the feature 'mine' has the shape \(4, 2\)"),
        (lambda nodes: nodes.column("sol"), "no column 'sol'"),
    ],
)
def test_a_faulty_feature_fails_the_run_by_name(tmp_path, feature, message):
    with pytest.raises(wrsn.RunError, match=message):
        first(by_hand(tmp_path, CHAIN, RANGE), {"features": {"mine": feature}}, features=["position", "mine"])


@pytest.mark.parametrize(
    ("columns", "keys", "message"),
    [
        ({}, {"features": ["position", "degre"]}, "Did you mean 'degree'"),
        (
            {"risk": [1, "", 3, 4]},
            {"features": ["position", "risk"]},
            "row 3, column 'risk': the cell is empty",
        ),
        ({"hops": [1, 1, 1, 1]}, {"features": ["position", "hops"]}, "both a feature and a column"),
        ({}, {"feature_weights": {"degree": 1}}, "degree is not a feature here"),
    ],
)
def test_a_doubtful_feature_is_refused_before_the_run(tmp_path, columns, keys, message):
    with pytest.raises(wrsn.InputError, match=message):
        first(by_hand(tmp_path, CHAIN | columns, RANGE), **keys)


def test_runs_are_keyed_by_a_features_code_and_column_and_described_by_its_name(tmp_path):
    def stored(soil, feature):
        strategies = {"plain": {"from": "fcm"}, "column": {"from": "fcm", "features": ["position", "soil"]}}
        strategies["code"] = {"from": "hcm", "features": ["position", "hops", "mine"]}
        scenario = by_hand(tmp_path, CHAIN | {"Soil (kg)": soil}, RANGE | {"strategies": strategies})
        return wrsn.run(scenario, tmp_path / "out", features={"mine": feature}, jobs=1, report=False)

    def keys(results):
        return np.array([entry.key for entry in results.points[0].entries])

    before = stored([5, 1, 1, 1], lambda nodes: nodes.hops)
    assert "position, hops to a sink and mine" in " ".join(before.manifest.description.sentences)
    assert not [note for note in before.notes if "not read" in note]
    assert (keys(stored([5, 1, 1, 1], lambda nodes: nodes.degree)) == keys(before)).tolist() == [1, 1, 0]
    assert (keys(stored([5, 2, 1, 1], lambda nodes: nodes.hops)) == keys(before)).tolist() == [1, 0, 0]


def test_a_features_weight_can_be_swept_and_so_can_the_range_that_sets_the_degree(tmp_path):
    keys = {
        "network.routing": "direct",
        "strategies": {"mine": {"from": "fcm", "features": ["position", "degree"]}},
    }
    sweep = {"strategy_defaults.feature_weights.degree": [1, 3], "network.radio.range": [15, 30]}
    results = wrsn.run(
        by_hand(tmp_path, CHAIN, RANGE | keys | {"sweep": sweep}), tmp_path, jobs=1, report=False
    )
    spreads = [results.clustering(row).points[:, 2].std() for row in results.runs.index]
    assert spreads == pytest.approx([1, 0, 3, 0])  # at 30 m, every node hears all the others


def test_a_method_gets_what_it_asks_for_and_its_fit_is_kept(tmp_path):
    def method(points, clusters, weights, rng, nodes, feature_names, fuzzifier):
        assert (feature_names, nodes.hops.tolist()) == (("x", "y", "energy", "traffic"), [1, 2, 3, 3])
        fit = fuzzy_cmeans(points, clusters, fuzzifier, weights, rng)
        return Fit(fit.centers, fit.memberships, fit.labels, np.array([9.0, 4.0]), True, fuzzifier)

    made = first(by_hand(tmp_path, CHAIN, RANGE), {"methods": {"own": method}}, method="own", fuzzifier=3)
    assert (made.objective.tolist(), made.fuzzifier) == ([9, 4], 3)


def test_the_fuzzifier_stays_a_parameter_of_a_method_that_is_given_it_so(tmp_path):
    def method(points, clusters, weights, rng, fuzzifier):
        return fuzzy_cmeans(points, clusters, fuzzifier, weights, rng)

    plugins = {"methods": {"own": method}}
    made = first(by_hand(tmp_path, CHAIN, RANGE), plugins, method="own", parameters={"fuzzifier": 1.5})
    assert made.fuzzifier == 1.5


@pytest.mark.parametrize(
    "keys", [{}, {"fuzzifier": 1.5, "stop": "neediest"}, {"sample": 2, "urgency_exponent": 8}]
)
def test_the_record_satisfies_the_equations_and_the_charger_parked_at_its_stops(keys):
    scenario = small({"strategies": {"fcm": {"clusters": 3, "recluster_every": 300, **keys}}})
    run = wrsn.simulate(scenario, "fcm", trace=True)
    assert len(run.clusterings) > 5 and len(run.visits) > 5
    for made in (each for each in run.clusterings if len(each.nodes) > 3):
        m, squares = made.fuzzifier, ((made.points[:, None] - made.centers) ** 2).sum(axis=2) + 1e-60
        closeness = squares ** (-1 / (m - 1))
        memberships = closeness / closeness.sum(axis=1, keepdims=True)
        pull = made.weights[:, None] * memberships**m
        assert made.memberships == pytest.approx(memberships, abs=1e-9)
        assert made.objective[-1] == pytest.approx((pull * squares).sum(), abs=1e-12)
        # A fit ends when an iteration gains 0.1 %, so its centers are that near to the weighted means.
        means = pull.T @ made.points / pull.sum(axis=0)[:, None]
        at_means = (pull * ((made.points[:, None] - means) ** 2).sum(axis=2)).sum()
        assert at_means == pytest.approx(made.objective[-1], rel=0.01, abs=1e-12)
        if "stop" not in keys:
            places = run.nodes[["x_m", "y_m"]].to_numpy()[made.nodes]
            assert made.stops == pytest.approx(
                made.centers[:, :2] * places.var(axis=0).mean() ** 0.5 + places.mean(0)
            )
    for visit in run.visits.itertuples():
        set_out = run.legs.start_s[run.legs.end_s <= visit.arrived_s].max()
        in_force = [each for each in run.clusterings if each.time_s <= set_out][-1:]
        later = [each for each in run.clusterings if set_out < each.time_s <= visit.arrived_s]
        assert any([visit.x_m, visit.y_m] in each.stops.tolist() for each in in_force + later)


def test_recording_changes_no_result_and_the_store_keeps_the_first(tmp_path):
    scenario = small({"strategies": {"fcm": {"clusters": "xie_beni"}, "fcm-heads": {}, "edf": {}}})
    results = wrsn.run(scenario, tmp_path, jobs=1, report=False)
    for row, name in enumerate(["fcm", "fcm-heads"]):
        plain, traced = (wrsn.simulate(scenario, name, trace=trace) for trace in (False, True))
        assert plain.summary == traced.summary and len(plain.clusterings) == 1 < len(traced.clusterings)
        for key in ("nodes", "points", "weights", "centers", "stops", "memberships", "objective"):
            assert np.array_equal(getattr(results.clustering(row), key), getattr(traced.clusterings[0], key))
    scores = results.clustering(0).scores
    assert list(scores) == [2, 3] and min(scores, key=scores.get) == len(results.clustering(0).stops)
    assert results.clustering(2) is None and wrsn.simulate(scenario, "edf").clusterings == ()


def test_the_store_keeps_the_largest_memberships_of_a_large_network(tmp_path):
    scenario = small(
        {"network.nodes.count": 2000, "network.field": [400, 400], "horizon": 1, "strategies": ["fcm"]}
    )
    whole = wrsn.simulate(scenario).clusterings[0].memberships
    results = wrsn.run(scenario, tmp_path, jobs=1, report=False)
    fourth = np.sort(whole, axis=1)[:, -4:-3]
    assert results.clustering(0).memberships == pytest.approx(np.where(whole >= fourth, whole, 0), abs=1e-6)
    assert sum(column.nbytes for column in results.detail(0)["clustering"].values()) < 60 * 2000


def test_the_improved_fcm_lowers_its_own_objective():
    scenario = wrsn.load(EXAMPLES / "improved_fcm.yaml", {"horizon": "1 d"})
    (made,) = wrsn.simulate(scenario, "improved", plugins=[EXAMPLES / "improved_fcm.py"]).clusterings
    kernel = np.exp(-((made.points[:, None] - made.centers) ** 2).sum(axis=2) / 4)
    assert made.objective[-1] == pytest.approx(
        made.weights @ (made.memberships**2 * (1 - kernel)).sum(axis=1)
    )
    assert made.feature_names[-1] == "relay_burden" and (np.diff(made.objective) <= 0).all()


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_the_size_of_a_feature_does_not_matter(factor):
    scenario = small({"strategies": {"fcm": {"features": ["position", "own"]}}, "horizon": 1})
    run = wrsn.simulate(scenario, "fcm", features={"own": lambda nodes: factor * nodes.energy})
    energy = run.nodes.initial_j.to_numpy()
    assert run.clusterings[0].points[:, 2] == pytest.approx(0.3 * (energy - energy.mean()) / energy.std())


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        (lambda nodes: None, "'own' gives no numbers"),
        (lambda nodes: ["a"] * len(nodes), "'own' gives no numbers"),
        (lambda nodes: np.ma.masked_all(len(nodes)), "'own' is nan"),
        (lambda: 1, "takes one argument"),
    ],
)
def test_a_faulty_feature_is_named(feature, words):
    scenario = small({"strategies": {"fcm": {"features": ["position", "own"]}}})
    with pytest.raises((wrsn.RunError, wrsn.InputError), match=words):
        wrsn.simulate(scenario, "fcm", features={"own": feature})
