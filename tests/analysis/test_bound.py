import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

from tests.worlds import CONTACT, FRIIS, POLICY, RESONANT, by_hand, play, small
from wrsn.analysis.bound import Terms, parked_bound, terms_of, upper_bound
from wrsn.network import deploy
from wrsn.network.parking import best_parking
from wrsn.network.stay_lp import FixedDemand
from wrsn.scenario import load
from wrsn.strategies import PRESETS, resolve


def bound(scenario, seed=0):
    return parked_bound(scenario, deploy(scenario, seed))


@pytest.mark.parametrize(("chargers", "seconds"), [(1, 2000 / (7 - 5)), (2, math.inf)])
def test_contact_by_hand(tmp_path, chargers, seconds):
    nodes = {"x": [0, 50, 99], "y": [0] * 3, "drain": [3, 4, 0.5]}
    assert bound(by_hand(tmp_path, nodes, {"chargers.count": chargers})).seconds == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("terms", "seconds"),
    [
        # A bit costs 0.01 J to send and 0.02 J to receive, and each node makes 10 a second. A relay that
        # carries all of the far node's pays 0.4 W, and two that share it 0.25 W each.
        (Terms("min_hop", charges=False), 1000 / 0.4),
        (Terms(charges=False), 1000 / 0.25),
        # A charger adds 0.1 W: to the one relay, or to the two in turn.
        (Terms("min_hop"), 1000 / 0.3),
        (Terms(), 1000 / 0.2),
    ],
)
@pytest.mark.parametrize("most_for_simplex", [0, 1000], ids=["interior point", "simplex"])
def test_two_relays_by_hand(tmp_path, monkeypatch, most_for_simplex, terms, seconds):
    monkeypatch.setattr("wrsn.network.flow_lp._MOST_FOR_SIMPLEX", most_for_simplex)
    nodes = {"x": [10, 0, 10], "y": [0, 10, 10], "rate": [10] * 3}
    scenario = by_hand(tmp_path, nodes, {"network.radio.range": 11, "chargers.transfer.received": 0.1})
    assert parked_bound(scenario, deploy(scenario, 0), terms).seconds == pytest.approx(seconds)


def test_the_best_place_may_be_where_two_ranges_just_touch(tmp_path):
    # From the midpoint both get 1000 / 110² W. No grid of points finds it, and taking turns gives 0.05 W.
    transfer = {"model": "friis", "alpha": 1000, "beta": 100, "range": 10}
    nodes = {"x": [0.123, 20.123], "y": [0.37, 0.37], "drain": [0.1, 0.1]}
    seconds = bound(by_hand(tmp_path, nodes, {"chargers.transfer": transfer})).seconds
    assert 1 <= seconds / (1000 / (0.1 - 1000 / 110**2)) <= 1.005


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"network.traffic.steps": [{"at": 5, "factor": 2}]}, "traffic changes"),
        (
            {"network.traffic.hot_spots": {"every": 9, "duration": 9, "radius": 9, "factor": 2}},
            "traffic changes",
        ),
    ],
)
def test_it_says_where_it_does_not_apply(changes, reason):
    found = bound(small(changes))
    assert found.seconds is None and reason in found.reason


@given(
    st.integers(0, 10**6),
    st.sampled_from([name for name, keys in PRESETS.items() if "heads" not in keys]),
    st.sampled_from([CONTACT, FRIIS, RESONANT]),
    st.integers(1, 2),
    st.sampled_from(["min_energy", "energy_aware", "priced"]),
)
def test_no_strategy_beats_it(seed, preset, transfer, chargers, routing):
    # Travel is all but free and the load heavy, so that good strategies come close.
    changes = {"chargers.transfer": transfer, "chargers.count": chargers, "chargers.speed": 1000}
    changes["strategy_defaults.policy"] = POLICY
    changes |= {"network.routing": routing, "strategies": [preset]}
    if routing != "min_energy":
        changes["network.reroute_every"] = 30
    scenario = small(
        {**changes, "network.radio.idle": 2.5 * chargers, "run_until": "lifetime", "horizon": 1e5}
    )
    terms = terms_of(scenario, resolve(scenario, preset))
    seconds = parked_bound(scenario, deploy(scenario, seed), terms).seconds
    assert play(scenario, preset, seed).summary["first_death_s"] <= seconds * (1 + 1e-7) < math.inf


@pytest.mark.parametrize("seed", range(2))
def test_on_the_main_scenario_real_parking_points_come_within_half_a_percent(seed):
    scenario = load(Path(__file__).parents[2] / "scenarios/fcm_vs_kmeans.yaml")
    network = deploy(scenario, seed)
    usable = network.initial - 540
    # The LP as the literature states it, over a grid and the places that the search found.
    grid = np.mgrid[0:200:5, 0:200:5].reshape(2, -1).T
    found = best_parking(
        network.positions, FixedDemand(network.drain), usable, scenario.chargers.transfer_model(), 1, 0.002
    ).places
    distance = cdist(network.positions, np.vstack([grid, found]))
    gains = np.where(distance <= 27, 36 / (distance + 30) ** 2, 0)
    rows = np.block([[network.drain[:, None], -gains], [-1, np.ones(gains.shape[1])]])
    real = -linprog([-1] + [0] * gains.shape[1], A_ub=rows, b_ub=[*usable, 0]).fun
    assert real <= upper_bound(scenario, network).seconds <= 1.005 * real
