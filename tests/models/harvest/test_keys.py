"""The keys of a harvest."""

import pytest

from tests.worlds import by_hand, small
from wrsn.errors import InputError
from wrsn.network import deploy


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
        ({"peak": 1, "panel": {"area": 1, "efficiency": "9 %"}}, "panel does not go with peak"),
        ({"file": "a.csv", "panel": {"area": 10, "efficiency": "9 %"}}, r"panel.area.*10 cm\^2 or 10 m\^2"),
        ({"file": "a.csv", "panel": {"area": "9 cm", "efficiency": "9 %"}}, "not a unit of area"),
        ({"file": "a.csv", "panel": {"area": 1, "efficiency": 15}}, "panel.efficiency.*with its sign"),
        ({"file": "a.csv", "panel": {"area": 1, "efficiency": "150 %"}}, "above 100 %"),
        ({"file": "a.csv", "time_zone": "Berlin"}, "time_zone.*Europe/Berlin"),
        ({"file": "a.csv", "columns": {"watts": 2}}, "one time and one power"),
    ],
)
def test_faulty_keys_are_refused(harvest, words):
    with pytest.raises(InputError, match=words):
        small({"network.harvest": harvest})


def test_times_of_day_as_a_clock_shows_them():
    harvest = small({"network.harvest": {"peak": 1, "sunrise": "06:30", "sunset": "24:00"}}).network.harvest
    assert (harvest.sunrise, harvest.sunset) == (23_400, 86_400)


def test_a_load_cannot_be_set_on_fixed_drains():
    with pytest.raises(InputError, match=r"traffic\.load.*not fixed"):
        deploy(small({"network.drain": 1, "network.traffic.load": "50 %"}), 0)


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
    with pytest.raises(InputError, match="row 3, column 'solar power'"):
        scenario([1, -1])
