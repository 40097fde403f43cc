"""The `learned` preset and its policy file. Batteries hold 1000 J; the charger drives 1 m/s and gives 5 W."""

import codecs
import json

import pytest

import wrsn
from tests.worlds import POLICY, by_hand, small
from wrsn.errors import InputError
from wrsn.simulation import simulate
from wrsn.strategies import resolve

TWO = {"x": [100, 0], "y": [0, 50], "drain": [1, 0.5], "energy": [500, 400]}


def decisions_under(scenario, policy):
    scenario = scenario.with_changes({"horizon": 400, "strategies": {"learned": {"policy": policy}}})
    return simulate(scenario, resolve(scenario, "learned"), 0, trace=True).decisions


@pytest.mark.parametrize(
    ("policy", "visit"),
    [
        ({"weights": {"urgency": 1}}, [100, 0, 100, 106]),  # 3 % of 1000 J at 5 W
        ({"weights": {"charge": -1}, "stay": "20 s"}, [0, 50, 50, 70]),
        ({"weights": {"urgency": 1, "distance": -1}, "stay": "10 %"}, [0, 50, 50, 70]),
        ({"weights": {"urgency": 1}, "stay": "full"}, [100, 0, 100, 250]),
    ],
)
def test_it_goes_to_the_highest_score_for_the_stay(tmp_path, policy, visit):
    decisions = decisions_under(by_hand(tmp_path, TWO), policy)
    assert decisions.loc[1, ["x_m", "y_m", "time_s", "ended_s"]].tolist() == pytest.approx(visit)


def test_a_stay_goes_on_after_a_refill(tmp_path):
    # 250 J, less 200 J of driving, last 10 s. The other 5 s follow a trip home.
    scenario = by_hand(tmp_path, {"x": [100], "y": [0], "drain": [1]}, {"chargers.capacity": 250})
    decisions = decisions_under(scenario, {"weights": {}, "stay": 15})
    start = 30.3 + 100  # it rests until the node has room for 3 %, and a hundredth more
    stays = decisions[decisions.did == "charge"].head(2)[["time_s", "ended_s"]]
    assert stays.to_numpy().ravel() == pytest.approx([start, start + 10, start + 210, start + 215])


def test_a_fleet_works_out_the_nodes_gains_once(monkeypatch):
    calls, gains = [], wrsn.View.gains
    monkeypatch.setattr(wrsn.View, "gains", lambda *given: calls.append(1) or gains(*given))
    assert decisions_under(small({"chargers.count": 2}), POLICY).charger.nunique() == 2
    assert len(calls) == 1


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "seeds: 1\nhorizon: 1 d\nnetwork: {nodes: {count: 5}, field: [40, 40]}\n"
        "strategies: {learned: {policy: policy.json}}\n"
    )
    (tmp_path / "policy.json").write_text(json.dumps(POLICY))
    return tmp_path


def run_key(folder, **changes):
    results = wrsn.run(wrsn.load(folder / "s.yaml", changes), folder / "out", jobs=1, report=False)
    return [point.entries[0].key for point in results.points]


def test_the_policys_content_is_the_runs_key_and_its_name_is_not(folder):
    key = run_key(folder)
    (folder / "copy.json").write_bytes(codecs.BOM_UTF8 + json.dumps(POLICY, sort_keys=True).encode())
    assert run_key(folder, **{"strategies.learned.policy": "copy.json"}) == key
    (folder / "policy.json").write_text(json.dumps(POLICY | {"weights": {"urgency": 1}}))
    assert run_key(folder) != key


@pytest.mark.parametrize("sweep", [{}, {"strategies.learned.policy": ["policy.json", "other.json"]}])
def test_the_resolved_scenario_runs_without_the_policy_files(folder, sweep):
    (folder / "other.json").write_text(json.dumps({"weights": {"charge": -1}}))
    keys = run_key(folder, sweep=sweep)
    assert [point.values for point in wrsn.open_results(folder / "out").points] == (
        [{"strategies.learned.policy": name} for name in ("policy.json", "other.json")] if sweep else [{}]
    )
    for name in ("policy.json", "other.json"):
        (folder / name).unlink()
    again = wrsn.run(folder / "out/resolved.yaml", folder / "again", jobs=1, report=False)
    assert [point.entries[0].key for point in again.points] == keys


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, r"line 4, strategies.learned.policy: cannot read .*policy.json .* wrsn train"),
        ("weights: 1", "policy.json is not a policy in JSON"),
        ("[1, 2]", "holds no weights"),
        (
            '{"weights": {"urgent": 1}}',
            "policy.weights: no feature is called 'urgent'. Did you mean 'urgency'",
        ),
        ('{"weights": {"urgency": NaN}}', "policy.weights.urgency"),
        ('{"weights": {}, "stay": "0 s"}', "policy.stay: '0 s' is not a stay"),
        ('{"weights": {}, "stays": 1}', "Did you mean 'stay'"),
    ],
)
def test_a_bad_policy_file_is_refused_with_its_place(folder, content, message):
    (folder / "policy.json").unlink()
    if content:
        (folder / "policy.json").write_text(content)
    with pytest.raises(InputError, match=message.replace(" wrsn", ".wrsn")):
        resolve(wrsn.load(folder / "s.yaml"), "learned")


def test_without_a_policy_it_says_how_to_get_one():
    with pytest.raises(InputError, match=r"needs a policy. Run `wrsn train"):
        resolve(small(), "learned")
