"""Every pair of features runs together and keeps the laws, or is refused by name before any run."""

import itertools
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from tests.models.test_obstacles import assert_no_leg_crosses
from tests.strategies.test_conformance import HOT_SPOTS, check
from tests.strategies.test_conformance import PLUGINS as EXAMPLES
from tests.worlds import CONTACT, FRIIS, POLICY, WALLS, Thrifty, small
from wrsn import InputError
from wrsn.network import deploy
from wrsn.report.explorer.contents import contents_of
from wrsn.report.explorer.window import Window
from wrsn.simulation import Engine, simulate
from wrsn.strategies import resolve

PLUGINS = replace(EXAMPLES, schedulers={**EXAMPLES.schedulers, "thrifty": Thrifty})
HORIZON = 900
# Batteries are low, so that in most pairs some nodes die, and the charger has to refill.
WORLD = {
    "horizon": HORIZON,
    "network.nodes.count": 10,
    "network.battery.initial": {"uniform": ["8 %", "45 %"]},
    "network.traffic.scale": 3,
    "network.radio.range": 25,
}
CHARGER = {"speed": 2, "capacity": 1500, "move_cost": 2, "power": 6, "transfer": FRIIS}


class Feature(NamedTuple):
    """Two features of one `group` exclude each other. The rest are keys to set."""

    group: str
    strategy: dict = {}  # noqa: RUF012
    world: dict = {}  # noqa: RUF012
    charger: dict = {}  # noqa: RUF012
    sections: tuple = ({},)  # what each section of chargers has of its own


def scheduler(**keys):
    return Feature("scheduler", keys)


def routing(rule, **keys):
    return Feature("routing", {"routing": rule, **keys})


TARGETS = {"network.targets": {"count": 6, "sensing_range": 12}}
SHRINK = {"network.aggregation": {"output": "30 %"}}
SUN = {"peak": 2, "sunrise": 100, "sunset": 700, "steps": 3, "factor": {"uniform": [0, 1]}}
FEATURES = {
    "leach heads": Feature("heads", {"heads": "leach", "round": 110}, SHRINK),
    "richest heads": Feature("heads", {"heads": "richest", "method": "fuzzy", "round": 110}, SHRINK),
    "aggregating relays": Feature("relays", {"aggregate": "relays"}, SHRINK),
    "live collection": Feature("collect", {"collect": "live"}),
    "buffered collection": Feature("collect", {"collect": "buffered", "tour_every": 250}),
    "sun": Feature("harvest", world={"network.harvest": SUN}),
    "steady harvest": Feature("harvest", world={"network.harvest": {"power": 0.4}}),
    "loss": Feature("loss", world={"network.radio.loss": "30 %", "network.radio.retries": 1}),
    "beam": Feature("transfer", charger={"transfer": {**FRIIS, "angle": "80 deg"}}),
    "contact": Feature("transfer", charger={"transfer": CONTACT}),
    "drone": Feature("hover", charger={"hover": 2, "refill": "30 s"}),
    "one battery": Feature("hover", charger={"refill": "never"}),
    "like sections": Feature("fleet", sections=({}, {})),
    "territories": Feature("fleet", {"fleet": "territory"}, sections=({}, {})),
    "unlike sections": Feature("fleet", sections=({}, {"speed": 5, "depot": [0, 0]}, {})),
    "obstacles": Feature("obstacles", world={"network.obstacles": WALLS}),
    "revival": Feature("revival", world={"network.battery.revive_at": "12 %"}),
    "targets": Feature("targets", world=TARGETS),
    "sleep": Feature(
        "targets", {"awake": "cover", "awake_every": 70}, {**TARGETS, "network.radio.sleep": 0.01}
    ),
    "steps": Feature("traffic", world={"network.traffic.steps": [{"at": 40, "factor": 3}]}),
    "hot spots": Feature("traffic", world={"network.traffic.hot_spots": {**HOT_SPOTS, "every": 150}}),
    "fixed drains": Feature("drain", world={"network.drain": {"uniform": [0.1, 0.9]}}),
    "direct": routing("direct"),
    "min_hop": routing("min_hop"),
    "min_energy": routing("min_energy"),
    "energy_aware": routing("energy_aware", reroute_every=130),
    "priced": routing("priced", reroute_every=130),
    "spanning_tree": routing("spanning_tree", reroute_every=130),
    "own routes": routing("greedy", reroute_every=130),
    "no charger": scheduler(**{"from": "none"}),
    "urgent": scheduler(**{"from": "hcm", "features": ["position", "time_to_live"]}),
    "members": scheduler(service="members"),
    "planned": scheduler(**{"from": "lp"}),
    "joint": scheduler(**{"from": "joint"}),
    "edf": scheduler(**{"from": "edf"}),
    "njnp": scheduler(**{"from": "njnp"}),
    "periodic": scheduler(**{"from": "periodic-tsp"}),
    "planner": scheduler(**{"from": "planner", "search_moves": 200}),
    "q-charging": scheduler(**{"from": "q-charging"}),
    "learned": scheduler(**{"from": "learned", "policy": POLICY}),
    "triage": scheduler(**{"from": "triage", "deadline": HORIZON}),
    "careful inma": scheduler(**{"from": "inma", "refill_first": True, "skip_doomed": True}),
    "periodic stops": scheduler(scheduler="periodic-tsp"),
    "tour": scheduler(scheduler="tour", tour_every=250),
    "chosen power": scheduler(**{"from": "thrifty"}),
    "own scheduler": scheduler(**{"from": "emptiest-first"}),
}
PAIRS = [pair for pair in itertools.combinations(FEATURES, 2) if len({FEATURES[n].group for n in pair}) == 2]

# Each feature here is refused beside those that it lists. Every other pair must run.
NO_TOUR = {name for name, one in FEATURES.items() if one.group == "scheduler"} - {"urgent", "tour"}
REFUSED = {
    "leach heads": ("fixed drains",),
    "richest heads": ("fixed drains",),
    "aggregating relays": ("buffered collection", "fixed drains"),
    "live collection": ("no charger", "sleep"),
    "buffered collection": ("unlike sections", "one battery", "sleep", *NO_TOUR),
    "beam": ("periodic stops",),
    "contact": ("periodic stops",),
    "one battery": ("planner", "tour"),
    "territories": (
        "no charger",
        "periodic",
        "q-charging",
        "planner",
        "triage",
        "learned",
        "chosen power",
        "own scheduler",
    ),
    "unlike sections": ("planned", "tour"),
}


def scenario_of(names, in_one_section=False, **changes):
    strategy, world, charger, sections = {"from": "fcm"}, dict(WORLD), dict(CHARGER), ({},)
    for feature in (FEATURES[name] for name in names):
        strategy |= feature.strategy
        world |= feature.world
        charger |= feature.charger
        sections = max(sections, feature.sections, key=len)
    chargers = [charger | own for own in sections]
    if in_one_section:
        chargers = charger | {"count": len(sections)}
    return small({**world, "chargers": chargers, "strategies": {"paired": strategy}, **changes})


def run_of(scenario, seed):
    return simulate(scenario, resolve(scenario, "paired", PLUGINS), seed)


def assert_routes_end(next_hop):
    count = len(next_hop)
    at = np.arange(count)
    for _ in range(count):
        at = next_hop[at]
        at = at[(at >= 0) & (at < count)]
    assert not len(at), f"these next hops have a loop: {next_hop}"


def watched_run(scenario, seed):
    """A run in which the routes are followed at every decision, and whose history has every energy."""
    strategy = resolve(scenario, "paired", PLUGINS)
    engine = Engine(deploy(scenario, seed), strategy, trace=True)
    deciding = strategy.scheduler(engine.views[0]) if engine.views else None
    seen = {}
    for view in engine.decisions():
        seen[view.now] = np.array(view.energy)
        assert_routes_end(view.next_hop)
        assert np.isfinite(view.time_to_live[view.drain > 0]).all() or strategy.collection
        engine.act(deciding.decide(view))
    run = engine.result()
    seen[HORIZON] = run.nodes.final_j
    assert run.energy_at(list(seen)) == pytest.approx(np.array(list(seen.values())), abs=1e-6)
    assert run.energy_at(run.timeline.time_s).mean(axis=1) == pytest.approx(run.timeline.mean_j, rel=1e-5)
    assert not re.search(rb"\b(nan|inf)\b", contents_of([run], Window(0, HORIZON, "")).split(b"\n")[0])
    return run


def assert_laws(names, seed):
    scenario = scenario_of(names)
    run = watched_run(scenario, seed)
    summary = run.summary
    check(run, scenario)
    assert_routes_end(run.nodes.next_hop.to_numpy())
    assert summary["ended_s"] == HORIZON
    if "obstacles" in names and "drone" not in names:
        assert_no_leg_crosses(run, WALLS)

    # Coverage is lost if, and only if, some data went unheard.
    lost = summary["coverage_lost_s"]
    assert (summary["covered_share"] < 1 - 1e-9) == (lost is not None and lost < HORIZON)

    # The horizon does not change the past.
    longer = run_of(scenario_of(names, horizon=HORIZON * 1.3), seed)
    for table, end in (("legs", "end_s"), ("visits", "left_s")):
        short, long = (getattr(one, table).query(f"{end} < {HORIZON}") for one in (run, longer))
        assert short.to_numpy() == pytest.approx(long.to_numpy(), nan_ok=True)
    died = longer.nodes.died_s.where(longer.nodes.died_s <= HORIZON)
    assert run.nodes.died_s.tolist() == pytest.approx(died.tolist(), nan_ok=True)

    # A fleet gives the same run however it is written.
    if {"like sections", "territories"} & set(names):
        assert run_of(scenario_of(names, in_one_section=True), seed).summary == summary

    # Where the first death with no charger is given, it is that of a run with no charger.
    keys = scenario.strategies["paired"]
    if summary["uncharged_s"] is not None and summary["uncharged_s"] < HORIZON:
        options = resolve(scenario, "paired", PLUGINS).written()
        kept = {key: options[key] for key in ("routing", "reroute_every", "aggregate") if key in options}
        alone = keys if keys["from"] == "none" else {"from": "none", **kept}
        first_death = run_of(scenario.with_changes({"strategies": {"paired": alone}}), seed).summary
        assert summary["uncharged_s"] == pytest.approx(first_death["first_death_s"])


@pytest.mark.parametrize(
    ("pair", "seed"),
    [
        pytest.param(pair, row, id=" + ".join(pair), marks=pytest.mark.thorough if row % 17 else ())
        for row, pair in enumerate(PAIRS)
    ],
)
def test_a_pair_keeps_the_laws_or_is_refused_by_name(pair, seed):
    first, second = pair
    if second in REFUSED.get(first, ()):
        with pytest.raises(InputError, match="paired"):
            resolve(scenario_of(pair), "paired", PLUGINS)
    else:
        assert_laws(pair, seed)
