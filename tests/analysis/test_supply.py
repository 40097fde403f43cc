"""The bound and the diagnosis of other chargers than the plain ones, worked by hand."""

import pytest

from tests.worlds import by_hand, play
from wrsn.analysis.bound import upper_bound
from wrsn.analysis.diagnostics import diagnose, out_of_reach
from wrsn.network import deploy

# 4 W at the charger, 1 W at 10 m and 0.25 W at 30 m.
FRIIS = {"model": "friis", "alpha": 400, "beta": 10, "range": 20}
POST = {"speed": 0, "depot": [0, 0], "transfer": FRIIS}
NODES = {"x": [10, 100], "y": [0, 0], "drain": [3, 0.4]}


def contact(watts, **keys):
    return {"transfer": {"model": "contact", "received": watts}, **keys}


@pytest.mark.parametrize(
    ("chargers", "seconds"),
    [
        (POST, 1000 / (3 - 1)),
        ([POST, contact(1.5)], 1000 / (3 - 1 - 1.5)),
        ([contact(1), contact(0.5, speed=9)], 1000 / (3 - 2 * 1)),
        ([contact(1), {"transfer": {**FRIIS, "alpha": 50}}], 1000 / (3 - 2 * 1)),
        ({"speed": 0, "transfer": {**FRIIS, "alpha": 200, "angle": 1}}, 1000 / (3 - 2)),
        ({"transfer": {**FRIIS, "alpha": 200, "range": "unlimited"}}, 1000 / (3 - 2)),
    ],
    ids=["standing", "and moving", "two contacts", "two models", "placed with a beam", "unlimited range"],
)
def test_the_bound_credits_chargers_with_at_least_what_they_give(tmp_path, chargers, seconds):
    scenario = by_hand(tmp_path, NODES, {"chargers": chargers})
    bound = upper_bound(scenario, deploy(scenario, 0)).seconds
    assert bound == pytest.approx(seconds, rel=0.003)
    assert play(scenario, "kmeans", clusters=2).summary["lifetime_s"] <= bound * (1 + 1e-9)


def test_the_supply_of_a_standing_beam_is_that_of_its_best_heading(tmp_path):
    nodes = {"x": [10, -10, 0, 0], "y": [0, 0, 10, 21]}
    network = deploy(by_hand(tmp_path, nodes, {"chargers": {**POST, "transfer": {**FRIIS, "angle": 2}}}), 0)
    assert diagnose(network).supply == pytest.approx(2)
    assert out_of_reach(network).tolist() == [3]
