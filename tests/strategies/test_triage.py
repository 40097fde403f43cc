"""`triage` and `dead_bound`: by hand, against each other, and on public networks."""

import numpy as np
import pytest

import wrsn
from tests.worlds import CONTACT, FRIIS, RESONANT, by_hand, play, small
from wrsn import Itinerary, Refill, Until, Visit, Wait
from wrsn.analysis.bound import terms_of
from wrsn.analysis.dead_bound import dead_bound
from wrsn.network import deploy

pytestmark = pytest.mark.filterwarnings("ignore:Triage is told")

# In 1000 s the nodes need 0, 1000, 2000 and 3500 J, and the charger has 5000 J to give.
FOUR = {"x": [1, 2, 3, 4], "y": [0] * 4, "drain": [0.5, 2, 3, 4.5]}
END = {"horizon": 1000, "run_until": "horizon"}


def bound(scenario, seed=0):
    return dead_bound(deploy(scenario, seed), terms_of(scenario))


@pytest.mark.parametrize(
    ("changes", "dead"),
    [
        ({}, 1),
        ({"chargers.count": 2}, 0),
        ({"chargers.transfer.received": 2.9}, 2),
        ({"chargers.count": 2, "chargers.transfer.received": 0.45}, 3),
        ({"network.harvest": {"power": 0.5}}, 0),
        ({"chargers.capacity": 2500, "chargers.refill": "never"}, 2),
        ({"chargers.transfer": FRIIS}, 0),  # 4 W at no distance, to all three at once
        ({"chargers.transfer": FRIIS, "chargers.power": 4}, 1),
        ({"network.battery.revive_at": "50 %"}, None),
    ],
)
def test_the_bound_by_hand(tmp_path, changes, dead):
    assert bound(by_hand(tmp_path, FOUR, END | changes)) == dead


def test_there_is_no_bound_where_a_death_can_change_a_drain():
    assert bound(small()) is None and bound(small({"network.routing": "direct"})) is not None
    assert (
        bound(small({"network.routing": "direct", "network.traffic.steps": [{"at": 9, "factor": 0.1}]}))
        is None
    )


def test_triage_saves_the_cheapest_and_gives_them_no_more_than_they_need(tmp_path):
    with pytest.warns(UserWarning, match="2 more nodes would die if it went on for 10 % longer"):
        run = play(by_hand(tmp_path, FOUR, END), "triage")
    assert run.nodes.died_s.notna().tolist() == [False, False, False, True]
    assert run.nodes.final_j.tolist() == pytest.approx([500, 0.1, 0.1, 0], abs=1e-6)


@pytest.mark.parametrize("effort", [0, 30, 60_000])
def test_under_a_light_load_it_saves_all_with_few_visits_however_little_it_may_search(monkeypatch, effort):
    # 12 nodes use 0.1 W × 200,000 s each, which is 21 batteries.
    monkeypatch.setattr("wrsn.strategies.triage.scheduler.EFFORT", effort)
    changes = {"network.drain": 0.1, "horizon": 200_000, "chargers.transfer": CONTACT}
    summary = play(small(changes), "triage").summary
    assert summary["dead_nodes"] == 0 and summary["visits"] < 12 * 21 * 4


def test_after_its_deadline_triage_plans_for_the_horizon(tmp_path):
    run = play(by_hand(tmp_path, FOUR, END | {"horizon": 3000}), "triage", deadline=1000)
    assert (run.nodes.died_s < 1000).sum() == 1 and np.isnan(run.nodes.died_s[0])


CHARGERS = [
    {"transfer": CONTACT},
    {"transfer": CONTACT, "count": 2, "refill": "never"},
    {"transfer": FRIIS},
    {"transfer": {**FRIIS, "angle": "90 deg"}, "power": 5},
    [
        {"transfer": RESONANT},
        {"transfer": CONTACT, "speed": 9},
        {"transfer": FRIIS, "speed": 0, "depot": [9, 9]},
    ],
]


@pytest.mark.parametrize("chargers", CHARGERS)
@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(2, 12))]
)
def test_no_schedule_beats_the_bound(chargers, seed):
    drain = {"lognormal": {"mean": 1.5, "sigma": 0.8}}
    scenario = small(
        {
            "network.drain": drain,
            "horizon": 1200,
            "chargers": chargers,
            "network.field": [99, 99],
            "network.radio.range": "unlimited",
        }
    )
    if seed % 2:
        scenario = scenario.with_changes({"network.harvest": {"peak": 1, "sunrise": 0, "sunset": 900}})
    dead = {
        name: play(scenario, name, seed).summary["dead_nodes"] for name in ("triage", "edf", "njnp", "none")
    }
    assert bound(scenario, seed) <= min(dead.values()) and dead["triage"] <= dead["none"]


def test_the_bound_is_a_column_and_the_report_says_what_triage_was_told(tmp_path):
    scenario = by_hand(
        tmp_path, FOUR, END | {"bound": True, "metrics": ["dead_nodes"], "strategies": ["edf", "triage"]}
    )
    results = wrsn.run(scenario, tmp_path / "out", jobs=1)
    assert results.runs.dead_bound.tolist() == [1, 1]
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "Triage (told the end)" in page and "2 more nodes would die" in page and "end nearly empty" in page
    assert "No schedule can have fewer dead nodes at the horizon than 1" in page


PUBLISHED = {
    100: (36, 21, 3),
    150: (46, 35, 11),
    200: (70, 54, 18),
    250: (79, 68, 28),
}  # none, INMA; our bound


class TheirInma:
    """Their code counts a candidate among the nodes that it loses, and then takes the oldest request."""

    def __init__(self):
        self.itinerary = Itinerary()

    def decide(self, view):
        if action := self.itinerary.resume(view):
            return action
        if not (asking := list(view.requests)):
            return Wait(Until(request=True))
        places, drain = view.positions[asking], view.drain[asking]
        drives = view.travel.lengths(view.position, places) / view.speed
        stays = ((view.capacity - view.energy)[asking] + drain * drives) / (view.peak_power - drain)
        reached = (drives + stays)[:, None] + view.travel.table(places, places) / view.speed
        lost = (view.time_to_live[asking] < reached).sum(axis=1)
        row = np.lexsort([np.where(lost, 0, drives + stays), lost])[0]
        if view.spare_at(places[row]) < view.peak_power * stays[row]:
            return Refill()
        return self.itinerary.begin(view, Visit(asking[row]))


@pytest.mark.thorough
@pytest.mark.parametrize("count", PUBLISHED)
def test_on_the_public_networks(reference, count):
    changes = {
        "network.nodes.file": str(reference / f"overload/ga{count}.txt"),
        "strategies.inma.refill_first": True,
    }
    scenario, (none, inma, least) = wrsn.load(reference / "overload/overload.yaml", changes), PUBLISHED[count]
    dead = [
        wrsn.simulate(scenario, one).summary["dead_nodes"] for one in ("none", "inma", TheirInma, "triage")
    ]
    assert bound(scenario) == least
    assert (
        dead[0] == none
        and abs(dead[1] - inma) <= 4
        and abs(dead[2] - inma) <= 2
        and least <= dead[3] <= least + 2
    )
