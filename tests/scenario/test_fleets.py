"""The keys of unlike, standing and directional chargers."""

import math

import pytest

import wrsn
from wrsn.experiment.planning.plan import make_plan

FLEET = """\
network: {nodes: {count: 9}, field: [40, 40]}
chargers:
  - {speed: 2 m/s, refill: 0.5 h, transfer: contact}
  - count: 2
    depot: [0, 5]
    transfer: {range: unlimited, angle: 90 deg}
  - {count: 3, speed: 0}
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "fleet.yaml").write_text(FLEET)
    return tmp_path / "fleet.yaml"


def test_each_kind_has_its_own_keys_and_defaults(path):
    scenario = wrsn.load(path, {"chargers.1.speed": "36 km/h"})
    truck, drones, standing = scenario.resolved()["chargers"]
    assert (truck["depot"], truck["refill"], truck["speed"]) == ([20, 20], "30 min", 2)
    assert (drones["depot"], drones["speed"], drones["transfer"]["angle"]) == ([0, 5], 10, math.pi / 2)
    assert set(standing) == {"count", "speed", "transfer"}
    assert scenario.fleet.peak_power == pytest.approx(5 + 5 * 36 / 30**2)


def test_a_sweep_reaches_into_the_list_and_resolved_yaml_gives_the_same_runs(path, tmp_path):
    sweep = {"chargers.1.speed": [0, 4], "chargers.0.refill": ["90 s", 3], "network.sink": [[1, 1], [9, 9]]}
    plan = make_plan(wrsn.load(path, {"sweep": sweep}))
    assert plan.manifest.swept == {"chargers.1.speed": "m/s", "chargers.0.refill": "W", "network.sink": ""}
    assert list(plan.manifest.points[0].values.values()) == [0, "90 s", "[1, 1]"]
    (tmp_path / "again.yaml").write_bytes(plan.resolved_files()["resolved.yaml"])
    again = make_plan(wrsn.load(tmp_path / "again.yaml"))
    keys = [[entry.key for point in one.manifest.points for entry in point.entries] for one in (plan, again)]
    assert keys[0] == keys[1] and len(set(keys[0])) == 8 * 3


@pytest.mark.parametrize(("depot", "key"), [({}, "clusters"), ({"depot": [5, 5]}, "restarts")])
def test_a_key_that_standing_chargers_ignore_is_warned_of_and_reads_back(path, tmp_path, depot, key):
    plan = make_plan(wrsn.load(path, {"chargers": {"speed": 0, **depot}, "strategies": {"fcm": {key: 3}}}))
    assert plan.warnings[-1].cause == f"{key} has no effect where no charger moves"
    (tmp_path / "again.yaml").write_bytes(plan.resolved_files()["resolved.yaml"])
    assert make_plan(wrsn.load(tmp_path / "again.yaml")).manifest.points == plan.manifest.points


def test_unused_keys_are_no_part_of_a_runs_identity():
    assert wrsn.load({"network": {"nodes": {"count": 9}}}).identity()["chargers"] == {
        "count": 1,
        "depot": [100, 100],
        "speed": 5,
        "capacity": 108_000,
        "move_cost": 1,
        "hover": 0,
        "refill": "instant",
        "transfer": {"model": "friis", "alpha": 36, "beta": 30, "range": 27},
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"chargers.speed": 1}, "chargers is a list.*from 0 to 2, as in chargers.0.speed"),
        ({"chargers.3.speed": 1}, "chargers is a list.*from 0 to 2, as in chargers.0.speed"),
        ({"chargers.-1.speed": 1}, "as in chargers.0.speed"),
        ({"chargers.1.angle": "60 deg"}, "chargers.1.angle.*Put it under `transfer`"),
        ({"chargers.0.transfer": {"model": "resonant", "range": 3}}, "range.*use the model friis"),
        ({"chargers": {"truck": {"speed": 1}}}, "chargers.truck.*write a list of sections"),
        ({"chargers.2.depot": [[1, 1], [5, 5]]}, "chargers.2.depot.*a section for each depot"),
        ({"chargers.1.sped": 1}, "chargers.1.sped.*Did you mean 'speed'"),
        ({"chargers.1.transfer.angles": 1}, "chargers.1.transfer.angles.*Did you mean 'angle'"),
        ({"chargers.1.transfer.angle": 90}, "chargers.1.transfer.angle.*a bare number is radians"),
        ({"chargers.1.power": "1 mW"}, "chargers.1.power.*less than the 0.04 W"),
        ({"chargers.0.refill": "3 m"}, "chargers.0.refill.*not a unit of power.*30 min"),
        ({"chargers.0.refill": "0 min"}, "chargers.0.refill.*zero"),
        ({"chargers.0.count": 999}, "1,004 chargers"),
        ({"chargers": []}, "this list is empty"),
        ({"chargers": [3]}, "chargers.0.*Give keys with values"),
    ],
)
def test_faults_are_placed_in_the_list(path, changes, message):
    with pytest.raises(wrsn.InputError, match=message) as caught:
        wrsn.load(path, changes)
    assert len(caught.value.problems) == 1


def test_a_fault_in_a_file_has_its_line(path):
    path.write_text(FLEET.replace("[0, 5]", "[0]"))
    with pytest.raises(wrsn.InputError, match=r"line 5, chargers\.1\.depot"):
        wrsn.load(path)


@pytest.mark.filterwarnings("ignore:.*is left idle")
def test_the_fewest_chargers_of_a_list_are_not_searched(path, tmp_path):
    with pytest.raises(wrsn.InputError, match="only for one kind"):
        wrsn.sustain(path, tmp_path / "out", find="chargers")
    assert not (tmp_path / "out").exists()
