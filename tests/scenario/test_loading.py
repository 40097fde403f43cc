import contextlib
import json
import pickle
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tests.worlds import changed
from wrsn.cli import main
from wrsn.common.declarations import unit_of
from wrsn.errors import InputError
from wrsn.scenario import Scenario, from_mapping, load, parse_override
from wrsn.scenario.parsing.validation import validate
from wrsn.strategies import resolve_all

ROOT = Path(__file__).parents[2]
MAIN = ROOT / "scenarios/fcm_vs_kmeans.yaml"
TEXT = MAIN.read_text(encoding="utf-8")
LEAST = "network: {nodes: {count: 9}}\n"


def saved(folder, text, name="s.yaml"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code or 0, *capsys.readouterr()


def test_the_main_scenario_in_si():
    scenario = load(MAIN)
    network, chargers = scenario.network, scenario.chargers
    assert (scenario.seeds, scenario.horizon) == (tuple(range(30)), 31_536_000)
    assert (network.battery.capacity, network.radio.multipath, network.radio.idle) == (10_800, 1.3e-15, 2e-4)
    assert (chargers.capacity, chargers.refill, chargers.transfer_model().peak) == (
        108_000,
        float("inf"),
        0.04,
    )
    assert pickle.loads(pickle.dumps(scenario)).identity() == scenario.identity()


def test_defaults_follow_other_keys(tmp_path):
    scenario = load(
        saved(tmp_path, "network:\n  field: [60, 120]\n  nodes: {count: 9}\n  radio:\nchargers:\n")
    )
    assert (scenario.name, scenario.network.sinks, scenario.chargers.depot) == ("s", ((30, 60),), (30, 60))
    assert scenario.with_changes({"network.sink": [[1, 2], [3, 4]]}).chargers.depot == (1, 2)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("speed: 5 m/s", "sped: 5 m/s", ["chargers.sped", "unknown key", "Did you mean 'speed'?"]),
        ("  move_cost: 1 J/m", "  count: 2", ['duplicate key "count"', "Keep only one"]),
        ("range: 45 m ", "range: 45 s ", ["network.radio.range", "not a unit of length", "45 m"]),
        ("idle: 0.2 mW", "idle: -0.2 mW", ["network.radio.idle", "negative", "0 or more"]),
        ("speed: 5 m/s", "speed: .nan", ["chargers.speed", "not a finite number", "5 m/s"]),
        ("floor: 540 J", "floor: 11 kJ", ["network.battery.floor", "not below the capacity", "Lower"]),
        ("clusters: 20", "clusters: 101", ["strategy_defaults.clusters", "more than the 100", "at most 100"]),
        ("{layout: uniform, count: 100}", "{file: gone.csv}", ["network.nodes.file", "no file", "relative"]),
        ("range: 45 m ", "range: 2 m ", ["network.radio.range", "connected", "Raise the range"]),
        ("{uniform: [50 %, 100 %]}", "0.5", ["network.battery.initial", "below the floor", "50 %"]),
        ("power: 3 W", "power: 1 mW", ["chargers.power", "0.04 W", "leave it out"]),
        ("floor: 540 J", "floor: 1,5 J", ["network.battery.floor", "comma", "point"]),
        ("routing: min_energy", "routing: min-energy", ["network.routing", "Did you mean 'min_energy'?"]),
        (
            "count: 100}",
            "count: 100, spread: 3 m}",
            ["network.nodes.spread", "no effect", "layout: clustered"],
        ),
        ("alpha: 36", "alfa: 36", ["chargers.transfer.alfa", "Did you mean 'alpha'?"]),
        ("{lognormal:", "{lognorm:", ["network.traffic.rate.lognorm", "Did you mean 'lognormal'?"]),
        ("baseline: kmeans", "baseline: kmean", ["baseline", "Did you mean 'kmeans'?"]),
        ("  count: 1", "  count: true", ["chargers.count", "not a number"]),
        ("  count: 1", "\tcount: 1", ["tab", "Use spaces"]),
        ("name: fcm-vs-kmeans", "name: !!python/object/apply:os.getcwd []", ["no YAML tags"]),
    ],
)
@pytest.mark.thorough
def test_bad_input_gets_one_message_with_place_cause_and_remedy(tmp_path, capsys, old, new, words):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    path = saved(tmp_path, TEXT.replace(old, new, 1))
    status, out, err = command(capsys, "run", path, "--out", tmp_path / "out", "--seeds", 1)
    message = " ".join(err.split())
    assert (status, out, message.count("s.yaml, line")) == (2, "", 1)
    assert all(word in message for word in [f"s.yaml, line {line}", *words]), message


def test_all_errors_are_shown_at_once(tmp_path):
    text = TEXT.replace("5 m/s", "5 kg").replace("540 J", "11 kJ").replace("clusters: 20", "clustres: 20")
    with pytest.raises(InputError) as refusal:
        load(saved(tmp_path, text.replace("horizon: 365 d", "horizn: 365 d")), check=resolve_all)
    keys = {problem.place.rpartition(", ")[2] for problem in refusal.value.problems}
    assert keys == {"chargers.speed", "horizn", "network.battery.floor", "strategy_defaults.clustres"}


def test_a_file_as_windows_saves_it(tmp_path):
    assert (
        load(saved(tmp_path, b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode())).resolved()
        == load(MAIN).resolved()
    )
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        load(saved(tmp_path, TEXT.encode("utf-16")))


def test_anchors_merges_and_milliampere_hours(tmp_path):
    text = (
        "network:\n  nodes: {count: 9}\n  battery: {capacity: 2000 mAh, voltage: 3 V, initial: 1 Ah}\n"
        "strategies:\n  a: &a {from: fcm, clusters: 2}\n  b: {<<: *a, clusters: 3}\n"
    )
    scenario = load(saved(tmp_path, text))
    assert (scenario.network.battery.capacity, scenario.value("network.battery.initial")) == (21_600, 10_800)
    assert scenario.strategies["b"] == {"from": "fcm", "clusters": 3}


def test_a_sink_row_keeps_its_leading_zeros(tmp_path):
    saved(tmp_path, "id,x,y\n7,1,1\n007,5,6\n", "n.csv")
    network = load(saved(tmp_path, "network: {nodes: {file: n.csv}, sink: {id: 007}}")).network
    assert (network.sinks, network.nodes.table.ids) == (((5, 6),), ("7",))


def test_beside_degrees_a_place_must_say_what_it_is(tmp_path):
    saved(tmp_path, "lat,lon\n0.001,10\n-0.001,10\n", "n.csv")
    path = saved(tmp_path, "network: {nodes: {file: n.csv}, sink: {lat: 0.001, lon: 10}}")
    assert load(path).network.sinks[0] == pytest.approx((0, 110.574), abs=0.01)
    with pytest.raises(InputError, match="could be degrees or meters"):
        load(path, {"chargers.depot": [0.001, 10]})


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (LEAST + "#" * 1_000_000, "1,000,000 bytes"),
        ("a: " + "[" * 5000, "20 levels"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30)), "20 levels"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "200,000"),
        ("a: &a [*a]", "inside what it stands for"),
        ("network: {nodes: {count: 1e9}}", "limit of 1,000,000"),
        (LEAST + f"seeds: 1000\nsweep: {{horizon: {list(range(1, 500))}}}", "limit is 1,000,000"),
        ("network: {nodes: {count: 9}, routing: energy_aware, reroute_every: 1 ms}", "20,000,000 events"),
    ],
    ids=["bytes", "nesting", "alias nesting", "aliases", "loop", "nodes", "runs", "events"],
)
def test_limits_are_named(tmp_path, text, limit):
    with pytest.raises(InputError, match=limit):
        load(saved(tmp_path, text))


def test_overrides():
    scenario = load(
        MAIN, dict(map(parse_override, ["chargers.speed=36 km/h", "strategies.fcm.fuzzifier=1.5"]))
    )
    assert (scenario.chargers.speed, scenario.strategies["fcm"]) == (10, {"fuzzifier": 1.5})
    with pytest.raises(InputError, match=r"as changed, horizon\.x: horizon has no keys"):
        load(MAIN, {"horizon.x": 1})


def test_units_of_keys():
    keys = ["chargers.power", "network.traffic.rate.lognormal.mean", "chargers.transfer.received", "seeds"]
    assert [unit_of(key, Scenario) for key in keys] == ["W", "bit/s", "W", ""]


def test_resolved_yaml_runs_again_to_the_same_points(tmp_path):
    saved(tmp_path, "id;lat;lon\nhub;41,1;12,1\na;41,2;12,3\nb;41,3;12,2\n", "n.csv")
    saved(tmp_path, "id,lat,lon\nhub,1,1\nc,1.1,1.1\n", "m.csv")
    (tmp_path / "out").mkdir()
    for keys in (
        {"network": {"nodes": {"count": 9}}, "sweep": {"network.traffic.rate.lognormal.mean": [7, 9]}},
        {"network": {"nodes": {"count": 9}}, "sweep": {"network.field": [[9, 9], [50, 70]]}},
        {"network": {"nodes": {"count": 9}}, "sweep": {"network.nodes.layout": ["ring", "clustered"]}},
        {"network": {"nodes": {"count": 9}}, "sweep": {"chargers.transfer.model": ["friis", "contact"]}},
        {
            "network": {"nodes": {"file": "n.csv"}, "sink": {"id": "hub"}, "battery": {"initial": "33.3 %"}},
            "lifetime": {"dead": "7 %"},
            "sweep": {"network.nodes.file": ["n.csv", "m.csv"]},
        },
    ):
        first = from_mapping(keys, tmp_path)
        again = load(first.write_resolved(tmp_path / "out"))
        ((key, values),) = first.sweep.items()
        identities = [first.with_changes({key: value}).identity() for value in values]
        assert [again.with_changes({key: value}).identity() for value in again.sweep[key]] == identities
        assert identities[0] != identities[1]


def test_new_writes_a_valid_scenario_and_never_overwrites(tmp_path, capsys):
    assert command(capsys, "new", tmp_path / "s.yaml")[0] == 0
    assert len(resolve_all(load(tmp_path / "s.yaml"))) == 5
    saved(tmp_path, "mine")
    assert command(capsys, "new", tmp_path / "s.yaml")[0] == 2
    assert (tmp_path / "s.yaml").read_text() == "mine"


def test_the_schema_takes_every_shipped_scenario_and_no_misspelling(capsys):
    schema = json.loads(command(capsys, "schema")[1])
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    for path in [
        *ROOT.glob("scenarios/*.yaml"),
        *ROOT.glob("examples/*.yaml"),
        ROOT / "wrsn/scenario/starter.yaml",
    ]:
        validator.validate(YAML(typ="safe").load(path))
    for key in ("chargers.sped", "strategy_defaults.clustres", "network.traffic.rate.normal"):
        assert not validator.is_valid(changed(YAML(typ="safe").load(MAIN), {key: 1}))


def _keys(data, prefix=""):
    for key, value in data.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _keys(value, f"{prefix}{key}.")


SOURCE = load(MAIN)._document
KEYS = [*_keys(load(MAIN).resolved()), "network.targets", "network.nodes.file", "network.traffic.hot_spots"]
KEYS += [f"strategy_defaults.{key}" for key in ("features", "method", "feature_weights", "threshold", "cut")]
WORDS = st.sampled_from(
    ["", "5 m", "1 %", "-1", "fcm", "unlimited", "id", "dead", "uniform", "file", "model", "\0"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, min_size=1, max_size=2))
@pytest.mark.thorough
def test_any_values_give_a_scenario_or_our_own_error(changes):
    try:
        resolve_all(validate(Scenario, SOURCE.with_changes(changes), check=resolve_all))
    except InputError as error:
        assert error.problems and all(p.place and p.cause and p.remedy for p in error.problems)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TEXT)), st.integers(0, 9), st.text(" \n:-[]{},&*!?|>'\"%#<0\0", max_size=3)
        )
    )
)
@pytest.mark.thorough
def test_any_edits_give_a_scenario_or_our_own_error(tmp_path_factory, edits):
    text = TEXT
    for at, cut, insert in edits[:4]:
        text = text[:at] + insert + text[at + cut :]
    with contextlib.suppress(InputError):
        assert resolve_all(load(saved(tmp_path_factory.getbasetemp(), text), check=resolve_all))
