"""All that the manuals of all releases show. Add to these lists, and take nothing out.

It imports only what a user would, so that moving a module needs no edit here.
"""

import csv
import inspect
import json
import re
from importlib import import_module
from importlib.metadata import entry_points

import gymnasium
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import wrsn

# Each exported name with its parameters. Those after a * are given by keyword only.
OWN_CODE = "plugins schedulers methods routers heads transfers metrics features level_rules sleep"
CAMPAIGN = f"jobs executor report {OWN_CODE}"
ITERATION = "seed restarts tolerance max_iterations"
PAIRS = "lifetimes censored base_lifetimes base_censored"
EXPORTS = {
    "wrsn": {
        "load": "path overrides * check",
        "simulate": f"scenario strategy seed * trace {OWN_CODE}",
        "run": f"scenario out * {CAMPAIGN}",
        "sustain": f"scenario out * find {CAMPAIGN}",
        "tune": f"scenario out * trials networks {CAMPAIGN}",
        "Tuning": None,
        "Mamdani": "inputs output rules",
        "tour": "places travel",
        "open_results": "folder",
        "Move": "to node until",
        "Charge": "node until heading power",
        "Itinerary": "steps",
        "Visit": "node * place seconds joules level until heading power",
        "Metric": "measure * title unit better total",
        "Wait": "until",
        "Refill": "until",
        "Until": "* time above below death traffic_change request handover",
        "Results": "folder",
        **dict.fromkeys(["Run", "Scenario", "View", "InputError", "RunError"]),
    },
    "wrsn.analysis": {
        "geometric_mean_interval": "values",
        "mean_interval": "values",
        "holm": "p_values",
        "median": "lifetimes censored",
        "survival": "lifetimes censored",
        "paired_difference": PAIRS,
        "paired_ratio": PAIRS,
        "Estimate": "mean low high p_value note",
        "Paired": "ratio low high kind wins losses p_value test note",
    },
    "wrsn.clustering": {
        "fuzzy_cmeans": f"points clusters fuzzifier weights {ITERATION} * centers memberships",
        "hard_cmeans": f"points clusters weights {ITERATION} * centers memberships",
        "choose_clusters": f"points index * hard fuzzifier weights most {ITERATION}",
        "critical_fuzzifier": "points weights",
        "validity": "points fit weights",
        "fuzzy_equivalence": "points * standardize similarity level clusters most",
        "similarity_matrix": "points similarity",
        "transitive_closure": "relation",
        "direct_clustering": "relation level",
        "Choice": "fit index scores",
        "Cut": "level clusters f_statistic f_critical",
        "Equivalence": "level labels centers hierarchy cuts",
        "Fit": "centers memberships labels history converged fuzzifier",
        "Hierarchy": "order links",
        "Scaling": "offset divisor",
        "Validity": "partition_coefficient fuzzy_entropy xie_beni variation separation",
        **dict.fromkeys(["CollapseWarning", "INDICES", "SIMILARITIES", "STANDARDIZATIONS"]),
    },
    "wrsn.report": {
        **dict.fromkeys(["energy", "ladder", "lifetime", "spread", "survival"], "results ax * options"),
        **dict.fromkeys(["alive", "coverage", "deployment"], "results ax * seed options"),
        **dict.fromkeys(["clusters", "memberships", "convergence"], "results ax * seed options"),
        "maps": "results ax * seed layers options",
        "path": "results ax * seed visits options",
        "validity": "results ax * seed index options",
        **dict.fromkeys(["bars", "heatmap", "sweep"], "results ax * metric x options"),
        "tuning": "found strategy",
        "ratios": "results ax * baseline options",
        "residual": "results ax * of seed options",
        "sustain": "results ax * find options",
        "write_replay": "results out * seed fps options",
        "write_report": "results out * figures formats metrics x seed per_figure options",
        "paper_style": "style",
        "Plot": "figure axes data caption style",
    },
    "wrsn.learning": {
        "train": "scenario * strategy seed generations population networks plugins",
        "as_scheduler": "policy * with_mask options",
        **dict.fromkeys(["ChargingEnv", "FleetEnv"], "scenario * options"),
        "FEATURES": None,
    },
}
FIGURES = "lifetime ratios ladder survival alive coverage residual spread energy maps sweep bars sustain"
FIGURE_OPTIONS = """strategies at labels colors math language style width errors units xlabel ylabel xlim ylim
    xscale yscale xticks"""
FEATURES = "charge drain time_to_live urgency distance beam_urgency claimed charger_energy"

ATTRIBUTES = {
    "scenario": "with_changes",
    "run": "summary nodes visits legs timeline decisions graph clusterings energy_at explore column",
    "results": """runs comparison metrics sustain verdict notes failures compare comparable about verdict_on
        notes_on detail clustering name scenario horizon strategies baseline compared seeds swept points
        folder versions""",
    "sweep point": "values",
    "metric": "title unit better",
    "plot": "figure axes data caption save",
    "view": """horizon thresholds evaluate column awake
        now positions energy capacity drain traffic time_to_live alive chargeable harvest next_hop
        neighbors sinks targets coverage covered floor requests charger chargers position charger_energy
        ended_by others claimed depot speed move_cost hover charger_capacity charger_power refill_power
        peak_power charging_range serves_one refill_time kind fleet is_directional beam_angle best_heading
        gains within_trip spare_at has_stops stops rng""",
    "stops": "positions memberships nodes expires nearest power reachable",
    "other charger": "activity position destination node",
    "routing view": """now rng positions alive usable rate sinks places sender receiver length attempts
        send_cost receive_cost neighbors priced_costs""",
    "heads view": "now round rng sinks positions alive connected usable initial draws",
    "itinerary": "next_action resume replace clear begin current upcoming",
    "fit": "centers memberships labels objective iterations converged history place columns",
    "choice": "clusters scores fit",
    "equivalence": "clusters level centers labels cuts hierarchy",
    "hierarchy": "cut closure",
    "scaling": "of apply restore columns",
    "training": "policy curve save plot",
    "environment": "reset step action_masks view",
    "fleet environment": "reset step agent_iter last",
}
# The parameters of methods, by the name of their owner above.
METHODS = {
    "results": {"detail": "row", **dict.fromkeys(["compare", "about", "verdict_on", "notes_on"], "column")},
    "plot": {"save": "path"},
    "view": {"neighbors": "node", "best_heading": "node", "gains": "places headings"}
    | {"within_trip": "places", "spare_at": "place"},
    "routing view": {"neighbors": "node", "priced_costs": "prices"},
    "itinerary": {"next_action": "view", "resume": "view", "replace": "steps", "begin": "view step"},
    "environment": {"reset": "* seed options"},
}
RUN_TABLES = {
    "nodes": """id x_m y_m initial_j initial_drain_w final_j died_s capacity_j next_hop cluster membership
        head harvest_factor hop_loss""",
    "visits": "charger x_m y_m arrived_s left_s node heading_rad",
    "legs": "charger start_s end_s from_x_m from_y_m to_x_m to_y_m",
    "timeline": "time_s alive mean_j least_j covered_share",
    "decisions": """time_s charger x_m y_m charger_j asked did ended_s ended_by travel_m transmitted_j
        refilled_j in_words""",
}

COMMANDS = {
    "new": "",
    "check": "--seeds --set --plugin",
    "run": "--out --seeds --set --jobs --dask --plugin --no-report --prune",
    "sustain": "--find --out --seeds --set --jobs --dask --plugin --no-report",
    "report": """--figure --format --strategy --label --color --math --language --style --width --seed --at
        --metric --x --errors --unit --xlabel --ylabel --xlim --ylim --xscale --yscale --xticks --out""",
    "replay": "--strategy --seed --at --label --language --style --fps --out",
    "explore": "--strategy --seed --out --from --to --plugin --set",
    "trace": "--strategy --seed --node --first --last --out --plugin --set",
    "train": "--out --generations --population --networks --seed --strategy --set --plugin",
    "cluster": """--columns --names --skip-rows --sheet --encoding --decimal --id --weights --scale --method
        --clusters -c --most --fuzzifier --restarts --seed --similarity --level --out --format --style""",
    "schema": "",
}

PRESETS = """none kmeans kmeans-members kmeans-neediest fcm-position fcm-unweighted kmeans-weighted hcm
    fcm-weighted fcm equivalence every-node lp kmeans-joint hcm-joint fcm-joint joint fcfs edf njnp inma mts
    periodic-tsp planner learned q-charging leach sep leach-c kmeans-heads fcm-heads"""
INDICES = "partition_coefficient fuzzy_entropy xie_beni variation_separation"
TABLE_FILE = "file columns skip_rows sheet decimal encoding"
STRATEGY_KEYS = """method features feature_weights weighting urgency_exponent clusters fuzzifier restarts
    similarity cut recluster_every service scheduler threshold charge_to join_below min_membership fleet
    parameters heads round join aggregate collect tour_every routing reroute_every price_exponent sample stop
    policy look_ahead search_moves safety_margin"""
# What may stand under each key of a scenario: further keys, or the words that it takes as a value.
SCENARIO = {
    "": """name seeds horizon lifetime run_until bound network chargers strategy_defaults strategies baseline
        sweep metrics report""",
    "lifetime": "first_death coverage_lost dead",
    "run_until": "lifetime horizon",
    "network": """field sink nodes targets battery traffic radio routing reroute_every allow_disconnected
        price_exponent drain harvest aggregation round buffer""",
    "network.drain": "uniform lognormal",
    "network.harvest": f"{TABLE_FILE} power peak sunrise sunset steps repeat_every factor",
    "network.harvest.factor": "uniform lognormal column",
    "network.aggregation": "output cost",
    "network.nodes": f"{TABLE_FILE} count layout groups spread width",
    "network.nodes.layout": "uniform clustered grid corridor ring",
    "network.targets": f"{TABLE_FILE} count sensing_range",
    "network.battery": "capacity floor initial voltage revive_at advanced",
    "network.battery.advanced": "share factor",
    "network.battery.initial": "constant uniform",
    "network.traffic": "rate load scale steps hot_spots",
    "network.traffic.rate": "constant uniform lognormal",
    "network.traffic.rate.lognormal": "mean sigma",
    "network.traffic.steps": "at factor",
    "network.traffic.hot_spots": "every duration radius factor",
    "network.radio": "range transmit receive free_space multipath idle loss retries upload",
    "network.radio.loss": "distance loss",
    "network.routing": "min_hop min_energy direct energy_aware priced spanning_tree",
    "chargers": "count depot speed capacity move_cost hover power refill transfer",
    "chargers.transfer": "model alpha beta range received power least angle parameters",
    "chargers.transfer.model": "friis contact resonant",
    "strategy_defaults": STRATEGY_KEYS,
    "strategies": f"from {STRATEGY_KEYS}",
    "strategies.method": "hard fuzzy equivalence nodes anywhere flow_lp neediest_nodes",
    "strategies.features": "position energy traffic drain time_to_live",
    "strategies.weighting": "none drain urgency price",
    "strategies.clusters": f"cover {INDICES}",
    "strategies.similarity": """cosine correlation dot exponential hamming hamming_reciprocal hamming_exp
        euclidean euclidean_reciprocal euclidean_exp chebyshev chebyshev_reciprocal chebyshev_exp max_min
        arithmetic_min geometric_min""",
    "strategies.cut": "finest f_statistic",
    "strategies.service": "center members",
    "strategies.scheduler": """urgent planned priced fcfs edf njnp inma mts periodic-tsp learned tour
        standing standing-at-centers""",
    "strategies.stop": "center nearest_node neediest",
    "strategies.heads": "none leach sep leach_c richest",
    "strategies.join": "nearest nearest_or_sink cluster split",
    "strategies.aggregate": "heads relays",
    "strategies.collect": "none live buffered",
    "strategies.fleet": "pooled territory",
    "report": f"{FIGURE_OPTIONS} figures formats metrics x seed per_figure",
    "report.errors": "auto bars bands none",
    "report.language": "en zh",
    "report.xscale": "linear log",
}

# With `bound: true`, in their order.
COLUMNS = {
    "runs.csv": """strategy seed lifetime_s censored first_death_s first_dead_node dead_nodes ended_s visits
        travel_m stored_j reach_share ledger_error_j half_dead_s coverage_lost_s alive_share downtime_s
        delivered_share depot_trips requests requests_served mean_wait_s energy_effectiveness rest_share
        fairness consumed_j travel_j hover_j transmitted_j overflow_j lost_j uncharged_s bound_s
        bound_share""",
    "comparison.csv": """strategy baseline runs censored_runs median_lifetime_s median_censored ratio
        ratio_low ratio_high ratio_kind wins losses pairs difference_s difference_low_s difference_high_s test
        p_value p_holm restricted_mean_s restricted_mean_low_s restricted_mean_high_s reach_share bound_share
        note""",
    "sustain.csv": """strategy is_bound quantity runs capped_runs value low high kind baseline ratio ratio_low
        ratio_high ratio_kind note""",
    "metrics.csv": """metric strategy baseline runs mean mean_low mean_high difference difference_low
        difference_high wins losses p_value p_holm pairs censored_runs difference_kind test note""",
}


# Further columns, in any order, where chargers collect data.
COLLECTED = "mean_delay_s max_delay_s buffer_lost_share delivered_share"
LATER_COLUMNS = {
    "runs.csv": f"""{COLLECTED} deaths last_death_s never_died_share mean_wait_to_end_s covered_share made_bit
        delivered_bit lost_bit waiting_bit on_board_bit harvested_j harvest_spilled_j""",
    "comparison.csv": COLLECTED,
    "sustain.csv": f"{COLLECTED} initial_share",
}

WORLD = {
    "seeds": 1,
    "horizon": "10 s",
    "network": {"field": [40, 40], "nodes": {"count": 6}, "battery": {"initial": "30 %"}},
}
PLUGIN_TABLES = "SCHEDULERS METHODS ROUTERS HEADS TRANSFERS METRICS"


def missing(names, among):
    return [name for name in names.split() if name not in among]


def assert_takes(function, released):
    parameters = inspect.signature(function).parameters
    positional, _, keywords = released.partition("*")
    in_order = [key for key, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD]
    named = {key: each for key, each in parameters.items() if each.kind != each.VAR_POSITIONAL}
    required = [key for key, each in named.items() if each.default is each.empty]
    assert in_order[: len(positional.split())] == positional.split(), function
    assert missing(keywords, parameters) == [], function
    assert missing(" ".join(required), released.split()) == [], f"{function} has a new required parameter"


@pytest.fixture
def command(capsys):
    def printed(*arguments):
        with pytest.raises(SystemExit) as stopped:
            entry_points(group="console_scripts")["wrsn"].load()(list(arguments))
        output = capsys.readouterr()
        assert stopped.value.code == 0, output.err
        return output.out

    return printed


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    strategies = {"edf": {}, "live": {"from": "edf", "collect": "live"}}
    keys = {"bound": True, "strategies": strategies, "metrics": ["travel_m"]}
    folder = tmp_path_factory.mktemp("surface")
    return wrsn.sustain(wrsn.load(WORLD, keys), folder, find="chargers", jobs=1, report=False)


def one_run(found):
    """A run with every kind of plug-in, which puts the views that they get into `found`."""

    class Mine:
        def decide(self, view):
            return wrsn.Wait() if view.now else wrsn.Charge(until=wrsn.Until(time=1))

        def finish(self, view):
            found.update({"view": view, "stops": view.stops, "other charger": view.others[0]})

        def link_costs(self, view):
            found["routing view"] = view
            return view.length

        def elect(self, view):
            found["heads view"] = view
            return [0]

    def method(points, clusters, weights, rng, positions, charging_range, sinks):
        return positions[:1], np.ones((len(points), 1))

    keys = {
        "network.harvest": {"power": "1 mW"},
        "network.radio.loss": "10 %",
        "chargers": {"count": 2, "transfer": {"model": "own", "range": 30, "angle": "90 deg"}},
        "strategies": {"mine": dict.fromkeys(["scheduler", "method", "routing", "heads"], "own")},
    }
    code = {table: {"own": Mine} for table in ("schedulers", "routers", "heads")}
    code |= {"methods": {"own": method}, "transfers": {"own": lambda distance: 1 / (1 + distance)}}
    return wrsn.simulate(wrsn.load(WORLD, keys), "mine", trace=True, **code)


@pytest.fixture(scope="module")
def objects(results):
    """One of each thing in ATTRIBUTES."""
    points = pd.DataFrame({"x": [0, 1, 10, 11], "y": [0, 1, 0, 1]})
    equivalence, fleet = wrsn.clustering.fuzzy_equivalence(points), wrsn.learning.FleetEnv(WORLD)
    found = {
        "scenario": wrsn.load(WORLD),
        "results": results,
        "sweep point": results.points[0],
        "metric": results.about("travel_m"),
        "plot": wrsn.report.lifetime(results, Figure().subplots(), **dict.fromkeys(FIGURE_OPTIONS.split())),
        "itinerary": wrsn.Itinerary(),
        "fit": wrsn.clustering.fuzzy_cmeans(points, 2),
        "choice": wrsn.clustering.choose_clusters(points, "xie_beni"),
        "equivalence": equivalence,
        "hierarchy": equivalence.hierarchy,
        "scaling": wrsn.clustering.Scaling.of(points, "zscore"),
        "training": wrsn.learning.train(WORLD, generations=1, population=4, networks=1),
        "environment": gymnasium.make("wrsn/Charging-v0", scenario=WORLD).unwrapped,
        "fleet environment": fleet,
    }
    found["run"] = one_run(found)
    return found


@pytest.mark.parametrize("package", EXPORTS)
def test_exports_take_the_same_arguments(package):
    module = import_module(package)
    assert missing(" ".join(EXPORTS[package]), module.__all__) == []
    for name, released in EXPORTS[package].items():
        exported = getattr(module, name)
        if released is not None:
            assert_takes(exported, released)


@pytest.mark.parametrize("owner", ATTRIBUTES)
def test_objects_keep_their_attributes_and_methods(objects, owner):
    assert missing(ATTRIBUTES[owner], dir(objects[owner])) == []
    for name, released in METHODS.get(owner, {}).items():
        assert_takes(getattr(objects[owner], name), released)


def test_a_run_keeps_its_columns(objects):
    for table, columns in RUN_TABLES.items():
        assert missing(columns, getattr(objects["run"], table).columns) == []


def test_clustering_keeps_its_choices():
    assert missing(INDICES, wrsn.clustering.INDICES) == []
    assert missing(SCENARIO["strategies.similarity"], wrsn.clustering.SIMILARITIES) == []
    assert missing("zscore minmax mean_range max none", wrsn.clustering.STANDARDIZATIONS) == []


def test_environments_keep_their_options_and_features():
    shared = {"stay": "full", "strategy": "fcm", "action": "discrete", "plugins": []}
    space = gymnasium.spaces.Box(0, 1, (1,))
    own = {
        "observation": lambda view: space.low,
        "observation_space": space,
        "reward": lambda view, seconds: 7,
    }
    assert list(wrsn.learning.FEATURES) == FEATURES.split()
    env = wrsn.learning.ChargingEnv(WORLD, most_urgent=2, flat=True, **shared)
    observation, info = env.reset(options={"seed": 0})
    assert observation.shape == (16,) and missing("seed time_s charger", info) == []
    env = wrsn.learning.ChargingEnv(WORLD, action="continuous", **own)
    env.reset(seed=0)
    _, reward, _, _, info = env.step([0, 0, 1])
    assert reward == 7 and "summary" in info
    fleet = wrsn.learning.FleetEnv(WORLD, **shared)
    fleet.reset(seed=0)
    assert missing("observation action_mask", fleet.last()[0]) == []


@pytest.mark.parametrize("table", PLUGIN_TABLES.split())
def test_plugins_are_looked_for_in_the_same_tables_and_groups(table, tmp_path, monkeypatch):
    """Each is given something faulty, so the refusal shows that it was read."""
    (tmp_path / "plugin.py").write_text(f"{table} = 1")
    with pytest.raises(wrsn.InputError, match=f"{table} (must|is not)"):
        wrsn.simulate(WORLD, plugins=[tmp_path / "plugin.py"])
    (package := tmp_path / "lab-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: lab\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[wrsn.{table.lower()}]\nours = math:absent\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(wrsn.InputError, match="entry point 'ours' of lab"):
        wrsn.simulate(WORLD)


@pytest.mark.parametrize(("model", "watts"), [("friis", 36 / 30**2), ("contact", 5), ("resonant", 5)])
def test_a_transfer_section_keeps_its_peak(model, watts):
    scenario = wrsn.load(WORLD, {"chargers": {"transfer": {"model": model}}})
    assert scenario.chargers.transfer.peak == pytest.approx(watts)


@pytest.mark.parametrize("name", COMMANDS)
def test_commands_keep_their_flags(command, name):
    headings = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)?)", command(name, "--help"), re.MULTILINE)
    assert missing(COMMANDS[name], ", ".join(headings).split(", ")) == []


def words_in(schema, part, key=""):
    """Pairs of a dotted key, and a key or a word that may stand under it."""
    if not isinstance(part, dict):
        return
    if "$ref" in part:
        yield from words_in(schema, schema["$defs"][part["$ref"].rpartition("/")[2]], key)
    for inner in [*part.get("anyOf", []), *part.get("oneOf", []), part.get("items")]:
        yield from words_in(schema, inner, key)
    yield from words_in(schema, part.get("additionalProperties"), key)
    for word in [
        *part.get("enum", []),
        *part.get("examples", []),
        *part.get("required", []),
        part.get("const"),
    ]:
        yield key, word
    for name, inner in part.get("properties", {}).items():
        yield key, name
        yield from words_in(schema, inner, f"{key}.{name}".lstrip("."))


def test_scenarios_keep_their_keys_and_words(command):
    schema = json.loads(command("schema"))
    today = list(words_in(schema, schema))
    released = [(key, word) for key, words in SCENARIO.items() for word in words.split()]
    assert [pair for pair in released if pair not in today] == []


def test_presets_and_figures_keep_their_names(command, tmp_path):
    strategies = {name: {} for name in PRESETS.split()} | {"learned": {"policy": {"weights": {"urgency": 1}}}}
    scenario = WORLD | {"strategies": strategies, "report": {"figures": FIGURES.split()}}
    (tmp_path / "all.yaml").write_text(json.dumps(scenario))
    assert f"{len(strategies)} strategies" in command("check", str(tmp_path / "all.yaml"))


@pytest.mark.parametrize("file", COLUMNS)
def test_columns_keep_their_places(results, file):
    """New columns go at the end, since a spreadsheet or a script may count them."""
    header = next(csv.reader((results.folder / file).read_text(encoding="utf-8-sig").splitlines()))
    released = COLUMNS[file].split()
    assert header[: len(released)] == released
    assert missing(LATER_COLUMNS.get(file, ""), header) == []
