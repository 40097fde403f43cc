"""Outside networks with known answers."""

import pandas as pd
import pytest

from tests.worlds import play
from wrsn.scenario import load


@pytest.mark.parametrize(
    ("name", "node", "seconds"),
    [("hanoi1000n50", "57", 4046.884), ("hanoi1000n200", "122", 518.919), ("sonla1000n50", "59", 2798.217)],
)
def test_drains_and_first_death_match_a_packet_level_simulator(reference, name, node, seconds):
    run = play(load(reference / f"networks/{name}.yaml"))
    expected = pd.read_csv(reference / f"networks/{name}_expected.csv")
    assert run.nodes.initial_drain_w.tolist() == pytest.approx(expected.drain_w.tolist(), rel=1e-9, abs=0)
    assert (run.summary["first_dead_node"], round(run.summary["first_death_s"], 3)) == (node, seconds)


def test_deaths_through_reroutes(reference):
    dead = (
        play(load(reference / "networks/rerouting.yaml")).nodes.dropna(subset="died_s").sort_values("died_s")
    )
    expected = pd.read_csv(reference / "networks/rerouting_expected.csv", dtype={"id": str})
    assert dead.id.tolist() == expected.id.tolist()
    assert dead.died_s.round(4).tolist() == expected.died_s.tolist()


@pytest.fixture
def shi(reference):
    return load(reference / "networks/shi2011.yaml")


def test_shi_with_no_charger(shi):
    run = play(shi)
    drains = run.nodes.set_index("id").initial_drain_w
    assert (run.summary["first_dead_node"], round(run.summary["first_death_s"] / 3600, 3)) == ("48", 26.586)
    assert (round(drains["48"], 5), round(drains.sum(), 5)) == (0.10720, 0.57607)


def test_shi_periodic_tour(shi):
    run = play(shi, "periodic-tsp")
    assert run.summary["dead_nodes"] == 0
    assert run.summary["rest_share"] == pytest.approx(0.87289, rel=0.01)
    legs = run.legs.head(51)
    assert round(((legs.end_s - legs.start_s) * 5).sum(), 2) == 5817.84
    cycles = run.visits.query("node == 0").arrived_s.diff().dropna() / 3600
    assert cycles.tolist() == pytest.approx([27.168] * len(cycles), rel=0.01)
    assert cycles.max() - cycles.min() < 1e-6


@pytest.mark.thorough
def test_shi_serving_members_drives_a_quarter_less_than_edf(shi):
    members, edf = play(shi, "fcm", service="members", clusters=5).summary, play(shi, "edf").summary
    assert members["dead_nodes"] == 0
    assert members["travel_m"] <= 0.75 * edf["travel_m"]
