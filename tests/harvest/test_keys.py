"""The keys of a harvest, and its file."""

import pytest

import wrsn
from tests.worlds import by_hand, small
from wrsn.errors import InputError
from wrsn.network import deploy
from wrsn.scenario import file_warnings


def traced(folder, text, name="sun.csv", **keys):
    (folder / name).write_text(text, encoding="utf-8")
    return small({"network.harvest": {"file": str(folder / name), **keys}, "horizon": "2 h"})


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("time,power\n0,0\n5400,0.0125\n", {}),
        ("0 0\n5400 0.0125\n", {}),
        ("Site 4\n\nPower (mW);Time (h);Note\n0;0;dark\n12,5;1,5;\n", {}),
        ("hour,harvest_mw\n0,0\n1.5,12.5\n", {}),
        ("t,p\n0 min,0 mW\n90 min,12.5 mW\n", {}),
        ("时间（小时）,功率（毫瓦）\n0,0\n1.5,12.5\n", {}),
        ("time,power_w\n0:00,0\n01:30:00,0.0125\n", {}),
        ("timestamp,power\n2025-06-21 23:00,0\n2025-06-22T00:30:00,0.0125\n", {}),
        ("date,power\n2025/6/21 7:00,0\n2025/6/21 8:30,0.0125\n", {}),
        ("date;power\n21.06.2025 07:00:00;0\n21.06.2025 08:30:00;0,0125\n", {}),
        ("Zeit_min,Leistung [mW]\n0,0\n90,12.5\n", {"columns": {"time": "Zeit_min", "power": 2}}),
    ],
)
def test_a_trace_as_people_write_it(tmp_path, text, keys):
    table = traced(tmp_path, text, **keys).network.harvest.table
    assert (table.times.tolist(), table.watts.tolist()) == ([0, 5400], [0, 0.0125])


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        ("time,power\n0,1\n0,2\n", {}, "row 3, column 'time'.*not after"),
        ("time,power\n0,1\n5,-2\n", {}, "row 3, column 'power'.*negative"),
        ("time,power\n0,1\n5,\n6,1\n", {}, "row 3, column 'power'.*empty"),
        ("time,GHI\n0,1\n5,2\n", {}, "columns: {power: NAME}"),
        ("time,solar (W/m2)\n0,1\n5,2\n", {}, "panel's area"),
        ("time (kg),power\n0,1\n5,2\n", {}, "not a unit of time"),
        ("date,power\n01/02/2025,1\n02/02/2025,2\n", {}, "row 2.*such as 2025-06-21"),
        ("timestamp,power\n45829,1\n45829.5,2\n", {}, "a spreadsheet's days"),
        ("time,power\n1750000000,1\n1750003600,2\n", {}, "when the run is over"),
        ("time,power\n0,1\n500,2\n", {"repeat_every": 400}, "repeat_every.*beyond this period"),
        ("time,power\n0,1\n0.0001,2\n", {"repeat_every": 0.0002}, "72,000,000 times"),
    ],
)
def test_a_faulty_trace_is_refused(tmp_path, text, keys, words):
    with pytest.raises(InputError, match=words):
        traced(tmp_path, text, **keys)


@pytest.mark.parametrize(
    ("harvest", "words"),
    [
        ({}, "just one of power, peak or file"),
        ({"power": 1, "peak": 2}, "just one of"),
        ({"power": 1, "sunset": 5}, "sunset does not go with power"),
        ("5 mW", "Write {power: 5 mW}"),
        ({"peak": 1, "sunset": "5 h"}, "harvest.sunset.*not after the sunrise at 6 h"),
        ({"peak": 1, "sunrise": 6, "sunset": 18}, "harvest.sunrise.*write 6 h.\n.*sunset.*write 18 h"),
        ({"peak": 1, "sunset": "25 h"}, "past the end of the day"),
        ({"power": 1, "factor": {"column": "sun"}}, "generated nodes have no columns"),
        ({"power": 1, "factr": 1}, "Did you mean.*factor"),
        ({"file": "nowhere.csv"}, "harvest.file.*there is no file"),
    ],
)
def test_faulty_keys_are_refused(harvest, words):
    with pytest.raises(InputError, match=words):
        small({"network.harvest": harvest})


def test_times_of_day_as_a_clock_shows_them():
    harvest = small({"network.harvest": {"peak": 1, "sunrise": "06:30", "sunset": "24:00"}}).network.harvest
    assert (harvest.sunrise, harvest.sunset) == (23_400, 86_400)


@pytest.mark.parametrize(("header", "warnings"), [("time", 1), ("time (s)", 0), ("time (h)", 0)])
def test_hours_that_are_read_as_seconds_get_a_warning(tmp_path, header, warnings):
    found = file_warnings(traced(tmp_path, f"{header},power\n0,0\n7,1\n19,0\n", repeat_every="1 d"))
    assert ["holds from 19 s to the end" in str(warning) for warning in found] == [True] * warnings


def test_a_load_cannot_be_set_on_fixed_drains():
    with pytest.raises(InputError, match=r"traffic\.load.*not fixed"):
        deploy(small({"network.drain": 1, "network.traffic.load": "50 %"}), 0)


def test_a_repeating_trace_wraps_around_and_another_holds_with_a_warning(tmp_path):
    text = "time,power\n10,1\n30,2\n"
    once, repeated = traced(tmp_path, text), traced(tmp_path, text, repeat_every=50)
    for scenario, expected in ((once, [0, 1, 2]), (repeated, [2, 1, 2])):
        profile = scenario.network.harvest.profile()
        assert (profile.starts.tolist(), profile.watts.tolist()) == ([0, 10, 30], expected)
    assert "last 2 W then holds" in str(*file_warnings(once)) and not file_warnings(repeated)


def test_a_trace_counts_by_its_values_and_is_copied(tmp_path):
    first = traced(tmp_path, "time,power\n0,1\n60,2\n")
    assert traced(tmp_path, "t_min;p\n0;1\n1;2\n", "other.csv").identity() == first.identity()
    assert traced(tmp_path, "time,power\n0,1\n60,3\n", "edited.csv").identity() != first.identity()
    (tmp_path / "out").mkdir()
    resolved = first.write_resolved(tmp_path / "out")
    (tmp_path / "sun.csv").unlink()
    assert wrsn.load(resolved).identity() == first.identity()


def test_unused_keys_are_no_part_of_a_runs_identity():
    assert not {"harvest", "drain"} & set(small().identity()["network"])
    assert small({"network.harvest.power": 1}).identity()["network"]["harvest"] == {"power": 1, "factor": 1}


def test_factors_from_the_node_file(tmp_path):
    def scenario(cells):
        harvest = {"power": 1, "factor": {"column": "Solar Power"}}
        return by_hand(
            tmp_path, {"x": [1, 2], "y": [0, 0], "solar power": cells}, {"network.harvest": harvest}
        )

    assert deploy(scenario(["25 %", "100 %"]), 0).harvest.factors.tolist() == [0.25, 1]
    assert scenario([0.25, 1]).identity() != scenario([0.5, 1]).identity()
    assert not file_warnings(scenario([0.25, 1]))
    with pytest.raises(InputError, match="row 3, column 'solar power'"):
        scenario([1, -1])
