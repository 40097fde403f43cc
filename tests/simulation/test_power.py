"""A charger that chooses its power. Batteries hold 1000 J, and full power gives 5 W by contact."""

import pytest

from tests.worlds import FRIIS, Script, by_hand, play, traced
from wrsn import Charge, Itinerary, Move, RunError, Until, Visit, Wait

ONE = {"x": [100], "y": [0], "drain": [1]}


def test_it_scales_what_is_drawn_and_what_is_received(tmp_path):
    # From 900 J: 20 s at a net 1.5 W, and then 17.5 s at a net 4 W. The charger draws 4 W, and then 8 W.
    actions = [Move((100, 0)), Charge(0, Until(time=120), power=0.5), Charge(0)]
    run = traced(by_hand(tmp_path, ONE, {"chargers.power": 8}), Script(actions))
    assert run.visits[["left_s", "power_share"]].to_numpy().tolist() == [[120, 0.5], [137.5, 1]]
    assert (run.summary["transmitted_j"], run.summary["stored_j"]) == pytest.approx((220, 137.5))
    assert run.decisions.in_words[1].startswith("Charge node 0 at 50 % power until 20 s")


def test_it_holds_when_a_neighbor_dies(tmp_path):
    # At full power the two would get 4 W and 1 W. The neighbor falls at 2.5 W, and dies at 400 s.
    nodes = {"x": [0, 15], "y": [0, 0], "drain": [3, 3]}
    changes = {"chargers.transfer": FRIIS, "run_until": "horizon", "horizon": 500}
    run = play(by_hand(tmp_path, nodes, changes), Script([Charge(power=0.5)]))
    assert run.nodes.died_s[1] == pytest.approx(400) and run.nodes.final_j[0] == pytest.approx(500)


def test_a_visits_joules_take_longer(tmp_path):
    class Half:
        itinerary = Itinerary([Visit(0, joules=50, power=0.5)])

        def decide(self, view):
            return self.itinerary.next_action(view) or Wait()

    assert play(by_hand(tmp_path, ONE), Half).visits.left_s.tolist() == [120]


@pytest.mark.parametrize("power", [0, -1, 1.5, float("nan"), "50 %"])
def test_what_is_no_share_is_refused(tmp_path, power):
    with pytest.raises(RunError, match="share of full power"):
        play(by_hand(tmp_path, ONE), Script([Charge(power=power)]))
