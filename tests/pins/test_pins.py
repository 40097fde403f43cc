import pytest

from tests.pins.recording import SCENARIOS, moved, read, summaries
from wrsn.simulation import MODEL_VERSION
from wrsn.strategies.schedulers.tours import has_pyvrp

QUICK = ("fcm_vs_kmeans", "fleet", "solar")


def test_the_pins_are_of_this_model():
    assert read()["model_version"] == MODEL_VERSION, "Record them again with `make pins`."


@pytest.mark.filterwarnings("ignore:The periodic tour found no renewable cycle")
@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.thorough) for name in SCENARIOS]
)
def test_no_number_moves_without_a_new_model_version(name):
    recorded, found = read()["scenarios"][name], summaries(name)
    assert {preset: list(summary) for preset, summary in found.items()} == {
        preset: list(summary) for preset, summary in recorded.items()
    }, "Add the new presets or columns with `make pins`."
    if not has_pyvrp():  # 2-opt alone finds other tours
        del recorded["periodic-tsp"]
    assert moved(recorded, found) == [], "If that is meant, raise MODEL_VERSION and run `make pins`."
