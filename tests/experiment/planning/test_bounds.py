"""Each strategy gets the bound that fits its routes.

Two relays can carry a third node's data. With 1000 J each, one that carries all pays 0.4 W, and two that
share pay 0.25 W each. A charger gives 0.1 W to one node at a time.
"""

import pytest

import wrsn
from tests.worlds import by_hand
from wrsn import report
from wrsn.experiment.planning.plan import make_plan

STRATEGIES = {
    "edf": {},
    "aware": {"from": "edf", "routing": "energy_aware", "reroute_every": 10},
    "priced": {"from": "edf", "routing": "priced", "reroute_every": 10},
    "alone": {"from": "none", "routing": "priced", "reroute_every": 10},
}
NAMES = ["bound, min_hop routes", "bound, any routes in range", "bound, any routes in range, no charger"]


@pytest.fixture
def relays(tmp_path):
    nodes = {"x": [10, 0, 10], "y": [0, 10, 10], "rate": [10] * 3}
    changes = {"network.radio.range": 11, "chargers.transfer.received": 0.1}
    return by_hand(tmp_path, nodes, changes | {"strategies": STRATEGIES, "bound": True})


@pytest.mark.thorough
def test_runs_and_their_figure(relays, tmp_path):
    results = wrsn.run(relays, tmp_path / "out", jobs=1, report=False)
    # Under fixed routes the 10 s drive to the relay counts, and costs it 1 J.
    assert results.runs.bound_s.tolist() == pytest.approx([999 / 0.3, 5000, 5000, 4000])
    assert results.runs.bound_share.max() <= 1 and results.runs.bound_share.iloc[3] > 0.99
    drawn = report.lifetime(results).data.query("is_bound")
    assert drawn.strategy.tolist() == NAMES
    assert drawn.lifetime_s.tolist() == pytest.approx([999 / 0.3, 5000, 4000])

    steps = report.ladder(results).data
    assert steps[["ingredient", "strategy", "baseline"]].to_numpy().tolist() == [
        ["Routing", "aware", "edf"],
        ["Routing", "priced", "edf"],
        ["Routing", "priced", "aware"],
    ]


@pytest.mark.thorough
def test_searches(relays, tmp_path):
    relays = relays.with_changes({"horizon": 12_500})  # over which a battery gives 0.08 W
    relays = relays.with_changes({f"strategies.{name}.reroute_every": 1000 for name in list(STRATEGIES)[1:]})
    results = wrsn.sustain(relays, tmp_path / "out", jobs=1, report=False)
    # Each row has the line of its own bound, and a bound whose strategies are hidden is left out.
    plot = report.sustain(results, strategies=["edf", "aware", "priced"])
    assert plot.data.strategy.tolist()[3:] == NAMES[:2]
    dashed = [line.get_xydata().mean(axis=0) for line in plot.axes[0].lines if line.is_dashed()]
    assert [x for x, _ in dashed] == pytest.approx([0.18 / 0.4, 0.13 / 0.25, 0.13 / 0.25], rel=0.011)
    assert [y for _, y in dashed] == pytest.approx([0, 1, 2])

    table = wrsn.sustain(relays, tmp_path / "out", find="chargers", jobs=1, report=False).sustain
    bounds = table[table.is_bound]
    assert bounds.strategy.tolist() == [*NAMES, *NAMES[:2]]
    assert bounds.value.tolist()[:3] == pytest.approx([0.18 / 0.4, 0.13 / 0.25, 0.08 / 0.25], rel=0.011)
    # The three nodes lack 0.36 W, however they route.
    assert bounds.value.tolist()[3:] == [4, 4]


def test_bounds_that_are_unknown_for_different_reasons_have_different_names(relays):
    strategies = {"edf": {}, "live": {"from": "edf", "collect": "live"}, "leach": {}, "sep": {}}
    (point,) = make_plan(relays.with_changes({"strategies": strategies})).manifest.points
    unknown = ["bound, not known for live", *["bound, not known for leach and sep"] * 2]
    assert [entry.bound_name for entry in point.entries] == [NAMES[0], *unknown]
