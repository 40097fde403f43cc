"""What version 0.1.0 offered, as its code and its manual had it. Add to these lists, and take nothing out."""

import csv
import inspect
from importlib import import_module

import pytest
import typer

import wrsn
from tests.worlds import small
from wrsn.cli import app
from wrsn.report.plotting.options import FigureOptions
from wrsn.strategies import resolve
from wrsn.strategies.config.schema import scenario_schema

# Each exported name with its parameters. Those after a * are given by keyword only.
CAMPAIGN = "jobs executor plugins schedulers methods report"
ITERATION = "seed restarts tolerance max_iterations"
PAIRS = "lifetimes censored base_lifetimes base_censored"
EXPORTS = {
    "wrsn": {
        "load": "path overrides * check",
        "simulate": "scenario strategy seed * plugins schedulers methods",
        "run": f"scenario out * {CAMPAIGN}",
        "sustain": f"scenario out * find {CAMPAIGN}",
        "open_results": "folder",
        "Move": "to node until",
        "Charge": "node until",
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
        **dict.fromkeys(["energy", "ladder", "lifetime", "survival"], "results ax * options"),
        "alive": "results ax * seed options",
        "maps": "results ax * seed options",
        "ratios": "results ax * baseline options",
        "residual": "results ax * of seed options",
        "sustain": "results ax * find options",
        "sweep": "results ax * metric x options",
        "write_replay": "results out * seed fps options",
        "write_report": "results out * figures formats metrics x seed options",
        "paper_style": "style",
        "Plot": "figure axes data caption style",
    },
}
FIGURE_OPTIONS = "strategies at labels style width"

RUN = "summary nodes visits legs timeline graph"
RUN_TABLES = {
    "nodes": "id x_m y_m initial_j initial_drain_w final_j died_s capacity_j next_hop cluster membership",
    "visits": "charger x_m y_m arrived_s left_s node",
    "legs": "charger start_s end_s from_x_m from_y_m to_x_m to_y_m",
    "timeline": "time_s alive mean_j least_j",
}
RESULTS = """runs comparison sustain verdict notes failures detail name scenario horizon strategies baseline
    seeds swept points folder versions"""
VIEW = """now positions energy capacity drain traffic time_to_live alive chargeable floor requests charger
    chargers position charger_energy others claimed depot speed move_cost hover charger_capacity charger_power
    refill_power peak_power charging_range gains within_trip spare_at stops rng"""
STOPS = "positions memberships nodes expires nearest power reachable"
OTHER_CHARGER = "activity position destination node"

COMMANDS = {
    "new": "",
    "check": "--seeds --set --plugin",
    "run": "--out --seeds --set --jobs --dask --plugin --no-report --prune",
    "sustain": "--find --out --seeds --set --jobs --dask --plugin --no-report",
    "report": "--figure --format --strategy --label --style --width --seed --at --metric --x --out",
    "replay": "--strategy --seed --at --label --style --fps --out",
    "cluster": """--columns --names --skip-rows --sheet --encoding --decimal --id --weights --scale --method
        --clusters -c --most --fuzzifier --restarts --seed --similarity --level --out --format --style""",
    "schema": "",
}

PRESETS = """none kmeans fcm-position fcm-unweighted kmeans-weighted hcm fcm-weighted fcm equivalence
    every-node lp fcfs edf njnp inma mts periodic-tsp"""
TABLE_FILE = "file columns skip_rows sheet decimal encoding"
STRATEGY_KEYS = """method features feature_weights weighting urgency_exponent clusters fuzzifier restarts
    similarity cut recluster_every service scheduler threshold charge_to join_below min_membership fleet
    parameters"""
# What may stand under each key of a scenario: further keys, or the words that it takes as a value.
SCENARIO = {
    "": """name seeds horizon lifetime run_until bound network chargers strategy_defaults strategies baseline
        sweep""",
    "lifetime": "first_death coverage_lost",
    "run_until": "lifetime horizon",
    "network": "field sink nodes targets battery traffic radio routing reroute_every allow_disconnected",
    "network.nodes": f"{TABLE_FILE} count layout groups spread width",
    "network.nodes.layout": "uniform clustered grid corridor ring",
    "network.targets": f"{TABLE_FILE} count sensing_range",
    "network.battery": "capacity floor initial voltage revive_at",
    "network.battery.initial": "constant uniform",
    "network.traffic": "rate scale steps hot_spots",
    "network.traffic.rate": "constant uniform lognormal",
    "network.traffic.rate.lognormal": "mean sigma",
    "network.traffic.steps": "at factor",
    "network.traffic.hot_spots": "every duration radius factor",
    "network.radio": "range transmit receive free_space multipath idle",
    "network.routing": "min_hop min_energy direct energy_aware",
    "chargers": "count depot speed capacity move_cost hover power refill transfer",
    "chargers.transfer": "model alpha beta range received power least",
    "chargers.transfer.model": "friis contact resonant",
    "strategy_defaults": STRATEGY_KEYS,
    "strategies": f"from {STRATEGY_KEYS}",
    "strategies.method": "hard fuzzy equivalence nodes anywhere",
    "strategies.features": "position energy traffic drain time_to_live",
    "strategies.weighting": "none drain urgency",
    "strategies.clusters": "cover partition_coefficient fuzzy_entropy xie_beni variation_separation",
    "strategies.similarity": """cosine correlation dot exponential hamming hamming_reciprocal hamming_exp
        euclidean euclidean_reciprocal euclidean_exp chebyshev chebyshev_reciprocal chebyshev_exp max_min
        arithmetic_min geometric_min""",
    "strategies.cut": "finest f_statistic",
    "strategies.service": "center members",
    "strategies.scheduler": "urgent planned fcfs edf njnp inma mts periodic-tsp",
    "strategies.fleet": "pooled territory",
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
}


def missing(names, among):
    return [name for name in names.split() if name not in among]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("surface")
    scenario = small({"horizon": 10, "bound": True, "strategies": ["edf"]})
    wrsn.run(scenario, folder, jobs=1, report=False)
    return wrsn.sustain(scenario, folder, find="chargers", jobs=1, report=False)


def test_an_itinerary_offers_what_the_manual_says():
    assert missing("Itinerary Visit", wrsn.__all__) == []
    assert list(inspect.signature(wrsn.Itinerary).parameters) == ["steps"]
    assert (
        " ".join(inspect.signature(wrsn.Visit).parameters) == "node place seconds joules level until heading"
    )
    offered = [name for name in dir(wrsn.Itinerary) if not name.startswith("_")]
    assert " ".join(offered) == "begin clear current next_action replace resume upcoming"


@pytest.mark.parametrize("package", EXPORTS)
def test_exports_take_the_same_arguments(package):
    module = import_module(package)
    assert missing(" ".join(EXPORTS[package]), module.__all__) == []
    for name, released in EXPORTS[package].items():
        exported = getattr(module, name)
        if released is None:
            continue
        parameters = inspect.signature(exported).parameters
        positional, _, keywords = released.partition("*")
        in_order = [key for key, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD]
        required = [key for key, each in parameters.items() if each.default is each.empty]
        assert in_order[: len(positional.split())] == positional.split(), name
        assert missing(keywords, parameters) == [], name
        assert missing(" ".join(required), released.split()) == [], f"{name} has a new required parameter"


def test_figures_take_the_same_options():
    assert missing(FIGURE_OPTIONS, FigureOptions.__annotations__) == []


@pytest.mark.parametrize(("model", "watts"), [("friis", 36 / 30**2), ("contact", 5), ("resonant", 5)])
def test_a_transfer_section_keeps_its_peak(model, watts):
    scenario = wrsn.load({"network": {"nodes": {"count": 5}}, "chargers": {"transfer": {"model": model}}})
    assert scenario.chargers.transfer.peak == pytest.approx(watts)


def test_run_and_view_keep_their_attributes():
    seen = {}

    class Looking:
        def decide(self, view):
            seen.update(view=dir(view), stops=dir(view.stops), other=dir(view.others[0]))
            return wrsn.Wait()

    strategies = {"mine": {"from": "kmeans", "scheduler": "looking"}}
    scenario = small({"horizon": 10, "chargers.count": 2, "strategies": strategies})
    run = wrsn.simulate(scenario, "mine", schedulers={"looking": Looking})
    assert missing(VIEW, seen["view"]) == []
    assert missing(STOPS, seen["stops"]) == []
    assert missing(OTHER_CHARGER, seen["other"]) == []
    assert missing(RUN, dir(run)) == []
    for table, columns in RUN_TABLES.items():
        assert missing(columns, getattr(run, table).columns) == []


def test_results_keep_their_attributes(results):
    assert missing(RESULTS, dir(results)) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_keep_their_flags(command):
    parameters = typer.main.get_command(app).commands[command].params
    assert missing(COMMANDS[command], [flag for parameter in parameters for flag in parameter.opts]) == []


def words_in(schema, part, key=""):
    """Pairs of a dotted key, and a key or a word that may stand under it."""
    if not isinstance(part, dict):
        return
    if "$ref" in part:
        yield from words_in(schema, schema["$defs"][part["$ref"].rpartition("/")[2]], key)
    for inner in [*part.get("anyOf", []), *part.get("oneOf", []), part.get("items")]:
        yield from words_in(schema, inner, key)
    yield from words_in(schema, part.get("additionalProperties"), key)
    for word in [*part.get("enum", []), *part.get("examples", []), part.get("const")]:
        yield key, word
    for name, inner in part.get("properties", {}).items():
        yield key, name
        yield from words_in(schema, inner, f"{key}.{name}".lstrip("."))


def test_scenarios_keep_their_keys_and_words():
    schema = scenario_schema()
    today = list(words_in(schema, schema))
    released = [(key, word) for key, words in SCENARIO.items() for word in words.split()]
    assert [pair for pair in released if pair not in today] == []


def test_presets_still_resolve():
    scenario = small()
    assert [resolve(scenario, name).name for name in PRESETS.split()] == PRESETS.split()


@pytest.mark.parametrize("file", COLUMNS)
def test_columns_keep_their_places(results, file):
    """New columns go at the end, since a spreadsheet or a script may count them."""
    header = next(csv.reader((results.folder / file).read_text(encoding="utf-8-sig").splitlines()))
    released = COLUMNS[file].split()
    assert header[: len(released)] == released
